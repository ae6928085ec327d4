//! Answers that describe the P-positions. One is right if it is proved to be the same, however it is worded.

use itertools::Itertools;

use super::key::Fault;
use crate::answer::Finding;
use crate::compile::{Compiler, Scope, Subject};
use crate::effort;
use crate::engine::Statement;
use crate::error::{Error, Result};
use crate::interpret::Session;
use crate::interpret::definitions::Text;
use crate::syntax::{self, ast, is_letter};

/// What may come before the description itself. The longest of each kind come first.
const LEADS: [&str; 14] = [
    "if and only if",
    " iff ",
    "exactly when",
    "just when",
    " when ",
    "such that",
    " where ",
    "p-positions are",
    "p-positions:",
    "p-positions =",
    "p =",
    "p:",
    " with ",
    "⇔",
];

const UNDECIDED: &str =
    "This could not be proved or refuted in the time allowed; a person should look at it.";

fn subject<'s>(
    written: Option<&'s ast::Expr>,
    session: &mut Session,
    text: &Text,
) -> Result<Subject<'s>> {
    if let Some(position) = written.filter(|written| written.as_name().is_none())
        && !Compiler::new(&session.state.scope, &text.siblings)
            .proposition(position)?
            .unknowns
            .is_empty()
    {
        return Ok(Subject::Position(position));
    }
    let game = session.game_or_current(written, text)?.game()?.clone();
    game.check_countable("formula")?;
    match game
        .single()
        .filter(|only| only.rules.layout.is_numeric() && !only.rules.has_list())
    {
        Some(_) => Ok(Subject::Game(game)),
        None => Err(Error::input(format!(
            "say which positions of `{game}` the formula is for"
        ))
        .help("give each pile a name, as in `ask formula nim(a, b, c)`")),
    }
}

/// Fails if no answer could be marked against it.
pub fn check_subject(
    written: Option<&ast::Expr>,
    session: &mut Session,
    text: &Text,
) -> Result<()> {
    subject(written, session, text).map(drop)
}

/// `3k` is `3*k`.
fn with_products(text: &str) -> String {
    let runs = text.chars().chunk_by(|&c| is_letter(c));
    let run = |run: String| match run.trim_start_matches(|c: char| c.is_ascii_digit()) {
        name if name.len() < run.len() && name.chars().count() == 1 && name != "_" => {
            format!("{}*{name}", &run[..run.len() - name.len()])
        }
        _ => run,
    };
    runs.into_iter()
        .map(|(_, chars)| run(chars.collect()))
        .collect()
}

/// `n ≡ 0, 3 (mod 7)`, which may be followed by more.
fn congruence(text: &str) -> Option<String> {
    let (before, after) = text.split_once("(mod").or_else(|| {
        text.split_once(" mod").filter(|(before, _)| {
            before.contains(['≡', '≢', '='])
                || before.trim().starts_with(|c: char| c.is_ascii_digit())
                    && !before
                        .replace(" or ", " ")
                        .replace(" and ", " ")
                        .contains(char::is_alphabetic)
        })
    })?;
    let after = after.trim_start_matches("ulo").trim_start();
    let (modulus, rest) = after.split_at(
        after
            .find(|c: char| !c.is_ascii_digit())
            .unwrap_or(after.len()),
    );
    let (left, residues) = before.split_once(['≡', '≢', '=']).unwrap_or(("n", before));
    let relation = if before.contains('≢') || left.ends_with('!') {
        "not in"
    } else {
        "in"
    };
    let residues: Vec<i64> = residues
        .split(|c: char| ",={} ".contains(c))
        .filter(|word| !["", "or", "and"].contains(word))
        .map(|word| word.parse().ok())
        .collect::<Option<_>>()?;
    let (modulus, left) = (
        modulus.parse::<i64>().ok().filter(|&modulus| modulus > 0)?,
        left.trim_end_matches('!'),
    );
    let (earlier, left) = left.split_at(
        [" or ", " and "]
            .iter()
            .filter_map(|word| Some(left.rfind(word)? + word.len()))
            .max()
            .unwrap_or(0),
    );
    let rest = rest
        .trim_start()
        .strip_prefix(')')
        .filter(|_| text.contains("(mod"))
        .unwrap_or(rest);
    let residues = residues
        .iter()
        .map(|residue| residue.rem_euclid(modulus))
        .join(", ");
    Some(format!(
        "{earlier}({left}) mod {modulus} {relation} {{{residues}}} {}",
        congruence(rest).as_deref().unwrap_or(rest)
    ))
}

