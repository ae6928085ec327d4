//! One pair on each line: Wythoff's game, and those whose two amounts may differ by a little.

use itertools::Itertools;

use super::notebook::{no_argument, together};
use super::stage::{Play, Stage};
use crate::answer::{Framing, Ground, OnLines};
use crate::error::Result;
use crate::ir::Exact;
use crate::linear::{Binary, Cond, Term, Var};
use crate::prove::fact::needed_numeration;
use crate::prove::logic::automata::Numeration;

const WIDEST_GAP: i64 = 8;

/// The pairs `floor(n * slope)` and `floor(n * (slope + gap))`, where the inverses of those two slopes add up to 1.
pub struct Pairs {
    pub slope: Exact,
    pub gap: i64,
}

impl Pairs {
    fn with_gap(gap: i64) -> Result<Pairs> {
        let slope = Exact::from(gap * gap + 4)
            .sqrt()?
            .add(&(2 - gap).into())?
            .multiply(&Exact::from(2).reciprocal()?)?;
        Ok(Pairs { slope, gap })
    }

    pub fn slope_text(&self) -> String {
        match self.slope.to_string() {
            _ if self.slope == Exact::phi() => "phi".to_string(),
            sum if sum.contains(' ') => format!("({sum})"),
            text => text,
        }
    }

    fn smaller(&self, index: Term) -> Term {
        let slope = self.slope.scaled().expect("a slope has small parts");
        (index.clone() * slope.whole + (index * slope.root).times_root(slope.radicand))
            .div_floor(slope.denominator)
    }

    /// That the first two variables are one of them, either way round.
    fn condition(&self) -> Cond {
        let (x, y) = (Term::var(0), Term::var(1));
        let (distance, gap) = (
            Term::binary(Binary::Max, x.clone() - y.clone(), y.clone() - x.clone()),
            self.gap.into(),
        );
        let index = distance.div_floor(gap);
        Cond::all([
            Cond::divisible(x.clone() - y.clone(), gap),
            Cond::equal(Term::binary(Binary::Min, x, y), self.smaller(index)),
        ])
    }
}

