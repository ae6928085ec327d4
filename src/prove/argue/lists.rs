//! Nim in disguise on a list of any length. A move touches a few places near one another, so it is
//! enough to look at those, for a general index.

use itertools::Itertools;

use super::disguise::MOST_WAYS;
use super::notebook::{Notebook, no_argument, telling, together};
use super::plays::FACTORS;
use crate::answer::{Framing, GeneralMove, Ground, LikeNim, Positions, Proof};
use crate::budget::Budget;
use crate::error::Result;
use crate::ir::Rules;
use crate::linear::{Atom, Cond, Foreign, Move, RowForm, Term, Var};
use crate::prove::unless_beyond;

/// A condition at every place.
struct Everywhere {
    var: Var,
    holds: Cond,
    /// The places that it reads, counted from its own.
    reads: Vec<i128>,
}

struct Lister<'l> {
    book: Notebook<'l>,
    form: &'l RowForm,
    rules: &'l Rules,
    /// What is required of the list as a whole.
    whole: Vec<Cond>,
    everywhere: Vec<Everywhere>,
    /// The places that a term reads, counted from its own.
    reads: Vec<i128>,
    /// The name of the terms, as in `T(i)`.
    term_name: String,
}

fn place_of(atom: &Atom) -> Option<&Term> {
    match atom.as_foreign()? {
        Foreign::Item(_, place) => Some(place),
        _ => None,
    }
}

/// Fails if it reads a place that is no fixed distance from the variable.
fn reads(conds: &[Cond], var: Var) -> Result<Vec<i128>> {
    let places = conds
        .iter()
        .flat_map(Cond::atoms)
        .filter_map(|atom| place_of(&atom).cloned());
    let distances = places.map(|place| {
        (place - Term::var(var))
            .as_constant()
            .ok_or_else(no_argument)
    });
    distances.process_results(|distances| distances.sorted().dedup().collect())
}

fn new_item(rule: &Move, place: &Term) -> Term {
    rule.pieces()[0].fields[0].with(RowForm::PLACE, place)
}

/// For `map_atoms`: each item becomes what the move makes of it.
fn after(rule: &Move) -> impl Fn(&Atom) -> Option<Term> {
    |atom| Some(new_item(rule, place_of(atom)?))
}

/// The places whose items a move sets, which must be fixed distances apart.
fn touched(rule: &Move) -> Result<Vec<Term>> {
    let tests = rule.pieces()[0].fields[0]
        .wrapped()
        .conds()
        .skip(1)
        .filter(|cond| cond.mentions(RowForm::PLACE));
    let place = |test: Cond| {
        test.compared()
            .and_then(|term| term.solved_for(RowForm::PLACE))
            .ok_or_else(no_argument)
    };
    let places: Vec<Term> = tests.map(place).try_collect()?;
    let elsewhere = rule.pieces()[0].fields[0].map_conds(&|cond| {
        matches!(cond, Cond::Zero(term) if term.mentions(RowForm::PLACE))
            .then_some(Cond::Const(false))
    });
    let keeps_the_rest = elsewhere.as_atom().and_then(place_of) == Some(&Term::var(RowForm::PLACE));
    let is_local = keeps_the_rest
        && places.iter().map(|place| &place.parts).all_equal()
        && !places.iter().any(|place| place.wrapped().has_foreign());
    (is_local && !places.is_empty())
        .then(|| places.into_iter().sorted().dedup().collect())
        .ok_or_else(no_argument)
}

/// The places of the terms or conditions that read one of `places`.
fn readers(places: &[Term], reads: &[i128]) -> Vec<Term> {
    places
        .iter()
        .cartesian_product(reads)
        .map(|(place, &distance)| place.clone() - distance)
        .sorted()
        .dedup()
        .collect()
}

