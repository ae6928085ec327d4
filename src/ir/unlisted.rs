//! Tuples, subsets, multisets and partitions, as what they are made from.

use std::cell::OnceCell;
use std::fmt;
use std::rc::Rc;

use itertools::Itertools;

use super::Value;

pub struct Unlisted {
    pub arrangement: Arrangement,
    /// The list, once something has needed it.
    pub built: OnceCell<Value>,
}

/// Each source is a finite collection.
pub enum Arrangement {
    /// One member of each.
    Product(Vec<Value>),
    Picks(Value, Picking),
    Partitions(i64),
}

/// A way to pick members of one collection, with how many. No count is negative.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Picking {
    Tuples(i64),
    Multisets(i64),
    Subsets(i64),
    AllSubsets,
}

impl Arrangement {
    pub fn sources(&self) -> &[Value] {
        match self {
            Arrangement::Product(factors) => factors,
            Arrangement::Picks(source, _) => std::slice::from_ref(source),
            Arrangement::Partitions(_) => &[],
        }
    }
}

impl From<Arrangement> for Value {
    fn from(arrangement: Arrangement) -> Value {
        Value::Unlisted(Rc::new(Unlisted {
            arrangement,
            built: OnceCell::new(),
        }))
    }
}

impl fmt::Display for Arrangement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Arrangement::Product(factors) => write!(
                f,
                "tuples([{}])",
                factors
                    .iter()
                    .map(|factor| format!("({factor})"))
                    .format(", ")
            ),
            Arrangement::Picks(source, Picking::Tuples(count)) => {
                write!(f, "tuples({source}, {count})")
            }
            Arrangement::Picks(source, Picking::Multisets(count)) => {
                write!(f, "multisets({source}, {count})")
            }
            Arrangement::Picks(source, Picking::Subsets(count)) => {
                write!(f, "subsets({source}, {count})")
            }
            Arrangement::Picks(source, Picking::AllSubsets) => write!(f, "subsets({source})"),
            Arrangement::Partitions(total) => write!(f, "partitions({total})"),
        }
    }
}
