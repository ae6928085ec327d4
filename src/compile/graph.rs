//! A `graph` statement as a game whose one field is a vertex.

use std::rc::Rc;

use indexmap::IndexSet;
use itertools::Itertools;

use crate::budget::Budget;
use crate::error::Result;
use crate::ir::{Declared, FIRST_FREE_SLOT, Family, Graph, Rules, Value};
use crate::syntax::ast;
use crate::theory::Outcome;

pub fn compile_graph(
    family: &Family,
    graph: &ast::Graph,
    statement: &ast::Statement,
    budget: &Budget,
) -> Result<()> {
    let mut vertices = IndexSet::new();
    let mut pairs = Vec::new();
    for line in &graph.lines {
        let mut index_of = |vertex: &ast::Expr| vertices.insert_full(vertex_value(vertex)).0;
        let groups: Vec<Vec<usize>> = line
            .iter()
            .map(|group| group.iter().map(&mut index_of).collect())
            .collect();
        for (tails, heads) in groups.iter().tuple_windows() {
            budget.spend(16 * (tails.len() * heads.len()) as u64)?;
            budget.reserve(96 * tails.len() * heads.len())?;
            pairs.extend(
                tails
                    .iter()
                    .copied()
                    .cartesian_product(heads.iter().copied()),
            );
        }
    }
    let mut arrows = vec![Vec::new(); vertices.len()];
    for (tail, head) in pairs.into_iter().unique() {
        budget.spend(32)?;
        arrows[tail].push(head);
    }
    family.define(Rules {
        parameters: Vec::new(),
        fields: vec![Declared {
            name: "vertex".to_string(),
            slot: FIRST_FREE_SLOT,
            takes_rest: false,
            default: None,
        }],
        has_last: false,
        misere: false,
        clauses: Vec::new(),
        requires: Vec::new(),
        ends: Vec::new(),
        start: None,
        claims: Vec::new(),
        graph: Some(Graph { vertices, arrows }),
        text: statement.span.text().to_string(),
        notes: super::game::documentation(&statement.notes),
    });
    Ok(())
}

fn vertex_value(vertex: &ast::Expr) -> Value {
    match vertex.kind {
        ast::ExprKind::Number(number) => Value::Int(number),
        _ => named_vertex(vertex.span.text()),
    }
}

pub(super) fn named_vertex(name: &str) -> Value {
    Outcome::from_name(name)
        .map_or_else(|| Value::Vertex(Rc::new(name.to_string())), Value::Outcome)
}
