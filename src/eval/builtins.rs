//! Every built-in function, as one row and one function.
//!
//! A name is part of the key of saved tables, so none may change.

use std::ops::RangeInclusive;

use num_bigint::BigInt;

use super::residues::Modulus;
use super::{Evaluator, arrangements, boards, counted, functions, graphs, lists, values};
use crate::error::{Error, Result};
use crate::ir::{Builtin, Fold, Gives, Primitive, Question, Signature, Value, ValueFunction};

/// A call whose arguments have been counted and evaluated.
pub struct Call<'c> {
    pub builtin: Builtin,
    pub values: &'c [Value],
    pub named: Option<Value>,
    /// If there is one, any result with the right remainder will do.
    pub modulus: Option<&'c Modulus>,
}

type Implementation = fn(&mut Evaluator, &Call) -> Result<Value>;

struct Row(Signature, Implementation);

const MANY: usize = usize::MAX;

const fn row(
    usage: &'static str,
    arity: RangeInclusive<usize>,
    gives: Gives,
    primitive: Primitive,
    implementation: Implementation,
) -> Row {
    Row(
        Signature {
            usage,
            arity,
            named: None,
            gives,
            primitive,
        },
        implementation,
    )
}

const fn fold(usage: &'static str, arity: RangeInclusive<usize>, fold: Fold) -> Row {
    row(
        usage,
        arity,
        Gives::Anything,
        Primitive::Fold(fold),
        functions::fold,
    )
}

const fn ask(usage: &'static str, question: Question) -> Row {
    row(
        usage,
        0..=MANY,
        Gives::Anything,
        Primitive::Ask(question),
        |_, _| unreachable!("a question's arguments are piles, so `Evaluator::call` takes it"),
    )
}

const fn naming(name: &'static str, mut row: Row) -> Row {
    row.0.named = Some(name);
    row
}

