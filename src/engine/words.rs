//! A move in words.

use itertools::Itertools;

use super::Played;
use crate::ir::{Part, Position, Transfer, Way};

pub fn words(position: &Position, played: &Played) -> String {
    let part = &position.parts[played.part];
    let rules = &part.game.rules;
    let number = (position.parts.len() > 1).then_some(played.part + 1);
    let pile = number
        .filter(|_| rules.is_one_pile() && rules.layout.is_numeric())
        .map(|number| format!("pile {number}"));
    let sizes = || played.result.iter().map(|part| part.fields[0]).join(" + ");
    let action = match (&played.way, &pile) {
        (Way::Take(transfers, splits), _) => {
            let rest = (*splits && played.result.len() > 1)
                .then(|| format!(" and split the rest into {}", sizes()));
            format!(
                "take {}{}",
                taken(part, transfers, pile.as_deref()),
                rest.unwrap_or_default()
            )
        }
        (Way::Split, Some(pile)) => format!("split {pile} into {}", sizes()),
        (Way::Split, None) => format!("split into {}", sizes()),
        (Way::To(variables), _) => {
            let values = variables
                .iter()
                .map(|(name, value)| format!("{name} = {value}"))
                .join(", ");
            match changes(part, &played.result, pile.as_deref()) {
                changes if variables.is_empty() => changes,
                changes => format!("{changes} ({values})"),
            }
        }
    };
    match number.filter(|_| pile.is_none()) {
        Some(number) => format!("in part {number}, {action}"),
        None => action,
    }
}

fn taken(part: &Part, transfers: &[Transfer], pile: Option<&str>) -> String {
    let rules = &part.game.rules;
    if rules.is_one_pile() {
        return transfers[0].amount.to_string()
            + &pile.map(|pile| format!(" from {pile}")).unwrap_or_default();
    }
    let names = rules.field_names(part.fields.len());
    let name = |field: usize| match rules.scalar_count() == 0 {
        true => format!("pile {}", field + 1),
        false => names[field].clone(),
    };
    let legs = transfers
        .chunk_by(|a, b| (a.amount, a.onto) == (b.amount, b.onto))
        .map(|leg| {
            let sources = leg.iter().map(|transfer| name(transfer.from)).join(" and ");
            let onto = leg[0]
                .onto
                .map(|field| format!(" onto {}", name(field)))
                .unwrap_or_default();
            format!("{} from {sources}{onto}", leg[0].amount)
        });
    legs.format(" and ").to_string()
}

/// The fields that a `move to` changes, or else what the part becomes.
fn changes(part: &Part, result: &[Part], pile: Option<&str>) -> String {
    let rules = &part.game.rules;
    let after = match result {
        [after] if after.game.id == part.game.id && after.fields.len() == part.fields.len() => {
            after
        }
        _ => {
            return format!(
                "replace {} by {}",
                pile.map_or_else(|| part.to_string(), String::from),
                Position::of(result, false)
            );
        }
    };
    if !rules.layout.is_numeric() {
        return format!("{} → {}", part.field(0), after.field(0));
    }
    let mut names = rules.field_names(part.fields.len());
    if let Some(pile) = pile {
        names[0] = pile.to_string();
    }
    let pairs = names.iter().zip(part.fields.iter().zip(&after.fields));
    let changed = pairs
        .filter(|(_, (old, new))| old != new)
        .map(|(name, (old, new))| format!("{name}: {old} → {new}"))
        .join(", ");
    if changed.is_empty() {
        "pass".to_string()
    } else {
        changed
    }
}
