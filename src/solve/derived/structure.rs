//! What the form of a game's rules allows, and the parts and images that follow from it.

use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::covering::Shapes;
use super::locality::Locality;
use super::masks::canonical_order;
use super::patterns::{PatternRules, Patterns};
use super::placements::Placements;
use super::removals::RemovalRules;
use super::sight::{Eye, Sight};
use crate::budget::Budget;
use crate::effort;
use crate::error::{Result, unless_faulty};
use crate::ir::{Board, Cell, Fields, Graph, Part, Rules, Symmetry, Value};
use crate::operators::FieldKind;

/// Of one game. With nothing set, no shortcut is sound.
#[derive(Default)]
pub struct Structure {
    /// The only field that moves change.
    pub field: usize,
    patterns: Option<PatternRules>,
    pub removals: Option<RemovalRules>,
    locality: Option<Locality>,
    /// By the other fields, and by the board's size if the rules see that.
    worked_out: FxHashMap<(Fields, Option<Cell>), Option<Rc<Worked>>>,
}

/// A board game's patterns, with their shapes if they only cover cells.
pub struct Worked {
    pub patterns: Patterns,
    pub shapes: Option<Shapes>,
}

fn least_image(board: &Board, symmetries: impl Iterator<Item = Symmetry>) -> Value {
    symmetries
        .map(|symmetry| board.turned(symmetry))
        .min()
        .unwrap_or_default()
        .into()
}

fn renamed(component: &Graph) -> Value {
    if component.vertices().len() > 64 {
        return component
            .renamed(&(0..component.vertices().len()).collect_vec())
            .into();
    }
    let mut neighbours = vec![0; component.vertices().len()];
    for [a, b] in component.links() {
        neighbours[a] |= 1 << b;
        neighbours[b] |= 1 << a;
    }
    component.renamed(&canonical_order(&neighbours)).into()
}

impl Structure {
    pub fn of(rules: &Rules, budget: &Budget) -> Result<Structure> {
        let read = || {
            let Some(field) = rules
                .fields
                .iter()
                .position(|field| field.kind == FieldKind::Board)
                .or(rules.is_one_pile().then_some(0))
                .filter(|_| !rules.has_last())
            else {
                return Ok(Structure::default());
            };
            let (eye, mut structure) = (
                Eye {
                    slot: rules.fields[field].slot,
                    budget,
                },
                Structure {
                    field,
                    ..Structure::default()
                },
            );
            match rules.fields[field].kind {
                FieldKind::Board => structure.patterns = PatternRules::of(rules, eye)?,
                _ if !rules.endings.is_empty()
                    || eye.sight_of_all(&rules.requires)? != Sight::Nothing => {}
                FieldKind::Graph => {
                    (structure.removals, structure.locality) = (
                        RemovalRules::of(rules, true, eye)?,
                        Locality::of(rules, budget)?,
                    )
                }
                _ => structure.removals = RemovalRules::of(rules, false, eye)?,
            }
            Ok(structure)
        };
        Ok(budget
            .attempt(effort::READING_A_FORM, read)?
            .unwrap_or_default())
    }

    /// The patterns that hold from this position on, if there are such.
    pub fn patterns(&mut self, part: &Part, budget: &Budget) -> Result<Option<Rc<Worked>>> {
        let Some(rules) = self
            .patterns
            .as_ref()
            .filter(|rules| matches!(rules.sight, Sight::Nothing | Sight::Size))
        else {
            return Ok(None);
        };
        let (mut others, size) = (part.fields.clone(), part.field(self.field).board()?.size());
        others.remove(self.field);
        let key = (others, (rules.sight == Sight::Size).then_some(size));
        if !self.worked_out.contains_key(&key) {
            let patterns = unless_faulty(rules.patterns_at(part, budget).map(Some))?;
            self.worked_out.insert(
                key.clone(),
                patterns.map(|patterns| {
                    Rc::new(Worked {
                        shapes: Shapes::of(&patterns),
                        patterns,
                    })
                }),
            );
        }
        Ok(self.worked_out[&key].clone())
    }

    /// The objects of the independent parts that have moves. With `is_least`, alike ones are mostly made the same.
    /// Their sum is the very same game, so this holds in misère play and with cycles too.
    pub fn pieces(
        &mut self,
        part: &Part,
        is_least: bool,
        budget: &Budget,
    ) -> Result<Option<Vec<Value>>> {
        let (object, sight) = (
            part.field(self.field),
            self.patterns.as_ref().map(|rules| rules.sight),
        );
        Ok(match &object {
            Value::Board(board)
                if sight == Some(Sight::Nothing)
                    && let Some(worked) = self.patterns(part, budget)? =>
            {
                let patterns = &worked.patterns;
                let parts = match patterns.filler {
                    Some(filler) => Placements::on(board, patterns, budget)?.parts(filler),
                    None => vec![(**board).clone()],
                };
                let symmetries =
                    patterns
                        .symmetries
                        .iter()
                        .copied()
                        .take(if is_least { 8 } else { 1 });
                Some(
                    parts
                        .iter()
                        .map(|part| least_image(part, symmetries.clone()))
                        .collect(),
                )
            }
            Value::Board(board)
                if is_least
                    && self
                        .patterns
                        .as_ref()
                        .is_some_and(PatternRules::turn_freely) =>
            {
                Some(vec![least_image(board, Symmetry::all())])
            }
            Value::Graph(graph) if let Some(Locality { may_rename }) = self.locality => {
                budget.spend(32 * graph.size() as u64)?;
                Some(
                    graph
                        .components()
                        .into_iter()
                        .map(|own| {
                            if is_least && may_rename {
                                renamed(&own)
                            } else {
                                own.into()
                            }
                        })
                        .collect(),
                )
            }
            Value::Set(_) if let Some(rules) = &self.removals => {
                unless_faulty(rules.at(part, budget))?.map(|removals| removals.subsets())
            }
            _ => None,
        })
    }
}