#[rustfmt::skip]
static ROWS: &[Row] = {
    use {Gives::*, Primitive::*};
    use crate::ir::Fold::*;
    &[
        row("abs(x)", 1..=1, Anything, Abs, functions::abs),
        row("floor(x)", 1..=1, Anything, Floor, |_, call| Ok(call.values[0].exact()?.floor().into())),
        row("ceil(x)", 1..=1, Anything, Ceil, |_, call| Ok(call.values[0].exact()?.ceil().into())),
        row("frac(x)", 1..=1, Anything, Frac, functions::frac),
        row("sqrt(x)", 1..=1, Anything, Sqrt, functions::sqrt),
        row("gcd(a, b)", 1..=MANY, Natural, Gcd, functions::gcd),
        row("lcm(a, b)", 1..=MANY, Natural, Opaque, functions::lcm),
        row("isqrt(n)", 1..=1, Natural, Isqrt, functions::isqrt),
        row("ilog2(n)", 1..=1, Natural, Ilog2, |_, call| fitting(call.whole_from(1, 0)?.bits() - 1)),
        row("popcount(n)", 1..=1, Natural, Popcount, functions::popcount),
        row("bitand(a, b)", 2..=2, Anything, Bitand, |_, call| Ok((call.whole(0)? & call.whole(1)?).into())),
        row("bitor(a, b)", 2..=2, Anything, Bitor, |_, call| Ok((call.whole(0)? | call.whole(1)?).into())),
        row("fib(n)", 1..=1, Natural, Fib, functions::fib),
        row("factorial(n)", 1..=1, Natural, Factorial, functions::factorial),
        row("binomial(n, k)", 2..=2, Natural, Binomial, functions::binomial),
        row("nimmul(a, b)", 2..=2, Natural, Opaque, functions::nimmul),
        row("divisors(n)", 1..=1, Anything, Divisors, functions::divisors),
        naming("base", row("digits(n, base)", 1..=2, Anything, Digits, functions::digits)),
        row("powers(base)", 1..=1, Anything, Opaque, functions::powers),
        row("len(xs)", 1..=1, Natural, Len, lists::len),
        row("sorted(xs)", 1..=1, Anything, Sorted, lists::sorted),
        row("reversed(xs)", 1..=1, Anything, Reversed, lists::reversed),
        row("replace(xs, i, v)", 3..=3, Anything, Replace, lists::replace),
        row("remove(xs, v)", 2..=2, Anything, Remove, lists::remove),
        row("zip(xs, ys)", 2..=MANY, Anything, Opaque, lists::zip),
        row("tuples(A, B)", 1..=MANY, Anything, Tuples, arrangements::tuples),
        row("subsets(xs, k)", 1..=2, Anything, Subsets, arrangements::subsets),
        row("multisets(xs, k)", 2..=2, Anything, Multisets, arrangements::multisets),
        row("partitions(n)", 1..=1, Anything, Partitions, arrangements::partitions),
        row("random(S)", 1..=1, Anything, Random, lists::random),
        row("mex(0, 1, 3)", 0..=MANY, Natural, Mex, functions::mex),
        row("parts(p)", 1..=1, Anything, Opaque, functions::parts),
        row("board(rows, columns)", 1..=3, Anything, Opaque, boards::board),
        row("rows(b)", 1..=1, Anything, Side, boards::rows),
        row("columns(b)", 1..=1, Anything, Side, boards::columns),
        row("cells(b, piece)", 1..=2, Anything, Cells, boards::cells),
        row("put(b, cell, piece)", 3..=3, Anything, Opaque, boards::put),
        row("occurs(pattern, b)", 2..=2, Anything, Occurs, boards::occurs),
        // Only the language's own forms call such functions, as no name of the user's holds a space.
        row("a forbid", 3..=3, Anything, Occurs, boards::occurs),
        row("a change", 4..=4, Anything, Changes, boards::changes),
        row("graph(vertices, edges)", 2..=2, Anything, Opaque, graphs::graph),
        row("vertices(G)", 1..=1, Anything, Vertices, graphs::vertices),
        row("edges(G, player)", 1..=2, Anything, Edges, graphs::edges),
        row("neighbours(G, v)", 2..=2, Anything, Neighbours, graphs::neighbours),
        row("degree(G, v)", 2..=2, Anything, Degree, graphs::degree),
        row("delete(G, v)", 2..=MANY, Anything, Delete, graphs::delete),
        row("cut(G, e)", 2..=2, Anything, Cut, graphs::cut),
        row("component(G, v)", 2..=2, Anything, Component, graphs::component),
        row("components(G)", 1..=1, Anything, Opaque, graphs::components),
        row("misere(p)", 1..=1, Anything, Misere, |_, call| call.values[0].misere()),
        row("star(n)", 1..=1, Anything, OfValues(ValueFunction::Other), values::star),
        row("confused(x, y)", 2..=2, Anything, OfValues(ValueFunction::Confused), values::confused),
        row("stops(x)", 1..=1, Anything, OfValues(ValueFunction::Thermal), values::stops),
        row("mean(x)", 1..=1, Anything, OfValues(ValueFunction::Thermal), values::mean),
        row("temperature(x)", 1..=1, Anything, OfValues(ValueFunction::Thermal), values::temperature),
        row("a form", 2..=2, Anything, OfValues(ValueFunction::Form), values::form),
        row("a switch", 1..=1, Anything, OfValues(ValueFunction::Other), values::switch),
        row("a value's options", 2..=2, Anything, OfValues(ValueFunction::Other), values::options),
        row("period(G)", 1..=1, Anything, Periodicity, functions::period),
        row("preperiod(G)", 1..=1, Anything, Periodicity, functions::preperiod),
        row("saltus(G)", 1..=1, Anything, Periodicity, functions::saltus),
        fold("sum(xs)", 1..=MANY, Sum),
        fold("product(xs)", 1..=MANY, Product),
        fold("histogram(xs)", 1..=1, Histogram),
        fold("count(xs)", 1..=1, Count),
        fold("all(c for k in S)", 1..=1, All),
        fold("any(c for k in S)", 1..=1, Any),
        naming("default", fold("min(a, b)", 1..=MANY, Min)),
        naming("default", fold("max(a, b)", 1..=MANY, Max)),
        fold("nimsum(a, b)", 0..=MANY, Nimsum),
        ask("g(p)", Question::Grundy),
        ask("outcome(p)", Question::Outcome),
        ask("options(p)", Question::Options),
        ask("winning(p)", Question::Winning),
        ask("positions(p)", Question::Positions),
        ask("remoteness(p)", Question::Remoteness),
        ask("winner(p, player)", Question::Winner),
        ask("value(p)", Question::Canonical),
    ]
};

