//! The kernel against a plain mex.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::*;
use crate::budget::Stopper;
use crate::casts::{Narrow, ToIndex};
use crate::error::{Error, ErrorKind};
use crate::solve::shape::kernel::SplitRules;
use crate::solve::shape::tail::Split;

type Others = fn(usize, &[u16], &mut Vec<u32>);

#[derive(Debug)]
struct Game {
    rules: SplitRules,
    others: Option<Others>,
    /// Stands for whatever the caller's other rules make of the smallest heaps.
    start: Vec<u16>,
}

impl Game {
    fn new(splits: &[(usize, bool)], singles: &[usize], start: &[u16]) -> Game {
        let split = |&(amount, unequal)| Split { amount, unequal };
        let rules = SplitRules {
            splits: splits.iter().map(split).collect(),
            singles: singles.to_vec(),
        };
        Game {
            rules,
            others: None,
            start: start.to_vec(),
        }
    }

    fn random(rng: &mut Rng, greatest_amount: usize) -> Game {
        let parity = rng.bool().then(|| rng.usize(0..2));
        let split = |rng: &mut Rng| {
            let limit = if rng.bool() { 4 } else { greatest_amount };
            let amount = rng.usize(0..=limit);
            let amount = parity.map_or(amount, |parity| amount & !1 | parity);
            (amount, rng.bool())
        };
        let splits: Vec<_> = (0..rng.usize(1..=3)).map(|_| split(rng)).collect();
        let singles = (0..rng.usize(0..=3)).map(|_| rng.usize(1..=greatest_amount));
        let singles: Vec<_> = singles.collect();
        let small_heaps = (0..rng.usize(0..5)).map(|_| rng.u16(0..3));
        let mut start: Vec<_> = small_heaps.collect();
        start.insert(0, rng.u16(..));
        Game::new(&splits, &singles, &start)
    }

    fn plain_values(&self, len: usize) -> Vec<u16> {
        let (mut values, mut options) = (self.start.clone(), Vec::new());
        let mut last_seen = vec![0; 1 << 16];
        for heap in values.len()..len {
            for split in self.rules.splits.iter().filter(|split| split.amount < heap) {
                let parts = &values[1..heap - split.amount];
                let pairs = match split.unequal {
                    true => parts.len() / 2,
                    false => parts.len().div_ceil(2),
                };
                for (a, b) in parts[..pairs].iter().zip(parts.iter().rev()) {
                    last_seen[usize::from(a ^ b)] = heap;
                }
            }
            for amount in self.rules.singles.iter().filter(|&&amount| amount < heap) {
                last_seen[usize::from(values[heap - amount])] = heap;
            }
            if let Some(others) = self.others {
                others(heap, &values, &mut options);
            }
            for value in options.drain(..).filter(|&value| value < 1 << 16) {
                last_seen[value as usize] = heap;
            }
            values.push(
                last_seen
                    .iter()
                    .position(|&last| last != heap)
                    .unwrap()
                    .narrow::<u16>(),
            );
        }
        values
    }

    fn table(&self, level: Level, expected: &[u16]) -> SplitTable {
        let first_values = expected[..self.rules.first_heaps()].to_vec();
        SplitTable::with_level(level, self.rules.clone(), first_values)
    }

    fn extend(&self, table: &mut SplitTable, len: usize, budget: &Budget) -> Result<bool> {
        let Some(others) = self.others else {
            return table.extend_to(len, None, budget);
        };
        let mut others = |heap, values: &[u16], options: &mut Vec<u32>| {
            assert_eq!(heap, values.len());
            others(heap, values, options);
            Ok(true)
        };
        table.extend_to(len, Some(&mut others), budget)
    }

    /// Grows a table unevenly at each level, and returns the methods that it went through.
    fn check(&self, len: usize, rng: &mut Rng) -> BTreeSet<String> {
        let expected = self.plain_values(len);
        let (budget, mut methods) = (Budget::default(), BTreeSet::new());
        for level in levels() {
            let mut table = self.table(level, &expected);
            while table.values().len() < len {
                let most = 1 << rng.usize(0..12);
                let next = len.min(table.values().len() + rng.usize(1..=most));
                assert!(self.extend(&mut table, next, &budget).unwrap());
                assert!(table.values().len() >= next);
                methods.insert(table.method());
            }
            self.assert_agrees(&table, &expected);
        }
        methods
    }

