//! Random rules, and a deliberately plain search that shares no code with the product.

use std::collections::{BTreeSet, HashMap};

use fastrand::Rng;
use itertools::Itertools;

/// The piles, and then the previous amount.
pub type Part = Vec<i64>;
/// Sorted.
pub type Sum = Vec<Part>;

const NAMES: [&str; 3] = ["x", "y", "z"];

#[derive(Clone, Debug)]
pub enum Amounts {
    Listed(Vec<i64>),
    /// From, to and step.
    Range(i64, Option<i64>, i64),
    Squares,
    UpToHalf,
    Divisors,
    /// From 1 to `last` plus this, but at most 4.
    NearLast(i64),
}

#[derive(Clone, Debug)]
pub struct Clause {
    pub amounts: Amounts,
    /// How many times the amount each pile loses; -1 means that it gains it.
    pub weights: Vec<i64>,
    /// Only where this pile has this remainder by this modulus.
    pub guard: Option<(usize, i64, i64)>,
    /// The counts of piles that it may leave, and whether they must all differ.
    pub split: Option<(Vec<usize>, bool)>,
}

#[derive(Clone, Debug)]
pub struct Rules {
    pub piles: usize,
    pub clauses: Vec<Clause>,
    pub misere: bool,
    /// The first pile may not have this remainder by 7.
    pub forbidden: Option<i64>,
    /// No move where the first pile has just this many.
    pub dead_end: Option<i64>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Spelling {
    Take,
    MoveTo,
    /// With a guard that hides the moves' shape.
    Opaque,
    /// With one that the machine cannot compile either, so that only the evaluator can run them.
    Interpreted,
}

impl Amounts {
    fn random(rng: &mut Rng, bounded: bool) -> Amounts {
        match rng.u8(..if bounded { 3 } else { 8 }) {
            0 | 1 => Amounts::Listed((0..rng.usize(1..4)).map(|_| rng.i64(1..8)).collect()),
            2 => Amounts::Range(rng.i64(1..4), Some(rng.i64(3..7)), rng.i64(1..3)),
            3 | 4 => Amounts::Range(rng.i64(1..4), None, rng.i64(1..4)),
            5 => Amounts::Squares,
            6 => Amounts::UpToHalf,
            _ => Amounts::Divisors,
        }
    }

    fn allows(&self, amount: i64, part: &Part) -> bool {
        match self {
            Amounts::Listed(amounts) => amounts.contains(&amount),
            Amounts::Range(from, to, step) => {
                amount >= *from && to.is_none_or(|to| amount <= to) && (amount - from) % step == 0
            }
            Amounts::Squares => amount.isqrt().pow(2) == amount,
            Amounts::UpToHalf => 2 * amount <= part[0],
            Amounts::Divisors => part[0] > 0 && part[0] % amount == 0,
            Amounts::NearLast(extra) => amount <= (part[part.len() - 1] + extra).min(4),
        }
    }

    fn text(&self) -> String {
        match self {
            Amounts::Listed(amounts) => format!("{{{}}}", amounts.iter().join(", ")),
            Amounts::Range(from, to, step) => {
                format!("({from}..{} step {step})", to.iter().join(""))
            }
            Amounts::Squares => "squares".to_string(),
            Amounts::UpToHalf => "(1..x/2)".to_string(),
            Amounts::Divisors => "divisors(x)".to_string(),
            Amounts::NearLast(extra) => format!("(1..min(last + {extra}, 4))"),
        }
    }
}

impl Rules {
    /// With `bounded`, every move takes a bounded amount.
    pub fn random(rng: &mut Rng, piles: usize, bounded: bool) -> Rules {
        let (uses_last, splits) = (
            piles == 1 && rng.u8(..6) == 0,
            piles == 1 && rng.u8(..3) == 0,
        );
        let mut clause = || {
            let mut weights = (0..piles)
                .map(|_| [0, 0, 1, 1, 2][rng.usize(..5)])
                .collect_vec();
            let source = rng.usize(..piles);
            weights[source] = 1;
            if source > 0 && rng.u8(..6) == 0 {
                weights.fill(0);
                (weights[source], weights[source - 1]) = (1, -1);
            }
            let counts = (0..if rng.u8(..5) == 0 { 4 } else { 3 })
                .filter(|_| rng.u8(..3) > 0)
                .collect_vec();
            Clause {
                amounts: if uses_last && rng.bool() {
                    Amounts::NearLast(rng.i64(1..3))
                } else {
                    Amounts::random(rng, bounded)
                },
                weights,
                guard: (rng.u8(..4) == 0)
                    .then(|| (rng.usize(..piles), rng.i64(0..2), rng.i64(2..5))),
                split: (splits && !uses_last && !counts.is_empty())
                    .then(|| (counts, rng.u8(..5) == 0)),
            }
        };
        let clauses = (0..3).map(|_| clause()).collect_vec();
        Rules {
            piles,
            clauses: clauses[..rng.usize(1..4)].to_vec(),
            misere: rng.u8(..4) == 0,
            forbidden: (rng.u8(..6) == 0).then(|| rng.i64(0..7)),
            dead_end: (rng.u8(..6) == 0).then(|| rng.i64(0..12)),
        }
    }

