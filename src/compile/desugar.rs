//! What `take`, `split`, `change`, `first`, `last` and `end if` mean, as core clauses.
//!
//! `take 1..3 from x or y` becomes
//!
//! ```text
//! for pile in [1, 2]
//! for amount in 1..3, up to (if pile == 1 then x else y)
//! to x - (if pile == 1 then amount else 0), y - (if pile == 2 then amount else 0)
//! ```

use std::rc::Rc;

use itertools::Itertools;

use super::sugar::{Action, Leg, Pile, Split, Timing, WrittenMove};
use crate::ir::Synthesis;
use crate::ir::{
    Clause, ClauseStep, Expr, LAST_SLOT, Pattern, Rising, Rules, Sharing, Slot, Step, Target,
    Transfer, Wording,
};
use crate::operators::{Arithmetic, Relation};

/// Writes one clause. Piles are numbered from 1, on through the items of a list field.
struct Desugaring<'d> {
    rules: &'d Rules,
    make: Synthesis<'d>,
    next_slot: &'d mut Slot,
    steps: Vec<ClauseStep>,
}

/// A pile that is chosen as the clause runs.
#[derive(Clone)]
struct Chosen {
    /// Holds its number.
    slot: Slot,
    /// The fields in which it may lie, rising.
    fields: Vec<usize>,
}

pub fn core_clause(
    written: &WrittenMove,
    ends: &[Expr],
    rules: &Rules,
    next_slot: &mut Slot,
) -> Clause {
    let make = Synthesis(&written.span);
    let mut clause = Desugaring {
        rules,
        make,
        next_slot,
        steps: Vec::new(),
    };
    for end in ends {
        clause.guard(end.clone(), false);
    }
    let last_is =
        |relation, number| make.compare(make.local(LAST_SLOT), relation, make.int(number));
    match written.timing {
        Timing::Always => {}
        Timing::First => clause.guard(last_is(Relation::Equal, 0), true),
        Timing::Later => clause.guard(last_is(Relation::AtLeast, 1), true),
    }
    let plain = written.steps.iter().cloned().map(ClauseStep::Plain);
    let (target, wording) = match &written.action {
        Action::MoveTo(targets) => {
            clause.steps.extend(plain);
            let variables = written
                .steps
                .iter()
                .filter_map(Step::pattern)
                .flat_map(Pattern::variables);
            let named = variables.map(|(slot, name)| (name.text().to_string(), slot));
            (
                Target::Written(targets.clone()),
                Wording::Variables(named.collect()),
            )
        }
        Action::Change {
            field,
            from,
            to,
            direction,
        } => {
            clause.steps.extend(plain);
            let new = clause.each_of(make.list(to.clone()));
            let board = clause.each_of(make.call(
                "a change",
                vec![
                    clause.field(*field),
                    from.clone(),
                    new,
                    make.constant(direction.value()),
                ],
            ));
            let mut fields = (0..rules.fields.len())
                .map(|index| clause.field(index))
                .collect_vec();
            fields[*field] = board;
            (Target::Numbers(fields), Wording::Variables(Vec::new()))
        }
        Action::Split(split) => {
            clause.steps.extend(plain);
            (
                Target::Numbers(clause.split(split, clause.field(0), 2)),
                Wording::Split,
            )
        }
        Action::Take(legs, split) => {
            clause.rising(&written.steps, legs);
            let (mut numbers, transfers) = clause.take(legs);
            match split {
                Some(split) => numbers = clause.split(split, numbers.remove(0), 0),
                None => numbers.extend(rules.has_last().then(|| make.local(transfers[0].amount))),
            }
            (
                Target::Numbers(numbers),
                Wording::Take(transfers, split.is_some()),
            )
        }
    };
    Clause {
        owner: written.owner,
        steps: clause.steps,
        target,
        wording,
        called: written.called.clone(),
        span: written.span.clone(),
    }
}

