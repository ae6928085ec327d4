//! Why a `check` is false: the case that fails, and the members that are missing or wrong.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::shown::{assignment, named};
use super::statement::Sides;
use super::{Analyst, Concern, Engine};
use crate::answer::FailedCheck;
use crate::effort;
use crate::error::Result;
use crate::eval::Frame;
use crate::ir::{Expr, ExprKind, Fold, Position, Question, Step, Value};
use crate::operators::{Connective, Relation};
use crate::source::Span;
use crate::theory::Outcome;

const MOST_LISTED: usize = 10;

/// Looks into a false condition.
struct Examiner<'e> {
    engine: &'e mut Engine,
}

impl Concern for Examiner<'_> {
    fn engine(&mut self) -> &mut Engine {
        self.engine
    }
}

/// `written` is the condition as the statement has it.
pub fn failed_check(
    engine: &mut Engine,
    written: &Span,
    condition: &Expr,
    frame: &mut Frame,
) -> Result<FailedCheck> {
    let (mut case, mut sides, mut remarks) = (Sides::new(), Sides::new(), Vec::new());
    Examiner { engine }.if_in_reach(effort::EVIDENCE, |examiner| {
        let culprit = examiner.culprit(condition, frame, &mut case)?;
        sides = super::statement::sides(examiner.engine, culprit, frame)?;
        remarks = examiner.remarks(culprit, &sides, frame)?;
        Ok(())
    })?;
    Ok(FailedCheck {
        check: written.one_line(),
        at: written.place(),
        case: assignment(&case),
        sides: named(&sides),
        remarks,
        passed: false,
    })
}

/// What a false `check` would say of a list of moves from a position.
pub fn wrong_moves(
    engine: &mut Engine,
    right: &Value,
    given: &Value,
    from: &Position,
    only_winning: bool,
) -> Result<Vec<String>> {
    Examiner { engine }.compare_moves(right, given, &(from.clone(), only_winning))
}

/// The same for any other collection.
pub fn wrong_members(engine: &mut Engine, right: &Value, given: &Value) -> Result<Vec<String>> {
    Examiner { engine }.compare(given, right, ["Not right", "Missing"])
}

/// The position whose moves an expression lists, and whether it lists only the winning ones.
type MoveList = (Position, bool);

fn listed(values: &[&Value]) -> String {
    let more = values
        .len()
        .checked_sub(MOST_LISTED + 1)
        .map(|more| format!("and {} more", more + 1));
    values
        .iter()
        .take(MOST_LISTED)
        .map(|value| value.to_string())
        .chain(more)
        .join(", ")
}

