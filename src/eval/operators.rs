//! Arithmetic and comparison of values.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, Zero};

use super::{Evaluator, values};
use crate::budget::Budget;
use crate::canonical::Algebra;
use crate::error::{Error, Result};
use crate::ir::{Exact, Game, Giant, Position, Sequence, Set, Value};
use crate::operators::{Arithmetic, Property, Relation};
use crate::whole;

pub fn negate(value: &Value, budget: &Budget) -> Result<Value> {
    match value {
        Value::Canonical(value) => {
            Algebra::with(budget, |algebra| algebra.negate(value)).map(Value::Canonical)
        }
        Value::Position(position) => position.negated(budget).map(Value::from),
        Value::Game(game) if game.nature().is_partizan => Ok(Game {
            members: game
                .members
                .iter()
                .map(|member| member.negative())
                .collect(),
            misere: game.misere,
        }
        .into()),
        Value::Int(number) if let Some(negative) = number.checked_neg() => Ok(Value::Int(negative)),
        _ => Ok(value.exact()?.negate().into()),
    }
}

#[inline]
pub fn arithmetic(
    operator: Arithmetic,
    left: &Value,
    right: &Value,
    budget: &Budget,
) -> Result<Value> {
    if let (Value::Int(a), Value::Int(b)) = (left, right)
        && let Some(result) = whole_arithmetic(operator, *a, *b)
    {
        return Ok(Value::Int(result));
    }
    general(operator, left, right, budget)
}

/// The common case, where it gives a whole number that fits.
#[inline]
pub fn whole_arithmetic(operator: Arithmetic, a: i64, b: i64) -> Option<i64> {
    match operator {
        Arithmetic::Add => a.checked_add(b),
        Arithmetic::Subtract => a.checked_sub(b),
        Arithmetic::Multiply => a.checked_mul(b),
        Arithmetic::Divide => (a.checked_rem(b)? == 0).then(|| a / b),
        Arithmetic::FloorDivide => a.checked_div(b).map(|_| Integer::div_floor(&a, &b)),
        Arithmetic::Modulo => a.checked_rem(b).map(|_| a.mod_floor(&b)),
        Arithmetic::Power => a.checked_pow(u32::try_from(b).ok()?),
        Arithmetic::Xor | Arithmetic::CircledPlus => Some(a ^ b),
    }
}

fn general(operator: Arithmetic, left: &Value, right: &Value, budget: &Budget) -> Result<Value> {
    use Arithmetic::*;
    match (operator, left, right) {
        (Add, Value::List(a), Value::List(b)) => {
            budget.reserve((a.len() + b.len()) * size_of::<Value>())?;
            budget.spend((a.len() + b.len()) as u64)?;
            Ok([&a[..], &b[..]].concat().into())
        }
        (Add, Value::Board(a), Value::Board(b)) => super::boards::joined(a, b, budget),
        (Multiply, Value::Board(board), count) | (Multiply, count, Value::Board(board)) => super::boards::repeated(board, count.int()?, budget),
        (Add, Value::Set(a), Value::Set(b)) => Evaluator::new(budget, None).union(a, b),
        (Add, Value::Set(_), other) | (Add, other, Value::Set(_)) if !other.is_collection() => {
            Err(other.mismatch("a second set").help("`+` unites two sets: write `xs + {v}` for one more member, and `{x + 1 for x in xs}` to shift them all"))
        }
        (Subtract, Value::Set(_), _) => Err(Error::input("`-` does not take members out of a set").help("write `xs except {k}`")),
        (Add, Value::Graph(_), Value::Graph(_)) => Err(Error::input("graphs cannot be added").help("to play on several, give them all to the game, as in `t(G, H)`")),
        (Add, Value::List(_), other) | (Add, other, Value::List(_)) => {
            Err(other.mismatch("a second list").help(
                "`+` joins two lists: write `xs + [v]` for one more item, `sorted(S)` for a set",
            ))
        }
        (Add | CircledPlus, Value::Giant(_), _) | (Add | CircledPlus, _, Value::Giant(_)) => Giant::of(left)?.plus(Giant::of(right)?).map(Value::from),
(Add | CircledPlus | Subtract, Value::Position(_), _) | (Add | CircledPlus | Subtract, _, Value::Position(_)) => {
            let (mut sum, more) = (values::summand(left, right, budget)?, values::summand(right, left, budget)?);
            budget.spend((sum.parts.len() + more.parts.len()) as u64)?;
            budget.reserve(2 * (sum.parts.len() + more.parts.len()) * size_of::<crate::ir::Part>())?;
            sum.add(&if operator == Subtract { more.negated(budget)? } else { more })?;
            Ok(sum.into())
        }
        (
            Add | CircledPlus,
            Value::Game(_) | Value::Family(..),
            Value::Game(_) | Value::Family(..),
        ) => add_games(left.game()?, right.game()?, budget),
        (Multiply, Value::Position(position), count)
        | (Multiply, count, Value::Position(position)) => copies(position, count.plain().int()?, budget),
(_, Value::Canonical(_), _) | (_, _, Value::Canonical(_)) => values::arithmetic(operator, left, right, budget),
(Power, ..) => power(left, right, budget),
_ if left.is_whole() && right.is_whole() => of_wholes(operator, &*left.whole()?, &*right.whole()?, budget),
(Xor | CircledPlus, ..) => nim_sum(left, right),
_ => exact(operator, &left.exact()?, &right.exact()?, budget).map(Value::from),
}
}

