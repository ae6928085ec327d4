//! The fields that a `take` may draw on, for a position with a known count of numbers.

use itertools::Itertools;

use crate::budget::Budget;
use crate::error::Result;
use crate::eval::list_index;
use crate::ir::{Expr, Leg, Pile, Rules};

/// The fields that one leg takes from, and the one that it adds to.
#[derive(Clone)]
pub struct Route {
    pub sources: Vec<usize>,
    pub onto: Option<usize>,
}

/// Each choice of a route for every leg that names no pile twice. `index` works out the `i` of `xs[i]`.
pub fn routes(
    legs: &[Leg],
    rules: &Rules,
    arity: usize,
    budget: &Budget,
    index: &mut dyn FnMut(&Expr) -> Result<i64>,
) -> Result<Vec<Vec<Route>>> {
    let list = rules.scalar_count()..arity - usize::from(rules.has_last);
    let mut fields_named = |piles: &[Pile]| -> Result<Vec<usize>> {
        let mut fields = Vec::new();
        for pile in piles {
            match pile {
                Pile::Field(field) => fields.push(*field),
                Pile::AnyItem => fields.extend(list.clone()),
                Pile::Item(item) => fields.push(list.start + list_index(index(item)?, list.len())?),
            }
        }
        Ok(fields)
    };
    let mut each_leg = Vec::new();
    for leg in legs {
        let sources: Vec<Vec<usize>> = leg
            .sources
            .iter()
            .map(|piles| fields_named(piles))
            .try_collect()?;
        let ontos = match &leg.onto {
            Some(_) => fields_named(leg.onto.as_slice())?
                .into_iter()
                .map(Some)
                .collect(),
            None => vec![None],
        };
        let routes = sources
            .into_iter()
            .multi_cartesian_product()
            .cartesian_product(ontos);
        each_leg.push(
            routes
                .map(|(sources, onto)| budget.spend(32).map(|()| Route { sources, onto }))
                .collect::<Result<Vec<_>>>()?,
        );
    }
    let is_allowed = |routes: &Vec<Route>| {
        let sources = || {
            routes
                .iter()
                .flat_map(|route| route.sources.iter().copied())
        };
        sources().all_unique()
            && !routes
                .iter()
                .any(|route| sources().any(|field| Some(field) == route.onto))
    };
    each_leg
        .into_iter()
        .multi_cartesian_product()
        .map(|routes| budget.spend(32).map(|()| routes))
        .filter_ok(is_allowed)
        .collect()
}
