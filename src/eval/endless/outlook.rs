//! What the form of an endless loop says about its rounds that are still to come.

use super::bounds::Bounds;
use super::form::{Knowledge, Reader, joined};
use super::polynomial::Polynomial;
use crate::budget::Budget;
use crate::effort;
use crate::error::Result;
use crate::eval::Frame;
use crate::ir::{Expr, LAST_SLOT, Pattern, Rules, Set, Step};
use crate::source::Span;

/// An endless `for`, and the numbers that each of its rounds gives.
pub struct Course<'c> {
    pub pattern: &'c Pattern,
    pub source: &'c Set,
    /// The `for` and `if` parts after it.
    pub inner: &'c [Step],
    /// A set's value, or the amounts of each leg of a `take`. Each group is one track, and if there
    /// are several, their total is a further one.
    pub groups: &'c [&'c [Expr]],
    pub span: &'c Span,
}

/// What is sure about one track, in some round and all later ones.
#[derive(Clone, Copy, Default)]
pub struct Outlook {
    /// No number is below this.
    pub floor: Option<i128>,
    /// The numbers pass every limit in the end.
    pub grows: bool,
    /// No later round gives a number below the least of an earlier one.
    pub never_falls: bool,
}

impl Outlook {
    fn of(numbers: &Bounds, reader: &Reader) -> Outlook {
        let lowest = reader.lowest(numbers);
        let least = lowest.as_ref().and_then(Polynomial::least);
        Outlook {
            floor: least.map(|least| least.ceil().to_integer()),
            grows: lowest.is_some_and(|lowest| lowest.grows()),
            never_falls: numbers.never_falls,
        }
    }

    fn or(self, other: Outlook) -> Outlook {
        Outlook {
            floor: self.floor.min(other.floor),
            grows: self.grows && other.grows,
            never_falls: false,
        }
    }
}

/// `None` if the form cannot be read.
fn reading<T>(budget: &Budget, read: impl FnOnce(&mut Reader) -> Result<T>) -> Result<Option<T>> {
    match budget.attempt(effort::READING_A_FORM, || read(&mut Reader::new(budget))) {
        Err(error) if !error.is_stop() => Ok(None),
        other => other,
    }
}

fn from_here_on(start: Option<Polynomial>) -> Bounds {
    let variable = start.and_then(|start| start.plus(&Polynomial::variable(0)));
    Bounds {
        never_falls: true,
        ..variable.map(Bounds::exactly).unwrap_or_default()
    }
}

impl Course<'_> {
    pub fn track_count(&self) -> usize {
        self.groups.len() + usize::from(self.groups.len() > 1)
    }

    /// For each track, from the round in which the loop's variable is `start`.
    pub fn outlooks(&self, start: i64, frame: &Frame, budget: &Budget) -> Result<Vec<Outlook>> {
        let (mut knowledge, mut cases) = (Knowledge::new(frame), Vec::new());
        knowledge.bind(self.pattern, from_here_on(Some(start.into())));
        let read = reading(budget, |reader| {
            reader.walk(self.inner, &mut knowledge, &mut |reader, knowledge| {
                cases.push(self.case(reader, knowledge)?);
                Ok(())
            })
        })?;
        // The round's least number may come from a case that a later round has, and this one not.
        let has_one_case = self.inner.iter().all(|step| step.pattern().is_none());
        let outlook = |track: usize| {
            let each = cases.iter().map(|case: &Vec<Outlook>| case[track]);
            let whole = each.reduce(Outlook::or).filter(|_| read.is_some());
            whole.map_or_else(Outlook::default, |whole| Outlook {
                // Amounts below 1 are not watched, and one of them might rise into view.
                never_falls: whole.never_falls && has_one_case && whole.floor >= Some(1),
                ..whole
            })
        };
        Ok((0..self.track_count()).map(outlook).collect())
    }

    fn case(&self, reader: &mut Reader, knowledge: &mut Knowledge) -> Result<Vec<Outlook>> {
        let mut tracks = Vec::new();
        for group in self.groups {
            let each = group.iter().map(|expr| reader.members(expr, knowledge));
            tracks.push(joined(each, Bounds::or)?);
        }
        if tracks.len() > 1 {
            let total = joined(tracks.iter().cloned().map(Ok), Bounds::plus)?;
            tracks.push(Bounds {
                never_falls: false,
                ..total
            });
        }
        Ok(tracks.iter().map(|own| Outlook::of(own, reader)).collect())
    }
}

/// Whether, at every position, an amount never falls as the last of these `for` parts goes on.
pub fn never_falls(
    rules: &Rules,
    steps: &[Step],
    amount: &Expr,
    frame: &Frame,
    budget: &Budget,
) -> Result<bool> {
    let [outer @ .., Step::For(pattern, source)] = steps else {
        return Ok(false);
    };
    let (mut knowledge, mut never_falls) = (Knowledge::new(frame), true);
    let numbers = rules.fields.iter().filter(|field| !field.takes_rest);
    for slot in numbers.map(|field| field.slot).chain([LAST_SLOT]) {
        knowledge.bound(slot, Bounds::at_least(0).steady());
    }
    let read = reading(budget, |reader| {
        reader.walk(outer, &mut knowledge, &mut |reader, knowledge| {
            let start = reader.members(source, knowledge)?.low;
            knowledge.bind(pattern, from_here_on(start));
            never_falls &= reader.members(amount, knowledge)?.never_falls;
            Ok(())
        })
    })?;
    Ok(never_falls && read.is_some())
}
