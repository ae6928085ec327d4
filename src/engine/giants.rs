//! Answers about positions with a number above 64 bits, from what can be proved about their games.

use std::collections::BTreeSet;

use itertools::Itertools;
use num_bigint::BigInt;
use num_traits::{ToPrimitive, Zero};

use super::{Concern, Engine, sides};
use crate::answer::{Basis, Move, Report, Sides};
use crate::effort;
use crate::error::{Error, ErrorKind, Result};
use crate::eval::Evaluator;
use crate::ir::{AnyPart, Giant, Nature, Part, Question, Value, Wording};
use crate::linear::{self, Cond, Nest, Var};
use crate::prove::{Description, GiantMove, Inquiry, Subject};
use crate::solve::Want;
use crate::theory::{Grundy, Outcome, Player};

/// Of one part, or of one of its loops.
const MOST_MOVES: usize = 1 << 10;

/// A move, with the part that it is in and the whole position that it leaves.
type Choice = (usize, GiantMove, Value);

/// Asks about one such position, and remembers what the answers rested on.
struct Asking<'a> {
    engine: &'a mut Engine,
    giant: &'a Giant,
    basis: Basis,
}

impl Concern for Asking<'_> {
    fn engine(&mut self) -> &mut Engine {
        self.engine
    }
}

fn subject_of(parts: &[AnyPart], misere: bool) -> (Subject, Vec<BigInt>) {
    let games = parts
        .iter()
        .map(|part| (part.game().clone(), part.numbers().len()));
    (
        Subject {
            parts: games.collect(),
            misere,
        },
        parts.iter().flat_map(AnyPart::numbers).collect(),
    )
}

/// Each move of a rule, if its loops are short at these numbers. The loops' variables are added to them.
fn list_moves(
    each: &linear::Move,
    loops: &[linear::Loop],
    numbers: &[(Var, BigInt)],
    found: &mut Vec<GiantMove>,
) -> Option<()> {
    let number = |var: Var| {
        numbers
            .iter()
            .find(|(own, _)| *own == var)
            .map(|(_, number)| number.clone())
    };
    let Some((first, inner)) = loops.split_first() else {
        if Cond::all(each.conditions().cloned()).eval_wide(&number)? {
            let result = each
                .target
                .as_ref()?
                .iter()
                .map(|piece| piece.eval_wide(&number));
            found.push(GiantMove {
                clause: each.clause,
                result: result.collect::<Option<_>>()?,
            });
        }
        return (found.len() <= MOST_MOVES).then_some(());
    };
    let [lows, highs] = [&first.lows, &first.highs].map(|bounds| {
        bounds
            .iter()
            .map(|bound| bound.eval_wide(&number))
            .collect::<Option<Vec<_>>>()
    });
    let (low, high) = (lows?.into_iter().max()?, highs?.into_iter().min()?);
    let count = (high - &low + 1_i32)
        .max(BigInt::ZERO)
        .to_usize()
        .filter(|&count| count <= MOST_MOVES >> (2 * inner.len()))?;
    (0..count).try_for_each(|turn| {
        list_moves(
            each,
            inner,
            &[numbers, &[(first.var, &low + turn)]].concat(),
            found,
        )
    })
}

