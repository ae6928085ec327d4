//! Rules whose shape means that a long enough repeat goes on for ever.

use crate::answer::Theorem;
use itertools::Itertools;
use num_integer::Integer;

use crate::casts::ToIndex;
use crate::error::Result;
use crate::linear::{Atom, Cond, Move, Nest, Term, Var};
use crate::prove::logic::translate::Translator;
use crate::prove::system::{System, SystemMove};

const LARGEST_LAST: i128 = 256;
const LARGEST_AMOUNT: i128 = 1 << 40;

impl Theorem {
    /// The theorem that the moves plainly meet, as in a subtraction game or a finite code.
    pub(crate) fn by_shape(system: &System) -> Option<Theorem> {
        if system.arity != 1
            || system.faults != Cond::Const(false)
            || system.legal != Cond::at_least_zero(Term::var(0))
        {
            return None;
        }
        let shapes: Vec<(i128, bool)> = system
            .moves
            .iter()
            .map(|each| take_and_break(system, each))
            .collect::<Option<_>>()?;
        let reach = shapes
            .iter()
            .map(|(reach, _)| *reach)
            .max()
            .unwrap_or(0)
            .max(1)
            .try_into()
            .ok()?;
        Some(
            match system
                .moves
                .iter()
                .map(|each| each.target.len())
                .max()
                .unwrap_or(0)
            {
                0 | 1 => Theorem::Window {
                    reach,
                    modulus: 1,
                    from: reach + 1,
                    largest_last: 0,
                },
                piles => Theorem::Splits {
                    reach,
                    piles,
                    unequal: shapes.iter().any(|(_, unequal)| *unequal),
                },
            },
        )
    }

    /// A window for rules with conditions, which automata show to be bounded and to repeat.
    pub(crate) fn by_automata(
        system: &System,
        translator: &mut Translator,
    ) -> Result<Option<Theorem>> {
        let stays = |each: &SystemMove| {
            each.target.is_empty() || each.target.len() == 1 && system.own_targets(each).len() == 1
        };
        if !system.moves.iter().all(stays) {
            return Ok(None);
        }
        let Some(largest_last) = largest_last(system, translator)? else {
            return Ok(None);
        };
        let (n, last) = (Term::var(0), Term::var(1));
        let bounded = (system.arity > 1).then(|| Cond::at_most(last, Term::constant(largest_last)));
        let domain = Cond::all(bounded.into_iter().chain([system.legal.clone()]));
        let (taken, new_last) = (translator.fresh(&n), translator.fresh(&n));
        let steps = system.some_move(|each| match each.target.first() {
            None => Cond::Const(false),
            Some(piece) => {
                let last = piece.fields.get(1).cloned().unwrap_or_default();
                Cond::all([
                    Cond::equal(n.clone() - piece.fields[0].clone(), Term::var(taken)),
                    Cond::equal(last, Term::var(new_last)),
                ])
            }
        });
        let fails_to_take = |each: &SystemMove| {
            each.target.first().map_or(Cond::Const(false), |piece| {
                Cond::at_most(n.clone(), piece.fields[0].clone())
            })
        };
        if translator.is_possible([
            domain.clone(),
            Cond::any([system.some_move(fails_to_take), system.faults.clone()]),
        ])? {
            return Ok(None);
        }
        let vars = [system.vars(), vec![taken, new_last]].concat();
        let natural = Cond::all(vars.iter().map(|&var| Cond::at_least_zero(Term::var(var))));
        let steps = Cond::all([domain.clone(), steps]);
        let ends = Cond::all([
            domain.clone(),
            system.some_move(|each| Cond::Const(each.target.is_empty())),
        ]);
        let Some(reach) = translator.bound(
            &Cond::all([natural.clone(), steps.clone()]),
            &vars,
            &Term::var(taken),
        )?
        else {
            return Ok(None);
        };
        let modulus = modulus(&system.conditions());
        let changes = |cond: &Cond| {
            !Cond::iff(
                cond.clone(),
                cond.substitute(&|var| (var == 0).then(|| n.clone() + modulus)),
            )
        };
        let changing = Cond::all([
            natural,
            Cond::any([changes(&domain), changes(&steps), changes(&ends)]),
        ]);
        let Some(from) = translator.bound(&changing, &vars, &(n.clone() + 1))? else {
            return Ok(None);
        };
        let size = |number: i128| {
            usize::try_from(number)
                .ok()
                .filter(|&size| size < 1 << (usize::BITS / 4 * 3))
        };
        let window = |(reach, (modulus, from))| Theorem::Window {
            reach,
            modulus,
            from,
            largest_last: largest_last.to_index(),
        };
        Ok(size(reach.max(1))
            .zip(size(modulus).zip(size(from)))
            .map(window))
    }

    pub(crate) fn columns(&self) -> usize {
        match self {
            Theorem::Window { largest_last, .. } => largest_last + 1,
            Theorem::Splits { .. } => 1,
        }
    }

    /// The end of the piles `n` from `start` on for which `g(n + period) == g(n)` must be seen.
    pub(crate) fn stretch(&self, period: usize, start: usize) -> Option<usize> {
        match *self {
            Theorem::Window {
                reach,
                modulus,
                from,
                ..
            } => period
                .is_multiple_of(modulus)
                .then(|| (start + reach).max(from)),
            Theorem::Splits {
                reach,
                piles,
                unequal,
            } => {
                let start = start.max(1);
                let for_unequal = if unequal {
                    2 * (start + period) + reach + 1
                } else {
                    0
                };
                Some((piles * start + (piles - 1) * period + reach).max(for_unequal))
            }
        }
    }
}

