//! Loops and membership, over collections that depend on unknowns.

use std::rc::Rc;

use super::lower::Lowering;
use super::symbol::{Env, Sym, not_linear};
use super::term::Binary;
use super::{Cond, Term};
use crate::casts::ToIndex;
use crate::error::{At, Result};
use crate::ir::{Arrangement, Expr, Picking, Range, Set, Step, Value};
use crate::operators::Relation;

/// A sorting network's terms double with each item.
const LONGEST_SORT: usize = 4;
/// Each item of a tuple is a variable.
const LONGEST_PICK: i64 = 8;
/// With no more members, tuples and the like are taken one at a time.
const UNROLLED_ARRANGEMENT: u64 = 1 << 12;

pub(super) type Body<'b, 'a> = &'b mut dyn FnMut(&mut Lowering<'a>, &mut Env) -> Result<()>;
pub(super) type Visit<'b, 'a> = &'b mut dyn FnMut(&mut Lowering<'a>, Sym) -> Result<()>;

impl Sym {
    pub(super) fn range(low: Term, high: Option<Term>, step: i64) -> Result<Sym> {
        let known = |term: &Term| i64::try_from(term.as_constant()?).ok();
        Ok(match (known(&low), high.as_ref().map(known)) {
            _ if step < 1 => return Err(not_linear()),
            (Some(low), high @ (None | Some(Some(_)))) => {
                Sym::Known(Set::Range(Range::new(low, high.flatten(), step)).into())
            }
            _ => Sym::Range { low, high, step },
        })
    }

    pub(super) fn is_set(&self) -> bool {
        matches!(
            self,
            Sym::Known(Value::Set(_))
                | Sym::Set(_)
                | Sym::Range { .. }
                | Sym::Except(..)
                | Sym::Comprehension(_, _, true)
        )
    }
}

fn of_set(set: &Rc<Set>) -> Sym {
    Sym::Known(Value::Set(set.clone()))
}

fn bounds(range: &Range) -> Sym {
    Sym::Range {
        low: Term::constant(range.low),
        high: range.high.map(Term::constant),
        step: range.step,
    }
}

/// Known items, with each run of whole numbers that rise by one as a range.
pub(super) fn runs(items: &[Value]) -> Vec<Sym> {
    let run = |run: &[Value]| match run {
        [Value::Int(low), .., Value::Int(high)] => {
            Sym::Known(Set::Range(Range::new(*low, Some(*high), 1)).into())
        }
        _ => Sym::Known(run[0].clone()),
    };
    items.chunk_by(Value::is_followed_by).map(run).collect()
}

pub(super) fn extreme(which: Binary, a: &Sym, b: &Sym) -> Result<Sym> {
    let (x, y) = (a.real()?, b.real()?);
    if let (Some(x), Some(y)) = (x.as_whole(), y.as_whole()) {
        return Ok(Term::binary(which, x.clone(), y.clone()).into());
    }
    let first_is_larger = x.minus(&y)?.at_least_zero();
    let (larger, smaller) = if which == Binary::Max { (a, b) } else { (b, a) };
    Sym::choose(&first_is_larger, larger.clone(), smaller.clone())
}

pub(super) fn sorted(items: &[Sym]) -> Result<Sym> {
    let terms: Option<Vec<Term>> = items.iter().map(Sym::as_whole).collect();
    let terms = terms
        .filter(|terms| terms.len() <= LONGEST_SORT)
        .ok_or_else(not_linear)?;
    Ok(Sym::list(
        Term::sorted(terms).into_iter().map(Sym::from).collect(),
    ))
}

impl<'a> Lowering<'a> {
    /// The items of a collection whose length is known.
    pub(super) fn items(&mut self, collection: &Sym) -> Result<Vec<Sym>> {
        match collection {
            Sym::Known(value) => Ok(self
                .evaluator
                .items(value)?
                .iter()
                .cloned()
                .map(Sym::Known)
                .collect()),
            _ => collection.as_list().ok_or_else(not_linear),
        }
    }

