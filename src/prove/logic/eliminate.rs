//! Replacing a quotient, a root, a nim-sum or a choice in a comparison by variables and cases.

use itertools::Itertools;

use super::automata::{Automaton, Comparison, Numeration, Summand};
use super::translate::{Translator, checked_modulus, is_natural};
use crate::error::Result;
use crate::linear::{Atom, Binary, Cond, Term, Var};
use crate::prove::beyond;

/// Where `definition` accepts, an atom equals `value`, which may use a helper variable.
struct Case {
    definition: Automaton,
    value: Term,
    helper: Option<Var>,
}

/// A number's bits, or for a negative one their complement.
fn magnitude(term: &Term) -> Term {
    match is_natural(term) {
        true => term.clone(),
        false => Term::binary(Binary::Max, term.clone(), -term.clone() - 1),
    }
}

/// Grundy values count as never negative here, since their automata allow no other.
fn is_unsigned(term: &Term) -> bool {
    is_natural(term) || matches!(term.as_atom(), Some(Atom::Grundy(..)))
}

fn is_negative(term: &Term) -> Cond {
    if is_unsigned(term) {
        Cond::Const(false)
    } else {
        !Cond::at_least_zero(term.clone())
    }
}

impl Translator<'_> {
    /// Compares `coefficient * atom + rest`.
    pub(super) fn eliminate(
        &mut self,
        atom: &Atom,
        coefficient: i128,
        rest: Term,
        comparison: Comparison,
    ) -> Result<Automaton> {
        let other_side = rest.clone() * -coefficient;
        match (atom, coefficient, comparison) {
            (Atom::Grundy(pieces, misere), 1 | -1, Comparison::Zero) => {
                return self.described(pieces, *misere, Some(other_side));
            }
            (Atom::Binary(Binary::Xor, ..), 1 | -1, Comparison::Zero) => {
                return self.xor_is_zero(
                    [
                        Term::from(atom.clone()).xor_operands(),
                        other_side.xor_operands(),
                    ]
                    .concat(),
                );
            }
            (Atom::Div(inner, divisor), 1 | -1, Comparison::Zero) => {
                let remainder = (**inner).clone() - other_side * *divisor;
                return self.owned(Cond::all([
                    Cond::at_least_zero(remainder.clone()),
                    Cond::less(remainder, Term::constant(*divisor)),
                ]));
            }
            _ => {}
        }
        let mut results = Vec::new();
        for case in self.cases(atom)? {
            if !case.definition.is_empty() {
                let term = rest.clone() + case.value * coefficient;
                let compared = match comparison {
                    Comparison::Zero => self.owned(Cond::zero(term))?,
                    Comparison::AtLeastZero => self.owned(Cond::at_least_zero(term))?,
                    remainder => self.compare(&term, remainder)?,
                };
                results.push(self.hide(case.definition.and(&compared, self.budget)?, case.helper)?);
            }
        }
        self.union(results)
    }

    fn owned(&mut self, cond: Cond) -> Result<Automaton> {
        Ok((*self.automaton(&cond)?).clone())
    }

    fn cases(&mut self, atom: &Atom) -> Result<Vec<Case>> {
        let mut choice = |cond: Cond, then: &Term, otherwise: &Term| {
            let cases = [(cond.clone(), then), (!cond, otherwise)].into_iter();
            cases
                .map(|(cond, value)| {
                    Ok(Case {
                        definition: self.owned(cond)?,
                        value: value.clone(),
                        helper: None,
                    })
                })
                .collect()
        };
        let at_most = |a: &Term, b: &Term| Cond::at_most(a.clone(), b.clone());
        match atom {
            Atom::If(cond, then, otherwise) => choice((**cond).clone(), then, otherwise),
            Atom::Binary(Binary::Min, a, b) => choice(at_most(a, b), a, b),
            Atom::Binary(Binary::Max, a, b) => choice(at_most(a, b), b, a),
            Atom::Binary(operator @ (Binary::BitAnd | Binary::BitOr), a, b) => {
                self.bitwise_cases(*operator, a, b)
            }
            Atom::Root(factor, radicand) => self.root_cases(factor, *radicand),
            Atom::Mod(inner, modulus) => {
                let helper = self.fresh(inner);
                let mut only_zero = vec![false; checked_modulus(*modulus, self.budget)?];
                only_zero[0] = true;
                let small =
                    self.automaton(&Cond::less(Term::var(helper), Term::constant(*modulus)))?;
                let definition = self.compare(
                    &((**inner).clone() - Term::var(helper)),
                    Comparison::Remainder(&only_zero),
                )?;
                Ok(vec![Case {
                    definition: definition.and(&small, self.budget)?,
                    value: Term::var(helper),
                    helper: Some(helper),
                }])
            }
            Atom::Foreign(_) => Err(beyond(
                "no argument was found for it, and automata cannot follow a modulus that ranges",
            )),
            Atom::Overflow => Err(beyond("its constants are too large")),
            _ => {
                let whole = Term::from(atom.clone());
                let helper = self.fresh(&whole);
                let signs = if whole.xor_operands().iter().all(is_unsigned) {
                    1
                } else {
                    2
                };
                let values = [Term::var(helper), -Term::var(helper) - 1]
                    .into_iter()
                    .take(signs);
                let case = |value: Term| {
                    Ok(Case {
                        definition: self.eliminate(atom, 1, -value.clone(), Comparison::Zero)?,
                        value,
                        helper: Some(helper),
                    })
                };
                values.map(case).collect()
            }
        }
    }

    fn needs_binary(&self) -> Result<()> {
        match self.digits.numeration {
            Numeration::Base(2) => Ok(()),
            other => Err(beyond(format!(
                "`xor` needs binary digits, and the rest needs {other}"
            ))),
        }
    }

    fn xor_is_zero(&mut self, operands: Vec<Term>) -> Result<Automaton> {
        let operands = operands
            .into_iter()
            .filter(|term| term.as_constant() != Some(0))
            .collect_vec();
        if let [a, b] = &operands[..] {
            return self.owned(Cond::equal(a.clone(), b.clone()));
        }
        self.needs_binary()?;
        let signs_cancel = operands
            .iter()
            .map(is_negative)
            .fold(Cond::Const(true), |even, negative| {
                Cond::iff(even, !negative)
            });
        let sizes = operands
            .iter()
            .map(|term| {
                if is_unsigned(term) {
                    term.clone()
                } else {
                    magnitude(term)
                }
            })
            .collect_vec();
        let vars = sizes
            .iter()
            .map(|term| term.as_var().unwrap_or_else(|| self.fresh(term)))
            .collect_vec();
        let odd_ones = vars
            .iter()
            .copied()
            .counts()
            .into_iter()
            .filter(|(_, count)| count % 2 == 1);
        let parity = Automaton::even_parity(
            &odd_ones.map(|(var, _)| self.track(var)).collect_vec(),
            self.digits,
            self.budget,
        )?;
        self.tied(parity, &vars, &sizes)?
            .and(&*self.automaton(&signs_cancel)?, self.budget)
    }

    fn bitwise_cases(&mut self, operator: Binary, a: &Term, b: &Term) -> Result<Vec<Case>> {
        self.needs_binary()?;
        let join = |a: bool, b: bool| operator.apply(a.into(), b.into()) == 1;
        let mut cases = Vec::new();
        for (a_negative, b_negative) in [false, true].into_iter().cartesian_product([false, true]) {
            let negative = join(a_negative, b_negative);
            let flipped = |term: &Term, flip: bool| {
                if flip {
                    -term.clone() - 1
                } else {
                    term.clone()
                }
            };
            let relation = Automaton::bitwise(
                |[x, y, result]| join(x != a_negative, y != b_negative) == (result != negative),
                self.digits,
                self.budget,
            )?;
            let helper = self.fresh(a);
            let definition = self.applied(
                &relation,
                &[
                    flipped(a, a_negative),
                    flipped(b, b_negative),
                    Term::var(helper),
                ],
            )?;
            cases.push(Case {
                definition,
                value: flipped(&Term::var(helper), negative),
                helper: Some(helper),
            });
        }
        Ok(cases)
    }

    fn root_cases(&mut self, factor: &Term, radicand: i64) -> Result<Vec<Case>> {
        let (multiple, whole) = self
            .digits
            .root_in_terms_of_alpha(radicand)
            .ok_or_else(|| {
                beyond(format!(
                    "sqrt({radicand}) needs digits of its own, and the rest needs {}",
                    self.digits.numeration
                ))
            })?;
        // Track 1 holds `floor((n + 1) * α)` for the `n` on track 0.
        let summands = [
            Summand {
                track: 0,
                times: 0,
                scaled: 1,
            },
            Summand {
                track: 1,
                times: -1,
                scaled: 0,
            },
        ];
        let relation = Automaton::linear(&summands, 0, Comparison::Zero, self.digits, self.budget)?;
        let (helper, count) = (self.fresh(factor), factor.clone() * multiple);
        let mut cases = vec![Case {
            definition: self.owned(Cond::zero(factor.clone()))?,
            value: Term::default(),
            helper: None,
        }];
        let signs = [
            (count.clone(), Term::var(helper)),
            (-count, -Term::var(helper) - 1),
        ];
        for (size, floor) in signs
            .into_iter()
            .take(if is_natural(factor) { 1 } else { 2 })
        {
            let definition = self.applied(&relation, &[size - 1, Term::var(helper)])?;
            cases.push(Case {
                definition,
                value: floor + factor.clone() * whole,
                helper: Some(helper),
            });
        }
        Ok(cases)
    }
}