    fn assert_agrees(&self, table: &SplitTable, expected: &[u16]) {
        let mut pairs = table.values().iter().zip(expected);
        let wrong_heap = pairs.position(|(value, expected)| value != expected);
        assert_eq!(wrong_heap, None, "{self:?} by {}", table.method());
    }
}

fn levels() -> Vec<Level> {
    let best = Level::new();
    let mut levels = vec![best, Level::fallback()];
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    {
        levels.extend(best.as_avx2().map(Level::Avx2));
        levels.extend(best.as_sse4_2().map(Level::Sse4_2));
        levels.extend(best.as_sse2().map(Level::Sse2));
    }
    levels.sort_by_key(|&level| instruction_set(level));
    levels.dedup_by_key(|level| instruction_set(*level));
    levels
}

fn grundys_game() -> Game {
    Game::new(&[(0, true)], &[], &[0])
}

#[test]
fn random_rules_agree_with_plain_mex() {
    let mut methods = BTreeSet::new();
    for seed in 0..100 {
        let rng = &mut Rng::with_seed(seed);
        let greatest_amount = [4, 8, 40][seed.to_index() % 3];
        methods.extend(Game::random(rng, greatest_amount).check(rng.usize(300..3500), rng));
    }
    for word in ["dense", "sparse", "parity", "portable"] {
        assert!(methods.iter().any(|method| method.contains(word)), "{word}");
    }
}

#[test]
fn large_amounts_agree_with_plain_mex() {
    for seed in 0..24 {
        let rng = &mut Rng::with_seed(seed);
        let game = Game::random(rng, [300, 600, 5000][seed.to_index() % 3]);
        game.check(game.rules.first_heaps() + 2000, rng);
    }
}

#[test]
fn it_starts_from_any_count_of_values() {
    for seed in 0..24 {
        let rng = &mut Rng::with_seed(seed);
        let game = Game::random(rng, 5);
        let expected = game.plain_values(9000);
        let mut table = SplitTable::new(
            game.rules.clone(),
            expected[..rng.usize(256..8000)].to_vec(),
        );
        assert!(
            game.extend(&mut table, expected.len(), &Budget::default())
                .unwrap()
        );
        game.assert_agrees(&table, &expected);
    }
}

/// These pass many changes of mask and ceiling, late rare heaps, and moves of both windows.
#[test]
fn long_tables_agree_with_plain_mex() {
    let rng = &mut Rng::with_seed(0);
    grundys_game().check(30_000, rng);
    Game::new(&[(1, false)], &[1], &[0]).check(25_000, rng);
    Game::new(&[(3, false)], &[2, 3], &[0, 1, 0, 2]).check(30_000, rng);
    Game::new(&[(3, false)], &[3], &[0, 0, 0, 1]).check(14_000, rng);
}

/// Scattered first values leave no good mask, and then witnesses may reach across the whole table.
#[test]
fn tables_with_no_mask_agree_with_plain_mex() {
    let mut with_no_mask = 0;
    for seed in 0..6 {
        let rng = &mut Rng::with_seed(seed);
        let mut game = Game::new(&[(rng.usize(0..6), false)], &[], &[0]);
        game.start.extend((0..200).map(|_| rng.u16(..600)));
        let methods = game.check(rng.usize(5000..12_000), rng);
        with_no_mask += usize::from(methods.iter().any(|method| method.contains("dense")));
    }
    assert!(with_no_mask >= 3);
}

/// With few values other than 0, the equal split is often the only one of its value.
#[test]
fn equal_parts_count_only_where_allowed() {
    for seed in 0..40 {
        let rng = &mut Rng::with_seed(seed);
        let mut game = Game::new(&[(rng.usize(0..4), seed % 4 != 0)], &[], &[]);
        game.start = (0..game.rules.first_heaps().narrow::<u16>()).collect();
        game.start.truncate(rng.usize(2..=256));
        game.check(1500, rng);
    }
}

