//! What a statement gives back.

use super::{Event, Table};
use crate::engine::{Evidence, Explanation, Finding, FormulaReport, PeriodReport, Report, Verdict};
use crate::error::{Error, ErrorKind};
use crate::ir::Value;
use crate::source::Span;

/// Something that a statement has to say: a result, a warning or an error.
pub struct Answer {
    /// The `##` lines since the previous answer.
    pub(crate) notes: Vec<String>,
    pub(crate) body: Body,
}

#[cfg_attr(not(feature = "cli"), allow(dead_code))]
pub(crate) enum Body {
    /// Nothing but the `##` lines at the end of a sheet.
    Headings,
    Value(Value),
    Report(Box<Report>),
    /// A game's name, and its source.
    Rules(String, String),
    Games(Vec<Listing>),
    Help(String),
    Table(Table),
    Plot(Table),
    /// A plot that has been saved: its title, and its file.
    Picture(String, String),
    /// What `grundy check` counted in one of several files, or in all.
    Tally(Option<String>, Summary),
    Explanation(Box<Explanation>),
    /// The working of a nim-sum of these numbers.
    NimSum(Vec<i64>),
    Match(Event),
    FailedCheck(Span, Evidence),
    Period(PeriodReport),
    Formula(Box<FormulaReport>),
    Verdict(Verdict),
    Problem(Problem),
}

pub(crate) struct Listing {
    pub header: String,
    pub summary: String,
    pub is_built_in: bool,
}

pub(crate) struct Problem {
    pub error: Error,
    pub is_warning: bool,
    /// The statement that was running.
    pub statement: Option<Span>,
}

impl Problem {
    pub fn status(&self) -> Status {
        match self.error.kind {
            _ if self.is_warning => Status::Success,
            ErrorKind::Interrupted => Status::Interrupted,
            _ if self.error.is_fault() => Status::BadInput,
            _ => Status::Undecided,
        }
    }
}

/// How a run ended. Of several, the greatest counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Status {
    #[default]
    Success,
    /// A limit was reached, or something was only tested.
    Undecided,
    /// A check is false or a claim is refuted.
    Refuted,
    /// The input is wrong.
    BadInput,
    Interrupted,
}

impl Status {
    /// The exit status of the command line.
    pub fn code(self) -> u8 {
        match self {
            Status::Success => 0,
            Status::Refuted => 1,
            Status::BadInput => 2,
            Status::Undecided => 3,
            Status::Interrupted => 130,
        }
    }
}

/// The result of a run, with a count of its checks, claims and proofs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    pub status: Status,
    pub passed: usize,
    pub failed: usize,
    /// Only tested, or out of reach.
    pub undecided: usize,
    pub(crate) met_limit: bool,
    /// An error or a limit kept some statements from running.
    pub(crate) stopped_early: bool,
}

impl Summary {
    pub(super) fn record(&mut self, body: &Body) {
        let status = match body {
            Body::FailedCheck(..) => Status::Refuted,
            Body::Verdict(verdict) => match verdict.finding {
                Finding::Proved { .. } => {
                    self.passed += 1;
                    return;
                }
                Finding::Refuted { .. } => Status::Refuted,
                Finding::Tested { .. } if verdict.game.is_some() => {
                    self.undecided += 1;
                    return;
                }
                Finding::Tested { .. } => Status::Undecided,
            },
            Body::Period(report) => match report.periodicity() {
                Ok(_) => return,
                Err(error) if error.kind == ErrorKind::Interrupted => Status::Interrupted,
                Err(_) => Status::Undecided,
            },
            Body::Formula(report) => match &report.stop {
                Some(stop) if stop.kind == ErrorKind::Interrupted => Status::Interrupted,
                _ if report.findings.is_proved() => return,
                _ => Status::Undecided,
            },
            Body::Problem(problem) => {
                self.met_limit |= problem.status() == Status::Undecided;
                problem.status()
            }
            _ => return,
        };
        self.failed += usize::from(status == Status::Refuted);
        self.undecided += usize::from(status == Status::Undecided);
        self.status = self.status.max(status);
    }
}

impl std::ops::AddAssign for Summary {
    fn add_assign(&mut self, other: Summary) {
        self.status = self.status.max(other.status);
        self.passed += other.passed;
        self.failed += other.failed;
        self.undecided += other.undecided;
        self.met_limit |= other.met_limit;
        self.stopped_early |= other.stopped_early;
    }
}

impl From<Body> for Answer {
    fn from(body: Body) -> Answer {
        Answer {
            notes: Vec::new(),
            body,
        }
    }
}

impl From<Problem> for Answer {
    fn from(problem: Problem) -> Answer {
        Body::Problem(problem).into()
    }
}

impl Answer {
    /// Whether this is an error or a warning, which belongs on standard error.
    pub fn is_diagnostic(&self) -> bool {
        matches!(self.body, Body::Problem(_))
    }
}
