//! What has been proved, as data for an answer.

use itertools::Itertools;

use super::fact::{Description, Fact};
use super::periodic::Column;
use crate::answer::{
    Automaton, Content, Lemma, MachineCheck, PPositions, Pattern, State, Transition,
};
use crate::casts::{Narrow, ToIndex};
use crate::linear::Cond;

/// An automaton with more arrows than this, one for each state and list of digits, is not written out.
const MOST_ARROWS: usize = 1 << 16;
const SHOWN_PLACES: usize = 8;

impl Column {
    pub(super) fn p_positions(&self, pile: &str) -> PPositions {
        let outcomes = self.outcomes();
        let remainders = outcomes
            .pattern()
            .into_iter()
            .positions(|value| value == 0)
            .map(|remainder| remainder as i64)
            .collect();
        let (extra, missing) = outcomes
            .exceptions()
            .into_iter()
            .partition(|&pile| outcomes.values[pile.to_index()] == 0);
        PPositions {
            pile: pile.to_string(),
            modulus: outcomes.shape.period,
            remainders,
            missing,
            extra,
        }
    }

    /// `pile` is the name of the pile.
    pub fn shown(&self, pile: &str) -> Pattern {
        Pattern {
            periodicity: self.shape,
            values: self
                .values
                .iter()
                .map(|&value| value.try_into().ok())
                .collect(),
            p_positions: self.p_positions(pile),
        }
    }
}

impl Fact {
    /// The automaton that describes it, if one does. `names` are those of the position's numbers.
    pub fn shown_automaton(&self, subject: String, mut names: Vec<String>) -> Option<Automaton> {
        let Description::Learned(automaton, digits, has_values) = &self.description else {
            return None;
        };
        names.extend(has_values.then(|| "g".to_string()));
        if digits
            .radix()
            .checked_pow(names.len().narrow::<u32>())?
            .saturating_mul(automaton.state_count())
            > MOST_ARROWS
        {
            return None;
        }
        let letters = names
            .iter()
            .map(|_| 0..digits.radix())
            .multi_cartesian_product()
            .collect_vec();
        let is_dead = |state: usize| {
            !automaton.is_accepting(state)
                && letters
                    .iter()
                    .all(|letter| automaton.step(state, letter) == state)
        };
        let live = (0..automaton.state_count())
            .filter(|&state| state == 0 || !is_dead(state))
            .collect_vec();
        let state = |&from: &usize| {
            let arrows = letters.iter().filter_map(|letter| {
                Some((
                    live.binary_search(&automaton.step(from, letter)).ok()?,
                    letter.clone(),
                ))
            });
            let transitions = arrows
                .into_group_map()
                .into_iter()
                .sorted()
                .map(|(to, on)| Transition { on, to });
            State {
                accepts: automaton.is_accepting(from),
                transitions: transitions.collect(),
            }
        };
        Some(Automaton {
            subject,
            reads: names,
            has_values: *has_values,
            digits: digits.numeration.to_string(),
            worths: digits
                .worths(SHOWN_PLACES)
                .into_iter()
                .map(|row| row.into_iter().map(|worth| worth.narrow::<i64>()).collect())
                .collect(),
            states: live.iter().map(state).collect(),
        })
    }

    pub fn lemma(&self) -> Lemma {
        let names = self.names();
        let subject = match self
            .narrowed
            .as_ref()
            .map_or(0, |system| system.parameters.len())
        {
            0 if self.subject.has_turn()
                && matches!(self.description, Description::Periodic(_)) =>
            {
                self.subject.to_string().replace(", turn)", ")")
            }
            0 => self.subject.to_string(),
            count => format!(
                "{}[…]({})",
                self.subject.parts[0].0.family.name,
                names[..names.len() - count].join(", ")
            ),
        };
        let region = self
            .narrowed
            .iter()
            .map(|system| &system.region)
            .find(|region| **region != Cond::Const(true));
        let content = match (&self.wording, &self.description) {
            (_, Description::Periodic(periodic)) if self.subject.has_turn() => {
                let classes = periodic.classes(true);
                Content::Outcomes(classes.shape, classes.piles_by_class(&names[0]))
            }
            (_, Description::Periodic(periodic)) => Content::Period(
                periodic.columns[0].shape,
                periodic.columns[0].p_positions(&names[0]),
            ),
            (Some(text), _) => Content::Formula(text.clone()),
            (_, Description::Set(cond)) => Content::Formula(format!("P iff {}", cond.text(&names))),
            (_, Description::Value(term)) => {
                Content::Formula(format!("g == {}", term.text(&names)))
            }
            (_, Description::Learned(automaton, digits, _)) => Content::Automaton(MachineCheck {
                digits: digits.numeration.to_string(),
                states: automaton.state_count(),
            }),
        };
        Lemma {
            subject,
            condition: region.map(|region| region.text(&names)),
            has_values: self.has_values(),
            content,
        }
    }
}
