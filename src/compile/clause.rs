//! `take`, `split` and `move to`, and the ways of writing them that would mislead.

use super::Compiler;
use super::sugar::{Action, Leg, Pile, Split};
use crate::error::{Error, Result, closest};
use crate::ir::{Declared, Expr, ExprKind, Rules, Value, joined};
use crate::operators::{Arithmetic, FieldKind};
use crate::source::Span;
use crate::syntax::ast::{self, ExprKind as Syntax};

impl Compiler<'_> {
    pub(super) fn action(
        &mut self,
        action: &ast::Action,
        span: &Span,
        rules: &Rules,
    ) -> Result<Action> {
        Ok(match action {
            ast::Action::Change(from, to, direction) => {
                self.change(from, to, *direction, span, rules)?
            }
            ast::Action::Split(split) => Action::Split(self.split(split, 2, rules)?),
            ast::Action::MoveTo(targets) => Action::MoveTo(
                targets
                    .iter()
                    .map(|target| self.target(target))
                    .collect::<Result<_>>()?,
            ),
            ast::Action::Take(legs, split) => {
                let split = split
                    .as_ref()
                    .map(|split| self.split(split, 0, rules))
                    .transpose()?;
                if legs.len() > 1 {
                    self.unless_last(
                        Error::input(
                            "with an amount for each pile, it is not clear which one `last` is",
                        )
                        .at(span)
                        .help("say it: `move to self(x - k, y - 2*k, last: k)`"),
                    );
                }
                Action::Take(
                    legs.iter()
                        .map(|leg| self.leg(leg, span, rules))
                        .collect::<Result<_>>()?,
                    split,
                )
            }
        })
    }

    pub(super) fn unless_last(&mut self, error: Error) {
        self.context().needs_no_last.push(error);
    }

    fn target(&mut self, target: &ast::Expr) -> Result<Expr> {
        let compiled = self.number(target)?;
        let may_be_position = |expr: &ast::Expr| match &expr.kind {
            Syntax::Call(..) => true,
            Syntax::Collection(_, items) => items.is_empty(),
            Syntax::Name => {
                expr.span.text() != "n" && !expr.span.text().eq_ignore_ascii_case("last")
            }
            _ => false,
        };
        if !target.contains(&may_be_position) {
            self.unless_last(Error::missing_last().at(&target.span));
        }
        Ok(compiled)
    }

    fn split(&mut self, split: &ast::Split, fewest: i64, rules: &Rules) -> Result<Split> {
        if !rules.is_one_pile() || rules.has_objects() {
            return Err(Error::input("only a game with one pile can split")
                .at(&split.span)
                .help(
                    "describe one pile, and write several as a sum: `G(3, 4)`; or use `move to \
                     self(…) + self(…)`",
                ));
        }
        self.unless_last(
            Error::input(
                "a game that uses the previous move cannot `split`: the new piles would have no \
                 `last`",
            )
            .at(&split.span)
            .help(
                "say what each gets: `move to self(a, last: 1) + self(n - a, last: 1) for a in \
                 1..n-1`",
            ),
        );
        for count in split.counts.iter().flat_map(written_numbers) {
            check_dash(count)?;
            if matches!(count.kind, Syntax::Number(number) if number < fewest)
                || count.span.text().starts_with(MINUS)
            {
                return Err(
                    Error::input(format!("this split must leave at least {fewest} piles"))
                        .at(&count.span)
                        .help("to remove some first, write `take 1 then split into 0..2`"),
                );
            }
        }
        let counts = split
            .counts
            .iter()
            .map(|count| self.number(count))
            .collect::<Result<_>>()?;
        Ok(Split {
            counts,
            sizes: split.sizes,
        })
    }

    fn leg(&mut self, leg: &ast::Leg, span: &Span, rules: &Rules) -> Result<Leg> {
        if let Some(noun) = leg.nouns.iter().find(|noun| self.is_users(&noun.text)) {
            return Err(Error::input(format!(
                "`{}` is a name of yours, so it cannot just say what is taken",
                noun.text
            ))
            .at(&noun.span)
            .help(format!(
                "leave it out; for a multiple, write `2 * {0}`; for a pile, `from {0}`",
                noun.text
            )));
        }
        let amounts = leg
            .amounts
            .iter()
            .map(|amount| self.amount(amount))
            .collect::<Result<_>>()?;
        let mut piles: Vec<Pile> = leg
            .piles
            .iter()
            .map(|pile| self.pile(pile, rules))
            .collect::<Result<_>>()?;
        if piles.is_empty() {
            piles.push(match &rules.fields[..] {
                [only] if only.takes_rest => Pile::AnyItem,
                [only] if only.kind != FieldKind::Number => return Err(not_a_pile(only).at(span)),
                [_] => Pile::Field(0),
                fields => {
                    let names = || fields.iter().map(|field| &field.name);
                    return Err(Error::input(
                        "this game has several piles, so `take` needs `from`",
                    )
                    .at(span)
                    .help(format!(
                        "add `from {}` for any one of them, or `from {}` for the same amount from \
                         each",
                        joined(names(), " or "),
                        joined(names(), " and ")
                    )));
                }
            });
        }
        let sources = match leg.from_each {
            true => piles.into_iter().map(|pile| vec![pile]).collect(),
            false => vec![piles],
        };
        let onto = leg
            .onto
            .as_ref()
            .map(|pile| self.pile(pile, rules))
            .transpose()?;
        Ok(Leg {
            amounts,
            sources,
            onto,
        })
    }

    fn amount(&mut self, amount: &ast::Expr) -> Result<Expr> {
        // In `take 2.. stones`, the noun has been read as the end of the range.
        if let Syntax::Range {
            low,
            high: Some(high),
            step,
        } = &amount.kind
            && high
                .as_name()
                .is_some_and(|word| !self.is_users(word) && crate::syntax::is_noun(word))
            && high.span.source.text[..high.span.range().start].ends_with(' ')
        {
            let kind = Syntax::Range {
                low: low.clone(),
                high: None,
                step: step.clone(),
            };
            return self.amount(&ast::Expr {
                kind,
                ..amount.clone()
            });
        }
        if amount
            .as_name()
            .is_some_and(|name| name.eq_ignore_ascii_case("all") && !self.is_users(name))
        {
            return Err(Error::input("`all` is not an amount")
                .at(&amount.span)
                .help("`take n` takes the whole pile, and `take any` any part of it"));
        }
        if let Syntax::Arithmetic(Arithmetic::Power, base, exponent) = &amount.kind
            && base.as_name() == Some("n")
            && matches!(exponent.kind, Syntax::Number(2..))
            && matches!(&self.locals[..], [only] if only.name == "n")
        {
            self.warnings.push(
                Error::input("`n` is the pile, so this is more than the pile holds")
                    .at(&amount.span)
                    .help(
                        "for any square write `take squares`; for any cube, `take k^3 for k in \
                         1..`",
                    ),
            );
        }
        for number in written_numbers(amount) {
            check_dash(number)?;
            let is_zero = matches!(number.kind, Syntax::Number(0));
            let starts_range = |expr: &ast::Expr| match &expr.kind {
                Syntax::Range { low, .. } => std::ptr::eq(&**low, number),
                _ => false,
            };
            if is_zero && amount.contains(&starts_range) {
                self.warnings.push(
                    Error::input("taking 0 is never a move, so it is skipped")
                        .at(&number.span)
                        .help("start the range higher; if a player may pass, add `move to n`"),
                );
            } else if is_zero {
                return Err(Error::input("a move takes at least 1")
                    .at(&number.span)
                    .help("if a player may pass, write `move to n`"));
            } else if number.span.text().starts_with(MINUS) {
                return Err(Error::input("an amount cannot be negative")
                    .at(&number.span)
                    .help(
                        "to add to a pile write `move to n + 1`; to shift between piles, `take 1 \
                         from x onto y`",
                    ));
            }
        }
        let compiled = self.number(amount)?;
        match &compiled.kind {
            ExprKind::Constant(
                value @ (Value::Game(_) | Value::Family(..) | Value::Position(_) | Value::Bool(_)),
            ) => Err(value.not_a_number("a whole number").at(&amount.span)),
            _ => Ok(compiled),
        }
    }

    fn pile(&mut self, pile: &ast::Pile, rules: &Rules) -> Result<Pile> {
        let name = &pile.name.text;
        let slot = self
            .locals
            .iter()
            .rfind(|local| local.name == *name)
            .map(|local| local.slot);
        let Some(index) = rules
            .fields
            .iter()
            .position(|field| Some(field.slot) == slot)
        else {
            let names = || rules.fields.iter().map(|field| field.name.as_str());
            let help = match closest(name, names()).filter(|meant| meant != name) {
                _ if let Some(habit) = crate::syntax::habit_for_name(name) => habit.to_string(),
                Some(meant) => format!("did you mean `{meant}`?"),
                None => format!(
                    "after `from` or `onto`, name a field that no `let` or `for` hides: {}",
                    joined(names(), ", ")
                ),
            };
            return Err(Error::input(format!("`{name}` is not a pile of this game"))
                .at(&pile.name.span)
                .help(help));
        };
        match (&pile.index, rules.fields[index].takes_rest) {
            _ if rules.fields[index].kind != FieldKind::Number => {
                Err(not_a_pile(&rules.fields[index]).at(&pile.name.span))
            }
            (None, false) => Ok(Pile::Field(index)),
            (None, true) => Ok(Pile::AnyItem),
            (Some(item), true) => Ok(Pile::Item(self.number(item)?)),
            (Some(item), false) => Err(Error::input(format!("`{name}` is one pile, not a list"))
                .at(&item.span)
                .help(format!("for a list of piles, declare it as `{name}...`"))),
        }
    }
}

