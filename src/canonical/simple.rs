//! A number, some ups and a nimber. Most values are such a sum, and it needs no options to be worked with.

use super::Dyadic;
use crate::error::{Error, Result};
use crate::theory::Player;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Simple {
    pub number: Dyadic,
    /// Downs count below 0.
    pub ups: i64,
    pub star: i64,
}

impl From<Dyadic> for Simple {
    fn from(number: Dyadic) -> Simple {
        Simple {
            number,
            ups: 0,
            star: 0,
        }
    }
}

impl Simple {
    pub fn nimber(star: i64) -> Simple {
        Simple {
            star,
            ..Simple::default()
        }
    }

    pub fn ups(ups: i64) -> Simple {
        Simple {
            ups,
            ..Simple::default()
        }
    }

    pub fn is_number(self) -> bool {
        self.ups == 0 && self.star == 0
    }

    pub fn negated(self) -> Simple {
        Simple {
            number: -self.number,
            ups: -self.ups,
            star: self.star,
        }
    }

    pub fn plus(self, other: Simple) -> Result<Simple> {
        Ok(Simple {
            number: self.number.plus(other.number)?,
            ups: self
                .ups
                .checked_add(other.ups)
                .filter(|&ups| ups != i64::MIN)
                .ok_or_else(Error::overflow)?,
            star: self.star ^ other.star,
        })
    }

    pub fn is_at_most(self, other: Simple) -> bool {
        if self.number != other.number {
            return self.number < other.number;
        }
        match other.ups.saturating_sub(self.ups) {
            2.. => true,
            1 => self.star ^ other.star != 1,
            0 => self.star == other.star,
            _ => false,
        }
    }

    /// Those of its canonical form. Of a nimber's, only the first `most`.
    pub fn options(self, player: Player, most: i64) -> Result<Vec<Simple>> {
        let Simple { number, ups, star } = self;
        let (with_star, sign) = (
            |star| Simple {
                star,
                ..number.into()
            },
            player.sign(),
        );
        Ok(match (ups * sign, star) {
            (0, 0) => {
                let step = if player == Player::Left {
                    -number.unit()
                } else {
                    number.unit()
                };
                let has_move = !number.is_whole() || number.fraction().0.signum() == sign;
                Vec::from_iter(
                    has_move
                        .then(|| number.plus(step))
                        .transpose()?
                        .map(Simple::from),
                )
            }
            (0, _) => (0..star.min(most)).map(with_star).collect(),
            (1, 1) => vec![with_star(0), with_star(1)],
            (1.., _) => vec![with_star(0)],
            _ => vec![Simple {
                number,
                ups: ups + sign,
                star: star ^ 1,
            }],
        })
    }

    /// The one that has just these options, if it is no number. Both lists are in the order of `options`.
    pub fn with_options(sides: [&[Simple]; 2]) -> Option<Simple> {
        let ([first, ..], [other, ..]) = (sides[0], sides[1]) else {
            return None;
        };
        let above = |option: &Simple, ups: i64| {
            Some(Simple {
                ups: option.ups.checked_add(ups)?,
                star: option.star ^ 1,
                ..*option
            })
        };
        let nimber = Simple {
            star: sides[0].len() as i64,
            ..first.number.into()
        };
        [Some(nimber), above(other, 1), above(first, -1)]
            .into_iter()
            .flatten()
            .find(|candidate| {
                let fits = |player: Player| {
                    let side = sides[player.index()];
                    candidate
                        .options(player, side.len() as i64 + 1)
                        .is_ok_and(|options| options == side)
                };
                !candidate.is_number() && Player::BOTH.into_iter().all(fits)
            })
    }
}
