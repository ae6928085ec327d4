//! A teacher's Markdown as HTML, LaTeX or Markdown. HTML in it stays text, and so does each value.

use itertools::Itertools;
use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd};
use pulldown_latex::config::DisplayMode;
use pulldown_latex::{RenderConfig, Storage};

use crate::answer::Prose;
use crate::report::{html, latex, markdown};

/// What LaTeX with `amsmath` and `amssymb` sets, and can do no harm with. Mathematics with any other command stays text.
const COMMANDS: &str = "\
    alpha beta gamma delta epsilon varepsilon zeta eta theta kappa lambda mu nu xi pi rho sigma tau phi varphi chi psi omega Gamma Delta \
    Lambda Pi Sigma Phi Omega oplus otimes times cdot div pm mp ast star circ le leq ge geq ne neq equiv approx sim mid nmid in notin \
    subset subseteq supset supseteq cup cap setminus emptyset varnothing to mapsto rightarrow leftarrow leftrightarrow Rightarrow \
    Leftrightarrow iff implies uparrow downarrow land lor lnot neg wedge vee forall exists infty ldots cdots dots lfloor rfloor lceil rceil \
    lbrace rbrace langle rangle left right frac tfrac dfrac binom sqrt sum prod bigoplus min max gcd log mod bmod pmod text textrm \
    mathrm mathbf mathit mathbb mathcal operatorname overline bar hat tilde quad qquad not colon ell";

fn events(prose: &Prose) -> Parser<'_> {
    Parser::new_ext(
        &prose.markdown,
        Options::ENABLE_MATH | Options::ENABLE_TABLES,
    )
}

fn in_math(value: &str) -> String {
    let character = |c: char| match c {
        '{' | '}' | '_' | '#' | '%' | '&' | '$' => format!("\\{c}"),
        '\\' | '^' | '~' => String::new(),
        _ => c.to_string(),
    };
    value.chars().map(character).collect()
}

/// Mathematics with its values put in. In braces, a number of several digits is one exponent.
fn filled_math(prose: &Prose, tex: &str) -> String {
    let piece = |(before, c): (char, char)| match prose.fill(&c.to_string(), in_math) {
        value if "^_".contains(before) && value.chars().count() > 1 => format!("{{{value}}}"),
        value => value,
    };
    std::iter::once(' ')
        .chain(tex.chars())
        .tuple_windows()
        .map(piece)
        .collect()
}

/// `None` unless it is sound mathematics, in the commands that every format knows.
fn mathml(tex: &str, is_display: bool) -> Option<String> {
    let unescaped = [
        "\\{", "\\}", "\\_", "\\#", "\\%", "\\&", "\\$", "\\,", "\\;", "\\!", "\\ ", "\\|",
    ]
    .iter()
    .fold(tex.to_string(), |rest, known| rest.replace(known, " "));
    let mut commands = unescaped.split('\\').skip(1).map(|rest| {
        rest.split(|c: char| !c.is_ascii_alphabetic())
            .next()
            .unwrap_or_default()
    });
    if unescaped.contains(['#', '%', '&', '$'])
        || unescaped.contains("^^")
        || !commands.all(|command| COMMANDS.split(' ').contains(command))
    {
        return None;
    }
    // An operator's name is copied into the markup as it stands.
    let is_word = |rest: &str| {
        rest.strip_prefix('{')
            .and_then(|rest| rest.split_once('}'))
            .is_some_and(|(name, _)| name.chars().all(char::is_alphanumeric))
    };
    tex.split(r"\operatorname")
        .skip(1)
        .all(is_word)
        .then_some(())?;
    let (storage, mut written) = (Storage::new(), String::new());
    let parsed: Vec<_> = pulldown_latex::Parser::new(tex, &storage).collect();
    let config = RenderConfig {
        display_mode: if is_display {
            DisplayMode::Block
        } else {
            DisplayMode::Inline
        },
        ..RenderConfig::default()
    };
    parsed
        .iter()
        .all(Result::is_ok)
        .then(|| pulldown_latex::push_mathml(&mut written, parsed.into_iter(), config).ok())??;
    // The sign `<` is written bare, as the whole of its element.
    Some(
        written
            .replace("<</", "&lt;</")
            .replace("<\u{338}", "&lt;\u{338}"),
    )
}

fn math<'e>(event: &'e Event) -> Option<(&'e str, bool)> {
    match event {
        Event::InlineMath(tex) => Some((tex, false)),
        Event::DisplayMath(tex) => Some((tex, true)),
        _ => None,
    }
}

/// A sheet is one file, and is printed, so a picture or a link is just its words.
fn is_kept(event: &Event) -> bool {
    !matches!(
        event,
        Event::Start(Tag::Image { .. } | Tag::Link { .. })
            | Event::End(TagEnd::Image | TagEnd::Link)
    )
}

pub fn html(prose: &Prose) -> String {
    let plain = |text: &str| prose.fill(text, str::to_string).into();
    let safe = |event: Event<'_>| match (math(&event), &event) {
        (Some((tex, is_display)), _) => match mathml(&filled_math(prose, tex), is_display) {
            Some(written) => Event::InlineHtml(written.into()),
            None => Event::InlineHtml(
                format!(
                    "<code>{}</code>",
                    html::escaped(&prose.fill(tex, str::to_string))
                )
                .into(),
            ),
        },
        (_, Event::Text(text) | Event::Html(text) | Event::InlineHtml(text)) => {
            Event::Text(plain(text))
        }
        (_, Event::Code(code)) => Event::Code(plain(code)),
        (_, Event::Start(Tag::HtmlBlock)) => Event::Start(Tag::Paragraph),
        (_, Event::End(TagEnd::HtmlBlock)) => Event::End(TagEnd::Paragraph),
        _ => event.into_static(),
    };
    let mut written = String::new();
    pulldown_cmark::html::push_html(&mut written, events(prose).filter(is_kept).map(safe));
    written
}

