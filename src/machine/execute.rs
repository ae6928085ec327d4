//! Running the machine's instructions.

use std::rc::Rc;

use super::code::{Emission, Op, Query, Register};
use super::lists::Lists;
use super::run::Run;
use super::sweep::{Column, Lanes, Sweep, Swept};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::eval::{Flow, GO_ON};
use crate::ir::Instance;

/// Whoever runs a machine. Rules only give options, and comprehensions only ask.
pub trait Client {
    fn visit(&mut self, _: &Run) -> Result<Flow> {
        GO_ON
    }

    /// For a client that wants such options as keys: the bits that each number gets.
    #[inline]
    fn key_bits(&self, _parts: &[(Rc<Instance>, usize)]) -> Option<u32> {
        None
    }

    /// For a client that can take several options at once.
    #[inline]
    fn visit_lanes(&mut self, options: &Swept) -> Result<Flow> {
        options.give_each_to(self)
    }

    /// The value of a part, or `None` to give up.
    fn value(&mut self, _: &Query, _fields: &[i64]) -> Result<Option<i64>> {
        Ok(None)
    }

    /// The same for a part in each lane; false is giving up.
    fn values(&mut self, _: &Query, _fields: &[Lanes], _values: &mut Lanes) -> Result<bool> {
        Ok(false)
    }

    fn progress(&mut self, _done: u64) {}
}

impl<F: FnMut(&Run) -> Result<Flow>> Client for F {
    #[inline(always)]
    fn visit(&mut self, run: &Run) -> Result<Flow> {
        self(run)
    }
}

pub struct Machine {
    ops: Box<[Op]>,
    /// The inputs come first. Constants are set once.
    numbers: Vec<i64>,
    state: State,
    /// If the last instructions only take each member of a list from a game's one pile: that game and list.
    last_amounts: Option<(Rc<Instance>, Register)>,
}

/// All but the numbers, which are passed apart so that they stay within quick reach.
struct State {
    /// One for each register, or none if no sweep needs them.
    columns: Vec<Column>,
    lists: Lists,
    /// The numbers of the option or question in hand.
    gathered: Vec<i64>,
    error: Option<Error>,
}

/// Why a body ended early. It is small, since every body returns one.
#[derive(Clone, Copy)]
enum Exit {
    Left(u32),
    Stopped,
    GaveUp,
    /// The error is in the state.
    Failed,
}

type Ran = std::result::Result<(), Exit>;

impl Machine {
    pub(super) fn new(
        ops: Vec<Op>,
        numbers: Vec<i64>,
        lists: Lists,
        last_amounts: Option<(Rc<Instance>, Register)>,
        has_sweep: bool,
    ) -> Machine {
        let columns = numbers
            .iter()
            .filter(|_| has_sweep)
            .map(|&number| Column::of(number))
            .collect();
        Machine {
            last_amounts,
            ops: ops.into(),
            numbers,
            state: State {
                columns,
                lists,
                gathered: Vec::new(),
                error: None,
            },
        }
    }

    #[inline(always)]
    fn set_inputs(&mut self, inputs: &[i64]) {
        for (number, &input) in self.numbers.iter_mut().zip(inputs) {
            *number = input;
        }
        for (column, &input) in self.state.columns.iter_mut().zip(inputs) {
            *column = Column::of(input);
        }
    }

    /// `None` if it gave up.
    #[inline(always)]
    pub fn run(
        &mut self,
        inputs: &[i64],
        budget: &Budget,
        client: &mut impl Client,
    ) -> Result<Option<Flow>> {
        self.set_inputs(inputs);
        budget.spend(self.ops.len() as u64)?;
        let ran = self
            .state
            .run_inline(&self.ops, &mut self.numbers, budget, client);
        self.state.flow_after(ran)
    }

    /// Whether `amounts` can stand in for `run`, for a table of this game.
    pub fn ends_in_amounts(&self, game: &Rc<Instance>) -> bool {
        self.last_amounts
            .as_ref()
            .is_some_and(|(own, _)| Rc::ptr_eq(own, game))
    }

