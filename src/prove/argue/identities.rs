//! Equations between nim-sums, proved by adding hypotheses to one side until it is the other.

use itertools::Itertools;

use super::notebook::{Notebook, no_argument};
use crate::answer::{Ground, Identity};
use crate::error::Result;
use crate::linear::{Cond, Term};

const MOST_HYPOTHESES: usize = 10;

/// Each side is the nim-sum of its terms.
#[derive(Clone)]
pub struct Equation {
    left: Vec<Term>,
    right: Vec<Term>,
}

/// A nim-sum as it is bracketed.
type Groups = Vec<Vec<Term>>;

fn written(groups: &Groups, names: &[String]) -> String {
    let group = |terms: &Vec<Term>| match &terms[..] {
        [] => "0".to_string(),
        [only] if groups.len() == 1 => only.text(names),
        [only] => only.operand_text(names),
        _ => format!(
            "({})",
            terms
                .iter()
                .map(|term| term.operand_text(names))
                .format(" xor ")
        ),
    };
    if groups.is_empty() {
        "0".to_string()
    } else {
        groups.iter().map(group).join(" xor ")
    }
}

fn singly(terms: &[Term]) -> Groups {
    terms.iter().map(|term| vec![term.clone()]).collect()
}

/// Whether the nim-sum is 0 because its terms cancel in pairs.
fn cancels(terms: Vec<Term>) -> bool {
    let (constants, others): (Vec<Term>, Vec<Term>) = terms
        .into_iter()
        .partition(|term| term.as_constant().is_some());
    Term::xor(constants) == Term::default()
        && others
            .into_iter()
            .counts()
            .values()
            .all(|count| count % 2 == 0)
}

impl Equation {
    pub fn of(cond: &Cond) -> Option<Equation> {
        let Cond::Zero(term) = cond else { return None };
        let (left, right) = term.sides();
        let operands = |side: Term| {
            let terms = side
                .xor_operands()
                .into_iter()
                .filter(|term| *term != Term::default());
            terms
                .sorted_by_key(|term| (term.as_constant().is_some(), term.wrapped().vars().min()))
                .collect()
        };
        Some(Equation {
            left: operands(left + term.constant.max(0)),
            right: operands(right - term.constant.min(0)),
        })
    }

    /// Written with two of these terms as its sides, if it can be: `x + y == z` may have been `x - 1 == z - y - 1`.
    fn among(cond: &Cond, terms: &[Term]) -> Option<Equation> {
        match terms
            .iter()
            .tuple_combinations()
            .find(|&(a, b)| Cond::equal(a.clone(), b.clone()) == *cond)
        {
            Some((a, b)) => Some(Equation {
                left: vec![a.clone()],
                right: vec![b.clone()],
            }),
            None => Equation::of(cond),
        }
    }

    pub fn has_nim_sum(&self) -> bool {
        self.left.len() > 1 || self.right.len() > 1
    }

    pub fn operands(&self) -> Vec<Term> {
        [&self.left[..], &self.right].concat()
    }

    fn cond(&self) -> Cond {
        Cond::equal(Term::xor(self.left.clone()), Term::xor(self.right.clone()))
    }

    fn text(&self, names: &[String]) -> String {
        format!(
            "{} == {}",
            written(&singly(&self.left), names),
            written(&singly(&self.right), names)
        )
    }
}

/// The statement as implications, each with its hypotheses and its conclusion.
fn implications(given: &[Cond], goal: &Cond) -> Vec<(Vec<Cond>, Cond)> {
    let with = |extra: &Cond| [given, &extra.clone().conjuncts()].concat();
    match goal {
        Cond::All(goals) => goals
            .iter()
            .flat_map(|goal| implications(given, goal))
            .collect(),
        Cond::Iff(a, b) => [implications(&with(a), b), implications(&with(b), a)].concat(),
        Cond::Any(cases) => {
            let last = cases
                .iter()
                .rposition(|case| !matches!(case, Cond::Not(_) | Cond::AtLeastZero(_)))
                .unwrap_or(0);
            let others = cases
                .iter()
                .enumerate()
                .filter(|(place, _)| *place != last)
                .map(|(_, case)| !case.clone());
            implications(&with(&Cond::all(others)), &cases[last])
        }
        // `a != b iff c != d` says no more than `a == b iff c == d`.
        Cond::Not(equation) if let [others @ .., Cond::Not(last)] = given => {
            implications(&[others, &[(**equation).clone()]].concat(), last)
        }
        _ => vec![(given.to_vec(), goal.clone())],
    }
}

