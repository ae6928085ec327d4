//! The endless loops whose numbers were seen to rise for a while, and then taken to rise for ever.
//! An answer that rests on one comes with a warning, and is never called proved.

use std::cell::{Cell, RefCell};

use rustc_hash::FxHashMap;

use crate::error::Error;
use crate::source::Span;

#[derive(Default)]
pub struct Assumptions {
    /// The source of each loop.
    loops: RefCell<Vec<Span>>,
    /// How many of them the user has been told of.
    told: Cell<usize>,
    /// The names whose values were worked out with the help of one of them.
    names: RefCell<FxHashMap<String, Span>>,
    /// Other warnings that running rules has given, each with whether the user has been told of it.
    remarks: RefCell<Vec<(Error, bool)>>,
}

impl Assumptions {
    pub fn is_empty(&self) -> bool {
        self.loops.borrow().is_empty()
    }

    pub fn covers(&self, source: &Span) -> bool {
        self.loops.borrow().contains(source)
    }

    pub fn add(&self, source: &Span) {
        if !self.covers(source) {
            self.loops.borrow_mut().push(source.clone());
        }
    }

    pub fn add_name(&self, name: &str, source: Span) {
        self.names.borrow_mut().insert(name.to_string(), source);
    }

    /// An earlier meaning of the name counts too, since other definitions may have kept it.
    pub fn behind_name(&self, name: &str) -> Option<Span> {
        self.names.borrow().get(name).cloned()
    }

    /// Warns once.
    pub fn remark(&self, warning: Error) {
        let mut remarks = self.remarks.borrow_mut();
        if remarks
            .iter()
            .all(|(known, _)| known.message != warning.message)
        {
            remarks.push((warning, false));
        }
    }

    /// One for each assumption or remark that is new.
    pub fn warnings(&self) -> Vec<Error> {
        let loops = self.loops.borrow();
        let warning = |source: &Span| {
            Error::input("the answer assumes that the numbers of this endless `for` go on rising")
                .at(source)
                .label("they rise as far as they were tried")
                .help("to be sure, and to allow a proof, give it an end, as in `for k in 1..1000`")
        };
        let untold = &loops[self.told.replace(loops.len())..];
        let mut remarks = self.remarks.borrow_mut();
        let remarks = remarks.iter_mut().filter_map(|(remark, is_told)| {
            (!std::mem::replace(is_told, true)).then(|| remark.clone())
        });
        untold.iter().map(warning).chain(remarks).collect()
    }
}

/// Why what rests on this loop is not proved.
pub fn doubt(source: &Span) -> String {
    format!(
        "it assumes that the numbers of the `for` over `{}` ({}) go on rising",
        source.one_line(),
        source.place()
    )
}