#[test]
fn large_values_on_small_heaps_agree_with_plain_mex() {
    for seed in 0..16 {
        let rng = &mut Rng::with_seed(seed);
        let mut game = Game::random(rng, 6);
        let bound = [128, 1024, VALUE_LIMIT.narrow::<u16>()][seed.to_index() % 3];
        game.start.extend((0..40).map(|_| rng.u16(..bound)));
        game.check(2000, rng);
    }
}

#[test]
fn other_moves_count() {
    let others: [Others; 4] = [
        |heap, values, options| options.push(values[heap / 2].into()),
        |heap, values, options| {
            let squares = (1..=heap.isqrt()).map(|root| root * root);
            options.extend(squares.map(|square| u32::from(values[heap - square])));
        },
        |heap, _, options| options.extend([heap.narrow::<u32>() % 300, u32::MAX, 1 << 16]),
        // Values leap past several powers of two.
        |heap, _, options| {
            options.extend((0..heap.narrow::<u32>() / 2).filter(|_| heap % 701 == 0))
        },
    ];
    for seed in 0..24 {
        let rng = &mut Rng::with_seed(seed);
        let mut game = Game::random(rng, 5);
        game.others = Some(others[seed.to_index() % others.len()]);
        game.check(2500, rng);
    }
}

#[test]
fn it_resumes_after_every_kind_of_stop() {
    for seed in 0..16 {
        let rng = &mut Rng::with_seed(seed);
        let game = Game::random(rng, 5);
        let expected = game.plain_values(5000);
        let mut table = game.table(Level::new(), &expected);
        let mut failures = 0;
        while table.values().len() < expected.len() {
            let stopper = Stopper::default();
            let memory = if rng.u8(..4) == 0 { 20_000 } else { 1 << 30 };
            let budget = Budget::new(stopper.clone(), memory, || 0);
            let allowance = rng.u64(..200_000);
            let mut others = |_, _: &[u16], options: &mut Vec<u32>| match rng.u32(..600) {
                0 => Ok(false),
                1 => {
                    options.extend(0..100);
                    Err(Error::input("a rule fails"))
                }
                2 => {
                    stopper.interrupt();
                    Ok(true)
                }
                _ => Ok(true),
            };
            let result = budget.attempt(allowance, || {
                table.extend_to(expected.len(), Some(&mut others), &budget)
            });
            failures += usize::from(!matches!(result, Ok(Some(true))));
        }
        assert!(failures > 2);
        game.assert_agrees(&table, &expected);
    }
}

#[test]
fn a_small_allowance_makes_progress() {
    let game = grundys_game();
    let expected = game.plain_values(6000);
    let mut table = game.table(Level::new(), &expected);
    while table.values().len() < expected.len() {
        let (budget, before) = (Budget::default(), table.values().len());
        let result = budget.attempt(1, || game.extend(&mut table, expected.len(), &budget));
        assert!(result.is_ok() && table.values().len() > before);
    }
    game.assert_agrees(&table, &expected);
}

#[test]
fn it_keeps_to_the_memory_limit() {
    let game = grundys_game();
    let mut table = game.table(Level::new(), &game.plain_values(256));
    let budget = Budget::new(Stopper::default(), 1000, || 0);
    let error = game.extend(&mut table, 1 << 20, &budget).unwrap_err();
    assert_eq!(error.kind, ErrorKind::Memory);
}

#[test]
fn it_stops_before_a_value_that_is_too_large() {
    let budget = Budget::default();
    let mut game = grundys_game();
    game.others = Some(|heap, _, options| match heap {
        700 => options.extend(0..VALUE_LIMIT.narrow::<u32>() - 1),
        900 => options.extend(0..VALUE_LIMIT.narrow::<u32>()),
        _ => {}
    });
    let expected = game.plain_values(1000);
    let mut table = game.table(Level::new(), &expected);
    for _ in 0..2 {
        assert!(!game.extend(&mut table, 1000, &budget).unwrap());
        assert_eq!(table.values(), &expected[..900]);
    }

    let game = Game::new(&[(1, false)], &[], &[0, u16::MAX]);
    let mut table = game.table(Level::new(), &game.plain_values(256));
    assert!(!game.extend(&mut table, 1000, &budget).unwrap());
}
