//! Each multiple of an irrational number as a whole part and a fraction. In each case of the carries, only whole numbers are left.

use itertools::Itertools;

use super::carries::{Carry, extremes, possible_carries};
use super::divide::Problem;
use crate::answer::{ByFractions, Ground};
use crate::error::Result;
use crate::linear::{Atom, Cond, Irrational, Multiples, Term, Var};
use crate::prove::argue::notebook::Notebook;
use crate::prove::logic::translate::is_natural;

/// A whole part that the hypotheses fix at up to this is written as a number.
const LARGEST_FIXED: i128 = 3;

/// `k/a`, say, as `whole + fraction`.
struct Split {
    number: Irrational,
    factor: Term,
    whole: Term,
    fraction: Var,
}

pub struct Fractions {
    splits: Vec<Split>,
    /// The sums of fractions whose floors occur. None starts with a minus.
    sums: Vec<Multiples>,
    /// Where a whole part may be negative, it is a difference, of which a reader is shown only the first half.
    subtracted: Vec<Var>,
}

/// Each variable or other atom of a term, and 1 for its constant, with its coefficient.
fn summands(term: &Term) -> impl Iterator<Item = (Term, i128)> {
    let constant = (term.constant != 0).then(|| (Term::constant(1), term.constant));
    term.parts
        .iter()
        .map(|(atom, times)| (atom.clone().into(), *times))
        .chain(constant)
}

fn floors(cond: &Cond) -> Vec<Multiples> {
    cond.atoms()
        .filter_map(|atom| atom.as_floor().cloned())
        .collect()
}

fn upright(sum: &Multiples) -> Multiples {
    if sum.starts_negative() {
        sum.negated()
    } else {
        sum.clone()
    }
}

impl Fractions {
    /// For the floors of a condition. `positive` lists the irrational variables that are above 0.
    pub fn new(cond: &Cond, positive: &[Var], book: &mut Notebook) -> Fractions {
        let parts = floors(cond).iter().flat_map(Multiples::parts).collect_vec();
        let units = parts
            .iter()
            .flat_map(|(number, factor)| summands(factor).map(|(factor, _)| (*number, factor)))
            .unique();
        let mut fractions = Fractions {
            splits: Vec::new(),
            sums: Vec::new(),
            subtracted: Vec::new(),
        };
        for (number, factor) in units.sorted_by_key(|(_, factor)| factor.parts.is_empty()) {
            let (wholes, parts) = if factor.parts.is_empty() {
                ("pcd", "wvz")
            } else {
                ("qrs", "fue")
            };
            let mut whole = Term::var(book.letter(wholes));
            if !(positive.contains(&number.var) && is_natural(&factor)) {
                fractions.subtracted.push(book.letter("yo"));
                whole = whole - Term::var(fractions.subtracted[fractions.subtracted.len() - 1]);
            }
            fractions.splits.push(Split {
                number,
                factor,
                whole,
                fraction: book.letter(parts),
            });
        }
        let alone = fractions
            .splits
            .iter()
            .map(|split| Irrational::plain(split.fraction).times(Term::constant(1)));
        fractions.sums = alone
            .chain(floors(&fractions.split(cond)).iter().map(upright))
            .unique()
            .collect();
        fractions
    }

    /// In terms of whole parts and fractions.
    pub fn split(&self, cond: &Cond) -> Cond {
        cond.map_atoms(&|atom| {
            let (mut whole, mut fractions) = (Term::default(), Vec::new());
            for (number, factor) in atom.as_floor()?.parts() {
                for (unit, times) in summands(&factor) {
                    let split = self
                        .splits
                        .iter()
                        .find(|split| split.number == number && split.factor == unit)?;
                    whole = whole + split.whole.clone() * times;
                    fractions.push((Irrational::plain(split.fraction), Term::constant(times)));
                }
            }
            Some(whole + Multiples::from_iter(fractions).floor())
        })
    }

