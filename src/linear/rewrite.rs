//! Looking through terms and conditions, and making new ones from them.

use std::rc::Rc;

use itertools::Itertools;

use super::{Atom, Cond, Piece, Term, Var};

type OfTerm<'o> = &'o dyn Fn(&Term) -> Term;
type OfCond<'o> = &'o dyn Fn(&Cond) -> Cond;

fn rebuilt_pieces(pieces: &[Piece], of_term: OfTerm) -> Rc<[Piece]> {
    let rebuilt = |piece: &Piece| Piece {
        game: piece.game.clone(),
        fields: piece.fields.iter().map(of_term).collect(),
    };
    pieces.iter().map(rebuilt).collect()
}

impl Atom {
    /// The same function of other terms and conditions.
    fn rebuilt(&self, of_term: OfTerm, of_cond: OfCond) -> Term {
        match self {
            Atom::Var(_) | Atom::Overflow => self.clone().into(),
            Atom::Div(inner, divisor) => of_term(inner).div_floor(*divisor),
            Atom::Mod(inner, modulus) => of_term(inner).modulo(*modulus),
            Atom::Root(inner, radicand) => of_term(inner).times_root(*radicand),
            Atom::Binary(operator, a, b) => Term::binary(*operator, of_term(a), of_term(b)),
            Atom::If(cond, a, b) => Term::choose(of_cond(cond), of_term(a), of_term(b)),
            Atom::Grundy(pieces, misere) => {
                Atom::Grundy(rebuilt_pieces(pieces, of_term), *misere).into()
            }
            Atom::Foreign(foreign) => foreign.rebuilt(of_term),
        }
    }
}

impl Term {
    fn with_atoms(&self, of_atom: impl Fn(&Atom) -> Term) -> Term {
        self.parts
            .iter()
            .fold(Term::constant(self.constant), |sum, (atom, coefficient)| {
                sum + of_atom(atom) * *coefficient
            })
    }

    pub fn substitute(&self, replace: &dyn Fn(Var) -> Option<Term>) -> Term {
        self.with_atoms(|atom| match atom {
            Atom::Var(var) => replace(*var).unwrap_or_else(|| Term::var(*var)),
            _ => atom.rebuilt(&|term| term.substitute(replace), &|cond| {
                cond.substitute(replace)
            }),
        })
    }

    /// With one variable replaced.
    pub fn with(&self, var: Var, value: &Term) -> Term {
        self.substitute(&|other| (other == var).then(|| value.clone()))
    }

    /// Replaces the outermost atoms to which the rule applies.
    pub fn map_atoms(&self, rule: &dyn Fn(&Atom) -> Option<Term>) -> Term {
        self.with_atoms(|atom| {
            rule(atom).unwrap_or_else(|| {
                atom.rebuilt(&|term| term.map_atoms(rule), &|cond| cond.map_atoms(rule))
            })
        })
    }

    /// Replaces each condition to which the rule applies, from the inside out.
    pub fn map_conds(&self, rule: &dyn Fn(&Cond) -> Option<Cond>) -> Term {
        self.with_atoms(|atom| {
            atom.rebuilt(&|term| term.map_conds(rule), &|cond| cond.map_conds(rule))
        })
    }

    /// The value of a variable that makes this 0, if it occurs once and with no factor.
    pub fn solved_for(&self, var: Var) -> Option<Term> {
        self.split(var)
            .filter(|(slope, _)| slope.abs() == 1)
            .map(|(slope, rest)| rest * -slope)
    }

    pub fn has_choice(&self) -> bool {
        self.any_atom(&mut |atom| matches!(atom, Atom::If(..)))
    }

    /// A condition that holds nothing but this term, for what looks through conditions.
    pub fn wrapped(&self) -> Cond {
        Cond::Zero(self.clone())
    }
}

