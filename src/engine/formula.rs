//! The `formula` statement: what it is asked about, and what was found.

use itertools::Itertools;

use super::Engine;
use crate::answer::{Formula, FormulaFinding, Proof};
use crate::effort;
use crate::error::{Error, ErrorKind, Result};
use crate::eval::Evaluator;
use crate::ir::{Game, Proposition};
use crate::linear::{self, Cond, Lowered, Piece, Term};
use crate::prove::{Conjecture, Decision, Findings, Goal};
use crate::theory::Player;

pub fn formula_for_game(engine: &mut Engine, game: &Game) -> Result<Vec<Formula>> {
    game.check_countable("formula")?;
    let instance = game
        .single()
        .filter(|only| !only.rules.has_list() && only.rules.layout.is_numeric())
        .ok_or_else(|| match game.vertices() {
            Some(_) => Error::input(format!("`{game}` is a graph, so it has no formula"))
                .help("`table` gives the value of each vertex"),
            None => Error::input(format!(
                "say which positions of `{game}` the formula is for"
            ))
            .help(
                "give each pile a name, as in `formula staircase(a, b, c)` or `formula nim(a) \
                     + kayles(b)`",
            ),
        })?;
    let (rules, declared) = (&instance.rules, instance.rules.fields.len());
    let opening = |var: u32| (var as usize == declared && rules.has_last()).then(Term::default);
    let arity = declared + rules.layout.hidden();
    let legal = engine
        .solver
        .form(instance, arity, &engine.budget)?
        .legal
        .as_ref()
        .map(|legal| legal.substitute(&opening));
    let names: Vec<String> = rules
        .fields
        .iter()
        .map(|field| field.name.clone())
        .collect();
    let goal = Goal {
        names,
        pieces: vec![Piece::generic(instance, arity).substitute(&opening)],
        misere: game.misere,
        legal,
    };
    // A claim inside the game would be about its own kind of play.
    let position =
        (game.misere != rules.misere).then(|| format!("{game}({})", goal.names.join(", ")));
    if game.nature().is_partizan {
        let position = format!("{game}({})", goal.names.join(", "));
        return match super::class_formulas::by_period(engine, game, &position)? {
            Some(formulas) => Ok(formulas),
            None => super::class_formulas::by_starter(engine, goal, position),
        };
    }
    formula(
        engine,
        goal.for_starter(Player::Left)?,
        game.to_string(),
        position,
        rules.has_last(),
    )
    .map(|only| vec![only.0])
}

/// `position` is an expression for a position, in which some names range.
pub fn formula_for_position(engine: &mut Engine, position: &Proposition) -> Result<Vec<Formula>> {
    let (budget, span) = (engine.budget.clone(), &position.condition.span);
    let lowered = linear::linear(&budget, || {
        Lowered::position(Evaluator::new(&budget, Some(engine)), position)
    })?;
    let Some(Lowered {
        content: (pieces, misere),
        illegal,
        ..
    }) = lowered
        .ok()
        .filter(|lowered| lowered.fault == Cond::Const(false))
    else {
        // Trying one case gives the better message, if the position is simply miswritten.
        let mut frame = super::Statement::Prove(position).frame(&vec![0; position.unknowns.len()]);
        let tried = engine.evaluate(|evaluator| evaluator.eval(&position.condition, &mut frame));
        return Err(tried
            .err()
            .filter(|error| error.kind != ErrorKind::Illegal)
            .unwrap_or_else(|| {
                Error::input(
                    "`formula` needs a game, or a position whose piles are sums of whole \
                         multiples of names",
                )
                .at(span)
                .help("write `formula nim(a, b, c)` or `formula wythoff(x, 2*x + 1)`")
            }));
    };
    let names = position
        .unknowns
        .iter()
        .map(|(name, _)| name.clone())
        .collect();
    let is_partizan = pieces.iter().any(|piece| piece.game.nature().is_partizan);
    let goal = Goal {
        names,
        pieces,
        misere,
        legal: Some(!illegal),
    };
    match is_partizan {
        true => super::class_formulas::by_starter(engine, goal, span.one_line()),
        false => formula(
            engine,
            goal.for_starter(Player::Left)?,
            span.one_line(),
            Some(span.one_line()),
            false,
        )
        .map(|only| vec![only.0]),
    }
}

