//! The syntax of boards, graphs, coins and a move's words, from the parser's pairs.

use super::ast::*;
use super::expressions::number;
use super::{Builder, Pair, Rule, child, children, optional};
use crate::error::{Error, Result};
use crate::operators::{Direction, FieldKind};
use crate::source::Span;

impl Builder {
    pub(super) fn field_kind(&self, declared: &Pair) -> Result<FieldKind> {
        let Some(word) = optional(declared, Rule::field_kind) else {
            return Ok(FieldKind::Number);
        };
        let kinds = [FieldKind::Board, FieldKind::Set, FieldKind::Graph];
        kinds.into_iter().find(|kind| kind.word().eq_ignore_ascii_case(word.as_str())).ok_or_else(|| {
            Error::input(format!("`{}` is no kind of field", word.as_str()))
                .at(&self.span(&word))
                .help("write `board`, `set` or `graph`; a number needs no word, and a list of numbers is `xs...`")
        })
    }

    /// The patterns at the end of a `change` or a `forbid`, and their direction.
    pub(super) fn patterns(&mut self, pair: &Pair) -> Result<(Vec<Expr>, Direction)> {
        if let Some(words) = optional(pair, Rule::any_direction) {
            return Err(Direction::missing()
                .at(&self.span(&words))
                .label("this could include diagonals"));
        }
        let direction = match (
            optional(pair, Rule::as_drawn),
            optional(pair, Rule::any_way_round),
        ) {
            (Some(_), _) => Direction::AsDrawn,
            (_, Some(_)) => Direction::AnyWayRound,
            _ => Direction::Unsaid,
        };
        Ok((
            self.exprs(&child(pair, Rule::patterns), Rule::term)?,
            direction,
        ))
    }

    /// The number after `from`, which is 1 if it is left out.
    pub(super) fn first_number(&self, pair: &Pair) -> Result<i64> {
        let Some(span) = optional(pair, Rule::number).map(|first| self.span(&first)) else {
            return Ok(1);
        };
        match number(&span)? {
            first @ (0 | 1) => Ok(first),
            _ => Err(Error::input("the numbers start at 0 or at 1")
                .at(&span)
                .help("write `from 0` or `from 1`")),
        }
    }

    pub(super) fn called(&mut self, pair: &Pair) -> Result<Vec<(String, Option<Expr>)>> {
        let piece = |piece: Pair| match piece.as_rule() {
            Rule::prose => Ok((piece.as_str().to_string(), None)),
            _ => Ok((String::new(), Some(self.inner_expr(&piece)?))),
        };
        child(pair, Rule::words).into_inner().map(piece).collect()
    }

    pub(super) fn drawn_graph(&self, pair: &Pair) -> Result<ExprKind> {
        let vertex = |end: Pair| {
            let (span, is_negative) = (self.span(&end), end.as_str().starts_with('-'));
            let digits = Span::new(
                &self.source,
                span.range().start + usize::from(is_negative)..span.range().end,
            );
            match digits.text().starts_with(|c: char| c.is_ascii_digit()) {
                true => number(&digits).map(|size| if is_negative { -size } else { size }),
                false => Err(Error::input("the vertices of a graph to play on are written as whole numbers")
                    .at(&span)
                    .help("number them, as in `graph { 1 -- 2 -- 3 }`; `graph(vertices, edges)` takes any expressions")),
            }
        };
        let trail = |trail: Pair| {
            match (optional(&trail, Rule::arrow), optional(&trail, Rule::comma)) {
            (Some(arrow), _) => Err(Error::input("the edges of a graph to play on have no direction")
                .at(&self.span(&arrow))
                .help("write `1 -- 2`; a token that follows arrows is a game with a name: `graph maze { A -> B }`")),
            (_, Some(comma)) => Err(Error::input("a comma could separate edges, or the ends of several")
                .at(&self.span(&comma))
                .help("write each trail on its own: `graph { 1 -- 2 -- 3; 1 -- 4 }`")),
            _ => {
                    let joints = trail.clone().into_inner().filter(|piece| piece.as_rule() != Rule::end_name);
                    let owners = joints.map(|joint| (joint.as_rule() == Rule::owned_joint).then(|| super::players::player(&joint)));
                    let ends = std::iter::once(None).chain(owners).zip(children(&trail, Rule::end_name));
                    ends.map(|(owner, end)| Ok((owner, vertex(end)?))).collect()
                }
        }
        };
        children(pair, Rule::trail)
            .map(trail)
            .collect::<Result<_>>()
            .map(ExprKind::Graph)
    }
}
