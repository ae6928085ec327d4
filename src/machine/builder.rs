//! Writing code for the machine. Constants are folded, nothing is worked out twice, and each
//! operation goes in the outermost loop that knows its operands.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::code::{ListOperation, Op, Operation, Register};
use super::execute::Machine;
use super::lists::Lists;
use super::sweep::Sweep;
use crate::budget::Budget;
use crate::error::Result;
use crate::ir::Instance;

pub struct Builder<'b> {
    pub budget: &'b Budget,
    /// The longest constant loop that is unrolled.
    pub unrolling: usize,
    /// Whether the next loop is to say how far it has come.
    pub reports_progress: bool,
    /// A rule may write a position with a negative field, and may ask nothing.
    pub in_rule: bool,
    /// The calls that are being inlined.
    pub calls: usize,
    registers: Vec<Contents>,
    constants: FxHashMap<i64, Register>,
    /// The bodies that are still open, outermost first.
    blocks: Vec<Block>,
    labels: u32,
    inputs: usize,
    has_sweep: bool,
}

#[derive(Default)]
struct Contents {
    /// The block that sets it.
    depth: usize,
    constant: Option<i64>,
    items: Vec<i64>,
}

#[derive(Default)]
struct Block {
    ops: Vec<Op>,
    is_branch: bool,
    results: FxHashMap<Recipe, Register>,
}

#[derive(PartialEq, Eq, Hash)]
enum Recipe {
    Number(Operation, Register, Register),
    List(ListOperation, Box<[Register]>),
}

