//! Nim in disguise, and identities of the nim-sum.

use itertools::Itertools;

use super::listed;
use super::moves::{order, subject};
use crate::answer::{Identity, LikeNim};

pub fn worded(point: &LikeNim) -> String {
    match point {
        LikeNim::Terms { definitions, letters } => {
            let lead = if definitions.is_empty() { String::new() } else { format!("Let {}. ", listed(definitions, "and")) };
            match &letters[..] {
                [only] => format!("{lead}We show that ${only}$ behaves as a pile of Nim."),
                _ => format!("{lead}We show that the terms {} behave as piles of Nim.", listed(letters, "and")),
            }
        }
        LikeNim::Places { term, formula, place, counts } => {
            let definition = if term == formula { String::new() } else { format!(" == {formula}") };
            format!("Take the terms ${term}{definition}$, for each ${place}$ with ${counts}$. We show that they behave as piles of Nim.")
        }
        LikeNim::ChangesOne { is_alone: true, .. } => "Each move changes it:".into(),
        LikeNim::ChangesOne { lowers: true, .. } => "Each move lowers just one term, and so changes their nim-sum:".into(),
        LikeNim::ChangesOne { .. } => "Each move changes just one term, and so changes their nim-sum:".into(),
        LikeNim::Changes { played, term, after } => format!("{} changes ${term}$ to ${after}$.", subject(played)),
        LikeNim::ChangesOneOf { played, terms } => match &terms[..] {
            [only] => format!("{} changes ${only}$ alone.", subject(played)),
            _ => format!("{} changes just one term: {}.", subject(played), listed(terms, "or")),
        },
        LikeNim::AtWill { is_alone: true } => "It can be lowered at will:".into(),
        LikeNim::AtWill { is_alone: false } => "Each term can be lowered at will, with the others kept:".into(),
        LikeNim::Lowers { term, wanted, condition, played } => {
            let case = condition.iter().map(|condition| format!(" if ${condition}$")).join("");
            format!("To lower ${term}$ to any ${wanted} < {term}${case}, {}.", order(played, ""))
        }
        LikeNim::LeadingDigit { wanted: t, sum: s } => format!(
            "Let ${s}$ be the nim-sum of the terms, and ${t} < {s}$. At the leading binary digit of ${s} xor {t}$, ${s}$ has a 1, so some term has too. \
             Nim-adding ${s} xor {t}$ to that term lowers it, so there is a move that does so. It makes the nim-sum ${t}$."
        ),
        LikeNim::Conclusion { has_values, is_alone } => {
            let it = if *is_alone { "it" } else { "the nim-sum" };
            let outcome = if *has_values { "" } else { " The P-positions are those where it is 0." };
            format!("So {it} is the mex of its own values at the options. As play ends, by induction it is $g$.{outcome}")
        }
        LikeNim::MisereRule => "Call a position good if some term is above 1 and the nim-sum is 0, or if no term is and the nim-sum is 1. \
             No move joins two good positions, and every other position that has a move has one to a good position:".into(),
        LikeNim::AllSmall => "If no term is above 1, each move turns a 1 into a 0, and so swaps good and not good. With all terms 0 there is no move, \
             and the position is not good, as it should be in misère play.".into(),
        LikeNim::OneLarge(term) => format!(
            "If just one term is above 1, say ${term}$, the nim-sum is not 0, so the position is not good. Lower ${term}$ to 0 or to 1, \
             whichever leaves an odd number of 1s."
        ),
        LikeNim::SeveralLarge => "If several terms are above 1, one still is after any move. From the nim-sum 0, a move makes it other than 0. \
             Otherwise some term has a 1 at the nim-sum's leading binary digit; nim-adding the nim-sum to that term lowers it, and makes the nim-sum 0.".into(),
    }
}

pub fn identity(point: &Identity) -> String {
    match point {
        Identity::Laws => "The nim-sum is associative and commutative; adding 0 changes nothing, and any number added to itself gives 0.".into(),
        Identity::Suppose { equations, conversely } => format!("{} that {}.", if *conversely { "Conversely, suppose" } else { "Suppose" }, listed(equations, "and")),
        Identity::OneSide { added, equation } => format!("Adding ${added}$ to both sides gives ${equation}$."),
        Identity::Chain(links) => format!("Then ${}$.", links.iter().format(" == ")),
    }
}
