//! Comparing, adding and simplifying values.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::store::{self, Store};
use super::{Canonical, Dyadic, Shape, Sides, Simple};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::limits;
use crate::theory::{Outcome, Player};

pub struct Algebra<'a> {
    store: &'a mut Store,
    budget: &'a Budget,
    depth: usize,
    /// The id of the form that is being simplified, whose comparisons are of no use afterwards.
    draft: Option<u64>,
    draft_orders: FxHashMap<(u64, u64), bool>,
}

fn too_large() -> Error {
    Error::limit(format!(
        "this value is out of reach: its form would be more than {} deep, or hold a nimber above {}",
        limits::FORM_DEPTH,
        limits::LISTED_NIMBER
    ))
    .help("`outcome(…)` needs no value, and `<=` compares without adding")
}

impl Algebra<'_> {
    /// No value may be printed during `work`.
    pub fn with<T>(budget: &Budget, work: impl FnOnce(&mut Algebra) -> Result<T>) -> Result<T> {
        store::with(|store| {
            work(&mut Algebra {
                store,
                budget,
                depth: 0,
                draft: None,
                draft_orders: FxHashMap::default(),
            })
        })
    }

    pub fn simple(&mut self, simple: Simple) -> Canonical {
        self.store.intern(Shape::Simple(simple))
    }

    pub(super) fn deeper<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth > 3 * limits::FORM_DEPTH {
            return Err(too_large());
        }
        self.budget.spend(16)?;
        self.store.make_room(self.budget)?;
        self.depth += 1;
        let result = limits::with_stack(|| work(self));
        self.depth -= 1;
        result
    }

    pub fn options<'v>(
        &mut self,
        value: &'v Canonical,
        player: Player,
    ) -> Result<Cow<'v, [Canonical]>> {
        self.options_below(value, player, i64::MAX)
    }

    /// Of a nimber's options, only the first `most`.
    fn options_below<'v>(
        &mut self,
        value: &'v Canonical,
        player: Player,
        most: i64,
    ) -> Result<Cow<'v, [Canonical]>> {
        match &value.0.shape {
            Shape::Braces(sides) => Ok(Cow::Borrowed(&sides[player.index()])),
            Shape::Simple(simple)
                if simple.ups == 0 && simple.star.min(most) > limits::LISTED_NIMBER =>
            {
                Err(too_large())
            }
            Shape::Simple(simple) => {
                let options = simple.options(player, most)?;
                self.budget.spend(8 * options.len() as u64)?;
                Ok(options
                    .into_iter()
                    .map(|option| self.simple(option))
                    .collect())
            }
        }
    }

    #[inline]
    pub fn is_at_most(&mut self, low: &Canonical, high: &Canonical) -> Result<bool> {
        let (lower, upper) = (&low.0.stops, &high.0.stops);
        if low == high || lower[0] < upper[1] {
            return Ok(true);
        }
        if lower[0] > upper[0] || lower[1] > upper[1] {
            return Ok(false);
        }
        match (low.simple(), high.simple()) {
            (Some(low), Some(high)) => Ok(low.is_at_most(high)),
            _ => self.is_at_most_by_options(low, high),
        }
    }

    fn is_at_most_by_options(&mut self, low: &Canonical, high: &Canonical) -> Result<bool> {
        let key = (low.0.id, high.0.id);
        let is_about_draft = self
            .draft
            .is_some_and(|draft| draft == key.0 || draft == key.1);
        if let Some(&known) = if is_about_draft {
            &self.draft_orders
        } else {
            &self.store.orders
        }
        .get(&key)
        {
            return Ok(known);
        }
        let holds = self.deeper(|algebra| {
            Ok(!algebra.has_escape(low, high, Player::Left)?
                && !algebra.has_escape(high, low, Player::Right)?)
        })?;
        if is_about_draft {
            &mut self.draft_orders
        } else {
            &mut self.store.orders
        }
        .insert(key, holds);
        Ok(holds)
    }

    /// Whether the player has an option in `value` that is as good for them as `other`. One of the two must have braces.
    fn has_escape(&mut self, value: &Canonical, other: &Canonical, player: Player) -> Result<bool> {
        // Nobody need move in a number while the other part is not one.
        if value.number().is_some() {
            return Ok(false);
        }
        for option in self
            .options_below(value, player, other.0.largest_star.saturating_add(2))?
            .iter()
        {
            if self.is_as_good(option, other, player)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// For Left that is `>=`, and for Right `<=`.
    #[inline]
    pub fn is_as_good(
        &mut self,
        value: &Canonical,
        other: &Canonical,
        player: Player,
    ) -> Result<bool> {
        match player {
            Player::Left => self.is_at_most(other, value),
            Player::Right => self.is_at_most(value, other),
        }
    }

    /// That of `value - other`: L if it is greater, R if less, P if they are equal, and N if confused.
    pub fn compare(&mut self, value: &Canonical, other: &Canonical) -> Result<Outcome> {
        let starting = |loses: bool| if loses { Outcome::P } else { Outcome::N };
        Ok(Outcome::of_starts([
            starting(self.is_at_most(value, other)?),
            starting(self.is_at_most(other, value)?),
        ]))
    }

    /// Whether the player wins a sum by starting. What is simple is never added to what is not, so it may be of any size.
    pub fn wins_starting(&mut self, values: &[Canonical], player: Player) -> Result<bool> {
        let mut totals = [(); 2].map(|()| self.simple(Simple::default()));
        for value in values {
            let total = &mut totals[usize::from(value.simple().is_some())];
            *total = self.add(total, value)?;
        }
        let opposite = self.negate(&totals[1])?;
        Ok(!self.is_as_good(&opposite, &totals[0], player)?)
    }

    pub fn negate(&mut self, value: &Canonical) -> Result<Canonical> {
        let [left, right] = match &value.0.shape {
            Shape::Simple(simple) => return Ok(self.simple(simple.negated())),
            Shape::Braces(sides) => sides,
        };
        if let Some(known) = self.store.negatives.get(&value.0.id) {
            return Ok(known.clone());
        }
        let negative = self.deeper(|algebra| {
            let mut negated = |side: &[Canonical]| {
                side.iter()
                    .map(|option| algebra.negate(option))
                    .collect::<Result<Vec<_>>>()
            };
            let sides = [negated(right)?, negated(left)?];
            algebra.stored(sides)
        })?;
        self.store.negatives.extend([
            (value.0.id, negative.clone()),
            (negative.0.id, value.clone()),
        ]);
        Ok(negative)
    }

    pub fn add(&mut self, one: &Canonical, other: &Canonical) -> Result<Canonical> {
        match (one.simple(), other.simple()) {
            _ if one.is_zero() => return Ok(other.clone()),
            _ if other.is_zero() => return Ok(one.clone()),
            (Some(one), Some(other)) => return Ok(self.simple(one.plus(other)?)),
            _ => {}
        }
        let key = (one.0.id.min(other.0.id), one.0.id.max(other.0.id));
        if let Some(known) = self.store.sums.get(&key) {
            return Ok(known.clone());
        }
        let sum = self.deeper(|algebra| {
            let sides = algebra.options_of_sum(one, other)?;
            match one.number().or(other.number()) {
                // A number only shifts a form.
                Some(_) => algebra.stored(sides),
                None => algebra.form(sides),
            }
        })?;
        self.store.sums.insert(key, sum.clone());
        Ok(sum)
    }

    /// Without the moves in a number, so at most one of the two may be a number.
    pub fn options_of_sum(&mut self, one: &Canonical, other: &Canonical) -> Result<Sides> {
        let mut sides = Sides::default();
        for (moving, resting) in [(one, other), (other, one)]
            .into_iter()
            .filter(|(moving, _)| moving.number().is_none())
        {
            for player in Player::BOTH {
                for option in self.options(moving, player)?.iter() {
                    sides[player.index()].push(self.add(option, resting)?);
                }
            }
        }
        Ok(sides)
    }

    pub fn times(&mut self, value: &Canonical, count: i64) -> Result<Canonical> {
        let unit = if count < 0 {
            self.negate(value)?
        } else {
            value.clone()
        };
        let (mut total, count) = (self.simple(Simple::default()), count.unsigned_abs());
        for place in (0..u64::BITS - count.leading_zeros()).rev() {
            total = self.add(&total, &total)?;
            if count >> place & 1 == 1 {
                total = self.add(&total, &unit)?;
            }
        }
        Ok(total)
    }

    /// Adds an option to some of which none dominates another, and keeps them so.
    fn offer(
        &mut self,
        side: &mut Vec<Canonical>,
        option: Canonical,
        player: Player,
    ) -> Result<()> {
        self.budget.spend(2 + 2 * side.len() as u64)?;
        for known in side.iter() {
            if self.is_as_good(known, &option, player)? {
                return Ok(());
            }
        }
        for place in (0..side.len()).rev() {
            if self.is_as_good(&option, &side[place], player)? {
                side.swap_remove(place);
            }
        }
        side.push(option);
        Ok(())
    }

    /// The value of the game that has these options.
    pub fn form(&mut self, options: Sides) -> Result<Canonical> {
        let mut sides = Sides::default();
        for (player, options) in Player::BOTH.into_iter().zip(options) {
            options
                .into_iter()
                .try_for_each(|option| self.offer(&mut sides[player.index()], option, player))?;
        }
        if let Some(number) = self.number_between(&sides)? {
            return Ok(self.simple(number.into()));
        }
        sides.iter_mut().for_each(|side| side.sort_unstable());
        let shape = Shape::Braces(sides.each_ref().map(|side| side[..].into()));
        if let Some(known) = self.store.find(&shape) {
            return Ok(known);
        }
        let whole = self.store.draft(shape);
        self.draft = Some(whole.0.id);
        self.draft_orders.clear();
        for player in Player::BOTH {
            self.bypass(&mut sides[player.index()], &whole, player)?;
        }
        self.stored(sides)
    }

    /// The simplicity rule: the simplest number that neither player has an option as good as, if there is such a number.
    fn number_between(&mut self, sides: &Sides) -> Result<Option<Dyadic>> {
        let low = sides[0].iter().map(|option| option.0.stops[1]).max();
        let high = sides[1].iter().map(|option| option.0.stops[0]).min();
        if low.zip(high).is_some_and(|(low, high)| low > high) {
            return Ok(None);
        }
        let mut bound = |stop: Option<Dyadic>, player: Player| -> Result<Option<(Dyadic, bool)>> {
            let Some(stop) = stop else { return Ok(None) };
            let (number, mut fits) = (self.simple(stop.into()), true);
            for option in &sides[player.index()] {
                fits = fits && !self.is_as_good(option, &number, player)?;
            }
            Ok(Some((stop, fits)))
        };
        match (bound(low, Player::Left)?, bound(high, Player::Right)?) {
            (Some(low), Some(high)) if low.0 == high.0 => Ok((low.1 && high.1).then_some(low.0)),
            (low, high) => Dyadic::simplest(low, high).map(Some),
        }
    }

    /// The opponent's answer to an option that leaves them no worse off than in the whole, if there is one.
    pub(super) fn reversal(
        &mut self,
        option: &Canonical,
        whole: &Canonical,
        player: Player,
    ) -> Result<Option<Canonical>> {
        for answer in self.options(option, player.opponent())?.iter() {
            if self.is_as_good(whole, answer, player)? {
                return Ok(Some(answer.clone()));
            }
        }
        Ok(None)
    }

    /// Replaces each reversible option by the player's options from the answer to it.
    fn bypass(
        &mut self,
        side: &mut Vec<Canonical>,
        whole: &Canonical,
        player: Player,
    ) -> Result<()> {
        let mut place = 0;
        while let Some(option) = side.get(place) {
            place += 1;
            if let Some(answer) = self.reversal(option, whole, player)? {
                side.swap_remove(place - 1);
                self.options(&answer, player)?
                    .iter()
                    .try_for_each(|option| self.offer(side, option.clone(), player))?;
                place = 0;
            }
        }
        Ok(())
    }

    /// The options must be those of a canonical form that is no number.
    fn stored(&mut self, mut sides: Sides) -> Result<Canonical> {
        self.budget.spend(32)?;
        self.store.make_room(self.budget)?;
        sides.iter_mut().for_each(|side| side.sort_unstable());
        if sides.iter().flatten().all(|option| option.depth() == 0) {
            let [left, right] = sides
                .each_ref()
                .map(|side| Vec::from_iter(side.iter().filter_map(Canonical::simple)));
            if let Some(simple) = Simple::with_options([&left, &right]) {
                return Ok(self.simple(simple));
            }
        }
        if sides
            .iter()
            .flatten()
            .any(|option| option.depth() >= limits::FORM_DEPTH)
        {
            return Err(too_large());
        }
        Ok(self
            .store
            .intern(Shape::Braces(sides.map(Vec::into_boxed_slice))))
    }
}
