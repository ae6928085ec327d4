//! The built-in games, each with its rules and a position that is worth playing.

use std::ops::ControlFlow;

use grundy::Session;
use grundy::answer::{Body, Data, Listing};
use serde_json::{Value as Json, json};

/// Numbers to try, beginning with the game's own start.
const OPENINGS: [&str; 7] = [
    "",
    "14",
    "3, 5, 7",
    "7, 10",
    "4, 4, 4",
    "2, 5, 9, 12",
    "3, 5",
];
/// A shorter match, with best play, is hardly a game.
const FEWEST_MOVES: i64 = 4;

fn opening(session: &mut Session, listing: &Listing) -> (String, Option<String>) {
    let parameters = match listing
        .header
        .split_once('[')
        .and_then(|(_, rest)| rest.split_once(']'))
    {
        Some((declared, _)) if declared.ends_with("...") => "[1, 3, 4]".to_string(),
        Some((declared, _)) => format!("[{}]", vec!["2"; declared.split(',').count()].join(", ")),
        None => String::new(),
    };
    let (game, mut legal) = (format!("{}{parameters}", listing.name), None);
    for position in OPENINGS.map(|numbers| format!("{game}({numbers})")) {
        if let Ok(Data::Whole(length)) = session
            .evaluate(&format!("remoteness({position})"))
            .map(|value| value.data)
        {
            let position = session
                .position(&position)
                .map_or(position, |start| start.to_string());
            if length >= FEWEST_MOVES {
                return (game, Some(position));
            }
            legal = legal.max(Some((length, position)));
        }
    }
    (game, legal.map(|(_, position)| position))
}

pub fn games(session: &mut Session) -> Json {
    let mut listings = Vec::new();
    session.run("<gallery>", "games", |answer| {
        if let Body::Games { games } = answer.body {
            listings = games;
        }
        ControlFlow::Continue(())
    });
    let game = |listing: &Listing| {
        let (game, position) = opening(session, listing);
        let rules = session.position(position.as_ref()?).ok()?.rules();
        Some(
            json!({ "name": listing.name, "summary": listing.summary, "game": game, "position": position, "rules": rules }),
        )
    };
    listings.iter().filter_map(game).collect()
}