    fn factors(&self, sum: &Multiples) -> Vec<i128> {
        self.splits
            .iter()
            .map(|split| sum.factor_of(Irrational::plain(split.fraction)).constant)
            .collect()
    }

    pub fn cases(&self, book: &Notebook) -> Result<Vec<Vec<Carry>>> {
        possible_carries(
            &self.sums.iter().map(|sum| self.factors(sum)).collect_vec(),
            self.splits.len(),
            book.budget,
        )
    }

    fn floor_in(&self, case: &[Carry], sum: &Multiples) -> Option<Term> {
        let Carry { floor, is_whole } =
            case[self.sums.iter().position(|own| *own == upright(sum))?];
        Some(Term::constant(if sum.starts_negative() {
            -floor - i128::from(!is_whole)
        } else {
            floor
        }))
    }

    /// What a condition on the irrational numbers says about whole numbers in one case.
    pub fn in_case(&self, case: &[Carry], cond: &Cond) -> Cond {
        self.split(cond)
            .map_atoms(&|atom| self.floor_in(case, atom.as_floor()?))
    }

    /// Puts in each whole part that has one value in all these cases.
    pub fn fix_wholes(
        &mut self,
        cases: &[Vec<Carry>],
        given: &Cond,
        book: &Notebook,
    ) -> Result<()> {
        for (place, value) in (0..self.splits.len()).cartesian_product(0..=LARGEST_FIXED) {
            let is_fixed = Cond::zero(self.splits[place].whole.clone() - value);
            let mut verdicts = cases
                .iter()
                .map(|case| book.follows(&[self.in_case(case, given)], &is_fixed));
            if verdicts.try_fold(true, |all, follows| follows.map(|follows| all && follows))? {
                self.splits[place].whole = Term::constant(value);
            }
        }
        Ok(())
    }

    fn text(&self, cond: &Cond, book: &Notebook) -> String {
        book.cond(&cond.substitute(&|var| self.subtracted.contains(&var).then(Term::default)))
    }

    pub fn write_splits(&self, goal: &Cond, book: &mut Notebook) {
        let equation = |split: &Split| {
            let whole = split
                .whole
                .substitute(&|var| self.subtracted.contains(&var).then(Term::default));
            let sum = [book.term(&whole), book.name(split.fraction)]
                .into_iter()
                .filter(|text| text != "0")
                .join(" + ");
            format!(
                "{} == {sum}",
                split
                    .number
                    .times(split.factor.clone())
                    .text_with(Term::default(), &book.names)
            )
        };
        let is_of_one_fraction = |atom: &Atom| {
            self.sums[..self.splits.len()]
                .contains(atom.as_floor()?)
                .then(Term::default)
        };
        let point = ByFractions::Split {
            equations: self.splits.iter().map(equation).collect(),
            fractions: self
                .splits
                .iter()
                .map(|split| book.name(split.fraction))
                .collect(),
            goal: self.text(&self.split(goal).map_atoms(&is_of_one_fraction), book),
        };
        book.write(0, point, Ground::FLOOR);
    }

    /// Where a sum lies. With `is_brief`, without the bounds that any fractions meet.
    fn bounds(&self, place: usize, carry: Carry, is_brief: bool) -> Vec<Cond> {
        let (sum, (low, high)) = (
            &self.sums[place],
            extremes(&self.factors(&self.sums[place])),
        );
        let at_least = |bound: i128| sum.at_least_zero_with(Term::constant(-bound));
        let at_most = |bound: i128| sum.negated().at_least_zero_with(Term::constant(bound));
        if carry.is_whole {
            return vec![at_least(carry.floor), at_most(carry.floor)];
        }
        let (needs_low, needs_high) = (
            !is_brief || carry.floor > low || high - low == 1,
            !is_brief || carry.floor + 1 < high,
        );
        needs_low
            .then(|| !at_most(carry.floor))
            .into_iter()
            .chain(needs_high.then(|| !at_least(carry.floor + 1)))
            .collect()
    }

