//! Syntax errors in the user's words. No name of a grammar rule gets out.

use std::rc::Rc;

use pest::error::{ErrorVariant, InputLocation};

use super::{Rule, habits, prepare};
use crate::error::{Error, closest};
use crate::source::{Source, Span};

type ParseError = pest::error::Error<Rule>;

/// The words that start a statement or a clause.
pub const KEYWORDS: [&str; 25] = [
    "take", "split", "move", "first", "require", "end", "start", "misere", "claim", "game",
    "graph", "let", "check", "prove", "use", "import", "table", "period", "formula", "show",
    "games", "help", "explain", "plot", "play",
];

/// These start one only where they cannot be a name of the user's.
pub const LATER_KEYWORDS: [&str; 10] = [
    "ask", "figure", "change", "forbid", "coins", "picture", "left", "right", "mover", "draw",
];

pub const INNER_WORDS: [&str; 14] = [
    "from", "onto", "then", "else", "for", "step", "except", "into", "equal", "unequal", "and",
    "implies", "divides", "split",
];

pub fn offset(error: &ParseError) -> usize {
    match error.location {
        InputLocation::Pos(offset) | InputLocation::Span((offset, _)) => offset,
    }
}

pub fn trailing_ellipsis() -> Error {
    Error::input("`…` cannot continue a pattern").help(
        "say the pattern: `1.. step 2` is 1, 3, 5 and so on; there are also `powers(2)`, \
         `squares` and `k*k + 1 for k in 1..`",
    )
}

/// The error for a statement that starts with a keyword which is also the user's name.
pub fn keyword_clash(word: &Span) -> Error {
    let name = word.text();
    Error::input(format!("`{name}` is both a keyword and a name of yours"))
        .at(word)
        .help(format!(
            "to start a statement with your `{name}`, put it in parentheses: `({name})`; to use \
             the keyword, rename yours"
        ))
}

pub fn is_letter(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| !is_letter(c))
        .filter(|word| !word.is_empty())
}

pub fn leading_word(text: &str) -> &str {
    &text[..text.find(|c| !is_letter(c)).unwrap_or(text.len())]
}

/// They may start a clause or a value, although they are no keywords.
const PLAYERS_STARTS: [&str; 7] = ["left", "right", "mover", "draw", "star", "up", "down"];

/// Where the parser stopped, and what surrounds that place.
struct Stop<'a> {
    source: &'a Rc<Source>,
    code: &'a str,
    offset: usize,
    expected: &'a [Rule],
    /// The keyword that a front end has given apart from the text.
    keyword: Option<&'a str>,
}

pub fn explain(
    source: &Rc<Source>,
    code: &str,
    error: &ParseError,
    keyword: Option<&str>,
    is_defined: &dyn Fn(&str) -> bool,
) -> Error {
    let offset = offset(error);
    let ErrorVariant::ParsingError { positives, .. } = &error.variant else {
        return super::too_deep(&Span::new(source, offset..offset));
    };
    let stop = Stop {
        source,
        code,
        offset,
        expected: positives,
        keyword: keyword.filter(|_| !code[..offset].contains([';', '\n'])),
    };
    let is_operator = stop.rest().starts_with(['&', '|', '!']);
    let habit = habits::for_statement(stop.statement()).filter(|_| {
        !is_operator && stop.keyword.is_none() && !is_defined(stop.first_word().text())
    });
    match habit {
        Some(help) => stop.unexpected().help(help),
        None => stop
            .misplaced_name(is_defined)
            .filter(|_| stop.keyword.is_none())
            .or_else(|| stop.unclosed_bracket())
            .or_else(|| stop.known_mistake())
            .unwrap_or_else(|| stop.unexpected()),
    }
}