impl Cond {
    fn rebuilt(&self, of_term: OfTerm, of_cond: OfCond) -> Cond {
        match self {
            Cond::Const(_) => self.clone(),
            Cond::AtLeastZero(term) => Cond::at_least_zero(of_term(term)),
            Cond::Zero(term) => Cond::zero(of_term(term)),
            Cond::In(term, sequence) => Cond::member(of_term(term), *sequence),
            Cond::IsP(pieces, misere) => Cond::IsP(rebuilt_pieces(pieces, of_term), *misere),
            Cond::Not(inner) => !of_cond(inner),
            Cond::All(conds) => Cond::all(conds.iter().map(of_cond)),
            Cond::Any(conds) => Cond::any(conds.iter().map(of_cond)),
            Cond::Iff(a, b) => Cond::iff(of_cond(a), of_cond(b)),
            Cond::Exists(vars, body) => Cond::exists(vars.clone(), of_cond(body)),
        }
    }

    /// A quantifier's own variable is only ever renamed. No replacement may be caught by one.
    pub fn substitute(&self, replace: &dyn Fn(Var) -> Option<Term>) -> Cond {
        let Cond::Exists(vars, body) = self else {
            return self.rebuilt(&|term| term.substitute(replace), &|cond| {
                cond.substitute(replace)
            });
        };
        let renamed = |var: Var| replace(var).and_then(|term| term.as_var()).unwrap_or(var);
        let inside = |var: Var| {
            if vars.contains(&var) {
                Some(Term::var(renamed(var)))
            } else {
                replace(var)
            }
        };
        Cond::exists(
            vars.iter().copied().map(renamed).collect(),
            body.substitute(&inside),
        )
    }

    pub fn with(&self, var: Var, value: &Term) -> Cond {
        self.substitute(&|other| (other == var).then(|| value.clone()))
    }

    pub fn map_atoms(&self, rule: &dyn Fn(&Atom) -> Option<Term>) -> Cond {
        self.rebuilt(&|term| term.map_atoms(rule), &|cond| cond.map_atoms(rule))
    }

    pub fn map_conds(&self, rule: &dyn Fn(&Cond) -> Option<Cond>) -> Cond {
        let rebuilt = self.rebuilt(&|term| term.map_conds(rule), &|cond| cond.map_conds(rule));
        rule(&rebuilt).unwrap_or(rebuilt)
    }

    /// Each different atom, at any depth.
    pub fn atoms(&self) -> impl Iterator<Item = Atom> + use<> {
        let mut atoms = Vec::new();
        self.any_atom(&mut |atom| {
            atoms.push(atom.clone());
            false
        });
        atoms.into_iter().unique()
    }

    /// Each different variable, whether or not a quantifier binds it.
    pub fn vars(&self) -> impl Iterator<Item = Var> + use<> {
        self.atoms().filter_map(|atom| Term::from(atom).as_var())
    }

    /// Itself and each different condition inside it, outermost first.
    pub fn conds(&self) -> impl Iterator<Item = Cond> + use<> {
        let mut conds = Vec::new();
        self.any_cond(&mut |cond| {
            conds.push(cond.clone());
            false
        });
        conds.into_iter().unique()
    }

    pub fn bound_vars(&self) -> Vec<Var> {
        let own = |cond: Cond| match cond {
            Cond::Exists(vars, _) => vars,
            _ => Vec::new(),
        };
        self.conds().flat_map(own).collect()
    }

    /// The term of a comparison with 0.
    pub fn compared(&self) -> Option<&Term> {
        match self {
            Cond::AtLeastZero(term) | Cond::Zero(term) => Some(term),
            _ => None,
        }
    }

    /// Turns "`n == 8*k + 2` for some `k`" into a remainder.
    pub(super) fn without_quantifier(self) -> Cond {
        let solved = || {
            let Cond::Exists(vars, body) = &self else {
                return None;
            };
            let (var, conds) = (
                *vars.iter().exactly_one().ok()?,
                (**body).clone().conjuncts(),
            );
            let (place, (slope, rest)) =
                conds
                    .iter()
                    .enumerate()
                    .find_map(|(place, cond)| match cond {
                        Cond::Zero(term) => {
                            Some((place, term.split(var).filter(|(slope, _)| *slope != 0)?))
                        }
                        _ => None,
                    })?;
            let (multiple, factor) = (rest * -slope.signum(), slope.abs());
            let value = multiple.div_floor(factor);
            let others = conds[..place]
                .iter()
                .chain(&conds[place + 1..])
                .map(|cond| cond.with(var, &value));
            let is_whole = Cond::divisible(multiple, factor);
            Some(Cond::all(others.chain([is_whole])))
        };
        solved().unwrap_or(self)
    }
}
