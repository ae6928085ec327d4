//! A list of any length of which only a nim-sum matters, as in `nim(t) is P`. That nim-sum is the variable 0.

use std::rc::Rc;

use super::lower::Lowering;
use super::symbol::{Env, Piece, Sym, not_linear};
use super::{Case, Lowered, Term};
use crate::error::Result;
use crate::eval::{Evaluator, Frame, Loop};
use crate::ir::{
    Arguments, Comprehension, Declared, Expr, ExprKind, FIRST_FREE_SLOT, Family, Fold, Game,
    Instance, Part, Pattern, Position, Question, Rules, Step, Synthesis,
};
use crate::operators::{Arithmetic, FieldKind};
use crate::source::Span;

/// What one item of the list adds to the nim-sum.
#[derive(Clone)]
pub struct Worth {
    pub pattern: Pattern,
    pub value: Rc<Expr>,
    pub frame: Frame,
    /// The game, if each item is just a pile of it.
    game: Option<u64>,
}

pub struct Bag {
    /// A game with no moves. A piece of it stands for the sum of all the items' positions.
    stand_in: Rc<Instance>,
    worth: Option<Worth>,
    span: Span,
}

fn stand_in() -> Result<Rc<Instance>> {
    let (family, name) = (Family::new("a sum"), "its nim-sum".to_string());
    let field = Declared {
        name,
        slot: FIRST_FREE_SLOT,
        kind: FieldKind::Number,
        takes_rest: false,
        default: None,
    };
    family.define(Rules::new(
        Vec::new(),
        vec![field],
        String::new(),
        Vec::new(),
    ));
    family.instance(Vec::new())
}

impl Bag {
    /// Only one nim-sum can be followed, though it may be named several times.
    fn note(&mut self, worth: Worth) -> Result<()> {
        match self.worth.replace(worth.clone()) {
            Some(earlier) if earlier.game.is_none() || earlier.game != worth.game => {
                Err(not_linear())
            }
            _ => Ok(()),
        }
    }

    pub(super) fn piece(&self) -> Piece {
        Piece {
            game: self.stand_in.clone(),
            fields: vec![Term::var(0)],
        }
    }

    /// Adding a part that is worth nothing makes it fail unless it is a position whose value adds.
    fn value_of(&self, position: Expr) -> Rc<Expr> {
        let make = Synthesis(&self.span);
        let nothing =
            make.constant(Position::single(Part::new(&self.stand_in, &[0]), false).into());
        let positional = vec![make.arithmetic(position, Arithmetic::Add, nothing)];
        make.expr(ExprKind::Ask(
            Question::Grundy,
            Arguments {
                positional,
                named: Vec::new(),
            },
            None,
        ))
        .into()
    }

    fn item(&self) -> (Pattern, Expr) {
        (
            Pattern::Slot(0, self.span.clone()),
            Synthesis(&self.span).local(0),
        )
    }

    /// `nimsum(t)`.
    pub(super) fn nim_sum(&mut self) -> Result<Sym> {
        let ((pattern, item), make) = (self.item(), Synthesis(&self.span));
        let value = make.arithmetic(item, Arithmetic::Xor, make.int(0)).into();
        self.note(Worth {
            pattern,
            value,
            frame: Frame::new(),
            game: None,
        })
        .map(|()| Term::var(0).into())
    }

    /// `game(t)`.
    pub(super) fn piles(&mut self, game: &Game) -> Result<Piece> {
        let own = game
            .single()
            .filter(|own| own.rules.is_one_pile() && !game.misere)
            .ok_or_else(not_linear)?;
        let ((pattern, item), make) = (self.item(), Synthesis(&self.span));
        // As in the position itself, an item that is a list is no pile.
        let positional = vec![make.list(vec![item])];
        let value = self.value_of(make.expr(ExprKind::Call(
            make.constant(game.clone().into()).into(),
            Arguments {
                positional,
                named: Vec::new(),
            },
        )));
        self.note(Worth {
            pattern,
            value,
            frame: Frame::new(),
            game: Some(own.id),
        })
        .map(|()| self.piece())
    }
}

impl Lowering<'_> {
    /// `sum(game(x) for x in t)` or `nimsum(f(x) for x in t)`. `None` if this is no loop through the list.
    pub(super) fn fold_of_bag(
        &mut self,
        fold: Fold,
        code: &Comprehension,
        env: &Env,
    ) -> Result<Option<Sym>> {
        let (Some(bag), [Step::For(pattern, source)]) = (&mut self.bag, &code.steps[..]) else {
            return Ok(None);
        };
        if !matches!(source.kind, ExprKind::Local(slot) if matches!(env.symbol(slot), Ok(Sym::Bag)))
        {
            return Ok(None);
        }
        let (value, total) = match fold {
            Fold::Sum => (
                bag.value_of((*code.value).clone()),
                Sym::Position(vec![bag.piece()], false),
            ),
            Fold::Nimsum => (code.value.clone(), Term::var(0).into()),
            _ => return Err(not_linear()),
        };
        bag.note(Worth {
            pattern: pattern.clone(),
            value,
            frame: env.known.clone(),
            game: None,
        })
        .map(|()| Some(total))
    }
}

impl Lowered<(Vec<Case>, Option<Worth>)> {
    /// The cases of a loop whose first variable is such a list, for each value of the nim-sum.
    pub fn over_bag(
        evaluator: Evaluator,
        Loop {
            fold, code, frame, ..
        }: &Loop,
    ) -> Result<Self> {
        let [Step::For(Pattern::Slot(slot, span), _), rest @ ..] = &code.steps[..] else {
            return Err(not_linear());
        };
        Lowering::new(evaluator, 1).finish(|lowering| {
            let (mut env, mut cases) = (Env::new((*frame).clone()), Vec::new());
            env.set(*slot, Sym::Bag);
            (lowering.bag, lowering.each_once) = (
                Some(Bag {
                    stand_in: stand_in()?,
                    worth: None,
                    span: span.clone(),
                }),
                true,
            );
            lowering.walk(rest, false, &mut env, &mut |lowering, env| {
                lowering.cases_of(*fold, &code.value, env, &mut cases)
            })?;
            match cases.iter().all(|case| case.vars.is_empty()) {
                true => Ok((cases, lowering.bag.take().and_then(|bag| bag.worth))),
                false => Err(not_linear()),
            }
        })
    }
}
