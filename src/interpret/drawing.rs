//! What a position looks like, as its rules suggest.

use itertools::Itertools;

use crate::answer::{Drawing, Row};
use crate::budget::Budget;
use crate::casts::ToIndex;
use crate::engine::{self, Played};
use crate::ir::{Layout, Part, Position, Wording};

const LARGEST_BOARD: i64 = 24;
const LONGEST_STRIP: i64 = 30;
const LARGEST_GRAPH: i64 = 40;

pub fn drawing(position: &Position, moves: &[Played]) -> Drawing {
    if let [part] = &position.parts[..]
        && let Some(board) = board(part, moves)
    {
        return board;
    }
    if let Some(graph) = graph(position) {
        return graph;
    }
    let (mut rows, is_mixed) = (
        Vec::new(),
        !position.parts.iter().map(|part| part.game.id).all_equal(),
    );
    for (index, part) in position.parts.iter().enumerate() {
        let (rules, number) = (&part.game.rules, index + 1);
        let game = if is_mixed {
            format!(" ({})", part.game)
        } else {
            String::new()
        };
        match rules.layout {
            Layout::Vertex(_) => {
                let heads = moves
                    .iter()
                    .filter(|played| played.part == index)
                    .flat_map(|played| &played.result);
                rows.push((
                    format!("token {number}{game}"),
                    Row::Token(part.arguments(), heads.map(Part::arguments).collect()),
                ));
            }
            Layout::Piles | Layout::WithLast if rules.is_one_pile() => {
                rows.push((format!("pile {number}{game}"), Row::Pile(part.fields[0])))
            }
            Layout::Piles | Layout::WithLast => {
                let prefix = if position.parts.len() > 1 {
                    format!("part {number}{game}, ")
                } else {
                    String::new()
                };
                for (field, (name, &size)) in rules
                    .field_names(part.fields.len())
                    .into_iter()
                    .zip(part.declared())
                    .enumerate()
                {
                    let name = if rules.scalar_count() == 0 {
                        format!("pile {}", field + 1)
                    } else {
                        name
                    };
                    rows.push((format!("{prefix}{name}"), Row::Pile(size)));
                }
            }
        }
        rows.extend(
            part.last()
                .filter(|&last| last > 0)
                .map(|last| ("last".to_string(), Row::Last(last))),
        );
    }
    Drawing::Rows(rows)
}

fn graph(position: &Position) -> Option<Drawing> {
    let game = &position
        .parts
        .first()
        .filter(|_| position.parts.iter().map(|part| part.game.id).all_equal())?
        .game;
    let count = i64::try_from(game.rules.layout.vertices()?.len())
        .ok()
        .filter(|&count| count <= LARGEST_GRAPH)?;
    let (vertices, mut arrows) = (
        (0..count)
            .map(|vertex| Part::new(game, &[vertex]))
            .collect_vec(),
        Vec::new(),
    );
    for (from, vertex) in vertices.iter().enumerate() {
        let (moves, _) = engine::moves(
            &Position::single(vertex.clone(), false),
            usize::MAX,
            &Budget::default(),
        )
        .ok()?;
        arrows.extend(
            moves
                .iter()
                .flat_map(|played| &played.result)
                .map(|head| [from, head.fields[0].to_index()]),
        );
    }
    let tokens = position
        .parts
        .iter()
        .map(|part| part.fields[0].to_index())
        .collect();
    Some(Drawing::Graph {
        vertices: vertices.iter().map(Part::arguments).collect(),
        arrows,
        tokens,
    })
}

/// Rules that take nothing are about places: coins on a strip if the numbers must rise, or else
/// a piece on a board.
fn board(part: &Part, moves: &[Played]) -> Option<Drawing> {
    let (rules, fields) = (&part.game.rules, part.declared());
    let only_moves = rules
        .clauses
        .iter()
        .all(|clause| matches!(clause.wording, Wording::Variables(_)));
    if !only_moves || rules.is_one_pile() || rules.has_last() {
        return None;
    }
    let targets: Vec<&[i64]> = moves
        .iter()
        .map(|played| played.result.iter().exactly_one().ok().map(Part::declared))
        .collect::<Option<_>>()?;
    let places = || targets.iter().copied().chain([fields]);
    let end = places().flatten().copied().max()?;
    if !rules.requires.is_empty()
        && places().all(|own| own.is_sorted_by(|a, b| a < b))
        && end < LONGEST_STRIP
    {
        return Some(Drawing::Strip {
            end,
            coins: fields.to_vec(),
        });
    }
    let piece: [i64; 2] = fields
        .try_into()
        .ok()
        .filter(|_| !rules.has_list() && end <= LARGEST_BOARD)?;
    Some(Drawing::Board {
        axes: [0, 1].map(|field| rules.fields[field].name.clone()),
        end: [0, 1].map(|field| {
            places()
                .filter_map(|own| own.get(field))
                .fold(0, |a, &b| a.max(b))
        }),
        piece,
        targets: targets
            .iter()
            .filter_map(|&own| own.try_into().ok())
            .collect(),
    })
}
