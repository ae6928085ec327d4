//! Prose and other languages, as newcomers write them, and this language's wording for each.

use super::is_letter;

const EACH_VALUE: &str = "for a list of values write `[g(n) for n in 0..9]`, or `table 0..9`";
const SPLIT_REST: &str =
    "write `take 1 or 2 then split into 0..2`: what is left becomes that many piles";
const TARGETS: &str =
    "list the new positions: `move to n - 1 or n - 2`, or for two fields `move to (x - 2, y + 1)`";
const PRINTING: &str =
    "an expression on its own line prints its value: `g(10)`; a `##` line above it is its heading";
const WINNER: &str = "`outcome(21)` is N if the player to move wins; a position on its own, such \
                      as `nim(21)`, gets a full report";
pub const BRACES: &str = "a block stands in braces: `if n > 5 { take 1, 2 } else { take 3 }`";
const MISERE: &str = "whoever cannot move loses; for the opposite, add the line `misere`";

/// Each phrase is words or symbols that follow each other in a statement; `^` is the statement's
/// start, and `$` its end. The first that matches counts.
const PHRASES: &[(&[&str], &str)] = &[
    (&["/ *"], "start a comment with `#`"),
    (
        &[
            "^ left take",
            "^ right take",
            "^ left takes",
            "^ right takes",
            "^ left move",
            "^ right move",
            "^ left moves",
            "^ right moves",
            "^ left change",
            "^ right change",
            "^ left split",
            "^ right split",
            "^ left may",
            "^ right may",
            "^ left can",
            "^ right can",
            "^ l :",
            "^ r :",
        ],
        "a player's move follows a colon: `left: take 1, 3` or `right: move to n - 2`",
    ),
    (&["^ for", "^ while"], EACH_VALUE),
    (&["^ print", "^ printf", "^ console", "^ echo"], PRINTING),
    (
        &["^ def", "^ function", "^ fn"],
        "a function is `let twice(k) = 2 * k`; moves are clauses such as `take 1, 2` or `move to \
         n - 1`",
    ),
    (
        &[
            "^ return",
            "^ n - >",
            "^ n →",
            "^ n - =",
            "^ moves",
            "^ options =",
        ],
        TARGETS,
    ),
    (&["who wins", "^ winner"], WINNER),
    (
        &[
            "player loses",
            "player wins",
            "move loses",
            "move wins",
            "normal play",
        ],
        MISERE,
    ),
    (
        &["^ remove", "^ subtract", "^ pick"],
        "the word is `take`: `take 1 or 2`",
    ),
    (&["most half", "to half"], "write `take 1..n/2`"),
    (&["least half"], "write `take n/2..n`"),
    (
        &["less than half"],
        "write `take k for k in 1..n if k < n/2`",
    ),
    (
        &["up to", "at most", "no more than"],
        "write a range: `take 1..3`",
    ),
    (
        &["at least", "or more"],
        "write a range with no end: `take 3..`",
    ),
    (&["between"], "write a range: `take 2..5`"),
    (
        &["power of", "powers of", "1 , 2 , 4 , 8"],
        "write `take powers(2)`",
    ),
    (
        &["any prime", "a prime", "prime number"],
        "write `take primes`",
    ),
    (
        &["any square", "a square", "perfect square", "1 , 4 , 9"],
        "write `take squares`",
    ),
    (
        &["divisor", "divisors of", "factor of"],
        "write `take divisors(n)`, or `take divisors(n) except n`",
    ),
    (&["any odd", "an odd", "odd number"], "write `take odd`"),
    (&["any even", "an even", "even number"], "write `take even`"),
    (&["any number", "any amount"], "write `take any`"),
    (
        &["multiple of", "multiples of"],
        "write `take 3*k for k in 1..`",
    ),
    (
        &["optionally split", "may split", "and split", "then split $"],
        SPLIT_REST,
    ),
    (
        &[
            "unequal piles",
            "unequal heaps",
            "different piles",
            "different sizes",
        ],
        "write `split into 2 unequal`",
    ),
    (
        &["equal piles", "equal heaps"],
        "write `split into 2 equal`",
    ),
    (
        &["2 piles", "two piles", "2 heaps", "two heaps", "split in"],
        "write only the number: `split into 2`",
    ),
    (
        &["one pile", "any pile", "either"],
        "name the piles: `take any from x or y`",
    ),
    (&["√"], "write `sqrt(n)`, as in `take 1..sqrt(n)`"),
    (&["≡"], "write a congruence as `n mod 3 == 2`"),
    (
        &["∪"],
        "list both: `take 1..3, 7..9`, or in a set `{1..3, 7..9}`",
    ),
    (
        &["\" P \"", "\" N \""],
        "an outcome has no quotes: `outcome(3) == P`, or `3 is P`",
    ),
    (&["^ if"], BRACES),
    (&[". $"], "a statement needs no full stop at its end"),
    (
        &["^ else", "^ elif"],
        "write `} else {` or `} else if c {`, after a block in braces",
    ),
    (
        &["^ move"],
        "`move to` gives the new position, as in `move to n - 1`; to remove some, write `take 1 \
         or 2`",
    ),
    (&["^ ("], TARGETS),
];

