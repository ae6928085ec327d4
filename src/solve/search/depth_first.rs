//! Depth-first search from a question, on a stack of its own so that depth costs no recursion.

use std::cmp::Reverse;
use std::rc::Rc;

use super::memo::{Code, Entry};
use super::sums;
use crate::budget::Budget;
use crate::casts::Narrow;
use crate::error::{ErrorKind, Result};
use crate::eval::{Flow, GO_ON, STOP};
use crate::ir::{Instance, Part};
use crate::machine::{Client, Numbers, Run, Swept};
use crate::solve::marks::Marks;
use crate::solve::space::Space;
use crate::solve::{Solver, VAST_PILE, Want, out_of_reach};

/// A lookup in a memo, in steps.
const LOOKUP_STEPS: u64 = 8;
/// No memory holds the options of a position that has more in one run.
const LONGEST_RUN: u64 = 1 << 34;
const MOST_VAST_OPTIONS: usize = 1 << 18;

const KEYS_AT_ONCE: usize = 256;
const NO_PARENT: u32 = u32::MAX;

/// Values below 256, as bits.
#[derive(Clone, Copy, Default, PartialEq)]
struct SmallSet([u64; 4]);

impl SmallSet {
    const END: u32 = 256;

    /// False if the value is too large.
    #[inline]
    fn add(&mut self, value: u32) -> bool {
        let word = self.0.get_mut(value as usize / 64);
        word.map(|word| *word |= 1 << (value % 64)).is_some()
    }

    fn add_least(&mut self, bits: u128) {
        self.0[0] |= (bits & u128::from(u64::MAX)).narrow::<u64>();
        self.0[1] |= (bits >> 64).narrow::<u64>();
    }

    fn mex(self) -> u32 {
        let full = self.0.iter().take_while(|&&word| word == u64::MAX).count();
        64 * full.narrow::<u32>() + self.0.get(full).map_or(0, |word| word.trailing_ones())
    }
}

struct Task {
    /// Where its numbers start in `Stack::numbers`.
    start: usize,
    space: u32,
    /// The task of which this is a whole option, or `NO_PARENT`.
    parent: u32,
    want: Want,
    is_open: bool,
    /// While its options are worked out: the values so far. Absent if one does not fit, or an option
    /// is a sum or is open, so that the options must be looked at again.
    seen: Option<SmallSet>,
}

#[derive(Default)]
struct Stack {
    tasks: Vec<Task>,
    numbers: Vec<i64>,
    /// Options of the top task, in its own space, that wait to be looked up together.
    keys: Vec<u64>,
    codes: Vec<Code>,
    /// Whether a move has been seen to raise a key.
    keys_rise: bool,
}

/// One look at all of a position's options.
struct Look<'l> {
    stack: &'l mut Stack,
    /// The values of the options, apart from those in `small`.
    marks: &'l mut Marks,
    small: SmallSet,
    budget: &'l Budget,
    task: usize,
    want: Want,
    met_open: bool,
    /// A part of an option that is a sum waits on the stack.
    awaits_part: bool,
    /// The position, if a pile of it is so large that its options may never end.
    vast: Option<Part>,
}

/// Takes the options of one part as they are generated.
struct Looker<'a, 'l> {
    solver: &'a mut Solver,
    look: &'a mut Look<'l>,
    index: usize,
    game: &'a Rc<Instance>,
    fields: &'a [i64],
}

impl Looker<'_, '_> {
    fn is_own(&self, parts: &[(Rc<Instance>, usize)]) -> bool {
        matches!(parts, [(game, arity)] if Rc::ptr_eq(game, self.game) && *arity == self.fields.len())
    }
}

impl Client for Looker<'_, '_> {
    fn visit(&mut self, run: &Run) -> Result<Flow> {
        if run.size() > LONGEST_RUN {
            return Err(out_of_reach(Part::new(self.game, self.fields)));
        }
        if self.look.want == Want::Value && run.count > 1 {
            self.look.budget.foresee(run.size() * LOOKUP_STEPS)?;
        }
        if run.parts.iter().any(|(game, _)| game.rules.has_objects()) {
            return run.each(|numbers| {
                self.solver
                    .look_at_objects(&run.parts_at(numbers), self.index, self.look)
            });
        }
        match self.is_own(run.parts) {
            true => run.each(|numbers| self.solver.look_at_own(self.index, numbers, self.look)),
            false => {
                self.solver
                    .look_elsewhere(run, self.solver.spaces[self.index].misere, self.look)
            }
        }
    }