impl<'a> Asking<'a> {
    fn new(engine: &'a mut Engine, giant: &'a Giant) -> Result<Asking<'a>> {
        engine.check_legal(&giant.small_parts())?;
        for part in &giant.parts {
            for require in &part.game().rules.requires {
                if !Evaluator::for_rules(&engine.budget).holds(require, &mut part.frame())? {
                    let help = format!(
                        "`{}` requires `{}`",
                        part.game().family.header(),
                        require.span.one_line()
                    );
                    return Err(Error::new(
                        ErrorKind::Illegal,
                        format!("{giant} is not a legal position"),
                    )
                    .help(help));
                }
            }
        }
        Ok(Asking {
            engine,
            giant,
            basis: Basis::Search,
        })
    }

    fn nature(&self) -> Nature {
        self.giant
            .parts
            .iter()
            .map(|part| part.game().nature())
            .fold(Nature::of_parts(&[]), Nature::and)
    }

    fn proving<T>(&mut self, work: impl FnOnce(&mut Inquiry) -> Result<T>) -> Result<T> {
        let help = match self.engine.inquire(effort::UNASKED_PROOF, work) {
            Ok(Some(found)) => return Ok(found),
            Ok(None) => "no period or formula was proved in the time allowed for one".to_string(),
            Err(error) if error.is_beyond() => {
                format!("there is no proof to fall back on: {}", error.message)
            }
            Err(error) => return Err(error),
        };
        Err(Error::limit(format!(
            "{} is out of reach: it is too large to search",
            Value::from(self.giant.clone()).brief()
        ))
        .help(help))
    }

    /// With `Want::Outcome`, only whether it is 0 is right.
    fn value(&mut self, parts: &[AnyPart], want: Want) -> Result<BigInt> {
        let misere = self.giant.misere;
        if parts.len() > 1 && !misere {
            return parts.chunks(1).try_fold(BigInt::ZERO, |sum, part| {
                Ok(sum ^ self.value(part, Want::Value)?)
            });
        }
        let small = Giant {
            parts: parts.to_vec(),
            misere,
        }
        .small_parts();
        if small.parts.len() == parts.len() {
            let (Grundy::Finite(value), basis) = self.engine.value(&small.parts, misere, want)?
            else {
                return Err(Giant::unsupported());
            };
            self.basis = self.basis.max(basis);
            return Ok(value.into());
        }
        let (subject, numbers) = subject_of(parts, misere);
        let fact = self.proving(|inquiry| {
            inquiry.describe(
                &subject,
                want == Want::Value,
                numbers.last().and_then(BigInt::to_i128),
            )
        })?;
        self.basis = self
            .basis
            .max(if matches!(fact.description, Description::Periodic(_)) {
                Basis::Period
            } else {
                Basis::Proof
            });
        fact.value_wide(&numbers, want == Want::Value, &self.engine.budget)
    }

    /// N or P, for one who starts from some parts.
    fn outcome_for(&mut self, parts: &[AnyPart], mover: Player) -> Result<Outcome> {
        let value = match parts {
            _ if parts.iter().all(|part| part.game().nature().is_ordinary()) => {
                self.value(parts, Want::Outcome)?
            }
            [AnyPart::Small(part)] => {
                return self.engine.outcome(
                    &crate::ir::Position::single(part.clone(), self.giant.misere).with_mover(mover),
                );
            }
            [AnyPart::Large(game, numbers)] => {
                let Part { game, fields, .. } =
                    Part::new(game, &[]).stand_in(mover, self.giant.misere);
                self.value(
                    &[AnyPart::Large(
                        game,
                        numbers
                            .iter()
                            .cloned()
                            .chain(fields.into_iter().map(BigInt::from))
                            .collect(),
                    )],
                    Want::Outcome,
                )?
            }
            _ => {
                return Err(Error::limit(
                    "a sum with a partizan part is out of reach at this size",
                ));
            }
        };
        Ok(if value.is_zero() {
            Outcome::P
        } else {
            Outcome::N
        })
    }

    fn starts(&mut self) -> Result<[Outcome; 2]> {
        Ok([
            self.outcome_for(&self.giant.parts, Player::Left)?,
            self.outcome_for(&self.giant.parts, Player::Right)?,
        ])
    }

    fn grundy(&mut self) -> Result<BigInt> {
        match self.nature().is_ordinary() {
            true => self.value(&self.giant.parts, Want::Value),
            false => Err(Error::input("this position has no Grundy value")
                .help("`outcome(…)` says who wins")),
        }
    }

    /// All the moves of one part, if they are few.
    fn few_moves(&mut self, index: usize, mover: Player) -> Result<Option<Vec<GiantMove>>> {
        let (game, numbers) = (
            self.giant.parts[index].game(),
            self.giant.parts[index].numbers(),
        );
        let (form, mut found) = (
            self.engine
                .solver
                .form(game, numbers.len(), &self.engine.budget)?,
            Vec::new(),
        );
        let (numbers, open) = (
            (0..).zip(numbers).collect_vec(),
            game.clauses_open_to(Some(mover)).collect_vec(),
        );
        let mut moves = form.moves.iter().filter(|each| open.contains(&each.clause));
        let listed = moves
            .try_for_each(|each| list_moves(each, &Nest::of(each)?.loops, &numbers, &mut found));
        Ok(listed
            .filter(|()| form.opaque.is_empty() && game.negates.is_none())
            .map(|()| found))
    }

    /// Some of the winning moves of one part, and whether they are all.
    fn winning_in(&mut self, index: usize, mover: Player) -> Result<(Vec<GiantMove>, bool)> {
        let giant = self.giant;
        if let Some(moves) = self.few_moves(index, mover)? {
            let mut winning = Vec::new();
            for each in moves {
                winning.extend(
                    (self.outcome_for(
                        &giant.replacing(index, &each.result).parts,
                        mover.opponent(),
                    )? == Outcome::P)
                        .then_some(each),
                );
            }
            return Ok((winning, true));
        }
        if !self.nature().is_ordinary() {
            return Ok((Vec::new(), false));
        }
        let goal = (giant.parts.len() > 1 && !giant.misere)
            .then(|| self.value(&giant.replacing(index, &[]).parts, Want::Value))
            .transpose()?;
        let (parts, moving) = if giant.misere {
            (&giant.parts[..], index)
        } else {
            (&giant.parts[index..=index], 0)
        };
        let (subject, numbers) = subject_of(parts, giant.misere);
        let moves = self.proving(|inquiry| {
            inquiry.giant_moves((subject, &numbers), moving, goal.as_ref(), MOST_MOVES)
        })?;
        let is_complete = moves.len() < MOST_MOVES;
        Ok((moves, is_complete))
    }

    /// The different moves that `of_part` gives, and whether they are all.
    fn moves(
        &mut self,
        of_part: impl Fn(&mut Self, usize) -> Result<(Vec<GiantMove>, bool)>,
    ) -> Result<(Vec<Choice>, bool)> {
        let (mut moves, mut is_complete) = (Vec::new(), true);
        for (index, part) in self.giant.parts.iter().enumerate() {
            if Evaluator::for_rules(&self.engine.budget).has_ended(part)? {
                continue;
            }
            let ((found, is_all), mut seen) = (of_part(self, index)?, BTreeSet::new());
            for mut each in found {
                for part in &mut each.result {
                    if let AnyPart::Small(part) = part {
                        Evaluator::for_rules(&self.engine.budget).note_if_spent(part)?;
                    }
                }
                let to = Value::from(self.giant.replacing(index, &each.result));
                moves.extend(seen.insert(to.clone()).then_some((index, each, to)));
            }
            is_complete &= is_all;
        }
        Ok((moves, is_complete))
    }

    fn words(&self, index: usize, played: &GiantMove) -> String {
        let (game, before) = (
            self.giant.parts[index].game(),
            self.giant.parts[index].numbers(),
        );
        let (after, names) = (
            played
                .result
                .iter()
                .flat_map(AnyPart::numbers)
                .collect_vec(),
            game.rules.field_names(before.len()),
        );
        let changed = itertools::izip!(&names, game.rules.declared(&before), &after)
            .filter(|(_, old, new)| old != new);
        let is_same_game = matches!(&played.result[..], [only] if only.game().id == game.id && after.len() == before.len());
        let action = match &game.rules.clauses[played.clause].wording {
            Wording::Take(_, true) if after.len() > 1 => format!(
                "take {} and split the rest into {}",
                &before[0] - after.iter().sum::<BigInt>(),
                after.iter().format(" + ")
            ),
            Wording::Take(..) if game.rules.is_one_pile() => {
                let taken = &before[0] - after.first().unwrap_or(&BigInt::ZERO);
                return match self.giant.parts.len() {
                    1 => format!("take {taken}"),
                    _ => format!("take {taken} from pile {}", index + 1),
                };
            }
            Wording::Take(legs, _) if legs.iter().all(|leg| leg.onto.is_none()) => format!(
                "take {}",
                changed
                    .map(|(name, old, new)| format!("{} from {name}", old - new))
                    .format(" and ")
            ),
            Wording::Split => format!("split into {}", after.iter().format(" + ")),
            _ if is_same_game => changed
                .map(|(name, old, new)| format!("{name}: {old} → {new}"))
                .join(", "),
            _ => format!(
                "replace it by {}",
                Value::from(Giant {
                    parts: played.result.clone(),
                    misere: false
                })
            ),
        };
        if self.giant.parts.len() > 1 {
            format!("in part {}, {action}", index + 1)
        } else {
            action
        }
    }
}

