//! A game and a formula for it, as every form of argument about them needs them.

use itertools::Itertools;

use super::cells::Chart;
use super::lemmas::{Formula, Lemmas};
use super::notebook::{Notebook, no_argument, telling, together};
use crate::answer::{Framing, GeneralMove, Ground, Positions};
use crate::casts::Narrow;
use crate::error::Result;
use crate::linear::{Cond, Move, Nest, Piece, Term, Var};
use crate::prove::Subject;
use crate::prove::system::System;

/// An argument that goes through more kinds of move than this is too long to read.
const MOST_MOVES: usize = 40;

/// A move of one part. Its target is the whole new position, and its guards include legality.
#[derive(Clone)]
pub struct Play {
    pub part: usize,
    pub rule: Move,
}

impl Play {
    pub fn by(&self, rule: Move) -> Play {
        Play {
            part: self.part,
            rule,
        }
    }

    pub fn applies(&self) -> Cond {
        Cond::all(self.rule.guards.clone())
    }
}

/// The position's numbers are the first variables, and `wanted` is the next.
#[derive(Clone)]
pub struct Stage<'s> {
    pub book: Notebook<'s>,
    pub system: &'s System,
    pub formula: Formula,
    pub legal: Cond,
    pub plays: Vec<Play>,
    /// A value that a move is to reach.
    pub wanted: Var,
    /// What the moves' variables are, at least one.
    pub choices: Vec<Var>,
    lemmas: Lemmas,
}

/// Without the guards that the others imply, unless a loop needs one as its bound.
fn tidied(mut rule: Move, legal: &Cond, book: &Notebook) -> Result<Option<Move>> {
    let is_possible = |guards: &[Cond], extra: Cond| {
        book.may_hold(&[
            legal.clone(),
            Cond::exists(
                rule.vars.clone(),
                Cond::all(guards.iter().cloned().chain([extra])),
            ),
        ])
    };
    if !is_possible(&rule.guards, Cond::Const(true))? {
        return Ok(None);
    }
    // A fact is about numbers from 0 up.
    if is_possible(
        &rule.guards,
        Cond::any(
            rule.vars
                .iter()
                .map(|&var| Cond::less(Term::var(var), Term::default())),
        ),
    )? {
        return Err(no_argument());
    }
    let mut guards = rule
        .guards
        .iter()
        .cloned()
        .sorted_by_cached_key(|guard| book.cond(guard).len())
        .collect_vec();
    for place in (0..guards.len()).rev() {
        let others = [&guards[..place], &guards[place + 1..]].concat();
        if Nest::of(&Move {
            guards: others.clone(),
            ..rule.clone()
        })
        .is_some()
            && !is_possible(&others, !guards[place].clone())?
        {
            guards = others;
        }
    }
    rule.guards = guards;
    Ok(Some(rule))
}

