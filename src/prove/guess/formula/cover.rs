//! Covering the P-positions, or the N-positions, with a few short conjunctions of atoms.

use fixedbitset::FixedBitSet;
use itertools::Itertools;

use super::atoms::{Atoms, weight};
use super::sample::Sample;
use crate::budget::Budget;
use crate::casts::Narrow;
use crate::error::Result;
use crate::linear::{Cond, Var};
use crate::prove::patterns::is_at;

const MOST_POSITIONS: usize = 40_000;
const MOST_CASES: usize = 8;
/// Long cases can fit a few positions by luck, so short ones are tried on their own too.
const CASE_LENGTHS: [usize; 3] = [1, 2, 4];
const MOST_EXCEPTIONS: usize = 12;
/// How many partial conjunctions are followed up at each length.
const BEAM: usize = 4;

#[derive(Clone)]
struct Conjunction {
    atoms: Vec<usize>,
    /// The positions that it should cover and does, and those that it should not but does.
    right: FixedBitSet,
    wrong: FixedBitSet,
}

/// The conjunction that covers most of `wanted` and none of `unwanted`, as far as a beam can tell.
fn best_case(
    atoms: &Atoms,
    wanted: &FixedBitSet,
    unwanted: &FixedBitSet,
    longest: usize,
    budget: &Budget,
) -> Result<Option<Conjunction>> {
    let mut beam = vec![Conjunction {
        atoms: Vec::new(),
        right: wanted.clone(),
        wrong: unwanted.clone(),
    }];
    let (mut best, mut most) = (beam.iter().find(|empty| empty.wrong.is_clear()).cloned(), 0);
    for _ in 0..if best.is_some() { 0 } else { longest } {
        let mut steps = Vec::new();
        for (parent, from) in beam.iter().enumerate() {
            budget.spend((atoms.conds.len() * (8 + wanted.len() / 32)) as u64)?;
            let purity = |right: usize, wrong: usize| (right as f64 / (right + wrong) as f64).ln();
            let before = purity(from.right.count_ones(..), from.wrong.count_ones(..));
            for (atom, holds) in atoms.conds.keys().enumerate() {
                let right = holds.intersection_count(&from.right);
                if right > most {
                    let wrong = holds.intersection_count(&from.wrong);
                    steps.push((
                        right as f64 * (purity(right, wrong) - before),
                        right,
                        wrong,
                        parent,
                        atom,
                    ));
                }
            }
        }
        let extended = |&(.., parent, atom): &(f64, usize, usize, usize, usize)| {
            let (from, holds): (&Conjunction, _) = (
                &beam[parent],
                atoms
                    .conds
                    .get_index(atom)
                    .map(|(holds, _)| holds)
                    .expect("it is an atom's index"),
            );
            Conjunction {
                atoms: [&from.atoms[..], &[atom]].concat(),
                right: &from.right & holds,
                wrong: &from.wrong & holds,
            }
        };
        if let Some(step) = steps
            .iter()
            .filter(|step| step.2 == 0)
            .min_by_key(|step| std::cmp::Reverse(step.1))
        {
            (best, most) = (Some(extended(step)), step.1);
        }
        let promising = steps
            .iter()
            .filter(|step| step.1 > most && step.0 > 0.0)
            .sorted_by(|a, b| b.0.total_cmp(&a.0));
        beam = promising
            .unique_by(|step| (step.1, step.2))
            .take(BEAM)
            .map(extended)
            .collect();
    }
    Ok(best)
}