pub fn argue(form: &RowForm, rules: &Rules, budget: &Budget) -> Result<Proof> {
    let (mut whole, mut everywhere) = (Vec::new(), Vec::new());
    for cond in form.legal.clone().conjuncts() {
        match &cond {
            Cond::Not(some)
                if let Cond::Exists(vars, fails) = &**some
                    && let [var] = vars[..]
                    && fails.bound_vars().is_empty() =>
            {
                everywhere.push(Everywhere {
                    var,
                    holds: !(**fails).clone(),
                    reads: reads(&[(**fails).clone()], var)?,
                })
            }
            _ if cond.bound_vars().is_empty() => whole.push(cond),
            _ => return Err(no_argument()),
        }
    }
    for (vars, conds) in &form.faults {
        let on_places = Cond::all(conds.iter().filter(|cond| !cond.has_foreign()).cloned());
        if Notebook::new(&[], budget)
            .may_hold(&[&whole[..], &[Cond::exists(vars.clone(), on_places)]].concat())?
        {
            return Err(no_argument());
        }
    }
    let claimed = &form.claimed;
    let reads = reads(
        &[claimed.counts.clone(), claimed.term.wrapped()],
        claimed.var,
    )?;
    // The form's own variables get names that nothing shows, so that the letters are clear of them.
    let used = form
        .moves
        .iter()
        .flat_map(|rule| rule.vars.clone())
        .chain(form.legal.vars())
        .fold(claimed.var, Var::max);
    let names = [format!("len({})", form.list)]
        .into_iter()
        .chain((0..used).map(|var| format!("unused{var}")))
        .collect_vec();
    let term_name = if &*form.list == "T" { "U" } else { "T" }.to_string();
    let mut lister = Lister {
        book: Notebook::new(&names, budget),
        form,
        rules,
        whole,
        everywhere,
        reads,
        term_name,
    };
    lister.write()?;
    Ok(Proof::argument(lister.book.steps))
}