    fn key_bits(&self, parts: &[(Rc<Instance>, usize)]) -> Option<u32> {
        (self.look.want == Want::Value && self.is_own(parts))
            .then(|| self.solver.spaces[self.index].memo.field_bits())
    }

    #[inline]
    fn visit_lanes(&mut self, options: &Swept) -> Result<Flow> {
        match options.add_keys(&mut self.look.stack.keys) {
            true => self.solver.look_at_keys_if_many(self.index, self.look),
            false => options.give_each_to(self),
        }
    }
}

impl Stack {
    fn push(
        &mut self,
        space: usize,
        fields: &[i64],
        want: Want,
        parent: u32,
        budget: &Budget,
    ) -> Result<()> {
        budget.grow(&mut self.numbers, fields.len())?;
        let task = Task {
            start: self.numbers.len(),
            space: space.narrow::<u32>(),
            parent,
            want,
            is_open: false,
            seen: None,
        };
        budget.push(&mut self.tasks, task)?;
        self.numbers.extend_from_slice(fields);
        Ok(())
    }

    fn truncate(&mut self, len: usize) {
        if let Some(first_dropped) = self.tasks.get(len) {
            self.numbers.truncate(first_dropped.start);
            self.tasks.truncate(len);
        }
    }
}

impl Solver {
    /// `None` if the answer depends on a position that play can return to.
    pub(in crate::solve) fn search(
        &mut self,
        space: usize,
        fields: &[i64],
        want: Want,
        budget: &Budget,
    ) -> Result<Option<u32>> {
        let mut stack = Stack::default();
        let finished = stack
            .push(space, fields, want, NO_PARENT, budget)
            .and_then(|()| self.run(&mut stack, budget));
        for task in stack.tasks.iter().filter(|task| task.is_open) {
            let space = &mut self.spaces[task.space as usize];
            space
                .memo
                .set(&stack.numbers[task.start..][..space.arity], Entry::UNKNOWN);
        }
        match finished {
            Ok(()) => Ok(self.spaces[space].known(fields, want)),
            Err(error) if error.kind == ErrorKind::Memory => Err(error.help(
                "play can reach too many positions, or endlessly many; bound them with `require` or `end if`",
            )),
            Err(error) => Err(error),
        }
    }

    /// Works until the stack is empty, or a cycle is in the way.
    fn run(&mut self, stack: &mut Stack, budget: &Budget) -> Result<()> {
        let mut marks = Marks::default();
        while let Some(task) = stack.tasks.last() {
            let (top, index, want) = (stack.tasks.len() - 1, task.space as usize, task.want);
            let fields = Numbers::from_slice(&stack.numbers[task.start..]);
            budget.spend(2 * LOOKUP_STEPS)?;
            let space = &mut self.spaces[index];
            if let Some(value) = task.seen.map(SmallSet::mex) {
                space.memo.make_room(budget)?;
                space.memo.set(&fields, Entry::solved(value, want));
                self.finish(stack, value);
                continue;
            }
            if let Some(value) = space.known(&fields, want) {
                self.finish(stack, value);
                continue;
            }
            marks.clear();
            budget.count_position();
            let mut look = Look {
                stack,
                marks: &mut marks,
                budget,
                task: top,
                want,
                met_open: false,
                small: SmallSet::default(),
                awaits_part: false,
                vast: None,
            };
            let is_won = self.look_at_options(index, &fields, &mut look)?.is_break();
            let (met_open, small) = (look.met_open, look.small);
            let can_resume = !(met_open || look.awaits_part || marks.has_any());
            let space = &mut self.spaces[index];
            space.memo.make_room(budget)?;
            let value = match (is_won, stack.tasks.len() > top + 1) {
                (true, _) => 1,
                // Another option may yet win, so an outcome can wait before it gives up.
                (_, waiting) if met_open && (!waiting || want == Want::Value) => return Ok(()),
                (_, true) => {
                    space.memo.set(&fields, Entry::OPEN);
                    (stack.tasks[top].is_open, stack.tasks[top].seen) =
                        (true, can_resume.then_some(small));
                    continue;
                }
                _ if space.misere && small == SmallSet::default() && !marks.has_any() => 1,
                _ if small.mex() < SmallSet::END => small.mex(),
                _ => {
                    (0..SmallSet::END).for_each(|value| marks.mark(value));
                    marks.least_unmarked()
                }
            };
            stack.truncate(top + 1);
            space.memo.set(&fields, Entry::solved(value, want));
            self.finish(stack, value);
        }
        Ok(())
    }

