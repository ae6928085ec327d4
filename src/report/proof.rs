//! A proof in the words that a student would hand in.

use std::fmt;

use itertools::Itertools;

use crate::answer::{
    Content, Induction, Lemma, MachineCheck, PPositions, Proof, ProofStep, Repeat, Theorem,
};
use crate::error::counted;
use crate::report::outline::Line;
use crate::theory::Periodicity;

/// "0, 2 or 5".
fn alternatives<T: fmt::Display>(items: &[T], last_word: &str) -> String {
    match items {
        [] => String::new(),
        [only] => only.to_string(),
        [others @ .., last] => format!("{} {last_word} {last}", others.iter().format(", ")),
    }
}

fn first_few(numbers: &[i64], last_word: &str) -> String {
    match numbers.len() {
        0..=40 => alternatives(numbers, last_word),
        count => format!(
            "{}, … {last_word} {} ({count} in all)",
            numbers[..20].iter().format(", "),
            numbers[count - 1]
        ),
    }
}

/// `5`, or `(3, 5)`.
fn tuple<T: fmt::Display>(items: &[T]) -> String {
    match items {
        [only] => only.to_string(),
        _ => format!("({})", items.iter().format(", ")),
    }
}

/// As in "n mod 7 is 0 or 3".
impl fmt::Display for PPositions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let PPositions {
            pile: n,
            modulus,
            remainders,
            missing,
            extra,
        } = self;
        match (&remainders[..], modulus) {
            ([], _) if extra.is_empty() => return write!(f, "there are none"),
            ([], _) => return write!(f, "only {n} = {}", first_few(extra, "and")),
            (_, 1) => write!(f, "every {n}"),
            ([0], 2) => write!(f, "{n} is even"),
            ([1], 2) => write!(f, "{n} is odd"),
            _ => write!(f, "{n} mod {modulus} is {}", first_few(remainders, "or")),
        }?;
        if !missing.is_empty() {
            write!(f, ", but not {n} = {}", first_few(missing, "or"))?;
        }
        if !extra.is_empty() {
            write!(f, ", and also {n} = {}", first_few(extra, "and"))?;
        }
        Ok(())
    }
}

/// As in "for fifteen(n), `P iff n mod 3 == 0`".
impl fmt::Display for Lemma {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "for {}, {}", self.subject, self.claim())
    }
}

impl Lemma {
    /// What it says of its subject, in a phrase.
    pub fn claim(&self) -> String {
        match &self.content {
            Content::Period(
                Periodicity {
                    period,
                    preperiod,
                    saltus,
                },
                p_positions,
            ) => {
                let rise = if *saltus > 0 {
                    format!(", rising by {saltus}")
                } else {
                    String::new()
                };
                let what = if self.has_values {
                    "values"
                } else {
                    "outcomes"
                };
                format!(
                    "the {what} have period {period}{rise} from {} = {preperiod} on (P-positions: {p_positions})",
                    p_positions.pile
                )
            }
            Content::Formula(text) => format!("`{text}`"),
            Content::Automaton(MachineCheck { digits, states }) => format!(
                "the {} are given by an automaton with {} that reads {digits}, inferred from a table",
                if self.has_values {
                    "values"
                } else {
                    "P-positions"
                },
                counted(states, "state")
            ),
        }
    }
}

pub fn lines(proof: &Proof, depth: usize) -> Vec<Line> {
    let prose = |text: String| vec![Line::prose(depth, text)];
    let step = |step: &ProofStep| match step {
        ProofStep::Calculation => {
            prose("No name ranges here, so it was simply worked out.".to_string())
        }
        ProofStep::Lemma(lemma, None) => prose(format!(
            "For {}, it is proved that {}.",
            lemma.subject,
            lemma.claim()
        )),
        ProofStep::Lemma(lemma, Some(proof)) => [
            prose(format!("For {}: {}.", lemma.subject, lemma.claim())),
            lines(proof, depth + 1),
        ]
        .concat(),
        ProofStep::Repeat(found) => repeat(found).into_iter().flat_map(prose).collect(),
        ProofStep::Induction(found) => induction(found, depth),
        ProofStep::Automata(check) => {
            let lead = if proof.steps.len() == 1 {
                "This is"
            } else {
                "With that put in, the statement is"
            };
            prose(format!(
                "{lead} about whole numbers alone, and the set of its counter-examples is empty. {}",
                checked(check)
            ))
        }
        ProofStep::Agreement { pile, from, period } => prose(format!(
            "So from {pile} = {from} on, both sides repeat every {period}. They agree for each {pile} below {}, and so for all.",
            from + period
        )),
    };
    proof.steps.iter().flat_map(step).collect()
}

