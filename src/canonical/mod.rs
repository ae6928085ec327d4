//! The values of partizan games, in canonical form. Nothing here knows of rules or positions.
//!
//! Each value exists once on a thread, so equal values are the same allocation.

mod algebra;
mod display;
mod dyadic;
mod simple;
mod simplification;
mod store;
mod thermograph;

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

pub use algebra::Algebra;
pub use dyadic::Dyadic;
pub use simple::Simple;
pub use simplification::Simplification;
pub use store::release_unused;

#[derive(Clone)]
pub struct Canonical(Rc<Node>);

/// Left's options, and then Right's.
pub type Sides = [Vec<Canonical>; 2];

struct Node {
    /// No two nodes ever have the same, so a cache can outlive a node.
    id: u64,
    shape: Shape,
    /// Left's and Right's. They settle most comparisons at once.
    stops: [Dyadic; 2],
    /// How many braces deep it is written.
    depth: usize,
    /// No position in it is a nimber above this, so all larger nimbers compare alike with it.
    largest_star: i64,
}

#[derive(PartialEq, Eq, Hash)]
enum Shape {
    Simple(Simple),
    /// Each side is sorted, and not empty.
    Braces([Box<[Canonical]>; 2]),
}

impl From<Simple> for Canonical {
    fn from(simple: Simple) -> Canonical {
        store::with(|store| store.intern(Shape::Simple(simple)))
    }
}

impl Canonical {
    pub fn simple(&self) -> Option<Simple> {
        match self.0.shape {
            Shape::Simple(simple) => Some(simple),
            Shape::Braces(_) => None,
        }
    }

    pub fn number(&self) -> Option<Dyadic> {
        self.simple()
            .filter(|simple| simple.is_number())
            .map(|simple| simple.number)
    }

    pub fn is_zero(&self) -> bool {
        self.number() == Some(Dyadic::ZERO)
    }

    pub fn stops(&self) -> [Dyadic; 2] {
        self.0.stops
    }

    pub fn depth(&self) -> usize {
        self.0.depth
    }

    /// How many hold it, apart from the thread's store.
    pub fn holders(&self) -> usize {
        Rc::strong_count(&self.0) - 1
    }
}

impl PartialEq for Canonical {
    fn eq(&self, other: &Canonical) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Canonical {}

impl Hash for Canonical {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.id.hash(state);
    }
}

/// The order in which options are written. It is not the order of games, and never depends on what was met first.
impl Ord for Canonical {
    fn cmp(&self, other: &Canonical) -> Ordering {
        let (mut one, mut other) = (self, other);
        loop {
            let (own, others) = match (&one.0.shape, &other.0.shape) {
                (Shape::Simple(a), Shape::Simple(b)) => {
                    let key = |simple: &Simple| {
                        (simple.number, simple.ups.abs(), -simple.ups, simple.star)
                    };
                    return key(a).cmp(&key(b));
                }
                (Shape::Braces(own), Shape::Braces(others)) => (own, others),
                _ => return one.depth().cmp(&other.depth()),
            };
            let key = |value: &Canonical, sides: &[Box<[Canonical]>; 2]| {
                (
                    value.depth(),
                    value.stops(),
                    sides.each_ref().map(|side| side.len()),
                )
            };
            let mut pairs = own.iter().flatten().zip(others.iter().flatten());
            match (
                key(one, own).cmp(&key(other, others)),
                pairs.find(|(a, b)| a != b),
            ) {
                (Ordering::Equal, Some(first_to_differ)) => (one, other) = first_to_differ,
                (order, _) => return order,
            }
        }
    }
}

impl PartialOrd for Canonical {
    fn partial_cmp(&self, other: &Canonical) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// A long chain of options is freed in a loop, as recursion could overflow the stack.
impl Drop for Node {
    fn drop(&mut self) {
        let options = |node: &mut Node| match std::mem::replace(
            &mut node.shape,
            Shape::Simple(Simple::default()),
        ) {
            Shape::Braces(sides) => sides.into_iter().flatten().collect(),
            Shape::Simple(_) => Vec::new(),
        };
        let mut pending: Vec<Canonical> = options(self);
        while let Some(Canonical(node)) = pending.pop() {
            pending.extend(Rc::into_inner(node).iter_mut().flat_map(options));
        }
    }
}