    pub fn uses_last(&self) -> bool {
        self.clauses
            .iter()
            .any(|clause| matches!(clause.amounts, Amounts::NearLast(_)))
    }

    pub fn splits(&self) -> bool {
        self.clauses.iter().any(|clause| clause.split.is_some())
    }

    pub fn names(&self) -> String {
        NAMES[..self.piles].join(", ")
    }

    /// The game, named `t`.
    pub fn text(&self, spelling: Spelling) -> String {
        let mut lines = self
            .clauses
            .iter()
            .map(|clause| self.clause_text(clause, spelling))
            .collect_vec();
        lines.extend(self.misere.then(|| "misere".to_string()));
        lines.extend(
            self.forbidden
                .map(|remainder| format!("require x mod 7 != {remainder}")),
        );
        lines.extend(self.dead_end.map(|pile| format!("end if x == {pile}")));
        format!("game t({}) {{ {} }}", self.names(), lines.join("; "))
    }

    fn clause_text(&self, clause: &Clause, spelling: Spelling) -> String {
        let amounts = clause.amounts.text();
        let weighted = || clause.weights.iter().zip(NAMES);
        let mut text = match (&clause.split, weighted().find(|(weight, _)| **weight < 0)) {
            (Some((counts, unequal)), _) => {
                format!(
                    "take {amounts} then split into {}{}",
                    counts.iter().join(", "),
                    if *unequal { " unequal" } else { "" }
                )
            }
            _ if spelling == Spelling::MoveTo => {
                let fields = weighted()
                    .map(|(weight, name)| format!("{name} - {weight}*k"))
                    .join(", ");
                let target = if self.uses_last() {
                    format!("self({fields}, last: k)")
                } else {
                    format!("({fields})")
                };
                format!(
                    "move to {target} for k in 1..{} if k in {amounts}",
                    NAMES[..self.piles].join(" + ")
                )
            }
            (_, Some((_, onto))) => format!(
                "take {amounts} from {} onto {onto}",
                weighted().find(|(weight, _)| **weight > 0).unwrap().1
            ),
            _ if clause.weights.contains(&2) => {
                let legs = weighted()
                    .filter(|(weight, _)| **weight > 0)
                    .map(|(weight, name)| format!("{weight}*k from {name}"));
                format!("take {} for k in {amounts}", legs.format(" and "))
            }
            _ => format!(
                "take {amounts} from {}",
                weighted()
                    .filter(|(weight, _)| **weight > 0)
                    .map(|(_, name)| name)
                    .format(" and ")
            ),
        };
        text.extend(clause.guard.map(|(pile, remainder, modulus)| {
            format!(" if {} mod {modulus} == {remainder}", NAMES[pile])
        }));
        text.extend((spelling == Spelling::Opaque).then_some(" if isqrt(x) >= 0"));
        text.extend((spelling == Spelling::Interpreted).then_some(" if zip([x], [1]) != []"));
        text
    }

    pub fn is_legal(&self, part: &Part) -> bool {
        part.iter().all(|&number| number >= 0) && self.forbidden != Some(part[0] % 7)
    }

    pub fn opening(&self, piles: &[i64]) -> Part {
        [piles, &[0]].concat()
    }

