//! Moves of one pile whose parts are chosen independently, so that their values can be combined as sets.
//! Each choice becomes a small game of its own, whose moves say what may be chosen.

use std::rc::Rc;

use itertools::{Either, Itertools};

use super::moves::Shapes;
use crate::budget::Budget;
use crate::error::Result;
use crate::eval::Evaluator;
use crate::groups::Groups;
use crate::ir::{
    Clause, ClauseStep, Expr, ExprKind, Family, Instance, Pattern, Primitive, Rules, SELF_SLOT,
    Set, Sharing, Step, Synthesis, Target, Value, Wording,
};
use crate::linear::Form;
use crate::operators::{Arithmetic, Relation, Sizes};

/// Runs of counts, each as its least and its greatest.
type Counts = Vec<(i64, i64)>;

pub struct Factor {
    pub moves: Rc<Shapes>,
    /// Its numbers are this much more than its piles. A negative pile is a fault in a sum, but alone it would only be skipped.
    pub shift: i64,
}

pub struct Choices {
    /// Moves to the totals that are shared out, and the counts of piles that they may be shared among.
    pub splits: Vec<(Rc<Shapes>, Counts)>,
    /// For each clause, the factors whose values it adds.
    pub sums: Vec<Vec<Factor>>,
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

/// Whether its form shows that a collection holds no negative number.
fn is_natural(source: &Expr) -> bool {
    match &source.kind {
        ExprKind::Builtin(builtin, _) => {
            matches!(builtin.primitive(), Primitive::Divisors | Primitive::Digits)
        }
        ExprKind::Except(kept, _) => is_natural(kept),
        ExprKind::SetOf(code) | ExprKind::ListOf(code) => code
            .steps
            .iter()
            .any(|step| binds_naturally(step, &code.value)),
        _ => false,
    }
}

fn binds_naturally(step: &Step, variable: &Expr) -> bool {
    matches!(step, Step::For(Pattern::Slot(slot, _), source) if variable.is_local(*slot) && is_natural(source))
}

/// One independent choice of a clause.
struct Choice<'c> {
    /// Places among the clause's steps.
    steps: Vec<usize>,
    piles: Vec<&'c Expr>,
}

impl Choice<'_> {
    /// Its text, with numbers in place of its variables. Choices that agree in this give the same piles.
    fn wording(&self, steps: &[ClauseStep]) -> Option<Vec<String>> {
        let own: Vec<&Step> = self
            .steps
            .iter()
            .map(|&place| {
                if let ClauseStep::Plain(step) = &steps[place] {
                    Some(step)
                } else {
                    None
                }
            })
            .collect::<Option<_>>()?;
        let (mut names, mut words) = (Vec::new(), Vec::new());
        for (expr, step) in own
            .into_iter()
            .map(|step| (step.expr(), Some(step)))
            .chain(self.piles.iter().map(|&pile| (pile, None)))
        {
            let runs = expr
                .span
                .text()
                .chars()
                .chunk_by(|&c| c.is_alphanumeric() || c == '_');
            let unnamed = |word: String| {
                names
                    .iter()
                    .rposition(|name| *name == word)
                    .map_or(word, |place| format!("#{place}"))
            };
            words.push(
                runs.into_iter()
                    .map(|(_, run)| unnamed(run.collect()))
                    .join(""),
            );
            match step {
                Some(Step::For(Pattern::Slot(_, name), _)) => names.push(name.text().to_string()),
                Some(Step::Guard(_, true)) | None => {}
                _ => return None,
            }
        }
        Some(words)
    }

    fn clause(&self, whole: &Clause, common: &[usize]) -> (Clause, i64) {
        let (make, steps) = (
            Synthesis(&whole.span),
            self.steps
                .iter()
                .chain(common)
                .sorted()
                .map(|&place| whole.steps[place].clone())
                .collect_vec(),
        );
        let is_safe = self.piles.iter().all(|pile| {
            steps
                .iter()
                .any(|step| matches!(step, ClauseStep::Plain(step) if binds_naturally(step, pile)))
        });
        let number = |&pile: &&Expr| {
            if is_safe {
                pile.clone()
            } else {
                make.arithmetic(
                    make.call("max", vec![pile.clone(), make.int(-1)]),
                    Arithmetic::Add,
                    make.int(1),
                )
            }
        };
        (
            bare_clause(whole, steps, self.piles.iter().map(number).collect()),
            (!is_safe).into(),
        )
    }
}

