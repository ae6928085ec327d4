//! The steps of an argument so far, and the names of its variables. A fact is written only once it is decided.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::answer::{Ground, Point, ProofStep};
use crate::budget::Budget;
use crate::casts::Narrow;
use crate::error::{Error, Result};
use crate::linear::{Atom, Cond, Foreign, Term, Var};
use crate::prove::beyond;
use crate::prove::logic::entail;
use crate::prove::logic::translate::is_natural;

pub fn no_argument() -> Error {
    beyond("no form of argument fits it")
}

/// Every variable is a whole number from 0 up.
#[derive(Clone)]
pub struct Notebook<'n> {
    pub budget: &'n Budget,
    pub names: Vec<String>,
    pub steps: Vec<ProofStep>,
}

/// A name that ranges in `prove`, which `xs[1]`, `odd` or `N` would not.
fn free_name(name: &str) -> String {
    if name.starts_with(|c: char| c.is_ascii_lowercase())
        && name[1..].chars().all(|c| c.is_ascii_digit())
    {
        return name.to_string();
    }
    let spelled = name.replace('-', " minus ");
    let words = spelled.split(|c: char| c.is_ascii() && !c.is_ascii_alphanumeric() && c != '_');
    words.filter(|word| !word.is_empty()).join("_") + "_"
}

/// Without what holds for any numbers from 0 up.
pub fn telling(conds: impl IntoIterator<Item = Cond>) -> Cond {
    let conds = Cond::all(conds).conjuncts().into_iter();
    Cond::all(conds.filter(|cond| !matches!(cond, Cond::AtLeastZero(term) if is_natural(term))))
}

/// One fact that says all that these do.
pub fn together(facts: Vec<Ground>) -> Ground {
    let texts = facts.into_iter().filter_map(|fact| match fact {
        Ground::Fact(text) => Some(text),
        Ground::Result(_) => None,
    });
    match texts.filter(|text| text != "true").unique().exactly_one() {
        Ok(only) => Ground::Fact(only),
        Err(texts) => Some(texts.map(|text| format!("({text})")).join(" and "))
            .filter(|text| !text.is_empty())
            .map_or(Ground::ALGEBRA, Ground::Fact),
    }
}

