//! A text that two games share only if their compiled moves are the same. Names, comments, spacing
//! and claims do not show in it.
//!
//! Saved tables are found by this text, so a release must not change it for any rules. That is why
//! each word is spelled out here, and none is a name from the code.

use indexmap::IndexSet;

use crate::ir::{
    Arguments, Expr, ExprKind, FIRST_FREE_SLOT, Fold, Function, FunctionCode, Instance, KeyPart,
    Pattern, Set, Slot, Step, Value,
};
use crate::operators::{Arithmetic, Connective, Property, Relation};

/// Functions that share their helpers can unfold to far more text than was written.
const LONGEST: usize = 1 << 22;

struct Writer<'g> {
    game: &'g Instance,
    text: String,
    /// Slots are numbered as they are met.
    slots: IndexSet<Slot>,
}

/// `None` if the rules name another game, or are too long.
pub fn fingerprint(game: &Instance) -> Option<String> {
    let (rules, mut writer) = (
        &game.rules,
        Writer {
            game,
            text: String::new(),
            slots: (0..FIRST_FREE_SLOT).collect(),
        },
    );
    for (parameter, value) in rules.parameters.iter().zip(&game.parameters) {
        writer.slot(parameter.slot)?;
        writer.value(value)?;
    }
    for field in &rules.fields {
        writer.slot(field.slot)?;
        writer.node(
            if field.takes_rest { "list" } else { "field" },
            &field.default,
        )?;
    }
    for part in rules.key.as_ref()? {
        match part {
            KeyPart::Word(word) => writer.word(word)?,
            KeyPart::Patterns(steps) => writer.steps(steps)?,
            KeyPart::Node(name, children) => writer.node(name, children)?,
        }
    }
    Some(writer.text)
}

impl Writer<'_> {
    fn word(&mut self, word: impl std::fmt::Display) -> Option<()> {
        self.text += &format!("{word} ");
        (self.text.len() <= LONGEST).then_some(())
    }

    fn slot(&mut self, slot: Slot) -> Option<()> {
        let (number, _) = self.slots.insert_full(slot);
        self.word(format_args!("${number}"))
    }

    fn node<'e>(
        &mut self,
        name: impl std::fmt::Display,
        children: impl IntoIterator<Item = &'e Expr>,
    ) -> Option<()> {
        self.word(format_args!("({name}"))?;
        children
            .into_iter()
            .try_for_each(|child| crate::limits::with_stack(|| self.expr(child)))?;
        self.word(")")
    }

    fn steps(&mut self, steps: &[Step]) -> Option<()> {
        steps.iter().try_for_each(|step| match step {
            Step::For(pattern, _) => self.pattern(pattern),
            Step::Guard(_, wanted) => self.word(wanted),
        })
    }

    fn pattern(&mut self, pattern: &Pattern) -> Option<()> {
        match pattern {
            Pattern::Slot(slot, _) => self.slot(*slot),
            Pattern::List(parts, _) => self
                .word(format_args!("unpack{}", parts.len()))
                .and_then(|()| parts.iter().try_for_each(|part| self.pattern(part))),
        }
    }

    /// A parameter's name shows, since a call may give it by name.
    fn signature(&mut self, code: &FunctionCode) -> Option<()> {
        self.slot(code.own_slot)?;
        code.parameters.iter().try_for_each(|(name, slot)| {
            self.word(format_args!("{name}:"))
                .and_then(|()| self.slot(*slot))
        })
    }

    fn expr(&mut self, expr: &Expr) -> Option<()> {
        use ExprKind::*;
        let labels = |arguments: &Arguments| {
            crate::ir::joined(
                arguments.named.iter().map(|(name, _)| format!(" {name}:")),
                "",
            )
        };
        let spreads = |elements: &[crate::ir::Element]| {
            crate::ir::joined(elements.iter().map(|element| u8::from(element.spreads)), "")
        };
        let name = match &expr.kind {
            Constant(value) => return self.value(value),
            Local(slot) => return self.slot(*slot),
            Family(family) => {
                return (family.id == self.game.family.id).then(|| self.word("own"))?;
            }
            Lazy(_, definition) => return self.expr(definition),
            Ask(..) | Field(..) => return None,
            Closure(code) => self.signature(code).map(|()| "function".to_string())?,
            Negate(_) => "negate".to_string(),
            Not(_) => "not".to_string(),
            Arithmetic(operator, ..) => operator_word(*operator).to_string(),
            Logic(connective, ..) => connective_word(*connective).to_string(),
            Compare(_, rest, _) => crate::ir::joined(
                rest.iter().map(|(relation, _)| relation_word(*relation)),
                "-",
            ),
            Is(_, property) => property_word(*property)?.to_string(),
            Except(..) => "except".to_string(),
            Range { high, .. } => if high.is_some() { "range" } else { "endless" }.to_string(),
            Infinite(_) => "inf".to_string(),
            If(..) => "if".to_string(),
            List(elements) => format!("list{}", spreads(elements)),
            Set(elements) => format!("set{}", spreads(elements)),
            ListOf(code) => self.steps(&code.steps).map(|()| "list-of".to_string())?,
            SetOf(code) => self.steps(&code.steps).map(|()| "set-of".to_string())?,
            Find(code) => self.steps(&code.steps).map(|()| "find".to_string())?,
            Fold(fold, code) => self
                .steps(&code.steps)
                .map(|()| fold_word(*fold).to_string())?,
            Builtin(builtin, arguments) => {
                format!("{}{}", builtin.name(), labels(arguments))
            }
            Call(_, arguments) => format!("call{}", labels(arguments)),
            Index(..) => "index".to_string(),
        };
        self.node(name, expr.children())
    }

    fn values(&mut self, name: &str, values: &[Value]) -> Option<()> {
        self.word(format_args!("{name}{}", values.len()))?;
        values
            .iter()
            .try_for_each(|value| crate::limits::with_stack(|| self.value(value)))
    }

    fn value(&mut self, value: &Value) -> Option<()> {
        match value {
            Value::Game(_) | Value::Family(..) | Value::Canonical(_) => None,
            Value::Position(position) if !position.parts.is_empty() => None,
            Value::Giant(_) => None,
            // Every release must find it by its items, however they are held.
            Value::Unlisted(_) => self.value(
                &crate::eval::Evaluator::for_rules(&crate::budget::Budget::default())
                    .built(value.clone())
                    .ok()?,
            ),
            Value::Int(i64::MIN) => self.word(format_args!("<({} - 1)>", i64::MIN + 1)),
            Value::List(items) => self.values("items", items),
            Value::Set(set) => self.set(set),
            Value::Function(function) if let Function::Defined(code, captured) = &**function => {
                self.values("captured", captured)?;
                self.signature(code)?;
                self.node("function", [&code.body])
            }
            plain => self.word(format_args!("<{plain}>")),
        }
    }

    fn set(&mut self, set: &Set) -> Option<()> {
        match set {
            Set::Items(items) => self.values("members", items),
            Set::Range(range) => self.word(format_args!("<{range}>")),
            Set::Sequence(sequence) => self.word(format_args!("<{sequence}>")),
            Set::Except(kept, left_out) => self.values(
                "without",
                &[kept, left_out].map(|set| Value::Set(set.clone())),
            ),
            Set::Union(sets) => self.values(
                "union",
                &Vec::from_iter(sets.iter().cloned().map(Value::Set)),
            ),
            Set::Generated(generator) => {
                self.values("captured", &generator.frame)?;
                self.steps(&generator.code.steps)?;
                self.node(
                    "generated",
                    generator
                        .code
                        .steps
                        .iter()
                        .map(Step::expr)
                        .chain([&*generator.code.value]),
                )
            }
        }
    }
}

