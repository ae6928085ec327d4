//! Moves of one pile whose parts are chosen independently, so that their values can be combined as sets.
//! Each choice becomes a small game of its own, whose moves say what may be chosen.

use std::rc::Rc;

use itertools::Itertools;

use super::moves::Shapes;
use crate::budget::Budget;
use crate::error::Result;
use crate::eval::Evaluator;
use crate::groups::Groups;
use crate::ir::{
    Clause, ClauseStep, Expr, ExprKind, Family, Instance, Pattern, Rules, SELF_SLOT, Set, Sharing,
    Step, Synthesis, Target, Value,
};
use crate::linear::Form;
use crate::operators::{Arithmetic, Relation, Sizes};

/// Runs of counts, each as its least and its greatest.
type Counts = Vec<(i64, i64)>;

pub struct Choices {
    /// Moves to the totals that are shared out, and the counts of piles that they may be shared among.
    pub splits: Vec<(Rc<Shapes>, Counts)>,
    /// For each clause, the moves of its factors, which it adds. Each number is one more than its pile, so that a negative pile shows as 0.
    pub sums: Vec<Vec<Rc<Shapes>>>,
    /// The other clauses.
    pub rest: Rc<Shapes>,
}

/// The game with other clauses and requirements.
fn variant(
    game: &Instance,
    clauses: Vec<Clause>,
    requires: &[Expr],
    budget: &Budget,
) -> Result<Rc<Shapes>> {
    let (own, family) = (&game.rules, Family::new(&game.family.name));
    family.define(Rules {
        clauses,
        requires: requires.to_vec(),
        misere: own.misere,
        ..Rules::new(
            own.parameters.clone(),
            own.fields.clone(),
            String::new(),
            Vec::new(),
        )
    });
    Ok(Rc::new(Shapes::of(Rc::new(Form::new(
        &family.instance(game.parameters.clone())?,
        1,
        budget,
    )?))))
}

/// `None` if they depend on the position, other than by stopping at its pile.
fn counts(sharing: &Sharing, game: &Rc<Instance>, budget: &Budget) -> Option<Counts> {
    let (mut evaluator, mut runs) = (Evaluator::for_rules(budget), Vec::new());
    for listed in &sharing.counts {
        match &listed.kind {
            ExprKind::Range {
                low,
                high: Some(high),
                step: None,
            } if high.is_local(game.rules.fields[0].slot) => {
                runs.push((evaluator.int(low, &mut game.frame()).ok()?, i64::MAX))
            }
            _ => match evaluator.eval(listed, &mut game.frame()).ok()? {
                Value::Int(count) => runs.push((count, count)),
                Value::Set(set)
                    if let Set::Range(range) = *set
                        && range.step == 1 =>
                {
                    runs.push((range.low, range.high.unwrap_or(i64::MAX)))
                }
                several => runs.extend(
                    evaluator
                        .whole_numbers(&several)
                        .ok()?
                        .into_iter()
                        .map(|count| (count, count)),
                ),
            },
        }
    }
    let runs = runs
        .into_iter()
        .map(|(low, high)| (low.max(sharing.fewest), high))
        .filter(|(low, high)| low <= high);
    Some(
        runs.sorted()
            .coalesce(|a, b| {
                if b.0 - 1 <= a.1 {
                    Ok((a.0, a.1.max(b.1)))
                } else {
                    Err((a, b))
                }
            })
            .collect(),
    )
}

/// The piles of a target that adds piles of this game.
fn piles<'e>(target: &'e Expr, game: &Instance) -> Option<Vec<&'e Expr>> {
    let is_own = |callee: &Expr| {
        callee.is_local(SELF_SLOT)
            || matches!(&callee.kind, ExprKind::Family(family) if family.id == game.family.id && game.parameters.is_empty())
    };
    match &target.kind {
        ExprKind::Arithmetic(Arithmetic::Add, a, b) => {
            Some([piles(a, game)?, piles(b, game)?].concat())
        }
        ExprKind::Call(callee, arguments)
            if is_own(callee) && arguments.named.is_empty() && !arguments.positional.is_empty() =>
        {
            Some(arguments.positional.iter().collect())
                .filter(|_| !arguments.positional.iter().any(Expr::is_circled_plus))
        }
        _ => None,
    }
}

/// Whether the last two loops take the two piles from one collection, as the same text shows.
fn are_twins(steps: &[ClauseStep], piles: &[&Expr]) -> bool {
    let [
        ..,
        ClauseStep::Plain(Step::For(Pattern::Slot(a, _), first)),
        ClauseStep::Plain(Step::For(Pattern::Slot(b, _), second)),
    ] = steps
    else {
        return false;
    };
    first.span.text() == second.span.text()
        && !second.mentions(*a)
        && matches!(piles, [x, y] if x.is_local(*a) && y.is_local(*b) || x.is_local(*b) && y.is_local(*a))
}

