//! Long tables of one pile, saved so that a later run can go on from them.
//!
//! Format 1, with little-endian numbers: `MAGIC`; the key's length in 8 bytes, and the key; the
//! bits of a cell in 1 byte (1, 8, 16 or 32); the count of cells in 8 bytes; the cells; and the
//! XXH3-64 hash of all that. A cell of 8 bits or more with every bit set is an illegal position.

use std::io::{self, Read, Write};

use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::fingerprint::fingerprint;
use super::saved::Saved;
use super::table::Table;
use crate::casts::Narrow;
use crate::ir::{ILLEGAL, Instance};
use crate::solve::Want;

const MAGIC: &[u8] = b"grundy table, format 1\n";
/// A multiple of 8.
const CELLS_AT_ONCE: usize = 1 << 16;

/// Where long tables are kept from one run to the next. It reports its own failures, since an
/// answer can do without it.
pub trait Store {
    /// The bytes that were saved under this name. `fits` must agree before so many are read.
    fn load(&self, name: &str, fits: &dyn Fn(usize) -> bool) -> Option<Vec<u8>>;

    /// Keeps what `write` gives. Another run may have saved the table meanwhile: its file should
    /// stay if it `holds_as_much`, unless it was rejected.
    fn save(
        &self,
        name: &str,
        write: &mut dyn FnMut(&mut dyn Write) -> io::Result<()>,
        holds_as_much: &dyn Fn(&mut dyn Read) -> bool,
    );

    /// What `load` gave is damaged, and is not used.
    fn reject(&self, name: &str, reason: &str);
}

/// Says which table a file holds: the compiled rules, and how they are played.
pub struct Key(String);

impl Key {
    /// `None` if the rules have no fingerprint.
    pub fn of(game: &Instance, want: Want, misere: bool) -> Option<Key> {
        let (what, play) = (
            if want == Want::Value {
                "values"
            } else {
                "outcomes"
            },
            if misere { "misere" } else { "normal" },
        );
        Some(Key(format!("{what} {play} {}", fingerprint(game)?)))
    }

    pub fn header(&self) -> Vec<u8> {
        [
            MAGIC,
            &(self.0.len() as u64).to_le_bytes(),
            self.0.as_bytes(),
        ]
        .concat()
    }

    /// The count of cells that a file of this table says it has.
    pub fn cells_in(&self, file: &mut dyn Read) -> Option<u64> {
        let header = self.header();
        let mut start = vec![0; header.len() + 1 + size_of::<u64>()];
        file.read_exact(&mut start).ok()?;
        Some(u64::from_le_bytes(
            *start.strip_prefix(&header[..])?.last_chunk()?,
        ))
    }

    /// The error says what is wrong with the file.
    pub fn open<'b>(&self, bytes: &'b [u8]) -> std::result::Result<Saved<'b>, &'static str> {
        let (body, hash) = bytes
            .split_last_chunk()
            .filter(|_| bytes.starts_with(MAGIC))
            .ok_or("it is not a table of this format")?;
        if xxh3_64(body) != u64::from_le_bytes(*hash) {
            return Err("its checksum is wrong");
        }
        let rest = body
            .strip_prefix(&self.header()[..])
            .ok_or("it is for other rules")?;
        Saved::of_cells(rest).ok_or("its cells are malformed")
    }

    pub fn file_name(&self) -> String {
        format!("{:016x}.v1.table", xxh3_64(self.0.as_bytes()))
    }
}

pub fn write(table: &dyn Table, key: &Key, file: &mut dyn Write) -> io::Result<()> {
    let stretches = || {
        (0..table.len() as i64).step_by(CELLS_AT_ONCE).map(|start| {
            let mut values = Vec::new();
            table.read(&[start], CELLS_AT_ONCE, &mut values);
            values
        })
    };
    let bits_for = |value: i64| match value {
        0 | 1 => 1,
        ILLEGAL..0xff => 8,
        0xff..0xffff => 16,
        _ => 32,
    };
    let bits: u8 = stretches().flatten().map(bits_for).max().unwrap_or(1);
    let header = [&key.header()[..], &[bits], &table.len().to_le_bytes()].concat();
    let packed = |values: Vec<i64>| match bits {
        1 => values
            .chunks(8)
            .map(|eight| {
                eight
                    .iter()
                    .rev()
                    .fold(0, |byte, &bit| byte << 1 | bit.narrow::<u8>())
            })
            .collect(),
        _ => values
            .iter()
            .flat_map(|value| value.to_le_bytes().into_iter().take(usize::from(bits / 8)))
            .collect(),
    };
    let mut hash = Xxh3::new();
    for bytes in std::iter::once(header).chain(stretches().map(packed)) {
        hash.update(&bytes);
        file.write_all(&bytes)?;
    }
    file.write_all(&hash.digest().to_le_bytes())
}