fn power(base: &Value, exponent: &Value, budget: &Budget) -> Result<Value> {
    let whole_exponent = exponent
        .whole()
        .map_err(|error| error.help("for a square root write `sqrt(x)`"))?;
    let power = match base.is_whole() && !whole_exponent.is_negative() {
        true => whole::power(&*base.whole()?, &whole_exponent, None, budget).map(Value::from),
        false => base
            .exact()?
            .power(exponent.int()?)
            .and_then(|power| budget.spend(power.steps()).map(|()| power.into())),
    };
    power.map_err(|error| match base {
        // Nobody takes a power of 2 or 10 for a nim-sum.
        Value::Int(0 | 2 | 10) => error,
        _ => error.help("`^` is a power; for the nim-sum write `xor`, and for a remainder put `mod` around the whole calculation"),
    })
}

/// Anything but a power.
fn of_wholes(operator: Arithmetic, a: &BigInt, b: &BigInt, budget: &Budget) -> Result<Value> {
    budget.spend(whole::steps(a) + whole::steps(b))?;
    let result = match operator {
        Arithmetic::Add => a + b,
        Arithmetic::Subtract => a - b,
        Arithmetic::Multiply => whole::product(a, b, budget)?,
        Arithmetic::Xor | Arithmetic::CircledPlus => a ^ b,
        _ if b.is_zero() => return Err(Exact::division_by_zero()),
        _ => {
            budget.spend(whole::steps(a) * whole::steps(b) / 8)?;
            match (operator, a.div_mod_floor(b)) {
                (Arithmetic::Modulo, (_, rest)) => rest,
                (Arithmetic::Divide, (_, rest)) if !rest.is_zero() => {
                    return exact(operator, &a.clone().into(), &b.clone().into(), budget)
                        .map(Value::from);
                }
                (_, (quotient, _)) => quotient,
            }
        }
    };
    whole::checked(result).map(Value::from)
}

fn exact(operator: Arithmetic, a: &Exact, b: &Exact, budget: &Budget) -> Result<Exact> {
    budget.spend(a.steps() + b.steps())?;
    let quotient = || a.multiply(&b.reciprocal()?);
    match operator {
        Arithmetic::Add => a.add(b),
        Arithmetic::Subtract => a.add(&b.negate()),
        Arithmetic::Multiply => a.multiply(b),
        Arithmetic::Divide => quotient(),
        Arithmetic::FloorDivide => Ok(quotient()?.floor()),
        _ => a.add(&b.multiply(&quotient()?.floor())?.negate()),
    }
}

