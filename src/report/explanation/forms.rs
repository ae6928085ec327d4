//! The working for partizan games. A value is never set as mathematics, in which its star would become a product.

use itertools::Itertools;

use crate::answer::{
    AdditionRule, Consequence, Figure, FormStep, Outcome, Player, Section, Shape, ValueWorking,
    WrittenSides,
};
use crate::report::document::{Block, Cells};
use crate::report::outline::Line;
use crate::report::{outcomes, position};

const SHORTENED: &str = "`explain all …` lists every move.";

pub fn value_working(working: &ValueWorking) -> Vec<Block> {
    let mut blocks = match (&working.report, &working.value) {
        (Some(report), _) => [Block::line(position::headline(report))]
            .into_iter()
            .chain(position::figures(report))
            .collect(),
        (_, Some(value)) if ["true", "false"].contains(&value.text.as_str()) => {
            vec![Block::line(format!("{} is {}.", working.text, value.text))]
        }
        (_, value) => vec![Block::line(format!(
            "{} = {}",
            working.text,
            value.iter().map(|value| &value.text).format("")
        ))],
    };
    let remarks = working.report.iter().flat_map(position::remarks);
    blocks.extend(remarks.map(Block::Text));
    blocks.extend(working.sections.iter().flat_map(section));
    blocks.extend(
        working
            .report
            .iter()
            .map(position::moves)
            .filter(|lines| !lines.is_empty())
            .map(Block::Outline),
    );
    blocks
}

fn form([left, right]: &WrittenSides) -> String {
    format!("{{{} | {}}}", left.join(", "), right.join(", "))
}

/// It reads as one term of a sum.
fn term(value: &str) -> String {
    let is_whole =
        value.starts_with(['{', '±']) || !value.contains(" + ") && !value.starts_with('-');
    if is_whole {
        value.to_string()
    } else {
        format!("({value})")
    }
}

/// What "at least as good for this player" is written as.
fn as_good(player: Player) -> &'static str {
    if player == Player::Left { "≥" } else { "≤" }
}

fn section(section: &Section) -> Vec<Block> {
    let text = |text: String| vec![Block::Text(text)];
    match section {
        Section::Ladder(table) => vec![Block::Text("All that can follow, from the end up:".to_string()), Block::Table(outcomes::positions(table, true))],
        Section::Options { position, moves, .. } if moves.is_empty() => text(format!("Neither player has a move in {position}.")),
        Section::Options { position, moves, is_cut } => {
            let rows = moves.iter().map(|(played, value)| vec![played.player.iter().join(""), played.words.clone(), played.to.clone(), value.clone()]);
            let lead = if *is_cut { format!("A move to each value from {position}; {SHORTENED}") } else { format!("The options of {position}:") };
            vec![Block::Text(lead), Block::Table(Cells::with_words(&[0, 1, 2, 3], &["player", "move", "leaves", "value"], rows))]
        }
        Section::Form { sides, steps, value } => vec![Block::Outline(simplification(sides, steps, value))],
        Section::Parts { parts, total } => vec![
            Block::Text("No move bears on more than one of these parts, so their values add. An impartial part with the Grundy value n is *n.".to_string()),
            Block::Table(Cells::with_words(&[0, 1], &["part", "value"], parts.iter().map(|(part, value)| vec![part.clone(), value.clone()]))),
            Block::Text(format!("{} = {total}", parts.iter().map(|(_, value)| term(value)).format(" + "))),
        ],
        Section::Addition { terms: [one, other], rule } => text(match rule {
            AdditionRule::Termwise => "Numbers add as numbers, each ↓ cancels an ↑, and stars add by the nim-sum.".to_string(),
            AdditionRule::Translation => format!("In {} + {}, nobody need move in the number, so it is added to each option of the other.", term(one), term(other)),
            AdditionRule::MoveInEither => format!("An option of {} + {} is a move in one of the two, with the other as it is.", term(one), term(other)),
        }),
        Section::Sign { value, outcome } => text(match outcome {
            Outcome::L => format!("As {value} > 0, Left wins, whoever starts."),
            Outcome::R => format!("As {value} < 0, Right wins, whoever starts."),
            Outcome::P => "As the value is 0, whoever starts loses.".to_string(),
            _ => format!("As {value} is confused with 0, whoever starts wins."),
        }),
        Section::Difference { sides: [left, right], difference } => text(format!(
            "To compare {left} with {right}, play their difference, {difference}. In the negative of a game, the players' parts are exchanged."
        )),
        Section::Order { sides: [left, right], outcome } => text(match outcome {
            Outcome::L => format!("Left wins whoever starts, so the difference is above 0, and {left} > {right}."),
            Outcome::R => format!("Right wins whoever starts, so the difference is below 0, and {left} < {right}."),
            Outcome::P => format!("Whoever starts loses, so the difference is 0, and {left} = {right}."),
            _ => format!("Whoever starts wins, so {left} and {right} are confused: neither is at least the other."),
        }),
        Section::Start { mover, outcome, moves, is_cut } => start(*mover, *outcome, moves, *is_cut),
        Section::Thermograph { value, figure } => thermograph(value, figure),
    }
}

