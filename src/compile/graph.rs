//! A `graph` statement as a game whose one field is a vertex.

use std::rc::Rc;

use indexmap::IndexSet;
use itertools::Itertools;

use crate::budget::Budget;
use crate::error::Result;
use crate::ir::Synthesis;
use crate::ir::{
    Clause, ClauseStep, Declared, FIRST_FREE_SLOT, Family, Layout, Pattern, Rules, Step, Target,
    Value, Wording,
};
use crate::operators::{Arithmetic, FieldKind};
use crate::source::Span;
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
        arrows[tail].push(Value::Int(head as i64));
    }
    let vertex = Declared {
        name: "vertex".to_string(),
        slot: FIRST_FREE_SLOT,
        kind: FieldKind::Number,
        takes_rest: false,
        default: None,
    };
    let (text, notes) = (
        statement.span.text().to_string(),
        super::game::documentation(&statement.notes),
    );
    family.define(Rules {
        layout: Layout::Vertex(vertices),
        clauses: vec![along_arrows(arrows, &statement.span)],
        ..Rules::new(Vec::new(), vec![vertex], text, notes)
    });
    Ok(())
}

/// `arrows` has the heads for each tail, all as places in the list of vertices.
fn along_arrows(arrows: Vec<Vec<Value>>, span: &Span) -> Clause {
    let (make, tail, head) = (Synthesis(span), FIRST_FREE_SLOT, FIRST_FREE_SLOT + 1);
    let arrows = make.constant(arrows.into_iter().map(Value::from).collect_vec().into());
    let heads = make.item(
        arrows,
        make.arithmetic(make.local(tail), Arithmetic::Add, make.int(1)),
    );
    let each_head = Step::For(Pattern::Slot(head, span.clone()), Rc::new(heads));
    Clause {
        owner: None,
        steps: vec![ClauseStep::Plain(each_head)],
        target: Target::Numbers(vec![make.local(head)]),
        wording: Wording::Variables(Vec::new()),
        called: None,
        span: span.clone(),
    }
}

fn vertex_value(vertex: &ast::Expr) -> Value {
    match vertex.kind {
        ast::ExprKind::Number(number) => Value::Int(number),
        _ => named_vertex(vertex.span.text()),
    }
}

pub(super) fn named_vertex(name: &str) -> Value {
    Outcome::from_name(name)
        .filter(|outcome| outcome.player().is_none())
        .map_or_else(|| Value::Vertex(Rc::new(name.to_string())), Value::Outcome)
}
