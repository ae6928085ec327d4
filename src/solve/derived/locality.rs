//! Whether each move on a graph stays within the component of the vertex or edge that it picks.

use rustc_hash::FxHashMap;

use super::sight::call_of;
use crate::budget::Budget;
use crate::error::Result;
use crate::ir::{Clause, Comprehension, Expr, ExprKind, Pattern, Primitive, Rules, Slot, Step};
use crate::operators::{Arithmetic, Relation};

/// What a value may be made of.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reach {
    /// Anything that the picked component decides. It may not be used as a vertex, as it could name one elsewhere.
    Plain,
    Vertex,
    Edge,
    Vertices,
    Edges,
    /// A graph within the picked component.
    Piece,
    /// The position's graph, perhaps with something deleted from that component.
    Whole,
    /// A function while it is being read, so that recursion is refused.
    Unreadable,
}

/// Moves do stay within their components.
#[derive(Clone, Copy)]
pub struct Locality {
    /// No rule names or compares vertices.
    pub may_rename: bool,
}

struct Reader<'b> {
    /// Any other slot is plain.
    slots: FxHashMap<Slot, Reach>,
    uses_names: bool,
    budget: &'b Budget,
}

impl Locality {
    /// For a game whose one field is a graph.
    pub fn of(rules: &Rules, budget: &Budget) -> Result<Option<Locality>> {
        let mut reader = Reader {
            slots: FxHashMap::from_iter([(rules.fields[0].slot, Reach::Whole)]),
            uses_names: false,
            budget,
        };
        let is_local = rules
            .clauses
            .iter()
            .all(|clause| reader.clause(clause).is_some());
        budget.check().map(|()| {
            is_local.then_some(Locality {
                may_rename: !reader.uses_names,
            })
        })
    }
}

