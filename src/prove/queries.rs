//! The winning moves of a huge position, from proved facts.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::fact::{Facts, with_digits_from};
use super::logic::solutions::too_large;
use super::logic::translate::Translator;
use super::system::{System, SystemMove};
use super::{Budget, Evaluator, Inquiry, Instance, Subject, beyond};
use crate::error::{Error, Result};
use crate::ir::{Part, Position, Slot, Value, Way};
use crate::linear::{Cond, Piece, Term, Var};

/// The moves in one part that lead to a given value, or else to P-positions.
pub struct MoveRequest<'r> {
    /// One part in normal play, or all of a misère sum.
    pub parts: &'r [Part],
    pub misere: bool,
    pub moving: usize,
    pub value: Option<i64>,
}

pub struct FoundMove {
    pub way: Way,
    pub result: Vec<Part>,
}

impl Inquiry<'_> {
    /// A subject's moves, and facts about all that they lead to.
    pub(super) fn with_targets(
        &mut self,
        subject: Subject,
        values: bool,
    ) -> Result<(std::rc::Rc<System>, Facts)> {
        let system = self.system(&subject)?;
        let needs = [(subject, values || system.needs_values())]
            .into_iter()
            .chain(system.dependencies(values));
        let facts = needs
            .map(|(subject, values)| self.describe(&subject, values, None))
            .try_collect()?;
        Ok((system, Facts(facts)))
    }

    /// The count of the moves, and the first `most` of them.
    pub fn moves_to(
        &mut self,
        request: &MoveRequest,
        most: usize,
    ) -> Result<(u128, Vec<FoundMove>)> {
        let MoveRequest {
            parts,
            misere,
            moving,
            value,
        } = *request;
        let subject = Subject::of_parts(parts, misere);
        let (system, facts) = self.with_targets(subject, value.is_some())?;
        let numbers = parts
            .iter()
            .flat_map(|part| part.fields.iter().copied())
            .collect_vec();
        let fixed = |var: Var| numbers.get(var as usize).copied().map(Term::constant);
        let here = |each: &SystemMove| {
            let target = each
                .target
                .iter()
                .map(|piece| piece.substitute(&fixed))
                .collect_vec();
            let wins = value.map_or_else(
                || Cond::is_p(&target, misere),
                |value| Cond::zero(Term::grundy(&target, misere) - i128::from(value)),
            );
            let each = SystemMove {
                part: each.part,
                local: each.local.substitute(&fixed),
                target,
            };
            (Cond::all([each.applies(), wins]), each)
        };
        let moves = system
            .moves
            .iter()
            .filter(|each| each.part == moving)
            .map(here)
            .collect_vec();
        let conds = moves.iter().map(|(cond, _)| cond.clone()).collect_vec();
        // From the top digit, the first few moves come in their natural order.
        with_digits_from(1 << 28, &conds, &facts, self.budget, |translator| {
            let (mut found, mut seen, mut is_complete) = (Vec::new(), FxHashSet::default(), true);
            for (cond, each) in &moves {
                for (naturals, cond) in translator.over_naturals(&each.local.vars, cond) {
                    let vars = naturals.iter().map(|(var, _)| *var).collect_vec();
                    // Repeats are dropped, so a few more than are wanted may be needed.
                    let (count, solutions) = translator.solutions(
                        &cond,
                        &vars,
                        most.saturating_add(most.min(64) * 3),
                    )?;
                    is_complete &= count == solutions.len() as u128;
                    for solution in solutions {
                        let value_of = |var: Var| {
                            Some(Term::constant(
                                solution[vars.iter().position(|&own| own == var)?],
                            ))
                        };
                        let chosen = |var: Var| {
                            Some(
                                naturals[each.local.vars.iter().position(|&own| own == var)?]
                                    .1
                                    .substitute(&value_of),
                            )
                        };
                        let played = concrete(
                            &each.local.substitute(&chosen),
                            &parts[moving].game,
                            self.budget,
                        )?;
                        found.extend(
                            seen.insert(Position::of(&played.result, false))
                                .then_some(played),
                        );
                    }
                }
            }
            let count = if is_complete {
                found.len() as u128
            } else {
                count_distinct(&system, &moves, translator, self.budget)?
            };
            found.truncate(most);
            Ok((count, found))
        })
    }
}

/// A move of `game` that has no variables left.
fn concrete(played: &crate::linear::Move, game: &Instance, budget: &Budget) -> Result<FoundMove> {
    let shown = |wanted: Slot| {
        let (_, term) = played.shown.iter().find(|(slot, _)| *slot == wanted)?;
        term.as_constant()?.try_into().ok().map(Value::Int)
    };
    let part = |piece: &Piece| {
        let mut part = piece.at(&[]).ok_or_else(Error::overflow)?;
        Evaluator::for_rules(budget)
            .note_if_spent(&mut part)
            .map(|()| part)
    };
    Ok(FoundMove {
        way: game.rules.clauses[played.clause].way(shown),
        result: played.pieces().iter().map(part).try_collect()?,
    })
}

/// Counts results rather than ways of reaching them. Each is put in one form: piles are sorted,
/// and where an empty pile is as good as none, empty ones are added to make up the number.
fn count_distinct(
    system: &System,
    moves: &[(Cond, SystemMove)],
    translator: &mut Translator,
    budget: &Budget,
) -> Result<u128> {
    let widest = moves
        .iter()
        .map(|(_, each)| each.local.pieces().len())
        .max()
        .unwrap_or(0);
    let mut forms = Vec::new();
    for (cond, each) in moves {
        let (game, arity) = &system.subject.parts[each.part];
        let pieces = each.local.pieces();
        let is_own = pieces
            .iter()
            .all(|piece| piece.game.id == game.id && piece.fields.len() == *arity);
        let pads = is_own
            && Evaluator::for_rules(budget)
                .part(game, &vec![0; *arity])?
                .is_spent;
        let mut numbers = each.local.target_terms().cloned().collect_vec();
        match (
            is_own && *arity == 1,
            pieces.len().max(if pads { widest } else { 0 }),
        ) {
            (true, width) => {
                numbers =
                    Term::sorted([vec![Term::default(); width - pieces.len()], numbers].concat())
            }
            (false, 0 | 1) => {
                numbers.resize(if pads { *arity } else { numbers.len() }, Term::default())
            }
            _ => {
                return Err(beyond(
                    "its winning moves are too many to list, and too varied to count",
                ));
            }
        }
        let shape = pieces
            .first()
            .filter(|_| !is_own)
            .map(|piece| piece.game.id);
        forms.push(((shape, numbers.len()), (cond, each, numbers)));
    }
    let mut total = 0u128;
    for ((.., width), group) in forms.into_iter().into_group_map() {
        let vars = (0..width)
            .map(|_| translator.fresh(&Term::default()))
            .collect_vec();
        let reaches = group.into_iter().map(|(cond, each, numbers)| {
            let same = numbers
                .into_iter()
                .zip(&vars)
                .map(|(number, &var)| Cond::equal(number, Term::var(var)));
            Cond::exists(
                each.local.vars.clone(),
                Cond::all([cond.clone()].into_iter().chain(same)),
            )
        });
        total = total
            .checked_add(translator.solutions(&Cond::any(reaches), &vars, 0)?.0)
            .filter(|&total| total < u128::MAX)
            .ok_or_else(too_large)?;
    }
    Ok(total)
}