impl Lister<'_> {
    fn item(&self, place: &Term) -> Term {
        Foreign::Item(self.form.list.clone(), place.clone()).into()
    }

    fn counts(&self, place: &Term) -> Cond {
        self.form.claimed.counts.with(self.form.claimed.var, place)
    }

    fn term(&self, place: &Term) -> Term {
        self.form.claimed.term.with(self.form.claimed.var, place)
    }

    fn term_text(&self, place: &Term) -> String {
        if self.term(place) == self.item(place) {
            self.book.term(&self.item(place))
        } else {
            format!("{}({})", self.term_name, self.book.term(place))
        }
    }

    /// What is required of the items at some places.
    fn legal_at(&self, places: &[Term]) -> Cond {
        let local = self.everywhere.iter().flat_map(|each| {
            readers(places, &each.reads)
                .into_iter()
                .map(|place| each.holds.with(each.var, &place))
        });
        Cond::all(self.whole.iter().cloned().chain(local))
    }

    /// All that a move needs, from a legal position.
    fn applies(&self, rule: &Move) -> Result<Cond> {
        let places = touched(rule)?;
        let natural = places
            .iter()
            .map(|place| Cond::at_least_zero(new_item(rule, place)));
        Ok(Cond::all(
            rule.guards
                .iter()
                .cloned()
                .chain(natural)
                .chain([self.legal_at(&places).map_atoms(&after(rule))]),
        ))
    }

    fn keeps(&self, rule: &Move, place: &Term) -> Cond {
        let share = Term::choose(self.counts(place), self.term(place), Term::default());
        Cond::equal(share.map_atoms(&after(rule)), share)
    }

    fn worded(&self, rule: &Move, condition: Option<String>) -> Result<GeneralMove> {
        let set = |place: &Term| {
            format!(
                "{}′ == {}",
                self.book.term(&self.item(place)),
                self.book.term(&new_item(rule, place))
            )
        };
        let to = Positions {
            parts: vec![touched(rule)?.iter().map(set).join(" and ")],
            condition,
        };
        Ok(rule.worded(
            &self.rules.clauses[rule.clause].wording,
            &|pile| Some(self.book.term(&self.item(pile))),
            to,
            &self.book,
        ))
    }

    fn write(&mut self) -> Result<()> {
        let count = self
            .form
            .moves
            .iter()
            .map(|rule| rule.vars.len())
            .fold(2, usize::max);
        let choices = (0..count).map(|_| self.book.letter("ijh")).collect_vec();
        let [place, wanted, sum] = ["pq", "tv", "sz"].map(|wishes| self.book.letter(wishes));
        // A lone variable is an amount, and is named as one.
        let moves = self
            .form
            .moves
            .iter()
            .map(|rule| {
                rule.renamed(
                    &choices[usize::from(
                        rule.vars.len() == 1
                            && touched(rule).is_ok_and(|places| !places[0].mentions(rule.vars[0])),
                    )..],
                )
            })
            .collect_vec();

        let own = Term::var(place);
        let given = [
            self.legal_at(
                &self
                    .reads
                    .iter()
                    .map(|&distance| own.clone() + distance)
                    .collect_vec(),
            ),
            self.counts(&own),
        ];
        self.check_natural(&[place], &[self.counts(&own)])?;
        let fact = self
            .book
            .fact(&given, &Cond::at_least_zero(self.term(&own)))?;
        let counts = self
            .book
            .condition(&self.counts(&own), &[place])
            .ok_or_else(no_argument)?;
        let point = LikeNim::Places {
            term: self.term_text(&own),
            formula: self.book.term(&self.term(&own)),
            place: self.book.name(place),
            counts,
        };
        self.book.write(0, point, fact);
        self.write_ending(&moves, choices[0])?;

        self.book.write(
            0,
            LikeNim::ChangesOne {
                is_alone: false,
                lowers: false,
            },
            Ground::NIM_SUM,
        );
        moves.iter().try_for_each(|rule| self.write_change(rule))?;
        self.book
            .write(0, LikeNim::AtWill { is_alone: false }, Ground::CASES);
        if unless_beyond(self.write_lowering(&moves, &own, Cond::Const(true), wanted))?.is_none() {
            // A rule for one end of the list serves the terms at that end.
            let fixed = moves
                .iter()
                .map(|rule| Ok(readers(&touched(rule)?, &self.reads)))
                .flatten_ok();
            let ends: Vec<Term> = fixed
                .filter_ok(|place| !choices.iter().any(|&var| place.mentions(var)))
                .collect::<Result<_>>()?;
            for end in ends.iter().unique() {
                self.write_lowering(&moves, end, Cond::at_least_zero(end.clone()), wanted)?;
            }
            self.write_lowering(
                &moves,
                &own,
                Cond::all(
                    ends.iter()
                        .map(|end| !Cond::equal(own.clone(), end.clone())),
                ),
                wanted,
            )?;
        }
        self.book.write(
            0,
            LikeNim::LeadingDigit {
                wanted: self.book.name(wanted),
                sum: self.book.name(sum),
            },
            Ground::LEADING_DIGIT,
        );
        self.book.write(
            0,
            LikeNim::Conclusion {
                has_values: self.form.has_values,
                is_alone: false,
            },
            Ground::INDUCTION,
        );
        Ok(())
    }

    /// A fact is about numbers from 0 up, so no variable may have other values.
    fn check_natural(&self, vars: &[Var], conds: &[Cond]) -> Result<()> {
        for negated in vars.iter().powerset().skip(1) {
            let flipped = |var: Var| negated.contains(&&var).then(|| -Term::var(var) - 1);
            if self
                .book
                .may_hold(&[Cond::all(conds.to_vec()).substitute(&flipped)])?
            {
                return Err(no_argument());
            }
        }
        Ok(())
    }

    /// The rank adds up the items, each with a weight of at least 1 that changes evenly along the list.
    fn write_ending(&mut self, moves: &[Move], index: Var) -> Result<()> {
        let (length, i) = (Term::var(RowForm::LENGTH), Term::var(index));
        for (slope, weight) in [
            (0, Term::constant(1)),
            (1, i.clone()),
            (-1, length.clone() - i.clone() + 1),
        ] {
            let falls = |rule: &Move| {
                let places = touched(rule)?;
                let loss = |place: &Term| self.item(place) - new_item(rule, place);
                let total = places
                    .iter()
                    .fold(Term::default(), |sum, place| sum + loss(place));
                // The weight of the first place is at least 1, so the rank falls by at least this.
                let least = places.iter().fold(total.clone(), |sum, place| {
                    sum + loss(place) * (slope * (place.constant - places[0].constant))
                });
                self.book.fact(
                    &[self.legal_at(&places), self.applies(rule)?],
                    &Cond::all([Cond::at_least_zero(total), Cond::at_least_zero(least - 1)]),
                )
            };
            if let Some(facts) = unless_beyond(moves.iter().map(falls).try_collect())? {
                let factor = if slope == 0 {
                    String::new()
                } else {
                    format!("{} * ", weight.operand_text(&self.book.names))
                };
                let [item, i, length] =
                    [&self.item(&i), &i, &length].map(|term| self.book.term(term));
                let ranks = vec![format!("sum({factor}{item} for {i} in 1..{length})")];
                self.book.write(
                    0,
                    Framing::Ending {
                        ranks,
                        splits: false,
                    },
                    together(facts),
                );
                return Ok(());
            }
        }
        Err(no_argument())
    }

    fn write_change(&mut self, rule: &Move) -> Result<()> {
        let (places, applies) = (touched(rule)?, self.applies(rule)?);
        self.check_natural(&rule.vars, std::slice::from_ref(&applies))?;
        let terms = readers(&places, &self.reads);
        let only = |own: &Term| {
            Cond::all(
                terms
                    .iter()
                    .map(|place| Cond::iff(self.keeps(rule, place), Cond::Const(place != own))),
            )
        };
        let fact = self.book.fact(
            &[self.legal_at(&places), applies],
            &Cond::any(terms.iter().map(only)),
        )?;
        let guards = self
            .book
            .settled(&[], &telling(rule.guards.clone()), |cond| {
                !cond.has_foreign()
            })?;
        let played = self.worded(rule, self.book.condition(&guards, &rule.vars))?;
        self.book.write(
            1,
            LikeNim::ChangesOneOf {
                played,
                terms: terms.iter().map(|place| self.term_text(place)).collect(),
            },
            fact,
        );
        Ok(())
    }

    /// The move played so that it sets the item at a place to a value.
    fn setting(&self, rule: &Move, which: usize, place: &Term, value: &Term) -> Option<Move> {
        let miss = touched(rule).ok()?.get(which)?.clone() - place.clone();
        let there = if miss == Term::default() {
            rule.clone()
        } else {
            rule.solving(&miss)?
        };
        let played = there
            .solving(&(new_item(&there, place) - value.clone()))
            .unwrap_or(there)
            .least()?;
        touched(&played).ok()?.contains(place).then_some(played)
    }

    fn write_lowering(
        &mut self,
        moves: &[Move],
        place: &Term,
        case: Cond,
        wanted: Var,
    ) -> Result<()> {
        let (term, wanted) = (self.term(place), Term::var(wanted));
        let read = self
            .reads
            .iter()
            .map(|&distance| place.clone() + distance)
            .collect_vec();
        let (mut given, mut choices) = (
            vec![
                case.clone(),
                self.counts(place),
                Cond::less(wanted.clone(), term.clone()),
            ],
            Vec::new(),
        );
        for (factor, rule, at) in itertools::iproduct!(FACTORS, moves, read.iter().rev()) {
            let value = self.item(at) - (term.clone() - wanted.clone()) * factor;
            for played in
                (0..touched(rule)?.len()).filter_map(|which| self.setting(rule, which, at, &value))
            {
                let places = touched(&played)?;
                let others = readers(&places, &self.reads)
                    .into_iter()
                    .filter(|other| other != place)
                    .map(|other| self.keeps(&played, &other));
                let lands = Cond::all([
                    self.counts(place),
                    Cond::equal(term.clone(), wanted.clone()),
                ])
                .map_atoms(&after(&played));
                given.push(self.legal_at(&places));
                choices.push((
                    played.clone(),
                    Cond::all([self.applies(&played)?, lands].into_iter().chain(others)),
                ));
            }
        }
        let given = Cond::all(given).conjuncts();
        let chosen = self
            .book
            .fewest(&given, choices, MOST_WAYS)?
            .ok_or_else(no_argument)?;
        let fact = self.book.fact(
            &given,
            &Cond::any(chosen.iter().map(|(_, works)| works.clone())),
        )?;
        for (played, works) in &chosen {
            let own = if chosen.len() > 1 {
                self.book.settled(&given, works, |_| true)?
            } else {
                Cond::Const(true)
            };
            let condition = self.book.condition(&Cond::all([case.clone(), own]), &[]);
            let point = LikeNim::Lowers {
                term: self.term_text(place),
                wanted: self.book.term(&wanted),
                condition,
                played: self.worded(played, None)?,
            };
            self.book.write(1, point, fact.clone());
        }
        Ok(())
    }
}
