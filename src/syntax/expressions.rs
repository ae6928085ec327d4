//! Expressions from the parser's pairs.

use std::cell::RefCell;
use std::sync::LazyLock;

use pest::pratt_parser::{Assoc, Op, PrattParser};

use super::ast::*;
use super::{Builder, Pair, Rule, child, children, mistakes, optional, too_deep};
use crate::error::{Error, Result, closest};
use crate::limits;
use crate::operators::{Arithmetic, Connective, Property, Relation};
use crate::source::Span;
use crate::theory::Outcome;

use super::players;

static PRECEDENCE: LazyLock<PrattParser<Rule>> = LazyLock::new(|| {
    let left = |rule| Op::infix(rule, Assoc::Left);
    PrattParser::new()
        .op(left(Rule::kw_iff))
        .op(Op::infix(Rule::kw_implies, Assoc::Right))
        .op(left(Rule::kw_or))
        .op(left(Rule::kw_and))
        .op(Op::prefix(Rule::kw_not))
        .op(left(Rule::kw_xor) | left(Rule::circled_plus))
        .op(left(Rule::plus) | left(Rule::minus) | left(Rule::plus_or_minus))
        .op(Op::prefix(Rule::switch))
        .op(left(Rule::times)
            | left(Rule::divide)
            | left(Rule::floor_divide)
            | left(Rule::percent)
            | left(Rule::kw_mod))
        .op(Op::prefix(Rule::negate))
        .op(Op::infix(Rule::power, Assoc::Right))
        .op(Op::postfix(Rule::call) | Op::postfix(Rule::index) | Op::postfix(Rule::field))
});

impl Builder {
    pub(super) fn node(&self, kind: ExprKind, span: Span) -> Result<Expr> {
        let deepest = kind.children().iter().map(|child| child.depth).max();
        let depth = deepest.unwrap_or(0) + 1;
        if depth > limits::EXPRESSION_DEPTH {
            return Err(too_deep(&span));
        }
        Ok(Expr { kind, span, depth })
    }

    pub(super) fn inner_expr(&mut self, pair: &Pair) -> Result<Expr> {
        self.expr(child(pair, Rule::expr))
    }

    pub(super) fn exprs(&mut self, pair: &Pair, rule: Rule) -> Result<Vec<Expr>> {
        children(pair, rule).map(|pair| self.expr(pair)).collect()
    }

    pub(super) fn expr(&mut self, mut pair: Pair) -> Result<Expr> {
        // Most layers of the grammar hold a single child, and add nothing.
        while matches!(
            pair.as_rule(),
            Rule::expr | Rule::comparison | Rule::term | Rule::range | Rule::arithmetic
        ) && pair.clone().into_inner().len() == 1
        {
            pair = pair.into_inner().next().expect("it has one child");
        }
        let span = self.span(&pair);
        self.nested(&span.clone(), |builder| builder.compound(pair, span))
    }

    fn compound(&mut self, pair: Pair, span: Span) -> Result<Expr> {
        let kind = match pair.as_rule() {
            Rule::expr | Rule::arithmetic => return self.operators(pair, &span),
            Rule::comparison => return self.comparison(pair),
            Rule::term => return self.exceptions(&pair),
            Rule::range => {
                let mut bounds = self
                    .exprs(&pair, Rule::arithmetic)?
                    .into_iter()
                    .map(Box::new);
                let step = optional(&pair, Rule::stride)
                    .map(|stride| self.expr(child(&stride, Rule::arithmetic)));
                ExprKind::Range {
                    low: bounds.next().expect("a range has a start"),
                    high: bounds.next(),
                    step: step.transpose()?.map(Box::new),
                }
            }
            Rule::number => match number(&span) {
                Err(error) if error.is_overflow() => ExprKind::BigNumber(
                    big_number(&span).ok_or_else(|| Error::too_many_digits().at(&span))?,
                ),
                number => ExprKind::Number(number?),
            },
            Rule::code => ExprKind::Code,
            Rule::board => ExprKind::Board,
            Rule::drawn_graph => self.drawn_graph(&pair)?,
            Rule::name => ExprKind::Name,
            Rule::star => self.star(&pair)?,
            Rule::ups => players::ups(pair.as_str()),
            Rule::curly if let Some(right) = optional(&pair, Rule::right_side) => {
                self.form(&pair, &right)?
            }
            Rule::infinite => ExprKind::Infinite(Box::new(self.expr(child(&pair, Rule::curly))?)),
            Rule::conditional => {
                let parts = self.exprs(&pair, Rule::expr)?.try_into();
                let [condition, then, otherwise]: [Expr; 3] = parts.expect("`if` has three parts");
                ExprKind::If(Box::new(condition), Box::new(then), Box::new(otherwise))
            }
            Rule::find => {
                let (pattern, source) = self.each(&child(&pair, Rule::each))?;
                ExprKind::Find(pattern, Box::new(source), Box::new(self.inner_expr(&pair)?))
            }
            Rule::round => self.collection(&pair, Bracket::Round)?,
            Rule::square => self.collection(&pair, Bracket::Square)?,
            _ => self.collection(&pair, Bracket::Curly)?,
        };
        self.node(kind, span)
    }

