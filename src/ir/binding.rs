//! Which argument gives which of a position's numbers. The evaluator, `linear` and the machine
//! each fetch the numbers in their own way, but all bind them here.

use std::rc::Rc;

use smallvec::SmallVec;

use super::{Expr, Game, Instance, joined};
use crate::error::{Error, Result, counted};

/// Where one of a part's numbers comes from.
#[derive(Clone, Copy)]
pub enum Origin<'r> {
    /// A place among the arguments that have no name.
    Given(usize),
    /// A place among those that have one.
    Named(usize),
    /// All the items of such an argument.
    NamedList(usize),
    /// It can see the parameters and the earlier fields.
    Default(&'r Expr),
    Zero,
}

impl Game {
    /// Visits each part of the position that has `count` arguments, and some more with these labels.
    pub fn bind(
        &self,
        count: usize,
        labels: &[&str],
        visit: &mut impl FnMut(&Rc<Instance>, &[Origin]) -> Result<()>,
    ) -> Result<()> {
        match self.single() {
            Some(only) if only.rules.is_one_pile() && labels.is_empty() => {
                (0..count).try_for_each(|place| visit(only, &only.origins(place..place + 1, &[])?))
            }
            Some(only) => visit(only, &only.origins(0..count, labels)?),
            None => {
                check_dealing(self, count, labels)?;
                let mut own = 0..0;
                self.members.iter().try_for_each(|member| {
                    own = own.end..own.end + member.rules.fields.len();
                    visit(member, &member.origins(own.clone(), &[])?)
                })
            }
        }
    }
}

impl Instance {
    fn origins(
        &self,
        mut given: std::ops::Range<usize>,
        labels: &[&str],
    ) -> Result<SmallVec<[Origin<'_>; 6]>> {
        let (rules, count) = (&self.rules, given.len());
        let is_field = |name: &str| rules.fields.iter().any(|field| field.name == name);
        if let Some(label) = labels
            .iter()
            .find(|label| !is_field(label) && !rules.is_last_label(label))
        {
            return Err(self.no_such_field(label));
        }
        let miscount = || {
            let wanted = counted(
                rules.scalar_count(),
                if rules.has_objects() {
                    "argument"
                } else {
                    "number"
                },
            );
            Error::input(format!("`{self}` takes {wanted}, but was given {count}"))
                .help(self.usage())
        };
        if count > rules.fields.len() && !rules.has_list() {
            return Err(miscount());
        }
        let mut origins = SmallVec::new();
        for field in &rules.fields {
            let named = labels.iter().position(|label| *label == field.name);
            match (given.next(), named, &field.default) {
                (Some(_), Some(_), _) => {
                    return Err(
                        Error::input(format!("`{}` is given twice", field.name)).help(self.usage())
                    );
                }
                (None, Some(place), _) if field.takes_rest => {
                    origins.push(Origin::NamedList(place))
                }
                (first, ..) if field.takes_rest => {
                    origins.extend(first.into_iter().chain(&mut given).map(Origin::Given))
                }
                (Some(place), ..) => origins.push(Origin::Given(place)),
                (_, Some(place), _) => origins.push(Origin::Named(place)),
                (.., Some(default)) => origins.push(Origin::Default(default)),
                _ => return Err(miscount().label(format!("`{}` is missing", field.name))),
            }
        }
        let last = || {
            labels
                .iter()
                .position(|label| rules.is_last_label(label))
                .map_or(Origin::Zero, Origin::Named)
        };
        origins.extend(rules.has_last().then(last));
        Ok(origins)
    }

    /// Whether a `move to` may give this many bare numbers.
    pub fn check_bare_target(&self, count: usize) -> Result<()> {
        if self.rules.has_last() {
            return Err(Error::missing_last());
        }
        if self.rules.is_one_pile() && count > 1 {
            return Err(Error::input(if self.rules.has_objects() {
                "a list could mean a choice or several parts"
            } else {
                "a list of several numbers could mean a choice or several piles"
            })
            .help("`move to a or b` is a choice; `move to self(a, b)` leaves two piles"));
        }
        if !self.rules.accepts(count) {
            let (given, header) = (counted(count, "number"), self.family.header());
            return Err(Error::input(format!(
                "this target gives {given}, but the game is `{header}`"
            ))
            .help("give every new field, as in `move to (x - 1, y)`"));
        }
        Ok(())
    }

    /// Whether a `move to` may give a position of this many parts, played in this way.
    pub fn check_play_of_target(&self, parts: usize, misere: bool) -> Result<()> {
        if misere == self.rules.misere || parts == 0 && !misere {
            return Ok(());
        }
        Err(Error::input("a move cannot switch between normal and misère play").help(
            "give both games a `misere` clause or neither; `misere(G)` also switches every game that G leads to"))
    }

    pub fn no_such_field(&self, name: &str) -> Error {
        Error::input(format!("`{self}` has no field `{name}`")).help(self.usage())
    }

    pub fn usage(&self) -> String {
        format!("it is written `{}`", self.family.header())
    }
}

impl Error {
    pub fn missing_last() -> Error {
        Error::input(
            "in a game that uses the previous move, `move to` must say what `last` becomes",
        )
        .help("write the target as `self(n // 2, last: 1)`")
    }
}

fn check_dealing(game: &Game, count: usize, labels: &[&str]) -> Result<()> {
    let add_positions = "add positions instead, as in `nim(3) + staircase(1, 2)`";
    let is_open = |member: &&Rc<Instance>| {
        member
            .rules
            .fields
            .iter()
            .any(|field| field.takes_rest || field.default.is_some())
    };
    if let Some(member) = game.members.iter().find(is_open) {
        return Err(Error::input(format!(
            "`{member}` takes a varying count of numbers, so they cannot be dealt out"
        ))
        .help(add_positions));
    }
    if !labels.is_empty() {
        return Err(Error::input("a sum of games takes no named arguments").help(add_positions));
    }
    let wanted: usize = game
        .members
        .iter()
        .map(|member| member.rules.fields.len())
        .sum();
    if count != wanted {
        let headers = joined(
            game.members.iter().map(|member| member.family.header()),
            " + ",
        );
        return Err(Error::input(format!(
            "`{game}` takes {}, but was given {count}",
            counted(wanted, "number")
        ))
        .help(format!("they are dealt out in order: `{headers}`")));
    }
    Ok(())
}
