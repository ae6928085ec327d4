//! Games whose every move is a `change`: what their patterns are, and which symmetries those keep.

use itertools::Itertools;

use super::sight::{Eye, Sight, call_of, conjuncts, direction};
use crate::budget::Budget;
use crate::error::Result;
use crate::eval::{Evaluator, GO_ON};
use crate::ir::{
    ANY, BLOCKED, Change, Clause, Expr, ExprKind, Part, Primitive, Rules, Step, Symmetry,
};
use crate::operators::Direction;
use crate::theory::Player;

/// A `change` or a `forbid`, before its patterns are worked out.
struct Written {
    owner: Option<Player>,
    steps: Vec<Step>,
    from: Expr,
    to: Expr,
    direction: Direction,
}

/// The clauses of such a game.
pub struct PatternRules {
    changes: Vec<Written>,
    bans: Vec<Written>,
    /// What they see of the board, apart from matching it.
    pub sight: Sight,
}

/// Each way round of every pattern.
pub struct Patterns {
    pub changes: Vec<Change>,
    /// Those of them that are open to Left, and to Right.
    pub open_to: [Vec<Change>; 2],
    pub bans: Vec<Change>,
    /// Those that leave the rules as they are.
    pub symmetries: Vec<Symmetry>,
    /// A piece that only `?` matches. Absent if a change writes over a `?`, since then no piece is safe.
    pub filler: Option<char>,
}

fn change(clause: &Clause) -> Option<Written> {
    let mut steps = super::plain_steps(clause)?;
    let last = steps.pop()?;
    let [_, from, to, way] = call_of(last.expr(), Primitive::Changes)? else {
        return None;
    };
    Some(Written {
        owner: clause.owner,
        steps,
        from: from.clone(),
        to: to.clone(),
        direction: direction(Some(way))?,
    })
}

fn ban(condition: &Expr, eye: Eye) -> Option<Written> {
    let ExprKind::Not(present) = &condition.kind else {
        return None;
    };
    let [pattern, board, way @ ..] = call_of(present, Primitive::Occurs)? else {
        return None;
    };
    let direction = direction(way.first()).filter(|_| eye.is_field(board))?;
    Some(Written {
        owner: None,
        steps: Vec::new(),
        from: pattern.clone(),
        to: pattern.clone(),
        direction,
    })
}

impl PatternRules {
    pub fn of(rules: &Rules, eye: Eye) -> Result<Option<PatternRules>> {
        let Some(changes) = rules.clauses.iter().map(change).collect::<Option<Vec<_>>>() else {
            return Ok(None);
        };
        let requires = rules.requires.iter().flat_map(conjuncts);
        let (bans, others): (Vec<_>, Vec<_>) = requires
            .map(|condition| ban(condition, eye).ok_or(condition))
            .partition_result();
        let written = changes.iter().chain(&bans);
        let exprs =
            written.flat_map(|own| own.steps.iter().map(Step::expr).chain([&own.from, &own.to]));
        // An ending is of the whole board, even if it looks at none of it.
        let of_endings = if rules.endings.is_empty() {
            Sight::Nothing
        } else {
            Sight::Symmetric
        };
        let conditions = rules.endings.iter().map(|(_, condition)| condition);
        let sight = eye
            .sight_of_all(exprs.chain(others).chain(conditions))?
            .and(of_endings);
        Ok(Some(PatternRules {
            changes,
            bans,
            sight,
        }))
    }

    /// Whether a board has the value of each of its images, though the rules see the whole of it.
    pub fn turn_freely(&self) -> bool {
        let is_one_cell = |own: &Written| matches!(&own.from.kind, ExprKind::Constant(value) if value.board().is_ok_and(|board| board.pieces().len() == 1));
        self.sight == Sight::Symmetric
            && self
                .changes
                .iter()
                .chain(&self.bans)
                .all(|own| own.direction != Direction::AsDrawn || is_one_cell(own))
    }

    /// They are the same at every later position, unless the rules see more than the board's size.
    pub fn patterns_at(&self, part: &Part, budget: &Budget) -> Result<Patterns> {
        let all_ways = |written: &[Written], mover: Option<Player>| -> Result<Vec<Change>> {
            let mut ways = Vec::new();
            for own in written
                .iter()
                .filter(|own| mover.is_none_or(|mover| own.owner != Some(mover.opponent())))
            {
                let _ = Evaluator::for_rules(budget).walk(
                    &own.steps,
                    &mut part.frame(),
                    &mut |evaluator, frame| {
                        let (from, to) = (
                            evaluator.eval(&own.from, frame)?,
                            evaluator.eval(&own.to, frame)?,
                        );
                        budget.spend(256)?;
                        ways.extend(Change::all(from.board()?, to.board()?, own.direction)?);
                        GO_ON
                    },
                )?;
            }
            Ok(ways.into_iter().unique().collect())
        };
        let moves = |mover| {
            all_ways(&self.changes, mover).map(|ways| {
                ways.into_iter()
                    .filter(|way| way.from != way.to)
                    .collect_vec()
            })
        };
        let (changes, bans) = (moves(None)?, all_ways(&self.bans, None)?);
        let open_to = match self.changes.iter().any(|own| own.owner.is_some()) {
            true => [moves(Some(Player::Left))?, moves(Some(Player::Right))?],
            false => [changes.clone(), changes.clone()],
        };
        let keeps = |symmetry: Symmetry, ways: &[Change]| {
            let known: rustc_hash::FxHashSet<&Change> = ways.iter().collect();
            ways.iter().all(|way| known.contains(&way.turned(symmetry)))
        };
        let overwrites = |change: &Change| {
            change
                .from
                .pieces()
                .iter()
                .zip(change.to.pieces())
                .any(|(&old, &new)| old == ANY && new != ANY)
        };
        let is_read = |piece: &char| {
            changes
                .iter()
                .chain(&bans)
                .any(|way| way.from.pieces().contains(piece))
        };
        Ok(Patterns {
            symmetries: Symmetry::all()
                .filter(|&symmetry| {
                    open_to
                        .iter()
                        .chain([&bans])
                        .all(|ways| keeps(symmetry, ways))
                })
                .collect(),
            filler: [BLOCKED, '_', '~']
                .into_iter()
                .chain('A'..)
                .find(|piece| !is_read(piece))
                .filter(|_| !changes.iter().any(overwrites)),
            changes,
            open_to,
            bans,
        })
    }
}