/// Generalised values add too.
fn nim_sum(left: &Value, right: &Value) -> Result<Value> {
    let grundy = |value: &Value| match value {
        Value::Infinite(options) => Ok(crate::theory::Grundy::Infinite(options.to_vec())),
        Value::Bool(_) => Err(value
            .not_a_number("a whole number")
            .help("for \"one but not both\", write `!=`")),
        _ => value.int().map(crate::theory::Grundy::Finite),
    };
    Ok(grundy(left)?.plus(&grundy(right)?).into())
}

fn add_games(a: &Game, b: &Game, budget: &Budget) -> Result<Value> {
    budget.reserve(16 * (a.members.len() + b.members.len()))?;
    if a.misere != b.misere {
        return Err(Position::mixed_play());
    }
    let members = a.members.iter().chain(&b.members).cloned().collect();
    Ok(Game {
        members,
        misere: a.misere,
    }
    .into())
}

fn copies(position: &Position, count: i64, budget: &Budget) -> Result<Value> {
    if let Some(count) = count
        .checked_neg()
        .filter(|&count| count > 0 && position.nature().is_partizan)
    {
        return copies(&position.negated(budget)?, count, budget);
    }
    let count = usize::try_from(count).map_err(|_| {
        Error::input("the number of copies is negative").help("write `3 * p` for p + p + p")
    })?;
    let parts = count.saturating_mul(position.parts.len());
    budget.reserve(parts.saturating_mul(size_of::<crate::ir::Part>()))?;
    if count > 1 && position.parts.iter().any(|part| part.is_pictured) {
        return Err(Position::two_pictures());
    }
    let mut parts = position.parts.iter().cycle().take(parts).cloned().collect();
    crate::ir::cancel_coins(&mut parts);
    Ok(Position { parts, ..*position }.into())
}

pub fn has_property(value: &Value, property: Property) -> Result<bool> {
    if property == Property::Infinite {
        return match value {
            Value::Infinite(_) => Ok(true),
            Value::Set(set) => Ok(set.is_endless()),
            _ => value.exact().map(|_| false),
        };
    }
    if property == Property::Irrational {
        return Ok(!value.exact()?.is_rational());
    }
    if let Value::Big(number) = value {
        return match property {
            Property::Odd | Property::Even => Ok(number.is_odd() == (property == Property::Odd)),
            Property::Prime => Sequence::Primes.contains_whole(number),
            _ => Sequence::Squares.contains_whole(number),
        };
    }
    let number = value.int()?;
    Ok(match property {
        Property::Odd => number % 2 != 0,
        Property::Even => number % 2 == 0,
        Property::Prime => Sequence::Primes.contains(number),
        _ => Sequence::Squares.contains(number),
    })
}

/// The members of a list or a listed set, or one that stands for all of a set of numbers.
fn samples(value: &Value) -> Option<&[Value]> {
    match value {
        Value::List(items) => Some(items),
        Value::Set(set) => match &**set {
            Set::Items(items) => Some(items),
            _ if set.len() == Some(0) => Some(&[]),
            _ => Some(const { &[Value::Int(0)] }),
        },
        _ => None,
    }
}

/// Finds the first place at which two values differ in kind.
fn clash<'v>(a: &'v Value, b: &'v Value) -> Option<(&'v Value, &'v Value)> {
    match (a, b) {
        (Value::List(a), Value::List(b)) => a.iter().zip(b.iter()).find_map(|(a, b)| clash(a, b)),
        (Value::Set(_), Value::Set(_)) => members_clash(a, b),
        _ if a.kind().is_comparable_with(b.kind()) => None,
        _ => Some((a, b)),
    }
}

/// Members may be of mixed kinds, so this looks for one that matches nothing on the other side.
fn members_clash<'v>(a: &'v Value, b: &'v Value) -> Option<(&'v Value, &'v Value)> {
    samples(a)?
        .first()
        .and_then(|member| member_clash(member, b))
}

fn member_clash<'v>(item: &'v Value, collection: &'v Value) -> Option<(&'v Value, &'v Value)> {
    let mut clashes = samples(collection)?
        .iter()
        .map(|member| clash(item, member));
    let first = clashes.next()??;
    clashes.all(|found| found.is_some()).then_some(first)
}

