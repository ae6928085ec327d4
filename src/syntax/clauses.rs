//! A game's clauses from the parser's pairs.

use super::ast::*;
use super::{Builder, Pair, Rule, child, children, optional};
use crate::error::{Error, Result};
use crate::operators::Sizes;

impl Builder {
    pub(super) fn block(&mut self, pair: Pair) -> Result<Vec<Clause>> {
        let is_clause = |pair: &Pair| {
            !matches!(
                pair.as_rule(),
                Rule::separator | Rule::open_block | Rule::close_block
            )
        };
        let clauses = pair.into_inner().filter(is_clause);
        clauses.map(|pair| self.clause(pair)).collect()
    }

    pub(super) fn clause(&mut self, pair: Pair) -> Result<Clause> {
        let span = self.span(&pair);
        let kind = match pair.as_rule() {
            Rule::moves => self.moves(&pair)?,
            Rule::branch => self.nested(&span, |builder| builder.branch(&pair))?,
            Rule::definition => ClauseKind::Let(self.definition(&pair)?),
            Rule::require => ClauseKind::Require(self.inner_expr(&pair)?),
            Rule::end => ClauseKind::End(self.inner_expr(&pair)?),
            Rule::ending => self.ending(&pair)?,
            Rule::owned => self.nested(&span, |builder| builder.owned(&pair))?,
            Rule::claim => ClauseKind::Claim(self.inner_expr(&pair)?),
            Rule::misere => ClauseKind::Misere,
            Rule::forbid => self
                .patterns(&pair)
                .map(|(patterns, direction)| ClauseKind::Forbid(patterns, direction))?,
            Rule::coins => ClauseKind::Coins(self.first_number(&pair)?),
            Rule::picture => {
                ClauseKind::Picture(self.inner_expr(&pair)?, self.first_number(&pair)?)
            }
            Rule::start => {
                let values = self.exprs(&pair, Rule::expr)?.into_iter();
                ClauseKind::Start(values.map(|value| Item { label: None, value }).collect())
            }
            _ => {
                let word = self.span(&child(&pair, Rule::kw_ending));
                let condition = self.span(&child(&pair, Rule::expr)).one_line();
                return Err(
                    Error::input(format!("`{} if` does not say who", word.text()))
                        .at(&word)
                        .label("the player to move, or the one who just moved?")
                        .help(format!(
                            "`mover wins if {condition}` or `mover loses if {condition}` speaks of the player whose turn it then is\n\
                             `left wins if`, `right wins if` and `draw if` hold whoever's turn it is\n\
                             `end if {condition}` makes whoever arrives there win, and keeps Grundy values\n\
                             `require` forbids a position altogether"
)),
                );
            }
        };
        Ok(Clause { kind, span })
    }

    fn branch(&mut self, pair: &Pair) -> Result<ClauseKind> {
        let mut blocks = children(pair, Rule::block);
        let then = self.block(blocks.next().expect("a branch has a block"))?;
        let otherwise = match (blocks.next(), optional(pair, Rule::branch)) {
            (Some(block), _) => self.block(block)?,
            (None, Some(branch)) => vec![self.clause(branch)?],
            (None, None) => Vec::new(),
        };
        Ok(ClauseKind::Branch {
            condition: self.inner_expr(pair)?,
            then,
            otherwise,
        })
    }

    fn moves(&mut self, pair: &Pair) -> Result<ClauseKind> {
        let take = optional(pair, Rule::take);
        let mut splits = take
            .iter()
            .flat_map(|take| children(take, Rule::split))
            .chain(children(pair, Rule::split));
        let split = splits.next().map(|split| self.split(&split)).transpose()?;
        let misplaced = || Error::input("`then split` can only follow a `take`, once");
        if let Some(second) = splits.next() {
            return Err(misplaced().at(&self.span(&second)));
        }
        let action = match (&take, optional(pair, Rule::move_to), split) {
            (Some(take), _, split) => Action::Take(self.legs(take)?, split),
            (_, _, split) if let Some(change) = optional(pair, Rule::change) => {
                split.map_or(Ok(()), |split| Err(misplaced().at(&split.span)))?;
                let (patterns, direction) = self.patterns(&change)?;
                Action::Change(self.expr(child(&change, Rule::term))?, patterns, direction)
            }
            (_, Some(_), Some(split)) => return Err(misplaced().at(&split.span)),
            (_, Some(targets), None) => Action::MoveTo(self.targets(&targets)?),
            (_, _, split) => Action::Split(split.expect("a move is one of the three")),
        };
        let steps = optional(pair, Rule::steps).map(|steps| self.steps(steps));
        Ok(ClauseKind::Move {
            first: optional(pair, Rule::kw_first).is_some(),
            action,
            steps: steps.transpose()?.unwrap_or_default(),
            called: optional(pair, Rule::called)
                .map(|called| self.called(&called))
                .transpose()?,
        })
    }