pub fn ask(
    engine: &mut Engine,
    question: Question,
    giant: &Giant,
    mover: Option<Player>,
) -> Result<Value> {
    let mut asking = Asking::new(engine, giant)?;
    let starter = match mover {
        None if question == Question::Winner
            || question.takes_player() && asking.nature().is_partizan =>
        {
            return Err(sides::no_mover(giant));
        }
        _ => mover.unwrap_or(Player::Left),
    };
    let (moves, is_complete) = match question {
        Question::Grundy => return asking.grundy().map(Value::from),
        Question::Outcome => return Ok(Value::Outcome(Outcome::of_starts(asking.starts()?))),
        Question::Is(outcome) => {
            return Ok(Value::Bool(Outcome::of_starts(asking.starts()?) == outcome));
        }
        Question::Winner => {
            return Ok(Value::Outcome(
                asking.outcome_for(&giant.parts, starter)?.winner(starter),
            ));
        }
        Question::Winning if asking.outcome_for(&giant.parts, starter)? == Outcome::P => {
            (Vec::new(), true)
        }
        Question::Winning => asking.moves(|asking, index| asking.winning_in(index, starter))?,
        Question::Options => asking.moves(|asking, index| {
            Ok(asking
                .few_moves(index, starter)?
                .map_or((Vec::new(), false), |moves| (moves, true)))
        })?,
        Question::Positions | Question::Remoteness | Question::Canonical => {
            return Err(Giant::unsupported());
        }
    };
    match is_complete {
        true => Ok(moves.into_iter().map(|(.., to)| to).collect_vec().into()),
        false => Err(Error::limit("these moves are too many to list")
            .help("write the position alone: its report gives one that wins")),
    }
}