    fn operators(&mut self, pair: Pair, span: &Span) -> Result<Expr> {
        let parts = pair.into_inner();
        if parts.len() > 4 * limits::EXPRESSION_DEPTH {
            return Err(too_deep(span));
        }
        let builder = RefCell::new(self);
        PRECEDENCE
            .map_primary(|primary| builder.borrow_mut().expr(primary))
            .map_prefix(|operator, operand| {
                let (builder, operand) = (builder.borrow(), Box::new(operand?));
                let span = builder.span(&operator).to(&operand.span);
                match operator.as_rule() {
                    Rule::kw_not => builder.node(ExprKind::Not(operand), span),
                    Rule::switch => builder.node(ExprKind::Switch(operand), span),
                    _ => builder.node(ExprKind::Negate(operand), span),
                }
            })
            .map_postfix(|operand, operator| builder.borrow_mut().postfix(operand?, &operator))
            .map_infix(|left, operator, right| {
                let (builder, left, mut right) = (builder.borrow(), left?, right?);
                let span = left.span.to(&right.span);
                if operator.as_rule() == Rule::plus_or_minus {
                    let own = builder.span(&operator).to(&right.span);
                    right = builder.node(ExprKind::Switch(Box::new(right)), own)?;
                }
                let joined = builder.node(infix(operator.as_rule(), left, right), span)?;
                players::check_product(&joined, false).map(|()| joined)
            })
            .parse(parts)
    }

    fn postfix(&mut self, operand: Expr, operator: &Pair) -> Result<Expr> {
        let span = operand.span.to(&self.span(operator));
        let operand = Box::new(operand);
        let kind = match operator.as_rule() {
            Rule::call => ExprKind::Call(operand, self.items(operator, Bracket::Round)?),
            Rule::index => {
                ExprKind::Index(operand, unlabelled(self.items(operator, Bracket::Round)?)?)
            }
            _ => ExprKind::Field(operand, self.name(&child(operator, Rule::name))),
        };
        self.node(kind, span)
    }

    pub(super) fn items(&mut self, pair: &Pair, bracket: Bracket) -> Result<Vec<Item>> {
        let mut items = Vec::new();
        let mut comprehension = None;
        for item in children(pair, Rule::item) {
            let mut value = self.inner_expr(&item)?;
            if let Some(steps) = optional(&item, Rule::steps) {
                let span = value.span.to(&self.span(&steps));
                let kind = ExprKind::Comprehension(bracket, Box::new(value), self.steps(steps)?);
                value = self.node(kind, span.clone())?;
                comprehension = Some(span);
            }
            if !items.is_empty() && value.span.text().ends_with('…') {
                return Err(mistakes::trailing_ellipsis().at(&value.span));
            }
            let label = optional(&item, Rule::label).map(|label| self.name(&label));
            items.push(Item { label, value });
        }
        match comprehension {
            Some(span) if items.iter().filter(|item| item.label.is_none()).count() > 1 => Err(
                Error::input("a comprehension must stand alone in its brackets")
                    .at(&span)
                    .help(
                        "give it brackets of its own, and join lists with `+`: `[0] + [k for k in \
                         S]`",
                    ),
            ),
            _ => Ok(items),
        }
    }

