//! The way from a game's options to its canonical form, one step at a time, as a person would go.

use itertools::Itertools;

use super::{Algebra, Canonical, Sides};
use crate::error::Result;
use crate::theory::Player;

pub enum Simplification {
    /// Each option that goes, with one that is better for the player.
    Dominated(Player, Vec<[Canonical; 2]>),
    Reversed {
        player: Player,
        option: Canonical,
        through: Canonical,
        replacements: Vec<Canonical>,
    },
    /// The simplicity rule gives the value.
    Simplest,
}

impl Algebra<'_> {
    /// Each step with the options that it leaves. No option may be listed twice on its side.
    pub fn simplifications(&mut self, mut sides: Sides) -> Result<Vec<(Simplification, Sides)>> {
        let (whole, mut steps) = (self.form(sides.clone())?, Vec::new());
        loop {
            for player in Player::BOTH {
                let dominated = self.dominated(&sides[player.index()], player)?;
                sides[player.index()]
                    .retain(|option| dominated.iter().all(|[worse, _]| worse != option));
                steps.extend(
                    (!dominated.is_empty())
                        .then(|| (Simplification::Dominated(player, dominated), sides.clone())),
                );
            }
            if whole.number().is_some() {
                steps.push((Simplification::Simplest, sides));
                return Ok(steps);
            }
            match self.bypass_one(&mut sides, &whole)? {
                Some(step) => steps.push((step, sides.clone())),
                None => return Ok(steps),
            }
        }
    }

    fn dominated(&mut self, side: &[Canonical], player: Player) -> Result<Vec<[Canonical; 2]>> {
        let mut pairs = Vec::new();
        for (worse, better) in side.iter().cartesian_product(side) {
            if worse != better
                && self.deeper(|algebra| algebra.is_as_good(better, worse, player))?
            {
                pairs.push([worse.clone(), better.clone()]);
            }
        }
        let stays = |option: &Canonical| pairs.iter().all(|[worse, _]| worse != option);
        Ok(pairs
            .iter()
            .filter(|[_, better]| stays(better))
            .unique_by(|[worse, _]| worse)
            .cloned()
            .collect())
    }

    fn bypass_one(
        &mut self,
        sides: &mut Sides,
        whole: &Canonical,
    ) -> Result<Option<Simplification>> {
        for player in Player::BOTH {
            let side = &mut sides[player.index()];
            for (place, option) in side.clone().into_iter().enumerate() {
                if let Some(through) = self.reversal(&option, whole, player)? {
                    let replacements = self.options(&through, player)?.into_owned();
                    side.splice(place..=place, replacements.clone());
                    *side = side.drain(..).unique().collect();
                    return Ok(Some(Simplification::Reversed {
                        player,
                        option,
                        through,
                        replacements,
                    }));
                }
            }
        }
        Ok(None)
    }
}
