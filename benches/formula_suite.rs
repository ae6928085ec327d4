//! Runs `grundy formula` on a suite of games, and prints the shares that are solved.
//!
//! `cargo bench --bench formula_suite -- [EVERY [FIRST [JOBS]]]` takes every EVERYth row of
//! `../shared/data/formula-suite.tsv` from row FIRST, and every row that the peer solved.

use std::collections::BTreeMap;
use std::process::Command;
use std::sync::Mutex;
use std::time::Instant;

const SUITE: &str = concat!(
    env!("CARGO_MANIFEST_DIR"),
    "/../shared/data/formula-suite.tsv"
);
const SECONDS: &str = "10";

struct Trial<'t> {
    id: &'t str,
    family: &'t str,
    peer_solved: bool,
    proved: bool,
    printed: bool,
    argued: bool,
    seconds: f64,
}

fn peer_solved(row: &[&str]) -> bool {
    row[2].parse::<f64>().is_ok()
}

fn try_row<'t>(row: &[&'t str]) -> Trial<'t> {
    let began = Instant::now();
    let output = Command::new(env!("CARGO_BIN_EXE_grundy"))
        .args(["formula", row[3], "--json", "--timeout", SECONDS])
        .output()
        .expect("the binary runs");
    let seconds = began.elapsed().as_secs_f64();
    let answer: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap_or_default();
    let proved = answer["verdict"] == "proved";
    println!("{}\t{}\t{seconds:.2}\t{answer}", row[0], row[1]);
    Trial {
        id: row[0],
        family: row[1],
        peer_solved: peer_solved(row),
        proved,
        argued: proved && answer["style"] == "argument",
        printed: proved && answer["p"].is_string(),
        seconds,
    }
}

fn summarise(name: &str, trials: &[&Trial]) {
    let share = |test: fn(&Trial) -> bool| {
        100.0 * trials.iter().filter(|trial| test(trial)).count() as f64 / trials.len() as f64
    };
    let mut times: Vec<f64> = trials.iter().map(|trial| trial.seconds).collect();
    times.sort_by(f64::total_cmp);
    let (proved, printed) = (share(|trial| trial.proved), share(|trial| trial.printed));
    println!(
        "{name:8} {:5} games  {proved:5.1}% proved  {printed:5.1}% printed  {:5.1}% argued  median {:.3} s",
        trials.len(),
        share(|trial| trial.argued),
        times[times.len() / 2]
    );
}

fn main() {
    let numbers: Vec<usize> = std::env::args()
        .filter_map(|argument| argument.parse().ok())
        .collect();
    let [every, first, jobs] = [(0, 20), (1, 1), (2, 1)]
        .map(|(place, default)| numbers.get(place).copied().unwrap_or(default).max(1));
    let text =
        std::fs::read_to_string(SUITE).expect("the suite is beside the repository, in ../shared");
    let rows: Vec<Vec<&str>> = text
        .lines()
        .skip(1)
        .map(|line| line.split('\t').collect())
        .collect();
    let is_sampled = |id: &str| {
        id.parse::<usize>()
            .is_ok_and(|id| id % every == first % every)
    };
    let pending = Mutex::new(
        rows.iter()
            .filter(|row| is_sampled(row[0]) || peer_solved(row)),
    );
    let next = || pending.lock().expect("no job panics").next();
    let trials: Vec<Trial> = std::thread::scope(|scope| {
        let job = |_| {
            scope.spawn(|| {
                std::iter::from_fn(next)
                    .map(|row| try_row(row))
                    .collect::<Vec<_>>()
            })
        };
        let jobs: Vec<_> = (0..jobs).map(job).collect();
        jobs.into_iter()
            .flat_map(|job| job.join().expect("no job panics"))
            .collect()
    });
    let sampled: Vec<&Trial> = trials.iter().filter(|trial| is_sampled(trial.id)).collect();
    let mut families: BTreeMap<&str, Vec<&Trial>> = BTreeMap::new();
    sampled
        .iter()
        .for_each(|trial| families.entry(trial.family).or_default().push(trial));
    families
        .iter()
        .for_each(|(family, trials)| summarise(family, trials));
    summarise("all", &sampled);
    summarise(
        "peer's",
        &trials
            .iter()
            .filter(|trial| trial.peer_solved)
            .collect::<Vec<_>>(),
    );
}