fn not_a_pile(field: &Declared) -> Error {
    let name = &field.name;
    Error::input(format!(
        "`{name}` is a {}, and `take` needs a pile",
        field.kind.word()
    ))
    .help(match field.kind {
        FieldKind::Board => {
            "say what happens to its cells, as in `change \".\" to \"x\"`".to_string()
        }
        FieldKind::Set => {
            format!("to take a member, write `move to {name} except k for k in {name}`")
        }
        _ => {
            format!("to take a vertex, write `move to delete({name}, v) for v in vertices({name})`")
        }
    })
}

/// `1-3` is a range on a homework sheet, and here a number below 0, which would be skipped.
pub(super) fn check_dash(amount: &ast::Expr) -> Result<()> {
    match &amount.kind {
        Syntax::Arithmetic(Arithmetic::Subtract, low, high)
            if let (Syntax::Number(low), Syntax::Number(high)) = (&low.kind, &high.kind)
                && low < high =>
        {
            Err(Error::input(format!(
                "`{}` is a subtraction, not a range",
                amount.span.text()
            ))
            .at(&amount.span)
            .help(format!("write `{low}..{high}`")))
        }
        _ => Ok(()),
    }
}

const MINUS: [char; 3] = ['-', '−', '–'];

/// The amounts that are written out, with the start of each range.
fn written_numbers(amounts: &ast::Expr) -> Vec<&ast::Expr> {
    match &amounts.kind {
        Syntax::Collection(_, items) => items.iter().flat_map(written_numbers).collect(),
        Syntax::Range { low, .. } => vec![low],
        Syntax::Group(inner) => written_numbers(inner),
        Syntax::Except(..) => Vec::new(),
        _ => vec![amounts],
    }
}