fn simplification(
    sides: &WrittenSides,
    steps: &[(FormStep, WrittenSides)],
    value: &str,
) -> Vec<Line> {
    let mut lines = vec![Line::prose(0, format!("Call it G = {}.", form(sides)))];
    for (step, left) in steps {
        lines.push(Line::prose(1, match step {
            FormStep::Dominated(player, pairs) => {
                let reasons = pairs.iter().map(|[worse, better]| format!("{worse} by {better}")).join("; ");
                format!("Dominated for {player}, who prefers {} values: {reasons}. That leaves {}.", if *player == Player::Left { "greater" } else { "smaller" }, form(left))
            }
            FormStep::Reversed { player, option, through, replacements } => {
                let (opponent, sign) = (player.opponent(), as_good(player.opponent()));
                let change = match replacements.is_empty() {
                    true => format!("{player} has no move in {through}, so the option just goes"),
                    false => format!("It gives way to {player}'s options from there, {}", replacements.join(", ")),
                };
                format!("{player}'s option {option} reverses through {through}: {opponent} can answer with that, and {through} {sign} G. {change}. That leaves {}.", form(left))
            }
            FormStep::Simplest => {
                let fits = match left.each_ref().map(Vec::is_empty) {
                    [true, true] => "Neither player has a move".to_string(),
                    [false, true] => format!("Right has no move, and the simplest number x with no Left option ≥ x is {value}"),
                    [true, false] => format!("Left has no move, and the simplest number x with no Right option ≤ x is {value}"),
                    _ => format!("The simplest number x with no Left option ≥ x and no Right option ≤ x is {value}"),
                };
                format!("{fits}, so by the simplicity rule G = {value}.")
            }
        }));
    }
    if !steps.iter().any(|(step, _)| *step == FormStep::Simplest) {
        let last = steps.last().map_or(sides, |(_, left)| left);
        let name = if value == form(last) {
            String::new()
        } else {
            format!(" = {value}")
        };
        lines.push(Line::prose(
            1,
            format!(
                "No option is dominated or reversible, so the canonical form is {}{name}.",
                form(last)
            ),
        ));
    }
    lines
}

fn start(
    mover: Option<Player>,
    outcome: Outcome,
    moves: &[Consequence],
    is_cut: bool,
) -> Vec<Block> {
    let (starter, other) = mover.map_or(
        ("The player to move".to_string(), "the opponent".to_string()),
        |mover| (format!("{mover}, starting,"), mover.opponent().to_string()),
    );
    let lead = match (outcome, moves) {
        (Outcome::N, [only]) => {
            return vec![Block::Text(format!(
                "{starter} wins by leaving {}, where {other} is lost ({}).",
                only.played.to, only.played.words
            ))];
        }
        (Outcome::N, _) => {
            return vec![Block::Text(format!(
                "{starter} has no move, and in misère play that wins."
            ))];
        }
        (_, []) => return vec![Block::Text(format!("{starter} has no move, and so loses."))],
        (Outcome::P, _) => format!("{starter} loses, as {other} has an answer to every move:"),
        _ => format!("{starter} has no move that wins, but has one that keeps a draw:"),
    };
    let row = |Consequence {
                   played,
                   outcome,
                   reply,
               }: &Consequence| {
        let answer = match (outcome, reply) {
            (Outcome::D, _) => ["none that wins: a draw".to_string(), String::new()],
            (_, Some(reply)) => [reply.words.clone(), reply.to.clone()],
            _ => ["none is needed: the game is won".to_string(), String::new()],
        };
        [played.words.clone(), played.to.clone()]
            .into_iter()
            .chain(answer)
            .collect()
    };
    let table = Block::Table(Cells::with_words(
        &[0, 1, 2, 3],
        &["move", "leaves", "answer", "leaves"],
        moves.iter().map(row),
    ));
    [Block::Text(lead), table]
        .into_iter()
        .chain(is_cut.then(|| Block::Text(format!("There are more; {SHORTENED}"))))
        .collect()
}

fn thermograph(value: &str, figure: &Figure) -> Vec<Block> {
    let Shape::Thermograph(found) = &figure.shape else {
        unreachable!("this section draws a thermograph")
    };
    let ([left, right], temperature) = (&found.walls, &found.temperature);
    let mean = &left[left.len() - 1].stop.1;
    let account = match (temperature.starts_with('-'), left.len()) {
        (true, _) => format!(
            "{value} is a number, so it is its own mean and both its stops, and its thermograph is only a mast. Moving in it loses {}, so its temperature is {temperature}.",
            &temperature[1..]
        ),
        (_, 1) => format!(
            "Both stops of {value} are {mean}, but it is no number. So its thermograph is only a mast: its mean is {mean}, and its temperature 0."
        ),
        _ => format!(
            "With best play until a number is reached, {value} stops at {} if Left starts, and at {} if Right does. Now tax each move by t. \
             The left wall is the best right wall of Left's options, less t; the right wall is the best left wall of Right's options, plus t. \
             They meet at the temperature, t = {temperature}, and the mast stands at the mean, {mean}.",
            left[0].stop.1, right[0].stop.1
        ),
    };
    let corners = |wall: &[crate::answer::Corner]| {
        wall.iter()
            .map(|corner| format!("{} at t = {}", corner.stop.1, corner.tax.1))
            .join(", ")
    };
    let walls = [("left", left), ("right", right)]
        .map(|(side, wall)| Line::prose(1, format!("The {side} wall: {}.", corners(wall))));
    [Block::Text(account), Block::Figure(figure.clone())]
        .into_iter()
        .chain((left.len() > 1).then(|| Block::Outline(walls.into())))
        .collect()
}
