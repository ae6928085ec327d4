//! What a name means where it stands.

use std::rc::Rc;

use itertools::Itertools;

use super::graph::named_vertex;
use super::players::{PLAYERS_WORDS, simple};
use super::{Catalogue, Compiler};
use crate::canonical::Simple;
use crate::error::{Error, Result, closest};
use crate::ir::{
    Arguments, Builtin, Exact, Expr, ExprKind, Function, LAST_SLOT, POSITION_SLOT, Position,
    Primitive, Question, Range, SELF_SLOT, Sequence, Set, Value,
};
use crate::operators::Property;
use crate::source::Span;
use crate::syntax::{KEYWORDS, ast};
use crate::theory::Outcome;

const CONSTANTS: [&str; 14] = [
    "up",
    "down",
    "true",
    "false",
    "nothing",
    "phi",
    "any",
    "even",
    "odd",
    "squares",
    "primes",
    "fibonacci",
    "self",
    "last",
];

/// Words from other notations, and what this language writes.
const SYNONYMS: [(&str, &str); 12] = [
    ("remove", "take"),
    ("subtract", "take"),
    ("length", "len"),
    ("size", "len"),
    ("sg", "g"),
    ("nimber", "g"),
    ("moves", "options"),
    ("prime", "primes"),
    ("square", "squares"),
    ("evens", "even"),
    ("odds", "odd"),
    ("all", "any"),
];

/// The built-in names of the first release.
const FIRST_WORDS: &str = "\
    true false nothing phi φ any even odd squares primes fibonacci self last p n d abs floor ceil sqrt gcd lcm isqrt ilog2 \
    popcount bitand bitor fib nimmul divisors digits powers len sorted reversed replace remove zip tuples subsets partitions \
    mex parts vertices misere misère period preperiod saltus sum count all min max nimsum g grundy outcome options winning \
    positions remoteness aliquot at_least_half at_most_half chomp dawsons_chess dawsons_kayles dim empty_and_divide euclid \
    fibonacci_nim fifteen grundys_game kayles lasker left_handed_queen mock_turtles moore nim odd_take officers parity_take \
    ruler silver_dollar staircase subtract_prime subtract_square subtraction take_and_break three_coins treblecross \
    turning_corners turning_turtles welter wythoff";

/// Whether a built-in name is newer than those, so that it must yield to any use that a user has for it.
pub(super) fn is_later_word(name: &str) -> bool {
    !FIRST_WORDS
        .split(' ')
        .contains(name.to_lowercase().as_str())
}

pub fn builtin_names() -> impl Iterator<Item = &'static str> {
    let games = Catalogue::files()
        .chain(Catalogue::functions())
        .map(|(name, _)| name);
    CONSTANTS
        .into_iter()
        .chain(Builtin::names())
        .chain(games)
        .chain(["P", "N", "D", "L", "R"])
}

fn constant(name: &str) -> Option<Value> {
    let from = |low, step| Set::Range(Range::new(low, None, step)).into();
    Some(match name {
        "true" | "false" => Value::Bool(name == "true"),
        "nothing" => Position::default().into(),
        "phi" | "φ" => Exact::phi().into(),
        "up" => simple(Simple::ups(1)),
        "down" => simple(Simple::ups(-1)),
        "star" => simple(Simple::nimber(1)),
        "any" => from(1, 1),
        "even" => from(0, 2),
        "odd" => from(1, 2),
        "squares" => Set::Sequence(Sequence::Squares).into(),
        "primes" => Set::Sequence(Sequence::Primes).into(),
        "fibonacci" => Set::Sequence(Sequence::Fibonacci).into(),
        _ => return None,
    })
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Called,
    Plain,
}

