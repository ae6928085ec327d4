//! For unit tests: games from text, and a plain search that uses only the evaluator.

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use crate::budget::Budget;
use crate::compile::{Catalogue, Compiler, Header, Scope, Siblings};
use crate::error::Result;
use crate::eval::{Evaluator, GO_ON};
use crate::ir::{Family, Instance, Part};
use crate::syntax;
use crate::syntax::ast::StatementKind;

/// From a `game` statement or a code.
pub fn try_game(text: &str) -> Result<Rc<Instance>> {
    let statement = syntax::parse("test", text, &|_| false)?.remove(0);
    let (scope, siblings) = (
        Scope::new(Rc::new(Catalogue::default())),
        Siblings::default(),
    );
    let value = match &statement.kind {
        StatementKind::Game(game) => {
            let (family, clauses) = (
                Family::new("t"),
                game.clauses.iter().map(|clause| (&scope, clause)),
            );
            Compiler::new(&scope, &siblings).game(
                &family,
                Header::of(game, &statement),
                &clauses.collect::<Vec<_>>(),
            )?;
            family.value()?
        }
        _ => scope.catalogue.code(&statement.span)?,
    };
    Ok(value.game()?.members[0].clone())
}

#[track_caller]
pub fn game(text: &str) -> Rc<Instance> {
    try_game(text).unwrap_or_else(|error| panic!("{text}: {}", error.message))
}

/// Each option, as the numbers of its parts.
pub fn options(part: &Part, budget: &Budget) -> Result<BTreeSet<Vec<Vec<i64>>>> {
    let mut options = BTreeSet::new();
    let _ = Evaluator::for_rules(budget).each_move(part, &mut |option| {
        options.insert(
            option
                .result
                .iter()
                .map(|part| part.fields.to_vec())
                .collect(),
        );
        GO_ON
    })?;
    Ok(options)
}

/// Values by mex. Positions should be asked about in rising order, since it recurses.
pub struct Plain {
    game: Rc<Instance>,
    values: HashMap<Vec<i64>, u32, rustc_hash::FxBuildHasher>,
}

impl Plain {
    pub fn new(game: &Rc<Instance>) -> Plain {
        Plain {
            game: game.clone(),
            values: HashMap::default(),
        }
    }

    pub fn value(&mut self, fields: &[i64]) -> u32 {
        if let Some(&known) = self.values.get(fields) {
            return known;
        }
        let (mut seen, part) = (Vec::new(), Part::new(&self.game, fields));
        let visited = Evaluator::for_rules(&Budget::default()).each_move(&part, &mut |option| {
            let sum = option
                .result
                .iter()
                .map(|part| self.value(&part.fields))
                .reduce(|a, b| a ^ b);
            seen.push(sum.unwrap_or(part.game.rules.misere.into()));
            GO_ON
        });
        assert!(visited.is_ok());
        seen.sort_unstable();
        let value = if seen.is_empty() {
            self.game.rules.misere.into()
        } else {
            seen.iter()
                .fold(0, |least, &value| least + u32::from(value == least))
        };
        self.values.insert(fields.to_vec(), value);
        value
    }
}
