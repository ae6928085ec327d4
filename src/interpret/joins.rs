//! Clauses with no header join the game above them, which their writer may not have meant.

use itertools::Itertools;

use crate::error::Error;
use crate::syntax::ast::{self, ClauseKind, StatementKind};

const AFRESH: &str = "To start afresh, name the new rule: `game NAME { … }`. A rule after a \
                      question also starts a new game.";

/// Each clause that changes the play of the game before it, with the text since the last clause.
fn joining(row: &[ast::Statement]) -> impl Iterator<Item = (&ast::Statement, &str)> {
    let clauses = row
        .iter()
        .filter(|statement| matches!(statement.kind, StatementKind::Clause(_)));
    clauses
        .tuple_windows()
        .filter(|(_, later)| is_rule(later))
        .map(|(earlier, later)| {
            let gap = earlier.span.range().end..later.span.range().start;
            (later, &later.span.source.text[gap])
        })
}

fn is_rule(statement: &ast::Statement) -> bool {
    matches!(&statement.kind, StatementKind::Clause(clause) if !matches!(clause.kind, ClauseKind::Claim(_)))
}

/// For a file, where a blank line or a heading looks as if it ended a game.
pub fn warning(row: &[ast::Statement]) -> Option<Error> {
    let parts_them = |gap: &str| {
        let lines = gap.split('\n').collect_vec();
        let whole_lines = lines.get(1..lines.len() - 1).unwrap_or_default();
        whole_lines
            .iter()
            .map(|line| line.trim())
            .any(|line| line.is_empty() || line.starts_with("##"))
    };
    let (later, _) = joining(row).find(|(_, gap)| parts_them(gap))?;
    Some(
        Error::input("this joins the rule above it: together they are one game")
            .at(&later.span)
            .help(
                "for two games, give each a header: `game NAME { … }`; for one, put all its \
                 clauses under one header, or close the gap",
            ),
    )
}

/// For a prompt: the whole game, if a line has added to the rule of an earlier line.
pub fn notice(row: &[ast::Statement], was_open: bool, whole_game: &str) -> Option<String> {
    let has_joined =
        was_open && row.iter().any(is_rule) || joining(row).any(|(_, gap)| gap.contains('\n'));
    has_joined
        .then(|| format!("# That joins the rule above, which is now:\n{whole_game}\n# {AFRESH}"))
}
