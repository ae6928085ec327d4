//! The built-in functions of numbers and games.

use num_integer::Integer;

use super::Evaluator;
use super::operators::negate;
use crate::error::{Error, Result};
use crate::ir::{Builtin, Game, Part, Position, Sequence, Set, Value};

fn at_least(least: i64, value: &Value, builtin: Builtin) -> Result<i64> {
    match value.int()? {
        number if number >= least => Ok(number),
        number => Err(Error::input(format!(
            "`{}` needs a number that is at least {least}, but was given {number}",
            builtin.signature().name()
        ))
        .help("guard it with an `if`")),
    }
}

fn fitting(number: Option<impl TryInto<i64>>) -> Result<Value> {
    let whole = number.and_then(|number| number.try_into().ok());
    whole.map(Value::Int).ok_or_else(Error::overflow)
}

impl Evaluator<'_> {
    /// Calls a built-in function whose arguments have been counted already.
    pub fn apply(
        &mut self,
        builtin: Builtin,
        values: &[Value],
        named: Option<Value>,
    ) -> Result<Value> {
        let natural = |index: usize| at_least(0, &values[index], builtin);
        Ok(match builtin {
            Builtin::Fold(fold) => return self.fold(fold, values, named),
            Builtin::Abs if values[0] < Value::Int(0) => negate(&values[0])?,
            Builtin::Abs => values[0].exact()?.into(),
            Builtin::Floor => Value::Int(values[0].floor()?),
            Builtin::Ceil => Value::Int(values[0].ceil()?),
            Builtin::Sqrt => self
                .budget
                .spend(64)
                .and_then(|()| values[0].exact()?.sqrt())?
                .into(),
            Builtin::Gcd => {
                let sizes = self.numbers(values)?.into_iter().map(i64::unsigned_abs);
                fitting(Some(sizes.fold(0, |a, b| a.gcd(&b))))?
            }
            Builtin::Lcm => {
                let mut sizes = self.numbers(values)?.into_iter().map(i64::unsigned_abs);
                fitting(sizes.try_fold(1u64, |a, b| (a / a.gcd(&b).max(1)).checked_mul(b)))?
            }
            Builtin::Isqrt => Value::Int(natural(0)?.isqrt()),
            Builtin::Ilog2 => Value::Int(at_least(1, &values[0], builtin)?.ilog2().into()),
            Builtin::Popcount => Value::Int(natural(0)?.count_ones().into()),
            Builtin::Bitand => Value::Int(values[0].int()? & values[1].int()?),
            Builtin::Bitor => Value::Int(values[0].int()? | values[1].int()?),
            Builtin::Fib => {
                let pair = (0..natural(0)?)
                    .try_fold((0u64, 1u64), |(a, b), _| Some((b, a.checked_add(b)?)));
                fitting(pair.map(|(a, _)| a))?
            }
            Builtin::Nimmul => fitting(Some(nim_product(
                natural(0)? as u64,
                natural(1)? as u64,
                64,
            )))?,
            Builtin::Divisors => self.divisors(natural(0)?)?,
            Builtin::Digits => {
                let base = named.as_ref().or(values.get(1));
                let base = base.map_or(Ok(10), |base| at_least(2, base, builtin))?;
                let rests = std::iter::successors(Some(natural(0)?), |rest| {
                    Some(rest / base).filter(|&r| r > 0)
                });
                let mut digits: Vec<Value> = rests.map(|rest| Value::Int(rest % base)).collect();
                digits.reverse();
                digits.into()
            }
            Builtin::Powers => {
                Set::Sequence(Sequence::Powers(at_least(2, &values[0], builtin)?)).into()
            }
            Builtin::Mex => {
                let mut numbers = self.numbers(values)?;
                numbers.sort_unstable();
                Value::Int(
                    numbers
                        .into_iter()
                        .fold(0, |least, number| least + i64::from(number == least)),
                )
            }
            Builtin::Parts => {
                let Value::Position(position) = &values[0] else {
                    return Err(values[0].mismatch("a position"));
                };
                let parts = position
                    .parts
                    .iter()
                    .map(|part| Position::single(part.clone(), position.misere).into());
                parts.collect::<Vec<Value>>().into()
            }
            Builtin::Vertices => vertices(values[0].game()?)?,
            Builtin::Misere => values[0].misere()?,
            Builtin::Period => Value::Int(self.host()?.periodicity(values[0].game()?)?.period),
            Builtin::Preperiod => {
                Value::Int(self.host()?.periodicity(values[0].game()?)?.preperiod)
            }
            Builtin::Saltus => Value::Int(self.host()?.periodicity(values[0].game()?)?.saltus),
            _ => self.list_function(builtin, values)?,
        })
    }

    /// Several numbers, or one collection of them.
    fn numbers(&mut self, values: &[Value]) -> Result<Vec<i64>> {
        match values {
            [only] if only.is_collection() => self.whole_numbers(only),
            _ => values.iter().map(Value::int).collect(),
        }
    }

    fn divisors(&mut self, n: i64) -> Result<Value> {
        let (mut divisors, mut tried) = (Vec::new(), 3);
        super::list_divisors(n, &mut divisors, |rest| {
            super::trial_factor(rest, &mut tried, self.budget)
        })?;
        self.budget.spend(8 * divisors.len() as u64)?;
        divisors.sort_unstable();
        Ok(Set::Items(divisors.into_iter().map(Value::Int).collect()).into())
    }
}

/// Multiplies nimbers of `bits` bits, by halves, as in Karatsuba's method.
fn nim_product(a: u64, b: u64, bits: u32) -> u64 {
    if a < 2 || b < 2 {
        return a * b;
    }
    let half = bits / 2;
    let low = |x: u64| x & ((1 << half) - 1);
    let lows = nim_product(low(a), low(b), half);
    let highs = nim_product(a >> half, b >> half, half);
    let mixed = nim_product(low(a) ^ a >> half, low(b) ^ b >> half, half);
    (mixed ^ lows) << half ^ lows ^ nim_product(highs, 1 << (half - 1), half)
}

fn vertices(game: &Game) -> Result<Value> {
    let Some(graph) = game.graph() else {
        return Err(Error::input(format!("`{game}` is not a graph"))
            .help("`positions(p)` lists what a position of any game can reach"));
    };
    let part = |index| Part::new(&game.members[0], &[index as i64]);
    let positions =
        (0..graph.vertices.len()).map(|index| Position::single(part(index), game.misere).into());
    Ok(positions.collect::<Vec<Value>>().into())
}
