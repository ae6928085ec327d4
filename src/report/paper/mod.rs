//! A sheet as a whole document.

mod prose;

use itertools::Itertools;

use super::{Format, html};
use crate::Answer;
use crate::answer::{Body, Item, Paper};

const STYLE_SHEET: &str = include_str!("paper.css");
const PREAMBLE: &str = r"\documentclass[11pt]{article}
\usepackage{amsmath,amssymb}
\addtolength{\textwidth}{80pt}\addtolength{\hoffset}{-40pt}\addtolength{\textheight}{100pt}\addtolength{\voffset}{-50pt}
\setlength{\parindent}{0pt}\setlength{\parskip}{5pt}
\begin{document}";

fn rendered(body: Body, format: Format) -> String {
    Answer::from(body).render(format.into())
}

fn solution(answers: &[Answer], format: Format) -> String {
    let own = |(place, answer): (usize, &Answer)| match (&answer.body, format) {
        (Body::Value { value }, Format::Html) if place == 0 => format!(
            "<p><strong>Answer:</strong> {}</p>",
            html::escaped(&value.text)
        ),
        (Body::Value { .. }, Format::Latex) if place == 0 => {
            format!(r"\textbf{{Answer:}} {}", answer.render(format.into()))
        }
        (Body::Value { .. }, _) if place == 0 => {
            format!("**Answer:** {}", answer.render(format.into()))
        }
        _ => answer.render(format.into()),
    };
    answers.iter().enumerate().map(own).join("\n")
}

impl Item {
    /// As a fragment of HTML or LaTeX. Any other format gives Markdown.
    pub fn render(&self, format: Format) -> String {
        let format = if matches!(format, Format::Html | Format::Latex) {
            format
        } else {
            Format::Markdown
        };
        match (self, format) {
            (Item::Figures(figures), _) => rendered(
                Body::Figures {
                    figures: figures.clone(),
                },
                format,
            ),
            (Item::Prose(words), Format::Html) => prose::html(words),
            (Item::Prose(words), Format::Latex) => prose::latex(words),
            (Item::Prose(words), _) => prose::markdown(words) + "\n",
            (Item::Question { number, text, .. }, Format::Html) => format!(
                r#"<div class="asked"><strong>{number}.</strong><div>{}</div></div>"#,
                prose::html(text)
            ),
            (Item::Question { number, text, .. }, Format::Latex) => {
                format!("\\medbreak\\textbf{{{number}.}} {}", prose::latex(text))
            }
            (Item::Question { number, text, .. }, _) => {
                format!("**{number}.** {}\n", prose::markdown(text))
            }
            (Item::Solution(answers), Format::Html) => format!(
                r#"<div class="solution">{}</div>"#,
                solution(answers, format)
            ),
            (Item::Solution(answers), Format::Latex) => {
                format!("\\nopagebreak{{\\small {}}}\n", solution(answers, format))
            }
            (Item::Solution(answers), _) => solution(answers, format),
        }
    }
}

impl Paper {
    /// As one file of HTML or LaTeX. Any other format gives Markdown.
    pub fn document(&self, format: Format) -> String {
        let labels = [
            self.is_solved.then(|| "Solutions".to_string()),
            self.version.map(|seed| format!("Version {seed}")),
        ];
        let (label, body) = (
            labels.into_iter().flatten().join(", "),
            self.items.iter().map(|item| item.render(format)).join("\n"),
        );
        match format {
            Format::Html => {
                let title = self.items.iter().find_map(|item| {
                    if let Item::Prose(words) = item {
                        prose::title(words)
                    } else {
                        None
                    }
                });
                let title = html::escaped(
                    &[title.unwrap_or("Questions".to_string()), label.clone()]
                        .iter()
                        .filter(|own| !own.is_empty())
                        .join(": "),
                );
                let name = if self.is_solved {
                    ""
                } else {
                    "<span>Name: ______________________________</span>"
                };
                format!(
                    "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\"/>\n<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\"/>\n\
                     <title>{title}</title>\n<style>\n{STYLE_SHEET}</style>\n</head>\n<body>\n<header>{name}{label}&#160;</header>\n<main>\n{body}\n</main>\n</body>\n</html>\n"
                )
            }
            Format::Latex => format!(
                "{PREAMBLE}\n{}\\hfill {label}\\par\n{body}\n\\end{{document}}\n",
                if self.is_solved {
                    r"\mbox{}"
                } else {
                    r"Name: \rule{180pt}{0.4pt}"
                }
            ),
            _ if label.is_empty() => body,
            _ => format!("*{label}*\n\n{body}"),
        }
    }
}
