//! Statements about every irrational number, such as Beatty's theorem.
//!
//! Each multiple gets a whole part and a fraction, of which only a few laws are kept. What follows
//! from those is true, but what does not may be true as well, so this can only prove.

mod carries;
mod divide;
mod fractions;
mod laws;

use std::cell::RefCell;

use itertools::Itertools;

use carries::Carry;
use divide::{Division, Equation, Problem};
use fractions::Fractions;
use laws::{Law, STRENGTHS, Strength, laws};

use super::argue::notebook::{Notebook, telling};
use super::{beyond, unless_beyond};
use crate::answer::{ByFractions, Ground, Proof};
use crate::budget::Budget;
use crate::error::Result;
use crate::linear::{Cond, Irrational, Lowered, Term, Var};

/// More cases than this make a machine check.
const MOST_CASES: usize = 16;

/// A problem whose goal follows in every case.
struct Solution<'s> {
    book: Notebook<'s>,
    /// With its equations put in.
    problem: Problem,
    equations: Vec<Equation>,
    laws: Vec<Law>,
    fractions: Fractions,
    /// Those that the hypotheses allow, were it not for the laws of scaling.
    cases: Vec<Vec<Carry>>,
}

fn is_positive(number: Irrational) -> Cond {
    number
        .times(Term::constant(1))
        .at_least_zero_with(Term::default())
}

/// A fraction cannot stand for a multiple whose factor a quantifier binds.
fn has_bound_factor(cond: &Cond) -> bool {
    let bound = cond.bound_vars();
    cond.any_atom(&mut |atom| {
        atom.as_floor().is_some()
            && bound
                .iter()
                .any(|&var| Term::from(atom.clone()).mentions(var))
    })
}

impl<'s> Solution<'s> {
    fn find(
        problem: &Problem,
        positive: &[Var],
        strength: Strength,
        mut book: Notebook<'s>,
    ) -> Result<Option<Solution<'s>>> {
        let (mut problem, mut equations) = (problem.clone(), Vec::new());
        problem.given.retain(|cond| !has_bound_factor(cond));
        if has_bound_factor(&problem.goal) {
            return Ok(None);
        }
        let signs = problem
            .numbers()
            .into_iter()
            .filter(|number| positive.contains(&number.var))
            .map(is_positive)
            .collect_vec();
        problem.given.extend(signs);
        let laws = laws(&problem.whole(), strength);
        while let Some(equation) = problem.equation() {
            problem = problem.map(|cond| equation.put_in(cond));
            equations.push(equation);
        }
        let all = laws
            .iter()
            .map(|law| put_in(&equations, law.cond()))
            .chain([problem.whole()]);
        let fractions = Fractions::new(&Cond::All(all.collect()), positive, &mut book);
        let mut solution = Solution {
            cases: Vec::new(),
            book,
            problem,
            equations,
            laws,
            fractions,
        };
        let unscaled = solution.given(|_, law| matches!(law, Law::NotWhole(..)));
        let given = solution.given(|_, _| true);
        for case in solution.fractions.cases(&solution.book)? {
            if solution
                .book
                .may_hold(&[solution.fractions.in_case(&case, &unscaled)])?
            {
                if !solution.holds_in(&case, &given)? {
                    return Ok(None);
                }
                solution.cases.push(case);
            }
        }
        Ok(Some(solution))
    }

    /// The hypotheses, and the laws that pass a test.
    fn given(&self, is_used: impl Fn(usize, &Law) -> bool) -> Cond {
        let laws = self
            .laws
            .iter()
            .enumerate()
            .filter(|(place, law)| is_used(*place, law));
        Cond::all(
            self.problem
                .given
                .iter()
                .cloned()
                .chain(laws.map(|(_, law)| put_in(&self.equations, law.cond()))),
        )
    }

    fn holds_in(&self, case: &[Carry], given: &Cond) -> Result<bool> {
        self.book.follows(
            &[self.fractions.in_case(case, given)],
            &self.fractions.in_case(case, &self.problem.goal),
        )
    }

    fn drop_idle_laws(&mut self) -> Result<()> {
        for place in (0..self.laws.len()).rev() {
            let without = self.given(|other, _| other != place);
            if matches!(self.laws[place], Law::Scaled { .. })
                && self.cases.iter().try_fold(true, |all, case| {
                    Ok::<_, crate::error::Error>(all && self.holds_in(case, &without)?)
                })?
            {
                self.laws.remove(place);
            }
        }
        Ok(())
    }

    fn write(mut self) -> Result<Proof> {
        self.drop_idle_laws()?;
        let (given, mut cases) = (self.given(|_, _| true), Vec::new());
        for case in &self.cases {
            cases.extend(
                self.book
                    .may_hold(&[self.fractions.in_case(case, &given)])?
                    .then(|| case.clone()),
            );
        }
        if cases.is_empty() || cases.len() > MOST_CASES {
            return Ok(Proof::machine());
        }
        self.fractions.fix_wholes(&cases, &given, &self.book)?;
        let book = &mut self.book;
        let text = |number: Irrational, factor: Term| {
            number.times(factor).text_with(Term::default(), &book.names)
        };
        let equation = |own: &Equation| {
            format!(
                "{} == {}",
                text(own.number, Term::constant(1)),
                own.multiples
                    .text_with(Term::constant(own.whole), &book.names)
            )
        };
        let equations = self.equations.iter().map(equation).collect_vec();
        let not_whole = self.laws.iter().filter_map(|law| {
            if let Law::NotWhole(number, factor) = law {
                Some((*number, factor.clone()))
            } else {
                None
            }
        });
        let numbers = not_whole
            .clone()
            .map(|(number, factor)| text(number, factor))
            .collect();
        let may_be_zero = not_whole
            .map(|(_, factor)| {
                book.may_hold(&[
                    self.fractions.in_case(
                        &cases[0],
                        &Cond::all(
                            self.problem
                                .given
                                .iter()
                                .filter(|cond| !cond.has_foreign())
                                .cloned(),
                        ),
                    ),
                    self.fractions.in_case(&cases[0], &Cond::zero(factor)),
                ])
            })
            .process_results(|mut each| each.any(|may| may))?;
        if !equations.is_empty() {
            book.write(0, ByFractions::Substitute(equations), Ground::ALGEBRA);
        }
        book.write(
            0,
            ByFractions::NotWhole {
                numbers,
                may_be_zero,
            },
            Ground::IRRATIONALITY,
        );
        for law in &self.laws {
            if let Law::Scaled { given, then } = law {
                book.write(
                    0,
                    ByFractions::Scaled {
                        given: book.cond(&telling([given.clone()])),
                        then: book.cond(then),
                    },
                    Ground::SCALING,
                );
            }
        }
        self.fractions.write_splits(&self.problem.goal, book);
        let problem = Problem {
            given: given.conjuncts(),
            goal: self.problem.goal.clone(),
        };
        Ok(
            match unless_beyond(self.fractions.write_cases(&cases, &problem, book))? {
                Some(()) => Proof::argument(self.book.steps),
                None => Proof::machine(),
            },
        )
    }
}

