//! Every integration test, in one binary so that it links once.

mod arguments;
mod boards;
mod canonical;
mod cli;
mod conformance;
mod diagnostics;
mod docs;
mod editors;
mod endless;
mod files;
mod formats;
mod formulas;
mod input;
mod language;
mod latex;
mod library;
mod limits;
mod misreads;
mod partizan;
mod play;
mod proofs;
mod properties;
mod published;
mod reference;
#[cfg(unix)]
mod repl;
mod reports;
mod search;
mod sheets;
mod shortcuts;
mod shorthand;
mod support;
mod surveys;
mod taught;
mod worksheets;
