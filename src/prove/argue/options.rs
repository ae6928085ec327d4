//! The options of the positions in one case, and why none of them is good, or has the same value.

use itertools::Itertools;

use super::cells::Chart;
use super::notebook::no_argument;
use super::stage::{Play, Stage};
use crate::answer::{ByCases, Positions, Remark};
use crate::error::Result;
use crate::linear::{Atom, Cond, Nest, Term, Var};
use crate::prove::check::theorems::modulus;

/// A loop of up to this many rounds is written out.
const LONGEST_LOOP: i128 = 6;
const MOST_OPTIONS: usize = 24;
/// Options are told apart by remainders up to this, and nim-sums by as many last digits as make it.
const LARGEST_MODULUS: i128 = 8;
const LONGEST_REMARK: usize = 40;

/// One option, or a family of them if its move has variables.
struct Listed {
    play: Play,
    /// What holds where it is an option.
    given: Vec<Cond>,
    /// What of that the case leaves open.
    condition: Cond,
}

impl Stage<'_> {
    fn listed(&self, play: Play, chart: &Chart) -> Result<Option<Listed>> {
        let mut given = chart.hypotheses(&self.legal);
        let condition = chart.cond(&play.applies());
        if condition == Cond::Const(false)
            || !self
                .book
                .may_hold(&[&given[..], std::slice::from_ref(&condition)].concat())?
        {
            return Ok(None);
        }
        let condition = self.book.settled(&given, &condition, |_| true)?;
        given.push(play.applies());
        Ok(Some(Listed {
            play,
            given,
            condition,
        }))
    }

    fn options(&self, chart: &Chart) -> Result<Vec<Listed>> {
        let (mut pending, mut options) =
            (self.plays.iter().rev().cloned().collect_vec(), Vec::new());
        while let Some(play) = pending.pop() {
            self.book.budget.spend(1024)?;
            let loops = Nest::of(&play.rule.substitute(&|var| chart.value_of(var)))
                .into_iter()
                .flat_map(|nest| nest.loops);
            match loops
                .filter_map(|own| Some((own.var, own.constant_bounds()?)))
                .find(|(_, (low, high))| high - low < LONGEST_LOOP)
            {
                Some((var, (low, high))) => pending.extend(
                    (low..=high)
                        .rev()
                        .map(|value| play.by(play.rule.with(var, &Term::constant(value)))),
                ),
                None => options.extend(self.listed(play, chart)?),
            }
        }
        let landing = |option: &Listed| self.landing(&option.play, chart, &option.condition);
        let options = options
            .into_iter()
            .unique_by(|option| (landing(option).parts, landing(option).condition))
            .collect_vec();
        (options.len() <= MOST_OPTIONS)
            .then_some(options)
            .ok_or_else(no_argument)
    }

    fn shown(&self, option: &Listed, chart: &Chart) -> Positions {
        self.landing(&option.play, chart, &option.condition)
    }

    /// Every position of the chart is good. With `gives_reasons`, each option says why it is not.
    pub(super) fn write_bad_options(&mut self, chart: &Chart, gives_reasons: bool) -> Result<()> {
        let given = chart.hypotheses(&self.legal);
        let mut claims = self
            .plays
            .iter()
            .map(|play| Cond::implies(play.applies(), !self.is_good_after(play)))
            .collect_vec();
        let mut options = Vec::new();
        for option in self.options(chart)? {
            let remark = if gives_reasons {
                self.why_not_good(&option, chart)?
            } else {
                None
            };
            claims.extend(
                remark
                    .iter()
                    .map(|(_, claim)| Cond::implies(option.play.applies(), claim.clone())),
            );
            options.push((self.shown(&option, chart), remark.map(|(remark, _)| remark)));
        }
        let fact = self.book.fact(&given, &Cond::all(claims))?;
        self.book.write(
            1,
            ByCases::Options {
                from: self.source(chart),
                value: None,
                options,
                is_mex: false,
            },
            fact,
        );
        Ok(())
    }

    /// A short remark, and the condition that it stands for.
    fn why_not_good(&self, option: &Listed, chart: &Chart) -> Result<Option<(Remark, Cond)>> {
        let (good, Some(numbers)) = (self.formula.is_p(), self.numbers_after(&option.play)) else {
            return Ok(None);
        };
        let after = |var: Var| numbers.get(var as usize).cloned();
        let compared = good
            .conds()
            .filter_map(|cond| cond.compared().cloned())
            .flat_map(|term| term.parts)
            .map(|(atom, _)| atom);
        if let Ok(atom) = compared.unique().exactly_one()
            && let Some((number, modulus)) = atom
                .as_remainder()
                .filter(|(_, modulus)| *modulus != Term::constant(2))
        {
            let (remainder, fall) = (
                Term::from(atom).substitute(&after),
                number.clone() - number.substitute(&after),
            );
            for shown in [
                chart.term(&remainder),
                chart.term(&(modulus - fall.clone())),
                chart.term(&-fall),
            ] {
                let claim = Cond::equal(remainder.clone(), shown.clone());
                if shown
                    .parts
                    .iter()
                    .all(|(atom, _)| matches!(atom, Atom::Var(_)))
                    && self.book.follows(&option.given, &claim)?
                {
                    return Ok(Some((Remark::Remainder(self.book.term(&shown)), claim)));
                }
            }
        }
        if numbers
            .iter()
            .all(|number| chart.term(number).as_constant().is_some())
        {
            return Ok(None);
        }
        let reason = self.refutation(&good, &|cond| {
            self.book.follows(&option.given, &!cond.substitute(&after))
        })?;
        let primed = self.book.names.iter().zip(0..).map(|(name, var)| {
            if var < self.numbers().len() {
                format!("{name}′")
            } else {
                name.clone()
            }
        });
        let text = reason.text(&primed.collect_vec());
        Ok((text.chars().count() <= LONGEST_REMARK)
            .then(|| (Remark::Because(text), reason.substitute(&after))))
    }

    /// The least that must be said to show that a false condition is false.
    fn refutation(&self, cond: &Cond, is_false: &dyn Fn(&Cond) -> Result<bool>) -> Result<Cond> {
        match cond {
            Cond::Any(conds) => {
                return conds
                    .iter()
                    .map(|cond| self.refutation(cond, is_false))
                    .process_results(|each| Cond::all(each));
            }
            Cond::All(conds) => {
                for cond in conds {
                    if is_false(cond)? {
                        return self.refutation(cond, is_false);
                    }
                }
            }
            _ => {}
        }
        Ok(!cond.clone())
    }

    /// A family of options, split by the remainder of its first number, if the formula then has no cases.
    fn by_remainder(&self, option: Listed, chart: &Chart, quotient: Var) -> Result<Vec<Listed>> {
        let (rule, modulus) = (&option.play.rule, modulus(&[self.formula.is_p()]));
        let value = self
            .book
            .settled_term(&option.given, &chart.term(&self.value_after(&option.play)))?;
        let (Some(first), [var], true) = (
            rule.target_terms().next(),
            &rule.vars[..],
            value.has_choice() && (2..=LARGEST_MODULUS).contains(&modulus),
        ) else {
            return Ok(vec![option]);
        };
        let mut options = Vec::new();
        for remainder in 0..modulus {
            let Some(value) =
                (first.clone() - Term::var(quotient) * modulus - remainder).solved_for(*var)
            else {
                return Ok(vec![option]);
            };
            let mut rule = rule.with(*var, &value);
            rule.vars.push(quotient);
            options.extend(self.listed(option.play.by(rule), chart)?);
        }
        Ok(options)
    }

    /// The formula is `value` throughout the chart. Gives whether the options plainly have every smaller value too.
    pub(super) fn write_other_values(
        &mut self,
        chart: &Chart,
        formula: &Term,
        value: &Term,
        quotient: Var,
    ) -> Result<bool> {
        let given = chart.hypotheses(&self.legal);
        let differs = |play: &Play| {
            Cond::implies(
                play.applies(),
                !Cond::equal(self.value_after(play), value.clone()),
            )
        };
        let mut claims = self
            .plays
            .iter()
            .map(differs)
            .chain([Cond::equal(formula.clone(), value.clone())])
            .collect_vec();
        let (mut options, mut sure) = (Vec::new(), Vec::new());
        for family in self.options(chart)? {
            for option in self.by_remainder(family, chart, quotient)? {
                let exact = self.value_after(&option.play);
                let shown = self.book.settled_term(&option.given, &chart.term(&exact))?;
                let (remark, claim) = match shown.xor_operands().len() {
                    1 => (
                        Remark::Value(self.book.term(&shown)),
                        Cond::equal(exact, shown.clone()),
                    ),
                    _ => low_digits(&shown, &exact, value).ok_or_else(no_argument)?,
                };
                claims.push(Cond::implies(option.play.applies(), claim));
                if option.condition == Cond::Const(true) && option.play.rule.vars.is_empty() {
                    claims.push(option.play.applies());
                    sure.push(shown.as_constant());
                }
                options.push((self.shown(&option, chart), Some(remark)));
            }
        }
        let is_mex = value.as_constant().is_some_and(|value| {
            (0..value).all(|less| sure.contains(&Some(less))) && !(self.misere() && sure.is_empty())
        });
        let fact = self.book.fact(&given, &Cond::all(claims))?;
        self.book.write(
            1,
            ByCases::Options {
                from: self.source(chart),
                value: Some(self.book.term(value)),
                options,
                is_mex,
            },
            fact,
        );
        Ok(is_mex)
    }
}

/// The fewest last binary digits of a nim-sum that tell it from a value.
fn low_digits(sum: &Term, exact: &Term, value: &Term) -> Option<(Remark, Cond)> {
    (1..=LARGEST_MODULUS.ilog2())
        .map(|digits| 1 << digits)
        .find_map(|modulus| {
            let low = Term::xor(
                sum.xor_operands()
                    .iter()
                    .map(|operand| operand.modulo(modulus)),
            )
            .as_constant()?;
            (value.modulo(modulus).as_constant()? != low).then(|| {
                (
                    Remark::LowDigits {
                        value: low,
                        modulus,
                    },
                    Cond::zero(exact.modulo(modulus) - low),
                )
            })
        })
}
