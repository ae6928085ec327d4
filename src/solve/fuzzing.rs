//! Reading and resuming a saved table from any bytes.

use std::rc::Rc;

use super::Want;
use super::shape::Profile;
use super::tables::choice;
use super::tables::stored::Key;
use crate::budget::{Budget, Stopper};
use crate::ir::Instance;

pub fn resume_from(game: &Rc<Instance>, outcomes: bool, cells: &[u8]) {
    let (want, budget) = (
        if outcomes { Want::Outcome } else { Want::Value },
        &Budget::new(Stopper::default(), 32 << 20, || 0),
    );
    let key = Key::of(game, want, false).unwrap();
    let mut sealed = [&key.header()[..], cells].concat();
    sealed.extend(xxhash_rust::xxh3::xxh3_64(&sealed).to_le_bytes());
    for saved in [cells, &sealed]
        .into_iter()
        .filter_map(|bytes| key.open(bytes).ok())
    {
        let profile = Profile::of(game, 1, budget).unwrap();
        let mut table = choice::empty(&profile, &[1], (want, false), budget)
            .unwrap()
            .unwrap();
        let _ = table
            .resume(&saved, budget)
            .and_then(|()| table.fill_to(table.len() + 1100, budget));
    }
}
