//! How a run went.

use serde::{Serialize, Serializer};

use super::{Body, Finding, FormulaFinding, PeriodFinding};

/// How a run ended. Of several, the greatest counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(into = "u8")]
#[non_exhaustive]
pub enum Status {
    /// All is well.
    #[default]
    Success,
    /// A limit was reached, or something was only tested.
    Undecided,
    /// A check is false or a claim is refuted.
    Refuted,
    /// The input is wrong.
    BadInput,
    /// It was told to stop.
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

impl From<Status> for u8 {
    fn from(status: Status) -> u8 {
        status.code()
    }
}

/// The result of a run, with a count of its checks, claims and proofs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// The worst that happened.
    pub status: Status,
    /// True or proved.
    pub passed: usize,
    /// False or refuted.
    pub failed: usize,
    /// Only tested, or out of reach.
    pub undecided: usize,
    /// An error or a limit kept some statements from running.
    #[serde(rename = "complete", serialize_with = "negated")]
    pub stopped_early: bool,
    #[serde(skip)]
    pub(crate) met_limit: bool,
}

fn negated<S: Serializer>(truth: &bool, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bool(!truth)
}

impl Summary {
    pub(crate) fn record(&mut self, body: &Body) {
        let status = match body {
            Body::FailedCheck(_) => Status::Refuted,
            Body::Verdict(verdict) => match verdict.finding {
                Finding::Proved { .. } => return self.passed += 1,
                Finding::Refuted { .. } => Status::Refuted,
                Finding::Tested { .. } if verdict.game.is_some() => return self.undecided += 1,
                Finding::Tested { .. } => Status::Undecided,
            },
            Body::Period(period) => match &period.finding {
                PeriodFinding::Proved { .. } => return,
                PeriodFinding::Open { why, .. } => why.status(),
            },
            Body::Formula(formula) => match formula.finding {
                _ if formula.was_interrupted => Status::Interrupted,
                FormulaFinding::Proved { .. } => return,
                FormulaFinding::Tested { .. } => Status::Undecided,
            },
            Body::Diagnostic(diagnostic) => {
                self.met_limit |= diagnostic.status() == Status::Undecided;
                diagnostic.status()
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
