//! The `formula` statement: what it is asked about, and what was found.

use super::Engine;
use crate::effort;
use crate::error::{Error, ErrorKind, Result};
use crate::eval::Evaluator;
use crate::ir::{Game, Proposition};
use crate::linear::{
    Cond, Lowered, Piece, Term, {self},
};
use crate::prove::{Findings, Goal};

pub struct FormulaReport {
    /// The game, or the position as it was written.
    pub subject: String,
    pub names: Vec<String>,
    /// For `prove` lines, the position. Otherwise the lines are claims.
    pub position: Option<String>,
    /// The formulas are about opening positions only.
    pub is_opening: bool,
    pub findings: Findings,
    /// What ended the search early.
    pub stop: Option<Error>,
}

impl Engine {
    pub fn formula_for_game(&mut self, game: &Game) -> Result<FormulaReport> {
        let instance = game
            .single()
            .filter(|only| !only.rules.has_list() && only.rules.layout.is_numeric())
            .ok_or_else(|| match game.vertices() {
                Some(_) => Error::input(format!("`{game}` is a graph, so it has no formula"))
                    .help("`table` gives the value of each vertex"),
                None => Error::input(format!(
                    "say which positions of `{game}` the formula is for"
                ))
                .help(
                    "give each pile a name, as in `formula staircase(a, b, c)` or `formula nim(a) \
                     + kayles(b)`",
                ),
            })?;
        let (rules, declared) = (&instance.rules, instance.rules.fields.len());
        let opening = |var: u32| (var as usize == declared && rules.has_last()).then(Term::default);
        let arity = declared + rules.layout.hidden();
        let legal = self
            .solver
            .form(instance, arity, &self.budget)?
            .legal
            .as_ref()
            .map(|legal| legal.substitute(&opening));
        let names: Vec<String> = rules
            .fields
            .iter()
            .map(|field| field.name.clone())
            .collect();
        let goal = Goal {
            names,
            pieces: vec![Piece::generic(instance, arity).substitute(&opening)],
            misere: game.misere,
            legal,
        };
        // A claim inside the game would be about its own kind of play.
        let position =
            (game.misere != rules.misere).then(|| format!("{game}({})", goal.names.join(", ")));
        self.formula(goal, game.to_string(), position, rules.has_last())
    }

    /// `position` is an expression for a position, in which some names range.
    pub fn formula_for_position(&mut self, position: &Proposition) -> Result<FormulaReport> {
        let (budget, span) = (self.budget.clone(), &position.condition.span);
        let lowered = linear::linear(&budget, || {
            Lowered::position(Evaluator::new(&budget, Some(self)), position)
        })?;
        let Some(Lowered {
            content: (pieces, misere),
            illegal,
            ..
        }) = lowered
            .ok()
            .filter(|lowered| lowered.fault == Cond::Const(false))
        else {
            // Trying one case gives the better message, if the position is simply miswritten.
            let mut frame =
                super::Statement::Prove(position).frame(&vec![0; position.unknowns.len()]);
            let tried = self.evaluate(|evaluator| evaluator.eval(&position.condition, &mut frame));
            return Err(tried
                .err()
                .filter(|error| error.kind != ErrorKind::Illegal)
                .unwrap_or_else(|| {
                    Error::input(
                        "`formula` needs a game, or a position whose piles are sums of whole \
                         multiples of names",
                    )
                    .at(span)
                    .help("write `formula nim(a, b, c)` or `formula wythoff(x, 2*x + 1)`")
                }));
        };
        let names = position
            .unknowns
            .iter()
            .map(|(name, _)| name.clone())
            .collect();
        self.formula(
            Goal {
                names,
                pieces,
                misere,
                legal: Some(!illegal),
            },
            span.one_line(),
            Some(span.one_line()),
            false,
        )
    }

    fn formula(
        &mut self,
        goal: Goal,
        subject: String,
        position: Option<String>,
        is_opening: bool,
    ) -> Result<FormulaReport> {
        let mut findings = Findings::default();
        let stop = match self.inquire(effort::FORMULA, |inquiry| {
            inquiry.find_formulas(&goal, &mut findings)
        }) {
            Err(error) if error.is_fault() || error.kind == ErrorKind::Effort => return Err(error),
            Ok(None) => Some(Error::limit("the search used up its budget")),
            other => other.err(),
        };
        Ok(FormulaReport {
            subject,
            names: goal.names,
            position,
            is_opening,
            findings,
            stop,
        })
    }
}