fn bare_clause(like: &Clause, steps: Vec<ClauseStep>, numbers: Vec<Expr>) -> Clause {
    Clause {
        steps,
        target: Target::Numbers(numbers),
        called: None,
        wording: Wording::Split,
        ..like.clone()
    }
}

/// The choices that no variable ties together, and the steps that belong to none.
fn choices<'c>(steps: &[ClauseStep], piles: &[&'c Expr]) -> (Vec<Choice<'c>>, Vec<usize>) {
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
    let choice = |members: Vec<usize>| {
        let (steps, piles) = members.into_iter().partition_map(|member| {
            member
                .checked_sub(steps.len())
                .map_or(Either::Left(member), |pile| Either::Right(piles[pile]))
        });
        Choice { steps, piles }
    };
    let (common, choices): (Vec<_>, _) = groups
        .members()
        .into_iter()
        .map(choice)
        .partition(|choice| choice.piles.is_empty());
    (
        choices,
        common.into_iter().flat_map(|choice| choice.steps).collect(),
    )
}

/// Whether a step is `if a <= b`, for the two piles that are left.
fn only_orders(step: &ClauseStep, piles: &[&Expr]) -> bool {
    let (ClauseStep::Plain(Step::Guard(condition, true)), [first, second]) = (step, piles) else {
        return false;
    };
    let is_same = |side: &Expr, pile: &Expr| matches!(side.kind, ExprKind::Local(slot) if pile.is_local(slot));
    matches!(&condition.kind, ExprKind::Compare(a, rest, _) if matches!(&rest[..], [(Relation::AtMost | Relation::AtLeast, b)]
        if is_same(a, first) && is_same(b, second) || is_same(a, second) && is_same(b, first)))
}

/// A factor for each independent choice of a clause, if there are several.
fn factors(clause: &Clause, game: &Instance, budget: &Budget) -> Result<Option<Vec<Factor>>> {
    let Some(piles) = (if let Target::Written(targets) = &clause.target
        && let [only] = &targets[..]
    {
        piles(only, game)
    } else {
        None
    }) else {
        return Ok(None);
    };
    let is_ordered = clause
        .steps
        .last()
        .is_some_and(|last| only_orders(last, &piles));
    let steps = &clause.steps[..clause.steps.len() - usize::from(is_ordered)];
    let (choices, common) = choices(steps, &piles);
    // A name that the first loop hides could mean something else in the second, but the two would then be tied.
    let are_alike = choices
        .iter()
        .map(|choice| choice.wording(steps))
        .all_equal_value()
        .is_ok_and(|wording| wording.is_some());
    // Between like choices, an order only spares the same sums the other way round.
    if choices
        .iter()
        .filter(|choice| !choice.steps.is_empty())
        .count()
        < 2
        || is_ordered && !are_alike
    {
        return Ok(None);
    }
    let mut factors: Vec<Factor> = Vec::new();
    for choice in &choices {
        let (own, shift) = choice.clause(clause, &common);
        let moves = factors.first().filter(|_| are_alike).map_or_else(
            || variant(game, vec![own], &[], budget),
            |first| Ok(first.moves.clone()),
        )?;
        factors.push(Factor { moves, shift });
    }
    Ok(Some(factors))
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
                let totals = bare_clause(clause, earlier.to_vec(), vec![sharing.total.clone()]);
                splits.push((variant(game, vec![totals], &[], budget)?, counts));
            } else if let Some(factors) = factors(clause, game, budget)? {
                sums.push(factors);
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