    /// `run`, but the last options come back as amounts, of which those from 1 to the pile count.
    /// `None` if it gave up or was stopped.
    #[inline(always)]
    pub fn amounts(
        &mut self,
        pile: i64,
        budget: &Budget,
        client: &mut impl Client,
    ) -> Result<Option<&[i64]>> {
        self.set_inputs(&[pile]);
        let (Some((_, list)), [first @ .., _, _]) = (&self.last_amounts, &self.ops[..]) else {
            return Ok(None);
        };
        match self
            .state
            .run_inline(first, &mut self.numbers, budget, client)
        {
            Ok(()) => Ok(Some(self.state.lists.get(*list))),
            ran => self.state.flow_after(ran).map(|_| None),
        }
    }

    pub(super) fn number(&self, register: Register) -> i64 {
        self.numbers[register]
    }
}

impl State {
    #[inline(always)]
    fn flow_after(&mut self, ran: Ran) -> Result<Option<Flow>> {
        match ran {
            Ok(()) => Ok(Some(Flow::Continue(()))),
            Err(Exit::Stopped) => Ok(Some(Flow::Break(()))),
            Err(_) => self.error.take().map_or(Ok(None), Err),
        }
    }

    #[inline(always)]
    fn unless_failed<T>(&mut self, result: Result<T>) -> std::result::Result<T, Exit> {
        result.map_err(|error| {
            self.error = Some(error);
            Exit::Failed
        })
    }

    fn run(
        &mut self,
        ops: &[Op],
        numbers: &mut [i64],
        budget: &Budget,
        client: &mut impl Client,
    ) -> Ran {
        self.run_inline(ops, numbers, budget, client)
    }

