//! What is said of partizan games, and of games with named endings: tables of outcomes, and the working behind a value.

use super::{Consequence, Evaluated, Figure, Grid, Move, Outcome, Player, Report};

/// Outcomes, and values where there are any.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Outcomes {
    /// The game, or the position that they come from.
    pub title: String,
    /// For a box, with `None` where a position is not legal. Otherwise nearest first.
    pub entries: Vec<Option<OutcomeEntry>>,
    /// The axes of a box. It holds no cells.
    pub(crate) grid: Option<Grid>,
    pub(crate) is_partizan: bool,
    /// Values were sought, so one that is absent is out of reach or has a cycle.
    pub(crate) has_values: bool,
}

/// One position of [`Outcomes`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct OutcomeEntry {
    /// In full.
    pub position: String,
    /// Who wins.
    pub outcome: Outcome,
    /// Its canonical form.
    pub value: Option<Evaluated>,
    pub(crate) label: String,
    /// Outside a box: Left's and Right's, as places in `Outcomes::entries`.
    pub(crate) options: [Vec<usize>; 2],
}

impl OutcomeEntry {
    /// Each option once, with the player whose it is alone.
    pub(crate) fn arrows(&self) -> impl Iterator<Item = (usize, Option<Player>)> {
        let [left, right] = &self.options;
        let lefts = left
            .iter()
            .map(|option| (*option, (!right.contains(option)).then_some(Player::Left)));
        lefts.chain(
            right
                .iter()
                .filter(|option| !left.contains(option))
                .map(|&option| (option, Some(Player::Right))),
        )
    }
}

/// The working behind a value, a comparison, or a position that has no Grundy value.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ValueWorking {
    /// What is explained, as it was written.
    pub text: String,
    /// What that comes to, unless it is a position.
    pub value: Option<Evaluated>,
    /// If it is one.
    pub report: Option<Report>,
    pub(crate) sections: Vec<Section>,
}

impl ValueWorking {
    /// The picture of `explain temperature(x)`.
    pub fn thermograph(&self) -> Option<&Figure> {
        self.sections.iter().find_map(|section| match section {
            Section::Thermograph { figure, .. } => Some(figure),
            _ => None,
        })
    }
}

/// Left's values and Right's.
pub(crate) type WrittenSides = [Vec<String>; 2];

/// Every `String` is text of the language.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Section {
    /// All that can follow a position, from the end up.
    Ladder(Outcomes),
    /// Each move, with the value that it leaves.
    Options {
        position: String,
        moves: Vec<(Move, String)>,
        is_cut: bool,
    },
    Form {
        sides: WrittenSides,
        steps: Vec<(FormStep, WrittenSides)>,
        value: String,
    },
    /// Each independent part with its value.
    Parts {
        parts: Vec<(String, String)>,
        total: String,
    },
    Addition {
        terms: [String; 2],
        rule: AdditionRule,
    },
    Sign {
        value: String,
        outcome: Outcome,
    },
    Difference {
        sides: [String; 2],
        difference: String,
    },
    /// From the outcome of that difference.
    Order {
        sides: [String; 2],
        outcome: Outcome,
    },
    /// How it goes for one starter: the move that wins, or else every move.
    Start {
        mover: Option<Player>,
        outcome: Outcome,
        moves: Vec<Consequence>,
        is_cut: bool,
    },
    Thermograph {
        value: String,
        figure: Figure,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum FormStep {
    /// Each option that goes, with a better one.
    Dominated(Player, Vec<[String; 2]>),
    Reversed {
        player: Player,
        option: String,
        through: String,
        replacements: Vec<String>,
    },
    Simplest,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum AdditionRule {
    /// Both are a number, ups and a nimber.
    Termwise,
    /// Only one is a number.
    Translation,
    MoveInEither,
}

/// The stops of a value as each move is taxed more and more.
#[derive(Clone, Debug, PartialEq)]
pub struct Thermograph {
    /// Left's and Right's, from no tax up to where they meet.
    pub(crate) walls: [Vec<Corner>; 2],
    /// It is below 0 for a number, whose walls meet at once.
    pub(crate) temperature: String,
}

/// Each number roughly, and exactly.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Corner {
    pub tax: (f64, String),
    pub stop: (f64, String),
}