fn put_in(equations: &[Equation], cond: Cond) -> Cond {
    equations
        .iter()
        .fold(cond, |cond, equation| equation.put_in(&cond))
}

/// The problem as it stands, in inverses alone, and with no inverses. Each has the steps that led to it.
fn divided<'d>(
    problem: &Problem,
    positive: &[Var],
    book: &Notebook<'d>,
) -> Vec<(Problem, Notebook<'d>)> {
    let mut forms = vec![(problem.clone(), book.clone())];
    for is_inverse in [false, true] {
        let unwanted = positive
            .iter()
            .map(|&var| Irrational { var, is_inverse })
            .collect_vec();
        let (mut division, mut book) = (
            Division {
                unwanted: &unwanted,
                changes: RefCell::default(),
                named: Vec::new(),
            },
            book.clone(),
        );
        let new = division.apply(problem, &mut book);
        if !division.named.is_empty() {
            let definitions = division
                .named
                .iter()
                .map(|(letter, floor)| format!("{} == {}", book.term(letter), book.term(floor)))
                .collect();
            book.write(0, ByFractions::Let(definitions), Ground::FLOOR);
        }
        let by = problem
            .numbers()
            .into_iter()
            .filter(|number| unwanted.contains(number));
        let by = by
            .map(|number| {
                number
                    .times(Term::constant(1))
                    .text_with(Term::default(), &book.names)
            })
            .collect();
        let comparisons = division
            .changes
            .take()
            .iter()
            .unique()
            .map(|(old, new)| (book.cond(old), book.cond(new)))
            .collect();
        book.write(0, ByFractions::Divide { by, comparisons }, Ground::SCALING);
        forms.extend((new != *problem).then_some((new, book)));
    }
    forms
}

fn solve<'s>(
    problem: &Problem,
    positive: &[Var],
    strengths: &[Strength],
    book: &Notebook<'s>,
) -> Result<Option<Solution<'s>>> {
    let forms = divided(problem, positive, book);
    for (&strength, (problem, book)) in strengths.iter().cartesian_product(&forms) {
        if let Some(solution) =
            unless_beyond(Solution::find(problem, positive, strength, book.clone()))?.flatten()
        {
            return Ok(Some(solution));
        }
    }
    Ok(None)
}

/// The irrational variables that the hypotheses show to be above 0. One may show it of the next.
fn positives(problem: &Problem, book: &Notebook) -> Result<Vec<Var>> {
    let (numbers, mut positive) = (problem.numbers(), Vec::new());
    let is_simple = |cond: &&Cond| cond.vars().next().is_none();
    let given = problem
        .given
        .iter()
        .filter(is_simple)
        .cloned()
        .collect_vec();
    for number in numbers.iter().chain(&numbers) {
        let goal = is_positive(*number);
        if !positive.contains(&number.var)
            && solve(
                &Problem {
                    given: given.clone(),
                    goal,
                },
                &positive,
                &STRENGTHS[..1],
                book,
            )?
            .is_some()
        {
            positive.push(number.var);
        }
    }
    Ok(positive)
}

pub fn prove(statement: &Lowered<Cond>, names: &[String], budget: &Budget) -> Result<Proof> {
    let failed = || {
        beyond(
            "the method for irrational numbers does not settle it; it knows floors and fractions of sums of `a` and `n*a`, or of `1/a` and `k/a`",
        )
    };
    if !statement.asked.is_empty() {
        return Err(beyond(
            "a statement about every irrational number cannot be about a game too",
        ));
    }
    let mut book = Notebook::new(names, budget);
    let last = statement
        .content
        .vars()
        .chain(statement.fault.vars())
        .max()
        .unwrap_or(0);
    while book.names.len() <= last as usize {
        book.letter("nmij");
    }
    let mut cases = statement.content.clone().disjuncts();
    let goal = cases.pop().unwrap_or(Cond::Const(false));
    let problem = Problem {
        given: Cond::all(cases.into_iter().map(|case| !case)).conjuncts(),
        goal,
    };
    let positive = positives(&problem, &book)?;
    if statement.fault != Cond::Const(false) {
        solve(
            &Problem {
                given: Vec::new(),
                goal: !statement.fault.clone(),
            },
            &[],
            &STRENGTHS,
            &book,
        )?
        .ok_or_else(failed)?;
    }
    solve(&problem, &positive, &STRENGTHS, &book)?
        .ok_or_else(failed)?
        .write()
}