/// If the move takes a bounded amount and leaves piles of any sizes: the most that it takes or
/// that a guard names, and whether the piles must be unequal.
fn take_and_break(system: &System, linear_move: &SystemMove) -> Option<(i128, bool)> {
    let local = &linear_move.local;
    let piles = local.target_terms().cloned().collect_vec();
    if system.own_targets(linear_move).len() != linear_move.target.len()
        || !local.legality.is_empty()
    {
        return None;
    }
    let n = Term::var(0);
    if piles.is_empty() {
        // It must be impossible from some pile on.
        let guards = [&local.guards[..], &[Cond::AtLeastZero(n.clone())]].concat();
        let mut nest = Nest::of(&Move {
            vars: [&[0], &local.vars[..]].concat(),
            guards,
            ..local.clone()
        })?;
        return nest
            .loops
            .remove(0)
            .highs
            .iter()
            .filter_map(Term::as_constant)
            .min()
            .filter(|&most| most < LARGEST_AMOUNT)
            .map(|most| (most, false));
    }
    let rest = piles
        .iter()
        .fold(Term::default(), |sum, pile| sum + pile.clone());
    let amount = n.clone() - rest.clone();
    let amount_var = match &amount.parts[..] {
        [] => None,
        [(Atom::Var(var @ 1..), 1..)] => Some(*var),
        _ => return None,
    };
    // Every pile but one is a loop variable of its own, so all ways of sharing occur.
    let size_vars = local
        .vars
        .iter()
        .filter(|&&var| Some(var) != amount_var)
        .collect_vec();
    let is_free = |var: &&Var| {
        piles
            .iter()
            .any(|pile| pile.parts == [(Atom::Var(**var), 1)])
    };
    if size_vars.len() + 1 != piles.len() || !size_vars.iter().all(is_free) {
        return None;
    }
    let at_least = |term: &Term, least: i128| Cond::at_least_zero(term.clone() - least);
    let ordered = piles
        .iter()
        .tuple_windows()
        .map(|(a, b)| b.clone() - a.clone())
        .collect_vec();
    let allowed = piles
        .iter()
        .chain([&rest])
        .flat_map(|pile| [at_least(pile, 0), at_least(pile, 1)])
        .chain(ordered.iter().map(|gap| at_least(gap, 0)))
        .collect_vec();
    let (mut least, mut most, mut threshold, mut unequal) = (None, None, 0, false);
    for guard in local.guards.iter().filter(|guard| !allowed.contains(guard)) {
        match guard {
            Cond::AtLeastZero(term) if term.parts == n.parts => {
                threshold = threshold.max(-term.constant)
            }
            Cond::AtLeastZero(term)
                if amount_var.is_some_and(|var| term.parts == [(Atom::Var(var), 1)]) =>
            {
                least = least.max(Some(-term.constant))
            }
            Cond::AtLeastZero(term)
                if amount_var.is_some_and(|var| term.parts == [(Atom::Var(var), -1)]) =>
            {
                most = most.max(Some(term.constant))
            }
            _ if piles.len() == 2 && *guard == at_least(&ordered[0], 1) => unequal = true,
            _ => return None,
        }
    }
    let amount_at = |value: Option<i128>| {
        amount
            .substitute(&|_| value.map(Term::constant))
            .as_constant()
    };
    let (least, most) = (amount_at(least)?, amount_at(most)?);
    // Play must end: something is taken, or every pile is smaller since none is empty.
    let all_filled = local.guards.contains(&at_least(&piles[0], 1))
        && ordered.iter().all(|gap| {
            [0, 1]
                .iter()
                .any(|&step| local.guards.contains(&at_least(gap, step)))
        });
    let ends = least >= 1 || least == 0 && piles.len() > 1 && all_filled;
    (ends && most.max(threshold) < LARGEST_AMOUNT).then_some((most.max(threshold), unequal))
}

/// The most that `last` can become from the opening position; 0 for a game without it.
fn largest_last(system: &System, translator: &mut Translator) -> Result<Option<i128>> {
    let mut largest = i128::from(system.subject.has_turn());
    while system.arity > 1 && largest <= LARGEST_LAST {
        let new_last = translator.fresh(&Term::var(1));
        let sets_it = |each: &SystemMove| {
            each.target.first().map_or(Cond::Const(false), |piece| {
                Cond::equal(piece.fields[1].clone(), Term::var(new_last))
            })
        };
        let reached = Cond::all([
            system.legal.clone(),
            Cond::at_most(Term::var(1), Term::constant(largest)),
            system.some_move(sets_it),
        ]);
        match translator.bound(&reached, &[0, 1, new_last], &Term::var(new_last))? {
            Some(next) if next <= largest => break,
            Some(next) => largest = next,
            None => return Ok(None),
        }
    }
    Ok((largest <= LARGEST_LAST).then_some(largest))
}

/// A number with which the conditions are likely to repeat. Whether they do is checked.
pub fn modulus(conds: &[Cond]) -> i128 {
    fn of_term(term: &Term) -> i128 {
        let of_atom = |atom: &Atom| match atom {
            Atom::Mod(inner, divisor) | Atom::Div(inner, divisor) => {
                divisor.saturating_mul(of_term(inner))
            }
            _ => 1,
        };
        term.parts.iter().fold(1, |all, (atom, _)| {
            all.lcm(&of_atom(atom).min(1 << 24)).min(1 << 24)
        })
    }
    let mut modulus = 1i128;
    for cond in conds {
        cond.any_atom(&mut |atom| {
            modulus = modulus.lcm(&of_term(&atom.clone().into())).min(1 << 24);
            false
        });
    }
    modulus
}
