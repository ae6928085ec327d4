//! Boards, graphs and coins as characters, SVG and LaTeX.

mod latex;
mod sketch;
mod springs;
mod svg;
mod terminal;
mod thermograph;

use crate::answer::Figure;
use sketch::Sketch;

pub use terminal::padded;

impl Figure {
    /// It as an SVG file, unless it is a pile or just text. The group that draws each [`Spot`](crate::answer::Spot)
    /// has its place as `data-place`, and its name as `data-name`.
    pub fn svg(&self) -> Option<String> {
        Sketch::of(&self.shape).map(|sketch| svg::text(&sketch))
    }

    pub(super) fn latex(&self) -> Option<String> {
        Sketch::of(&self.shape).map(|sketch| latex::text(&sketch))
    }
}
