//! A text that two games share only if their compiled moves are the same. Names, comments, spacing
//! and claims do not show in it.
//!
//! Saved tables are found by this text, so a release must not change it for any rules.

use indexmap::IndexSet;

use crate::ir::{
    Action, Arguments, Expr, ExprKind, FIRST_FREE_SLOT, Function, FunctionCode, Instance, Pattern,
    Pile, Set, Slot, Split, Step, Timing, Value,
};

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
    writer.word(format_args!(
        "last={} misere={}",
        rules.has_last, rules.misere
    ))?;
    writer.node("require", &rules.requires)?;
    writer.node("end", &rules.ends)?;
    writer.node("start", rules.start.iter().flat_map(Arguments::values))?;
    for clause in &rules.clauses {
        writer.word(match clause.timing {
            Timing::Always => "always",
            Timing::First => "first",
            Timing::Later => "later",
        })?;
        writer.steps(&clause.steps)?;
        writer.node("steps", clause.steps.iter().map(Step::expr))?;
        writer.action(&clause.action)?;
    }
    rules.graph.is_none().then_some(writer.text)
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

    fn action(&mut self, action: &Action) -> Option<()> {
        let (legs, split) = match action {
            Action::MoveTo(targets) => return self.node("move", targets),
            Action::Split(split) => (&[][..], Some(split)),
            Action::Take(legs, split) => (&legs[..], split.as_ref()),
        };
        for leg in legs {
            self.node("take", &leg.amounts)?;
            for (word, piles) in leg
                .sources
                .iter()
                .map(|piles| ("from", &piles[..]))
                .chain([("onto", leg.onto.as_slice())])
            {
                self.word(word)?;
                piles.iter().try_for_each(|pile| match pile {
                    Pile::Field(field) => self.word(field),
                    Pile::Item(index) => self.node("item", [index]),
                    Pile::AnyItem => self.word("any"),
                })?;
            }
        }
        split.map_or(Some(()), |Split { counts, sizes }| {
            self.node(format_args!("split {sizes:?}"), counts)
        })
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
            Arithmetic(operator, ..) => format!("{operator:?}"),
            Logic(connective, ..) => format!("{connective:?}"),
            Compare(_, rest, _) => crate::ir::joined(
                rest.iter().map(|(relation, _)| format!("{relation:?}")),
                "-",
            ),
            Is(_, property) => format!("{property:?}"),
            Except(..) => "except".to_string(),
            Range { high, .. } => if high.is_some() { "range" } else { "endless" }.to_string(),
            Infinite(_) => "inf".to_string(),
            If(..) => "if".to_string(),
            List(elements) => format!("list{}", spreads(elements)),
            Set(elements) => format!("set{}", spreads(elements)),
            ListOf(code) => self.steps(&code.steps).map(|()| "list-of".to_string())?,
            SetOf(code) => self.steps(&code.steps).map(|()| "set-of".to_string())?,
            Find(code) => self.steps(&code.steps).map(|()| "find".to_string())?,
            Fold(fold, code) => self.steps(&code.steps).map(|()| format!("{fold:?}"))?,
            Builtin(builtin, arguments) => {
                format!("{}{}", builtin.signature().name(), labels(arguments))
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
            Value::Game(_) | Value::Family(..) => None,
            Value::Position(position) if !position.parts.is_empty() => None,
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
