//! How a value follows from a period or a formula. Dollar signs enclose expressions.

use itertools::Itertools;

use super::{pairs, sums};
use crate::answer::{
    Application, Method, NimTerm, Pattern, Periodicity, ProofStyle, Reason, Report, Working,
};
use crate::casts::ToIndex;
use crate::report::document::Block;
use crate::report::math::with_formulas;
use crate::report::outline::Line;
use crate::report::{period, proof};

/// A proof of a period with more steps than this is left to `period`.
const FEW_STEPS: usize = 2;

pub fn text(wording: String) -> Block {
    Block::Text(with_formulas(&wording))
}

pub fn share_a_lemma(a: &Working, b: &Working) -> bool {
    match (&a.reason, &b.reason) {
        (Some(Reason::Applied(a)), Some(Reason::Applied(b))) => a.lemma == b.lemma,
        (
            Some(Reason::Period {
                game: a,
                pattern: first,
                ..
            }),
            Some(Reason::Period {
                game: b,
                pattern: second,
                ..
            }),
        ) => a == b && first == second,
        _ => false,
    }
}

pub fn blocks(reason: &Reason, position: &str, report: &Report, is_told: bool) -> Vec<Block> {
    match reason {
        Reason::Parts(parts) => super::shortcuts::parts(position, parts),
        Reason::Mirror(mirror) => {
            super::shortcuts::mirror(position, mirror, !report.parts.is_empty())
        }
        Reason::Period {
            pile,
            like,
            value,
            pattern,
            ..
        } if is_told => vec![text(placed(*pile, *like, *value, pattern))],
        Reason::Lemma(lemma) => vec![text(format!("It is proved that {}.", proof::stated(lemma)))],
        Reason::Applied(application) => applied(application, position, report, is_told),
        Reason::Period {
            game,
            pile,
            like,
            value,
            pattern,
            proof,
        } => {
            let why = Some(proof).filter(|proof| {
                report.parts.is_empty()
                    && proof.style == ProofStyle::Argument
                    && proof.steps.len() <= FEW_STEPS
            });
            let (repeats, place) = (
                repeating(game, pattern, value.is_some()),
                placed(*pile, *like, *value, pattern),
            );
            let Some(why) = why else {
                return vec![text(format!("It is proved that the {repeats}. {place}"))];
            };
            let lead = Line::prose(0, format!("The {repeats}. This is why:"));
            vec![
                Block::Outline([vec![lead], proof::lines(why, 1, false)].concat()),
                text(place),
            ]
        }
    }
}

fn repeating(game: &str, pattern: &Pattern, has_values: bool) -> String {
    let Periodicity {
        period,
        preperiod,
        saltus,
    } = pattern.periodicity;
    let rise = if saltus > 0 {
        format!(", rising by {saltus},")
    } else {
        String::new()
    };
    match has_values {
        true => format!(
            "values of {game} have period {period}{rise} from {preperiod} on: {}",
            period::values(&pattern.values[preperiod.to_index()..])
        ),
        false => format!(
            "outcomes of {game} have period {period} from {preperiod} on (P-positions: {})",
            pattern.p_positions
        ),
    }
}

fn placed(pile: i64, like: i64, value: Option<i64>, pattern: &Pattern) -> String {
    let Periodicity { period, saltus, .. } = pattern.periodicity;
    let turns = (pile - like) / period;
    let since = if turns > 0 {
        format!("Since ${pile} == {turns}*{period} + {like}$,")
    } else {
        "So".to_string()
    };
    match value {
        None => format!(
            "{since} it is {}, as {like} is.",
            if pattern.values[like.to_index()] == Some(0) {
                "P"
            } else {
                "N"
            }
        ),
        Some(value) if turns == 0 => format!("From the table, $g({pile}) == {value}$."),
        Some(value) if saltus == 0 => format!("{since} $g({pile}) == g({like}) == {value}$."),
        Some(value) => format!("{since} $g({pile}) == g({like}) + {turns}*{saltus} == {value}$."),
    }
}

fn applied(
    Application { lemma, method }: &Application,
    position: &str,
    report: &Report,
    is_told: bool,
) -> Vec<Block> {
    let proved = format!("It is proved that {}.", proof::stated(lemma));
    match method {
        Method::Value { formula, value } => {
            let lead = if is_told {
                "Likewise".to_string()
            } else {
                format!("{proved} So")
            };
            vec![text(format!(
                "{lead} $g({position}) == {}$.",
                [formula.clone(), value.to_string()]
                    .iter()
                    .dedup()
                    .format(" == ")
            ))]
        }
        Method::Condition { formula, is_met } => vec![text(format!(
            "{proved} Here that says ${formula}$, which is {is_met}."
        ))],
        Method::NimSum(terms) => {
            let equation = |term: &NimTerm| {
                format!(
                    "${}$",
                    [
                        term.formula.clone(),
                        term.filled.clone(),
                        term.value.to_string()
                    ]
                    .iter()
                    .dedup()
                    .format(" == ")
                )
            };
            let rows = terms
                .iter()
                .map(|term| {
                    (
                        crate::report::math::plain(&with_formulas(&format!("${}$", term.formula))),
                        term.value,
                    )
                })
                .collect_vec();
            let mut blocks = vec![text(format!(
                "{proved} The terms are {}.",
                terms.iter().map(equation).format(", ")
            ))];
            blocks.extend(sums::columns_and_targets(
                &rows,
                "term",
                report,
                &|row, place, _| terms[row].moves.contains(&place),
            ));
            blocks
        }
        Method::Lines(pairing) => pairs::blocks(pairing),
        Method::LeastTerm {
            digits,
            terms,
            is_allowed,
        } => {
            let (pile, least): (i64, _) = (terms.iter().sum(), terms[terms.len() - 1]);
            let sum = if terms.len() == 1 {
                format!("{pile} is a single term")
            } else {
                format!("${pile} == {}$", terms.iter().format(" + "))
            };
            let ending = if *is_allowed {
                format!("Taking {least} is allowed, and wins.")
            } else {
                format!("Taking {least} is not allowed, so every move loses.")
            };
            vec![text(format!(
                "Write the pile in {digits}, as a sum. It is proved that taking the least term wins, and that the position is P if that is not allowed. \
                 Here {sum}. {ending}"
            ))]
        }
    }
}
