//! The stops of a value as each move is taxed more and more, and the mean and temperature that follow.

use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Algebra, Canonical, Dyadic};
use crate::error::Result;
use crate::theory::Player;

/// The corners of a line as a tax and a score, by rising tax from 0. Past the last, it stays level.
/// Between two, the score changes as fast as the tax or not at all.
type Wall = Vec<(Dyadic, Dyadic)>;

pub struct Thermograph {
    /// Left's and Right's, each scored for that player, so Right's is the negative of the usual one.
    walls: [Wall; 2],
    pub mean: Dyadic,
    pub temperature: Dyadic,
}

fn minus(a: Dyadic, b: Dyadic) -> Result<Dyadic> {
    a.plus(-b)
}

fn score(wall: &Wall, tax: Dyadic) -> Result<Dyadic> {
    let next = wall.partition_point(|corner| corner.0 <= tax);
    let (since, score) = wall[next - 1];
    match wall.get(next).map(|corner| corner.1.cmp(&score)) {
        Some(std::cmp::Ordering::Greater) => score.plus(minus(tax, since)?),
        Some(std::cmp::Ordering::Less) => minus(score, minus(tax, since)?),
        _ => Ok(score),
    }
}

fn taxes(walls: [&Wall; 2]) -> Vec<Dyadic> {
    walls
        .into_iter()
        .flatten()
        .map(|corner| corner.0)
        .sorted()
        .dedup()
        .collect()
}

/// The lower of two walls that never rise.
fn lower(one: &Wall, other: &Wall) -> Result<Wall> {
    let gap = |tax| minus(score(one, tax)?, score(other, tax)?);
    let mut corners = taxes([one, other]);
    for (from, to) in corners.clone().into_iter().tuple_windows() {
        let (before, after) = (gap(from)?, gap(to)?);
        if before.min(after) < Dyadic::ZERO && before.max(after) > Dyadic::ZERO {
            corners.push(from.plus(before.max(-before))?);
        }
    }
    let corner = |tax| Ok((tax, score(one, tax)?.min(score(other, tax)?)));
    corners
        .into_iter()
        .sorted()
        .map(corner)
        .collect::<Result<_>>()
        .map(straightened)
}

/// Without the corners at which it does not bend.
fn straightened(wall: Wall) -> Wall {
    let falls_after = |place: usize| {
        wall.get(place + 1)
            .is_some_and(|next| next.1 != wall[place].1)
    };
    let bends = |place: &usize| *place == 0 || falls_after(place - 1) != falls_after(*place);
    (0..wall.len())
        .filter(bends)
        .map(|place| wall[place])
        .collect()
}

impl Thermograph {
    fn mast(mean: Dyadic, temperature: Dyadic) -> Thermograph {
        Thermograph {
            walls: [mean, -mean].map(|score| vec![(Dyadic::ZERO, score)]),
            mean,
            temperature,
        }
    }

    /// `answers` has, for each player, the least that the opponent can score after their move.
    fn of_answers(answers: [Wall; 2]) -> Result<Thermograph> {
        let gain = |side: usize, tax: Dyadic| minus(-score(&answers[side], tax)?, tax);
        let heat = |tax| gain(0, tax)?.plus(gain(1, tax)?);
        let (corners, mut temperature) = (taxes([&answers[0], &answers[1]]), Dyadic::ZERO);
        for (place, &tax) in corners.iter().enumerate() {
            let (left, next) = (heat(tax)?, corners.get(place + 1).copied());
            if left <= Dyadic::ZERO {
                break;
            }
            temperature = match next {
                Some(next) if heat(next)? > Dyadic::ZERO => continue,
                // Only one wall still leans inwards.
                Some(next) if minus(left, heat(next)?)? == minus(next, tax)? => tax.plus(left)?,
                _ => tax.plus(left.half()?)?,
            };
        }
        let wall = |side: usize| {
            let below = corners
                .iter()
                .copied()
                .filter(|&tax| tax < temperature)
                .chain([temperature]);
            below
                .map(|tax| Ok((tax, gain(side, tax)?)))
                .collect::<Result<_>>()
                .map(straightened)
        };
        Ok(Thermograph {
            walls: [wall(0)?, wall(1)?],
            mean: gain(0, temperature)?,
            temperature,
        })
    }

    /// The corners of a player's wall, as a tax and the stop at that tax, up to where the walls meet.
    pub fn wall(&self, player: Player) -> Vec<(Dyadic, Dyadic)> {
        let corners = self.walls[player.index()].iter().map(|&(tax, score)| {
            (
                tax,
                if player == Player::Left {
                    score
                } else {
                    -score
                },
            )
        });
        corners
            .chain([(self.temperature.max(Dyadic::ZERO), self.mean)])
            .dedup()
            .collect()
    }
}

impl Algebra<'_> {
    pub fn thermograph(&mut self, value: &Canonical) -> Result<Rc<Thermograph>> {
        self.thermograph_among(value, &mut FxHashMap::default())
    }

    fn thermograph_among(
        &mut self,
        value: &Canonical,
        known: &mut FxHashMap<Canonical, Rc<Thermograph>>,
    ) -> Result<Rc<Thermograph>> {
        if let Some(simple) = value.simple() {
            let temperature = if simple.is_number() {
                -simple.number.unit()
            } else {
                Dyadic::ZERO
            };
            return Ok(Rc::new(Thermograph::mast(simple.number, temperature)));
        }
        if let Some(found) = known.get(value) {
            return Ok(found.clone());
        }
        let mut answers = [Wall::new(), Wall::new()];
        for player in Player::BOTH {
            for option in self.options(value, player)?.iter() {
                let below = self.deeper(|algebra| algebra.thermograph_among(option, known))?;
                let (least, answer) = (
                    &mut answers[player.index()],
                    &below.walls[player.opponent().index()],
                );
                *least = if least.is_empty() {
                    answer.clone()
                } else {
                    lower(least, answer)?
                };
            }
        }
        let found = Rc::new(Thermograph::of_answers(answers)?);
        known.insert(value.clone(), found.clone());
        Ok(found)
    }
}