impl Compiler<'_> {
    pub(super) fn name(&mut self, span: &Span, role: Role) -> Result<ExprKind> {
        if let Some(kind) = self.local(span).or_else(|| self.users_name(span, role)) {
            return Ok(kind);
        }
        let name = span.text();
        let lower = name.to_lowercase();
        let builtin = self.builtin(span, &lower, role)?;
        let is_function = Builtin::named(&lower).is_some() && constant(&lower).is_none();
        let is_defined = builtin.is_some()
            && !is_function
            && !is_later_word(name)
            && (name == lower || Outcome::from_name(name).is_some());
        let is_defined = is_defined
            || PLAYERS_WORDS.contains(&name)
                && self
                    .ranging
                    .as_ref()
                    .is_some_and(|ranging| ranging.about_players);
        let is_vertex = self.scope.vertices.contains(name);
        if role == Role::Plain && (!is_defined || is_vertex) && self.ranging.is_some() {
            return Ok(self.unknown(name));
        }
        let later_game = self
            .siblings
            .get(name)
            .map(|family| ExprKind::Family(family.clone()));
        let found = if is_later_word(&lower) {
            later_game.or(builtin)
        } else {
            builtin.or(later_game)
        };
        found.ok_or_else(|| self.not_defined(span, role))
    }

    /// Whether the user has given this name a meaning here.
    pub(super) fn is_users(&self, name: &str) -> bool {
        self.locals.iter().any(|local| local.name == name) || self.scope.names.contains_key(name)
    }

    fn local(&mut self, span: &Span) -> Option<ExprKind> {
        let local = self
            .locals
            .iter()
            .rfind(|local| local.name == span.text())?;
        let Some((definition, asks)) = &local.lazy else {
            return Some(ExprKind::Local(local.slot));
        };
        if *asks {
            self.asked.get_or_insert_with(|| span.clone());
        }
        Some(ExprKind::Lazy(local.slot, definition.clone()))
    }

    fn users_name(&mut self, span: &Span, role: Role) -> Option<ExprKind> {
        let name = span.text();
        let vertices_range = self
            .ranging
            .as_ref()
            .is_some_and(|ranging| !ranging.about_graph);
        if role == Role::Plain && !vertices_range && self.scope.vertices.contains(name) {
            return Some(ExprKind::Constant(named_vertex(name)));
        }
        let definition = self.scope.names.get(name);
        if let Some(game) = &self.game {
            if game.family.name == name {
                return Some(ExprKind::Family(game.family.clone()));
            }
            if let Some(sibling) = self.siblings.get(name)
                && definition.is_none_or(|definition| definition.is_game)
            {
                if !sibling.is_defined() {
                    self.awaited.push(name.to_string());
                }
                return Some(ExprKind::Family(sibling.clone()));
            }
        }
        let value = &definition?.value;
        // An analysis knows some names without their values.
        if matches!(value, Value::Unset) {
            return Some(ExprKind::Local(self.fresh_slot()));
        }
        if matches!(value, Value::Function(function) if function.asks()) {
            self.asked.get_or_insert_with(|| span.clone());
        }
        if let Some(ranging) = &mut self.ranging
            && value.is_number()
            && ranging.fixed.iter().all(|(known, _)| known != name)
        {
            ranging.fixed.push((name.to_string(), value.clone()));
        }
        Some(ExprKind::Constant(value.clone()))
    }

    fn builtin(&mut self, span: &Span, lower: &str, role: Role) -> Result<Option<ExprKind>> {
        if let Some(game) = &mut self.game {
            match lower {
                "self" => return Ok(Some(ExprKind::Local(SELF_SLOT))),
                "last" => {
                    game.uses_last = true;
                    return Ok(Some(ExprKind::Local(LAST_SLOT)));
                }
                "g" if game.in_claim && role == Role::Plain => {
                    return Ok(Some(own_position(Question::Grundy, span)));
                }
                _ => {}
            }
        }
        let function = || {
            let function = Function::Builtin(Builtin::named(lower)?, self.scope.current_game());
            Some(Value::Function(Rc::new(function)))
        };
        let plain = || {
            Outcome::from_name(span.text())
                .map(Value::Outcome)
                .or_else(|| constant(lower))
        };
        let value = match role {
            Role::Called => function().or_else(plain),
            Role::Plain => plain().or_else(function),
        };
        let value = match value {
            None => self
                .scope
                .catalogue
                .game(lower)?
                .or(self.scope.catalogue.function(lower)?),
            found => found,
        };
        Ok(value.map(ExprKind::Constant))
    }

    pub(super) fn unknown(&mut self, name: &str) -> ExprKind {
        let fresh = self.fresh_slot();
        let unknowns = &mut self.ranging.get_or_insert_default().unknowns;
        let known = unknowns
            .iter()
            .find(|(known, _)| known == name)
            .map(|(_, slot)| *slot);
        if known.is_none() {
            unknowns.push((name.to_string(), fresh));
        }
        ExprKind::Local(known.unwrap_or(fresh))
    }

    /// Whether a `prove` names a graph, or asks the current graph about bare arguments.
    pub(super) fn is_about_graph(&self, condition: &ast::Expr) -> bool {
        let is_graph = |value: Option<&Value>| matches!(value, Some(Value::Game(game)) if game.vertices().is_some());
        let is_bare = |subject: &ast::Expr| {
            !subject.contains(&|inner| matches!(inner.kind, ast::ExprKind::Call(..)))
        };
        let graph_is_current = is_graph(self.scope.current.as_ref());
        condition.contains(&|expr| match &expr.kind {
            ast::ExprKind::Name => is_graph(self.scope.get(expr.span.text())),
            ast::ExprKind::Is(subject, Property::Outcome(_)) => {
                graph_is_current && is_bare(subject)
            }
            ast::ExprKind::Call(callee, items) => {
                let builtin = callee
                    .as_name()
                    .and_then(|name| Builtin::named(&name.to_lowercase()));
                graph_is_current
                    && matches!(builtin.map(Builtin::primitive), Some(Primitive::Ask(_)))
                    && items.iter().all(|item| is_bare(&item.value))
            }
            _ => false,
        })
    }

    fn not_defined(&self, span: &Span, role: Role) -> Error {
        let name = span.text();
        let lower = name.to_lowercase();
        let locals = self.locals.iter().rev().map(|local| local.name.as_str());
        let users = self
            .scope
            .names
            .keys()
            .chain(&self.scope.vertices)
            .chain(self.siblings.keys());
        let keywords = KEYWORDS.into_iter().filter(|_| role == Role::Called);
        let builtins = builtin_names().filter(|builtin| builtin.len() > 1 && *builtin != lower);
        let candidates = locals
            .chain(users.map(String::as_str))
            .chain(keywords.map(|word| word as &str));
        let meant = closest(name, candidates.chain(builtins.map(|word| word as &str)));
        let synonym = SYNONYMS
            .iter()
            .find(|(word, _)| *word == lower)
            .map(|(_, ours)| *ours);
        let current_graph = self
            .scope
            .current
            .as_ref()
            .filter(|game| game.game().is_ok_and(|game| game.vertices().is_some()));
        let line = span.source.text[span.range().end..]
            .split(['\n', ';', '#'])
            .next()
            .unwrap_or_default();
        let assigned = line
            .trim_start()
            .strip_prefix('=')
            .filter(|value| !value.starts_with('='))
            .map(str::trim);
        let is_commented = span.source.text[..span.range().start]
            .trim_end()
            .ends_with("//");
        let habit = crate::syntax::habit_for_name(name).or(is_commented
            .then_some("if this is a comment, start it with `#`; `//` divides")
            .filter(|_| meant.is_none() && name.len() > 2));
        let help = match (synonym.or(meant), &self.game, current_graph) {
            _ if let Some(habit) = habit => habit.to_string(),
            (_, Some(_), _) if name == "n" => {
                "this game names its own fields, so use one of them in place of `n`".to_string()
            }
            (Some(meant), ..) => format!("did you mean `{meant}`?"),
            (_, None, _)
                if name == "n"
                    && self.scope.current.is_some()
                    && span.source.text[..span.range().start].ends_with('(') =>
            {
                "for all piles, write `prove g(n) == …` or `formula`; for some, `table 0..20` or \
                 `[n for n in 0..20 if g(n) == 0]`"
                    .to_string()
            }
            (_, None, _) if ["n", "last", "self"].contains(&name) => format!(
                "`{name}` has a meaning only inside a game, so a `let` that uses it needs a \
                 header: `game NAME {{ let half = n // 2; take 1..half }}`"
            ),
            (_, Some(game), _) if role == Role::Plain && game.in_claim => format!(
                "a claim is about every position; for some `{name}`, write `any(… for {name} in 0..n)`"
            ),
            (_, Some(_), _) if role == Role::Plain => {
                let names = crate::ir::joined(
                    self.locals.iter().map(|local| format!("`{}`", local.name)),
                    ", ",
                );
                format!(
                    "this rule knows {names}; to let it vary, end the clause with `for {name} in \
                     …`"
                )
            }
            (_, _, Some(graph)) if role == Role::Plain => {
                format!("it is not a vertex of `{graph}` either")
            }
            _ if let Some(value) = assigned => format!(
                "to define it, write `let {name} = {value}`; a set of amounts is then used as \
                 `take {name}`"
            ),
            _ if role == Role::Called => {
                "`games` lists the games, and `help` the statements".to_string()
            }
            _ => format!("define it first, as in `let {name} = 5`"),
        };
        Error::input(format!("`{name}` is not defined"))
            .at(span)
            .help(help)
    }
}

/// A question, in a claim, about the position that the claim is about.
pub(super) fn own_position(question: Question, span: &Span) -> ExprKind {
    let position = Expr {
        kind: ExprKind::Local(POSITION_SLOT),
        span: span.clone(),
    };
    ExprKind::Ask(
        question,
        Arguments {
            positional: vec![position],
            named: Vec::new(),
        },
        None,
    )
}
