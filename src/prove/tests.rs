//! Automata against plain arithmetic, in every kind of digits.

use fastrand::Rng;
use itertools::Itertools;

use super::fact::Facts;
use super::logic::automata::{Digits, Numeration};
use super::logic::translate::Translator;
use crate::budget::Budget;
use crate::ir::Sequence;
use crate::linear::{Binary, Cond, Term};

fn every_kind() -> Vec<Digits> {
    let bases = [2, 3, 5]
        .into_iter()
        .map(Numeration::Base)
        .cartesian_product([false, true]);
    let roots = [5, 2, 3, 13].map(|radicand| (Numeration::Ostrowski(radicand), false));
    bases
        .chain(roots)
        .map(|(numeration, low_first)| Digits::new(numeration, low_first).unwrap())
        .collect()
}

fn random_term(rng: &mut Rng, numeration: Numeration, depth: u32) -> Term {
    let constant = if rng.u8(..5) == 0 {
        rng.i128(-60..60)
    } else {
        rng.i128(-4..5)
    };
    let simple = Term::var(0) * rng.i128(-1..3) + Term::var(1) * rng.i128(-1..2) + constant;
    if depth == 0 {
        return simple;
    }
    let (a, b) = (
        random_term(rng, numeration, depth - 1),
        random_term(rng, numeration, 0),
    );
    let compound = match (rng.u8(..7), numeration) {
        (0, _) => a.div_floor(rng.i128(2..4)),
        (1, _) => a.modulo([-3, 2, 5][rng.usize(..3)]),
        (2, _) => Term::binary([Binary::Min, Binary::Max][rng.usize(..2)], a, b),
        (3, _) => Term::choose(Cond::at_least_zero(b), a, simple.clone()),
        (4.., Numeration::Base(2)) => Term::binary(
            [Binary::Xor, Binary::BitAnd, Binary::BitOr][rng.usize(..3)],
            a,
            b,
        ),
        (4 | 5, Numeration::Ostrowski(radicand)) => {
            (Term::var(0) - Term::var(1) * rng.i128(0..2)).times_root(radicand)
        }
        _ => a,
    };
    compound + simple * rng.i128(0..2)
}

fn random_condition(rng: &mut Rng, numeration: Numeration) -> Cond {
    let depth = if numeration == Numeration::Base(2) {
        rng.u32(0..3)
    } else {
        rng.u32(0..2)
    };
    let term = random_term(rng, numeration, depth);
    match (rng.u8(..5), numeration) {
        (0, Numeration::Base(base)) => {
            Cond::member(term, Sequence::Powers(base.pow(rng.u32(1..3))))
        }
        (0, Numeration::Ostrowski(5)) => Cond::member(term, Sequence::Fibonacci),
        (1, _) => Cond::zero(term),
        (2, _) => !Cond::zero(term),
        _ => Cond::at_least_zero(term),
    }
}

#[test]
fn digits_read_back_as_the_number() {
    for digits in every_kind() {
        for number in (0..400).chain([10i128.pow(18), i64::MAX.into()]) {
            let word = digits.write(number, digits.length_of(number) + 1);
            assert_eq!(digits.read(word), Some(number), "{}", digits.numeration);
        }
    }
}

#[test]
fn automata_agree_with_arithmetic() {
    let (budget, facts, mut rng) = (Budget::default(), Facts::default(), Rng::with_seed(1));
    for digits in every_kind() {
        for _ in 0..if digits.numeration == Numeration::Base(2) {
            80
        } else {
            12
        } {
            let cond = random_condition(&mut rng, digits.numeration);
            let mut translator = Translator::new(&digits, &facts, &budget);
            let boxed = Cond::all([
                cond.clone(),
                Cond::less(Term::var(0), Term::constant(23)),
                Cond::less(Term::var(1), Term::constant(17)),
            ]);
            let expected = (0..23)
                .cartesian_product(0..17)
                .filter(|&(x, y)| cond.eval(&[x, y]).unwrap());
            let expected = expected
                .map(|(x, y)| vec![i128::from(x), i128::from(y)])
                .collect_vec();
            let (count, solutions) = translator.solutions(&boxed, &[0, 1], 1000).unwrap();
            assert_eq!(
                (count, &solutions),
                (expected.len() as u128, &expected),
                "{cond:?} in {}",
                digits.numeration
            );
            let least = expected
                .into_iter()
                .min_by_key(|pair| (pair[0].max(pair[1]), pair.clone()));
            assert_eq!(
                translator.least(&boxed, &[0, 1]).unwrap(),
                least,
                "{cond:?}"
            );
            let automaton = translator
                .automaton(&cond)
                .unwrap()
                .renamed(|track| track >> 32, &budget)
                .unwrap();
            for _ in 0..20 {
                let huge = [rng.i64(0..1 << 58), rng.i64(0..1 << 58)];
                assert_eq!(
                    Some(automaton.accepts(&huge, &digits)),
                    cond.eval(&huge),
                    "{cond:?} at {huge:?}"
                );
            }
        }
    }
}

#[test]
fn a_hidden_number_may_be_negative_or_longer_than_the_rest() {
    let (budget, facts) = (Budget::default(), Facts::default());
    for digits in every_kind() {
        let mut translator = Translator::new(&digits, &facts, &budget);
        for offset in [-1000, 1000] {
            let always = Cond::exists(vec![1], Cond::equal(Term::var(1), Term::var(0) + offset));
            assert!(
                !translator.is_possible([!always]).unwrap(),
                "{}",
                digits.numeration
            );
        }
    }
}