impl Stop<'_> {
    fn rest(&self) -> &str {
        &self.code[self.offset..]
    }

    fn expects(&self, rule: Rule) -> bool {
        self.expected.contains(&rule)
    }

    /// The word or symbol at which the parser stopped, or the last one before a line end.
    fn token(&self) -> Span {
        let range = match self.rest().chars().next() {
            None | Some('\n') => {
                let before = self.code[..self.offset].trim_end();
                let stem = before.trim_end_matches(is_letter);
                let last = before.chars().next_back().map_or(0, char::len_utf8);
                stem.len().min(before.len() - last)..before.len()
            }
            Some(c) => {
                let length = leading_word(self.rest()).len().max(c.len_utf8());
                self.offset..self.offset + length
            }
        };
        Span::new(self.source, range)
    }

    fn previous_word(&self) -> String {
        let before = self.code[..self.offset].trim_end();
        before[before.trim_end_matches(is_letter).len()..].to_lowercase()
    }

    fn first_word(&self) -> Span {
        let line = self.code[..self.offset].rfind(['\n', ';', '{']);
        let text = self.code[line.map_or(0, |at| at + 1)..].trim_start();
        let start = self.code.len() - text.len();
        Span::new(self.source, start..start + leading_word(text).len())
    }

    /// The statement in which the parser stopped, as far as the end of its line.
    fn statement(&self) -> &str {
        let start = self.first_word().range().start.min(self.offset);
        &self.code[start
            ..self.offset
                + self
                    .rest()
                    .find(['\n', ';', '}'])
                    .unwrap_or(self.rest().len())]
    }

    /// A statement that starts with a misspelt keyword, or with a name that is a keyword.
    fn misplaced_name(&self, is_defined: &dyn Fn(&str) -> bool) -> Option<Error> {
        let first = self.first_word();
        let word = first.text();
        let defined = is_defined(word)
            || ["let ", "game "].iter().any(|keyword| {
                let uses = self.code[..first.range().start].match_indices(keyword);
                uses.into_iter()
                    .any(|(at, _)| leading_word(&self.code[at + keyword.len()..]) == word)
            });
        if KEYWORDS.contains(&word.to_lowercase().as_str()) {
            return defined.then(|| keyword_clash(&first));
        }
        let is_called = self.code[first.range().end..].starts_with(['(', '[']);
        let keyword = closest(word, KEYWORDS)
            .filter(|_| !defined && !is_called && !PLAYERS_STARTS.contains(&word))?;
        Some(
            Error::input(format!("`{word}` does not start a statement"))
                .at(&first)
                .help(format!("did you mean `{keyword}`?")),
        )
    }

    fn unclosed_bracket(&self) -> Option<Error> {
        let open = prepare::open_bracket(&self.code[..self.offset])?;
        let opener = &self.code[open..=open];
        let closer = match opener {
            "(" => ")",
            "[" => "]",
            _ => "}",
        };
        let rest = self.rest().trim_start();
        let wrong_closer = rest.starts_with([')', ']', '}']) && !rest.starts_with(closer);
        let never_closed = prepare::open_bracket(self.code) == Some(open)
            && (rest.is_empty() || opener != "{" && self.code[open..self.offset].contains('\n'));
        (wrong_closer || never_closed).then(|| {
            Error::input(format!("this `{opener}` is never closed"))
                .at(&Span::new(self.source, open..open + 1))
                .label("opened here")
                .help(format!("add the matching `{closer}`"))
        })
    }

    fn known_mistake(&self) -> Option<Error> {
        let token = self.token();
        let rest = self.rest();
        let statement =
            self.code[self.first_word().range().start.min(self.offset)..self.offset].trim();
        let error = if rest.starts_with("...") && statement.contains(',')
            || rest.starts_with(['…', '.']) && statement.ends_with(',')
        {
            trailing_ellipsis()
        } else if self.is_textbook_star() {
            Error::input("a `*` after a value multiplies it, and nothing follows to multiply by")
                .help(super::players::TEXTBOOK_STAR)
        } else if rest.starts_with('|')
            && prepare::open_bracket(&self.code[..self.offset]).is_some_and(|open| {
                self.code[open..self.offset].starts_with('{')
                    && self.code[open..self.offset].contains('|')
                    && !self.code[open..self.offset].contains('"')
            })
        {
            Error::input("a value has one `|` in each pair of braces")
                .help("give each inner value its own braces: `{2 | {1 | 0}}` for {2 || 1 | 0}")
        } else if rest.starts_with(':')
            && ["left", "right"].contains(&self.previous_word().as_str())
            && statement.contains(':')
        {
            Error::input("each player's move is a clause of its own")
                .help("put `;` or a new line between them: `left: take 1; right: take 2`")
        } else if self.previous_word() == "take" && !rest.starts_with(is_letter) {
            Error::input("`take` needs an amount")
                .help("say how many, as in `take 1, 2`, `take 1..3` or `take any`")
        } else if rest.starts_with(|c: char| c.is_ascii_digit())
            && token.text().contains(char::is_alphabetic)
        {
            Error::input(format!("`{}` is neither a number nor a name", token.text()))
                .help("write a product with `*`, as in `2*n`")
        } else if is_game_with_numbers(statement)
            && self
                .keyword
                .is_none_or(|keyword| ["explain", "play"].contains(&keyword))
        {
            Error::input("only plain whole numbers can follow a game's name")
                .help("for anything else use parentheses and commas: `nim(3, 4 - 1)`")
        } else if statement.to_lowercase().starts_with("take") && token.text() == "and" {
            Error::input("`and` joins piles, not amounts").help(
                "for a choice write `take 1 or 2`; for two piles, `take 1 from x and 2 from y`",
            )
        } else if self.is_at_start() && self.is_in_block() && self.expects(Rule::moves) {
            match self.is_statement(self.statement()) {
   true => Error::input("a game can hold only clauses").help("close the game with `}` before asking questions"),
   false => Error::input(format!("`{}` does not start a clause", token.text())).help("clauses start with take, split, move to, change, left:, right:, if, let, require, forbid, end if, mover wins if, draw if, start, misere, coins, picture or claim"),
 }
        } else {
            return None;
        };
        Some(error.at(&token))
    }

    fn unexpected(&self) -> Error {
        let token = self.token();
        let wanted = self.wanted();
        let error = if self.is_at_end() {
            Error::input("the statement ends too soon").label(format!("expected {wanted} next"))
        } else {
            let shown: String = token.text().chars().flat_map(printable).collect();
            Error::input(format!("`{shown}` was not expected here"))
                .label(format!("expected {wanted}"))
        };
        let habit = habits::for_rest(self.rest(), self.statement());
        let word = token.text().to_lowercase();
        let help = match (habit, closest(&word, INNER_WORDS)) {
            _ if self.expects(Rule::name) && super::Grammar::is_reserved(&word) => {
                format!("`{word}` is a reserved word; choose another name")
            }
            (Some(help), _) => help.to_string(),
            _ if self.expects(Rule::open_block) && self.expects(Rule::kw_then) => {
                habits::BRACES.to_string()
            }
            (_, Some(meant)) if meant != word => format!("did you mean `{meant}`?"),
            _ if self.runs_on() => {
                "put each statement on its own line, or separate them with `;`".to_string()
            }
            _ => self.usage(),
        };
        error.at(&token).help(help)
    }

    /// Whether it has stopped at what follows `2*` or `↑*`.
    fn is_textbook_star(&self) -> bool {
        let before = self.code[..self.offset].trim_end().strip_suffix('*');
        before.is_some_and(|before| {
            before.ends_with(|c: char| c.is_ascii_digit() || "↑↓⇑⇓}".contains(c))
        }) && !self.rest().starts_with(is_letter)
    }

    fn is_at_start(&self) -> bool {
        self.first_word().range().start == self.offset
    }

    fn is_in_block(&self) -> bool {
        prepare::has_open_block(&self.code[..self.offset])
    }

    /// Whether the text could stand on its own. A lone word could, but is more likely a slip.
    fn is_statement(&self, text: &str) -> bool {
        let text = text.trim();
        let is_lone_word =
            leading_word(text) == text && !KEYWORDS.contains(&text.to_lowercase().as_str());
        !is_lone_word && <super::Grammar as pest::Parser<Rule>>::parse(Rule::file, text).is_ok()
    }

    /// Whether a second statement begins where the parser stopped.
    fn runs_on(&self) -> bool {
        let (before, after) = self
            .statement()
            .split_at(self.offset - self.first_word().range().start.min(self.offset));
        let word = leading_word(after).to_lowercase();
        // After other names, it is likelier that an operator is missing.
        let asks = ["g", "outcome", "winning", "options"].contains(&word.as_str());
        (asks || KEYWORDS.contains(&word.as_str()))
            && self.is_statement(before)
            && self.is_statement(after)
    }

    fn usage(&self) -> String {
        let keyword = self
            .keyword
            .map_or_else(|| self.first_word().text().to_lowercase(), String::from);
        if self.expects(Rule::joint) || self.expects(Rule::end_name) {
            return examples("graph").unwrap_or_default().to_string();
        }
        let follows_value = self.expects(Rule::plus) && self.rest().starts_with(is_letter);
        let closes_nothing = self.rest().starts_with([')', ']', '}'])
            && prepare::open_bracket(&self.code[..self.offset]).is_none();
        let advice = match examples(&keyword) {
            _ if closes_nothing => "nothing is open here; leave it out, or add its opening bracket",
            Some(examples) => examples,
            None if follows_value => {
                "two values need an operator between them, or in brackets a comma: \
                 `2 * n`, `nim(3, 4)`"
            }
            None if KEYWORDS.contains(&keyword.as_str()) => {
                return format!("`help {keyword}` shows how it is written");
            }
            None if self.is_at_end() => "finish it, or leave out the last operator or comma",
            None => {
                "a statement is a rule such as `take 1, 2`, or a question such as `g(10)`; \
                 `help` shows more"
            }
        };
        advice.to_string()
    }

    fn is_at_end(&self) -> bool {
        matches!(self.rest().chars().next(), None | Some('\n' | ';'))
    }

    fn wanted(&self) -> String {
        let mut phrases: Vec<(u8, &str)> = self.expected.iter().filter_map(phrase).collect();
        phrases.sort();
        phrases.dedup();
        let phrases: Vec<&str> = phrases.iter().take(3).map(|(_, text)| *text).collect();
        match phrases.split_last() {
            None => "something else".to_string(),
            Some((last, [])) => last.to_string(),
            Some((last, others)) => format!("{} or {last}", others.join(", ")),
        }
    }
}