/// Drops each atom that the others make needless, or swaps it for a plainer one that does as well.
fn simplify(
    case: &mut Conjunction,
    atoms: &Atoms,
    unwanted: &FixedBitSet,
    budget: &Budget,
) -> Result<()> {
    let holds = |atom: usize| atoms.conds.get_index(atom).map(|(holds, _)| holds);
    for _ in 0..2 {
        for place in (0..case.atoms.len()).rev() {
            budget.spend((atoms.conds.len() * (4 + unwanted.len() / 128)) as u64)?;
            let own = case.atoms.remove(place);
            let others = case.atoms.iter().filter_map(|&atom| holds(atom));
            let wrong = others.fold(unwanted.clone(), |wrong, holds| &wrong & holds);
            if !wrong.is_clear() {
                let serves = |holds: &FixedBitSet| {
                    holds.is_disjoint(&wrong) && holds.is_superset(&case.right)
                };
                let plainest = atoms
                    .conds
                    .keys()
                    .positions(serves)
                    .min_by_key(|&atom| weight(&atoms.conds[atom]));
                case.atoms.insert(place, plainest.unwrap_or(own));
            }
        }
    }
    Ok(())
}

/// Cases of at most `longest` atoms each, which together cover `wanted` and none of `unwanted`.
fn cover(
    atoms: &Atoms,
    mut wanted: FixedBitSet,
    unwanted: &FixedBitSet,
    longest: usize,
    budget: &Budget,
) -> Result<Option<Cond>> {
    let mut cases = Vec::new();
    while !wanted.is_clear() {
        let case = match cases.len() < MOST_CASES {
            true => best_case(atoms, &wanted, unwanted, longest, budget)?,
            false => None,
        };
        let Some(mut case) = case else {
            return Ok(None);
        };
        simplify(&mut case, atoms, unwanted, budget)?;
        wanted.difference_with(&case.right);
        cases.push(Cond::all(
            case.atoms
                .into_iter()
                .sorted()
                .map(|atom| atoms.conds[atom].clone()),
        ));
    }
    Ok(Some(Cond::any(cases)))
}

/// Formulas that fit the whole sample. They are fitted without its rim, which then tests them,
/// and perhaps without its first few positions, which are then listed as exceptions.
pub fn formulas(sample: &Sample, budget: &Budget) -> Result<Vec<Cond>> {
    if sample.positions.len() > MOST_POSITIONS || sample.reach() == 0 {
        return Ok(Vec::new());
    }
    let (atoms, rim) = (
        Atoms::of(sample, budget)?,
        sample.reach() - sample.reach() / 4,
    );
    let mut formulas = Vec::new();
    let cores = [0, sample.reach() / 4].into_iter().dedup();
    for (core, covers_p, longest) in itertools::iproduct!(cores, [true, false], CASE_LENGTHS) {
        let with_outcome = |is_p: bool| {
            let fitted = |&index: &usize| {
                (core..rim).contains(&sample.size_of(&sample.positions[index]))
                    && (sample.values[index] == 0) == is_p
            };
            let mut set = FixedBitSet::with_capacity(sample.positions.len());
            set.extend((0..sample.positions.len()).filter(fitted));
            set
        };
        let Some(cond) = cover(
            &atoms,
            with_outcome(covers_p),
            &with_outcome(!covers_p),
            longest,
            budget,
        )?
        else {
            continue;
        };
        let cond = Cond::iff(cond, Cond::Const(covers_p));
        budget.spend(32 * sample.positions.len() as u64)?;
        let cases = sample.positions.iter().zip(&sample.values);
        let exceptions = cases
            .filter(|(position, value)| cond.eval(position) != Some(**value == 0))
            .take(MOST_EXCEPTIONS + 1)
            .collect_vec();
        if exceptions.len() > MOST_EXCEPTIONS
            || exceptions
                .iter()
                .any(|(position, _)| sample.size_of(position) >= core)
        {
            continue;
        }
        let listed = |is_p: bool| {
            Cond::any(
                exceptions
                    .iter()
                    .filter(|(_, value)| (**value == 0) == is_p)
                    .map(|(position, _)| is_at(position, 0..sample.arity().narrow::<Var>())),
            )
        };
        let is_simple = exceptions.is_empty() && !matches!(cond, Cond::Any(_)) && covers_p;
        formulas.push(Cond::any([Cond::all([cond, !listed(false)]), listed(true)]));
        if is_simple {
            break;
        }
    }
    Ok(formulas)
}
