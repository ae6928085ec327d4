//! Terms as the language writes them.

use indexmap::IndexMap;
use itertools::Itertools;

use super::{Atom, Binary, Cond, Foreign, Term, Var};
use crate::casts::Narrow;

/// How tightly a piece of text holds together.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Grip {
    Choice,
    Or,
    And,
    Comparison,
    Xor,
    Sum,
    Product,
    Single,
}

type Text = (String, Grip);

fn holding((text, grip): Text, needed: Grip) -> String {
    if grip >= needed {
        text
    } else {
        format!("({text})")
    }
}

impl Term {
    /// `names` has the name of each variable.
    pub fn text(&self, names: &[String]) -> String {
        holding(self.written(names), Grip::Xor)
    }

    /// As it is written before `*` or `/`.
    pub(super) fn factor_text(&self, names: &[String]) -> String {
        holding(self.written(names), Grip::Product)
    }

    /// As it is written in a nim-sum.
    pub fn operand_text(&self, names: &[String]) -> String {
        holding(self.written(names), Grip::Single)
    }

    fn written(&self, names: &[String]) -> Text {
        match self.as_atom() {
            Some(atom) => return atom.written(names),
            None if self.parts.is_empty() => {
                return (
                    self.constant.to_string(),
                    if self.constant < 0 {
                        Grip::Sum
                    } else {
                        Grip::Single
                    },
                );
            }
            None => {}
        }
        let part = |(atom, times): &(Atom, i128)| match times.abs() {
            1 => (holding(atom.written(names), Grip::Product), *times < 0),
            size => (
                format!("{size}*{}", holding(atom.written(names), Grip::Single)),
                *times < 0,
            ),
        };
        let constant =
            (self.constant != 0).then(|| (self.constant.abs().to_string(), self.constant < 0));
        let signed = self
            .parts
            .iter()
            .map(part)
            .chain(constant)
            .sorted_by_key(|(_, negative)| *negative)
            .collect_vec();
        let mut text = if signed[0].1 {
            "0".to_string()
        } else {
            String::new()
        };
        for (part, negative) in &signed {
            text += if *negative {
                " - "
            } else if text.is_empty() {
                ""
            } else {
                " + "
            };
            text += part;
        }
        (
            text,
            if signed.len() == 1 && !signed[0].1 {
                Grip::Product
            } else {
                Grip::Sum
            },
        )
    }

    /// `self ⋈ 0` as two sides with no minus signs on their variables.
    pub fn sides(&self) -> (Term, Term) {
        let with_sign = |sign: i128| Term {
            parts: self
                .parts
                .iter()
                .filter(|(_, times)| times.signum() == sign)
                .map(|(atom, times)| (atom.clone(), times.abs()))
                .collect(),
            constant: 0,
        };
        (with_sign(1), with_sign(-1))
    }
}

impl Atom {
    fn written(&self, names: &[String]) -> Text {
        let operand = |term: &Term| holding(term.written(names), Grip::Single);
        let call = |name: &str, a: &Term, b: &Term| {
            (
                format!("{name}({}, {})", a.text(names), b.text(names)),
                Grip::Single,
            )
        };
        match self {
            Atom::Var(var) => (
                names
                    .get(*var as usize)
                    .cloned()
                    .unwrap_or_else(|| format!("k{var}")),
                Grip::Single,
            ),
            Atom::Div(inner, divisor) => rounded_root(inner, *divisor, names)
                .unwrap_or_else(|| (format!("{} // {divisor}", operand(inner)), Grip::Product)),
            Atom::Mod(inner, modulus) => {
                (format!("{} mod {modulus}", operand(inner)), Grip::Product)
            }
            Atom::Root(factor, radicand) => (
                format!("floor({} * sqrt({radicand}))", operand(factor)),
                Grip::Single,
            ),
            Atom::Binary(Binary::Xor, ..) => {
                let operands = Term::from(self.clone()).xor_operands();
                let first_variable = |term: &Term| {
                    (0..names.len().narrow::<u32>())
                        .position(|var| term.mentions(var))
                        .unwrap_or(usize::MAX)
                };
                (
                    operands
                        .iter()
                        .sorted_by_key(|term| first_variable(term))
                        .map(operand)
                        .join(" xor "),
                    Grip::Xor,
                )
            }
            Atom::Binary(Binary::Max, a, b) if (**a).clone() + (**b).clone() == Term::default() => {
                (format!("abs({})", b.text(names)), Grip::Single)
            }
            Atom::Binary(which @ (Binary::Max | Binary::Min), ..) => {
                let name = if *which == Binary::Max { "max" } else { "min" };
                let operands = Term::from(self.clone())
                    .operands(*which)
                    .into_iter()
                    .sorted();
                (
                    format!(
                        "{name}({})",
                        operands.map(|term| term.text(names)).join(", ")
                    ),
                    Grip::Single,
                )
            }
            Atom::Binary(Binary::BitAnd, a, b) => call("bitand", a, b),
            Atom::Binary(Binary::BitOr, a, b) => call("bitor", a, b),
            Atom::If(cond, then, otherwise) => (
                format!(
                    "if {} then {} else {}",
                    cond.text(names),
                    then.text(names),
                    otherwise.written(names).0
                ),
                Grip::Choice,
            ),
            Atom::Foreign(foreign) => match &**foreign {
                Foreign::Remainder(number, modulus) => (
                    format!("{} mod {}", operand(number), operand(modulus)),
                    Grip::Product,
                ),
                Foreign::Item(list, place) => {
                    (format!("{list}[{}]", place.text(names)), Grip::Single)
                }
                Foreign::Floor(multiples) => (
                    format!("floor({})", multiples.text_with(Term::default(), names)),
                    Grip::Single,
                ),
            },
            Atom::Grundy(..) | Atom::Overflow => ("…".to_string(), Grip::Single),
        }
    }
}