impl<'s> Stage<'s> {
    /// `lemmas` cover the game itself, and those that its moves lead to.
    pub fn new(
        system: &'s System,
        formula: Formula,
        lemmas: Lemmas,
        mut book: Notebook<'s>,
    ) -> Result<Stage<'s>> {
        if system.moves.len() > MOST_MOVES
            || !system.legal.is_computable()
            || !system
                .moves
                .iter()
                .all(|each| each.applies().is_computable())
        {
            return Err(no_argument());
        }
        let wanted = book.letter("tvu");
        let count = system
            .moves
            .iter()
            .map(|each| each.local.vars.len())
            .fold(1, usize::max);
        let choices = (0..count).map(|_| book.letter("jih")).collect_vec();
        let mut plays = Vec::new();
        for each in &system.moves {
            let whole = Move {
                guards: each.applies().conjuncts(),
                legality: Vec::new(),
                target: Some(each.target.clone()),
                ..each.local.clone()
            };
            plays.extend(
                tidied(whole.renamed(&choices), &system.legal, &book)?.map(|rule| Play {
                    part: each.part,
                    rule,
                }),
            );
        }
        Ok(Stage {
            book,
            system,
            formula,
            legal: telling([system.legal.clone()]),
            plays,
            wanted,
            choices,
            lemmas,
        })
    }

    pub fn misere(&self) -> bool {
        self.system.subject.misere
    }

    /// The numbers of a position, without the game's parameters.
    pub fn numbers(&self) -> Vec<Term> {
        (0..(self.system.arity - self.system.parameters.len()).narrow::<Var>())
            .map(Term::var)
            .collect()
    }

    pub fn is_good_after(&self, play: &Play) -> Cond {
        self.lemmas
            .put_in(&Cond::is_p(play.rule.pieces(), self.misere()))
    }

    pub fn value_after(&self, play: &Play) -> Term {
        self.lemmas
            .put_in_term(&Term::grundy(play.rule.pieces(), self.misere()))
    }

    /// The new numbers, if a move leaves one position of the same kind.
    pub fn numbers_after(&self, play: &Play) -> Option<Vec<Term>> {
        (Subject::of(play.rule.pieces(), self.misere()) == self.system.subject)
            .then(|| play.rule.target_terms().cloned().collect())
    }

    pub fn term_after(&self, term: &Term, play: &Play) -> Option<Term> {
        let numbers = self.numbers_after(play)?;
        Some(term.substitute(&|var| numbers.get(var as usize).cloned()))
    }

    /// The ways to play a move so that one number falls by some amount.
    pub fn lowering_by(&self, play: &Play, amount: &Term) -> Vec<Play> {
        let numbers = self
            .numbers_after(play)
            .unwrap_or_default()
            .into_iter()
            .zip(0..);
        let rules = numbers.filter_map(|(new, var)| {
            play.rule
                .solving(&(new + amount.clone() - Term::var(var)))?
                .least()
        });
        rules.map(|rule| play.by(rule)).collect()
    }

    /// The positions of a chart, as in `n == 8*k + 4`.
    pub fn source(&self, chart: &Chart) -> Positions {
        let numbers = self.numbers();
        let shown = &chart.coordinates[..numbers.len()];
        let sides = [&numbers[..], shown].map(|terms| self.book.tuple(terms));
        let parameters = (numbers.len()..self.system.arity).map(|var| {
            Cond::equal(
                Term::var(var.narrow::<Var>()),
                chart.coordinates[var].clone(),
            )
        });
        let condition = Cond::all(parameters.chain(chart.limits.clone()));
        Positions {
            parts: vec![sides.iter().dedup().join(" == ")],
            condition: self
                .book
                .condition(&condition, &condition.vars().collect_vec()),
        }
    }

    /// Where a move lands, if its variables meet a condition.
    pub fn landing(&self, play: &Play, chart: &Chart, condition: &Cond) -> Positions {
        let shown = |fields: &[Term]| {
            self.book
                .tuple(&fields.iter().map(|field| chart.term(field)).collect_vec())
        };
        let part = |piece: &Piece| match &self.system.subject.parts[..] {
            [(game, arity)] if game.id == piece.game.id && *arity == piece.fields.len() => {
                shown(&piece.fields[..self.numbers().len()])
            }
            _ => format!(
                "{}({})",
                piece.game,
                piece
                    .fields
                    .iter()
                    .map(|field| self.book.term(&chart.term(field)))
                    .format(", ")
            ),
        };
        let parts = match self.numbers_after(play) {
            Some(numbers) => vec![shown(&numbers[..self.numbers().len()])],
            None => play.rule.pieces().iter().map(part).collect(),
        };
        Positions {
            parts,
            condition: self.book.condition(condition, &play.rule.vars),
        }
    }

    pub fn worded(&self, play: &Play, chart: &Chart, condition: &Cond) -> GeneralMove {
        let parts = &self.system.subject.parts;
        let before: usize = parts[..play.part].iter().map(|(_, arity)| arity).sum();
        let pile = |number: &Term| {
            Some(
                self.book
                    .name(before.narrow::<Var>() + number.as_constant()?.narrow::<Var>() - 1),
            )
            .filter(|_| self.numbers().len() > 1)
        };
        let wording = &parts[play.part].0.rules.clauses[play.rule.clause].wording;
        play.rule.substitute(&|var| chart.value_of(var)).worded(
            wording,
            &pile,
            self.landing(play, chart, condition),
            &self.book,
        )
    }

    /// That every move leaves only parts of this game whose numbers meet a condition.
    fn for_every_move(
        &self,
        cond: impl Fn(&dyn Fn(Var) -> Option<Term>) -> Cond,
    ) -> Result<Ground> {
        let of_play = |play: &Play| {
            let parts = self.system.own_parts(play.rule.pieces());
            let each = parts
                .iter()
                .map(|numbers| cond(&|var| numbers.get(var as usize).cloned()));
            self.book
                .fact(&[self.legal.clone(), play.applies()], &Cond::all(each))
        };
        self.plays.iter().map(of_play).try_collect().map(together)
    }

    /// Shows that play stays among the positions in question, and ends.
    pub fn write_ending(&mut self, ranks: &[Term]) -> Result<()> {
        if let Some(region) = self.book.condition(&self.system.region, &[]) {
            let fact = self.for_every_move(|after| self.system.region.substitute(after))?;
            self.book.write(0, Framing::Closed(region), fact);
        }
        let fact = self.for_every_move(|after| {
            ranks.iter().rfold(Cond::Const(false), |later, rank| {
                let falls = Cond::any([
                    Cond::less(rank.substitute(after), rank.clone()),
                    Cond::all([Cond::equal(rank.substitute(after), rank.clone()), later]),
                ]);
                Cond::all([telling([Cond::at_least_zero(rank.clone())]), falls])
            })
        })?;
        let splits = !self.misere() && self.plays.iter().any(|play| play.rule.pieces().len() > 1);
        let ranks = ranks.iter().map(|rank| self.book.term(rank)).collect();
        self.book.write(0, Framing::Ending { ranks, splits }, fact);
        if splits {
            self.book.write(0, Framing::Sums, Ground::SPRAGUE_GRUNDY);
        }
        Ok(())
    }
}
