//! An SVG picture of an automaton.

use itertools::Itertools;
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;
use unicode_width::UnicodeWidthStr;

use super::charts::{BLUE_INK, Canvas, Drawn, ORANGE, font};
use super::layout::{Link, Point, arrow, laid_out, loop_beside, pixel};
use crate::answer::{Automaton, Transition};
use crate::casts::Truncate;
use crate::report::automaton::label;

const SIDE: f64 = 36.0;
const TOP: f64 = 84.0;
const LINE_HEIGHT: f64 = 15.0;
const WORDS_TO_A_LINE: usize = 4;

fn label_lines(transition: &Transition) -> Vec<String> {
    label(transition)
        .chunks(WORDS_TO_A_LINE)
        .map(|words| words.join(" "))
        .collect()
}

fn room(transition: &Transition) -> Point {
    let lines = label_lines(transition);
    (
        7.5 * lines[0].len() as f64 + 4.0,
        LINE_HEIGHT * lines.len() as f64,
    )
}

fn write_label(canvas: &Canvas, transition: &Transition, (x, y): Point) -> Drawn<()> {
    let top = y + (LINE_HEIGHT - room(transition).1) / 2.0;
    let mut lines = label_lines(transition).into_iter().zip(0..);
    lines.try_for_each(|(line, row)| {
        canvas.draw_text(
            &line,
            &font(15, &BLUE_INK, HPos::Center),
            pixel((x, top + LINE_HEIGHT * f64::from(row))),
        )
    })
}

pub fn draw(automaton: &Automaton) -> Drawn<String> {
    let arrows = automaton
        .states
        .iter()
        .enumerate()
        .flat_map(|(from, state)| {
            state
                .transitions
                .iter()
                .map(move |transition| (from, transition))
        });
    let (loops, others): (Vec<_>, Vec<_>) =
        arrows.partition(|(from, transition)| *from == transition.to);
    let links = others
        .iter()
        .map(|&(from, transition)| Link {
            from,
            to: transition.to,
            label: room(transition),
        })
        .collect_vec();
    // A state with a loop keeps room on both sides, so that it stays at the centre of its box.
    let mut sizes = vec![(SIDE, SIDE); automaton.states.len()];
    for &(state, transition) in &loops {
        sizes[state] = (
            SIDE + 2.0 * (24.0 + room(transition).0),
            SIDE.max(room(transition).1),
        );
    }
    let layout = laid_out(&sizes, &links);

    let accepted = if automaton.has_values {
        "the right value g"
    } else {
        "a P-position"
    };
    let notes = [
        automaton.how_to_read(),
        format!("It starts at 0, and ends in an orange state just for {accepted}."),
    ];
    let (title, widest) = (
        automaton.caption(),
        notes.iter().map(|note| note.width()).max().unwrap_or(0),
    );
    let (width, height) = (
        (layout.size.0 + 40.0)
            .max(11.0 * title.width() as f64)
            .max(6.5 * widest as f64 + 34.0),
        TOP + layout.size.1 + 80.0,
    );
    let placed = |(x, y): Point| (x + (width - layout.size.0) / 2.0, y + TOP);
    let mut text = String::new();
    let canvas = SVGBackend::with_string(
        &mut text,
        (width.truncated::<u32>(), height.truncated::<u32>()),
    )
    .into_drawing_area();
    canvas.fill(&WHITE)?;
    canvas.draw_text(
        &title,
        &font(22, &BLACK, HPos::Center),
        pixel((width / 2.0, 24.0)),
    )?;
    for (((from, transition), course), &centre) in
        others.iter().zip(&layout.courses).zip(&layout.labels)
    {
        let inner = &course[1..course.len() - 1];
        let ends = [(*from, inner.first()), (transition.to, inner.last())]
            .map(|(state, next)| rim(layout.centres[state], *next.unwrap_or(&centre)));
        arrow(
            &canvas,
            &[&ends[..1], inner, &ends[1..]]
                .concat()
                .into_iter()
                .map(placed)
                .collect_vec(),
        )?;
        write_label(&canvas, transition, placed(centre))?;
    }
    for &(state, transition) in &loops {
        let (x, y) = placed(layout.centres[state]);
        loop_beside(&canvas, (x + SIDE / 2.0 - 3.0, y))?;
        write_label(
            &canvas,
            transition,
            (x + SIDE / 2.0 + 20.0 + room(transition).0 / 2.0, y),
        )?;
    }
    let (x, y) = placed(layout.centres[0]);
    arrow(&canvas, &[(x - SIDE - 10.0, y), (x - SIDE / 2.0, y)])?;
    for (index, (state, &centre)) in automaton.states.iter().zip(&layout.centres).enumerate() {
        let (centre, (fill, ink)) = (
            pixel(placed(centre)),
            if state.accepts {
                (ORANGE, WHITE)
            } else {
                (WHITE, BLACK)
            },
        );
        canvas.draw(&Circle::new(centre, SIDE / 2.0, fill.filled()))?;
        canvas.draw(&Circle::new(
            centre,
            SIDE / 2.0,
            if state.accepts { ORANGE } else { BLUE_INK },
        ))?;
        canvas.draw_text(&index.to_string(), &font(17, &ink, HPos::Center), centre)?;
    }
    for (note, rise) in notes.iter().zip([44.0, 22.0]) {
        canvas.draw_text(
            note,
            &font(15, &BLACK, HPos::Left),
            pixel((17.0, height - rise)),
        )?;
    }
    canvas.present()?;
    drop(canvas);
    Ok(text)
}

/// The point of a state's circle that faces another point.
fn rim((x, y): Point, towards: Point) -> Point {
    let angle = (towards.1 - y).atan2(towards.0 - x);
    (x + SIDE / 2.0 * angle.cos(), y + SIDE / 2.0 * angle.sin())
}