pub fn argue(book: &mut Notebook, statement: &Cond) -> Result<()> {
    let sums = statement
        .conds()
        .filter_map(|cond| Equation::of(&cond))
        .filter(Equation::has_nim_sum);
    let terms = sums
        .flat_map(|equation| equation.operands())
        .unique()
        .collect_vec();
    if terms.is_empty() {
        return Err(no_argument());
    }
    book.write(0, Identity::Laws, Ground::NIM_SUM);
    let mut earlier = None;
    for (given, goal) in implications(&[], statement) {
        let hypotheses = given
            .iter()
            .filter_map(|cond| Equation::among(cond, &terms))
            .take(MOST_HYPOTHESES);
        let conclusion = Equation::among(&goal, &terms).ok_or_else(no_argument)?;
        let adds_up = |some: &Vec<Equation>| {
            cancels(
                some.iter()
                    .chain([&conclusion])
                    .flat_map(Equation::operands)
                    .collect(),
            )
        };
        let used = hypotheses
            .powerset()
            .find(adds_up)
            .ok_or_else(no_argument)?;
        if !used.is_empty() {
            let equations = used
                .iter()
                .map(|equation| equation.text(&book.names))
                .collect();
            book.write(
                0,
                Identity::Suppose {
                    equations,
                    conversely: earlier.is_some_and(|earlier| given.contains(&earlier)),
                },
                Ground::CASES,
            );
        }
        write_chain(book, &used, &conclusion)?;
        earlier = Some(goal);
    }
    Ok(())
}

fn write_chain(book: &mut Notebook, used: &[Equation], goal: &Equation) -> Result<()> {
    let (depth, given) = (
        usize::from(!used.is_empty()),
        used.iter().map(Equation::cond).collect_vec(),
    );
    for equation in used
        .iter()
        .filter(|equation| !equation.left.is_empty() && !equation.right.is_empty())
    {
        let moved = Equation {
            left: equation.operands(),
            right: Vec::new(),
        };
        let fact = book.fact(&[equation.cond()], &moved.cond())?;
        book.write(
            depth,
            Identity::OneSide {
                added: written(&singly(&equation.right), &book.names),
                equation: moved.text(&book.names),
            },
            fact,
        );
    }
    let (start, zeros) = (
        singly(&goal.left),
        used.iter().map(Equation::operands).collect_vec(),
    );
    let all = start.iter().chain(&zeros).flatten().cloned().collect_vec();
    let in_pairs = all.iter().unique().flat_map(|term| {
        let copies = all
            .iter()
            .filter(|other| *other == term)
            .cloned()
            .collect_vec();
        copies.chunks(2).map(<[Term]>::to_vec).collect_vec()
    });
    let links = [
        start.clone(),
        [start.clone(), vec![Vec::new(); zeros.len()]].concat(),
        [start, zeros].concat(),
        in_pairs.collect(),
        singly(&goal.right),
    ];
    let value = |link: &Groups| Term::xor(link.concat());
    if !book.follows(
        &given,
        &Cond::all(
            links
                .iter()
                .tuple_windows()
                .map(|(a, b)| Cond::equal(value(a), value(b))),
        ),
    )? {
        return Err(no_argument());
    }
    let texts = |names: &[String]| {
        links
            .iter()
            .map(|link| written(link, names))
            .dedup()
            .pad_using(2, |_| written(&links[0], names))
            .collect_vec()
    };
    let names = book.free_names();
    let given = used
        .iter()
        .map(|equation| equation.text(&names))
        .join(" and ");
    let fact = [given, texts(&names).join(" == ")]
        .into_iter()
        .filter(|part| !part.is_empty())
        .join(" implies ");
    book.write(
        depth,
        Identity::Chain(texts(&book.names)),
        Ground::Fact(fact),
    );
    Ok(())
}
