//! What a position looks like, and where on it each move acts.

use std::rc::Rc;

use itertools::Itertools;

use super::touch::Touch;
use super::{Played, moves};
use crate::answer::{Drawing, Figure, Network, Shape, Spot};
use crate::budget::Budget;
use crate::casts::ToIndex;
use crate::effort;
use crate::error::{At, Error, Result};
use crate::eval::Evaluator;
use crate::ir::{Board, Cell, EMPTY, Graph, Instance, Part, Position, Value};

/// What is larger is not drawn.
const LARGEST_BOARD: Cell = (40, 64);
const MOST_VERTICES: usize = 64;
const MOST_EDGES: usize = 200;
const MOST_MEMBERS: usize = 100;

/// The figures of one position.
pub struct Scene<'s> {
    position: &'s Position,
    panels: Vec<Panel>,
    budget: &'s Budget,
}

struct Panel {
    figure: Figure,
    /// The first part that it shows.
    part: usize,
    source: Source,
}

enum Source {
    /// No move can be pointed out on it.
    Words,
    /// Padded.
    Picture(Board),
    /// With the graph that is drawn behind the field's own, if it is one.
    Field(usize, Option<Rc<Graph>>),
    /// These two show every part of their game.
    Coins(Board),
    Tokens,
}

fn fits((rows, columns): Cell) -> bool {
    (1..=LARGEST_BOARD.0).contains(&rows) && columns <= LARGEST_BOARD.1
}

fn cells(board: &Board, first: i64, are_coins: bool) -> Shape {
    Shape::Cells {
        rows: board.rows().map(<[char]>::to_vec).collect(),
        first,
        are_coins,
    }
}

/// `None` if its game has none, or it is too large. A fault in it gives a warning.
fn picture(part: &Part, budget: &Budget) -> Option<Rc<Board>> {
    let (expr, _) = part.game.rules.picture.as_ref()?;
    let work = || {
        Evaluator::for_rules(budget)
            .eval(expr, &mut part.frame())?
            .board()
            .cloned()
            .at(&expr.span)
    };
    let warn = |error: &Error| {
        let warning = Error::input(format!(
            "the `picture` of `{}` fails: {}",
            part.game, error.message
        ));
        budget.assumptions.remark(
            warning
                .at(error.span.as_ref().unwrap_or(&expr.span))
                .in_position(|| part.to_string()),
        )
    };
    let board = budget
        .attempt(effort::DESCRIPTION, work)
        .inspect_err(|error| {
            if error.is_fault() && !error.is_overflow() {
                warn(error)
            }
        })
        .ok()??;
    fits(board.size()).then_some(board)
}

fn coin_cell(numbers: &[i64], first: i64) -> Cell {
    let places = numbers
        .iter()
        .map(|number| (number - first).to_index())
        .collect_vec();
    (
        if places.len() > 1 { places[0] } else { 0 },
        places[places.len() - 1],
    )
}

fn parts_of<'p>(position: &'p Position, game: &'p Instance) -> impl Iterator<Item = &'p Part> {
    position.parts.iter().filter(|part| part.game.id == game.id)
}

/// For each edge of `whole`, whether `graph` still has it. `None` unless it is a part of `whole`.
fn edges_left(graph: &Graph, whole: &Graph) -> Option<Vec<bool>> {
    let mut left = graph.edges().iter().peekable();
    let are_left = whole
        .edges()
        .iter()
        .map(|edge| left.next_if_eq(&edge).is_some())
        .collect();
    (left.next().is_none()
        && graph
            .vertices()
            .iter()
            .all(|&vertex| whole.place(vertex).is_ok()))
    .then_some(are_left)
}

fn network(graph: &Graph, whole: &Graph) -> Option<Shape> {
    let is_drawable =
        (1..=MOST_VERTICES).contains(&whole.vertices().len()) && whole.edges().len() <= MOST_EDGES;
    Some(Shape::Network(Network {
        edges: whole
            .links()
            .zip(edges_left(graph, whole).filter(|_| is_drawable)?)
            .collect(),
        vertices: whole
            .vertices()
            .iter()
            .map(|&vertex| (vertex.to_string(), graph.place(vertex).is_ok()))
            .collect(),
        owners: whole.edges().iter().map(|edge| edge.owner).collect(),
        is_directed: false,
        tokens: Vec::new(),
    }))
}