/// `(a*t + floor(t * sqrt(d))) // c` as one floor.
fn rounded_root(inner: &Term, divisor: i128, names: &[String]) -> Option<Text> {
    let (root, factor, radicand) = inner.parts.iter().find_map(|part| match part {
        (root @ Atom::Root(factor, radicand), 1) => Some((root, &**factor, *radicand)),
        _ => None,
    })?;
    let rest = inner.clone() - Term::from(root.clone());
    let slope = match (
        (-8..=8).find(|&whole| rest == factor.clone() * whole)?,
        radicand,
        divisor,
    ) {
        (1, 5, 2) => "phi".to_string(),
        (3, 5, 2) => "phi^2".to_string(),
        (0, ..) => format!("sqrt({radicand}) / {divisor}"),
        (whole @ ..0, ..) => format!("(sqrt({radicand}) - {}) / {divisor}", -whole),
        (whole, ..) => format!("({whole} + sqrt({radicand})) / {divisor}"),
    };
    Some((
        format!(
            "floor({} * {slope})",
            holding(factor.written(names), Grip::Single)
        ),
        Grip::Single,
    ))
}

impl Cond {
    /// As it is written beside `iff` or `implies`.
    pub fn side_text(&self, names: &[String]) -> String {
        holding(self.written(names), Grip::Or)
    }

    /// Whether its text says all that it does.
    pub fn can_be_written(&self) -> bool {
        !self.any_atom(&mut |atom| matches!(atom, Atom::Grundy(..) | Atom::Overflow))
            && !self.any_cond(&mut |cond| match cond {
                Cond::Exists(vars, body) => quantified(vars, body, &[]).is_none(),
                _ => matches!(cond, Cond::IsP(..)),
            })
    }

    pub fn text(&self, names: &[String]) -> String {
        self.written(names).0
    }

    fn written(&self, names: &[String]) -> Text {
        let comparison = |text: String| (text, Grip::Comparison);
        match self {
            Cond::Const(truth) => (truth.to_string(), Grip::Single),
            Cond::AtLeastZero(term) if let Some(text) = real_comparison(term, names) => {
                comparison(text)
            }
            Cond::AtLeastZero(term) => comparison(match (term.sides(), term.constant) {
                ((left, right), constant) if left.parts.is_empty() => {
                    format!("{} <= {constant}", right.text(names))
                }
                ((left, right), -1) if !right.parts.is_empty() => {
                    format!("{} > {}", left.text(names), right.text(names))
                }
                ((left, right), constant) => {
                    format!("{} >= {}", left.text(names), (right - constant).text(names))
                }
            }),
            Cond::Zero(term) => comparison(equation(term, "==", names)),
            Cond::In(term, sequence) => comparison(format!("{} in {sequence}", term.text(names))),
            Cond::Not(inner) => match &**inner {
                Cond::Zero(term) => comparison(equation(term, "!=", names)),
                Cond::In(term, sequence) => {
                    comparison(format!("{} not in {sequence}", term.text(names)))
                }
                other => (
                    format!("not {}", holding(other.written(names), Grip::Single)),
                    Grip::And,
                ),
            },
            Cond::All(conds) => junction(conds, true, names),
            Cond::Any(conds) => junction(conds, false, names),
            Cond::Iff(a, b) => (
                format!("{} iff {}", a.side_text(names), b.side_text(names)),
                Grip::Choice,
            ),
            Cond::Exists(vars, body) if let Some(text) = quantified(vars, body, names) => {
                (text, Grip::Single)
            }
            Cond::IsP(..) | Cond::Exists(..) => ("…".to_string(), Grip::Single),
        }
    }
}

/// `floor(x) + n >= 0` as `x + n >= 0`, and `floor(x) <= n` as `x < n + 1`.
fn real_comparison(term: &Term, names: &[String]) -> Option<String> {
    let floors = term.parts.iter().filter(|(_, sign)| sign.abs() == 1);
    let (atom, sign, multiples) = floors
        .filter_map(|(atom, sign)| Some((atom, *sign, atom.as_floor()?)))
        .max_by_key(|(.., multiples)| multiples.starts_negative())?;
    let (rest, mut names) = (
        term.clone() - Term::from(atom.clone()) * sign,
        names.to_vec(),
    );
    let whole = multiples.spelled(&mut names) * sign + rest + i128::from(sign < 0);
    let (left, right) = whole.sides();
    let (left, right) = (left + whole.constant.max(0), right - whole.constant.min(0));
    Some(match (left.parts.is_empty(), sign < 0) {
        (true, is_strict) => format!(
            "{} {} {}",
            right.text(&names),
            if is_strict { "<" } else { "<=" },
            left.text(&names)
        ),
        (false, is_strict) => format!(
            "{} {} {}",
            left.text(&names),
            if is_strict { ">" } else { ">=" },
            right.text(&names)
        ),
    })
}

