//! A graph to play on: whole numbers as vertices, and edges that have no direction.

use std::fmt;

use itertools::Itertools;

use crate::error::{Error, Result};
use crate::groups::Groups;
use crate::limits;
use crate::theory::Player;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Edge {
    /// The smaller comes first.
    pub ends: [i64; 2],
    pub owner: Option<Player>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Graph {
    /// Rising.
    vertices: Box<[i64]>,
    /// Rising, with one for each copy.
    edges: Box<[Edge]>,
}

impl Edge {
    pub fn new([a, b]: [i64; 2], owner: Option<Player>) -> Edge {
        Edge {
            ends: [a.min(b), a.max(b)],
            owner,
        }
    }
}

impl fmt::Display for Edge {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} {} {}",
            self.ends[0],
            Player::joint(self.owner),
            self.ends[1]
        )
    }
}

impl Graph {
    pub fn new(mut vertices: Vec<i64>, mut edges: Vec<Edge>) -> Result<Graph> {
        vertices.sort_unstable();
        vertices.dedup();
        edges.sort_unstable();
        if vertices.len() + edges.len() > limits::GRAPH_SIZE {
            return Err(Error::limit(format!(
                "a graph may have at most {} vertices and edges",
                limits::GRAPH_SIZE
            )));
        }
        let graph = Graph {
            vertices: vertices.into(),
            edges: edges.into(),
        };
        graph
            .edges
            .iter()
            .flat_map(|edge| edge.ends)
            .try_for_each(|end| graph.place(end).map(drop))?;
        Ok(graph)
    }

    pub fn vertices(&self) -> &[i64] {
        &self.vertices
    }

    pub fn edges(&self) -> &[Edge] {
        &self.edges
    }

    pub fn size(&self) -> usize {
        self.vertices.len() + self.edges.len()
    }

    /// Its place among the vertices.
    pub fn place(&self, vertex: i64) -> Result<usize> {
        self.vertices.binary_search(&vertex).map_err(|_| {
            Error::input(format!("this graph has no vertex {vertex}"))
                .help("`v in vertices(G)` tests for one")
        })
    }

    /// Each edge, as the places of its ends.
    pub fn links(&self) -> impl Iterator<Item = [usize; 2]> {
        self.edges.iter().map(|edge| {
            edge.ends
                .map(|end| self.vertices.partition_point(|&vertex| vertex < end))
        })
    }

    /// The far end of each edge at a vertex. A loop gives two.
    pub fn far_ends(&self, vertex: i64) -> Result<impl Iterator<Item = i64>> {
        self.place(vertex)?;
        let both_ways = self
            .edges
            .iter()
            .flat_map(|&Edge { ends: [a, b], .. }| [[a, b], [b, a]]);
        Ok(both_ways
            .filter(move |[near, _]| *near == vertex)
            .map(|[_, far]| far))
    }

    pub fn keeping(&self, is_kept: impl Fn(i64) -> bool) -> Graph {
        Graph {
            vertices: self
                .vertices
                .iter()
                .copied()
                .filter(|&vertex| is_kept(vertex))
                .collect(),
            edges: self
                .edges
                .iter()
                .copied()
                .filter(|edge| edge.ends.iter().all(|&end| is_kept(end)))
                .collect(),
        }
    }

    /// The place of an edge. Its owner may be left out, unless that leaves a choice.
    pub fn find(&self, wanted: Edge) -> Result<usize> {
        self.edges.binary_search(&wanted).or_else(|place| {
            let between = self.edges[place..]
                .iter()
                .take_while(|edge| edge.ends == wanted.ends && wanted.owner.is_none());
            between.dedup().exactly_one().map(|_| place).map_err(|_| {
                Error::input(format!("this graph has no edge {wanted}"))
                    .help("`edges(G)` lists them")
            })
        })
    }

    pub fn cut(&self, cut: Edge) -> Result<Graph> {
        let place = self.find(cut)?;
        Ok(Graph {
            vertices: self.vertices.clone(),
            edges: [&self.edges[..place], &self.edges[place + 1..]]
                .concat()
                .into(),
        })
    }

    /// In the order of their least vertices.
    pub fn components(&self) -> Vec<Graph> {
        let mut groups = Groups::new(self.vertices.len());
        self.links().for_each(|ends| groups.join(ends));
        let vertices = self
            .vertices
            .iter()
            .enumerate()
            .map(|(place, &vertex)| (place, Ok(vertex)));
        let edges = self
            .links()
            .zip(&self.edges)
            .map(|([end, _], &edge)| (end, Err(edge)));
        let component = |members: Vec<std::result::Result<i64, Edge>>| {
            let (vertices, edges): (Vec<_>, Vec<_>) = members.into_iter().partition_result();
            Graph {
                vertices: vertices.into(),
                edges: edges.into(),
            }
        };
        groups
            .sort(vertices.chain(edges))
            .into_iter()
            .map(component)
            .collect()
    }

    /// The same shape on the vertices from 1. `order` lists the old vertices' places.
    pub fn renamed(&self, order: &[usize]) -> Graph {
        let mut names = vec![0; order.len()];
        order
            .iter()
            .zip(1..)
            .for_each(|(&place, name)| names[place] = name);
        Graph {
            vertices: (1..=order.len() as i64).collect(),
            edges: self
                .links()
                .zip(&self.edges)
                .map(|(ends, edge)| Edge::new(ends.map(|end| names[end]), edge.owner))
                .sorted()
                .collect(),
        }
    }
}

impl fmt::Display for Graph {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Each is its first vertex, and its text.
        let mut trails: Vec<(i64, String)> = Vec::new();
        let mut by_end = rustc_hash::FxHashMap::<i64, Vec<usize>>::default();
        for &Edge {
            ends: [a, b],
            owner,
        } in &self.edges
        {
            let trail = by_end.entry(a).or_default().pop().unwrap_or_else(|| {
                trails.push((a, a.to_string()));
                trails.len() - 1
            });
            trails[trail].1 += &format!(" {} {b}", Player::joint(owner));
            by_end.entry(b).or_default().push(trail);
        }
        trails.extend(
            self.vertices
                .iter()
                .filter(|vertex| !by_end.contains_key(vertex))
                .map(|&vertex| (vertex, vertex.to_string())),
        );
        trails.sort_by_key(|trail| trail.0);
        match trails.is_empty() {
            true => write!(f, "graph {{}}"),
            false => write!(
                f,
                "graph {{ {} }}",
                trails.iter().map(|trail| &trail.1).format("; ")
            ),
        }
    }
}