    /// Visits each member, or one that stands for many by way of a new variable.
    pub(super) fn members(&mut self, collection: &Sym, visit: Visit<'_, 'a>) -> Result<()> {
        match collection {
            Sym::Known(Value::Set(set)) => match &**set {
                Set::Range(range) if range.len().is_none_or(|len| len > self.unrolling) => {
                    self.members(&bounds(range), visit)
                }
                Set::Items(_) | Set::Range(_) => self
                    .items(collection)?
                    .into_iter()
                    .try_for_each(|item| visit(self, item)),
                Set::Sequence(sequence) => self.with_var(|lowering, var| {
                    let member = Cond::all([
                        Cond::at_least_zero(Term::var(var)),
                        Cond::member(Term::var(var), *sequence),
                    ]);
                    lowering.looping(var, true, member, Term::var(var), visit)
                }),
                Set::Except(kept, left_out) => self.members(
                    &Sym::Except(Rc::new(of_set(kept)), Rc::new(of_set(left_out))),
                    visit,
                ),
                Set::Union(_) if self.each_once => Err(not_linear()),
                Set::Union(sets) => sets
                    .iter()
                    .try_for_each(|set| self.members(&of_set(set), visit)),
                Set::Generated(generator) => self.members(
                    &Sym::Comprehension(
                        generator.code.clone(),
                        Rc::new(Env::new(generator.frame.clone())),
                        true,
                    ),
                    visit,
                ),
            },
            Sym::Range { low, high, step } => self.with_var(|lowering, var| {
                // A place in a list of unknown length must be the variable itself.
                let is_itself = *step == 1 || lowering.nim_sums.is_some();
                let on_step = is_itself
                    .then(|| Cond::divisible(Term::var(var) - low.clone(), (*step).into()));
                let member = if is_itself {
                    Term::var(var)
                } else {
                    low.clone() + Term::var(var) * (*step).into()
                };
                let below_end = high
                    .iter()
                    .map(|high| Cond::at_most(member.clone(), high.clone()));
                let within = Cond::all(
                    [Cond::at_most(low.clone(), member.clone())]
                        .into_iter()
                        .chain(below_end)
                        .chain(on_step),
                );
                lowering.looping(var, high.is_none(), within, member, visit)
            }),
            Sym::Except(kept, left_out) if kept.is_set() => {
                self.members(kept, &mut |lowering, member| {
                    let is_kept = !lowering.leaves_out(left_out, &member)?;
                    lowering
                        .assuming(is_kept, |lowering| visit(lowering, member))
                        .map(drop)
                })
            }
            Sym::Choice(cond, then, otherwise) => {
                self.assuming(cond.clone(), |lowering| lowering.members(then, visit))?;
                self.assuming(!cond.clone(), |lowering| lowering.members(otherwise, visit))
                    .map(drop)
            }
            // The members of these sets may coincide, and their order is unknown.
            Sym::Set(_) | Sym::Comprehension(_, _, true) if self.each_once => Err(not_linear()),
            Sym::Row(row) => self.members(&row.places(), &mut |lowering, place| {
                let place = lowering.whole(&place)?;
                visit(lowering, row.at(&place).into())
            }),
            Sym::Comprehension(code, env, is_set) => self.walk(
                &code.steps,
                *is_set && self.is_statement,
                &mut (**env).clone(),
                &mut |lowering, env| {
                    let member = lowering.lower(&code.value, env)?;
                    visit(lowering, member)
                },
            ),
            Sym::Known(Value::Unlisted(unlisted)) => self.arranged(&unlisted.arrangement, visit),
            Sym::Tuples(factors) => self.tuples(factors, &mut Vec::new(), visit),
            Sym::Set(items) => items.iter().try_for_each(|item| visit(self, item.clone())),
            _ => collection
                .as_list()
                .ok_or_else(not_linear)?
                .into_iter()
                .try_for_each(|item| visit(self, item)),
        }
    }

    /// Each pick from a set of numbers rises, since the set does.
    fn arranged(&mut self, arrangement: &Arrangement, visit: Visit<'_, 'a>) -> Result<()> {
        let sources = arrangement.sources().iter().cloned().map(Sym::Known);
        let (count, gap) = match *arrangement {
            Arrangement::Product(_) => (arrangement.sources().len() as i64, None),
            Arrangement::Picks(_, Picking::Tuples(count)) => (count, None),
            Arrangement::Picks(Value::Set(_), Picking::Multisets(count)) => (count, Some(0)),
            Arrangement::Picks(Value::Set(_), Picking::Subsets(count)) => (count, Some(1)),
            _ => return Err(not_linear()),
        };
        if count > LONGEST_PICK {
            return Err(not_linear());
        }
        self.tuples(
            &Vec::from_iter(sources.cycle().take(count.to_index())),
            &mut Vec::new(),
            &mut |lowering, pick| {
                let mut order = Vec::new();
                for (gap, pair) in
                    itertools::iproduct!(gap, pick.as_list().unwrap_or_default().windows(2))
                {
                    let (earlier, later) = pair[0]
                        .as_whole()
                        .zip(pair[1].as_whole())
                        .ok_or_else(not_linear)?;
                    order.push(Cond::at_most(earlier + gap, later));
                }
                lowering
                    .assuming(Cond::all(order), |lowering| visit(lowering, pick))
                    .map(drop)
            },
        )
    }

    /// What a loop goes through. A long list that has not been built stays so.
    fn source(&mut self, source: &Expr, env: &mut Env) -> Result<Sym> {
        self.evaluator.budget.spend(32)?;
        match self.evaluator.eval_lazily(source, &mut env.known) {
            Err(error) if error.is_symbolic() => {
                crate::limits::with_stack(|| self.structure(source, env)).at(&source.span)
            }
            Ok(known) if self.evaluator.rough_size(&known)? <= UNROLLED_ARRANGEMENT => {
                self.evaluator.built(known).map(Sym::Known)
            }
            known => known.map(Sym::Known),
        }
    }

