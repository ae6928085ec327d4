//! An argument by cases.

use itertools::Itertools;

use super::moves::{condition, order, parts, positions};
use super::{alternatives, listed};
use crate::answer::{ByCases, Positions, Remark};

pub fn worded(point: &ByCases) -> String {
    match point {
        ByCases::Good {
            position,
            condition,
        } => format!("Call ${position}$ good if ${condition}$."),
        ByCases::Formula {
            position,
            formula: Some(formula),
        } => format!("Give ${position}$ the value ${formula}$."),
        ByCases::Formula {
            position,
            formula: None,
        } => format!("Give ${position}$ the value that the formula says."),
        ByCases::Stuck { condition, .. } if condition == "false" => {
            "Every position has a move.".into()
        }
        ByCases::Stuck {
            condition,
            has_values,
        } => {
            let verdict = if *has_values {
                "has the value 1"
            } else {
                "is not good"
            };
            format!(
                "There is no move just when ${condition}$. Such a position {verdict}, as misère play demands."
            )
        }
        ByCases::NoneKeeps { has_values: false } => {
            "From a good position, no move leads to a good one:".into()
        }
        ByCases::NoneKeeps { has_values: true } => "No move keeps the value:".into(),
        ByCases::Options {
            from,
            value,
            options,
            is_mex,
        } => {
            let own = value
                .iter()
                .map(|value| format!(", with the value ${value}$,"))
                .join("");
            let ending = match value {
                _ if options.is_empty() => String::new(),
                Some(value) if *is_mex => format!(" Their mex is ${value}$."),
                Some(value) if options.len() == 1 => format!(" That is not ${value}$."),
                Some(value) => format!(" None of these is ${value}$."),
                None if options.len() == 1 => " That is not good.".into(),
                None => " None is good.".into(),
            };
            format!(
                "From {}{own} {}.{ending}",
                positions(from),
                reached(options)
            )
        }
        ByCases::SomeReaches {
            has_values: true, ..
        } => "Every smaller value is that of some option:".into(),
        ByCases::SomeReaches { misere, .. } => {
            format!(
                "From every other position{}, some move leads to a good one:",
                if *misere { " that has a move" } else { "" }
            )
        }
        ByCases::Reach {
            from,
            wanted,
            played,
            legal,
        } => {
            let aside = legal
                .iter()
                .map(|guard| format!(" (legal, as ${guard}$)"))
                .join("");
            let value = wanted
                .iter()
                .map(|value| format!(", with the value ${value}$"))
                .join("");
            format!(
                "From {}, {}{value}.",
                positions(from),
                order(played, &aside)
            )
        }
    }
}

fn reached(options: &[(Positions, Option<Remark>)]) -> String {
    let options = options
        .iter()
        .sorted_by_key(|(to, _)| to.condition.is_some())
        .collect_vec();
    // Plain remainders or values read best as two lists side by side.
    let side_by_side = |pick: fn(&Remark) -> Option<&String>| {
        options
            .iter()
            .map(|(to, remark)| pick(remark.as_ref().filter(|_| to.parts.len() == 1)?).cloned())
            .collect::<Option<Vec<_>>>()
    };
    let remainders = side_by_side(|remark| {
        if let Remark::Remainder(text) = remark {
            Some(text)
        } else {
            None
        }
    })
    .map(|all| ("remainder", all));
    let values = side_by_side(|remark| {
        if let Remark::Value(text) = remark {
            Some(text)
        } else {
            None
        }
    })
    .map(|all| ("value", all));
    let group = |group: &[&(Positions, Option<Remark>)]| {
        let shared = group[0].0.condition.iter().map(|condition| {
            format!(
                " ({}if ${condition}$)",
                if group.len() > 1 { "each " } else { "" }
            )
        });
        alternatives(&group.iter().map(|(to, _)| parts(to)).collect_vec(), "and")
            + &shared.collect::<String>()
    };
    let landings = options
        .chunk_by(|(a, _), (b, _)| a.condition == b.condition)
        .map(group)
        .join(", and ");
    match remainders.or(values) {
        _ if options.is_empty() => "there is no move".into(),
        Some((noun, all)) => format!(
            "the moves reach {landings}, with the {noun}{} {}",
            if all.len() == 1 { "" } else { "s" },
            listed(&all, "and")
        ),
        None if options
            .iter()
            .all(|(to, remark)| remark.is_none() && to.parts.len() == 1) =>
        {
            format!("the moves reach {landings}")
        }
        None => {
            let each = options.iter().map(|(to, remark)| {
                parts(to) + &condition("if", to) + &remark.iter().map(remarked).join("")
            });
            format!("the moves reach {}", each.format("; "))
        }
    }
}

fn remarked(remark: &Remark) -> String {
    match remark {
        Remark::Remainder(remainder) => format!(", with the remainder ${remainder}$"),
        Remark::Because(reason) => format!(", where ${reason}$"),
        Remark::Value(value) => format!(", with the value ${value}$"),
        Remark::LowDigits { value, modulus: 2 } => format!(
            ", whose nim-sum is {}",
            if *value == 0 { "even" } else { "odd" }
        ),
        Remark::LowDigits { value, modulus } => format!(
            ", whose nim-sum ends in the binary digits {value:00$b}",
            modulus.ilog2() as usize
        ),
    }
}