    /// The problem's hypotheses include its laws, and its goal is known to follow in each of these cases.
    pub fn write_cases(
        &self,
        cases: &[Vec<Carry>],
        problem: &Problem,
        book: &mut Notebook,
    ) -> Result<()> {
        let varying = (0..self.sums.len())
            .filter(|&place| !cases.iter().map(|case| case[place]).all_equal())
            .collect_vec();
        for case in cases {
            let name = |&place: &usize| match case[place] {
                Carry {
                    floor,
                    is_whole: true,
                } => format!(
                    "{} == {floor}",
                    self.sums[place].text_with(Term::default(), &book.names)
                ),
                carry => book.cond(&Cond::all(self.bounds(place, carry, true))),
            };
            let condition = Some(
                varying
                    .iter()
                    .map(name)
                    .filter(|text| text != "true")
                    .join(" and "),
            )
            .filter(|text| !text.is_empty());
            let goal = self.split(&problem.goal);
            let sums = floors(&goal)
                .iter()
                .map(upright)
                .filter(|sum| {
                    self.factors(sum)
                        .iter()
                        .map(|factor| factor.abs())
                        .sum::<i128>()
                        > 1
                })
                .unique()
                .collect_vec();
            let floors = sums
                .iter()
                .filter_map(|sum| {
                    Some(format!(
                        "{} == {}",
                        book.term(&sum.floor()),
                        book.term(&self.floor_in(case, sum)?)
                    ))
                })
                .collect();
            let given = Cond::all(problem.given.iter().map(|cond| self.in_case(case, cond)));
            let sides = self.sides(case, &problem.goal, &given, book)?;

            // The first sums are the fractions themselves. One that is 0 is not irrational, so it is left out.
            let irrationals = self
                .splits
                .iter()
                .zip(case)
                .filter(|(_, carry)| !carry.is_whole)
                .map(|(split, _)| split.fraction)
                .collect_vec();
            let without_zeros = |atom: &Atom| {
                Some(
                    Multiples::from_iter(
                        atom.as_floor()?
                            .parts()
                            .filter(|(number, _)| irrationals.contains(&number.var)),
                    )
                    .floor(),
                )
            };
            let bounds = case
                .iter()
                .enumerate()
                .flat_map(|(place, carry)| self.bounds(place, *carry, place >= self.splits.len()));
            let given = Cond::all(bounds.chain([given])).map_atoms(&without_zeros);
            let fact = book.stated(&irrationals, &[given], &goal.map_atoms(&without_zeros))?;
            book.write(
                1,
                ByFractions::Case {
                    condition,
                    floors,
                    sides,
                },
                fact,
            );
        }
        Ok(())
    }

    /// The two sides of the goal if each has a fixed truth in this case, and otherwise the goal itself.
    fn sides(
        &self,
        case: &[Carry],
        goal: &Cond,
        given: &Cond,
        book: &Notebook,
    ) -> Result<Vec<(Option<String>, bool)>> {
        let shown = |cond: &Cond| (!matches!(cond, Cond::Const(_))).then(|| self.text(cond, book));
        let mut sides = Vec::new();
        let inner = if let Cond::Not(inner) = goal {
            inner
        } else {
            goal
        };
        for side in if let Cond::Iff(left, right) = inner {
            vec![left, right]
        } else {
            Vec::new()
        } {
            let side = self.in_case(case, side);
            for truth in [true, false] {
                if book.follows(
                    std::slice::from_ref(given),
                    &Cond::iff(side.clone(), Cond::Const(truth)),
                )? {
                    sides.push((shown(&side), truth));
                }
            }
        }
        Ok(if sides.len() == 2 {
            sides
        } else {
            vec![(shown(&self.in_case(case, goal)), true)]
        })
    }
}
