//! The canonical form of each node, depth first on a stack of its own.

use super::nodes::{Node, Nodes, Options};
use crate::budget::Budget;
use crate::canonical::{Algebra, Canonical, Sides, Simple};
use crate::error::{Error, ErrorKind, Result};
use crate::theory::Player;

#[derive(Clone, Default)]
enum Worth {
    #[default]
    Unknown,
    /// On the path from the question, so reaching it again closes a cycle.
    Open,
    /// Of the node as it is stored.
    Known(Canonical),
    Cyclic,
    /// For the reason that `Values::refusal` gives.
    Refused,
}

#[derive(Default)]
pub struct Values {
    /// For each space.
    worths: Vec<Vec<Worth>>,
    refusal: Option<Error>,
}

/// A node whose options are being worked out. They lie at the end of one shared list.
struct Visit {
    node: Node,
    /// The places of Left's first option and of Right's.
    starts: [usize; 2],
    /// The place in `Options::nodes` of the first that may still be unknown.
    next: usize,
}

impl Values {
    #[inline]
    fn worth(&self, node: Node) -> &Worth {
        self.worths
            .get(usize::from(node.space))
            .and_then(|space| space.get(node.index as usize))
            .unwrap_or(const { &Worth::Unknown })
    }

    fn set(&mut self, node: Node, worth: Worth) {
        let (space, index) = (usize::from(node.space), node.index as usize);
        self.worths
            .resize_with(self.worths.len().max(space + 1), Vec::new);
        let space = &mut self.worths[space];
        space.resize_with(space.len().max(index + 1), Worth::default);
        space[index] = worth;
    }

    pub fn is_known(&self, node: Node) -> bool {
        matches!(self.worth(node), Worth::Known(_))
    }

    #[inline]
    pub fn known(&self, node: Node, algebra: &mut Algebra) -> Result<Option<Canonical>> {
        match self.worth(node) {
            Worth::Known(value) if node.is_negated => algebra.negate(value).map(Some),
            Worth::Known(value) => Ok(Some(value.clone())),
            _ => Ok(None),
        }
    }

    /// `None` if play can return to a position.
    pub fn of(
        &mut self,
        node: Node,
        nodes: &mut Nodes,
        budget: &Budget,
    ) -> Result<Option<Canonical>> {
        let mut path = Vec::new();
        let finished = self.work_out(node, &mut path, nodes, budget);
        let is_too_large = |error: &Error| error.kind == ErrorKind::Limit || error.is_overflow();
        let worth = match &finished {
            Ok(()) => Worth::Cyclic,
            Err(error) if is_too_large(error) => {
                self.refusal = Some(error.clone());
                Worth::Refused
            }
            Err(_) => Worth::Unknown,
        };
        // Whatever is still on the path leads to what has stopped the work.
        path.iter()
            .for_each(|visit: &Visit| self.set(visit.node, worth.clone()));
        finished.and_then(|()| Algebra::with(budget, |algebra| self.known(node, algebra)))
    }

    /// Leaves the path empty, unless a cycle is in the way.
    fn work_out(
        &mut self,
        first: Node,
        path: &mut Vec<Visit>,
        nodes: &mut Nodes,
        budget: &Budget,
    ) -> Result<()> {
        let (mut options, mut wanted) = (Options::default(), Some(first));
        loop {
            match wanted.map(|node| {
                (
                    Node {
                        is_negated: false,
                        ..node
                    },
                    self.worth(node),
                )
            }) {
                Some((_, Worth::Known(_))) => {}
                Some((_, Worth::Open | Worth::Cyclic)) => return Ok(()),
                Some((_, Worth::Refused)) => {
                    return Err(self.refusal.clone().expect("a refusal is kept"));
                }
                Some((node, Worth::Unknown)) if let Some(given) = nodes.given_value(node) => {
                    self.set(node, Worth::Known(given.clone()))
                }
                Some((node, Worth::Unknown)) => {
                    let (next, left) = (options.nodes.len(), options.ends.len());
                    nodes.add_options(node, Player::Left, &mut options, budget)?;
                    budget.push(
                        path,
                        Visit {
                            node,
                            starts: [left, options.ends.len()],
                            next,
                        },
                    )?;
                    self.set(node, Worth::Open);
                    nodes.add_options(node, Player::Right, &mut options, budget)?;
                }
                None => {
                    let Visit { node, starts, .. } = path[path.len() - 1];
                    let value =
                        Algebra::with(budget, |algebra| self.form(&options, starts, algebra))?;
                    self.set(node, Worth::Known(value));
                    options.truncate(starts[0]);
                    path.pop();
                }
            }
            let Some(visit) = path.last_mut() else {
                return Ok(());
            };
            visit.next += options.nodes[visit.next..]
                .iter()
                .take_while(|&&node| self.is_known(node))
                .count();
            wanted = options.nodes.get(visit.next).copied();
        }
    }

    /// Every node of the options must be known.
    fn form(
        &self,
        options: &Options,
        [left, right]: [usize; 2],
        algebra: &mut Algebra,
    ) -> Result<Canonical> {
        let mut sides: Sides = [
            Vec::with_capacity(right - left),
            Vec::with_capacity(options.ends.len() - right),
        ];
        for place in left..options.ends.len() {
            let mut total = None;
            for &node in options.sum(place) {
                let value = self.known(node, algebra)?.expect("it has been worked out");
                total = Some(total.map_or(Ok(value.clone()), |total| algebra.add(&total, &value))?);
            }
            sides[usize::from(place >= right)]
                .push(total.unwrap_or_else(|| algebra.simple(Simple::default())));
        }
        algebra.form(sides)
    }
}
