//! A move in words.

use std::rc::Rc;

use itertools::Itertools;

use super::Played;
use super::touch::{Touch, differences};
use crate::budget::Budget;
use crate::effort;
use crate::error::Result;
use crate::eval::{Evaluator, GO_ON, STOP, store};
use crate::ir::{Called, Part, Position, Slot, Transfer, Value, Way};

/// As in "1, 2 and 3".
fn listed(items: impl IntoIterator<Item = String>) -> String {
    let mut items = items.into_iter().collect_vec();
    match items.pop() {
        Some(last) if !items.is_empty() => format!("{} and {last}", items.join(", ")),
        only => only.unwrap_or_default(),
    }
}

/// A value among words, where a piece needs no quotes and a cell has round brackets.
fn in_words(value: &Value) -> String {
    match value {
        Value::Board(board) => board.rows().map(String::from_iter).join("|"),
        Value::List(items) => format!("({})", items.iter().map(in_words).format(", ")),
        other => other.to_string(),
    }
}

fn own_words(called: &Called, values: &[(Slot, Value)], part: &Part) -> Result<Option<String>> {
    let (budget, mut frame) = (Budget::default(), part.frame());
    values
        .iter()
        .for_each(|(slot, value)| store(&mut frame, *slot, value.clone()));
    budget.attempt(effort::DESCRIPTION, || {
        called
            .pieces
            .iter()
            .try_fold(String::new(), |words, (text, hole)| {
                let value = hole
                    .as_ref()
                    .map(|hole| Evaluator::for_rules(&budget).eval(hole, &mut frame))
                    .transpose()?;
                Ok(words + text + &value.as_ref().map(in_words).unwrap_or_default())
            })
    })
}

fn touched(touches: &[Touch]) -> String {
    let verb = |touch: &Touch| match touch {
        Touch::Cell(_, piece) => format!("put {piece} on"),
        Touch::Removed(_) => "remove".to_string(),
        Touch::Added(_) => "add".to_string(),
        Touch::Deleted(_) => "delete".to_string(),
        Touch::Cut(_) => "cut".to_string(),
        Touch::Coin(_) => format!("turn {}", if touches.len() == 1 { "coin" } else { "coins" }),
    };
    let name = |touch: &Touch| match (touch, &touch.numbers()[..]) {
        (Touch::Removed(member) | Touch::Added(member), _) => in_words(member),
        (Touch::Cut(edge), _) => edge.to_string(),
        (_, [only]) => only.to_string(),
        (_, several) => format!("({})", several.iter().format(", ")),
    };
    let phrase = |own: String| match &own[..] {
        "put . on" => format!(
            "clear {}",
            listed(touches.iter().filter(|touch| verb(touch) == own).map(name))
        ),
        _ => format!(
            "{own} {}",
            listed(touches.iter().filter(|touch| verb(touch) == own).map(name))
        ),
    };
    touches.iter().map(verb).unique().map(phrase).join(", ")
}

/// Whether the clause with these words gives more than one move here.
fn is_ambiguous(called: &Rc<Called>, part: &Part) -> bool {
    let (budget, clauses, mut moves) = (Budget::default(), &part.game.rules.clauses, 0);
    let own = (0..clauses.len()).filter(|&clause| {
        clauses[clause]
            .called
            .as_ref()
            .is_some_and(|own| Rc::ptr_eq(own, called))
    });
    let counted = budget.attempt(effort::DESCRIPTION, || {
        Evaluator::for_rules(&budget).each_move_of(part, own, &mut |_| {
            moves += 1;
            if moves > 1 { STOP } else { GO_ON }
        })
    });
    !matches!(counted, Ok(Some(_))) || moves != 1
}

/// A `change` has no variable for where it acts, so where that is open, the cells follow its own words.
fn where_changed(part: &Part, played: &Played) -> String {
    let field = part
        .game
        .rules
        .fields
        .iter()
        .position(|field| field.kind == crate::operators::FieldKind::Board);
    let cells = field
        .filter(|_| matches!(&played.way, Way::Called(called, ..) if called.lacks_place && is_ambiguous(called, part)))
        .zip(played.successor(part));
    let cells =
        cells.and_then(|(field, after)| differences(&part.field(field), &after.field(field)));
    cells.map_or(String::new(), |cells| {
        format!(
            " at {}",
            listed(
                cells
                    .iter()
                    .map(|cell| format!("({})", cell.numbers().iter().format(", ")))
            )
        )
    })
}

pub fn words(position: &Position, played: &Played) -> String {
    let part = &position.parts[played.part];
    // The heads of one row of coins are not parts to the player.
    let is_alone = position.parts.len() == 1
        || part.game.rules.coins.is_some()
            && position
                .parts
                .iter()
                .all(|other| other.game.id == part.game.id || other.game.rules.coins.is_none());
    let number = (!is_alone).then_some(played.part + 1);
    let in_part = |action: String| {
        number
            .iter()
            .map(|number| format!("in part {number}, "))
            .join("")
            + &action
    };
    let own = match &played.way {
        Way::Called(called, values, _) => own_words(called, values, part),
        _ => Ok(None),
    };
    let plain = || match played.turned_coins(part).filter(|coins| !coins.is_empty()) {
        Some(coins) => in_part(touched(&coins)),
        None => match number
            .filter(|_| part.game.rules.is_one_pile() && part.game.rules.layout.is_numeric())
        {
            Some(number) => action(part, played, Some(format!("pile {number}"))),
            None => in_part(action(part, played, None)),
        },
    };
    match own {
        Ok(Some(words)) => in_part(words + &where_changed(part, played)),
        Err(error) if error.is_fault() => {
            format!("{} (its `called` fails: {})", plain(), error.message)
        }
        _ => plain(),
    }
}

fn action(part: &Part, played: &Played, pile: Option<String>) -> String {
    let sizes = || played.result.iter().map(|part| part.fields[0]).join(" + ");
    match (played.way.plain(), &pile) {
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
        (Way::To(variables), _) if !variables.is_empty() && !part.game.rules.has_objects() => {
            let values = variables
                .iter()
                .map(|(name, value)| format!("{name} = {value}"));
            format!(
                "{} ({})",
                changes(part, played, pile.as_deref()),
                values.format(", ")
            )
        }
        _ => changes(part, played, pile.as_deref()),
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
fn changes(part: &Part, played: &Played, pile: Option<&str>) -> String {
    let rules = &part.game.rules;
    let Some(after) = played.successor(part) else {
        return format!(
            "replace {} by {}",
            pile.map_or_else(|| part.to_string(), String::from),
            Position::of(&played.result, false)
        );
    };
    if let Some((from, to)) = part.as_value().zip(after.as_value()) {
        return format!("move from {from} to {to}");
    }
    if rules.layout.vertices().is_some() {
        return format!("{} → {}", part.field(0), after.field(0));
    }
    let mut names = rules.field_names(part.fields.len());
    if let Some(pile) = pile {
        names[0] = pile.to_string();
    }
    let value = |part: &Part, place: usize| {
        if place < part.declared().len() {
            part.value_at(place)
        } else {
            Value::Int(part.fields[place])
        }
    };
    let change = |place: usize| {
        let (old, new) = (value(part, place), value(after, place));
        differences(&old, &new).map_or_else(
            || format!("{}: {old} → {new}", names[place]),
            |touches| touched(&touches),
        )
    };
    let changed = (0..names.len())
        .filter(|&place| part.fields[place] != after.fields[place])
        .map(change)
        .join(", ");
    if changed.is_empty() {
        "pass".to_string()
    } else {
        changed
    }
}