impl<'n> Notebook<'n> {
    pub fn new(names: &[String], budget: &'n Budget) -> Notebook<'n> {
        Notebook {
            budget,
            names: names.to_vec(),
            steps: Vec::new(),
        }
    }

    /// A new variable, named by the first of these letters that is free.
    pub fn letter(&mut self, wishes: &str) -> Var {
        let numbered = (1..).map(|number| format!("{}{number}", &wishes[..1]));
        let name = wishes
            .chars()
            .map(String::from)
            .chain(numbered)
            .find(|name| !self.names.contains(name));
        self.names.extend(name);
        self.names.len().narrow::<Var>() - 1
    }

    pub fn name(&self, var: Var) -> String {
        self.names[var as usize].clone()
    }

    pub fn term(&self, term: &Term) -> String {
        term.text(&self.names)
    }

    pub fn tuple(&self, terms: &[Term]) -> String {
        match terms {
            [only] => self.term(only),
            _ => format!(
                "({})",
                terms.iter().map(|term| self.term(term)).format(", ")
            ),
        }
    }

    pub fn cond(&self, cond: &Cond) -> String {
        cond.text(&self.names)
    }

    /// `None` if it says nothing. Two bounds on one of `vars` are written as a chain.
    pub fn condition(&self, cond: &Cond, vars: &[Var]) -> Option<String> {
        let (mut conds, mut texts) = (telling([cond.clone()]).conjuncts(), Vec::new());
        for &var in vars.iter().rev() {
            let bound = |sign: i128| {
                conds
                    .iter()
                    .enumerate()
                    .find_map(|(place, cond)| match cond {
                        Cond::AtLeastZero(term) if term.split(var)?.0 == sign => {
                            Some((place, term.solved_for(var)?))
                        }
                        _ => None,
                    })
            };
            if let (Some((first, low)), Some((second, high))) = (bound(1), bound(-1)) {
                let (sign, high) = if high.constant == -1 {
                    ("<", high + 1)
                } else {
                    ("<=", high)
                };
                texts.insert(
                    0,
                    format!(
                        "{} <= {} {sign} {}",
                        self.term(&low),
                        self.name(var),
                        self.term(&high)
                    ),
                );
                conds.remove(first.max(second));
                conds.remove(first.min(second));
            }
        }
        texts.extend(match Cond::all(conds) {
            Cond::Const(true) => None,
            rest @ (Cond::Any(_) | Cond::Iff(..)) if !texts.is_empty() => {
                Some(format!("({})", self.cond(&rest)))
            }
            rest => Some(self.cond(&rest)),
        });
        (!texts.is_empty()).then(|| texts.join(" and "))
    }

    pub fn write(&mut self, depth: usize, point: impl Into<Point>, ground: Ground) {
        self.steps.push(ProofStep::new(depth, point, ground));
    }

    pub fn follows(&self, given: &[Cond], goal: &Cond) -> Result<bool> {
        entail::follows(given, goal, self.budget)
    }

    pub fn may_hold(&self, conds: &[Cond]) -> Result<bool> {
        entail::may_hold(Cond::all(conds.to_vec()), self.budget)
    }

    /// Fails unless the goal follows.
    pub fn fact(&self, given: &[Cond], goal: &Cond) -> Result<Ground> {
        match self.follows(given, goal)? {
            true => self.stated(&[], given, goal),
            false => Err(no_argument()),
        }
    }

    pub fn free_names(&self) -> Vec<String> {
        self.names.iter().map(|name| free_name(name)).collect()
    }

    /// The text of a fact that has been decided, for all whole numbers and some irrational ones.
    pub fn stated(&self, irrationals: &[Var], given: &[Cond], goal: &Cond) -> Result<Ground> {
        let given = telling(given.to_vec());
        let is_item = |atom: &Atom| matches!(atom.as_foreign(), Some(Foreign::Item(..)));
        let items = given
            .atoms()
            .chain(goal.atoms())
            .filter(is_item)
            .unique()
            .collect_vec();
        let mut names = self.free_names();
        names.extend(
            items
                .iter()
                .map(|item| free_name(&self.term(&item.clone().into()))),
        );
        let named = |atom: &Atom| {
            Some(Term::var(
                (self.names.len() + items.iter().position(|item| item == atom)?).narrow::<Var>(),
            ))
        };
        let [given, goal] = [&given, goal].map(|cond| cond.map_atoms(&named));
        if !given.can_be_written() || !goal.can_be_written() {
            return Err(no_argument());
        }
        let declared = irrationals
            .iter()
            .map(|&var| format!("{} is irrational", names[var as usize]));
        let given = match given {
            Cond::Const(true) => None,
            Cond::Any(_) if !irrationals.is_empty() => Some(format!("({})", given.text(&names))),
            _ => Some(given.side_text(&names)),
        };
        Ok(match declared.chain(given).join(" and ") {
            _ if goal == Cond::Const(true) => Ground::ALGEBRA,
            given if given.is_empty() => Ground::Fact(goal.text(&names)),
            given => Ground::Fact(format!("{given} implies {}", goal.side_text(&names))),
        })
    }

    /// Those of some comparisons that the hypotheses decide, each with its truth.
    fn rulings(
        &self,
        given: &[Cond],
        conds: impl Iterator<Item = Cond>,
    ) -> Result<FxHashMap<Cond, Cond>> {
        let mut rulings = FxHashMap::default();
        for cond in conds.filter(|cond| cond.compared().is_some_and(|term| !term.has_choice())) {
            for truth in [true, false] {
                if self.follows(given, &Cond::iff(cond.clone(), Cond::Const(truth)))? {
                    rulings.insert(cond, Cond::Const(truth));
                    break;
                }
            }
        }
        Ok(rulings)
    }

    /// Without the comparisons that pass the test and that the hypotheses decide.
    pub fn settled(
        &self,
        given: &[Cond],
        cond: &Cond,
        test: impl Fn(&Cond) -> bool,
    ) -> Result<Cond> {
        let rulings = self.rulings(given, cond.conds().filter(test))?;
        Ok(cond.map_conds(&|cond| rulings.get(cond).cloned()))
    }

    /// Without the choices that the hypotheses decide.
    pub fn settled_term(&self, given: &[Cond], term: &Term) -> Result<Term> {
        let rulings = self.rulings(given, term.wrapped().conds().skip(1))?;
        Ok(term.map_conds(&|cond| rulings.get(cond).cloned()))
    }

    /// A few of the choices, such that the condition of one of them always holds. The first are preferred.
    pub fn fewest<T>(
        &self,
        given: &[Cond],
        choices: Vec<(T, Cond)>,
        most: usize,
    ) -> Result<Option<Vec<(T, Cond)>>> {
        let mut kept: Vec<(T, Cond)> = Vec::new();
        let covers = |kept: &[(T, Cond)], without: usize| {
            let conds = kept
                .iter()
                .enumerate()
                .filter(|(place, _)| *place != without);
            self.follows(given, &Cond::any(conds.map(|(_, (_, cond))| cond.clone())))
        };
        for (choice, cond) in choices.into_iter().unique_by(|(_, cond)| cond.clone()) {
            if self.may_hold(&[given, std::slice::from_ref(&cond)].concat())? {
                if self.follows(given, &cond)? {
                    return Ok(Some(vec![(choice, cond)]));
                }
                kept.push((choice, cond));
            }
        }
        if !covers(&kept, usize::MAX)? {
            return Ok(None);
        }
        for place in (0..kept.len()).rev() {
            if covers(&kept, place)? {
                kept.remove(place);
            }
        }
        Ok((kept.len() <= most).then_some(kept))
    }
}