impl super::Grammar {
    fn is_reserved(word: &str) -> bool {
        <Self as pest::Parser<Rule>>::parse(Rule::reserved, word).is_ok()
    }
}

fn printable(c: char) -> Vec<char> {
    if c.is_control() {
        c.escape_unicode().collect()
    } else {
        vec![c]
    }
}

/// Whether the text is a name and then numbers, like `nim 3`.
fn is_game_with_numbers(text: &str) -> bool {
    let mut words = text.split_whitespace();
    words.next().is_some_and(super::is_name)
        && words
            .next()
            .is_some_and(|word| word.starts_with(|c: char| c.is_ascii_digit()))
}

/// What a rule stands for, with its rank: the likeliest wants come first.
fn phrase(rule: &Rule) -> Option<(u8, &'static str)> {
    Some(match rule {
        Rule::kw_then => (1, "`then`"),
        Rule::kw_else => (1, "`else`"),
        Rule::kw_to => (1, "`to`"),
        Rule::kw_into => (1, "`into`"),
        Rule::kw_split | Rule::split => (1, "`split`"),
        Rule::assign => (1, "`=`"),
        Rule::open_block => (1, "`{`"),
        Rule::close_round => (1, "`)`"),
        Rule::close_square => (1, "`]`"),
        Rule::close_curly => (1, "`}`"),
        Rule::arrow => (1, "`->`"),
        Rule::string => (1, "a file name in double quotes"),
        Rule::words => (1, "words in double quotes"),
        Rule::joint => (1, "`--`"),
        Rule::property => (1, "odd, even, prime, square, infinite, P, N, D, L or R"),
        Rule::expr
        | Rule::term
        | Rule::item
        | Rule::arithmetic
        | Rule::amounts
        | Rule::counts
        | Rule::comparison
        | Rule::range
        | Rule::negate
        | Rule::code => (1, "a value"),
        Rule::name | Rule::pattern | Rule::pile | Rule::declared | Rule::vertices => (2, "a name"),
        Rule::subject => (1, "a value"),
        Rule::game | Rule::value => (0, "a statement"),
        Rule::separator | Rule::EOI => (0, "the end of the statement"),
        Rule::comma => (3, "`,`"),
        Rule::plus => (2, "an operator"),
        Rule::kw_in => (4, "`in`"),
        Rule::kw_if => (4, "`if`"),
        Rule::kw_take => (4, "`take`"),
        _ => return None,
    })
}