pub fn giant_report(engine: &mut Engine, giant: &Giant) -> Result<Report> {
    let mut asking = Asking::new(engine, giant)?;
    let (starts, is_partizan) = (asking.starts()?, asking.nature().is_partizan);
    let (mut winning, mut is_complete) = (Vec::new(), true);
    for mover in Player::BOTH
        .into_iter()
        .take(1 + usize::from(is_partizan))
        .filter(|mover| starts[mover.index()] == Outcome::N)
    {
        let found = asking.if_in_reach(effort::REPORT_EXTRA, |asking| {
            asking.moves(|asking, index| asking.winning_in(index, mover))
        })?;
        let (moves, is_all) = found.unwrap_or_default();
        let shown = |(part, played, to): Choice| Move {
            words: asking.words(part, &played),
            to: to.to_string(),
            player: is_partizan.then_some(mover),
            progress: None,
            part,
        };
        winning.extend(moves.into_iter().map(shown));
        is_complete &= is_all;
    }
    let grundy = if asking.nature().is_ordinary() {
        asking.if_in_reach(effort::REPORT_EXTRA / 10, Asking::grundy)?
    } else {
        None
    };
    let small = grundy.as_ref().and_then(BigInt::to_i64);
    Ok(Report {
        position: giant.to_string(),
        grundy: small.map(Grundy::Finite),
        large_grundy: grundy
            .filter(|_| small.is_none())
            .map(|grundy| grundy.to_string()),
        outcome: Outcome::of_starts(starts),
        sides: is_partizan.then(|| Sides {
            value: None,
            winners: Player::BOTH.map(|mover| starts[mover.index()].winner(mover)),
        }),
        valueless: asking
            .nature()
            .has_endings
            .then_some(crate::answer::Valueless::Endings),
        ending: None,
        basis: asking.basis,
        one_winning: winning.first().cloned().filter(|_| !is_complete),
        winning: is_complete.then_some(winning),
        winning_count: None,
        figures: Vec::new(),
        parts: Vec::new(),
        misere: giant.misere,
    })
}