/// As `any(…)`, if each variable starts at a known number.
fn quantified(vars: &[Var], body: &Cond, names: &[String]) -> Option<String> {
    let (var, mut conds) = (
        Term::var(*vars.iter().exactly_one().ok()?),
        body.clone().conjuncts(),
    );
    let is_start = |cond: &Cond| matches!(cond, Cond::AtLeastZero(term) if term.parts == var.parts);
    let start = -conds
        .remove(conds.iter().position(is_start)?)
        .compared()?
        .constant;
    Some(format!(
        "any({} for {} in {start}..)",
        Cond::all(conds).text(names),
        var.text(names)
    ))
}

/// The terms that a condition sets equal to numbers, and those numbers.
fn pinned(cond: &Cond) -> Option<(Vec<Term>, Vec<i128>)> {
    let pair = |cond: &Cond| match cond {
        Cond::Zero(term) => Some((term.clone() - term.constant, -term.constant)),
        _ => None,
    };
    let mut pairs: Vec<(Term, i128)> = cond
        .clone()
        .conjuncts()
        .iter()
        .map(pair)
        .collect::<Option<_>>()?;
    pairs.sort();
    (pairs.len() == 1 || pairs.iter().all(|(term, _)| term.as_var().is_some()))
        .then(|| pairs.into_iter().unzip())
}

/// `and` or `or`. Equations about the same terms are gathered into one `in` or `not in`.
fn junction(conds: &[Cond], needs_all: bool, names: &[String]) -> Text {
    let mut groups: IndexMap<Result<Vec<Term>, usize>, Vec<_>> = IndexMap::new();
    for (index, cond) in conds.iter().enumerate() {
        let (key, numbers) = pinned(&Cond::iff(cond.clone(), Cond::Const(!needs_all)))
            .map_or((Err(index), Vec::new()), |(terms, numbers)| {
                (Ok(terms), numbers)
            });
        groups.entry(key).or_default().push((cond, numbers));
    }
    let sign = if needs_all { "not in" } else { "in" };
    let texts = groups
        .into_iter()
        .map(|(key, members)| match (key.as_deref(), &members[..]) {
            (Err(_), _) | (Ok([_]), [_]) => members[0].0.written(names),
            (Ok([term]), _) => {
                let numbers = members
                    .iter()
                    .map(|(_, numbers)| numbers[0])
                    .sorted()
                    .collect_vec();
                let runs = numbers.chunk_by(|a, b| a + 1 == *b).map(|run| match run {
                    [first, _, _, .., last] => format!("{first}..{last}"),
                    _ => run.iter().join(", "),
                });
                (
                    format!("{} {sign} {{{}}}", term.text(names), runs.format(", ")),
                    Grip::Comparison,
                )
            }
            (Ok(terms), _) => {
                let tuples = members
                    .iter()
                    .map(|(_, numbers)| numbers)
                    .sorted()
                    .map(|numbers| format!("({})", numbers.iter().format(", ")))
                    .join(", ");
                let own = terms.iter().map(|term| term.text(names)).join(", ");
                let text = if members.len() > 1 {
                    format!("({own}) {sign} {{{tuples}}}")
                } else {
                    format!("({own}) {} {tuples}", if needs_all { "!=" } else { "==" })
                };
                (text, Grip::Comparison)
            }
        });
    match texts.exactly_one() {
        Ok(only) => only,
        // `and` binds tighter than `or`, but parentheses spare the reader from knowing that.
        Err(texts) => {
            let (word, grip) = if needs_all {
                (" and ", Grip::And)
            } else {
                (" or ", Grip::Or)
            };
            (
                texts.map(|text| holding(text, Grip::Comparison)).join(word),
                grip,
            )
        }
    }
}

fn equation(term: &Term, sign: &str, names: &[String]) -> String {
    let (left, right) = term.sides();
    let parity = |remainder| {
        if (remainder == 0) == (sign == "==") {
            "even"
        } else {
            "odd"
        }
    };
    match (left.as_atom(), right.parts.is_empty(), -term.constant) {
        (Some(Atom::Mod(inner, 2)), true, remainder @ (0 | 1)) => {
            format!("{} is {}", inner.text(names), parity(remainder))
        }
        (_, false, constant @ ..0) => format!(
            "{} {sign} {}",
            right.text(names),
            (left - constant).text(names)
        ),
        (.., constant) => format!(
            "{} {sign} {}",
            left.text(names),
            (right + constant).text(names)
        ),
    }
}
