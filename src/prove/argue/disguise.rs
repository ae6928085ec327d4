//! Nim in disguise: each move changes one of some terms, and each term can be lowered at will.

use itertools::Itertools;

use super::cells::Chart;
use super::identities::Equation;
use super::lemmas::Formula;
use super::notebook::{no_argument, telling, together};
use super::plays::FACTORS;
use super::stage::{Play, Stage};
use crate::answer::{Framing, Ground, LikeNim};
use crate::error::Result;
use crate::linear::{Atom, Cond, Term, Var};
use crate::prove::guess::formula::misere_rule;

/// The most moves that it may take to lower one term to any value.
pub const MOST_WAYS: usize = 4;

impl Formula {
    /// The terms of which it is the nim-sum, or whose nim-sum it says is 0.
    pub fn nim_terms(&self) -> Option<Vec<Term>> {
        let terms = match self {
            Formula::Value(term) if !term.has_choice() => term.xor_operands(),
            Formula::Value(_) => return None,
            Formula::Set(cond) => Equation::of(cond).filter(Equation::has_nim_sum)?.operands(),
        };
        let first_var = |term: &Term| term.wrapped().vars().min();
        Some(terms.into_iter().sorted_by_key(first_var).collect())
    }
}

/// A term, and the variable that stands for it.
struct Pile {
    term: Term,
    letter: Var,
}

impl Pile {
    /// Its letter if that is shorter to calculate with.
    fn size(&self) -> Term {
        if self
            .term
            .parts
            .iter()
            .all(|(atom, _)| matches!(atom, Atom::Var(_)))
        {
            self.term.clone()
        } else {
            Term::var(self.letter)
        }
    }

    fn definition(&self) -> Cond {
        Cond::equal(self.size(), self.term.clone())
    }
}

