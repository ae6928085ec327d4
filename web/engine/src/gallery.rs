//! The built-in games, each with its rules and a position that is worth playing.

use std::ops::ControlFlow;

use grundy::Session;
use grundy::answer::{Body, Listing};
use serde_json::{Value as Json, json};

pub fn games(session: &mut Session) -> Json {
    let mut listings = Vec::new();
    session.run("<gallery>", "games", |answer| {
        if let Body::Games { games } = answer.body {
            listings = games;
        }
        ControlFlow::Continue(())
    });
    let game = |listing: &Listing| {
        let position = listing.example.as_ref()?;
        let rules = session.position(position).ok()?.rules();
        // A game of boards, sets or graphs has no table.
        let tabled = position
            .split('(')
            .next()
            .filter(|_| !listing.header.contains(':'));
        Some(
            json!({ "name": listing.name, "tabled": tabled, "position": position, "rules": rules }),
        )
    };
    listings.iter().filter_map(game).collect()
}