/// A game on arrows, with a token on each of these vertices.
fn arrows(game: &Rc<Instance>, tokens: Vec<usize>, budget: &Budget) -> Option<Shape> {
    let vertices = game
        .rules
        .layout
        .vertices()
        .filter(|vertices| vertices.len() <= MOST_VERTICES)?;
    let mut edges = Vec::new();
    for tail in 0..vertices.len() {
        let (moves, _) = moves(
            &Position::single(Part::new(game, &[tail as i64]), false),
            MOST_EDGES,
            budget,
        )
        .ok()?;
        edges.extend(
            moves
                .iter()
                .flat_map(|played| &played.result)
                .map(|head| ([tail, head.fields[0].to_index()], true)),
        );
    }
    let vertices = vertices
        .iter()
        .map(|vertex| (vertex.to_string(), true))
        .collect();
    (edges.len() <= MOST_EDGES).then_some(Shape::Network(Network {
        vertices,
        owners: vec![None; edges.len()],
        edges,
        is_directed: true,
        tokens,
    }))
}

/// What `figure` draws.
pub fn figures_of(value: &Value, budget: &Budget) -> Result<Vec<Figure>> {
    let shape = match value {
        Value::Position(position) => {
            return Ok(Scene::new(position, &[], budget).drawing().figures);
        }
        Value::Board(board) => fits(board.size()).then(|| cells(board, 1, false)),
        Value::Graph(graph) => network(graph, graph),
        Value::Game(game) if game.vertices().is_some() => {
            arrows(&game.members[0], Vec::new(), budget)
        }
        other => return Err(other.mismatch("a graph, a board or a position").help(
            "write `figure maze`, `figure maze(A, B)` or `figure nim(3, 4)`; `plot` draws values",
        )),
    };
    let too_large = || {
        Error::limit(format!(
            "this is empty, or too large to draw: the most is {MOST_VERTICES} vertices and {MOST_EDGES} edges, or {} by {} cells",
            LARGEST_BOARD.0, LARGEST_BOARD.1
        ))
    };
    Ok(vec![Figure {
        label: String::new(),
        shape: shape.ok_or_else(too_large)?,
    }])
}