fn operator_word(operator: Arithmetic) -> &'static str {
    match operator {
        Arithmetic::Add => "Add",
        Arithmetic::Subtract => "Subtract",
        Arithmetic::Multiply => "Multiply",
        Arithmetic::Divide => "Divide",
        Arithmetic::FloorDivide => "FloorDivide",
        Arithmetic::Modulo => "Modulo",
        Arithmetic::Power => "Power",
        Arithmetic::Xor => "Xor",
        Arithmetic::CircledPlus => "CircledPlus",
    }
}

fn connective_word(connective: Connective) -> &'static str {
    match connective {
        Connective::And => "And",
        Connective::Or => "Or",
        Connective::Implies => "Implies",
        Connective::Iff => "Iff",
    }
}

fn relation_word(relation: Relation) -> &'static str {
    match relation {
        Relation::Equal => "Equal",
        Relation::Unequal => "Unequal",
        Relation::Less => "Less",
        Relation::AtMost => "AtMost",
        Relation::Greater => "Greater",
        Relation::AtLeast => "AtLeast",
        Relation::In => "In",
        Relation::NotIn => "NotIn",
        Relation::Divides => "Divides",
    }
}

fn fold_word(fold: Fold) -> &'static str {
    match fold {
        Fold::Sum => "Sum",
        Fold::Count => "Count",
        Fold::All => "All",
        Fold::Any => "Any",
        Fold::Min => "Min",
        Fold::Max => "Max",
        Fold::Nimsum => "Nimsum",
        Fold::Product => "Product",
        Fold::Histogram => "Histogram",
    }
}

fn property_word(property: Property) -> Option<&'static str> {
    Some(match property {
        Property::Odd => "Odd",
        Property::Even => "Even",
        Property::Prime => "Prime",
        Property::Square => "Square",
        Property::Infinite => "Infinite",
        Property::Irrational => "Irrational",
        Property::Outcome(_) => return None,
    })
}
