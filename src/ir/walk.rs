//! A search through everything that an expression, a value or a game can lead to.

use rustc_hash::FxHashSet;

use super::{Clause, Expr, ExprKind, Family, Function, Instance, Rules, Set, Step, Value};

pub enum Met<'m> {
    Expr(&'m Expr),
    Value(&'m Value),
    /// Absent for a game that is not defined yet.
    Rules(Option<&'m Rules>),
}

/// It ends as soon as `look` finds something.
pub struct Walk<F> {
    look: F,
    /// The addresses of what has been walked, since definitions share their parts.
    seen: FxHashSet<*const ()>,
}

impl<T, F: FnMut(Met) -> Option<T>> Walk<F> {
    pub fn new(look: F) -> Walk<F> {
        Walk {
            look,
            seen: FxHashSet::default(),
        }
    }

    fn first_sight<I>(&mut self, item: &I) -> Option<()> {
        let address = std::ptr::from_ref(item).cast();
        self.seen.insert(address).then_some(())
    }

    fn exprs<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>) -> Option<T> {
        let mut exprs = exprs.into_iter();
        crate::limits::with_stack(|| exprs.find_map(|expr| self.expr(expr)))
    }

    pub fn expr(&mut self, expr: &Expr) -> Option<T> {
        if let Some(found) = (self.look)(Met::Expr(expr)) {
            return Some(found);
        }
        match &expr.kind {
            ExprKind::Constant(value) => self.value(value),
            ExprKind::Family(family) => self.family(family),
            ExprKind::Lazy(_, definition) => {
                self.first_sight(&**definition)?;
                self.exprs([&**definition])
            }
            _ => self.exprs(expr.children()),
        }
    }

    fn values<'v>(&mut self, values: impl IntoIterator<Item = &'v Value>) -> Option<T> {
        let mut values = values.into_iter();
        crate::limits::with_stack(|| values.find_map(|value| self.value(value)))
    }

    pub fn value(&mut self, value: &Value) -> Option<T> {
        if let Some(found) = (self.look)(Met::Value(value)) {
            return Some(found);
        }

        match value {
            Value::List(items) => self
                .first_sight(&**items)
                .and_then(|()| self.values(&**items)),
            Value::Set(set) => self.set(set),
            Value::Family(family, _) => self.family(family),
            Value::Game(game) => game.members.iter().find_map(|own| self.instance(own)),
            Value::Position(position) => position
                .parts
                .iter()
                .find_map(|part| self.instance(&part.game)),
            Value::Function(function) => match &**function {
                Function::Defined(code, captured) => {
                    self.first_sight(&**function)?;
                    self.exprs([&code.body]).or_else(|| self.values(captured))
                }
                Function::Builtin(_, current) => self.values(current),
            },
            Value::Giant(giant) => giant
                .parts
                .iter()
                .find_map(|part| self.instance(part.game())),
            Value::Unlisted(unlisted) => self.values(unlisted.arrangement.sources()),
            Value::Unset
            | Value::Big(_)
            | Value::Bool(_)
            | Value::Int(_)
            | Value::Exact(_)
            | Value::Canonical(_)
            | Value::Infinite(_)
            | Value::Outcome(_)
            | Value::Board(_)
            | Value::Graph(_)
            | Value::Vertex(_) => None,
        }
    }

    fn set(&mut self, set: &Set) -> Option<T> {
        match set {
            Set::Items(items) => self.values(items),
            Set::Range(_) | Set::Sequence(_) => None,
            Set::Except(kept, left_out) => self.set(kept).or_else(|| self.set(left_out)),
            Set::Union(sets) => sets.iter().find_map(|set| self.set(set)),
            Set::Generated(generator) => {
                self.first_sight(&generator.progress)?;
                let code = &generator.code;
                self.exprs(code.steps.iter().map(Step::expr).chain([&*code.value]))
                    .or_else(|| self.values(&generator.frame))
            }
        }
    }

    pub fn instance(&mut self, game: &Instance) -> Option<T> {
        self.family(&game.family)
            .or_else(|| self.values(&game.parameters))
    }

    fn family(&mut self, family: &Family) -> Option<T> {
        self.first_sight(family)?;
        let rules = family.rules().ok().map(|rules| &**rules);
        (self.look)(Met::Rules(rules)).or_else(|| self.exprs(deciding_moves(rules?)))
    }
}

/// Every expression that helps to decide which positions and moves there are.
fn deciding_moves(rules: &Rules) -> Vec<&Expr> {
    let declared = rules.parameters.iter().chain(&rules.fields);
    let mut exprs: Vec<&Expr> = declared.flat_map(|own| &own.default).collect();
    exprs.extend(&rules.requires);
    exprs.extend(rules.endings.iter().map(|(_, condition)| condition));
    exprs.extend(rules.start.iter().flat_map(|start| start.values()));
    exprs.extend(rules.clauses.iter().flat_map(Clause::exprs));
    exprs
}