    /// Drops the top task, and tells its parent. If it is lost, an outcome is won without more ado.
    fn finish(&mut self, stack: &mut Stack, mut value: u32) {
        let mut top = stack.tasks.len() - 1;

        while let place = stack.tasks[top].parent as usize
            && let Some(parent) = stack.tasks.get_mut(place)
        {
            if value != 0 || parent.want == Want::Value {
                parent.seen.take_if(|seen| !seen.add(value));
                break;
            }
            let space = &mut self.spaces[parent.space as usize];
            space.memo.set(
                &stack.numbers[parent.start..][..space.arity],
                Entry::solved(1, Want::Outcome),
            );
            (top, value) = (place, 1);
        }
        stack.truncate(top);
    }

    /// Marks the options that are known and stacks the others. Breaks once an outcome is won.
    fn look_at_options(&mut self, index: usize, fields: &[i64], look: &mut Look) -> Result<Flow> {
        let budget = look.budget;
        let Some(shapes) = self.spaces[index]
            .profile
            .as_ref()
            .map(|profile| profile.shapes.clone())
        else {
            let state = fields.iter().map(|&id| id.narrow::<u32>()).collect();
            for option in self.parts.options(&state, budget)? {
                if self.look_at_sum(&option, look)?.is_break() {
                    return STOP;
                }
            }
            return GO_ON;
        };
        look.vast = fields
            .iter()
            .any(|&field| field >= VAST_PILE)
            .then(|| Part::new(&shapes.form.game, fields));
        look.stack.keys.clear();
        let flow = shapes.all.give_to(
            fields,
            budget,
            &mut Looker {
                solver: self,
                look,
                index,
                game: &shapes.form.game,
                fields,
            },
        )?;
        self.look_at_keys(index, look).map(|()| flow)
    }

    /// An outcome may be won by the very next option, so only a value's options wait.
    #[inline(always)]
    fn look_at_own(&self, space: usize, fields: &[i64], look: &mut Look) -> Result<Flow> {
        let Some(key) = self.spaces[space]
            .memo
            .pack(fields)
            .filter(|_| look.want == Want::Value)
        else {
            return self.look_at_one(space, fields, look);
        };
        look.stack.keys.push(key);
        self.look_at_keys_if_many(space, look)
    }

    #[inline(always)]
    fn look_at_keys_if_many(&self, space: usize, look: &mut Look) -> Result<Flow> {
        if look.stack.keys.len() >= KEYS_AT_ONCE {
            self.look_at_keys(space, look)?;
        }
        GO_ON
    }

    #[inline(never)]
    fn look_at_keys(&self, index: usize, look: &mut Look) -> Result<()> {
        let (mut keys, space) = (std::mem::take(&mut look.stack.keys), &self.spaces[index]);
        look.budget.spend(LOOKUP_STEPS * keys.len() as u64)?;
        if look.stack.codes.len() < keys.len() {
            look.stack.codes.resize(keys.len(), Code::default());
        }
        space.memo.read_codes(&keys, &mut look.stack.codes);
        // The commonest values go in a number, which can stay in a register.
        let (mut unknown, mut least) = (0, 0u128);
        for place in 0..keys.len() {
            let code = look.stack.codes[place];
            if let Some(value) = code.value_below(u128::BITS) {
                least |= 1 << value;
            } else if let value @ Some(_) = code.entry().and_then(|entry| entry.answer(Want::Value))
            {
                let _ = look.mark(value)?;
            } else {
                keys[unknown] = keys[place];
                unknown += 1;
            }
        }
        look.small.add_least(least);
        keys.truncate(unknown);
        if keys.len() > 1 {
            look.order(&mut keys, space);
        }
        let mut fields = Numbers::from_elem(0, space.arity);
        for key in keys.drain(..) {
            space.memo.unpack(key, &mut fields);
            let _ = self.look_at_one(index, &fields, look)?;
        }
        look.stack.keys = keys;
        Ok(())
    }