    fn collection(&mut self, pair: &Pair, bracket: Bracket) -> Result<ExprKind> {
        let mut values = unlabelled(self.items(pair, bracket)?)?;
        if values.len() == 1 && optional(&child(pair, Rule::item), Rule::steps).is_some() {
            return Ok(values.remove(0).kind);
        }
        if values.len() == 1 && bracket == Bracket::Round && optional(pair, Rule::comma).is_none() {
            return Ok(ExprKind::Group(Box::new(values.remove(0))));
        }
        Ok(ExprKind::Collection(bracket, values))
    }

    fn exceptions(&mut self, pair: &Pair) -> Result<Expr> {
        let mut sets = self.exprs(pair, Rule::range)?.into_iter();
        let first = sets.next().expect("a term has a first part");
        sets.try_fold(first, |kept, left_out| {
            let span = kept.span.to(&left_out.span);
            self.node(ExprKind::Except(Box::new(kept), Box::new(left_out)), span)
        })
    }

    fn comparison(&mut self, pair: Pair) -> Result<Expr> {
        let span = self.span(&pair);
        let mut parts = pair.into_inner();
        let first = Box::new(self.expr(parts.next().expect("a comparison has a left side"))?);
        let mut rest = Vec::new();
        while let Some(operator) = parts.next() {
            if operator.as_rule() != Rule::is_test {
                let side = self.expr(parts.next().expect("an operator has a right side"))?;
                rest.push((relation(operator.as_rule()), side));
            } else if rest.is_empty() && parts.is_empty() {
                return self.is_test(first, &operator, span);
            } else {
                return Err(Error::input("`is` does not chain with other comparisons")
                    .at(&self.span(&operator))
                    .help("join the tests with `and` or `iff`, or put one in parentheses"));
            }
        }
        check_chain(&first, &rest, &span)?;
        self.node(ExprKind::Compare(first, rest), span)
    }

    fn is_test(&mut self, subject: Box<Expr>, test: &Pair, span: Span) -> Result<Expr> {
        let property = property(&self.span(&child(test, Rule::property)))?;
        let positive = self.node(ExprKind::Is(subject, property), span.clone())?;
        match optional(test, Rule::kw_not) {
            Some(_) => self.node(ExprKind::Not(Box::new(positive)), span),
            None => Ok(positive),
        }
    }
}

pub(super) fn unlabelled(items: Vec<Item>) -> Result<Vec<Expr>> {
    let value = |item: Item| match item.label {
        None => Ok(item.value),
        Some(label) => Err(Error::input("only the arguments of a call can be named")
            .at(&label.span)
            .help("write `self(n - 1, last: 1)` for a position, `{k for k in S if c}` for a set")),
    };
    items.into_iter().map(value).collect()
}

fn check_chain(first: &Expr, rest: &[(Relation, Expr)], span: &Span) -> Result<()> {
    if rest.len() > 1
        && rest
            .iter()
            .any(|(relation, _)| *relation == Relation::Unequal)
    {
        return Err(Error::input("`!=` does not chain")
            .at(span)
            .label("this would not say that all of them differ")
            .help("compare each pair: `a != b and b != c and a != c`"));
    }
    let mut left = first;
    for (relation, right) in rest {
        if let ExprKind::Arithmetic(Arithmetic::Modulo, residue, modulus) = &right.kind
            && matches!(relation, Relation::Equal | Relation::Unequal)
            && residue
                .kind
                .children()
                .iter()
                .all(|inner| matches!(inner.kind, ExprKind::Number(_)))
            && matches!(residue.kind, ExprKind::Number(_) | ExprKind::Negate(_))
            && right.span.text().to_lowercase().contains("mod")
        {
            let sign = if *relation == Relation::Equal {
                "=="
            } else {
                "!="
            };
            let subject = match left.kind {
                ExprKind::Arithmetic(..) => format!("({})", left.span.text()),
                _ => left.span.text().to_string(),
            };
            let (residue, modulus) = (residue.span.text(), modulus.span.text());
            return Err(Error::input("`mod` is an operator here, not a congruence")
                .at(&right.span)
                .label(format!("this is just the remainder of {residue}"))
                .help(format!("write `{subject} mod {modulus} {sign} {residue}`")));
        }
        left = right;
    }
    Ok(())
}

