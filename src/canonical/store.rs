//! Every value that a thread holds, with what has been worked out about them.
//!
//! It belongs to the thread and not to a session, so that values can be compared and printed with no context.

use std::cell::RefCell;
use std::hash::BuildHasher;
use std::rc::Rc;

use hashbrown::HashTable;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Canonical, Dyadic, Node, Shape};
use crate::budget::Budget;
use crate::error::Result;

#[derive(Default)]
pub(super) struct Store {
    values: HashTable<Canonical>,
    next_id: u64,
    /// By two ids: whether the first is at most the second.
    pub orders: FxHashMap<(u64, u64), bool>,
    pub sums: FxHashMap<(u64, u64), Canonical>,
    pub negatives: FxHashMap<u64, Canonical>,
}

thread_local! {
    static STORE: RefCell<Store> = RefCell::default();
}

/// `work` must not print or make a value by any other way.
pub(super) fn with<T>(work: impl FnOnce(&mut Store) -> T) -> T {
    STORE.with_borrow_mut(work)
}

/// Forgets all sums and comparisons, and the values that nothing else holds.
pub fn release_unused() {
    // A session may be dropped as its thread ends, after the store.
    let _ = STORE.try_with(|store| {
        let store = &mut *store.borrow_mut();
        let fresh = Store {
            next_id: store.next_id,
            ..Store::default()
        };
        let old = std::mem::replace(store, fresh).values;
        // A value is younger than its options, so it lets go of them before their turn.
        for value in old
            .into_iter()
            .sorted_unstable_by_key(|value| std::cmp::Reverse(value.0.id))
        {
            if value.holders() > 0 {
                store.insert(value);
            }
        }
    });
}

fn hash(shape: &Shape) -> u64 {
    FxBuildHasher.hash_one(shape)
}

impl Store {
    pub fn find(&self, shape: &Shape) -> Option<Canonical> {
        self.values
            .find(hash(shape), |known| known.0.shape == *shape)
            .cloned()
    }

    /// A value that is not stored, and so need not be canonical. It must not be equal to a number, unless it is simple.
    pub fn draft(&mut self, shape: Shape) -> Canonical {
        let (stops, depth, largest_star) = match &shape {
            Shape::Simple(simple) => ([simple.number; 2], 0, simple.star | 1),
            Shape::Braces([left, right]) => {
                let all = || left.iter().chain(right).map(|option| &option.0);
                let stops = [
                    left.iter().map(|option| option.0.stops[1]).max(),
                    right.iter().map(|option| option.0.stops[0]).min(),
                ];
                (
                    stops.map(|stop| stop.unwrap_or(Dyadic::ZERO)),
                    all().map(|option| option.depth + 1).max().unwrap_or(0),
                    all()
                        .map(|option| option.largest_star.saturating_add(1))
                        .max()
                        .unwrap_or(0),
                )
            }
        };
        self.next_id += 1;
        Canonical(Rc::new(Node {
            id: self.next_id - 1,
            shape,
            stops,
            depth,
            largest_star,
        }))
    }

    /// The shape must be canonical.
    pub fn intern(&mut self, shape: Shape) -> Canonical {
        self.find(&shape).unwrap_or_else(|| {
            let value = self.draft(shape);
            self.insert(value.clone());
            value
        })
    }

    pub fn insert(&mut self, value: Canonical) {
        self.values
            .insert_unique(hash(&value.0.shape), value, |known| hash(&known.0.shape));
    }

    /// Fails unless one more of anything would fit.
    pub fn make_room(&self, budget: &Budget) -> Result<()> {
        budget.before_insert(self.values.len(), self.values.capacity(), size_of::<Node>())?;
        budget.before_insert(self.orders.len(), self.orders.capacity(), 24)?;
        budget.before_insert(self.sums.len(), self.sums.capacity(), 24)
    }
}
