//! Proving that play always ends, by a list of ranks that falls in dictionary order.

use itertools::Itertools;

use crate::casts::Narrow;
use crate::error::Result;
use crate::linear::{Binary, Cond, Term, Var};
use crate::prove::beyond;
use crate::prove::logic::translate::Translator;
use crate::prove::system::{System, SystemMove};

/// A way for play to stay in the subject, which the ranks so far have not ruled out.
struct Step<'s> {
    linear_move: &'s SystemMove,
    target: Vec<Term>,
    /// That the earlier ranks stay the same.
    level: Cond,
}

impl Step<'_> {
    fn fall(&self, rank: &Term) -> Term {
        rank.clone() - rank.substitute(&|var| self.target.get(var as usize).cloned())
    }

    fn is_possible(
        &self,
        cond: Cond,
        system: &System,
        translator: &mut Translator,
    ) -> Result<bool> {
        let cond = Cond::all([self.level.clone(), cond]);
        let is_plainly_not = cond
            .clone()
            .conjuncts()
            .into_iter()
            .any(|part| self.linear_move.local.guards.contains(&!part));
        Ok(!is_plainly_not
            && translator
                .is_possible([system.legal.clone(), self.linear_move.is_possible(cond)])?)
    }
}

/// Each rank is at least 0 and never rises while those before it stay the same.
/// Where a move leaves several parts, this holds for each of them.
pub fn ranks(system: &System, translator: &mut Translator) -> Result<Vec<Term>> {
    let steps_of = |linear_move| {
        system
            .own_targets(linear_move)
            .into_iter()
            .map(move |target| Step {
                linear_move,
                target,
                level: Cond::Const(true),
            })
    };
    let mut steps = system.moves.iter().flat_map(steps_of).collect_vec();
    let (candidates, mut ranks) = (candidates(system), Vec::new());
    // One rank that always falls reads best, so that is tried before any list.
    for rank in &candidates[..candidates.len().min(3)] {
        if holds_for_all(&steps, rank, 1, system, translator)? {
            return Ok(vec![rank.clone()]);
        }
    }
    while !steps.is_empty() {
        let mut found = None;
        for rank in candidates.iter().filter(|rank| !ranks.contains(*rank)) {
            if holds_for_all(&steps, rank, 0, system, translator)?
                && ever_falls(&steps, rank, system, translator)?
            {
                found = Some(rank);
                break;
            }
        }
        let rank = found.ok_or_else(|| {
            beyond(format!(
                "no reason was found why play of {} must end",
                system.subject
            ))
        })?;
        let mut left = Vec::new();
        for mut step in steps {
            step.level = Cond::all([step.level.clone(), Cond::at_least_zero(-step.fall(rank))]);
            left.extend(
                step.is_possible(Cond::Const(true), system, translator)?
                    .then_some(step),
            );
        }
        steps = left;
        ranks.push(rank.clone());
    }
    Ok(ranks)
}

fn holds_for_all(
    steps: &[Step],
    rank: &Term,
    least_fall: i128,
    system: &System,
    translator: &mut Translator,
) -> Result<bool> {
    let negative = if crate::prove::logic::translate::is_natural(rank) {
        Cond::Const(false)
    } else {
        !Cond::at_least_zero(rank.clone())
    };
    for step in steps {
        if step.is_possible(
            Cond::any([
                !Cond::at_least_zero(step.fall(rank) - least_fall),
                negative.clone(),
            ]),
            system,
            translator,
        )? {
            return Ok(false);
        }
    }
    Ok(true)
}

fn ever_falls(
    steps: &[Step],
    rank: &Term,
    system: &System,
    translator: &mut Translator,
) -> Result<bool> {
    for step in steps {
        if step.is_possible(Cond::at_least_zero(step.fall(rank) - 1), system, translator)? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// The likeliest first.
fn candidates(system: &System) -> Vec<Term> {
    let pieces = system.subject.pieces();
    let fields = pieces
        .iter()
        .flat_map(|piece| piece.game.rules.declared(&piece.fields).to_vec())
        .collect_vec();
    let weighted = |weight: &dyn Fn(i128) -> i128| {
        fields
            .iter()
            .zip(0..)
            .fold(Term::default(), |sum, (field, index)| {
                sum + field.clone() * weight(index)
            })
    };
    let count = fields.len() as i128;
    let mut ranks = vec![
        weighted(&|_| 1),
        weighted(&|index| index + 1),
        weighted(&|index| count - index),
    ];
    ranks.extend((0..system.arity.narrow::<Var>()).map(Term::var));
    ranks.extend(
        fields
            .iter()
            .cloned()
            .reduce(|a, b| Term::binary(Binary::Max, a, b))
            .filter(|_| count <= 4),
    );
    ranks.extend(
        fields
            .iter()
            .permutations(2)
            .flat_map(|two| {
                [
                    two[0].clone() + two[1].clone(),
                    two[0].clone() * 3 + two[1].clone(),
                ]
            })
            .filter(|_| count <= 4),
    );
    // Play that counts up is bounded by a condition, whose slack is then a rank.
    for cond in system.conditions() {
        cond.any_cond(&mut |inner| {
            if let Cond::AtLeastZero(term) = inner {
                let own = term.parts.iter().filter(|(atom, _)| match atom {
                    crate::linear::Atom::Var(var) => (*var as usize) < system.arity,
                    _ => false,
                });
                let slack = Term {
                    parts: own.cloned().collect(),
                    constant: term.constant,
                };
                ranks.extend(
                    slack
                        .parts
                        .iter()
                        .any(|(_, slope)| *slope < 0)
                        .then_some(slack),
                );
            }
            false
        });
    }
    ranks.into_iter().unique().take(96).collect()
}
