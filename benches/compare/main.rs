//! Times `grundy` beside a C program for each game, and beside the `ogsolve` and `igsolve` crates, as whole
//! processes, and checks that the answers agree. It prints a Markdown table.
//!
//! `cargo bench --bench compare -- [NAME…]` runs the cases whose names contain one of the words.
//! It needs `cc`, and builds the peers for this processor in the temporary folder.

mod full_size;

use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use wait4::Wait4;

const AMOUNTS: &str = "1 3 4 54 110 249 296 380 565 568 594 619 716 773 810 823 923 939 960 998";

/// The baseline's name and numbers, the game `b`, and its position.
const GAMES: [(&str, &str, &str, &str); 10] = [
    ("square", "2000000", "{ take squares }", "2000000"),
    (
        "subtraction",
        "50000000 AMOUNTS",
        "{ take AMOUNTS }",
        "50000000",
    ),
    (
        "wythoff",
        "1200",
        "(x, y) { take any from x or y; take any from x and y }",
        "1200, 1200",
    ),
    (
        "fibonacci",
        "15000",
        "{ first take 1..n-1; take 1..2*last }",
        "15000",
    ),
    ("grundys", "100000", "{ split into 2 unequal }", "100000"),
    ("digit", "49999997", "{ take digits(n) }", "49999997"),
    (
        "divisor",
        "10000000",
        "{ take divisors(n) except n }",
        "10000000",
    ),
    (
        "leaper",
        "10000 10000",
        "(x, y) { move to (x - i, y - j)
        for (i, j) in [(1, 2), (2, 1), (0, 3), (5, 0), (3, 7), (8, 2), (4, 4), (6, 11)] }",
        "10000, 10000",
    ),
    (
        "staircase",
        "6 9 13 16 21",
        "(xs...) { take any from xs[1]; take any from xs[i] onto xs[i-1] for i in 2..len(xs) }",
        "6, 9, 13, 16, 21",
    ),
    (
        "chomp",
        "10 13",
        "(rows...) { move to [if j < i then rows[j] else min(rows[j], c) for j in 1..len(rows)]
        for i in 1..len(rows) for c in 0..rows[i]-1 if (i, c) != (1, 0) }",
        "13, 13, 13, 13, 13, 13, 13, 13, 13, 13",
    ),
];