impl Desugaring<'_> {
    fn fresh_slot(&mut self) -> Slot {
        *self.next_slot += 1;
        *self.next_slot - 1
    }

    fn guard(&mut self, condition: Expr, wanted: bool) {
        self.steps
            .push(ClauseStep::Plain(Step::Guard(Rc::new(condition), wanted)));
    }

    fn keep(&mut self, value: Expr) -> Slot {
        let slot = self.fresh_slot();
        self.steps.push(ClauseStep::Let(slot, value));
        slot
    }

    /// Goes through a list, and gives the present item.
    fn each_of(&mut self, list: Expr) -> Expr {
        let slot = self.fresh_slot();
        self.steps.push(ClauseStep::Plain(Step::For(
            Pattern::Slot(slot, self.make.0.clone()),
            Rc::new(list),
        )));
        self.make.local(slot)
    }

    fn field(&self, index: usize) -> Expr {
        self.make.local(self.rules.fields[index].slot)
    }

    fn field_of(&self, pile: &Pile) -> usize {
        match pile {
            Pile::Field(field) => *field,
            Pile::Item(_) | Pile::AnyItem => self.rules.scalar_count(),
        }
    }

    fn split(&mut self, split: &Split, total: Expr, fewest: i64) -> Vec<Expr> {
        let (slot, counts) = (self.fresh_slot(), split.counts.clone());
        self.steps.push(ClauseStep::ForSplit(Sharing {
            slot,
            total,
            counts,
            fewest,
            sizes: split.sizes,
        }));
        vec![self.make.local(slot)]
    }

    /// A `take`'s own `for` may be endless, since no amount is above the largest pile that it could come from.
    fn rising(&mut self, steps: &[Step], legs: &[Leg]) {
        let (make, steps) = (self.make, Rc::<[Step]>::from(steps));
        let size = |pile: &Pile| match pile {
            Pile::Field(field) => self.field(*field),
            Pile::Item(_) | Pile::AnyItem => make.largest_item(self.field(self.field_of(pile))),
        };
        let largest = |piles: &Vec<Pile>| make.call("max", piles.iter().map(size).collect());
        let limits = legs
            .iter()
            .map(|leg| make.call("min", leg.sources.iter().map(largest).collect()))
            .collect_vec();
        self.steps
            .extend(steps.iter().enumerate().map(|(place, step)| match step {
                Step::Guard(..) => ClauseStep::Plain(step.clone()),
                Step::For(..) => ClauseStep::ForRising(Rising {
                    steps: steps.clone(),
                    place,
                    amounts: legs.iter().map(|leg| leg.amounts.clone()).collect(),
                    limits: limits.clone(),
                }),
            }));
    }

    /// Chooses all the piles and then the amounts. Gives the new fields.
    fn take(&mut self, legs: &[Leg]) -> (Vec<Expr>, Vec<Transfer<Slot, Slot>>) {
        let make = self.make;
        let routes = legs.iter().map(|leg| {
            let sources = leg
                .sources
                .iter()
                .map(|piles| self.choose(piles))
                .collect_vec();
            (
                sources,
                leg.onto
                    .as_ref()
                    .map(|pile| self.choose(std::slice::from_ref(pile))),
            )
        });
        let routes = routes.collect_vec();
        let sources = routes.iter().flat_map(|(sources, _)| sources).collect_vec();
        for (place, source) in sources.iter().enumerate() {
            let ontos = routes.iter().flat_map(|(_, onto)| onto);
            for other in sources[..place].iter().copied().chain(ontos) {
                self.guard(
                    make.compare(
                        make.local(source.slot),
                        Relation::Equal,
                        make.local(other.slot),
                    ),
                    false,
                );
            }
        }
        let mut transfers = Vec::new();
        for (leg, (sources, onto)) in legs.iter().zip(&routes) {
            let (slot, most) = (
                self.fresh_slot(),
                sources.iter().map(|pile| self.size(pile)).collect(),
            );
            self.steps.push(ClauseStep::ForAmount {
                slot,
                listed: leg.amounts.clone(),
                most,
            });
            transfers.extend(sources.iter().map(|from| Transfer {
                from,
                amount: slot,
                onto: onto.as_ref(),
            }));
        }
        let mut fields = (0..self.rules.fields.len())
            .map(|index| self.field(index))
            .collect_vec();
        for Transfer { from, amount, onto } in &transfers {
            self.change(&mut fields, from, Arithmetic::Subtract, *amount);
            onto.iter()
                .for_each(|onto| self.change(&mut fields, onto, Arithmetic::Add, *amount));
        }
        let in_slots = |own: &Transfer<Slot, &Chosen>| Transfer {
            from: own.from.slot,
            amount: own.amount,
            onto: own.onto.map(|onto| onto.slot),
        };
        (fields, transfers.iter().map(in_slots).collect())
    }

    fn choose(&mut self, piles: &[Pile]) -> Chosen {
        let (make, scalars) = (self.make, self.rules.scalar_count() as i64);
        let items = || {
            let count = make.call("len", vec![self.field(self.rules.scalar_count())]);
            make.numbers(
                make.int(scalars + 1),
                make.arithmetic(make.int(scalars), Arithmetic::Add, count),
            )
        };
        let numbers = piles.iter().map(|pile| match pile {
            Pile::Field(field) => make.list(vec![make.int(*field as i64 + 1)]),
            Pile::Item(index) => make.list(vec![make.item(items(), index.clone())]),
            Pile::AnyItem => items(),
        });
        let numbers = numbers
            .reduce(|a, b| make.arithmetic(a, Arithmetic::Add, b))
            .expect("a leg names a pile");
        let slot = match piles {
            [Pile::Field(field)] => self.keep(make.int(*field as i64 + 1)),
            _ => {
                let slot = self.fresh_slot();
                self.steps.push(ClauseStep::Plain(Step::For(
                    Pattern::Slot(slot, make.0.clone()),
                    Rc::new(numbers),
                )));
                slot
            }
        };
        Chosen {
            slot,
            fields: piles
                .iter()
                .map(|pile| self.field_of(pile))
                .sorted()
                .dedup()
                .collect(),
        }
    }

    /// `there` if the pile lies in this field, and else `otherwise`.
    fn if_in(&self, pile: &Chosen, field: usize, there: Expr, otherwise: Expr) -> Expr {
        let relation = if self.rules.fields[field].takes_rest {
            Relation::AtLeast
        } else {
            Relation::Equal
        };
        let is_there = self.make.compare(
            self.make.local(pile.slot),
            relation,
            self.make.int(field as i64 + 1),
        );
        if pile.fields == [field] {
            there
        } else {
            self.make.choice(is_there, there, otherwise)
        }
    }

    fn index_in_list(&self, pile: &Chosen) -> Expr {
        let scalars = self.make.int(self.rules.scalar_count() as i64);
        self.make
            .arithmetic(self.make.local(pile.slot), Arithmetic::Subtract, scalars)
    }

    fn size(&self, pile: &Chosen) -> Expr {
        pile.fields
            .iter()
            .fold(self.make.int(0), |otherwise, &field| {
                let size = match self.rules.fields[field].takes_rest {
                    true => self.make.item(self.field(field), self.index_in_list(pile)),
                    false => self.field(field),
                };
                self.if_in(pile, field, size, otherwise)
            })
    }

    /// Adds an amount to a pile of `fields`, or takes it away.
    fn change(&mut self, fields: &mut [Expr], pile: &Chosen, operator: Arithmetic, amount: Slot) {
        let (make, amount) = (self.make, self.make.local(amount));
        for &field in &pile.fields {
            let old = fields[field].clone();
            fields[field] = if self.rules.fields[field].takes_rest {
                let index = self.index_in_list(pile);
                let item = make.arithmetic(
                    make.item(old.clone(), index.clone()),
                    operator,
                    amount.clone(),
                );
                let new = make.call("replace", vec![old.clone(), index, item]);
                make.local(self.keep(self.if_in(pile, field, new, old)))
            } else {
                make.arithmetic(
                    old,
                    operator,
                    self.if_in(pile, field, amount.clone(), make.int(0)),
                )
            };
        }
    }
}