    fn targets(&mut self, pair: &Pair) -> Result<Vec<Expr>> {
        let inner: Vec<Pair> = pair.clone().into_inner().collect();
        let bare_comma = inner
            .windows(2)
            .find(|two| two[0].as_rule() == Rule::comma && two[1].as_rule() == Rule::term);
        if let Some(two) = bare_comma {
            return Err(
                Error::input("a comma between targets could mean several things")
                    .at(&self.span(&two[0]))
                    .help(
                        "`move to a or b` is a choice\n`move to self(a, b)` leaves two \
                         piles\n`move to (a, b)` sets the fields of a game that has two",
                    ),
            );
        }
        self.exprs(pair, Rule::term)
    }

    fn split(&mut self, pair: &Pair) -> Result<Split> {
        let sizes = match (
            optional(pair, Rule::kw_equal),
            optional(pair, Rule::kw_unequal),
        ) {
            (Some(_), _) => Sizes::Equal,
            (_, Some(_)) => Sizes::Unequal,
            _ => Sizes::Any,
        };
        Ok(Split {
            counts: self.amounts(&child(pair, Rule::counts))?,
            sizes,
            span: self.span(pair),
        })
    }

    fn amounts(&mut self, pair: &Pair) -> Result<Vec<Expr>> {
        let amounts = self.exprs(pair, Rule::term)?;
        for two in amounts.windows(2) {
            if let ExprKind::Except(_, left_out) = &two[0].kind {
                let (left_out, next) = (left_out.span.text(), two[1].span.text());
                return Err(
                    Error::input(format!("is `{next}` allowed, or also left out?"))
                        .at(&two[1].span)
                        .label("this follows an `except`")
                        .help(format!(
                            "to leave out both, use braces: `except {{{left_out}, {next}}}`\nto \
                             allow it, write it before the amount that has the `except`"
                        )),
                );
            }
            if let ExprKind::Range {
                high: None,
                step: None,
                ..
            } = &two[1].kind
                && two[1].span.text().ends_with('…')
            {
                return Err(super::mistakes::trailing_ellipsis().at(&two[1].span));
            }
        }
        Ok(amounts)
    }

    fn legs(&mut self, take: &Pair) -> Result<Vec<Leg>> {
        let mut sources = children(take, Rule::source);
        let mut legs = Vec::new();
        for amounts in children(take, Rule::amounts) {
            let mut leg = Leg {
                amounts: self.amounts(&amounts)?,
                nouns: children(&amounts, Rule::noun)
                    .map(|noun| self.name(&noun))
                    .collect(),
                piles: Vec::new(),
                from_each: false,
                onto: None,
            };
            if let Some(source) = sources.next() {
                self.source_piles(&source, optional(take, Rule::kw_and).is_some(), &mut leg)?;
            }
            legs.push(leg);
        }
        Ok(legs)
    }

    fn source_piles(&mut self, source: &Pair, several_legs: bool, leg: &mut Leg) -> Result<()> {
        let has = |rule| optional(source, rule).is_some();
        leg.from_each = has(Rule::kw_and);
        if has(Rule::kw_or) && (leg.from_each || several_legs) {
            return Err(
                Error::input("this mixes `and` with `or`, which can be read in two ways")
                    .at(&self.span(source))
                    .help("write one `take` for each choice: `take 1 from x and y; take 1 from z`"),
            );
        }
        if has(Rule::comma) && !leg.from_each && !has(Rule::kw_or) {
            return Err(
                Error::input("a comma between piles could mean `and` or `or`")
                    .at(&self.span(source))
                    .help("write `from x or y` for one of them, `from x and y` for both"),
            );
        }
        for pile in children(source, Rule::pile) {
            leg.piles.push(Pile {
                name: self.name(&child(&pile, Rule::name)),
                index: self.exprs(&pile, Rule::expr)?.pop(),
            });
        }
        if has(Rule::kw_onto) {
            leg.onto = leg.piles.pop();
        }
        Ok(())
    }

    pub(super) fn steps(&mut self, pair: Pair) -> Result<Vec<Step>> {
        let span = self.span(&pair);
        let mut steps = Vec::new();
        for step in pair.into_inner() {
            match step.as_rule() {
                Rule::each => {
                    let (pattern, source) = self.each(&step)?;
                    steps.push(Step::For(pattern, source));
                }
                Rule::guard => steps.push(Step::If(self.inner_expr(&step)?)),
                _ => {}
            }
        }
        if steps.len() > crate::limits::EXPRESSION_DEPTH {
            return Err(super::too_deep(&span));
        }
        Ok(steps)
    }

    pub(super) fn each(&mut self, pair: &Pair) -> Result<(Pattern, Expr)> {
        let pattern = self.pattern(&child(pair, Rule::pattern));
        Ok((pattern, self.expr(child(pair, Rule::term))?))
    }

    fn pattern(&self, pair: &Pair) -> Pattern {
        if let Some(name) = optional(pair, Rule::name) {
            return Pattern::Name(self.name(&name));
        }
        let parts = children(pair, Rule::pattern).map(|part| self.pattern(&part));
        Pattern::List(parts.collect(), self.span(pair))
    }
}