    fn tuples(
        &mut self,
        factors: &[Sym],
        chosen: &mut Vec<Sym>,
        visit: Visit<'_, 'a>,
    ) -> Result<()> {
        let Some(factor) = factors.get(chosen.len()) else {
            return visit(self, Sym::list(chosen.clone()));
        };
        let endless = self.endless.len();
        self.members(factor, &mut |lowering, member| {
            if lowering.endless.len() > endless {
                return Err(not_linear());
            }
            chosen.push(member);
            let result = lowering.tuples(factors, chosen, visit);
            chosen.pop();
            result
        })
    }

    fn looping(
        &mut self,
        var: super::Var,
        endless: bool,
        within: Cond,
        member: Term,
        visit: Visit<'_, 'a>,
    ) -> Result<()> {
        let count = self.endless.len();
        self.endless.extend(endless.then_some(var));
        let result = self.assuming(within, |lowering| visit(lowering, member.into()));
        self.endless.truncate(count);
        result.map(drop)
    }

    /// Runs `body` for each way through the `for` and `if` parts.
    pub(super) fn walk(
        &mut self,
        steps: &[Step],
        may_be_endless: bool,
        env: &mut Env,
        body: Body<'_, 'a>,
    ) -> Result<()> {
        match steps.split_first() {
            None => body(self, env),
            Some((Step::Guard(condition, wanted), rest)) => {
                let cond = Cond::iff(self.condition(condition, env)?, Cond::Const(*wanted));
                self.assuming(cond, |lowering| {
                    lowering.walk(rest, may_be_endless, env, body)
                })
                .map(drop)
            }
            Some((Step::For(pattern, source), rest)) => {
                let (collection, endless) = (self.source(source, env)?, self.endless.len());
                self.members(&collection, &mut |lowering, member| {
                    if lowering.endless.len() > endless && !may_be_endless {
                        return Err(not_linear());
                    }
                    env.bind(pattern, member)?;
                    lowering.walk(rest, may_be_endless, env, body)
                })
                .at(&source.span)
            }
        }
    }

    fn leaves_out(&mut self, left_out: &Sym, member: &Sym) -> Result<Cond> {
        match left_out.is_number() {
            true => self.relates(Relation::Equal, member, left_out),
            false => self.relates(Relation::In, member, left_out),
        }
    }

    pub(super) fn contains(&mut self, collection: &Sym, item: &Sym) -> Result<Cond> {
        let items = match collection {
            Sym::Known(Value::Set(set)) => match &**set {
                Set::Range(range) => return self.contains(&bounds(range), item),
                Set::Sequence(sequence) => {
                    let number = item.real()?;
                    return Ok(Cond::all([
                        number.is_whole(),
                        Cond::member(number.floor(), *sequence),
                    ]));
                }
                Set::Except(kept, left_out) => {
                    return self.contains(
                        &Sym::Except(Rc::new(of_set(kept)), Rc::new(of_set(left_out))),
                        item,
                    );
                }
                Set::Union(sets) => {
                    let each = sets.iter().map(|set| self.contains(&of_set(set), item));
                    return Ok(Cond::any(each.collect::<Result<Vec<_>>>()?));
                }
                Set::Items(items) if items.len() > 8 && items.iter().all(Value::is_number) => {
                    let each = runs(items)
                        .into_iter()
                        .map(|run| self.leaves_out(&run, item));
                    return Ok(Cond::any(each.collect::<Result<Vec<_>>>()?));
                }
                _ => collection,
            },
            Sym::Range { low, high, step } => {
                let number = item.real()?;
                let term = number.floor();
                let below_end = high
                    .iter()
                    .map(|high| Cond::at_most(term.clone(), high.clone()));
                let on_step = Cond::zero((term.clone() - low.clone()).modulo((*step).into()));
                return Ok(Cond::all(
                    [
                        number.is_whole(),
                        Cond::at_most(low.clone(), term.clone()),
                        on_step,
                    ]
                    .into_iter()
                    .chain(below_end),
                ));
            }
            Sym::Except(kept, left_out) if kept.is_set() => {
                return Ok(Cond::all([
                    self.relates(Relation::In, item, kept)?,
                    !self.leaves_out(left_out, item)?,
                ]));
            }
            _ => collection,
        };
        let (start, mut cases) = (self.mark(), Vec::new());
        self.members(items, &mut |lowering, member| {
            let same = lowering.relates(Relation::Equal, item, &member)?;
            let case = lowering.since(start, same);
            cases.push(if lowering.is_statement {
                case.without_quantifier()
            } else {
                case
            });
            Ok(())
        })?;
        Ok(Cond::any(cases))
    }

    pub(super) fn mark(&self) -> (usize, usize) {
        (self.vars.len(), self.path.len())
    }

    /// That this place is reached from the mark, with `cond` true.
    pub(super) fn since(&self, (vars, path): (usize, usize), cond: Cond) -> Cond {
        Cond::exists(
            self.vars[vars..].to_vec(),
            Cond::all(self.path[path..].iter().cloned().chain([cond])),
        )
    }
}