/// Other notations for the same description, of which the first that can be read is taken.
fn readings(answer: &str) -> Vec<String> {
    let lower = format!(" {} ", answer.to_ascii_lowercase());
    let lead = LEADS
        .iter()
        .filter_map(|lead| Some(lower.find(lead)? + lead.len() - 1))
        .find(|&end| !answer[..end.min(answer.len())].contains('{'));
    let text = with_products(
        lead.map_or(answer, |end| &answer[end.min(answer.len())..])
            .trim(),
    )
    .replace('∪', "+");
    // `{n : c}` and `{7*k | k >= 0}`.
    let built = text
        .strip_prefix('{')
        .and_then(|inner| inner.strip_suffix('}')?.split_once([':', '|']))
        .map(
            |(member, condition)| match member.contains(['*', '+', '^']) {
                true if [">=0", "≥0", "inN", "∈N", "∈ℕ"]
                    .iter()
                    .any(|end| condition.replace(' ', "").ends_with(end)) =>
                {
                    member.to_string()
                }
                true => format!("n == {member} and {condition}"),
                false => condition.to_string(),
            },
        );
    let text = built.unwrap_or(text);
    let multiple = ["multiples of", "multiple of", "divisible by"]
        .iter()
        .find_map(|words| {
            let (before, divisor) = text.split_once(words)?;
            Some(format!(
                "n mod ({divisor}) {} 0",
                if before.contains("not") { "!=" } else { "==" }
            ))
        });
    // `n mod 7 = 0 or 3`, and `n = 7*k, 7*k + 3`.
    let choice = text.split_once('=').map(|(left, right)| {
        format!(
            "{left} in {{{}}}",
            right.trim_start_matches('=').replace(" or ", ", ")
        )
    });
    let plain = [
        Some(text.clone()),
        choice,
        Some(format!(
            "{{{}}}",
            text.replace(" or ", ", ").replace(" and ", ", ")
        )),
    ];
    congruence(&text)
        .into_iter()
        .chain(multiple)
        .chain(plain.into_iter().flatten())
        .collect()
}

pub fn fault(
    answer: &str,
    written: Option<&ast::Expr>,
    session: &mut Session,
    text: &Text,
) -> Result<Fault> {
    let (subject, scope) = (
        subject(written, session, text)?,
        session.state.scope.clone(),
    );
    let bare = Scope::new(scope.catalogue.clone());
    let compile = |reading: &String| {
        Compiler::new(&scope, &text.siblings).description_of_p(
            &subject,
            &syntax::expression("the answer", reading)?,
            &bare,
        )
    };
    // A phone starts each answer with a capital.
    let tried = [readings(answer), readings(&answer.to_lowercase())]
        .concat()
        .iter()
        .map(compile)
        .collect_vec();
    let proposition = tried
        .into_iter()
        .find_or_first(Result::is_ok)
        .expect("there is a reading")?;
    let budget = session.engine.budget.clone();
    let Some(verdict) = budget.attempt(effort::MARKING, || {
        session.engine.bare_verdict(Statement::Prove(&proposition))
    })?
    else {
        return Ok(Some(UNDECIDED.to_string()));
    };
    Ok(match verdict.finding {
        Finding::Proved { .. } => None,
        Finding::Tested { up_to: ..0, .. } => Some(UNDECIDED.to_string()),
        Finding::Tested { up_to, .. } => Some(format!(
            "This agrees up to {up_to}, but could not be proved; a person should look at it."
        )),
        Finding::Refuted {
            counterexample,
            sides,
            ..
        } => {
            let case = counterexample
                .0
                .iter()
                .map(|named| format!("{} = {}", named.text, named.value.text))
                .join(", ");
            Some(match sides.first().map(|side| &side.value.text[..]) {
                Some("true") => format!("It leaves out {case}, which is a P-position."),
                Some("false") => format!("It includes {case}, which is not a P-position."),
                _ => format!("It fails at {case}."),
            })
        }
    })
}
