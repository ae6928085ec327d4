//! From the values that a game is given to the numbers of its parts.

use std::rc::Rc;

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::Evaluator;
use crate::error::{Error, Result, closest};
use crate::ir::{
    ANY, BLOCKED, Board, Clause, EMPTY, Expr, ExprKind, Fields, Function, Game, Instance, Layout,
    Part, Primitive, Set, Value,
};
use crate::operators::FieldKind;

pub type Values = SmallVec<[Value; 4]>;

impl Evaluator<'_> {
    /// The number that stands for a value at this place of a position.
    pub(super) fn field_number(
        &mut self,
        game: &Instance,
        place: usize,
        value: &Value,
    ) -> Result<i64> {
        let field = game.rules.field_at(place);
        let object = match (field.kind, value) {
            _ if game.rules.layout.vertices().is_some() => return vertex_number(game, value),
            _ if place >= game.rules.fields.len() => return value.int(),
            (FieldKind::Number, Value::Int(number)) => return Ok(*number),
            (FieldKind::Board, Value::Board(board)) if board.pieces().contains(&ANY) => {
                return Err(Error::input(format!("the position {} holds a `?`", value.brief()))
                    .help("`?` stands for any piece in a pattern; in a position, write `.` for an empty cell"));
            }
            (FieldKind::Set, Value::Set(_)) if value.listed_members().is_none() => {
                Set::Items(Rc::unwrap_or_clone(self.items(value)?)).into()
            }
            (FieldKind::Board, Value::Board(_))
            | (FieldKind::Graph, Value::Graph(_))
            | (FieldKind::Set, Value::Set(_))
            | (FieldKind::Value, Value::Canonical(_)) => value.clone(),
            _ => return Err(field.refusal(value)),
        };
        let Layout::Objects(objects, _) = &game.rules.layout else {
            unreachable!("a declared field gives this layout")
        };
        if let (Value::Board(board), false) = (value, self.in_rule) {
            strange_piece(game, board)
                .into_iter()
                .for_each(|warning| self.budget.assumptions.remark(warning));
        }
        self.budget.spend(32)?;
        objects.number(&object, self.budget)
    }

    /// Puts the items of lists and sets in their place, but for a set that a field of `game` takes whole.
    pub(super) fn spread(&mut self, values: Values, game: Option<&Game>) -> Result<Values> {
        if !values.iter().any(Value::is_collection) {
            return Ok(values);
        }
        let field = |place: usize| match game?.single() {
            Some(only) => Some(only.rules.field_at(place)),
            None => game?
                .members
                .iter()
                .flat_map(|member| &member.rules.fields)
                .nth(place),
        };
        let takes_set = |place| field(place).is_some_and(|field| field.kind == FieldKind::Set);
        let mut items = Vec::new();
        for value in values {
            match (&value, field(items.len())) {
                (Value::Set(_), _) if takes_set(items.len()) => items.push(value),
                (Value::List(list), Some(field))
                    if takes_set(items.len()) && !matches!(list.first(), Some(Value::Set(_))) =>
                {
                    return Err(field.refusal(&value));
                }
                _ if value.is_collection() => self.extend(&mut items, &value)?,
                _ => items.push(value),
            }
        }
        if items
            .iter()
            .enumerate()
            .any(|(place, item)| item.is_collection() && !takes_set(place))
        {
            return Err(Error::input("a list of lists is not a position")
                .help("for the sum of several positions write `sum(G(t) for t in lists)`"));
        }
        Ok(items.into())
    }
}

/// The heads in a picture of coins.
pub fn heads(game: &Rc<Instance>, first: i64, picture: &Board) -> Result<Vec<Part>> {
    if let Some(other) = picture
        .pieces()
        .iter()
        .find(|piece| !matches!(piece, 'H' | 'T'))
    {
        return Err(Error::input(format!("`{other}` is no coin"))
            .help("write `H` for heads and `T` for tails, in capitals"));
    }
    let is_row = game.rules.is_one_pile();
    if is_row && picture.size().0 > 1 {
        return Err(Error::input(format!(
            "the coins of `{game}` lie in one row, but this picture has several"
        ))
        .help("leave out the `|`"));
    }
    let head = |((row, column), _): ((usize, usize), char)| {
        let numbers = [row, column].map(|place| first + place as i64);
        let mut part = Part::of(game, Fields::from_slice(&numbers[usize::from(is_row)..]));
        part.is_pictured = true;
        part
    };
    Ok(picture
        .cells()
        .filter(|&(_, piece)| piece == 'H')
        .map(head)
        .collect())
}

fn vertex_number(game: &Instance, value: &Value) -> Result<i64> {
    let vertices = game.rules.layout.vertices().expect("the game is a graph");
    let index = vertices.get_index_of(value).ok_or_else(|| {
        let names: Vec<String> = vertices.iter().map(Value::to_string).collect();
        let help = match closest(&value.to_string(), names.iter().map(String::as_str)) {
            Some(name) => format!("did you mean `{name}`?"),
            None => format!("`vertices({game})` lists them"),
        };
        Error::input(format!("{} is not a vertex of `{game}`", value.brief())).help(help)
    })?;
    Ok(index as i64)
}

/// A warning about a piece that is likely a slip, since no pattern could ever match it.
fn strange_piece(game: &Instance, board: &Board) -> Option<Error> {
    let is_change = |expr: &Expr| matches!(&expr.kind, ExprKind::Builtin(builtin, _) if builtin.primitive() == Primitive::Changes);
    let mut others = board
        .pieces()
        .iter()
        .filter(|&&piece| piece != EMPTY && piece != BLOCKED)
        .peekable();
    others.peek().filter(|_| {
        game.rules
            .clauses
            .iter()
            .all(|clause| clause.exprs().any(is_change))
    })?;
    let mentioned = mentioned_pieces(game);
    let piece = others.find(|piece| !mentioned.contains(piece))?;
    Some(
        Error::input(format!(
            "no rule of `{game}` mentions the piece `{piece}`, so it only blocks its cell"
        ))
        .help("check its spelling, as capitals differ; a cell that is meant to be blocked is `#`"),
    )
}

/// The pieces that stand anywhere in a game's rules or parameters, rising.
pub fn mentioned_pieces(game: &Instance) -> Vec<char> {
    let mut exprs: Vec<&Expr> = game
        .rules
        .clauses
        .iter()
        .flat_map(Clause::exprs)
        .chain(&game.rules.requires)
        .collect();
    let (mut values, mut pieces, mut seen) = (
        Vec::from_iter(&game.parameters),
        Vec::new(),
        FxHashSet::default(),
    );
    while !exprs.is_empty() || !values.is_empty() {
        if let Some(expr) = exprs
            .pop()
            .filter(|&expr| seen.insert(std::ptr::from_ref(expr)))
        {
            exprs.extend(expr.children());
            values.extend(if let ExprKind::Constant(value) = &expr.kind {
                Some(value)
            } else {
                None
            });
        }
        match values.pop() {
            Some(Value::Board(board)) => {
                pieces.extend(board.pieces().iter().filter(|&&piece| piece != ANY))
            }
            Some(Value::List(items)) => values.extend(items.iter()),
            Some(Value::Function(function)) if let Function::Defined(code, _) = &**function => {
                exprs.push(&code.body)
            }
            other => values.extend(other.and_then(Value::listed_members).into_iter().flatten()),
        }
    }
    pieces.sort_unstable();
    pieces.dedup();
    pieces
}
