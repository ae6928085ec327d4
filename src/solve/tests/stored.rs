//! The format of saved tables.

use crate::budget::Budget;
use crate::solve::tables::choice;
use crate::solve::tables::stored::{self, Key};
use crate::solve::tables::table::Table;
use crate::solve::{Profile, Want};
use crate::testing::game;

fn empty(text: &str, want: Want) -> (Box<dyn Table>, Key) {
    let (game, budget) = (game(text), &Budget::default());
    let profile = Profile::of(&game, 1, budget).unwrap();
    (
        choice::empty(&profile, &[1], (want, false), budget)
            .unwrap()
            .unwrap(),
        Key::of(&game, want, false).unwrap(),
    )
}

fn saved(text: &str, want: Want, len: u64) -> Vec<u8> {
    let ((mut table, key), mut bytes) = (empty(text, want), Vec::new());
    assert!(table.fill_to(len, &Budget::default()).unwrap());
    stored::write(&*table, &key, &mut bytes).unwrap();
    bytes
}

#[test]
fn a_resumed_table_goes_on_as_if_it_had_never_stopped() {
    for (text, want, len) in [
        ("0.6", Want::Value, 5001),
        ("game t { take 1 }", Want::Value, 3003),
        ("game t { take squares }", Want::Value, 2000),
        ("game t { take squares }", Want::Outcome, 2000),
        ("game t { take 1..n/2 }", Want::Value, 1000),
        (
            "game t { take any; require n mod 7 != 3 }",
            Want::Value,
            90_000,
        ),
        (
            "game t { take odd; take 2; require n mod 5 != 3 }",
            Want::Outcome,
            1500,
        ),
    ] {
        let ((mut table, key), mut bytes) = (empty(text, want), Vec::new());
        table
            .resume(
                &key.open(&saved(text, want, len)).unwrap(),
                &Budget::default(),
            )
            .unwrap();
        assert!(table.len() >= len && table.fill_to(2 * len, &Budget::default()).unwrap());
        stored::write(&*table, &key, &mut bytes).unwrap();
        assert!(bytes == saved(text, want, table.len()), "{text}");
    }
}

#[test]
fn every_changed_or_missing_byte_is_noticed() {
    let (bytes, (_, key)) = (saved("0.6", Want::Value, 300), empty("0.6", Want::Value));
    for place in 0..bytes.len() {
        let mut changed = bytes.clone();
        changed[place] ^= 1 << (place % 8);
        assert!(
            key.open(&changed).is_err() && key.open(&bytes[..place]).is_err(),
            "{place}"
        );
    }
    assert_eq!(
        empty("0.7", Want::Value).1.open(&bytes).err(),
        Some("it is for other rules")
    );
}

#[test]
fn the_key_follows_the_moves_and_not_their_wording() {
    let name = |text: &str| Key::of(&game(text), Want::Value, false).map(|key| key.file_name());
    assert_eq!(
        name("game a { take 1, 2*n//3 }"),
        name("game b(pile) { claim all(k > 0 for k in 1..2); take 1 or (2 * pile // 3) # c\n}")
    );
    let clauses = [
        "take 1",
        "take 2",
        "take 1, 2",
        "take 1..2",
        "take 1.. step 2",
        "take 1; end if n == 4",
        "take 1; require n != 4",
        "take 1 if n > 3",
        "take 1 if n >= 3",
        "if n > 3 { } else { take 1 }",
        "take 1 then split into 2",
        "take 1 then split into 2 unequal",
        "let f(k) = k; take f(1)",
        "let f(k) = 2 * k; take f(1)",
        "take a for (a, b) in [(1, 2)]",
        "take b for (a, b) in [(1, 2)]",
    ];
    let names: std::collections::BTreeSet<_> = clauses
        .iter()
        .map(|clauses| name(&format!("game t {{ {clauses} }}")).unwrap())
        .collect();
    assert_eq!(names.len(), clauses.len());
}
