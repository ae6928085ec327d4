//! Formulas. In plain text they are lines that can be pasted back, and everything else is a comment.

use itertools::Itertools;

use super::document::{self, Block};
use super::math::{quoted, with_formulas};
use super::outline::Line;
use super::{Style, automaton, proof};
use crate::answer::{Formula, FormulaFinding, Proof};

/// What is true of a position if the formula for P, or with `values` for g, is.
fn line(report: &Formula, formula: &str, values: bool) -> String {
    match (&report.position, values) {
        _ if let Some(about) = &report.about => format!("prove {about} iff {formula}"),
        (Some(position), false) => format!("prove {position} is P iff {formula}"),
        (Some(position), true) => format!("prove g({position}) == {formula}"),
        (None, false) if report.is_opening => format!("claim last == 0 implies (P iff {formula})"),
        (None, true) if report.is_opening => format!("claim last == 0 implies g == {formula}"),
        (None, false) => format!("claim P iff {formula}"),
        (None, true) => format!("claim g == {formula}"),
    }
}

/// The same as mathematics.
fn sentence(report: &Formula, formula: &str, values: bool) -> String {
    let position = quoted(
        report
            .position
            .clone()
            .unwrap_or_else(|| format!("{}({})", report.game, report.names.join(", "))),
    );
    let lead = if report.is_opening {
        "At the start of play, "
    } else {
        ""
    };
    match values {
        _ if let Some(about) = &report.about => {
            format!("{} just when {}", quoted(about), quoted(formula))
        }
        true => format!("{lead}{position} has the value {}", quoted(formula)),
        false => format!("{lead}{position} is P just when {}", quoted(formula)),
    }
}

struct Sheet<'s> {
    report: &'s Formula,
    style: Style,
    blocks: Vec<Block>,
}

impl Sheet<'_> {
    fn remark(&mut self, blocks: Vec<Block>) {
        if self.style.format.is_typeset() {
            return self.blocks.extend(blocks);
        }
        let text = document::text(
            &blocks,
            Style {
                width: self.style.width.min(100).saturating_sub(2),
                ..self.style
            },
        );
        self.blocks.extend((!text.is_empty()).then(|| {
            Block::Verbatim(
                text.lines()
                    .map(|line| format!("# {line}").trim_end().to_string())
                    .join("\n"),
            )
        }));
    }

    fn say(&mut self, text: String) {
        self.remark(vec![Block::Text(text)]);
    }

    fn formula(&mut self, formula: &str, values: bool, status: &str) {
        self.blocks.push(match self.style.format.is_typeset() {
            true => Block::Text(format!(
                "{} ({status}).",
                sentence(self.report, formula, values)
            )),
            false => Block::Verbatim(format!(
                "{}        # {status}",
                line(self.report, formula, values)
            )),
        });
    }

    fn proof(&mut self, proof: Option<&Proof>) {
        if let Some(proof) = proof.filter(|_| self.report.is_explained) {
            let lines = [
                vec![Line::whole(0, "Proof:")],
                proof::lines(proof, 1, self.style.is_verbose),
            ]
            .concat();
            self.remark(vec![Block::Outline(lines)]);
        }
    }
}

pub fn blocks(report: &Formula, style: Style) -> Vec<Block> {
    let (names, mut sheet) = (
        report.names.join(", "),
        Sheet {
            report,
            style,
            blocks: Vec::new(),
        },
    );
    let proved = format!("proved for all {names}");
    match &report.finding {
        FormulaFinding::Proved {
            p: Some(formula), ..
        } => sheet.formula(formula, false, &proved),
        FormulaFinding::Proved { automaton, .. } => {
            let proved = match report.automata.len() == automaton.len() {
                true => report
                    .automata
                    .iter()
                    .map(|own| {
                        format!(
                            "{} are given by an automaton",
                            own.caption().replacen("The", "the", 1)
                        )
                    })
                    .join("; "),
                false => automaton.iter().map(proof::stated).join("; "),
            };
            sheet.say(with_formulas(&format!(
                "No short formula was found, but this is proved: {proved}."
            )));
            if let Some(about) = &report.about {
                sheet.say(format!("That settles {about}: `turn` is 0 if Left is to move and 1 if Right is, and P means that they lose."));
            }
            sheet.remark(
                report
                    .automata
                    .iter()
                    .flat_map(|automaton| automaton::blocks(automaton, report.is_explained))
                    .collect(),
            );
            #[cfg(feature = "pictures")]
            sheet.blocks.extend(
                report
                    .automata
                    .iter()
                    .filter(|_| style.format == super::Format::Html)
                    .filter_map(|automaton| {
                        Some(Block::Svg {
                            title: automaton.caption(),
                            svg: automaton.svg().ok()?,
                        })
                    }),
            );
        }
        FormulaFinding::Tested {
            guess,
            reason,
            looked_below,
        } => {
            sheet.say(format!(
                "Not decided: no formula for {} is proved ({reason}).",
                report.game
            ));
            sheet.say(format!("It tried periods, short formulas and automata against {names} below {looked_below}."));
            guess
                .iter()
                .for_each(|guess| sheet.formula(guess, false, "a guess: tested only"));
        }
    }
    sheet.proof(report.proof.as_ref());
    if let Some(first) = &report.first_p_positions {
        sheet.say(format!(
            "The first {}: {}",
            report
                .about
                .as_ref()
                .map_or("P-positions".to_string(), |about| format!("with {about}")),
            if first.is_empty() {
                "none was found".to_string()
            } else {
                super::table::tuples(first)
            }
        ));
    }
    if let Some(formula) = &report.g {
        sheet.formula(formula, true, &proved);
        sheet.proof(report.g_proof.as_ref());
    }
    sheet.blocks
}