fn examples(keyword: &str) -> Option<&'static str> {
    Some(match keyword {
        "take" | "first" => {
            "examples: `take 1, 3..5`, `take any from x or y`, `take k*k for k in 1..`"
        }
        "split" => "examples: `split into 2`, `split into 2 unequal`",
        "move" => "examples: `move to n // 2`, `move to (x - k, y) for k in 1..x`",
        "game" => "example: `game two_piles(x, y) { take any from x or y }`",
        "graph" => {
            "a game is `graph maze { A -> B, C; B -> C }`, and a graph to play on `graph { 1 -- 2 -- 3; 4 }`"
        }
        "change" => "examples: `change \".\" to \"x\"`, `change \"..\" to \"##\" any way round`",
        "ask" => "examples: `ask g(100)`, `ask winning(40)`, `ask formula`, `ask prove g(n) < 3`",
        "forbid" => "example: `forbid \"xx\" any way round`",
        "coins" => "examples: `coins from 1`, `coins from 0`",
        "let" => "examples: `let size = 12`, `let twice(k) = 2 * k`",
        "if" => "a rule is `if c { take 1 } else { take 2 }`; a value is `if c then a else b`",
        "left" | "right" => {
            "examples: `left: take 1, 3`, `right { take 2; take 5 if n > 9 }`, `left wins if n == 0`"
        }
        "mover" | "draw" => {
            "examples: `mover wins if n == 0`, `mover loses if n == 13`, `draw if n == 0`"
        }
        "play" => {
            "examples: `play nim(3, 4)`, `play nim(3, 4) second`, `play cutcake(4, 7) as right`"
        }
        "end" => "example: `end if n >= 100`",
        "import" => "example: `import \"rules.game\"`",
        "check" => "examples: `check g(6) == 3`, `check nim(1, 2, 3) is P`",
        "prove" => {
            "example: `prove fifteen(n) is P iff n mod 3 == 0`; every name that is not defined ranges from 0 up"
        }
        "claim" => "examples: `claim g == n mod 3`, `claim P iff n is even`",
        "table" | "plot" => "name a game and a range: `table kayles 0..20`, `plot wythoff 0..40`",
        _ => return None,
    })
}

pub fn first_word(statement: &Span) -> Span {
    let start = statement.range().start;
    Span::new(
        &statement.source,
        start..start + leading_word(statement.text()).len(),
    )
}