    /// Looks at options that are sums, or of another game.
    #[inline(never)]
    fn look_elsewhere(&mut self, run: &Run, misere: bool, look: &mut Look) -> Result<Flow> {
        let budget = look.budget;
        let mut spaces = smallvec::SmallVec::<[usize; 4]>::new();
        for (game, arity) in run.parts {
            spaces.push(self.space(Some(game), *arity, misere, budget)?);
        }
        match spaces[..] {
            [space] => run.each(|numbers| self.look_at_one(space, numbers, look)),
            _ if misere => run.each(|numbers| {
                let state = self.parts.state(&run.parts_at(numbers), budget)?;
                self.look_at_sum(&state, look)
            }),
            _ => run.each(|numbers| self.look_at_parts(&spaces, numbers, look)),
        }
    }

    #[inline(never)]
    fn look_at_objects(&mut self, option: &[Part], from: usize, look: &mut Look) -> Result<Flow> {
        let pieces = self.parts.shortcuts.reduced(option, look.budget)?;
        let games: Vec<_> = pieces
            .iter()
            .map(|piece| (piece.game.clone(), piece.fields.len()))
            .collect();
        let numbers: Numbers = pieces
            .iter()
            .flat_map(|piece| piece.fields.iter().copied())
            .collect();
        self.look_elsewhere(
            &Run::single(&games, &numbers),
            self.spaces[from].misere,
            look,
        )
    }

    fn look_at_sum(&mut self, state: &sums::State, look: &mut Look) -> Result<Flow> {
        let space = self.space(None, state.len(), true, look.budget)?;
        self.look_at_one(space, &sums::key(state), look)
    }

    #[inline(never)]
    fn look_at_one(&self, space: usize, fields: &[i64], look: &mut Look) -> Result<Flow> {
        let value =
            self.value_or_stack(space, fields, look.want, look.task.narrow::<u32>(), look)?;
        look.mark(value)
    }

    /// A sum in normal play needs the value of each part, even for an outcome.
    fn look_at_parts(
        &self,
        spaces: &[usize],
        mut numbers: &[i64],
        look: &mut Look,
    ) -> Result<Flow> {
        let mut sum = Some(0);
        for &space in spaces {
            let (fields, rest) = numbers.split_at(self.spaces[space].arity);
            let value = self.value_or_stack(space, fields, Want::Value, NO_PARENT, look)?;
            sum = sum.zip(value).map(|(sum, value)| sum ^ value);
            numbers = rest;
        }
        look.awaits_part |= sum.is_none();
        look.mark(sum)
    }

    #[inline]
    fn value_or_stack(
        &self,
        space: usize,
        fields: &[i64],
        want: Want,
        parent: u32,
        look: &mut Look,
    ) -> Result<Option<u32>> {
        look.budget.spend(LOOKUP_STEPS)?;
        let known = self.spaces[space].known(fields, want);
        if known.is_none() {
            self.stack_option(space, fields, want, parent, look)?;
        }
        Ok(known)
    }

    #[inline(never)]
    fn stack_option(
        &self,
        space: usize,
        fields: &[i64],
        want: Want,
        parent: u32,
        look: &mut Look,
    ) -> Result<()> {
        if let Some(part) = look
            .vast
            .as_ref()
            .filter(|_| look.stack.tasks.len() - look.task > MOST_VAST_OPTIONS)
        {
            return Err(out_of_reach(part));
        }
        let task = &look.stack.tasks[look.task];
        let is_itself = task.space as usize == space
            && look.stack.numbers[task.start..][..fields.len()] == *fields;
        match is_itself || self.spaces[space].memo.get(fields) == Entry::OPEN {
            true => look.met_open = true,
            false => look.stack.push(space, fields, want, parent, look.budget)?,
        }
        Ok(())
    }
}

impl Look<'_> {
    /// Where play only lowers the key, stacking the least option last solves positions nearly in
    /// order, so that their options stay in the cache. Elsewhere the rules' own order is faster.
    fn order(&mut self, keys: &mut [u64], space: &Space) {
        let stack = &mut *self.stack;
        let own = &stack.numbers[stack.tasks[self.task].start..][..space.arity];
        stack.keys_rise = stack.keys_rise || keys.iter().max().copied() >= space.memo.pack(own);
        if !stack.keys_rise {
            keys.sort_unstable_by_key(|&key| Reverse(key));
        }
    }

    #[inline]
    fn mark(&mut self, value: Option<u32>) -> Result<Flow> {
        match value {
            Some(0) if self.want == Want::Outcome => return STOP,
            Some(value) if !self.small.add(value) => self.marks.mark(value),
            _ => {}
        }
        GO_ON
    }
}
