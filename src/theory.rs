//! The notions of the theory that every layer shares, from the rules to the answers.

use itertools::Itertools;
use serde::{Serialize, Serializer};

/// Who wins with best play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[non_exhaustive]
pub enum Outcome {
    /// The previous player wins.
    P,
    /// The next player wins.
    N,
    /// Neither can force a win. In a partizan game: that is so for one of the two starts.
    D,
    /// Left wins, whoever starts.
    L,
    /// Right wins, whoever starts.
    R,
}

/// One of the two sides of a partizan game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub enum Player {
    /// Likes large values.
    #[serde(rename = "L")]
    Left,
    /// Likes small ones.
    #[serde(rename = "R")]
    Right,
}

impl Player {
    pub(crate) const BOTH: [Player; 2] = [Player::Left, Player::Right];

    /// The other player.
    pub fn opponent(self) -> Player {
        Player::BOTH[1 - self.index()]
    }

    /// Its place in `BOTH`.
    pub(crate) fn index(self) -> usize {
        self as usize
    }

    pub(crate) fn sign(self) -> i64 {
        [1, -1][self.index()]
    }

    /// How an edge with this owner is written.
    pub(crate) fn joint(owner: Option<Player>) -> &'static str {
        owner.map_or("--", |owner| ["-L-", "-R-"][owner.index()])
    }

    /// The outcome that is named after it.
    pub(crate) fn letter(self) -> Outcome {
        [Outcome::L, Outcome::R][self.index()]
    }
}

impl std::fmt::Display for Player {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{self:?}")
    }
}

impl Outcome {
    pub(crate) fn from_name(name: &str) -> Option<Outcome> {
        match name {
            "P" => Some(Outcome::P),
            "N" => Some(Outcome::N),
            "D" => Some(Outcome::D),
            "L" => Some(Outcome::L),
            "R" => Some(Outcome::R),
            _ => None,
        }
    }

    /// From how it goes for Left as the starter, and for Right: each N, P or D.
    pub(crate) fn of_starts(starts: [Outcome; 2]) -> Outcome {
        match starts {
            _ if starts.contains(&Outcome::D) => Outcome::D,
            [Outcome::N, Outcome::P] => Outcome::L,
            [Outcome::P, Outcome::N] => Outcome::R,
            [same, _] => same,
        }
    }

    /// L, R or D, when this player is to move.
    pub(crate) fn winner(self, mover: Player) -> Outcome {
        match self {
            Outcome::N => mover.letter(),
            Outcome::P => mover.opponent().letter(),
            other => other,
        }
    }

    pub(crate) fn player(self) -> Option<Player> {
        Player::BOTH
            .into_iter()
            .find(|player| player.letter() == self)
    }
}

impl std::fmt::Display for Outcome {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{self:?}")
    }
}

/// A Sprague-Grundy value, generalised to games in which play can go on for ever.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(untagged)]
pub enum Grundy {
    /// The mex of the options' values.
    Finite(i64),
    /// The finite values of the options, rising.
    #[serde(serialize_with = "in_text")]
    Infinite(Vec<i64>),
}

fn in_text<S: Serializer>(options: &[i64], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(&Grundy::Infinite(options.to_vec()))
}

impl Grundy {
    /// Who wins a position of this value.
    pub fn outcome(&self) -> Outcome {
        match self {
            Grundy::Finite(0) => Outcome::P,
            Grundy::Infinite(options) if !options.contains(&0) => Outcome::D,
            _ => Outcome::N,
        }
    }

    /// The value of a sum, in normal play.
    pub fn plus(&self, other: &Grundy) -> Grundy {
        match (self, other) {
            (Grundy::Finite(a), Grundy::Finite(b)) => Grundy::Finite(a ^ b),
            (Grundy::Finite(a), Grundy::Infinite(options))
            | (Grundy::Infinite(options), Grundy::Finite(a)) => {
                let mut shifted: Vec<i64> = options.iter().map(|option| option ^ a).collect();
                shifted.sort_unstable();
                Grundy::Infinite(shifted)
            }
            _ => Grundy::Infinite(Vec::new()),
        }
    }
}

/// `g(n + period) == g(n) + saltus` for every `n >= preperiod`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Periodicity {
    /// How often the values repeat.
    pub period: i64,
    /// The pile from which they do.
    pub preperiod: i64,
    /// How much they rise each time.
    pub saltus: i64,
}

impl std::fmt::Display for Grundy {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Grundy::Finite(value) => value.fmt(f),
            Grundy::Infinite(options) => write!(f, "inf{{{}}}", options.iter().format(", ")),
        }
    }
}

/// The product of two nimbers.
pub fn nim_product(a: u64, b: u64) -> u64 {
    by_halves(a, b, u64::BITS)
}

/// Multiplies nimbers of `bits` bits, by halves, as in Karatsuba's method.
fn by_halves(a: u64, b: u64, bits: u32) -> u64 {
    if a < 2 || b < 2 {
        return a * b;
    }
    let half = bits / 2;
    let low = |x: u64| x & ((1 << half) - 1);
    let lows = by_halves(low(a), low(b), half);
    let highs = by_halves(a >> half, b >> half, half);
    let mixed = by_halves(low(a) ^ a >> half, low(b) ^ b >> half, half);
    (mixed ^ lows) << half ^ lows ^ by_halves(highs, 1 << (half - 1), half)
}
