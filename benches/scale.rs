//! Runs three jobs at two sizes, to show that time and memory grow as the job does.
//! `cargo bench --bench scale` prints a Markdown table.

use std::fs::File;
use std::io::{BufWriter, Result, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use wait4::Wait4;

const ARROWS_PER_VERTEX: usize = 4;

fn write_graph(file: &mut dyn Write, arrows: usize) -> Result<()> {
    let (vertices, mut random) = (arrows / ARROWS_PER_VERTEX, fastrand::Rng::with_seed(0));
    writeln!(file, "graph maze {{")?;
    for vertex in 1..=vertices {
        let targets = [(); ARROWS_PER_VERTEX].map(|()| format!("v{}", random.usize(..vertex)));
        writeln!(file, "v{vertex} -> {}", targets.join(", "))?;
    }
    writeln!(file, "}}\ng(maze(v{vertices}))")
}

fn write_games(file: &mut dyn Write, games: usize) -> Result<()> {
    (1..=games).try_for_each(|game| {
        let amount = 2 + game % 50;
        writeln!(file, "game b{game} {{ take 1, {amount} }}\ng(b{game}(100))")
    })
}

fn row(job: &str, size: usize, arguments: &[&str]) -> Result<()> {
    let began = Instant::now();
    let usage = Command::new(env!("CARGO_BIN_EXE_grundy"))
        .args(arguments)
        .stdout(Stdio::null())
        .spawn()?
        .wait4()?;
    assert!(usage.status.success(), "{arguments:?} failed");
    let (seconds, megabytes) = (
        began.elapsed().as_secs_f64(),
        usage.rusage.maxrss / 1_000_000,
    );
    println!("| {job} | {size} | {seconds:.2} | {megabytes} |");
    Ok(())
}

fn file_rows(
    (job, size): (&str, usize),
    write: fn(&mut dyn Write, usize) -> Result<()>,
    path: &Path,
) -> Result<()> {
    [size, 10 * size].into_iter().try_for_each(|size| {
        let mut file = BufWriter::new(File::create(path)?);
        write(&mut file, size)?;
        file.flush()?;
        row(job, size, &["run", &path.to_string_lossy()])
    })
}

fn main() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("job.game");
    println!("| Job | Size | Seconds | MB |\n|---|--:|--:|--:|");
    file_rows(("Arrows in a graph", 100_000), write_graph, &path)?;
    file_rows(
        ("Games in a file, each asked about", 1000),
        write_games,
        &path,
    )?;
    [1_000_000, 10_000_000].into_iter().try_for_each(|size| {
        let piles = format!("1..{size}");
        let arguments = ["table", "take 1, 3, 4", &piles, "--format", "csv"];
        row("Values in a table, as CSV", size, &arguments)
    })
}
