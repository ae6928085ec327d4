//! An argument by cases, with the move of each case and where it lands.

use itertools::Itertools;

use super::cells::Chart;
use super::cover::{Demand, Fit, cover};
use super::notebook::{no_argument, telling, together};
use super::stage::{Play, Stage};
use crate::answer::{ByCases, Framing, Ground};
use crate::error::Result;
use crate::linear::{Cond, Move, Term, Var};
use crate::prove::check::theorems::modulus;
use crate::prove::unless_beyond;

/// In each half of an argument.
const MOST_CASES: usize = 40;
/// With more cases than this, each is given without its reasons.
const FEW_CASES: usize = 10;
/// The most moves that are found by solving the formula.
const MOST_SOLVED: usize = 3;
const LONGEST_FORMULA: usize = 160;
const LONGEST_GUARD: usize = 40;

/// A move with no guard and no target: a case that asks for nothing but some values.
fn asking(vars: Vec<Var>, guards: Vec<Cond>) -> Move {
    Move {
        vars,
        guards,
        legality: Vec::new(),
        target: None,
        clause: 0,
        shown: Vec::new(),
    }
}

impl Stage<'_> {
    fn letters(&mut self) -> Vec<Var> {
        (0..=self.system.arity.min(super::cover::MOST_DIMENSIONS))
            .map(|_| self.book.letter("kmlpq"))
            .collect()
    }

    fn cover(
        &self,
        dimension: usize,
        region: Cond,
        ways: Vec<Move>,
        letters: &[Var],
        most: usize,
    ) -> Result<(Vec<Fit>, Ground)> {
        cover(
            &self.book,
            &Demand {
                dimension,
                legal: &self.legal,
                region,
                ways,
                letters,
                most,
                // The parts of a split are told apart by their remainders, which a run mixes.
                allows_runs: !self.system.needs_values(),
            },
        )
    }

    /// The positions that need a move. In misère play, those that have none are dealt with here.
    fn unless_stuck(&mut self, if_stuck: Cond) -> Result<Cond> {
        if !self.misere() {
            return Ok(Cond::Const(true));
        }
        let least = self
            .plays
            .iter()
            .map(|play| Some(play.by(play.rule.least()?).applies()))
            .collect::<Option<Vec<_>>>();
        let given = [self.legal.clone()];
        let has_move =
            self.book
                .settled(&given, &Cond::any(least.ok_or_else(no_argument)?), |_| true)?;
        let mut facts = vec![
            self.book
                .fact(&[self.legal.clone(), !has_move.clone()], &if_stuck)?,
        ];
        for play in &self.plays {
            facts.push(
                self.book
                    .fact(&[self.legal.clone(), play.applies()], &has_move)?,
            );
        }
        let condition = self.book.cond(&!has_move.clone());
        self.book.write(
            0,
            ByCases::Stuck {
                condition,
                has_values: self.formula.has_values(),
            },
            together(facts),
        );
        Ok(has_move)
    }

    /// `goal` says what the move achieves.
    fn write_reach(
        &mut self,
        chart: &Chart,
        play: &Play,
        goal: Cond,
        gives_reasons: bool,
    ) -> Result<()> {
        let fact = self.book.fact(
            &chart.hypotheses(&self.legal),
            &Cond::all([play.applies(), goal]),
        )?;
        let needs = telling([play.applies()])
            .conjuncts()
            .into_iter()
            .filter(|guard| !chart.limits.contains(guard));
        let legal = self
            .book
            .condition(&Cond::all(needs), &[])
            .filter(|text| gives_reasons && text.len() <= LONGEST_GUARD);
        let wanted = chart
            .value_of(self.wanted)
            .map(|value| self.book.term(&value));
        let played = self.worded(play, chart, &Cond::Const(true));
        self.book.write(
            1,
            ByCases::Reach {
                from: self.source(chart),
                wanted,
                played,
                legal,
            },
            fact,
        );
        Ok(())
    }

    /// Covers a region with moves, each of which must achieve its goal.
    fn write_reaches(
        &mut self,
        dimension: usize,
        region: Cond,
        goal: &dyn Fn(&Self, &Play) -> Cond,
        letters: &[Var],
    ) -> Result<()> {
        let way = |play: &Play| Move {
            guards: Cond::all([play.applies(), goal(self, play)]).conjuncts(),
            ..play.rule.clone()
        };
        let (fits, fact) = self.cover(
            dimension,
            region,
            self.plays.iter().map(way).collect(),
            letters,
            MOST_CASES,
        )?;
        if !fits.is_empty() {
            self.book.write(
                0,
                ByCases::SomeReaches {
                    has_values: self.formula.has_values(),
                    misere: self.misere(),
                },
                fact,
            );
        }
        for fit in &fits {
            let play = self.plays[fit.way].by(fit.played(&self.plays[fit.way].rule));
            self.write_reach(
                &fit.chart,
                &play,
                goal(self, &play),
                fits.len() <= FEW_CASES,
            )?;
        }
        Ok(())
    }

    /// Where the formula is one comparison: a few moves that take just what stands between a position and it.
    fn solved(&self, good: &Cond, bad: &Cond) -> Result<Option<Vec<(Play, Cond)>>> {
        let Some(term) = good
            .compared()
            .filter(|_| modulus(std::slice::from_ref(good)) != 2)
        else {
            return Ok(None);
        };
        let mut amounts = vec![term.clone(), -term.clone()];
        if let [(atom, sign)] = &term.parts[..]
            && let Some((number, modulus)) = atom.as_remainder()
        {
            let opposite = |modulus: i128| (-number.clone() - term.constant * sign).modulo(modulus);
            let own = |modulus: i128| (number.clone() + term.constant * sign).modulo(modulus);
            amounts.extend(
                modulus
                    .as_constant()
                    .into_iter()
                    .flat_map(|modulus| [own(modulus), opposite(modulus)]),
            );
        }
        amounts.extend(
            good.atoms()
                .filter(|atom| atom.as_remainder().is_some())
                .map(Term::from),
        );
        let by_amount = amounts
            .iter()
            .cartesian_product(&self.plays)
            .flat_map(|(amount, play)| self.lowering_by(play, amount));
        let at_bounds = self
            .plays
            .iter()
            .flat_map(|play| play.rule.at_bounds().into_iter().map(|rule| play.by(rule)));
        let choices = by_amount.chain(at_bounds).map(|play| {
            (
                play.clone(),
                Cond::all([play.applies(), self.is_good_after(&play)]),
            )
        });
        self.book.fewest(
            &[self.legal.clone(), bad.clone()],
            choices.collect(),
            MOST_SOLVED,
        )
    }

    pub(super) fn outcomes_by_cases(&mut self, good: &Cond, ranks: &[Term]) -> Result<()> {
        let (arity, letters, position) = (
            self.system.arity,
            self.letters(),
            self.book.tuple(&self.numbers()),
        );
        self.book.write(
            0,
            ByCases::Good {
                position,
                condition: self.book.cond(good),
            },
            Ground::OUTCOMES,
        );
        self.write_ending(ranks)?;
        let bad = Cond::all([!good.clone(), self.unless_stuck(!good.clone())?]);
        let solved = self.solved(good, &bad)?;

        let most = if solved.is_some() {
            MOST_SOLVED
        } else {
            MOST_CASES
        };
        let (charts, fact) = match unless_beyond(self.cover(
            arity,
            good.clone(),
            vec![asking(Vec::new(), Vec::new())],
            &letters,
            most,
        ))? {
            Some((fits, fact)) => (fits.into_iter().map(|fit| fit.chart).collect(), fact),
            None if solved.is_some() => {
                (vec![Chart::whole(arity, vec![good.clone()])], Ground::CASES)
            }
            None => return Err(no_argument()),
        };
        self.book
            .write(0, ByCases::NoneKeeps { has_values: false }, fact);
        charts
            .iter()
            .try_for_each(|chart| self.write_bad_options(chart, charts.len() <= FEW_CASES))?;

        match solved {
            None => self.write_reaches(arity, bad, &Self::is_good_after, &letters)?,
            Some(plays) => {
                let given = [self.legal.clone(), bad.clone()];
                let fact = self.book.fact(
                    &given,
                    &Cond::any(plays.iter().map(|(_, works)| works.clone())),
                )?;
                self.book.write(
                    0,
                    ByCases::SomeReaches {
                        has_values: false,
                        misere: self.misere(),
                    },
                    fact,
                );
                for (play, works) in plays {
                    let lands = self
                        .book
                        .follows(&[&given[..], &[play.applies()]].concat(), &works)?;
                    let condition = self.book.settled(
                        &given,
                        &if lands { play.applies() } else { works },
                        |_| true,
                    )?;
                    self.write_reach(
                        &Chart::whole(arity, vec![bad.clone(), condition]),
                        &play,
                        self.is_good_after(&play),
                        true,
                    )?;
                }
            }
        }
        self.book.write(
            0,
            Framing::Induction { has_values: false },
            Ground::INDUCTION,
        );
        Ok(())
    }

    pub(super) fn values_by_cases(&mut self, formula: &Term, ranks: &[Term]) -> Result<()> {
        let (arity, letters, quotient) =
            (self.system.arity, self.letters(), self.book.letter("iqh"));
        let (position, text) = (
            self.book.tuple(&self.numbers()),
            formula.operand_text(&self.book.names),
        );
        let fact = self.book.fact(
            std::slice::from_ref(&self.legal),
            &Cond::at_least_zero(formula.clone()),
        )?;
        self.book.write(
            0,
            ByCases::Formula {
                position,
                formula: (text.len() <= LONGEST_FORMULA).then_some(text),
            },
            fact,
        );
        self.write_ending(ranks)?;
        let mut open = vec![
            self.unless_stuck(Cond::zero(formula.clone() - 1))?,
            Cond::less(Term::var(self.wanted), formula.clone()),
        ];

        let value = asking(
            vec![self.choices[0]],
            vec![Cond::equal(Term::var(self.choices[0]), formula.clone())],
        );
        let (fits, fact) =
            self.cover(arity, Cond::Const(true), vec![value], &letters, MOST_CASES)?;
        self.book
            .write(0, ByCases::NoneKeeps { has_values: true }, fact);
        for fit in &fits {
            if self.write_other_values(&fit.chart, formula, &fit.values[0], quotient)? {
                open.push(!fit.condition.clone());
            }
        }
        let reaches = |stage: &Self, play: &Play| {
            Cond::equal(stage.value_after(play), Term::var(stage.wanted))
        };
        self.write_reaches(arity + 1, Cond::all(open), &reaches, &letters)?;
        self.book.write(
            0,
            Framing::Induction { has_values: true },
            Ground::INDUCTION,
        );
        Ok(())
    }
}