fn comparable(clash: Option<(&Value, &Value)>) -> Result<()> {
    let Some((a, b)) = clash else { return Ok(()) };
    let help = match (a, b) {
        (Value::Position(_), Value::List(_)) | (Value::List(_), Value::Position(_)) => {
            "write the position with its game, as in `nim(1, 1)`"
        }
        (Value::Position(_), Value::Outcome(_)) | (Value::Outcome(_), Value::Position(_)) => {
            "write `p is P`"
        }
        (Value::Position(position), _) | (_, Value::Position(position))
            if position.nature().is_partizan =>
        {
            "its value is `value(p)`; `==` on positions compares their parts"
        }
        (Value::Position(_), _) | (_, Value::Position(_)) => {
            "write a position with its game, as in `nim(3)`; its value is `g(p)`, and a field is \
             `p.n`"
        }
        (Value::Outcome(_), _) | (_, Value::Outcome(_)) => {
            "`P`, `N`, `D`, `L` and `R` are outcomes; a pile is `n`"
        }
        _ => "only values of one kind can be compared",
    };
    let message = format!("cannot compare {} with {}", a.kind(), b.kind());
    Err(Error::input(message).help(help))
}

impl Evaluator<'_> {
    #[inline]
    pub fn relates(&mut self, relation: Relation, left: &Value, right: &Value) -> Result<bool> {
        let order = || match (left, right) {
            (Value::Int(a), Value::Int(b)) => Ok(a.cmp(b)),
            _ => Ok::<_, Error>(left.exact()?.compare(&right.exact()?)),
        };
        let is_order = matches!(
            relation,
            Relation::Less | Relation::AtMost | Relation::Greater | Relation::AtLeast
        );
        Ok(match relation {
            _ if is_order && (values::is_no_number(left) || values::is_no_number(right)) => {
                self.orders(relation, left, right)?
            }
            _ if is_order && matches!((left, right), (Value::Position(_), Value::Position(_))) => {
                return Err(Error::input("positions have no order of their own")
                    .help("compare their values: `value(p) < value(q)`"));
            }
            Relation::Less => order()?.is_lt(),
            Relation::AtMost => order()?.is_le(),
            Relation::Greater => order()?.is_gt(),
            Relation::AtLeast => order()?.is_ge(),
            Relation::Equal => self.equal(left, right)?,
            Relation::Unequal => !self.equal(left, right)?,
            Relation::In => self.is_member(left, right)?,
            Relation::NotIn => !self.is_member(left, right)?,
            Relation::Divides
                if matches!((left, right), (Value::Big(_), _) | (_, Value::Big(_))) =>
            {
                right
                    .plain()
                    .whole()?
                    .is_multiple_of(&*left.plain().whole()?)
            }
            Relation::Divides => match (left.plain().int()?, right.plain().int()?) {
                (0, multiple) => multiple == 0,
                (divisor, multiple) => multiple.wrapping_rem(divisor) == 0,
            },
        })
    }

    fn equal(&mut self, left: &Value, right: &Value) -> Result<bool> {
        match (left, right) {
            (Value::Int(a), Value::Int(b)) => Ok(a == b),
            (Value::List(items), Value::Set(_)) => {
                self.equal(&Set::of(items.to_vec()).into(), right)
            }
            (Value::Set(_), Value::List(_)) => self.equal(right, left),
            (Value::Set(a), Value::Set(b))
                if (a.len().is_none() || b.len().is_none()) && left != right =>
            {
                comparable(clash(left, right))?;
                // An "endless" set may turn out finite, so sizes settle nothing.
                Ok(self.items(left)? == self.items(right)?)
            }
            _ => comparable(clash(left, right)).map(|()| left == right),
        }
    }

    fn is_member(&mut self, item: &Value, collection: &Value) -> Result<bool> {
        comparable(member_clash(item, collection))?;
        match collection {
            Value::List(items) => self
                .budget
                .spend(items.len() as u64)
                .map(|()| items.contains(item)),
            Value::Set(set) => self.contains(set, item),
            _ => Err(collection
                .mismatch("a set or a list")
                .help("write a set in braces: `n in {1, 2}`")),
        }
    }
}
