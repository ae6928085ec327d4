//! The shortcuts of the machine, for rules that no kernel knows, against plain search.

use std::collections::{BTreeSet, HashMap};

use fastrand::Rng;

use crate::support::{assert_holds, mex};

fn digits(n: i64, base: i64) -> Vec<i64> {
    let rests = std::iter::successors(Some(n), |rest| Some(rest / base).filter(|&rest| rest > 0));
    rests.map(|rest| rest % base).collect()
}

#[test]
fn amounts_from_a_list_fill_a_table_as_plain_search_does() {
    for seed in 0..40 {
        let rng = &mut Rng::with_seed(seed);
        let (a, b) = (rng.i64(0..30), rng.i64(2..12));
        let (written, amounts): (_, &dyn Fn(i64) -> Vec<i64>) = match seed % 4 {
            0 => (format!("digits(n + {a}, {b})"), &|n| digits(n + a, b)),
            1 => (format!("digits(n // 2, {b}); take {a} + 1"), &|n| {
                [digits(n / 2, b), vec![a + 1]].concat()
            }),
            2 => (format!("digits(n, 2 + n mod {b})"), &|n| {
                digits(n, 2 + n % b)
            }),
            // Some of these are below 1, and some above the pile.
            _ => (format!("[(d - 1) * {a} for d in digits(n, {b})]"), &|n| {
                digits(n, b).iter().map(|digit| (digit - 1) * a).collect()
            }),
        };
        let mut values = Vec::new();
        for n in 0..=3000 {
            let fitting = amounts(n)
                .into_iter()
                .filter(|amount| (1..=n).contains(amount));
            values.push(mex(fitting.map(|amount| values[(n - amount) as usize])));
        }
        assert_holds(&format!(
            "game t {{ take {written} }}\ncheck [g(t(n)) for n in 0..3000] == {values:?}"
        ));
    }
}

/// A move cuts the rows from one on down to a length, and lowers the last row further.
struct Bites {
    lowering: i64,
    /// No row may be longer than this more than the one before it.
    overhang: i64,
    values: HashMap<Vec<i64>, usize>,
}

impl Bites {
    fn value(&mut self, rows: &[i64]) -> usize {
        if let Some(&known) = self.values.get(rows) {
            return known;
        }
        let mut seen = BTreeSet::new();
        for (first, &length) in rows.iter().enumerate() {
            for cut in 0..length {
                let mut left = rows.to_vec();
                left[first..]
                    .iter_mut()
                    .for_each(|row| *row = cut.min(*row));
                left[rows.len() - 1] -= self.lowering * (cut % 2);
                if left[rows.len() - 1] >= 0
                    && left
                        .windows(2)
                        .all(|pair| pair[1] <= pair[0] + self.overhang)
                {
                    seen.insert(self.value(&left));
                }
            }
        }
        *self.values.entry(rows.to_vec()).or_insert(mex(seen))
    }
}

#[test]
fn options_side_by_side_are_searched_as_plain_search_does() {
    for seed in 0..24 {
        let rng = &mut Rng::with_seed(seed);
        let (lowering, overhang) = (rng.i64(0..3), rng.i64(0..2));
        // With ten rows or more, a first row above 63 does not fit in a key.
        let mut rows = vec![if seed % 3 == 0 { 70 } else { rng.i64(5..20) }];
        for _ in 1..rng.usize(2..12) {
            rows.push(rng.i64(0..=(rows[rows.len() - 1] + overhang).min(4)));
        }
        let value = Bites {
            lowering,
            overhang,
            values: HashMap::new(),
        }
        .value(&rows);
        assert_holds(&format!(
            "game t(rows...) {{
               require all(rows[j] <= rows[j-1] + {overhang} for j in 2..len(rows))
               let cut(i, c, j) = if j < i then rows[j] else min(rows[j], c)
               move to [cut(i, c, j) - (if j == len(rows) then {lowering} * bitand(c, 1) else 0) for j in 1..len(rows)]
                 for i in 1..len(rows) for c in 0..rows[i]-1
             }}
             check g(t({rows:?})) == {value}"
        ));
    }
}