    /// As the language writes it.
    pub fn written(&self, sum: &Sum) -> String {
        let last = |part: &Part| {
            if self.uses_last() {
                format!(", last: {}", part[self.piles])
            } else {
                String::new()
            }
        };
        let parts = sum
            .iter()
            .map(|part| format!("t({}{})", part[..self.piles].iter().join(", "), last(part)))
            .join(" + ");
        match (sum.is_empty(), self.misere) {
            (true, true) => "misere(nothing)".to_string(),
            (true, false) => "nothing".to_string(),
            _ => parts,
        }
    }

    /// What a part can become.
    pub fn results(&self, part: &Part) -> BTreeSet<Sum> {
        let mut results = BTreeSet::new();
        for clause in self
            .clauses
            .iter()
            .filter(|_| self.dead_end != Some(part[0]))
        {
            if clause
                .guard
                .is_some_and(|(pile, remainder, modulus)| part[pile] % modulus != remainder)
            {
                continue;
            }
            for amount in (1..=part[..self.piles].iter().sum())
                .filter(|&amount| clause.amounts.allows(amount, part))
            {
                let mut next = part
                    .iter()
                    .zip(&clause.weights)
                    .map(|(pile, weight)| pile - weight * amount)
                    .collect_vec();
                next.push(if self.uses_last() { amount } else { 0 });
                let Some((counts, unequal)) = &clause.split else {
                    results.insert(vec![next]);
                    continue;
                };
                for piles in counts.iter().flat_map(|&count| shares(next[0], count, 1)) {
                    results.extend(
                        (!unequal || piles.iter().all_unique())
                            .then(|| piles.iter().map(|&pile| vec![pile, 0]).collect()),
                    );
                }
            }
        }
        results.retain(|sum| sum.iter().all(|part| self.is_legal(part)));
        results
    }

    pub fn options(&self, sum: &Sum) -> BTreeSet<Sum> {
        let after = |index: usize| {
            let others = [&sum[..index], &sum[index + 1..]].concat();
            self.results(&sum[index])
                .into_iter()
                .map(move |result| result.into_iter().chain(others.clone()).sorted().collect())
        };
        (0..sum.len()).flat_map(after).collect()
    }
}

fn shares(total: i64, count: usize, least: i64) -> Vec<Vec<i64>> {
    match count {
        0 => (total == 0).then(Vec::new).into_iter().collect(),
        1 => (total >= least).then(|| vec![total]).into_iter().collect(),
        _ => (least..=total / 2)
            .flat_map(|first| {
                shares(total - first, count - 1, first)
                    .into_iter()
                    .map(move |rest| [vec![first], rest].concat())
            })
            .collect(),
    }
}

pub struct Reference<'r> {
    pub rules: &'r Rules,
    values: HashMap<Sum, i64>,
    remotenesses: HashMap<Sum, i64>,
}

impl<'r> Reference<'r> {
    pub fn new(rules: &'r Rules) -> Reference<'r> {
        Reference {
            rules,
            values: HashMap::new(),
            remotenesses: HashMap::new(),
        }
    }

    pub fn value(&mut self, sum: &Sum) -> i64 {
        if !self.rules.misere && sum.len() != 1 {
            return sum
                .iter()
                .fold(0, |total, part| total ^ self.value(&vec![part.clone()]));
        }
        if let Some(&known) = self.values.get(sum) {
            return known;
        }
        let seen: BTreeSet<i64> = self
            .rules
            .options(sum)
            .iter()
            .map(|option| self.value(option))
            .collect();
        let value = if seen.is_empty() {
            self.rules.misere.into()
        } else {
            (0..).find(|value| !seen.contains(value)).unwrap()
        };
        self.values.insert(sum.clone(), value);
        value
    }

    pub fn of_piles(&mut self, piles: &[i64]) -> Option<i64> {
        let part = self.rules.opening(piles);
        self.rules.is_legal(&part).then(|| self.value(&vec![part]))
    }

    pub fn remoteness(&mut self, sum: &Sum) -> i64 {
        if let Some(&known) = self.remotenesses.get(sum) {
            return known;
        }
        let options = self
            .rules
            .options(sum)
            .iter()
            .map(|option| (self.value(option), self.remoteness(option) + 1))
            .collect_vec();
        let fastest_win = options
            .iter()
            .filter(|(value, _)| *value == 0)
            .map(|(_, moves)| *moves)
            .min();
        let remoteness = fastest_win
            .or(options.iter().map(|(_, moves)| *moves).max())
            .unwrap_or(0);
        self.remotenesses.insert(sum.clone(), remoteness);
        remoteness
    }
}