fn checked(MachineCheck { digits, states }: &MachineCheck) -> String {
    format!(
        "That was checked for all numbers at once, by automata that read their {digits} (the largest has {}).",
        counted(states, "state")
    )
}

fn repeat(
    Repeat {
        period,
        seen,
        theorem,
    }: &Repeat,
) -> [String; 2] {
    let (end, seen) = (
        seen.end,
        format!(
            "g(n + {period}) == g(n) for each n from {} to {}",
            seen.start,
            seen.end - 1
        ),
    );
    match *theorem {
        Theorem::Window {
            reach,
            modulus,
            from,
            largest_last,
        } => {
            let repeating = if modulus > 1 {
                format!("depend only on n mod {modulus}")
            } else {
                "are the same for every pile".to_string()
            };
            let for_last = if largest_last > 0 {
                format!(", and each `last` from 0 to {largest_last}, which is the most it can be")
            } else {
                String::new()
            };
            [
                format!(
                    "A move takes at most {reach}, and from n = {from} on the moves {repeating}. So each \
                     value follows from the {reach} before it, always in the same way."
                ),
                format!(
                    "The table shows {seen}{for_last}. A whole window has come again, so by induction \
                     all later values do."
                ),
            ]
        }
        Theorem::Splits { reach, piles, .. } => [
            format!("The table shows {seen}."),
            format!(
                "A move takes at most {reach} and leaves at most {piles} piles. From any n of {end} or \
                 more, the largest pile that is left lies in the periodic part, so adding {period} to it \
                 matches the options of n with those of n + {period}, value for value. By induction the \
                 period holds for ever (the theorem of Guy and Smith)."
            ),
        ],
    }
}

fn induction(found: &Induction, depth: usize) -> Vec<Line> {
    let Induction {
        names,
        leaving,
        entering,
        misere,
        ..
    } = found;
    let ending = match &found.ranks[..] {
        [] => "no move stays in this game".to_string(),
        [rank] => format!("every move lowers {rank}, which cannot fall for ever"),
        ranks => format!(
            "every move lowers the list {} in dictionary order, and it cannot fall for ever",
            tuple(ranks)
        ),
    };
    let terminal = match found
        .terminal
        .iter()
        .map(|numbers| tuple(numbers))
        .collect_vec()
    {
        few if few.is_empty() => String::new(),
        few => format!(" ({} = {})", tuple(names), alternatives(&few, "or")),
    };
    let (mut lines, checked) = (
        vec![Line::prose(depth, format!("Play always ends: {ending}."))],
        checked(&found.check),
    );
    if found.has_values {
        lines.extend([
Line::numbered(depth, 1, format!("Each position with no move{terminal} gets the value {}.", u8::from(*misere))),
Line::numbered(depth, 2, "No move leads to a position with the same value."),
Line::numbered(depth, 3, "For each smaller value, some move leads to a position that has it."),
Line::prose(depth, format!("{checked} So each value is the mex of its options' values, and by induction it is g.")), ]);
        return lines;
    }
    let colon = |cases: usize| if cases == 0 { "." } else { ":" };
    lines.push(Line::numbered(
        depth,
        1,
        format!(
            "Each position with no move{terminal} is {} the set.",
            if *misere { "outside" } else { "in" }
        ),
    ));
    lines.push(Line::numbered(
        depth,
        2,
        format!(
            "No move joins two positions of the set{}",
            colon(leaving.len())
        ),
    ));
    lines.extend(leaving.iter().map(|(case, left)| {
        Line::prose(
            depth + 1,
            format!(
                "if {case}, a move leaves the remainder {}",
                alternatives(left, "or")
            ),
        )
    }));
    lines.push(Line::numbered(
        depth,
        3,
        format!(
            "From every other position{}, some move leads into the set{}",
            if *misere { " that has a move" } else { "" },
            colon(entering.len())
        ),
    ));
    lines.extend(entering.iter().map(|(case, amounts)| {
        Line::prose(
            depth + 1,
            format!("if {case}, {}", taking(amounts.as_deref(), names)),
        )
    }));
    lines.push(Line::prose(
        depth,
        format!("{checked} So by induction, the set is exactly the P-positions."),
    ));
    lines
}

fn taking(amounts: Option<&[i128]>, names: &[String]) -> String {
    match amounts {
        None => "the move depends on the position".to_string(),
        Some([amount]) => format!("take {amount}"),
        Some(amounts) => {
            let legs = amounts.iter().zip(names).filter(|(amount, _)| **amount > 0);
            format!(
                "take {}",
                legs.map(|(amount, name)| format!("{amount} from {name}"))
                    .format(" and ")
            )
        }
    }
}
