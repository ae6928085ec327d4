//! Games on a set or a graph in which a move needs some members or vertices, and removes some.
//!
//! Nothing else may bear on a move, so it stays open, and removes the same, for as long as those that it needs are there.

use itertools::Itertools;

use super::conflicts::Conflicts;
use super::sight::{Eye, call_of, conjuncts};
use crate::budget::Budget;
use crate::error::Result;
use crate::eval::{Evaluator, GO_ON};
use crate::groups::Groups;
use crate::ir::{Clause, Expr, ExprKind, Part, Pattern, Primitive, Rules, Set, Slot, Step, Value};
use crate::operators::Relation;

/// Gives a member that a move needs; or with `true`, a list of them.
type Need = (Expr, bool);

/// What the moves of each clause need.
pub struct RemovalRules(Vec<Vec<Need>>);

/// The moves of one position. Members are known by their places.
pub struct Removals {
    members: Vec<Value>,
    moves: Vec<Removal>,
}

struct Removal {
    needs: Vec<usize>,
    removes: Vec<usize>,
    result: Value,
}

fn set_needs(steps: &[Step], target: &Expr, eye: Eye) -> Result<Option<Vec<Need>>> {
    let mut needs = Vec::new();
    for step in steps {
        match step {
            Step::For(pattern, source) if eye.is_field(source) => {
                needs.push((pattern.rebuilt(), false))
            }
            Step::For(pattern, source)
                if let Some([set, size]) = call_of(source, Primitive::Subsets)
                    && eye.is_field(set)
                    && eye.is_blind(size)? =>
            {
                needs.push((pattern.rebuilt(), true))
            }
            Step::Guard(condition, true) => {
                for conjunct in conjuncts(condition) {
                    match &conjunct.kind {
                        ExprKind::Compare(member, rest, _)
                            if matches!(&rest[..], [(Relation::In, set)] if eye.is_field(set))
                                && eye.is_blind(member)? =>
                        {
                            needs.push(((**member).clone(), false))
                        }
                        _ if eye.is_blind(conjunct)? => {}
                        _ => return Ok(None),
                    }
                }
            }
            _ if eye.is_blind(step.expr())? => {}
            _ => return Ok(None),
        }
    }
    let mut kept = target;
    while let ExprKind::Except(before, left_out) = &kept.kind
        && eye.is_blind(left_out)?
    {
        kept = before;
    }
    Ok(eye.is_field(kept).then_some(needs))
}

/// The variables of a clause that hold a vertex, or an edge, that its move needs.
struct Picked<'e> {
    slots: Vec<Slot>,
    eye: Eye<'e>,
}

impl Picked<'_> {
    fn is_vertex(&self, expr: &Expr) -> bool {
        match &expr.kind {
            ExprKind::Local(slot) => self.slots.contains(slot),
            ExprKind::Index(edge, index) => {
                self.is_vertex(edge)
                    && matches!(
                        &index[..],
                        [Expr {
                            kind: ExprKind::Constant(_),
                            ..
                        }]
                    )
            }
            _ => false,
        }
    }

    fn is_neighbourhood(&self, expr: &Expr) -> bool {
        matches!(call_of(expr, Primitive::Neighbours), Some([graph, vertex]) if self.eye.is_field(graph) && self.is_vertex(vertex))
    }

    fn is_deletable(&self, expr: &Expr) -> bool {
        match &expr.kind {
            ExprKind::Set(elements) => elements
                .iter()
                .all(|element| self.is_vertex(&element.value)),
            ExprKind::Arithmetic(crate::operators::Arithmetic::Add, a, b) => [a, b]
                .iter()
                .all(|side| !self.is_vertex(side) && self.is_deletable(side)),
            _ => self.is_vertex(expr) || self.is_neighbourhood(expr),
        }
    }
}

fn graph_needs(steps: &[Step], target: &Expr, eye: Eye) -> Result<Option<Vec<Need>>> {
    let (mut picked, mut needs) = (
        Picked {
            slots: Vec::new(),
            eye,
        },
        Vec::new(),
    );
    let is_all = |source: &Expr, function| matches!(call_of(source, function), Some([graph]) if eye.is_field(graph));
    for step in steps {
        let is_edge = is_all(step.expr(), Primitive::Edges);
        match step {
            Step::For(pattern, source)
                if is_edge
                    || matches!(pattern, Pattern::Slot(..))
                        && (is_all(source, Primitive::Vertices)
                            || picked.is_neighbourhood(source)) =>
            {
                picked
                    .slots
                    .extend(pattern.variables().iter().map(|(slot, _)| slot));
                needs.push((pattern.rebuilt(), is_edge));
            }
            _ if eye.is_blind(step.expr())? => {}
            _ => return Ok(None),
        }
    }
    let deletes = matches!(call_of(target, Primitive::Delete), Some([graph, deleted @ ..]) if eye.is_field(graph) && deleted.iter().all(|own| picked.is_deletable(own)));
    Ok(deletes.then_some(needs))
}