/// A clause for each independent choice, if there are several; and whether they are two that are alike.
fn factors(clause: &Clause, game: &Instance) -> Option<(Vec<Clause>, bool)> {
    let Target::Written(targets) = &clause.target else {
        return None;
    };
    let (piles, make) = (
        piles(targets.iter().exactly_one().ok()?, game)?,
        Synthesis(&clause.span),
    );
    // Between like choices, `a <= b` only spares the same sums in the other order.
    let is_order = |step: &ClauseStep| {
        matches!(step, ClauseStep::Plain(Step::Guard(condition, true)) if matches!(&condition.kind, ExprKind::Compare(a, rest, _)
        if matches!((&a.kind, &rest[..]), (ExprKind::Local(a), [(Relation::AtMost | Relation::AtLeast, Expr { kind: ExprKind::Local(b), .. })])
        if a != b && [a, b].iter().all(|&&slot| piles.iter().any(|pile| pile.is_local(slot))))))
    };
    let steps = match &clause.steps[..] {
        [earlier @ .., last] if is_order(last) && are_twins(earlier, &piles) => earlier,
        steps => steps,
    };
    // Steps and piles belong together if one names a variable of the other.
    let (mut groups, exprs) = (
        Groups::new(steps.len() + piles.len()),
        steps
            .iter()
            .map(ClauseStep::exprs)
            .chain(piles.iter().map(|&pile| vec![pile]))
            .collect_vec(),
    );
    for ((place, step), (user, exprs)) in steps
        .iter()
        .enumerate()
        .cartesian_product(exprs.iter().enumerate())
    {
        if step
            .slots()
            .into_iter()
            .any(|slot| exprs.iter().any(|expr| expr.mentions(slot)))
        {
            groups.join([place, user]);
        }
    }
    let (choosing, common): (Vec<Vec<usize>>, Vec<_>) = groups
        .members()
        .into_iter()
        .partition(|members| members.iter().any(|&member| member >= steps.len()));
    let factor = |members: &Vec<usize>| {
        let own = members
            .iter()
            .chain(common.iter().flatten())
            .sorted()
            .filter_map(|&member| steps.get(member));
        let shifted = |pile: &Expr| {
            make.arithmetic(
                make.call("max", vec![pile.clone(), make.int(-1)]),
                Arithmetic::Add,
                make.int(1),
            )
        };
        let numbers = members
            .iter()
            .filter_map(|member| Some(shifted(piles[member.checked_sub(steps.len())?])));
        Clause {
            steps: own.cloned().collect(),
            target: Target::Numbers(numbers.collect()),
            called: None,
            wording: crate::ir::Wording::Split,
            ..clause.clone()
        }
    };
    let with_loops = choosing
        .iter()
        .filter(|members| members.iter().any(|&member| member < steps.len()));
    (with_loops.count() > 1).then(|| {
        (
            choosing.iter().map(factor).collect(),
            are_twins(steps, &piles),
        )
    })
}

impl Choices {
    /// `None` unless some clause is worth it.
    pub fn of(form: &Form, budget: &Budget) -> Result<Option<Choices>> {
        let (game, mut splits, mut sums, mut rest) =
            (&form.game, Vec::new(), Vec::new(), Vec::new());
        if !game.rules.is_plain_pile() || !game.nature().is_ordinary() || game.rules.coins.is_some()
        {
            return Ok(None);
        }
        for clause in &game.rules.clauses {
            if let [
                earlier @ ..,
                ClauseStep::ForSplit(
                    sharing @ Sharing {
                        sizes: Sizes::Any, ..
                    },
                ),
            ] = &clause.steps[..]
                && let Some(counts) = counts(sharing, game, budget)
                    .filter(|counts| counts.iter().any(|&(_, most)| most > 2))
            {
                let totals = Clause {
                    steps: earlier.to_vec(),
                    target: Target::Numbers(vec![sharing.total.clone()]),
                    called: None,
                    wording: crate::ir::Wording::Split,
                    ..clause.clone()
                };
                splits.push((variant(game, vec![totals], &[], budget)?, counts));
            } else if let Some((factors, are_twins)) = factors(clause, game) {
                let mut shapes: Vec<Rc<Shapes>> = Vec::new();
                for factor in factors {
                    let twin = shapes.first().cloned().filter(|_| are_twins);
                    shapes.push(twin.map_or_else(|| variant(game, vec![factor], &[], budget), Ok)?);
                }
                sums.push(shapes);
            } else {
                rest.push(clause.clone());
            }
        }
        match splits.is_empty() && sums.is_empty() {
            true => Ok(None),
            false => Ok(Some(Choices {
                splits,
                sums,
                rest: variant(game, rest, &game.rules.requires, budget)?,
            })),
        }
    }
}
