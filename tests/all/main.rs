//! Every integration test, in one binary so that it links once.

mod cli;
mod conformance;
mod diagnostics;
mod docs;
mod files;
mod formulas;
mod language;
mod proofs;
mod reference;
#[cfg(unix)]
mod repl;
mod reports;
mod search;
mod support;