pub(super) fn number(span: &Span) -> Result<i64> {
    let text = span.text().replace('_', "").to_lowercase();
    let digits = text.split('e').next().unwrap_or_default();
    if digits.len() > 1 && digits.starts_with('0') {
        return Err(Error::input("a number cannot have a leading zero")
            .at(span)
            .help("write a thousand as `1000` or `1_000`; a code needs its point, as in `0.07`"));
    }
    super::plain_number(&text).ok_or_else(|| Error::overflow().at(span))
}

/// `None` if it has too many digits.
fn big_number(span: &Span) -> Option<num_bigint::BigInt> {
    let text = span.text().replace('_', "").to_lowercase();
    let (digits, zeros) = text.split_once('e').unwrap_or((&text, "0"));
    let zeros: u32 = zeros.parse().ok()?;
    // A digit has more than three bits.
    (3 * (digits.len() as u64 + u64::from(zeros)) < crate::limits::WHOLE_BITS).then_some(())?;
    crate::whole::checked(
        digits.parse::<num_bigint::BigInt>().ok()? * num_bigint::BigInt::from(10).pow(zeros),
    )
    .ok()
}

fn property(span: &Span) -> Result<Property> {
    const PROPERTIES: [(&str, Property); 6] = [
        ("odd", Property::Odd),
        ("even", Property::Even),
        ("prime", Property::Prime),
        ("square", Property::Square),
        ("infinite", Property::Infinite),
        ("irrational", Property::Irrational),
    ];
    let word = span.text();
    let named = PROPERTIES
        .iter()
        .find(|(name, _)| name.eq_ignore_ascii_case(word));
    let found = named.map(|(_, property)| *property);
    found
        .or(Outcome::from_name(word).map(Property::Outcome))
        .ok_or_else(|| {
            let names = PROPERTIES
                .iter()
                .map(|(name, _)| *name)
                .chain(["P", "N", "D", "L", "R"]);
            let help = match closest(word, names) {
                Some(name) => format!("did you mean `is {name}`?"),
                None => {
                    "`is` takes odd, even, prime, square, infinite, irrational, P, N, D, L or R; \
                         compare values with `==`"
                        .to_string()
                }
            };
            Error::input(format!("`is` cannot test for `{word}`"))
                .at(span)
                .help(help)
        })
}

fn relation(rule: Rule) -> Relation {
    match rule {
        Rule::equal => Relation::Equal,
        Rule::unequal => Relation::Unequal,
        Rule::less => Relation::Less,
        Rule::at_most => Relation::AtMost,
        Rule::greater => Relation::Greater,
        Rule::at_least => Relation::AtLeast,
        Rule::kw_in => Relation::In,
        Rule::not_in => Relation::NotIn,
        _ => Relation::Divides,
    }
}

fn infix(rule: Rule, left: Expr, right: Expr) -> ExprKind {
    let (left, right) = (Box::new(left), Box::new(right));
    let operator = match rule {
        Rule::kw_and => return ExprKind::Logic(Connective::And, left, right),
        Rule::kw_or => return ExprKind::Logic(Connective::Or, left, right),
        Rule::kw_implies => return ExprKind::Logic(Connective::Implies, left, right),
        Rule::kw_iff => return ExprKind::Logic(Connective::Iff, left, right),
        Rule::plus | Rule::plus_or_minus => Arithmetic::Add,
        Rule::minus => Arithmetic::Subtract,
        Rule::times => Arithmetic::Multiply,
        Rule::divide => Arithmetic::Divide,
        Rule::floor_divide => Arithmetic::FloorDivide,
        Rule::percent | Rule::kw_mod => Arithmetic::Modulo,
        Rule::power => Arithmetic::Power,
        Rule::kw_xor => Arithmetic::Xor,
        _ => Arithmetic::CircledPlus,
    };
    ExprKind::Arithmetic(operator, left, right)
}
