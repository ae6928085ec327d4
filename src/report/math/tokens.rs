//! An expression as tokens in their brackets, with the notation that every format shares put in.

use itertools::Itertools;

/// A token or a bracket, and whether a space stands before it.
#[derive(Clone)]
pub struct Node {
    pub kind: Kind,
    pub is_spaced: bool,
}

#[derive(Clone)]
pub enum Kind {
    Number(String),
    Word(String),
    Symbol(char),
    Group(Bracket, Vec<Node>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Bracket {
    Round,
    Square,
    Curly,
    Floor,
    Ceiling,
    Bars,
    Root,
}

/// Stands for `..`, as no symbol does.
pub const RANGE: char = '‥';
const FLOOR_DIVIDE: char = '⫽';
const SPELLINGS: [(&str, char); 11] = [
    ("==", '='),
    ("!=", '≠'),
    ("<=", '≤'),
    (">=", '≥'),
    ("**", '^'),
    ("*", '·'),
    ("⋅", '·'),
    ("−", '-'),
    ("–", '-'),
    ("//", FLOOR_DIVIDE),
    ("..", RANGE),
];
const WORDS: [(&str, char); 4] = [("xor", '⊕'), ("implies", '⇒'), ("iff", '⇔'), ("phi", 'φ')];
const FUNCTIONS: [(&str, Bracket); 4] = [
    ("floor", Bracket::Floor),
    ("ceil", Bracket::Ceiling),
    ("abs", Bracket::Bars),
    ("sqrt", Bracket::Root),
];
/// The words that stand between operands.
const JOINING: &str = "and or not is if then else for in step except divides find mod";
/// Brackets that nest more deeply than this are left as text.
const DEEPEST: usize = 40;

impl Node {
    fn new(kind: Kind, is_spaced: bool) -> Node {
        Node { kind, is_spaced }
    }

    pub fn is(&self, symbol: char) -> bool {
        matches!(self.kind, Kind::Symbol(own) if own == symbol)
    }

    pub fn is_word(&self, word: &str) -> bool {
        matches!(&self.kind, Kind::Word(own) if own.eq_ignore_ascii_case(word))
    }

    pub fn is_joining_word(&self) -> bool {
        JOINING.split(' ').any(|word| self.is_word(word))
    }

    pub fn inside(&self, bracket: Bracket) -> Option<&[Node]> {
        match &self.kind {
            Kind::Group(own, nodes) if *own == bracket => Some(nodes),
            _ => None,
        }
    }

    fn is_operand(&self) -> bool {
        !self.is_joining_word()
            && !matches!(self.kind, Kind::Symbol(symbol) if symbol != 'φ' && symbol != '′')
    }

    /// Whether it binds at least as tightly as a product.
    fn is_in_product(&self) -> bool {
        self.is_operand() || self.is_word("mod") || "·×/%^.".chars().any(|symbol| self.is(symbol))
    }

    fn is_letter(&self) -> bool {
        self.is('φ') || matches!(&self.kind, Kind::Word(word) if word.chars().count() == 1)
    }
}

/// How many nodes make the operand that comes first, with its sign and its powers.
fn operand_length(nodes: &[Node]) -> usize {
    let signs = nodes.iter().take_while(|node| node.is('-')).count();
    signs
        + nodes[signs..]
            .iter()
            .take_while(|node| node.is_operand() || node.is('^') || node.is('.'))
            .count()
}

/// `None` if its brackets do not match.
pub fn parse(mut text: &str) -> Option<Vec<Node>> {
    let (mut open, mut nodes) = (Vec::new(), Vec::new());
    loop {
        let rest = text.trim_start();
        let (is_spaced, Some(first)) = (rest.len() < text.len(), rest.chars().next()) else {
            return open.is_empty().then(|| notated(nodes));
        };
        // A star where an operand belongs is a value, and no product.
        (first != '*' || nodes.last().is_some_and(Node::is_operand)).then_some(())?;
        let (kind, length) = token(rest, first);
        text = &rest[length..];
        let bracket = |symbols: &str| {
            symbols
                .find(first)
                .map(|place| [Bracket::Round, Bracket::Square, Bracket::Curly][place])
        };
        if let Some(bracket) = bracket("([{") {
            open.push((bracket, is_spaced, std::mem::take(&mut nodes)));
            (open.len() <= DEEPEST).then_some(())?;
        } else if let Some(closed) = bracket(")]}") {
            let (bracket, is_spaced, outer) =
                open.pop().filter(|(bracket, ..)| *bracket == closed)?;
            let inner = notated(std::mem::replace(&mut nodes, outer));
            nodes.push(Node::new(Kind::Group(bracket, inner), is_spaced));
        } else {
            nodes.push(Node::new(kind, is_spaced));
        }
    }
}

fn token(text: &str, first: char) -> (Kind, usize) {
    let word_length = |text: &str| {
        text.find(|c: char| !c.is_alphanumeric() && c != '_')
            .unwrap_or(text.len())
    };
    let mut length = word_length(text);
    if first.is_ascii_digit() {
        length += text[length..]
            .strip_prefix('.')
            .map(word_length)
            .filter(|&decimals| decimals > 0)
            .map_or(0, |decimals| decimals + 1);
        return (Kind::Number(text[..length].to_string()), length);
    }
    if length > 0 {
        let symbol = WORDS.iter().find(|(word, _)| *word == &text[..length]);
        return (
            symbol.map_or_else(
                || Kind::Word(text[..length].to_string()),
                |(_, symbol)| Kind::Symbol(*symbol),
            ),
            length,
        );
    }
    let spelled = SPELLINGS
        .iter()
        .find(|(spelling, _)| text.starts_with(spelling));
    spelled.map_or(
        (Kind::Symbol(first), first.len_utf8()),
        |(spelling, symbol)| (Kind::Symbol(*symbol), spelling.len()),
    )
}

fn notated(nodes: Vec<Node>) -> Vec<Node> {
    juxtaposed(with_floors(with_brackets(with_membership(nodes))))
}

fn with_membership(nodes: Vec<Node>) -> Vec<Node> {
    let mut done: Vec<Node> = Vec::new();
    for mut node in nodes {
        if node.is_word("in") {
            node.kind = Kind::Symbol(if done.pop_if(|last| last.is_word("not")).is_some() {
                '∉'
            } else {
                '∈'
            });
        }
        done.push(node);
    }
    done
}

/// `floor(x)` and its like become brackets of their own, and `any(…)` a quantifier.
fn with_brackets(nodes: Vec<Node>) -> Vec<Node> {
    let mut done: Vec<Node> = Vec::new();
    for node in nodes {
        let call = done
            .last()
            .zip(node.inside(Bracket::Round))
            .and_then(|(name, inner)| {
                let own = FUNCTIONS
                    .iter()
                    .find(|(word, _)| name.is_word(word))
                    .map(|(_, bracket)| Kind::Group(*bracket, inner.to_vec()));
                Some(Node::new(
                    own.or_else(|| quantified(name, inner))?,
                    name.is_spaced,
                ))
            });
        done.truncate(done.len() - usize::from(call.is_some()));
        done.push(call.unwrap_or(node));
    }
    done
}

fn quantified(name: &Node, inner: &[Node]) -> Option<Kind> {
    let (_, quantifier) = [("any", '∃'), ("all", '∀')]
        .into_iter()
        .find(|(word, _)| name.is_word(word))?;
    let (body, range) = inner.split(|node| node.is_word("for")).collect_tuple()?;
    if body.is_empty()
        || range.is_empty()
        || range.iter().any(|node| node.is_word("if") || node.is(','))
    {
        return None;
    }
    let range = match range {
        [variable, member, low @ .., endless] if member.is('∈') && endless.is(RANGE) => {
            [&[variable.clone(), Node::new(Kind::Symbol('≥'), true)], low].concat()
        }
        _ => range.to_vec(),
    };
    let (mut nodes, start) = (
        [
            &[Node::new(Kind::Symbol(quantifier), false)],
            &range[..],
            &[Node::new(Kind::Symbol(':'), false)],
            body,
        ]
        .concat(),
        range.len() + 2,
    );
    (nodes[1].is_spaced, nodes[start].is_spaced) = (false, true);
    Some(Kind::Group(Bracket::Round, nodes))
}

/// `a // b` becomes the floor of `a / b`.
fn with_floors(mut nodes: Vec<Node>) -> Vec<Node> {
    for _ in 0..DEEPEST {
        let Some(place) = nodes.iter().position(|node| node.is(FLOOR_DIVIDE)) else {
            break;
        };
        let mut start = place
            - nodes[..place]
                .iter()
                .rev()
                .take_while(|node| node.is_in_product())
                .count();
        // A sign binds more tightly than a quotient.
        if start > 0 && nodes[start - 1].is('-') && (start == 1 || !nodes[start - 2].is_operand()) {
            start -= 1;
        }
        let end = place + 1 + operand_length(&nodes[place + 1..]);
        nodes[place].kind = Kind::Symbol('/');
        nodes[place..end]
            .iter_mut()
            .take(2)
            .for_each(|node| node.is_spaced = false);
        let is_spaced = std::mem::take(&mut nodes[start].is_spaced);
        let inner = juxtaposed(nodes.drain(start..end).collect());
        nodes.insert(
            start,
            Node::new(Kind::Group(Bracket::Floor, inner), is_spaced),
        );
    }
    nodes
}

/// `8*k` loses its sign, unless the two would then seem to bind more tightly than they do.
fn juxtaposed(nodes: Vec<Node>) -> Vec<Node> {
    let mut done: Vec<Node> = Vec::new();
    for mut node in nodes {
        if let [before @ .., factor, sign] = &done[..]
            && sign.is('·')
            && before
                .last()
                .is_none_or(|other| !other.is_in_product() && !other.is(FLOOR_DIVIDE))
            && match factor.kind {
                Kind::Number(_) => node.is_letter() || node.inside(Bracket::Root).is_some(),
                _ => factor.is_letter() && (node.is('φ') || node.inside(Bracket::Root).is_some()),
            }
        {
            done.pop();
            node.is_spaced = false;
        }
        done.push(node);
    }
    done
}

/// How the language spells a symbol that only stands in for its spelling.
pub fn spelling(symbol: char) -> Option<&'static str> {
    SPELLINGS
        .iter()
        .find(|(_, own)| *own == symbol && [RANGE, FLOOR_DIVIDE].contains(own))
        .map(|(spelling, _)| *spelling)
}

/// Whether a square bracket after a name picks an item, and does not choose a game's parameters.
pub fn is_index(nodes: &[Node], place: usize) -> bool {
    let is_called = nodes
        .get(place + 1)
        .is_some_and(|next| next.inside(Bracket::Round).is_some());
    let is_named = place > 0
        && matches!(nodes[place - 1].kind, Kind::Word(_))
        && !nodes[place - 1].is_joining_word();
    is_named
        && !is_called
        && nodes[place]
            .inside(Bracket::Square)
            .is_some_and(|inner| !inner.iter().any(|node| node.is(',')))
}

/// What stands raised after the `^` at a place, and how many nodes that takes. `None` for a tower that is too high to set.
pub fn exponent(nodes: &[Node], place: usize) -> Option<(&[Node], usize)> {
    let whole = &nodes[place + 1..][..operand_length(&nodes[place + 1..])];
    let shown = if let [only] = whole {
        only.inside(Bracket::Round).unwrap_or(whole)
    } else {
        whole
    };
    (whole.len() <= DEEPEST).then_some((shown, whole.len()))
}
