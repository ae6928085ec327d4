//! A session's definitions as a file that gives the same meanings when it is run.

use itertools::Itertools;

use super::Session;
use super::definitions::Made;
use crate::syntax::is_letter;

struct Entry {
    text: String,
    /// The game that it defines.
    game: Option<String>,
    /// It may use the current game without naming it.
    is_let: bool,
}

fn pieces(text: &str) -> impl Iterator<Item = String> {
    let runs = text.chars().chunk_by(|&c| is_letter(c));
    runs.into_iter()
        .map(|(_, run)| run.collect())
        .collect_vec()
        .into_iter()
}

fn mentions(text: &str, name: &str) -> bool {
    text.contains(name) && pieces(text).any(|word| word == name)
}

/// Clauses with no header get one, since a file would name and group them in its own way.
fn entries(made: &[Made]) -> Vec<Entry> {
    let (mut entries, mut clauses) = (Vec::new(), Vec::<&str>::new());
    // A `let` that changes a name in the middle of a game is written inside it, and again after it.
    let mut held_back = Vec::new();
    let plain = |text: String, is_let| Entry {
        text,
        game: None,
        is_let,
    };
    for (index, statement) in made.iter().enumerate() {
        match statement {
            Made::Game(name, span, notes) => {
                let lines = notes
                    .iter()
                    .map(|note| format!("## {note}"))
                    .chain([span.text().to_string()]);
                entries.push(Entry {
                    text: lines.format("\n").to_string(),
                    game: Some(name.clone()),
                    is_let: false,
                });
            }
            Made::Clause(name, span) => {
                clauses.push(span.text());
                let next = made[index + 1..]
                    .iter()
                    .find(|later| !matches!(later, Made::Let(..)));
                if !matches!(next, Some(Made::Clause(same, _)) if same == name) {
                    let text =
                        format!("game {name} {{\n  {}\n}}", clauses.drain(..).format("\n  "));
                    entries.push(Entry {
                        text,
                        game: Some(name.clone()),
                        is_let: false,
                    });
                    entries.append(&mut held_back);
                }
            }
            Made::Let(name, span)
                if !held_back.is_empty() || clauses.iter().any(|clause| mentions(clause, name)) =>
            {
                clauses.push(span.text());
                held_back.push(plain(span.text().to_string(), true));
            }
            Made::Let(_, span) => entries.push(plain(span.text().to_string(), true)),
            Made::Break => {}
            Made::Use(span) => entries.push(plain(span.text().to_string(), false)),
            Made::Import(path) => entries.push(plain(format!("import \"{path}\""), false)),
        }
    }
    entries
}

/// A file may define a game only once, so a replaced one goes, or is renamed if it is still used.
fn settle_replaced_games(entries: &mut Vec<Entry>) {
    for index in (0..entries.len()).rev() {
        let Some(name) = entries[index].game.clone() else {
            continue;
        };
        let Some(distance) = entries[index + 1..]
            .iter()
            .position(|later| later.game.as_ref() == Some(&name))
        else {
            continue;
        };
        let users = index + 1..index + 1 + distance;
        if !entries[users.clone()]
            .iter()
            .any(|entry| entry.is_let || mentions(&entry.text, &name))
        {
            entries.remove(index);
            continue;
        }
        let mut free = (1..).map(|number| format!("{name}_old{number}"));
        let fresh = free
            .find(|fresh| entries.iter().all(|entry| !mentions(&entry.text, fresh)))
            .expect("the numbers never run out");
        for entry in &mut entries[index..users.end] {
            entry.text = pieces(&entry.text)
                .map(|word| if word == name { fresh.clone() } else { word })
                .collect();
        }
    }
}

impl Session {
    /// The definitions so far, as a file that gives the same meanings when it is run.
    pub fn definitions_as_text(&self) -> String {
        let mut entries = entries(&self.state.made_by);
        settle_replaced_games(&mut entries);
        // In a file, a rule would take a built-in game's name for the later game of that name.
        let hidden = entries.iter().enumerate().filter_map(|(index, entry)| {
            let name = entry
                .game
                .as_ref()
                .filter(|name| crate::compile::builtin_names().any(|builtin| builtin == *name))?;
            entries[..index]
                .iter()
                .any(|earlier| mentions(&earlier.text, name))
                .then(|| format!("let {name} = {name}"))
        });
        hidden
            .chain(entries.iter().map(|entry| entry.text.clone()))
            .map(|text| text + "\n")
            .collect()
    }

    /// Drops the definitions that a file made. Their text is kept for as long as others may need it.
    pub(super) fn forget_file(&mut self, file: &str) {
        let made_by = std::rc::Rc::make_mut(&mut self.state.made_by);
        let definition = |made: &Made| match made {
            Made::Game(name, span, _) | Made::Clause(name, span) | Made::Let(name, span) => {
                Some((name.clone(), span.clone()))
            }
            Made::Use(span) => Some((String::new(), span.clone())),
            _ => None,
        };
        let (own, others): (Vec<_>, Vec<_>) = made_by
            .iter()
            .filter_map(definition)
            .partition(|(_, span)| span.source.name == file);
        for (name, _) in own
            .iter()
            .filter(|(name, _)| others.iter().all(|(other, _)| other != name))
        {
            std::rc::Rc::make_mut(&mut self.state.scope).forget(name);
        }
        let is_needed = |(_, span): &(String, crate::source::Span)| {
            span.text().to_lowercase().starts_with("let") && span.text().contains('(')
                || own
                    .iter()
                    .any(|(name, _)| !name.is_empty() && mentions(span.text(), name))
        };
        if !others.iter().any(is_needed) {
            made_by
                .retain(|made| definition(made).is_none_or(|(_, span)| span.source.name != file));
        }
    }
}