/// The words of its first heading.
pub fn title(prose: &Prose) -> Option<String> {
    let heading = events(prose)
        .skip_while(|event| !matches!(event, Event::Start(Tag::Heading { .. })))
        .take_while(|event| !matches!(event, Event::End(TagEnd::Heading(_))));
    let words = heading.filter_map(|event| match event {
        Event::Text(text) | Event::Code(text) | Event::InlineMath(text) => {
            Some(prose.fill(&text, str::to_string))
        }
        _ => None,
    });
    words.reduce(|text, more| text + &more)
}

pub fn markdown(prose: &Prose) -> String {
    let (mut written, mut done) = (String::new(), 0);
    for (event, range) in events(prose).into_offset_iter() {
        let own = &prose.markdown[range.clone()];
        let own = match event {
            Event::InlineMath(_) | Event::DisplayMath(_) => filled_math(prose, own),
            Event::Code(_) => prose.fill(own, str::to_string),
            Event::Html(_) | Event::InlineHtml(_) => {
                prose.fill(&own.replace('<', "&lt;"), markdown::escaped)
            }
            _ => continue,
        };
        written += &(prose.fill(
            &prose.markdown[done.min(range.start)..range.start],
            markdown::escaped,
        ) + &own);
        done = range.end;
    }
    (written + &prose.fill(&prose.markdown[done..], markdown::escaped))
        .trim()
        .to_string()
}

fn tex_math(tex: &str, is_display: bool) -> String {
    let character = |c: char| {
        if c.is_ascii() {
            c.to_string()
        } else {
            format!(r"\mbox{{{}}}", latex::escaped(&c.to_string()))
        }
    };
    let inner: String = tex.replace('\n', " ").chars().map(character).collect();
    if is_display {
        format!(r"\[{inner}\]")
    } else {
        format!("${inner}$")
    }
}

pub fn latex(prose: &Prose) -> String {
    let (text, mut depth, mut column) = (
        |text: &str| latex::escaped(&prose.fill(text, str::to_string)),
        0,
        0,
    );
    let list = |is_numbered: bool| if is_numbered { "enumerate" } else { "itemize" };
    let piece = |event: Event| match (math(&event), &event) {
        (Some((tex, is_display)), _) => match filled_math(prose, tex) {
            filled if mathml(&filled, is_display).is_some() => tex_math(&filled, is_display),
            _ => format!(r"\texttt{{{}}}", text(tex)),
        },
        (_, Event::Text(words) | Event::Html(words) | Event::InlineHtml(words)) => {
            words.split('\n').map(text).join("\\par\n")
        }
        (_, Event::Code(code)) => format!(r"\texttt{{{}}}", text(code)),
        (_, Event::SoftBreak) => "\n".into(),
        (_, Event::Start(Tag::Heading { level, .. })) => if *level == HeadingLevel::H1 {
            r"\section*{"
        } else {
            r"\subsection*{"
        }
        .into(),
        (_, Event::Start(Tag::Emphasis)) => r"\emph{".into(),
        (_, Event::Start(Tag::Strong)) => r"\textbf{".into(),
        (_, Event::Start(Tag::CodeBlock(_))) => r"{\ttfamily ".into(),
        (_, Event::End(TagEnd::Emphasis | TagEnd::Strong)) => "}".into(),
        (_, Event::End(TagEnd::Heading(_) | TagEnd::CodeBlock)) => "}\n".into(),
        (_, Event::HardBreak | Event::Rule | Event::End(TagEnd::Paragraph | TagEnd::HtmlBlock)) => {
            "\\par\n".into()
        }
        // LaTeX nests lists only so deep.
        (_, Event::Start(Tag::List(first))) => {
            depth += 1;
            if depth <= 3 {
                format!("\\begin{{{}}}\n", list(first.is_some()))
            } else {
                String::new()
            }
        }
        (_, Event::End(TagEnd::List(is_numbered))) => {
            depth -= 1;
            if depth < 3 {
                format!("\n\\end{{{}}}\n", list(*is_numbered))
            } else {
                String::new()
            }
        }
        (_, Event::Start(Tag::Item)) => "\n\\item{} ".into(),
        (_, Event::Start(Tag::Table(columns))) => {
            format!("\\begin{{tabular}}{{{}}}\n", "c".repeat(columns.len()))
        }
        (_, Event::Start(Tag::TableCell)) => if std::mem::replace(&mut column, 1) > 0 {
            " & "
        } else {
            ""
        }
        .into(),
        (_, Event::End(end @ (TagEnd::TableHead | TagEnd::TableRow))) => {
            column = 0;
            if *end == TagEnd::TableHead {
                "\\\\ \\hline\n"
            } else {
                "\\\\\n"
            }
            .into()
        }
        (_, Event::End(TagEnd::Table)) => "\\end{tabular}\\par\n".into(),
        _ => String::new(),
    };
    events(prose).map(piece).collect()
}