impl Goal {
    /// Its P-positions are then those that this player loses by starting.
    pub(super) fn for_starter(&self, starter: Player) -> Result<Goal> {
        if self.pieces.len() > 1
            && self
                .pieces
                .iter()
                .any(|piece| !piece.game.nature().is_ordinary())
        {
            return Err(Error::limit(
                "`formula` cannot follow a sum that has a partizan game, or one with named endings",
            )
            .help("ask about one game; `table` gives the outcomes of a sum"));
        }
        Ok(Goal {
            pieces: self
                .pieces
                .iter()
                .map(|piece| piece.stand_in(starter, self.misere))
                .collect(),
            ..self.clone()
        })
    }
}

/// The formula is proved already, so this only looks for the argument.
pub(super) fn proof_of(engine: &mut Engine, goal: &Goal, formula: &Conjecture) -> Result<Proof> {
    match engine.if_proved(effort::ARGUMENT, |inquiry| {
        inquiry.decide(&goal.statement(formula), &goal.names, &formula.text)
    })? {
        Some(Decision::Proved(support)) => engine.proof(support),
        _ => Ok(Proof::machine()),
    }
}

/// With the formula for the P-positions, if one is proved.
pub(super) fn formula(
    engine: &mut Engine,
    goal: Goal,
    subject: String,
    position: Option<String>,
    is_opening: bool,
) -> Result<(Formula, Option<Conjecture>)> {
    let mut findings = Findings::default();
    let stop = match engine.inquire(effort::FORMULA, |inquiry| {
        inquiry.find_formulas(&goal, &mut findings)
    }) {
        Err(error) if error.is_fault() || error.kind == ErrorKind::Effort => return Err(error),
        Ok(None) => Some(Error::limit("the search used up its budget")),
        other => other.err(),
    };
    let first_p_positions = findings.p.is_none().then_some(findings.first_p_positions);
    let reasons = findings
        .obstacle
        .iter()
        .chain(stop.as_ref().map(|stop| &stop.message))
        .join("; ");
    let facts = findings.automaton.as_deref().unwrap_or_default();
    let lemmas = facts.iter().map(|fact| fact.lemma()).collect_vec();
    let proof = match &findings.p {
        Some(formula) => Some(proof_of(engine, &goal, formula)?),
        None => findings.automaton.as_ref().map(|_| Proof {
            lemmas: lemmas.clone(),
            ..Proof::machine()
        }),
    };
    let g_proof = findings
        .g
        .as_ref()
        .map(|formula| proof_of(engine, &goal, formula))
        .transpose()?;
    let automata = facts
        .iter()
        .filter_map(|fact| match (goal.whole_subject(), &position) {
            (Some(_), Some(position)) => fact.shown_automaton(position.clone(), goal.names.clone()),
            _ => fact.shown_automaton(fact.subject.to_string(), fact.subject.names()),
        })
        .collect();
    let finding = match (findings.p.clone(), &findings.automaton) {
        (None, None) => FormulaFinding::Tested {
            guess: findings.guess,
            reason: if reasons.is_empty() {
                "nothing fits".to_string()
            } else {
                reasons
            },
            looked_below: findings.looked_below,
        },
        (p, _) => FormulaFinding::Proved {
            p: p.map(|formula| formula.text),
            automaton: lemmas,
        },
    };
    let answer = Formula {
        about: None,
        game: subject,
        names: goal.names,
        finding,
        g: findings.g.map(|formula| formula.text),
        proof,
        g_proof,
        automata,
        is_explained: false,
        first_p_positions,
        position,
        is_opening,
        was_interrupted: stop.is_some_and(|stop| stop.kind == ErrorKind::Interrupted),
    };
    Ok((answer, findings.p))
}
