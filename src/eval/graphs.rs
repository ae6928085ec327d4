//! The built-in functions of graphs.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::Evaluator;
use super::builtins::{Call, fitting};
use crate::error::{Error, Result};
use crate::ir::{Edge, Graph, Set, Value};
use crate::theory::Player;

/// The first argument, once a pass through it is paid for.
fn graph_of<'c>(evaluator: &Evaluator, call: &'c Call) -> Result<&'c Graph> {
    let graph = call.values[0].graph()?;
    evaluator
        .budget
        .spend(16 + 2 * graph.size() as u64)
        .map(|()| &**graph)
}

/// The ends in the order in which they are written, and the owner.
fn written_edge(evaluator: &mut Evaluator, edge: &Value) -> Result<([i64; 2], Option<Player>)> {
    let items = edge
        .is_collection()
        .then(|| evaluator.items(edge))
        .transpose()?;
    match &items.unwrap_or_default()[..] {
        [a, b] => Ok(([a.int()?, b.int()?], None)),
        [a, b, owner] if let Ok(owner) = owner.player() => Ok(([a.int()?, b.int()?], Some(owner))),
        _ => Err(edge
            .mismatch("an edge")
            .help("an edge is a pair of vertices, as in `(1, 2)`, or with an owner `(1, 2, L)`")),
    }
}

fn vertex_set(vertices: impl Iterator<Item = i64>) -> Value {
    Set::of(vertices.map(Value::Int).collect()).into()
}

pub fn graph(evaluator: &mut Evaluator, call: &Call) -> Result<Value> {
    let vertices = evaluator.whole_numbers(&call.values[0])?;
    let pairs: Vec<([i64; 2], Option<Player>)> = evaluator
        .items(&call.values[1])?
        .iter()
        .map(|pair| written_edge(evaluator, pair))
        .try_collect()?;
    let written: FxHashSet<_> = pairs.iter().collect();
    if let Some(([a, b], _)) = pairs
        .iter()
        .find(|&&([a, b], owner)| a < b && written.contains(&([b, a], owner)))
    {
        return Err(Error::input(format!(
            "both ({a}, {b}) and ({b}, {a}) are listed, which could mean one edge or two"
        ))
        .help(
            "for one edge keep one order, as with `if u < v`; for two, list the same pair twice",
        ));
    }
    evaluator
        .budget
        .spend(16 * (vertices.len() + pairs.len()) as u64)?;
    Graph::new(
        vertices,
        pairs
            .iter()
            .map(|&(ends, owner)| Edge::new(ends, owner))
            .collect(),
    )
    .map(Value::from)
}

/// Of a graph to play on, a set; of a game on arrows, its positions.
pub fn vertices(evaluator: &mut Evaluator, call: &Call) -> Result<Value> {
    match &call.values[0] {
        game @ (Value::Game(_) | Value::Family(..)) => Ok(evaluator
            .vertices(game.game()?)?
            .into_iter()
            .map(Value::from)
            .collect_vec()
            .into()),
        _ => Ok(vertex_set(
            graph_of(evaluator, call)?.vertices().iter().copied(),
        )),
    }
}

pub fn edges(evaluator: &mut Evaluator, call: &Call) -> Result<Value> {
    let player = call.values.get(1).map(Value::player).transpose()?;
    let is_open = |edge: &&Edge| {
        edge.owner
            .zip(player)
            .is_none_or(|(owner, player)| owner == player)
    };
    let written = |edge: &Edge| {
        Value::from(
            edge.ends
                .map(Value::Int)
                .into_iter()
                .chain(edge.owner.map(Value::from))
                .collect_vec(),
        )
    };
    Ok(graph_of(evaluator, call)?
        .edges()
        .iter()
        .filter(is_open)
        .map(written)
        .collect_vec()
        .into())
}

pub fn neighbours(evaluator: &mut Evaluator, call: &Call) -> Result<Value> {
    match &call.values[0] {
        Value::Board(board) => super::boards::neighbours(board, &call.values[1]),
        Value::Graph(_) => Ok(vertex_set(
            graph_of(evaluator, call)?.far_ends(call.int(1)?)?,
        )),
        other => Err(other.mismatch("a graph or a board")),
    }
}

pub fn degree(evaluator: &mut Evaluator, call: &Call) -> Result<Value> {
    fitting(graph_of(evaluator, call)?.far_ends(call.int(1)?)?.count())
}

pub fn delete(evaluator: &mut Evaluator, call: &Call) -> Result<Value> {
    let (graph, mut deleted) = (graph_of(evaluator, call)?, Vec::new());
    for value in &call.values[1..] {
        match value {
            Value::Set(_) => deleted.extend(evaluator.whole_numbers(value)?),
            Value::List(_) => {
                return Err(Error::input(format!("{} could be an edge or some vertices", value.brief()))
                    .help("`cut(G, e)` removes an edge; `delete(G, u, v)` or `delete(G, {u, v})` removes vertices"));
            }
            vertex => deleted.push(vertex.int()?),
        }
    }
    deleted
        .iter()
        .try_for_each(|&vertex| graph.place(vertex).map(drop))?;
    deleted.sort_unstable();
    Ok(graph
        .keeping(|vertex| deleted.binary_search(&vertex).is_err())
        .into())
}

pub fn cut(evaluator: &mut Evaluator, call: &Call) -> Result<Value> {
    let (ends, owner) = written_edge(evaluator, &call.values[1])?;
    graph_of(evaluator, call)?
        .cut(Edge::new(ends, owner))
        .map(Value::from)
}

pub fn component(evaluator: &mut Evaluator, call: &Call) -> Result<Value> {
    let (graph, vertex) = (graph_of(evaluator, call)?, call.int(1)?);
    graph.place(vertex)?;
    let own = graph
        .components()
        .into_iter()
        .find(|piece| piece.vertices().binary_search(&vertex).is_ok());
    Ok(own.unwrap_or_default().into())
}

pub fn components(evaluator: &mut Evaluator, call: &Call) -> Result<Value> {
    Ok(graph_of(evaluator, call)?
        .components()
        .into_iter()
        .map(Value::from)
        .collect_vec()
        .into())
}
