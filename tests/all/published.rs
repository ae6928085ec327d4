//! Published periods, sequences and records, from `../shared/data`.
//! Run them with `cargo test --release -- --ignored published`.

use std::ops::Range;

use itertools::Itertools;
use regex::Regex;
use serde_json::{Value as Json, json};

use crate::support::{assert_holds, grundy, shared_rows};

const LARGEST_HEAP: i64 = 1 << 20;

/// The rows whose preperiod plus period is in a range.
fn check_periods(sizes: Range<i64>) {
    let shape = |row: &Vec<String>| [1, 2, 3].map(|column| row[column].parse::<i64>().unwrap());
    let rows = shared_rows("data/octal-periods.tsv")
        .into_iter()
        .filter(|row| sizes.contains(&(shape(row)[0] + shape(row)[1])))
        .collect_vec();
    let output = grundy(
        &["period", "--json"]
            .into_iter()
            .chain(rows.iter().map(|row| row[0].as_str()))
            .collect_vec(),
    );
    assert!(
        output.stdout.lines().count() == rows.len() && rows.len() > 1,
        "{}",
        output.stderr
    );
    for (row, line) in rows.iter().zip(output.stdout.lines()) {
        let answer: Json = serde_json::from_str(line).unwrap();
        assert_eq!(
            json!([answer["period"], answer["preperiod"], answer["saltus"]]),
            json!(shape(row)),
            "{}",
            row[0]
        );
    }
}

#[test]
#[ignore = "needs ../shared"]
fn short_periods() {
    check_periods(0..50_000);
}

#[test]
#[ignore = "slow, and needs ../shared"]
fn long_periods() {
    check_periods(50_000..11_000_000);
}

/// An expression for a row's values, from its meaning in words.
fn sequence(name: &str, first: i64, values: &[i64], meaning: &str) -> String {
    let (indices, last) = (
        format!("{first}..{}", first + values.len() as i64 - 1),
        values[values.len() - 1],
    );
    let parts = |pattern: &str| {
        Regex::new(pattern).unwrap().captures(meaning).map(|found| {
            found
                .iter()
                .flatten()
                .map(|part| part.as_str().to_string())
                .collect_vec()
        })
    };
    let two_rows = format!(
        "[(x, z) for z in 0..{0} for x in max(z, 1)..2*z + 2 if chomp(x, x, z) is P][1..{1}]",
        last.max(values.len() as i64),
        values.len()
    );
    match name {
        "euclid_positive_12" => format!("[g(positive_euclid(12, n)) for n in {indices}]"),
        "chomp_3_two_rows" => format!("[x for (x, z) in {two_rows}]"),
        "chomp_3_last_row" => format!("[z for (x, z) in {two_rows}]"),
        "chomp_3_count" => format!(
            "[count(chomp(x, y, z) is P for x in 1..n for y in 0..x for z in 0..y) for n in {indices}]"
        ),
        _ if let Some(found) = parts(r"values: (g\(.*)") => {
            format!("[{} for n in {indices}]", found[1])
        }
        _ if let Some(found) = parts(r"the n >= (\d+) for which (.*)") => {
            format!("[n for n in {}..{last} if {}]", found[1], found[2])
        }
        _ if let Some(found) = parts(r"the least h with (.*)") => {
            format!("[(find h in 0..10^7 if {}) for n in {indices}]", found[1])
        }
        _ if let Some(found) = parts(r"the (\w) for which (.*)") => {
            let least = if found[2].contains("chomp") {
                "max(n, 1)"
            } else if found[2].contains("- n") {
                "n"
            } else {
                "0"
            };
            format!(
                "[(find {} in {least}.. if {}) for n in {indices}]",
                found[1], found[2]
            )
        }
        _ => panic!("what does {name} mean?"),
    }
}

#[test]
#[ignore = "slow, and needs ../shared"]
fn sequences() {
    for row in shared_rows("data/sequences.tsv") {
        let values = row[2]
            .split(',')
            .map(|value| value.parse().unwrap())
            .collect_vec();
        assert_holds(&format!(
            "game positive_euclid(x, y) {{ require x > 0 and y > 0; take k*y from x for k in 1..; take k*x from y for k in 1.. }}
             check {} == {values:?}",
            sequence(&row[0], row[1].parse().unwrap(), &values, &row[3])
        ));
    }
}

/// A condition on the current game for a row, unless the row is about heaps that are too large.
fn record(fact: &str, heap: &str, value: &str) -> Option<String> {
    let numbers = Regex::new(r"(?:heap |\.\.)(\d+)").unwrap();
    let end = numbers
        .captures_iter(&format!("{fact} {heap}"))
        .map(|found| found[1].parse::<i64>().unwrap())
        .max()
        .unwrap_or(0);
    let mask = fact
        .split_once("0x")
        .map_or(0, |(_, mask)| i64::from_str_radix(mask, 16).unwrap());
    let is_rare = format!("popcount(bitand(g(n), {mask})) is even");
    (end <= LARGEST_HEAP).then(|| match fact.split([' ', ':']).take(3).join(" ").as_str() {
        "largest value" => format!("max(g(n) for n in {heap}) == {value}"),
        "sum of the" => format!("sum(g(n) for n in {heap}) == {value}"),
        "number of zeros" => format!("count(g(n) == 0 for n in {heap}) == {value}"),
        "number of rare" => format!("count({is_rare} for n in {heap}) == {value}"),
        "last rare heap" => format!("max(n for n in 0..{end} - 1 if {is_rare}) == {heap}"),
        "first heap with" => format!("max(g(n) for n in 0..{end} - 1) == g({heap}) == {value} > max(g(n) for n in 0..{heap} - 1)"),
        "first heap whose" => format!("(find n in 0.. if g(n) != g({}(n))) == {heap}", fact.rsplit(' ').next().unwrap()),
        "all known zeros" => format!("{{n for n in 0..{LARGEST_HEAP} if g(n) == 0}} == {{{heap}}}"),
        "record  larger" => format!("g({heap}) == {value} > max(g(n) for n in 0..{heap} - 1)"),
        "a rare value" | "last known rare" => format!("g({heap}) == {value}"),
        _ => panic!("what does `{fact}` mean?"),
    })
}

#[test]
#[ignore = "slow, and needs ../shared"]
fn records() {
    let mut count = 0;
    for rows in shared_rows("data/octal-records.tsv").chunk_by(|a, b| a[0] == b[0]) {
        let checks = rows
            .iter()
            .filter_map(|row| record(&row[1], &row[2], &row[3]))
            .map(|check| format!("\ncheck {check}"))
            .collect_vec();
        assert_holds(&format!("use {}{}", rows[0][0], checks.concat()));
        count += checks.len();
    }
    assert!(count >= 35, "only {count} records were checked");
}
