//! `formula` for a partizan game: a condition for each outcome, or else for who wins at each start.

use super::Engine;
use super::formula::{formula, proof_of};
use super::period::{column, opening};
use crate::answer::{Formula, FormulaFinding};
use crate::casts::Narrow;
use crate::effort;
use crate::error::Result;
use crate::ir::Game;
use crate::linear::{Cond, Piece, Term, Var};
use crate::prove::{Description, Goal, PeriodSearch};
use crate::theory::Player;

/// A longer period makes a formula that nobody would read.
const LONGEST_PERIOD: usize = 400;

/// `None` unless it has one pile, and a short period that is soon proved.
pub fn by_period(engine: &mut Engine, game: &Game, position: &str) -> Result<Option<Vec<Formula>>> {
    if game.members[0].negates.is_some() {
        return Ok(None);
    }
    let (subject, mut search) = (
        opening(game),
        PeriodSearch {
            max_heap: Some(8 * LONGEST_PERIOD),
            ..PeriodSearch::default()
        },
    );
    let fact = engine.if_proved(effort::FORMULA / 8, |inquiry| {
        inquiry.prove_period(&subject, false, &mut search)
    })?;
    let Some(fact) = fact.filter(|fact| column(fact).values.len() <= LONGEST_PERIOD) else {
        return Ok(None);
    };
    let (proof, names) = (engine.proof_of(&fact)?, vec![subject.names().remove(0)]);
    let formula = |(class, piles): (_, crate::prove::Column)| Formula {
        game: game.to_string(),
        about: Some(format!("{position} is {class}")),
        finding: FormulaFinding::Proved {
            p: Some(piles.outcomes().p_formula(&Term::var(0)).text(&names)),
            automaton: Vec::new(),
        },
        names: names.clone(),
        g: None,
        proof: Some(proof.clone()),
        g_proof: None,
        automata: Vec::new(),
        is_explained: false,
        first_p_positions: None,
        position: Some(position.to_string()),
        is_opening: false,
        was_interrupted: false,
    };
    Ok(Some(
        column(&fact).by_class().into_iter().map(formula).collect(),
    ))
}

pub fn by_starter(engine: &mut Engine, goal: Goal, position: String) -> Result<Vec<Formula>> {
    let goals = [
        goal.for_starter(Player::Left)?,
        goal.for_starter(Player::Right)?,
    ];
    let (mut formulas, mut found) = (Vec::new(), Vec::new());
    for (starter, goal) in Player::BOTH.into_iter().zip(&goals) {
        let (answer, conjecture) = formula(
            engine,
            goal.clone(),
            position.clone(),
            Some(position.clone()),
            false,
        )?;
        let about = format!(
            "winner({position}, {}) == {}",
            starter.letter(),
            starter.opponent().letter()
        );
        formulas.push(Formula {
            about: Some(about),
            ..answer
        });
        found.extend(conjecture);
    }
    // Each formula needs the other for an induction that a person could follow.
    if let [left, right] = &found[..]
        && let (Description::Set(left), Description::Set(right)) =
            (&left.description, &right.description)
        && goal.whole_subject().is_some()
        && goal.pieces[0].game.negates.is_none()
    {
        let (count, game) = (goal.names.len(), &goals[0].pieces[0].game);
        let whole = Goal {
            names: game.rules.field_names(count + 1),
            pieces: vec![Piece::generic(game, count + 1)],
            ..goal.clone()
        };
        let at = |turn: i64, cond: &Cond| {
            Cond::all([
                Cond::equal(Term::var(count.narrow::<Var>()), Term::constant(turn)),
                cond.clone(),
            ])
        };
        let both = whole.set(Cond::any([at(0, left), at(1, right)]));
        if engine
            .if_proved(effort::ARGUMENT, |inquiry| inquiry.check(&whole, &both))?
            .is_some()
        {
            for ((answer, goal), conjecture) in formulas.iter_mut().zip(&goals).zip(&found) {
                answer.proof = Some(proof_of(engine, goal, conjecture)?);
            }
        }
    }
    Ok(formulas)
}