pub fn members(object: &Value) -> Vec<Value> {
    match object {
        Value::Graph(graph) => graph.vertices().iter().copied().map(Value::Int).collect(),
        set => set.listed_members().unwrap_or_default().to_vec(),
    }
}

impl RemovalRules {
    /// For a game of one field.
    pub fn of(rules: &Rules, is_graph: bool, eye: Eye) -> Result<Option<RemovalRules>> {
        let needs =
            |clause: &Clause| match (super::plain_steps(clause), &super::own_targets(clause)[..]) {
                (Some(steps), [target]) if is_graph => graph_needs(&steps, target, eye),
                (Some(steps), [target]) => set_needs(&steps, target, eye),
                _ => Ok(None),
            };
        Ok(rules
            .clauses
            .iter()
            .map(needs)
            .collect::<Result<Option<_>>>()?
            .map(RemovalRules))
    }

    /// `None` if a move could be made again.
    pub fn at(&self, part: &Part, budget: &Budget) -> Result<Option<Removals>> {
        let (all, mut moves) = (members(&part.field(0)), Vec::new());
        for (clause, own) in self.0.iter().enumerate() {
            let _ = Evaluator::for_rules(budget).each_move_of(
                part,
                std::iter::once(clause),
                &mut |offer| {
                    let (mut evaluator, mut frame, mut needed) = (
                        Evaluator::for_rules(budget),
                        offer.frame.to_vec(),
                        Vec::new(),
                    );
                    for (need, is_list) in own {
                        match evaluator.eval(need, &mut frame)? {
                            several if *is_list => evaluator.extend(&mut needed, &several)?,
                            one => needed.push(one),
                        }
                    }
                    let result = offer.result[0].field(0);
                    let left = members(&result);
                    budget.spend(8 * all.len() as u64)?;
                    let needs = needed
                        .iter()
                        .filter_map(|member| all.binary_search(member).ok())
                        .sorted()
                        .dedup()
                        .collect();
                    let removes = all
                        .iter()
                        .positions(|member| left.binary_search(member).is_err())
                        .collect();
                    budget.push(
                        &mut moves,
                        Removal {
                            needs,
                            removes,
                            result,
                        },
                    )?;
                    GO_ON
                },
            )?;
        }
        let moves = moves
            .into_iter()
            .unique_by(|own| (own.needs.clone(), own.removes.clone()))
            .collect_vec();
        let ends = moves
            .iter()
            .all(|own| own.needs.iter().any(|need| own.removes.contains(need)));
        Ok(ends.then_some(Removals {
            members: all,
            moves,
        }))
    }
}

impl Removals {
    /// For each member, the moves that need it.
    fn users(&self) -> Vec<Vec<usize>> {
        let mut users = vec![Vec::new(); self.members.len()];
        for (place, own) in self.moves.iter().enumerate() {
            own.needs
                .iter()
                .for_each(|&member| users[member].push(place));
        }
        users
    }

    pub fn conflicts(&self, budget: &Budget) -> Result<Conflicts> {
        let users = self.users();
        let killed = |own: &Removal| {
            let killed = own
                .removes
                .iter()
                .flat_map(|&member| &users[member])
                .copied()
                .collect_vec();
            budget.spend(killed.len() as u64).map(|()| killed)
        };
        self.moves
            .iter()
            .map(killed)
            .collect::<Result<_>>()
            .map(Conflicts::new)
    }

    pub fn result(&self, chosen: usize) -> Value {
        self.moves[chosen].result.clone()
    }

    /// The independent parts of a set, without the members that no move needs.
    pub fn subsets(&self) -> Vec<Value> {
        let (users, mut groups) = (self.users(), Groups::new(self.members.len()));
        let is_needed = |member: &usize| !users[*member].is_empty();
        self.moves.iter().for_each(|own| {
            groups.join(
                own.needs
                    .iter()
                    .chain(&own.removes)
                    .copied()
                    .filter(is_needed),
            )
        });
        let needed = self
            .members
            .iter()
            .cloned()
            .enumerate()
            .filter(|(member, _)| is_needed(member));
        groups
            .sort(needed)
            .into_iter()
            .map(|members| Set::Items(members).into())
            .collect()
    }
}
