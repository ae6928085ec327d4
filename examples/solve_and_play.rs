//! Solves a user's rules, and plays a match by them, with no text parsed.
//!
//! `cargo run --example solve_and_play -- "take 1, 3, 4" 20`

use std::error::Error;
use std::ops::ControlFlow;

use grundy::{Match, Seat, Session, Status};

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let rules = arguments.next().unwrap_or("take 1, 3, 4".to_string());
    let mut piles: Vec<i64> = arguments
        .map(|pile| pile.parse())
        .collect::<Result<_, _>>()?;
    if piles.is_empty() {
        piles.push(20);
    }

    let mut session = Session::default();
    let summary = session.define("rules", &rules, |problem| {
        eprintln!("{problem}");
        ControlFlow::Continue(())
    });
    let game = session
        .current_game()
        .filter(|_| summary.status == Status::Success)
        .ok_or("the rules define no game")?;

    let start = session.position_of(&game, &piles)?;
    println!(
        "{start} has the value {} and the outcome {}.",
        session.value(&start)?,
        session.outcome(&start)?
    );
    for winning in session.winning_moves(&start, 10)? {
        println!("  {winning} wins, and leaves {}.", winning.to());
    }

    // The first player plays well, and the second takes the first move there is.
    let mut contest = Match::new(&mut session, start)?;
    while contest.winner().is_none() && contest.moves_made() < 100 {
        let chosen = match contest.turn() {
            Seat::First => session.best_move(contest.position())?,
            Seat::Second => contest.moves().into_iter().next(),
        }
        .ok_or("there is no move")?;
        println!("{}\n{:?}: {chosen}", contest.drawing(), contest.turn());
        contest.play(&mut session, &chosen)?;
    }
    match contest.winner() {
        Some(winner) => println!("{winner:?} wins."),
        None => println!("Nobody has won so far."),
    }
    session
        .take_warnings()
        .iter()
        .for_each(|warning| eprintln!("{warning}"));
    Ok(())
}
