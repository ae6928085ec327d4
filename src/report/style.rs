//! How answers are to be written.

/// A way of writing answers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// For a screen.
    #[default]
    Text,
    /// For tables. Other answers are text in which no cell is a formula.
    Csv,
    /// One object a line.
    Json,
    /// For tables of one number, as the OEIS takes them.
    Bfile,
    /// With tables as GitHub reads them.
    Markdown,
    /// A fragment that needs no package.
    Latex,
    /// A fragment, with its pictures. The classes `math`, `words`, `zero`, `total` and `wide` are for a style sheet.
    Html,
}

/// How to write an answer. Start from `Style::default()`.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Style {
    /// The markup.
    pub format: Format,
    /// In characters.
    pub width: usize,
    /// Whether text may hold a terminal's colours.
    pub colour: bool,
    /// Whether a grid that is too wide is cut into blocks.
    pub cuts_wide_grids: bool,
    /// Whether a proof also says how the machine checked it.
    pub is_verbose: bool,
    /// What the front end calls its own controls.
    pub controls: Controls,
}

/// The words by which advice names a front end's controls. It is silent about those that are absent.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Controls {
    /// Completes "allow more with …".
    pub time: Option<&'static str>,
    /// The same for memory.
    pub memory: Option<&'static str>,
    /// Completes "use …".
    pub csv: Option<&'static str>,
    /// Another way to ask for `explain all`.
    pub full_working: Option<&'static str>,
}

/// As a width, this leaves each paragraph on one line.
pub(super) const UNWRAPPED: usize = usize::MAX;

impl Default for Style {
    fn default() -> Style {
        Style {
            format: Format::Text,
            width: 100,
            colour: false,
            cuts_wide_grids: false,
            is_verbose: false,
            controls: Controls::default(),
        }
    }
}

impl From<Format> for Style {
    fn from(format: Format) -> Style {
        Style {
            format,
            ..Style::default()
        }
    }
}

impl Format {
    /// Whether it sets mathematics, and so needs no line that can be pasted back.
    pub(super) fn is_typeset(self) -> bool {
        matches!(self, Format::Markdown | Format::Latex | Format::Html)
    }
}

impl Controls {
    pub(super) fn csv(self) -> &'static str {
        self.csv.unwrap_or("CSV")
    }
}
