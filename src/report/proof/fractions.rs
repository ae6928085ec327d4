//! An argument about every irrational number, by whole parts and fractions.

use itertools::Itertools;

use super::listed;
use crate::answer::ByFractions;

pub fn worded(point: &ByFractions) -> String {
    match point {
        ByFractions::Divide { by, comparisons } => {
            let each = comparisons
                .iter()
                .map(|(old, new)| format!("${old}$ says that ${new}$"));
            format!(
                "Divide through by {}, which {} above 0: {}.",
                listed(by, "and"),
                if by.len() == 1 { "is" } else { "are" },
                each.format("; ")
            )
        }
        ByFractions::Let(definitions) => format!("Let {}.", listed(definitions, "and")),
        ByFractions::Substitute(equations) => {
            format!("By hypothesis {}. Put that in.", listed(equations, "and"))
        }
        ByFractions::Split {
            equations,
            fractions,
            goal,
        } => format!(
            "Split into whole parts and fractions: {}, with {} from 0 up to but not 1. It remains to show that ${goal}$.",
            listed(equations, "and"),
            listed(fractions, "and")
        ),
        ByFractions::NotWhole {
            numbers,
            may_be_zero,
        } => format!(
            "A whole multiple of an irrational number is 0 or irrational, so {} {} whole{}.",
            listed(numbers, "and"),
            if numbers.len() == 1 {
                "is not"
            } else {
                "are not"
            },
            if *may_be_zero { ", unless 0" } else { "" }
        ),
        ByFractions::Scaled { given, then } => {
            format!("If ${given}$, then by multiplying, ${then}$.")
        }
        ByFractions::Case {
            condition,
            floors,
            sides,
        } => {
            let lead = condition.as_ref().map_or("Here".to_string(), |condition| {
                format!("If ${condition}$, then")
            });
            let floors = if floors.is_empty() {
                String::new()
            } else {
                format!(" {}, so", listed(floors, "and"))
            };
            let side = |(name, (becomes, truth)): (&str, &(Option<String>, bool))| match becomes {
                Some(becomes) => format!("{name} says that ${becomes}$, which is {truth}"),
                None => format!("{name} is {truth}"),
            };
            let names: &[&str] = if sides.len() == 1 {
                &["it"]
            } else {
                &["one side", "the other"]
            };
            format!(
                "{lead}{floors} {}.",
                names.iter().copied().zip(sides).map(side).format("; ")
            )
        }
    }
}