/// Names that nobody has defined, and what was probably meant.
const NAMES: &[(&[&str], &str)] = &[
    (&["print", "printf", "console", "echo"], PRINTING),
    (
        &["range"],
        "a range is written `1..3`, with both ends included",
    ),
    (&["return"], TARGETS),
    (&["wins", "solve"], WINNER),
    (
        &["half"],
        "half the pile is `n // 2`, and at most half is `take 1..n/2`",
    ),
    (
        &[
            "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten",
        ],
        "write the number in digits, such as `2`",
    ),
    (
        &["left", "right"],
        "as a player, write `L` or `R`; as a direction, say how the fields change: `take any from x or y`, or `move to (x - 1, y)`",
    ),
    (
        &["up", "down"],
        "say how the fields change: `take any from x or y`, or `move to (x - 1, y)`",
    ),
    (
        &["everything", "rest", "pile", "heap"],
        "the pile is `n`, so `take n` takes it all",
    ),
    (&["both", "each"], "name the piles: `take any from x and y`"),
    (&["either"], "name the piles: `take any from x or y`"),
    (
        &["pi", "π"],
        "numbers here are exact, and π is not among them; write a fraction such as `22/7`",
    ),
    (
        &["ask", "figure"],
        "write `ask g(100)` or `figure maze`; in a file that imports, what follows may not start with a bracket or a number",
    ),
    (&["pow"], "a power is written `2^k`"),
    (
        &["infinity", "inf"],
        "leave the end of the range out: `1..`",
    ),
];

/// Its words and symbols, with a space on both sides of each.
fn spaced(statement: &str) -> String {
    let mut text = String::from(" ^ ");
    for (is_word, run) in
        &itertools::Itertools::chunk_by(statement.trim().chars(), |&c| is_letter(c))
    {
        match is_word {
            true => text.extend(run.chain([' '])),
            false => text.extend(run.filter(|c| !c.is_whitespace()).flat_map(|c| [c, ' '])),
        }
    }
    (text + "$ ").to_lowercase()
}

/// For a statement that does not parse.
pub fn for_statement(statement: &str) -> Option<&'static str> {
    let text = spaced(statement);
    let holds = |phrase: &str| text.contains(&format!(" {} ", phrase.to_lowercase()));
    // These phrases also begin, or end, statements that are meant in this language.
    let is_ours = |phrase: &str| match phrase {
        "^ move" => holds("^ move to"),
        "^ if" => holds("then") || holds("{"),
        ". $" => holds(". . $"),
        _ => false,
    };
    let matches = |phrase: &&str| holds(phrase) && !is_ours(phrase);
    PHRASES
        .iter()
        .find(|(phrases, _)| phrases.iter().any(matches))
        .map(|(_, help)| *help)
}

/// For a name that is not defined.
pub fn for_name(name: &str) -> Option<&'static str> {
    NAMES
        .iter()
        .find(|(names, _)| names.iter().any(|known| known.eq_ignore_ascii_case(name)))
        .map(|(_, help)| *help)
}

/// For the text at which the parser stopped.
pub fn for_rest(rest: &str, statement: &str) -> Option<&'static str> {
    const STARTS: [(&str, &str); 14] = [
        ("&&", "write `and`"),
        ("&", "write `and`, or `bitand(a, b)` for bits"),
        ("||", "write `or`"),
        (
            "|",
            "write `or`, `a divides b`, `abs(x)` or `{k for k in S if c}`",
        ),
        ("!", "write `not`, or `!=` for \"differs from\""),
        ("...", "a range has two dots: `1..5`"),
        (
            "?",
            "a question needs no question mark; a choice of values is `if c then a else b`",
        ),
        (
            ":",
            "a block stands in braces, with no colon: `game name(n) { take 1, 2 }`",
        ),
        ("'", "put a file name in double quotes"),
        ("to ", "write a range as `1..5`"),
        ("mod ", "write a congruence as `n mod 3 == 2`"),
        (
            "or ",
            "`or` needs something on both sides; for two kinds of move, write two clauses",
        ),
        ("when ", "write `if`"),
        (
            "where ",
            "write `if` for a condition, `for k in …` for a variable",
        ),
    ];
    let (text, is_take) = (spaced(statement), spaced(statement).starts_with(" ^ take "));
    let by_context = match rest.chars().next() {
        _ if text.contains(" / / ") && rest.starts_with(char::is_alphabetic) => {
            Some("`//` divides; start a comment with `#`")
        }
        _ if rest.starts_with("for ") && !is_take => Some(EACH_VALUE),
        Some('<' | '≤' | '>' | '≥') if is_take => {
            Some("write the amounts as a range: `take 1..n/2`, or `take k*k for k in 1..`")
        }
        Some(',') if is_take && text.contains(" if ") => {
            Some("write a clause for each case: `take 1, 2 if n is even; take 3 if n is odd`")
        }
        _ if is_take && text.matches(" from ").count() > 1 && text.contains(" , ") => Some(
            "for one move, write `take 1 from x and 2 from y`; for a choice, write two clauses",
        ),
        _ => None,
    };
    by_context.or_else(|| {
        STARTS
            .iter()
            .find(|(start, _)| rest.starts_with(start))
            .map(|(_, help)| *help)
    })
}