impl Examiner<'_> {
    fn remarks(&mut self, culprit: &Expr, sides: &Sides, frame: &mut Frame) -> Result<Vec<String>> {
        let ExprKind::Compare(left, rest, current) = &culprit.kind else {
            return Ok(Vec::new());
        };
        let ([(relation, right)], [(_, a), (_, b)]) = (&rest[..], &sides[..]) else {
            return Ok(Vec::new());
        };
        let (left_moves, right_moves) =
            (self.move_list(left, frame)?, self.move_list(right, frame)?);
        // A list of moves may be empty, and still shows that the other side means positions.
        let pattern = |side: &Value, moves: &Option<MoveList>| {
            moves.as_ref().map_or(side.clone(), |(from, _)| {
                vec![Value::from(from.with_mover(None))].into()
            })
        };
        let [a, b] = &match current {
            None => [a.clone(), b.clone()],
            Some(current) => self.engine.evaluate(|evaluator| {
                let current = evaluator.eval(current, frame)?;
                let [a, _] = evaluator.with_positions(
                    *relation,
                    [a, &pattern(b, &right_moves)],
                    &current,
                )?;
                let [_, b] = evaluator.with_positions(
                    *relation,
                    [&pattern(&a, &left_moves), b],
                    &current,
                )?;
                Ok([a, b])
            })?,
        };
        match (relation, left_moves, right_moves) {
            (Relation::In, _, Some(moves)) => self.why_not(a, &moves).map(Vec::from_iter),
            (Relation::Equal, Some(moves), None) => self.compare_moves(a, b, &moves),
            (Relation::Equal, None, Some(moves)) => self.compare_moves(b, a, &moves),
            (Relation::Equal, ..) => self.compare(a, b, ["Only on the left", "Only on the right"]),
            _ => Ok(Vec::new()),
        }
    }

    /// The innermost part of a false condition that makes it false.
    fn culprit<'e>(
        &mut self,
        condition: &'e Expr,
        frame: &mut Frame,
        case: &mut Sides,
    ) -> Result<&'e Expr> {
        let inner = match &condition.kind {
            ExprKind::Logic(Connective::And, left, right) => {
                if self
                    .engine
                    .evaluate(|evaluator| evaluator.holds(left, frame))?
                {
                    right
                } else {
                    left
                }
            }
            ExprKind::Logic(Connective::Implies, _, conclusion) => conclusion,
            ExprKind::Fold(Fold::All, code)
                if self
                    .engine
                    .evaluate(|evaluator| evaluator.first_failure(code, frame))? =>
            {
                let variables = code
                    .steps
                    .iter()
                    .filter_map(Step::pattern)
                    .flat_map(|pattern| pattern.variables());
                case.extend(
                    variables.map(|(slot, name)| (name.text().to_string(), frame[slot].clone())),
                );
                &*code.value
            }
            _ => return Ok(condition),
        };
        self.culprit(inner, frame, case)
    }

    fn move_list(&mut self, side: &Expr, frame: &mut Frame) -> Result<Option<MoveList>> {
        let ExprKind::Ask(question @ (Question::Winning | Question::Options), arguments, current) =
            &side.kind
        else {
            return Ok(None);
        };
        let position = self
            .engine
            .evaluate(|evaluator| evaluator.asked_about(arguments, current.as_deref(), frame))?;
        Ok(Some((position, *question == Question::Winning)))
    }

    /// The members of each collection that the other lacks.
    fn differences(&mut self, a: &Value, b: &Value) -> Result<[Vec<Value>; 2]> {
        let (a, b) = self
            .engine
            .evaluate(|evaluator| Ok((evaluator.items(a)?, evaluator.items(b)?)))?;
        Ok([(&a, &b), (&b, &a)].map(|(own, other)| {
            let other: FxHashSet<&Value> = other.iter().collect();
            own.iter()
                .filter(|item| !other.contains(item))
                .unique()
                .cloned()
                .collect()
        }))
    }

    /// `leads` are for the members that only one side has.
    fn compare(&mut self, left: &Value, right: &Value, leads: [&str; 2]) -> Result<Vec<String>> {
        if let (Value::List(a), Value::List(b)) = (left, right)
            && let Some(place) = a
                .iter()
                .zip(b.iter())
                .position(|(a, b)| a != b)
                .filter(|_| a.len() == b.len())
        {
            return Ok(vec![format!(
                "They first differ at item {}: {} against {}.",
                place + 1,
                a[place],
                b[place]
            )]);
        }
        if [left, right]
            .iter()
            .any(|side| !side.is_collection() || side.is_endless())
        {
            return Ok(Vec::new());
        }
        let sides = self.differences(left, right)?.into_iter().zip(leads);
        let remark = |(only, side): (Vec<Value>, &str)| {
            format!("{side}: {}.", listed(&only.iter().collect_vec()))
        };
        Ok(sides
            .filter(|(only, _)| !only.is_empty())
            .map(remark)
            .collect())
    }

    fn compare_moves(
        &mut self,
        right: &Value,
        given: &Value,
        moves: &MoveList,
    ) -> Result<Vec<String>> {
        let [missing, wrong] = self.differences(right, given)?;
        let mut remarks = Vec::new();
        if !missing.is_empty() {
            remarks.push(format!(
                "Missing: {}.",
                listed(&missing.iter().collect_vec())
            ));
        } else if wrong.is_empty() {
            remarks.push(
                "The positions are right, but their order or repeats differ; write them in { } to \
                 ignore that."
                    .to_string(),
            );
        }
        for item in wrong.iter().take(MOST_LISTED) {
            remarks.extend(self.why_not(item, moves)?);
        }
        Ok(remarks)
    }

    /// Why a position is not in a list of moves.
    fn why_not(&mut self, item: &Value, (from, only_winning): &MoveList) -> Result<Option<String>> {
        let Value::Position(to) = item else {
            return Ok(None);
        };
        let to = &to.with_mover(from.mover.map(crate::theory::Player::opponent));
        if let Err(error) = self.engine.check_legal(to) {
            return Ok(Some(format!("{}.", error.message)));
        }
        let (moves, is_complete) = super::moves(from, 1 << 16, &self.engine.budget)?;
        if !only_winning || is_complete && moves.iter().all(|played| played.to != *to) {
            return Ok(Some(format!("{to} is not one move away from {from}.")));
        }
        let reason = match (
            self.engine.outcome(to)?,
            Analyst::new(self.engine)
                .winning_moves(to, Some(1))?
                .shown
                .first(),
        ) {
            (Outcome::P, _) => return Ok(Some(format!("{to} is not one move away from {from}."))),
            (Outcome::D, _) => "it is a draw".to_string(),
            (_, None) if let Some(ending) = self.engine.ending(to)? => {
                format!("the game ends there, by `{ending}`")
            }
            (_, Some(reply)) if let Some(opponent) = to.mover => {
                format!("{opponent} replies with {}", reply.to)
            }
            (_, Some(reply)) => format!(
                "it is an N-position, and the opponent replies with {}",
                reply.to
            ),
            (_, None) => {
                "it leaves no move, and in misère play that wins for the opponent".to_string()
            }
        };
        Ok(Some(format!("{to} does not win: {reason}.")))
    }
}