const OTHER_SPELLINGS: [(&str, &str); 3] = [
    ("neighbors", "neighbours"),
    ("misère", "misere"),
    ("grundy", "g"),
];

pub fn fitting(number: impl TryInto<i64> + Into<BigInt> + Copy) -> Result<Value> {
    Ok(number
        .try_into()
        .map_or_else(|_| number.into().into(), Value::Int))
}

impl Call<'_> {
    pub fn int(&self, place: usize) -> Result<i64> {
        self.values[place].plain().int()
    }

    pub fn whole(&self, place: usize) -> Result<BigInt> {
        Ok(self.values[place].plain().whole()?.into_owned())
    }

    /// `at_least`, for a number of any size.
    pub fn whole_from(&self, least: i64, place: usize) -> Result<BigInt> {
        match &self.values[place] {
            Value::Big(number) if **number > BigInt::ZERO => Ok((**number).clone()),
            _ => self.at_least(least, place).map(BigInt::from),
        }
    }

    pub fn natural(&self, place: usize) -> Result<i64> {
        self.at_least(0, place)
    }

    /// An argument that was given by name stands for the second.
    pub fn at_least(&self, least: i64, place: usize) -> Result<i64> {
        match self
            .named
            .as_ref()
            .filter(|_| place > 0)
            .unwrap_or_else(|| &self.values[place])
            .plain()
            .int()?
        {
            number if number >= least => Ok(number),
            number => Err(Error::input(format!(
                "`{}` needs a number that is at least {least}, but was given {number}",
                self.builtin.name()
            ))
            .help("guard it with an `if`")),
        }
    }
}

impl Evaluator<'_> {
    /// Calls a built-in function whose arguments have been counted already.
    pub fn apply(
        &mut self,
        builtin: Builtin,
        values: &[Value],
        named: Option<Value>,
    ) -> Result<Value> {
        let result = self.run(&Call {
            builtin,
            values,
            named,
            modulus: None,
        })?;
        self.built(result)
    }

    pub(super) fn run(&mut self, call: &Call) -> Result<Value> {
        ROWS[call.builtin.row].1(self, call)
    }
}

impl Builtin {
    fn all() -> impl Iterator<Item = Builtin> {
        ROWS.iter()
            .enumerate()
            .map(|(row, Row(signature, _))| Builtin { row, signature })
    }

    pub fn named(name: &str) -> Option<Builtin> {
        let spelling = OTHER_SPELLINGS.iter().find(|(other, _)| *other == name);
        Builtin::all().find(|builtin| builtin.name() == spelling.map_or(name, |(_, usual)| usual))
    }

    pub fn names() -> impl Iterator<Item = &'static str> {
        Builtin::all()
            .map(Builtin::name)
            .filter(|name| !name.contains(' '))
            .chain(OTHER_SPELLINGS.map(|(other, _)| other))
    }

    pub fn check_arguments<'n>(
        self,
        positional: usize,
        mut named: impl Iterator<Item = &'n str>,
    ) -> Result<()> {
        let signature = self.signature;
        let usage = || format!("it is written `{}`", signature.usage);
        let name = self.name();
        if matches!(self.primitive(), Primitive::Ask(_)) {
            return Ok(());
        }
        if let Some(label) = named.find(|label| {
            !signature
                .named
                .is_some_and(|known| known.eq_ignore_ascii_case(label))
        }) {
            return Err(
                Error::input(format!("`{name}` has no argument named `{label}`")).help(usage()),
            );
        }
        if !signature.arity.contains(&positional) {
            let given = counted(positional, "argument");
            return Err(Error::input(format!("`{name}` cannot take {given}")).help(usage()));
        }
        Ok(())
    }
}