    #[inline(always)]
    fn run_inline(
        &mut self,
        ops: &[Op],
        numbers: &mut [i64],
        budget: &Budget,
        client: &mut impl Client,
    ) -> Ran {
        for op in ops {
            match *op {
                Op::Add(to, a, b) => {
                    numbers[to] = numbers[a].checked_add(numbers[b]).ok_or(Exit::GaveUp)?
                }
                Op::Subtract(to, a, b) => {
                    numbers[to] = numbers[a].checked_sub(numbers[b]).ok_or(Exit::GaveUp)?
                }
                Op::Min(to, a, b) => numbers[to] = numbers[a].min(numbers[b]),
                Op::Less(to, a, b) => numbers[to] = (numbers[a] < numbers[b]).into(),
                Op::Apply(operation, to, a, b) => {
                    numbers[to] = operation
                        .apply(numbers[a], numbers[b])
                        .ok_or(Exit::GaveUp)?
                }
                Op::Copy(to, from) => numbers[to] = numbers[from],
                Op::Digits(to, n, base) => {
                    let n = numbers[n];
                    let before = std::mem::replace(&mut numbers[to], n);
                    self.lists
                        .digits_after(before, to, n, base)
                        .ok_or(Exit::GaveUp)?
                }
                Op::List(operation, to, ref operands) => {
                    let done = self.lists.apply(operation, to, operands, numbers, budget);
                    self.unless_failed(done)?.ok_or(Exit::GaveUp)?
                }
                Op::Call(to, ref call) => {
                    let result = call.run(numbers, &self.lists, budget);
                    numbers[to] = self.unless_failed(result)?.ok_or(Exit::GaveUp)?
                }
                Op::Push(list, item) => {
                    let pushed = self.lists.push(list, numbers[item], budget);
                    self.unless_failed(pushed)?
                }
                Op::Count {
                    var,
                    low,
                    high,
                    step,
                    ref body,
                } => self.count(var, (low, high, step), body, numbers, budget, client)?,
                Op::Sweep(low, high, ref sweep) => self.sweep(
                    sweep,
                    (numbers[low], numbers[high]),
                    numbers,
                    budget,
                    client,
                )?,
                Op::Each {
                    var,
                    list,
                    ref body,
                } => {
                    for place in 0..self.lists.get(list).len() {
                        self.unless_failed(budget.spend(2 + 2 * body.len() as u64))?;
                        numbers[var] = self.lists.get(list)[place];
                        self.run(body, numbers, budget, client)?;
                    }
                }
                Op::If {
                    test,
                    ref then,
                    ref otherwise,
                } => {
                    let body = if numbers[test] != 0 { then } else { otherwise };
                    if !body.is_empty() {
                        self.unless_failed(budget.spend(2 * body.len() as u64))?;
                        self.run(body, numbers, budget, client)?;
                    }
                }
                Op::Labelled(label, ref body) => match self.run(body, numbers, budget, client) {
                    Err(Exit::Left(left)) if left == label => {}
                    other => other?,
                },
                Op::Leave(label) => return Err(Exit::Left(label)),
                Op::Emit(ref emission) => self.emit(emission, numbers, client)?,
                Op::EmitList(ref game, list) => {
                    let fields = self.lists.get(list);
                    if fields.iter().all(|&field| field >= 0) {
                        let flow =
                            client.visit(&Run::single(&[(game.clone(), fields.len())], fields));
                        self.follow(flow)?;
                    }
                }
                Op::Ask(to, ref question, ref fields) => {
                    numbers[to] = self.ask(question, fields, numbers, client)?
                }
                Op::Progress(done) => client.progress(numbers[done] as u64),
                Op::GiveUp => return Err(Exit::GaveUp),
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn count(
        &mut self,
        var: Register,
        (low, high, step): (Register, Register, i64),
        body: &[Op],
        numbers: &mut [i64],
        budget: &Budget,
        client: &mut impl Client,
    ) -> Ran {
        let (mut next, high) = (Some(numbers[low]), numbers[high]);
        while let Some(value) = next.filter(|&value| value <= high) {
            self.unless_failed(budget.spend(2 * body.len() as u64 + 1))?;
            numbers[var] = value;
            self.run_inline(body, numbers, budget, client)?;
            next = value.checked_add(step);
        }
        Ok(())
    }

    #[inline(never)]
    fn sweep(
        &mut self,
        sweep: &Sweep,
        range: (i64, i64),
        numbers: &mut [i64],
        budget: &Budget,
        client: &mut impl Client,
    ) -> Ran {
        let flow = sweep.run(range, numbers, &mut self.columns, budget, client);
        self.follow(flow.transpose().ok_or(Exit::GaveUp)?)
    }

    #[inline(always)]
    fn follow(&mut self, flow: Result<Flow>) -> Ran {
        if self.unless_failed(flow)?.is_break() {
            Err(Exit::Stopped)
        } else {
            Ok(())
        }
    }

    /// False if a number is negative.
    #[inline(always)]
    fn gather(&mut self, registers: &[Register], numbers: &[i64]) -> bool {
        self.gathered.resize(registers.len(), 0);
        let mut all_bits = 0;
        for (number, &register) in self.gathered.iter_mut().zip(registers) {
            *number = numbers[register];
            all_bits |= *number;
        }
        all_bits >= 0
    }

    #[inline(always)]
    fn emit(&mut self, emission: &Emission, numbers: &[i64], client: &mut impl Client) -> Ran {
        let count = numbers[emission.count];
        let first = match emission.first[..] {
            _ if count <= 0 => return Ok(()),
            [only] => Some(std::slice::from_ref(&numbers[only])).filter(|only| only[0] >= 0),
            _ => self
                .gather(&emission.first, numbers)
                .then_some(&self.gathered[..]),
        };
        let Some(first) = first else { return Ok(()) };
        let flow = client.visit(&Run {
            parts: &emission.parts,
            first,
            step: &emission.step,
            count: count as u64,
            picks: emission
                .picks
                .map(|(list, origin)| (self.lists.get(list), numbers[origin])),
        });
        self.follow(flow)
    }

    #[inline(always)]
    fn ask(
        &mut self,
        question: &Query,
        fields: &[Register],
        numbers: &[i64],
        client: &mut impl Client,
    ) -> std::result::Result<i64, Exit> {
        if !self.gather(fields, numbers) {
            return Err(Exit::GaveUp);
        }
        let value = client.value(question, &self.gathered);
        self.unless_failed(value)?.ok_or(Exit::GaveUp)
    }
}