const CODES: [(&str, u32); 9] = [
    ("0.16", 510_000),
    ("0.56", 660_000),
    ("0.127", 100_000),
    ("0.354", 1_000_000),
    ("0.161", 300_000),
    ("0.376", 1_000_000),
    ("0.6", 1_000_000),
    ("0.014", 200_000),
    ("0.007", 100_000),
];
const DOMINO_BOARDS: [(u32, u32); 8] = [
    (3, 12),
    (3, 13),
    (3, 14),
    (4, 7),
    (5, 6),
    (4, 9),
    (5, 7),
    (5, 8),
];
/// Rules with no peer, each with its question.
const OTHER_BOARDS: [(&str, &str); 4] = [
    ("Node Kayles on P(5, 2) to P(26, 2)", "game t(G: graph) { move to delete(G, v, neighbours(G, v)) for v in vertices(G) }
        let ring(n) = [e for i in 0..n-1 for e in [(i, (i + 1) mod n), (i, n + i), (n + i, n + (i + 2) mod n)]]
        [g(t(graph(0..2*n-1, ring(n)))) for n in 5..26]"),
    ("Straight trominoes on 6 by 7", r####"game t(b: board) { change "..." to "###" any way round }; g(t(board(6, 7)))"####),
    ("Bent trominoes on 6 by 7", r####"game t(b: board) { change "..|.?" to "##|#?" any way round }; g(t(board(6, 7)))"####),
    ("Squares on 6 by 7", r####"game t(b: board) { change "..|.." to "##|##" as drawn }; g(t(board(6, 7)))"####),
];
/// It lives beside the repository, and its case is left out without it.
const PARTIZAN_TRIAL: &str = "../shared/bench/partizan_trial.c";
const PEER_METHODS: [&str; 5] = ["rc2s", "rcs", "rc2", "rc", "naive"];

/// A command is run again while it has had less than this, up to `MOST_RUNS` times.
const ENOUGH: Duration = Duration::from_secs(3);
const MOST_RUNS: usize = 5;
const START_UP_RUNS: usize = 40;

struct Measured {
    time: Duration,
    megabytes: f64,
    output: String,
}

/// `None` if it takes longer than `limit`.
#[expect(
    clippy::zombie_processes,
    reason = "`wait4` waits, and gives the peak memory too"
)]
fn run_once(command: &mut Command, limit: Option<Duration>) -> Option<Measured> {
    let began = Instant::now();
    let mut child = command
        .stdout(Stdio::piped())
        .spawn()
        .expect("the program starts");
    let (mut pipe, (sender, receiver)) = (child.stdout.take()?, std::sync::mpsc::channel());
    std::thread::spawn(move || {
        let mut output = String::new();
        pipe.read_to_string(&mut output)
            .ok()
            .and_then(|_| sender.send(output).ok())
    });
    let output = receiver
        .recv_timeout(limit.unwrap_or(Duration::MAX))
        .inspect_err(|_| child.kill().expect("it can be stopped"));
    let usage = child.wait4().expect("it can be waited for");
    let output = output.ok()?;
    assert!(usage.status.success(), "{command:?} failed");
    Some(Measured {
        time: began.elapsed(),
        megabytes: usage.rusage.maxrss as f64 / 1e6,
        output,
    })
}

fn best_of(command: &mut Command, most: usize, limit: Option<Duration>) -> Option<Measured> {
    let began = Instant::now();
    let runs = (0..most).take_while(|&run| run == 0 || began.elapsed() < ENOUGH);
    runs.map_while(|_| run_once(command, limit))
        .min_by_key(|run| run.time)
}

fn grundy(statements: &str, most: usize) -> Measured {
    best_of(
        Command::new(env!("CARGO_BIN_EXE_grundy")).args(["eval", "--threads", "1", statements]),
        most,
        None,
    )
    .expect("it has no limit")
}

fn build(command: &mut Command) {
    assert!(
        command.status().is_ok_and(|status| status.success()),
        "{command:?} failed"
    );
}

/// Builds a C file, given from the repository's root.
fn compiled(source: &str, folder: &Path) -> PathBuf {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join(source);
    let program = folder.join(source.file_stem().expect("it names a file"));
    build(
        Command::new("cc")
            .args(["-O3", "-march=native"])
            .arg(source)
            .arg("-o")
            .arg(&program),
    );
    program
}

fn installed(name: &str, version: &str, folder: &Path) -> PathBuf {
    let mut install = Command::new(env!("CARGO"));
    install
        .args(["install", "--quiet", name, "--version", version, "--root"])
        .arg(folder);
    build(
        install
            .env("RUSTFLAGS", "-C target-cpu=native")
            .env_remove("CARGO_TARGET_DIR")
            .current_dir(folder),
    );
    folder.join("bin").join(name)
}

/// Prints a row, and gives how many times faster `grundy` was.
fn row(name: &str, peer_name: &str, peer: &Measured, own: &Measured) -> f64 {
    let (peer_time, own_time) = (peer.time.as_secs_f64(), own.time.as_secs_f64());
    println!(
        "| {name} | {peer_name} | {peer_time:.2} | {own_time:.3} | {:.2} | {:.0} | {:.0} |",
        peer_time / own_time,
        peer.megabytes,
        own.megabytes
    );
    peer_time / own_time
}

fn mean_row(peer_name: &str, ratios: &[f64]) {
    if !ratios.is_empty() {
        let mean = (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp();
        println!("| **Geometric mean** | {peer_name} | | | **{mean:.2}** | | |");
    }
}

fn against_c(program: &Path, (name, numbers, rules, position): (&str, &str, &str, &str)) -> f64 {
    let peer = best_of(
        Command::new(program)
            .arg(name)
            .args(numbers.replace("AMOUNTS", AMOUNTS).split(' ')),
        MOST_RUNS,
        None,
    )
    .expect("it has no limit");
    let own = grundy(
        &format!(
            "game b {}; g(b({position}))",
            rules.replace("AMOUNTS", &AMOUNTS.replace(' ', ", "))
        ),
        MOST_RUNS,
    );
    assert_eq!(peer.output, own.output, "the answers for {name} differ");
    row(name, "C", &peer, &own)
}

fn against_ogsolve(program: &Path, (code, heap): (&str, u32)) -> f64 {
    let mut best: Option<(&str, Measured)> = None;
    for method in PEER_METHODS {
        let limit = best.as_ref().map(|(_, best)| best.time);
        let run = best_of(
            Command::new(program).args([code, "-m", method, "-n", &heap.to_string()]),
            MOST_RUNS,
            limit,
        );
        best = run.map(|run| (method, run)).or(best);
    }
    let ((method, peer), own) = (
        best.expect("the first has no limit"),
        grundy(&format!("g({code}({heap}))"), MOST_RUNS),
    );
    assert!(
        peer.output
            .contains(&format!("nimber of {heap}: {} ", own.output.trim())),
        "the answers for {code} differ"
    );
    row(
        &format!("{code} to {heap}"),
        &format!("ogsolve {method}"),
        &peer,
        &own,
    )
}

fn against_igsolve(program: &Path, (rows, columns): (u32, u32)) -> f64 {
    let arguments = format!("--tt hash-map cram -r {rows} -c {columns}");
    let peer = best_of(
        Command::new(program).args(arguments.split(' ')),
        MOST_RUNS,
        None,
    )
    .expect("it has no limit");
    let own = grundy(
        &format!(
            r###"game t(b: board) {{ change ".." to "##" any way round }}; g(t(board({rows}, {columns})))"###
        ),
        MOST_RUNS,
    );
    assert!(
        peer.output.contains(&format!(
            "Nimber of initial position: {}",
            own.output.trim()
        )),
        "the answers for {rows} by {columns} differ"
    );
    row(
        &format!("Cram on {rows} by {columns}"),
        "igsolve",
        &peer,
        &own,
    )
}

fn against_partizan_trial(folder: &Path) {
    let mut program = Command::new(compiled(PARTIZAN_TRIAL, folder));
    let peer =
        best_of(program.args(["5", "5", "x|x", "xx"]), MOST_RUNS, None).expect("it has no limit");
    let own = grundy("value(domineering(board(5, 5)))", MOST_RUNS);
    assert!(
        peer.output.ends_with(&format!("value={}", own.output)),
        "the values of Domineering differ"
    );
    row("Domineering on 5 by 5", "C", &peer, &own);
}

fn chomp_against_igsolve(program: &Path) {
    let peer = best_of(
        Command::new(program).args("--tt hash-map chomp -r 10 -c 10".split(' ')),
        MOST_RUNS,
        None,
    )
    .expect("it has no limit");
    let own = grundy("g(chomp([10 for row in 1..10]))", MOST_RUNS);
    assert!(
        peer.output.contains(&format!(
            "Nimber of initial position: {}",
            own.output.trim()
        )),
        "the values of Chomp differ"
    );
    row("Chomp on 10 by 10", "igsolve", &peer, &own);
}

fn alone(name: &str, own: &Measured) {
    println!(
        "| {name} | | | {:.3} | | | {:.0} |",
        own.time.as_secs_f64(),
        own.megabytes
    );
}

fn at_full_size(sieves: &Path, (name, arguments, question): (&str, Option<&str>, &str)) {
    let own = grundy(question, MOST_RUNS);
    let Some(arguments) = arguments else {
        return alone(name, &own);
    };
    let peer = best_of(
        Command::new(sieves).args(arguments.split(' ')),
        MOST_RUNS,
        None,
    )
    .expect("it has no limit");
    assert_eq!(peer.output, own.output, "the answers for {name} differ");
    row(name, "C", &peer, &own);
}

fn main() {
    let words: Vec<String> = std::env::args()
        .skip(1)
        .filter(|word| !word.starts_with("--"))
        .collect();
    let is_wanted = |name: &str| words.is_empty() || words.iter().any(|word| name.contains(word));
    let folder = std::env::temp_dir().join("grundy-peers");
    std::fs::create_dir_all(&folder).expect("the temporary folder can be written");
    let c_program = compiled("benches/baselines.c", &folder);
    println!(
        "| Case | Peer | Peer, s | grundy, s | Times faster | Peer, MB | grundy, MB |\n|---|---|--:|--:|--:|--:|--:|"
    );
    mean_row(
        "C",
        &Vec::from_iter(
            GAMES
                .into_iter()
                .filter(|game| is_wanted(game.0))
                .map(|game| against_c(&c_program, game)),
        ),
    );
    mean_row(
        "ogsolve",
        &Vec::from_iter(
            CODES
                .into_iter()
                .filter(|code| is_wanted(code.0))
                .map(|code| against_ogsolve(&installed("ogsolve", "0.0.7", &folder), code)),
        ),
    );
    let boards = DOMINO_BOARDS
        .into_iter()
        .filter(|(rows, columns)| is_wanted(&format!("Cram on {rows} by {columns}")));
    mean_row(
        "igsolve",
        &Vec::from_iter(
            boards.map(|size| against_igsolve(&installed("igsolve", "0.1.2", &folder), size)),
        ),
    );
    if is_wanted("Domineering on 5 by 5") && Path::new(PARTIZAN_TRIAL).exists() {
        against_partizan_trial(&folder);
    }
    if is_wanted("Chomp on 10 by 10") {
        chomp_against_igsolve(&installed("igsolve", "0.1.2", &folder));
    }
    let sieves = compiled("benches/sieves.c", &folder);
    full_size::QUESTIONS
        .into_iter()
        .filter(|case| is_wanted(case.0))
        .for_each(|case| at_full_size(&sieves, case));
    let worksheet = std::fs::read_to_string(concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/examples/exercise.game"
    ))
    .expect("the example is there");
    for (name, statements, runs) in [
        ("`period(0.354)`", "check period(0.354) == 1180", 1),
        ("The exercise worksheet", &worksheet, MOST_RUNS),
        (
            "Start-up, with `g(nim(3, 4))`",
            "g(nim(3, 4))",
            START_UP_RUNS,
        ),
    ]
    .into_iter()
    .chain(OTHER_BOARDS.map(|(name, statements)| (name, statements, MOST_RUNS)))
    {
        if is_wanted(name) {
            alone(name, &grundy(statements, runs));
        }
    }
}