impl Reader<'_> {
    fn clause(&mut self, clause: &Clause) -> Option<()> {
        let mut has_picked = false;
        for step in &super::plain_steps(clause)? {
            let picks = [(Primitive::Vertices, Reach::Vertices), (Primitive::Edges, Reach::Edges)].into_iter().find(|(function, _)| {
                matches!(call_of(step.expr(), *function), Some([graph, owner @ ..]) if matches!(graph.kind, ExprKind::Local(slot) if self.slots.get(&slot) == Some(&Reach::Whole)) && owner.iter().all(|owner| matches!(owner.kind, ExprKind::Constant(_))))
            });
            match (step, picks) {
                (Step::For(pattern, _), Some((_, source)))
                    if !std::mem::replace(&mut has_picked, true) =>
                {
                    self.bind(pattern, source)?
                }
                _ => self.step(step)?,
            }
        }
        let targets = super::own_targets(clause);
        (has_picked
            && !targets.is_empty()
            && targets
                .iter()
                .all(|target| self.reach(target) == Some(Reach::Whole)))
        .then_some(())
    }

    fn bind(&mut self, pattern: &Pattern, source: Reach) -> Option<()> {
        let reach = match (source, pattern) {
            (Reach::Plain, _) => Reach::Plain,
            (Reach::Vertices, Pattern::Slot(..)) => Reach::Vertex,
            (Reach::Edges, Pattern::Slot(..)) => Reach::Edge,
            (Reach::Edge, Pattern::Slot(..)) => Reach::Vertex,
            // The smaller end comes first.
            (Reach::Edges, Pattern::List(..)) => self.by_name(Reach::Vertex),
            _ => return None,
        };
        self.slots
            .extend(pattern.variables().iter().map(|&(slot, _)| (slot, reach)));
        Some(())
    }

    fn step(&mut self, step: &Step) -> Option<()> {
        let reach = self.reach(step.expr())?;
        step.pattern()
            .map_or(Some(()), |pattern| self.bind(pattern, reach))
    }

    fn by_name(&mut self, reach: Reach) -> Reach {
        self.uses_names = true;
        reach
    }

    fn comprehension(&mut self, code: &Comprehension) -> Option<Reach> {
        code.steps.iter().try_for_each(|step| self.step(step))?;
        self.reach(&code.value)
            .filter(|reach| !matches!(reach, Reach::Whole | Reach::Unreadable))
    }

    fn reach(&mut self, expr: &Expr) -> Option<Reach> {
        self.budget.spend(8).ok()?;
        crate::limits::with_stack(|| self.reach_of_kind(expr))
    }

    fn reach_of_kind(&mut self, expr: &Expr) -> Option<Reach> {
        use Reach::*;
        match &expr.kind {
            ExprKind::Local(slot) => {
                return Some(self.slots.get(slot).copied().unwrap_or(Plain))
                    .filter(|&reach| reach != Unreadable);
            }
            ExprKind::Lazy(_, definition) => return self.reach(definition),
            ExprKind::Closure(_) => return None,
            ExprKind::Call(callee, arguments) if let Some(code) = callee.closure() => {
                let given: Vec<Reach> = code
                    .in_order(arguments)?
                    .into_iter()
                    .map(|argument| self.reach(argument))
                    .collect::<Option<_>>()?;
                self.slots.extend(
                    code.parameters
                        .iter()
                        .map(|(_, slot)| *slot)
                        .zip(given)
                        .chain([(code.own_slot, Unreadable)]),
                );
                return self.reach(&code.body);
            }
            ExprKind::SetOf(code)
            | ExprKind::Fold(_, code)
            | ExprKind::ListOf(code)
            | ExprKind::Find(code) => {
                return Some(match (&expr.kind, self.comprehension(code)?) {
                    (ExprKind::SetOf(_), Vertex) => Vertices,
                    (ExprKind::SetOf(_) | ExprKind::Fold(..), Plain)
                    | (ExprKind::Fold(crate::ir::Fold::Count, _), _) => Plain,
                    _ => self.by_name(Plain),
                });
            }
            _ => {}
        }
        let inner: Vec<Reach> = expr
            .children()
            .into_iter()
            .map(|child| self.reach(child))
            .collect::<Option<_>>()?;
        let are_vertices = |reaches: &[Reach]| {
            reaches
                .iter()
                .all(|reach| matches!(reach, Vertex | Vertices))
        };
        let function = if let ExprKind::Builtin(builtin, _) = &expr.kind {
            Some(builtin.primitive())
        } else {
            None
        };
        Some(match (function, &expr.kind, &inner[..]) {
            (Some(Primitive::Neighbours), _, [Whole | Piece, Vertex])
            | (Some(Primitive::Vertices), _, [Piece]) => Vertices,
            (Some(Primitive::Edges), _, [Piece]) => Edges,
            (Some(Primitive::Component), _, [Whole | Piece, Vertex]) => Piece,
            (Some(Primitive::Degree), _, [Whole | Piece, Vertex])
            | (Some(Primitive::Len), _, [Vertices | Edges]) => Plain,
            (Some(Primitive::Delete), _, [graph @ (Whole | Piece), deleted @ ..])
                if are_vertices(deleted) =>
            {
                *graph
            }
            (Some(Primitive::Cut), _, [graph @ (Whole | Piece), Edge]) => *graph,
            (_, ExprKind::If(..), [Plain, then, otherwise]) if then == otherwise => *then,
            (_, ExprKind::List(_), [Vertex, Vertex]) => Edge,
            (_, ExprKind::Set(_), [Vertex, ..]) if inner.iter().all(|&reach| reach == Vertex) => {
                Vertices
            }
            (_, ExprKind::Except(..), [Vertices, Vertex | Vertices])
            | (_, ExprKind::Arithmetic(Arithmetic::Add, ..), [Vertices, Vertices]) => Vertices,
            (_, ExprKind::Index(_, index), [Edge, Plain])
                if matches!(index[0].kind, ExprKind::Constant(crate::ir::Value::Int(_))) =>
            {
                self.by_name(Vertex)
            }
            (_, ExprKind::Compare(_, rest, _), _)
                if are_vertices(&inner)
                    && rest.iter().all(|(relation, _)| {
                        matches!(
                            relation,
                            Relation::Equal | Relation::Unequal | Relation::In | Relation::NotIn
                        )
                    }) =>
            {
                Plain
            }
            _ if inner.contains(&Whole) => return None,
            _ if inner.iter().all(|&reach| reach == Plain) => Plain,
            _ => self.by_name(Plain),
        })
    }
}