impl<'s> Scene<'s> {
    /// In a match, a figure keeps the size and the layout that it has had at the `earlier` positions.
    pub fn new(position: &'s Position, earlier: &[&Position], budget: &'s Budget) -> Scene<'s> {
        let (mut scene, mut drawn_whole) = (
            Scene {
                position,
                panels: Vec::new(),
                budget,
            },
            Vec::new(),
        );
        let is_mixed = !position.parts.iter().map(|part| part.game.id).all_equal();
        for (index, part) in position.parts.iter().enumerate() {
            if drawn_whole.contains(&part.game.id) {
                continue;
            }
            if let Some((shape, source)) = scene.whole_game(&part.game, earlier) {
                drawn_whole.push(part.game.id);
                scene.add(
                    if is_mixed {
                        part.game.to_string()
                    } else {
                        String::new()
                    },
                    index,
                    shape,
                    source,
                );
            } else {
                scene.add_part(index, is_mixed, earlier);
            }
        }
        scene
    }

    fn add(&mut self, label: String, part: usize, shape: Shape, source: Source) {
        self.panels.push(Panel {
            figure: Figure { label, shape },
            part,
            source,
        });
    }

    fn whole_game(&self, game: &Rc<Instance>, earlier: &[&Position]) -> Option<(Shape, Source)> {
        let Some(first) = game.rules.coins.filter(|_| game.rules.picture.is_none()) else {
            game.rules.layout.vertices()?;
            let tokens = parts_of(self.position, game)
                .map(|part| part.fields[0].to_index())
                .collect();
            return Some((arrows(game, tokens, self.budget)?, Source::Tokens));
        };
        let heads = |position| parts_of(position, game).map(|part| coin_cell(&part.fields, first));
        let all = earlier
            .iter()
            .copied()
            .chain([self.position])
            .flat_map(heads);
        let size = all.fold((0, 0), |size: Cell, head| {
            (
                size.0.max(head.0.saturating_add(1)),
                size.1.max(head.1.saturating_add(1)),
            )
        });
        let board = Board::filled(Some(size).filter(|&size| fits(size))?, 'T')
            .ok()?
            .with(heads(self.position).map(|head| (head, 'H')));
        Some((cells(&board, first, true), Source::Coins(board)))
    }

    fn add_part(&mut self, index: usize, is_mixed: bool, earlier: &[&Position]) {
        let part = &self.position.parts[index];
        let (rules, game) = (
            &part.game.rules,
            if is_mixed {
                format!(" ({})", part.game)
            } else {
                String::new()
            },
        );
        let named = |noun: &str| format!("{noun} {}{game}", index + 1);
        let title = (self.position.parts.len() > 1).then(|| named("part"));
        if let (Some(board), Some((_, first))) = (picture(part, self.budget), &rules.picture) {
            let before = earlier.iter().filter_map(|position| {
                picture(
                    position
                        .parts
                        .get(index)
                        .filter(|own| own.game.id == part.game.id)?,
                    self.budget,
                )
            });
            let size = before.fold(board.size(), |size, other| {
                (size.0.max(other.size().0), size.1.max(other.size().1))
            });
            let padded = Board::from_fn(size, |cell| board.get(cell).unwrap_or(EMPTY));
            self.add(
                title.unwrap_or_default(),
                index,
                cells(&padded, *first, false),
                Source::Picture(padded),
            );
        } else {
            for (place, name) in rules
                .field_names(part.fields.len())
                .into_iter()
                .enumerate()
                .take(part.declared().len())
            {
                let label = match part.value_at(place) {
                    _ if rules.layout.vertices().is_some() => named("token"),
                    Value::Int(_) if rules.is_one_pile() => named("pile"),
                    _ if rules.is_one_pile() => title.clone().unwrap_or_default(),
                    _ if rules.scalar_count() == 0 => title
                        .iter()
                        .cloned()
                        .chain([format!("pile {}", place + 1)])
                        .join(", "),
                    _ => title.iter().cloned().chain([name]).join(", "),
                };
                let (shape, source) = self.field(index, place, earlier);
                self.add(label, index, shape, source);
            }
        }
        if let Some(last) = part.last().filter(|&last| last > 0) {
            self.add(
                "last".to_string(),
                index,
                Shape::Text(last.to_string()),
                Source::Words,
            );
        }
    }

    fn field(&self, index: usize, place: usize, earlier: &[&Position]) -> (Shape, Source) {
        let part = &self.position.parts[index];
        let value = part.value_at(place);
        let drawn = match &value {
            Value::Int(size) if part.game.rules.layout.is_numeric() => Some((
                Shape::Pile {
                    size: *size,
                    at: [index, place],
                },
                Source::Words,
            )),
            Value::Board(board) if fits(board.size()) => {
                Some((cells(board, 1, false), Source::Field(place, None)))
            }
            Value::Graph(graph) => {
                let at_start = earlier
                    .iter()
                    .take(1)
                    .flat_map(|start| start.parts.get(index).into_iter().chain(&start.parts));
                let mut wholes = at_start
                    .filter(|own| own.game.id == part.game.id)
                    .filter_map(|own| own.value_at(place).graph().ok().cloned())
                    .chain([graph.clone()]);
                wholes.find_map(|whole| {
                    Some((network(graph, &whole)?, Source::Field(place, Some(whole))))
                })
            }
            _ => {
                let members = value
                    .listed_members()
                    .filter(|members| (1..=MOST_MEMBERS).contains(&members.len()));
                members.map(|members| {
                    (
                        Shape::Members(members.iter().map(Value::to_string).collect()),
                        Source::Field(place, None),
                    )
                })
            }
        };
        drawn.unwrap_or_else(|| {
            (
                Shape::Text(value.brief().trim_matches('`').to_string()),
                Source::Words,
            )
        })
    }

    pub fn drawing(self) -> Drawing {
        Drawing {
            figures: self.panels.into_iter().map(|panel| panel.figure).collect(),
        }
    }

    /// The figures that say more than the position's text does.
    pub fn pictures(self) -> Vec<Figure> {
        let is_picture = |figure: &Figure| {
            matches!(
                &figure.shape,
                Shape::Cells { .. }
                    | Shape::Network(Network {
                        is_directed: false,
                        ..
                    })
            )
        };
        self.drawing()
            .figures
            .into_iter()
            .filter(is_picture)
            .collect()
    }

    /// What to tap for a move.
    pub fn spots(&self, played: &Played) -> Vec<Spot> {
        let from = &self.position.parts[played.part];
        let shows_it = |panel: &Panel| match panel.source {
            Source::Coins(_) | Source::Tokens => {
                self.position.parts[panel.part].game.id == from.game.id
            }
            _ => panel.part == played.part,
        };
        let panels = self
            .panels
            .iter()
            .enumerate()
            .filter(|(_, panel)| shows_it(panel));
        panels
            .flat_map(|(figure, panel)| {
                self.places(panel, from, played)
                    .into_iter()
                    .map(move |place| Spot { figure, place })
            })
            .unique()
            .collect()
    }

    fn places(&self, panel: &Panel, from: &Part, played: &Played) -> Vec<usize> {
        let on = |board: &Board, cell: Cell| board.get(cell).map(|_| board.place(cell));
        match &panel.source {
            Source::Words => Vec::new(),
            Source::Tokens => std::iter::once(from)
                .chain(&played.result)
                .map(|token| token.fields[0].to_index())
                .collect(),
            Source::Coins(board) => {
                let coins = played.turned_coins(from).into_iter().flatten();
                coins
                    .filter_map(|coin| {
                        on(board, coin_cell(&coin.numbers(), from.game.rules.coins?))
                    })
                    .collect()
            }
            Source::Picture(board) => {
                let after = played
                    .successor(from)
                    .and_then(|after| picture(after, self.budget));
                after
                    .iter()
                    .flat_map(|after| board.changes_to(after))
                    .filter_map(|(cell, _)| on(board, cell))
                    .collect()
            }
            Source::Field(field, whole) => {
                let object = from.value_at(*field);
                let place = |touch: Touch| match (touch, whole, &panel.figure.shape) {
                    (Touch::Cell(cell, _), ..) => on(object.board().ok()?, cell),
                    (Touch::Removed(member), ..) => {
                        object.listed_members()?.binary_search(&member).ok()
                    }
                    (Touch::Deleted(vertex), Some(whole), _) => whole.place(vertex).ok(),
                    (Touch::Cut(edge), Some(whole), Shape::Network(drawn)) => {
                        let last_copy = whole
                            .edges()
                            .iter()
                            .zip(&drawn.edges)
                            .rposition(|(own, (_, is_left))| *own == edge && *is_left)?;
                        Some(whole.vertices().len() + last_copy)
                    }
                    _ => None,
                };
                played
                    .touches(from, *field)
                    .into_iter()
                    .filter_map(place)
                    .collect()
            }
        }
    }

    pub fn has_board(&self) -> bool {
        self.panels.iter().any(|panel| {
            matches!(
                (&panel.source, &panel.figure.shape),
                (Source::Field(..), Shape::Cells { .. })
            )
        })
    }

    /// The position with the next piece on a cell of one of its boards, of those that its rules know and allow.
    pub fn with_next_piece(&self, spot: Spot) -> Result<Option<Position>> {
        let Some(Panel {
            part: index,
            source: Source::Field(field, _),
            ..
        }) = self.panels.get(spot.figure)
        else {
            return Ok(None);
        };
        let part = &self.position.parts[*index];
        let Value::Board(board) = part.value_at(*field) else {
            return Ok(None);
        };
        let Some(&present) = board.pieces().get(spot.place) else {
            return Ok(None);
        };
        let pieces = [EMPTY]
            .into_iter()
            .chain(crate::eval::mentioned_pieces(&part.game))
            .chain([crate::ir::BLOCKED, present])
            .unique()
            .collect_vec();
        for &piece in pieces
            .iter()
            .cycle()
            .skip_while(|&&piece| piece != present)
            .skip(1)
            .take(pieces.len() - 1)
        {
            let changed = part.with_object(
                *field,
                &board.with([(board.cell_at(spot.place), piece)]).into(),
                self.budget,
            )?;
            if Evaluator::for_rules(self.budget).is_legal(&changed)? {
                return Ok(Some(self.position.replacing(*index, &[changed])));
            }
        }
        Ok(None)
    }
}
