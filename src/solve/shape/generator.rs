//! Generating a position's options quickly: by the machine where it can, and else by the evaluator.

use std::cell::{RefCell, RefMut};
use std::rc::Rc;

use smallvec::SmallVec;

use crate::budget::Budget;
use crate::error::Result;
use crate::eval::{Evaluator, Flow, GO_ON, STOP};
use crate::ir::Part;
use crate::linear::{Cond, Form, Move};
use crate::machine::{Client, Machine, Numbers, Run};
use crate::theory::Player;

pub trait Visit: FnMut(&Run) -> Result<Flow> {}
impl<F: FnMut(&Run) -> Result<Flow>> Visit for F {}

pub struct Generator {
    form: Rc<Form>,
    moves: Vec<Move>,
    /// The clauses that have no linear form.
    opaque: Vec<usize>,
    /// Whose moves they are, if not both players'.
    mover: Option<Player>,
    /// Compiled on first use.
    code: RefCell<Option<Code>>,
}

struct Code {
    machines: Vec<Machine>,
    /// The clauses that only the evaluator can run.
    evaluated: Vec<usize>,
}

/// Whether the move can be run from its linear form.
pub fn is_computable(linear_move: &Move) -> bool {
    let target = linear_move
        .target_terms()
        .map(|term| Cond::AtLeastZero(term.clone()));
    linear_move
        .conditions()
        .cloned()
        .chain(target)
        .all(|cond| cond.is_computable())
}

impl Generator {
    /// A generator for the opaque clauses, and for these of the linear moves.
    pub fn new(form: &Rc<Form>, opaque: &[usize], moves: Vec<Move>) -> Generator {
        Generator {
            form: form.clone(),
            moves,
            opaque: opaque.to_vec(),
            mover: None,
            code: RefCell::default(),
        }
    }

    /// Only those of its moves that are open to a player.
    pub fn open_to(&self, mover: Option<Player>) -> Generator {
        let open: Vec<usize> = self.form.game.clauses_open_to(mover).collect();
        let opaque: Vec<usize> = self
            .opaque
            .iter()
            .copied()
            .filter(|clause| open.contains(clause))
            .collect();
        let moves = self
            .moves
            .iter()
            .filter(|each| open.contains(&each.clause))
            .cloned()
            .collect();
        Generator {
            mover,
            ..Generator::new(&self.form, &opaque, moves)
        }
    }

    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    pub fn opaque(&self) -> &[usize] {
        &self.opaque
    }

    pub fn is_empty(&self) -> bool {
        self.moves.is_empty() && self.opaque.is_empty()
    }

    /// What has generated its moves, in words.
    pub fn method(&self) -> &'static str {
        let is_evaluated = self
            .code
            .borrow()
            .as_ref()
            .is_some_and(|code| !code.evaluated.is_empty());
        match self.form.game.rules.layout.vertices() {
            Some(_) => "arrows",
            None if is_evaluated => "interpreted moves",
            None => "compiled moves",
        }
    }

    #[cold]
    fn compile(&self, budget: &Budget) -> Result<Code> {
        let mut code = Code {
            machines: Vec::new(),
            evaluated: Vec::new(),
        };
        if !self.moves.is_empty() {
            code.machines
                .push(Machine::for_moves(&self.moves, self.form.arity, budget)?);
        }
        for &clause in &self.opaque {
            match Machine::for_clause(&self.form, clause, budget)? {
                Some(machine) => code.machines.push(machine),
                None => code.evaluated.push(clause),
            }
        }
        Ok(code)
    }

    /// The machine that gives all its moves, if they have been compiled into just one.
    pub fn only_machine(&self) -> Option<RefMut<'_, Machine>> {
        RefMut::filter_map(self.code.borrow_mut(), |code| match code.as_mut()? {
            Code {
                machines,
                evaluated,
            } if machines.len() == 1 && evaluated.is_empty() => machines.first_mut(),
            _ => None,
        })
        .ok()
    }

    /// Visits every option of a legal position, some perhaps twice.
    #[inline]
    pub fn each_run(
        &self,
        fields: &[i64],
        budget: &Budget,
        visit: &mut impl Visit,
    ) -> Result<Flow> {
        self.give_to(fields, budget, visit)
    }

    #[inline]
    pub fn give_to(
        &self,
        fields: &[i64],
        budget: &Budget,
        client: &mut impl Client,
    ) -> Result<Flow> {
        let code = &mut *self.code.borrow_mut();
        let code = match code {
            Some(code) => code,
            None => code.insert(self.compile(budget)?),
        };
        for machine in &mut code.machines {
            match machine.run(fields, budget, client)? {
                Some(Flow::Continue(())) => {}
                Some(Flow::Break(())) => return STOP,
                None => {
                    return self.evaluate(
                        fields,
                        &Vec::from_iter(self.form.game.clauses_open_to(self.mover)),
                        budget,
                        client,
                    );
                }
            }
        }
        match code.evaluated.is_empty() {
            true => GO_ON,
            false => self.evaluate(fields, &code.evaluated, budget, client),
        }
    }

    #[inline(never)]
    fn evaluate(
        &self,
        fields: &[i64],
        clauses: &[usize],
        budget: &Budget,
        client: &mut dyn Client,
    ) -> Result<Flow> {
        let (mut parts, mut first) = (SmallVec::<[_; 4]>::new(), Numbers::new());
        Evaluator::for_rules(budget).each_move_of(
            &Part::new(&self.form.game, fields),
            clauses.iter().copied(),
            &mut |option| {
                parts.clear();
                first.clear();
                for part in option.result {
                    parts.push((part.game.clone(), part.fields.len()));
                    first.extend_from_slice(&part.fields);
                }
                client.visit(&Run::single(&parts, &first))
            },
        )
    }
}