impl Stage<'_> {
    pub(super) fn nim_in_disguise(&mut self, ranks: &[Term]) -> Result<()> {
        let terms = self
            .formula
            .nim_terms()
            .filter(|_| !self.misere())
            .ok_or_else(no_argument)?;
        let is_alone = self.write_likeness(terms, ranks, false)?.len() == 1;
        if !is_alone {
            let sum = self.book.letter("sz");
            self.book.write(
                0,
                LikeNim::LeadingDigit {
                    wanted: self.book.name(self.wanted),
                    sum: self.book.name(sum),
                },
                Ground::LEADING_DIGIT,
            );
        }
        self.book.write(
            0,
            LikeNim::Conclusion {
                has_values: self.formula.has_values(),
                is_alone,
            },
            Ground::INDUCTION,
        );
        Ok(())
    }

    /// Bouton's rule. It needs every move to lower its term, so that there is no move just when all are 0.
    pub(super) fn misere_nim(&mut self, good: &Cond, ranks: &[Term]) -> Result<()> {
        let sums = good.atoms().map(|atom| Term::from(atom).xor_operands());
        let terms = sums
            .chain([self.numbers()])
            .find(|terms| terms.len() > 1)
            .filter(|_| self.misere())
            .ok_or_else(no_argument)?;
        let terms = terms
            .into_iter()
            .sorted_by_key(|term| term.wrapped().vars().min())
            .collect_vec();
        let same = self.book.fact(
            std::slice::from_ref(&self.legal),
            &Cond::iff(good.clone(), misere_rule(&terms)),
        )?;
        let letters = self.write_likeness(terms, ranks, true)?;
        self.book.write(0, LikeNim::MisereRule, same);

        // The terms play the same part, so the first stands for any.
        let sizes = letters.iter().copied().map(Term::var).collect_vec();
        let (good, first) = (misere_rule(&sizes), sizes[0].clone());
        let with_first = |size: i128| good.with(letters[0], &Term::constant(size));
        let others_small = Cond::all(
            sizes[1..]
                .iter()
                .map(|size| Cond::at_most(size.clone(), Term::constant(1))),
        );
        let flips = self.book.fact(
            std::slice::from_ref(&others_small),
            &Cond::iff(with_first(1), !with_first(0)),
        )?;
        let is_stuck = sizes.iter().cloned().map(Cond::zero).collect_vec();
        self.book.write(
            1,
            LikeNim::AllSmall,
            together(vec![flips, self.book.fact(&is_stuck, &!good.clone())?]),
        );
        let wins = Cond::all([!good.clone(), Cond::any([with_first(0), with_first(1)])]);
        let fact = self
            .book
            .fact(&[Cond::at_least_zero(first - 2), others_small], &wins)?;
        self.book
            .write(1, LikeNim::OneLarge(self.book.name(letters[0])), fact);
        self.book
            .write(1, LikeNim::SeveralLarge, Ground::LEADING_DIGIT);
        self.book.write(
            0,
            Framing::Induction { has_values: false },
            Ground::INDUCTION,
        );
        Ok(())
    }

    /// Shows that the terms behave as piles of Nim, and gives their letters.
    fn write_likeness(
        &mut self,
        terms: Vec<Term>,
        ranks: &[Term],
        lowers: bool,
    ) -> Result<Vec<Var>> {
        let is_alone = terms.len() == 1;
        let fact = self.book.fact(
            std::slice::from_ref(&self.legal),
            &telling(terms.iter().cloned().map(Cond::at_least_zero)),
        )?;
        let mut piles = Vec::new();
        for term in terms {
            let wishes = if is_alone && term.as_atom().and_then(Atom::as_remainder).is_some() {
                "ra"
            } else {
                "abcdeuvw"
            };
            piles.push(Pile {
                letter: term.as_var().unwrap_or_else(|| self.book.letter(wishes)),
                term,
            });
        }
        let defined = piles.iter().filter(|pile| pile.term.as_var().is_none());
        let definitions = defined
            .map(|pile| {
                format!(
                    "{} == {}",
                    self.book.name(pile.letter),
                    self.book.term(&pile.term)
                )
            })
            .collect();
        let letters = piles
            .iter()
            .map(|pile| self.book.name(pile.letter))
            .collect();
        self.book.write(
            0,
            LikeNim::Terms {
                definitions,
                letters,
            },
            fact,
        );
        self.write_ending(ranks)?;

        self.book.write(
            0,
            LikeNim::ChangesOne { is_alone, lowers },
            if is_alone {
                Ground::CASES
            } else {
                Ground::NIM_SUM
            },
        );
        let mut moving = vec![Vec::new(); piles.len()];
        for play in self.plays.clone() {
            moving[self.write_change(&play, &piles, lowers)?].push(play);
        }
        self.book
            .write(0, LikeNim::AtWill { is_alone }, Ground::CASES);
        for (place, plays) in moving.iter().enumerate() {
            self.write_lowering(plays, &piles, place)?;
        }
        Ok(piles.iter().map(|pile| pile.letter).collect())
    }

    /// That a move keeps all the terms but one, and that one's new value.
    fn keeps_others(&self, play: &Play, piles: &[Pile], place: usize) -> Option<(Cond, Term)> {
        let after: Vec<Term> = piles
            .iter()
            .map(|pile| self.term_after(&pile.term, play))
            .collect::<Option<_>>()?;
        let kept = (0..piles.len())
            .filter(|&other| other != place)
            .map(|other| Cond::equal(after[other].clone(), piles[other].term.clone()));
        Some((Cond::all(kept), after[place].clone()))
    }

    /// Gives the place of the one term that the move changes.
    fn write_change(&mut self, play: &Play, piles: &[Pile], lowers: bool) -> Result<usize> {
        for (place, pile) in piles.iter().enumerate() {
            let (kept, after) = self
                .keeps_others(play, piles, place)
                .ok_or_else(no_argument)?;
            let changes = if lowers {
                Cond::less(after.clone(), pile.term.clone())
            } else {
                !Cond::equal(after.clone(), pile.term.clone())
            };
            let (given, mut goal, mut shown) = (
                [self.legal.clone(), pile.definition(), play.applies()],
                Cond::all([changes, kept]),
                after.clone(),
            );
            if !self.book.follows(&given, &goal)? {
                continue;
            }
            // A remainder falls with its number, and wraps round at most once.
            if let Some((number, modulus)) = pile.term.as_atom().and_then(Atom::as_remainder) {
                let fallen =
                    pile.size() + self.term_after(&number, play).ok_or_else(no_argument)? - number;
                let wrapped = Term::choose(
                    Cond::at_least_zero(fallen.clone()),
                    fallen.clone(),
                    fallen + modulus,
                );
                if self
                    .book
                    .follows(&given, &Cond::equal(after.clone(), wrapped.clone()))?
                {
                    (goal, shown) = (
                        Cond::all([goal, Cond::equal(after, wrapped.clone())]),
                        wrapped,
                    );
                }
            }
            let played = self.worded(play, &Chart::whole(0, Vec::new()), &play.applies());
            let point = LikeNim::Changes {
                played,
                term: self.book.name(pile.letter),
                after: self.book.term(&shown),
            };
            self.book
                .write(1, point, self.book.stated(&[], &given, &goal)?);
            return Ok(place);
        }
        Err(no_argument())
    }

    fn write_lowering(&mut self, plays: &[Play], piles: &[Pile], place: usize) -> Result<()> {
        let (pile, wanted) = (&piles[place], Term::var(self.wanted));
        let given = vec![
            self.legal.clone(),
            pile.definition(),
            Cond::less(wanted.clone(), pile.size()),
        ];
        let fall = pile.size() - wanted.clone();
        let solved = FACTORS
            .iter()
            .cartesian_product(plays)
            .flat_map(|(&factor, play)| self.lowering_by(play, &(fall.clone() * factor)));
        let with_goal = |play: Play| {
            let (kept, after) = self.keeps_others(&play, piles, place)?;
            Some((
                play.clone(),
                Cond::all([play.applies(), Cond::equal(after, wanted.clone()), kept]),
            ))
        };
        let choices = solved
            .chain(
                plays
                    .iter()
                    .filter(|play| play.rule.vars.is_empty())
                    .cloned(),
            )
            .filter_map(with_goal)
            .collect();
        let chosen = self
            .book
            .fewest(&given, choices, MOST_WAYS)?
            .ok_or_else(no_argument)?;
        // With a move for each value of one term, an argument by cases is plainer.
        if piles.len() == 1 && chosen.len() > 1 && self.system.parameters.is_empty() {
            return Err(no_argument());
        }
        let fact = self.book.fact(
            &given,
            &Cond::any(chosen.iter().map(|(_, works)| works.clone())),
        )?;
        for (play, works) in &chosen {
            let condition = if chosen.len() > 1 {
                self.book
                    .condition(&self.book.settled(&given, works, |_| true)?, &[])
            } else {
                None
            };
            let played = self.worded(play, &Chart::whole(0, Vec::new()), &Cond::Const(true));
            self.book.write(
                1,
                LikeNim::Lowers {
                    term: self.book.name(pile.letter),
                    wanted: self.book.name(self.wanted),
                    condition,
                    played,
                },
                fact.clone(),
            );
        }
        Ok(())
    }
}