impl Stage<'_> {
    /// The pairs that the formula describes, with the facts that it does, and that each move stays on a line.
    pub fn pairs(&self) -> Result<(Pairs, Ground, Ground)> {
        let good = self.formula.is_p();
        let (Some(Numeration::Ostrowski(radicand)), 2, false, Cond::Const(true)) = (
            needed_numeration(&good),
            self.system.arity,
            self.misere(),
            &self.legal,
        ) else {
            return Err(no_argument());
        };
        for gap in 1..=WIDEST_GAP {
            let pairs = Pairs::with_gap(gap)?;
            let same = Cond::iff(good.clone(), pairs.condition());
            if pairs.slope.radicand() == radicand && self.book.follows(&[], &same)? {
                let stays = self
                    .plays
                    .iter()
                    .map(|play| self.stays_on_a_line(play, gap.into()))
                    .try_collect()?;
                return Ok((pairs, self.book.stated(&[], &[], &same)?, together(stays)));
            }
        }
        Err(no_argument())
    }

    fn stays_on_a_line(&self, play: &Play, gap: i128) -> Result<Ground> {
        let after = self.numbers_after(play).ok_or_else(no_argument)?;
        let [across, down] = [0, 1].map(|var: Var| Term::var(var) - after[var as usize].clone());
        let is_near =
            Cond::all([1, -1].map(|sign| {
                Cond::less((across.clone() - down.clone()) * sign, Term::constant(gap))
            }));
        self.book.fact(
            &[play.applies()],
            &Cond::any([Cond::zero(across), Cond::zero(down), is_near]),
        )
    }

    /// That some move leads to these numbers.
    fn leads_to(&self, numbers: &[Term]) -> Cond {
        let by = |play: &Play| {
            let mut play = play.clone();
            for (place, number) in numbers.iter().enumerate() {
                let miss = self.numbers_after(&play)?[place].clone() - number.clone();
                play.rule = play.rule.solving(&miss).unwrap_or(play.rule);
            }
            let play = play.by(play.rule.least()?);
            let lands = self
                .numbers_after(&play)?
                .into_iter()
                .zip(numbers)
                .map(|(a, b)| Cond::equal(a, b.clone()));
            Some(Cond::all(lands.chain([play.applies()])))
        };
        Cond::any(self.plays.iter().filter_map(by))
    }

    /// That the move exists, and also with the two piles exchanged.
    fn reaches_either_way(&self, given: Cond, to: [Term; 2]) -> Result<Ground> {
        let exchanged = |var: Var| (var < 2).then(|| Term::var(1 - var));
        let mirrored = [to[1].substitute(&exchanged), to[0].substitute(&exchanged)];
        let mirror = self
            .book
            .fact(&[given.substitute(&exchanged)], &self.leads_to(&mirrored))?;
        Ok(together(vec![
            self.book.fact(&[given], &self.leads_to(&to))?,
            mirror,
        ]))
    }

    pub(super) fn one_on_each_line(&mut self, ranks: &[Term]) -> Result<()> {
        let (pairs, same, stays) = self.pairs()?;
        let [n, m, a] = ["nk", "ml", "ab"].map(|wishes| Term::var(self.book.letter(wishes)));
        let (x, y, gap, slope) = (
            Term::var(0),
            Term::var(1),
            i128::from(pairs.gap),
            pairs.slope_text(),
        );
        let [x_text, y_text, n_text, m_text] = [&x, &y, &n, &m].map(|term| self.book.term(term));
        let [n_apart, m_apart] = [&n, &m].map(|index| self.book.term(&(index.clone() * gap)));
        let [smaller, earlier] =
            [&n_text, &m_text].map(|index| format!("floor({index} * {slope})"));
        let larger = format!("{smaller} + {n_apart}");
        self.book.write(
            0,
            OnLines::Pairs {
                index: n_text.clone(),
                smaller: smaller.clone(),
                larger: larger.clone(),
            },
            same,
        );
        self.write_ending(ranks)?;

        let inverses = pairs
            .slope
            .reciprocal()?
            .add(&pairs.slope.add(&pairs.gap.into())?.reciprocal()?)?;
        if inverses.to_int() != Some(1) {
            return Err(no_argument());
        }
        self.book.write(
            0,
            OnLines::Partition {
                identity: format!("1/{slope} + 1/({slope} + {gap}) == 1"),
            },
            Ground::BEATTY,
        );
        let differ = self.book.fact(
            &[Cond::less(m.clone(), n.clone())],
            &Cond::at_most(m.clone() * gap + gap, n.clone() * gap),
        )?;
        self.book.write(
            0,
            OnLines::Diagonals {
                difference: n_apart.clone(),
                gap: pairs.gap,
            },
            differ,
        );
        self.book.write(0, OnLines::Stays { gap: pairs.gap }, stays);

        self.book.write(
            0,
            OnLines::Others {
                first: x_text.clone(),
                second: y_text.clone(),
            },
            Ground::BEATTY,
        );
        let fact = self.reaches_either_way(
            Cond::all([
                Cond::less(a.clone(), x.clone()),
                Cond::at_most(x.clone(), y.clone()),
            ]),
            [x.clone(), a.clone()],
        )?;
        let case = format!("{x_text} == {larger} and {n_text} >= 1");
        self.book.write(
            1,
            OnLines::Below {
                case,
                then: Some(format!("{smaller} < {x_text} <= {y_text}")),
                to: format!("({x_text}, {smaller})"),
            },
            fact,
        );

        let partner = x.clone() + n.clone() * gap;
        let fact =
            self.reaches_either_way(Cond::less(partner.clone(), y.clone()), [x.clone(), partner])?;
        let case =
            |sign: &str| format!("{x_text} == {smaller} and {y_text} {sign} {x_text} + {n_apart}");
        self.book.write(
            1,
            OnLines::Below {
                case: case(">"),
                then: None,
                to: format!("({x_text}, {x_text} + {n_apart})"),
            },
            fact,
        );

        let index = (y - x.clone()).div_floor(gap);
        let rises = self.book.fact(
            &[Cond::less(m.clone(), n.clone())],
            &Cond::less(pairs.smaller(m.clone()), pairs.smaller(n)),
        )?;
        let fact = self.reaches_either_way(
            Cond::all([
                Cond::equal(m.clone(), index.clone()),
                Cond::less(a.clone(), x),
            ]),
            [a.clone(), a + m * gap],
        )?;
        let then = Some(format!(
            "{m_text} == {} < {n_text} and {earlier} < {x_text}",
            self.book.term(&index)
        ));
        self.book.write(
            1,
            OnLines::Below {
                case: case("<"),
                then,
                to: format!("({earlier}, {earlier} + {m_apart})"),
            },
            together(vec![rises, fact]),
        );
        self.book.write(
            0,
            Framing::Induction { has_values: false },
            Ground::INDUCTION,
        );
        Ok(())
    }
}