impl<'b> Builder<'b> {
    /// The inputs are the first registers.
    pub fn new(inputs: usize, unrolling: usize, budget: &'b Budget) -> Builder<'b> {
        Builder {
            budget,
            unrolling,
            reports_progress: false,
            in_rule: false,
            calls: 0,
            registers: (0..inputs).map(|_| Contents::default()).collect(),
            constants: FxHashMap::default(),
            blocks: vec![Block::default()],
            labels: 0,
            inputs,
            has_sweep: false,
        }
    }

    /// The game and the list, if the code ends as `take LIST` does.
    fn last_amounts(&self) -> Option<(Rc<Instance>, Register)> {
        const PILE: Register = 0;
        let [.., Op::Subtract(rest, PILE, taken), Op::Emit(run)] = &self.blocks[0].ops[..] else {
            return None;
        };
        let ([(game, 1)], (list, origin)) = (&run.parts[..], run.picks?) else {
            return None;
        };
        let starts_at_one =
            self.known(origin) == Some(1) && *taken == origin && run.first == [*rest];
        (starts_at_one && run.step == [-1] && run.count == PILE).then(|| (game.clone(), list))
    }

    pub fn finish(mut self) -> Machine {
        let last_amounts = self.last_amounts();
        let (numbers, lists) = self
            .registers
            .into_iter()
            .map(|contents| (contents.constant.unwrap_or(0), contents.items))
            .unzip();
        Machine::new(
            self.blocks.remove(0).ops,
            numbers,
            Lists::new(lists),
            last_amounts,
            self.has_sweep,
        )
    }

    pub fn depth(&self) -> usize {
        self.blocks.len() - 1
    }

    fn register(&mut self, contents: Contents) -> Register {
        self.registers.push(contents);
        self.registers.len() - 1
    }

    /// A register that instructions set. While they still may, only `update` and `push` can read it.
    pub fn variable_at(&mut self, depth: usize) -> Register {
        self.register(Contents {
            depth,
            ..Contents::default()
        })
    }

    pub fn variable(&mut self, initial: Register) -> Register {
        let variable = self.variable_at(self.depth());
        self.push(Op::Copy(variable, initial));
        variable
    }

    pub fn constant(&mut self, number: i64) -> Register {
        if let Some(&known) = self.constants.get(&number) {
            return known;
        }
        let register = self.register(Contents {
            constant: Some(number),
            ..Contents::default()
        });
        self.constants.insert(number, register);
        register
    }

    pub fn constant_list(&mut self, items: Vec<i64>) -> Register {
        self.register(Contents {
            items,
            ..Contents::default()
        })
    }

    pub fn known(&self, register: Register) -> Option<i64> {
        self.registers[register].constant
    }

    pub fn push(&mut self, op: Op) {
        self.push_at(self.depth(), op);
    }

    /// In an outer block, the instruction comes before the blocks that are open inside it.
    pub fn push_at(&mut self, depth: usize, op: Op) {
        self.blocks[depth].ops.push(op);
    }

    pub fn update(&mut self, operation: Operation, variable: Register, operand: Register) {
        self.push(operation.op(variable, variable, operand));
    }

    pub fn apply(&mut self, operation: Operation, a: Register, b: Register) -> Register {
        use Operation::*;
        match (operation, self.known(a), self.known(b)) {
            (_, Some(a), Some(b)) if let Some(result) = operation.apply(a, b) => {
                self.constant(result)
            }
            (Add | Subtract | Xor | BitOr, _, Some(0))
            | (Multiply | Divide | FloorDivide, _, Some(1)) => a,
            (Add | Xor | BitOr, Some(0), _) | (Multiply, Some(1), _) => b,
            _ => self.placed(
                Recipe::Number(operation, a, b),
                &[a, b],
                operation.is_harmless(),
            ),
        }
    }

    pub fn with_constant(&mut self, operation: Operation, a: Register, b: i64) -> Register {
        let b = self.constant(b);
        self.apply(operation, a, b)
    }

    /// The operation across all the operands, or `None` if there are none.
    pub fn across(&mut self, operation: Operation, operands: Vec<Register>) -> Option<Register> {
        operands
            .into_iter()
            .reduce(|a, b| self.apply(operation, a, b))
    }

    pub fn negated(&mut self, number: Register) -> Register {
        let zero = self.constant(0);
        self.apply(Operation::Subtract, zero, number)
    }

    pub fn not(&mut self, truth: Register) -> Register {
        self.with_constant(Operation::Less, truth, 1)
    }

    pub fn list(&mut self, operation: ListOperation, operands: &[Register]) -> Register {
        self.placed(
            Recipe::List(operation, operands.into()),
            operands,
            operation == ListOperation::Gather,
        )
    }

    fn placed(
        &mut self,
        recipe: Recipe,
        operands: &[Register],
        may_leave_branch: bool,
    ) -> Register {
        if let Some(&known) = self
            .blocks
            .iter()
            .find_map(|block| block.results.get(&recipe))
        {
            return known;
        }
        let branch = self
            .blocks
            .iter()
            .rposition(|block| block.is_branch && !may_leave_branch);
        let depth = operands
            .iter()
            .map(|&operand| self.registers[operand].depth)
            .chain(branch)
            .max()
            .unwrap_or(0);
        let to = self.variable_at(depth);
        let op = match &recipe {
            Recipe::Number(operation, a, b) => operation.op(to, *a, *b),
            Recipe::List(ListOperation::Digits, operands)
                if let Some(base @ 2..) = self.known(operands[1]) =>
            {
                Op::Digits(to, operands[0], base)
            }
            Recipe::List(operation, operands) => Op::List(*operation, to, operands.clone()),
        };
        self.push_at(depth, op);
        self.blocks[depth].results.insert(recipe, to);
        to
    }

    /// The instructions that `work` adds, as a body. `is_branch` if it runs only when a test passes.
    pub fn block<T>(
        &mut self,
        is_branch: bool,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<(Vec<Op>, T)> {
        self.blocks.push(Block {
            is_branch,
            ..Block::default()
        });
        let result = crate::limits::with_stack(|| work(self));
        let block = self.blocks.pop().unwrap_or_default();
        Ok((block.ops, result?))
    }

    pub fn when(
        &mut self,
        test: Register,
        work: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        match self.known(test) {
            Some(0) => {}
            Some(_) => work(self)?,
            None => {
                let (then, ()) = self.block(true, work)?;
                self.push(Op::If {
                    test,
                    then: then.into(),
                    otherwise: Box::default(),
                });
            }
        }
        Ok(())
    }

    pub fn when_do(&mut self, test: Register, op: Op) {
        if self.known(test) != Some(0) {
            self.push(Op::If {
                test,
                then: Box::new([op]),
                otherwise: Box::default(),
            });
        }
    }

    /// `first and second`, where the second is worked out only if the first holds.
    pub fn and(
        &mut self,
        first: Register,
        second: impl FnOnce(&mut Self) -> Result<Register>,
    ) -> Result<Register> {
        match self.known(first) {
            Some(0) => return Ok(first),
            Some(_) => return second(self),
            None => {}
        }
        let (mut then, second) = self.block(true, second)?;
        if then.is_empty() {
            return Ok(self.apply(Operation::And, first, second));
        }
        let both = self.variable(first);
        then.push(Op::Copy(both, second));
        self.push(Op::If {
            test: first,
            then: then.into(),
            otherwise: Box::default(),
        });
        Ok(both)
    }

    fn looped(
        &mut self,
        work: impl FnOnce(&mut Self, Register) -> Result<()>,
    ) -> Result<(Register, Box<[Op]>)> {
        let var = self.variable_at(self.depth() + 1);
        Ok((
            var,
            self.block(false, |builder| work(builder, var))?.0.into(),
        ))
    }

    pub fn count(
        &mut self,
        (low, high, step): (Register, Register, i64),
        work: impl FnOnce(&mut Self, Register) -> Result<()>,
    ) -> Result<()> {
        let reports = std::mem::take(&mut self.reports_progress);
        let (var, body) = self.looped(|builder, var| {
            if reports {
                let gone = builder.apply(Operation::Subtract, var, low);
                let done = builder.with_constant(Operation::FloorDivide, gone, step);
                builder.push(Op::Progress(done));
            }
            work(builder, var)
        })?;
        let zero = self.constant(0);
        let is_filled = |register| register < self.inputs || self.known(register).is_some();
        let sweep = Sweep::of(var, &body, zero, is_filled).filter(|_| step == 1);
        self.has_sweep |= sweep.is_some();
        self.push(match sweep {
            Some(sweep) => Op::Sweep(low, high, Box::new(sweep)),
            None => Op::Count {
                var,
                low,
                high,
                step,
                body,
            },
        });
        Ok(())
    }

    pub fn each_item(
        &mut self,
        list: Register,
        work: impl FnOnce(&mut Self, Register) -> Result<()>,
    ) -> Result<()> {
        let (var, body) = self.looped(work)?;
        self.push(Op::Each { var, list, body });
        Ok(())
    }

    /// A body that `Op::Leave` can end, with the label that `work` is given.
    pub fn labelled(&mut self, work: impl FnOnce(&mut Self, u32) -> Result<()>) -> Result<()> {
        self.labels += 1;
        let label = self.labels;
        let (body, ()) = self.block(false, |builder| work(builder, label))?;
        self.push(Op::Labelled(label, body.into()));
        Ok(())
    }
}
