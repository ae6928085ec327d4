//! The command line's own errors.

use grundy::answer::Cause;
use grundy::{Diagnostic, Stopper};

pub type Result<T, E = Diagnostic> = std::result::Result<T, E>;

pub fn complaint(message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(Cause::Input, message)
}

pub fn is_interrupted(stopper: &Stopper) -> bool {
    stopper
        .reason()
        .is_some_and(|reason| reason.cause == Cause::Interrupted)
}

/// The candidate that `word` is most likely a slip for.
pub fn closest<'a>(word: &str, candidates: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let distance =
        |candidate: &&str| strsim::osa_distance(&word.to_lowercase(), &candidate.to_lowercase());
    candidates
        .min_by_key(distance)
        .filter(|best| distance(best) <= word.chars().count() / 3)
}
