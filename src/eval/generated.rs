//! Working out the members of `{f(k) for k in ENDLESS}`, as far as they are needed.

use smallvec::smallvec;

use super::endless::{Course, Round};
use super::{Evaluator, Frame, GO_ON};
use crate::error::{At, Result};
use crate::ir::{Expr, Generation, Generator, Step, Value};

/// What a member of a set costs to keep.
const MEMBER_BYTES: usize = 24;

/// The members above this are not needed, while the least from `low` to `high` is sought.
fn limit(progress: &Generation, low: i64, high: i64) -> [i128; 1] {
    let best = progress.members.range(low..).next();
    [best.map_or(high.into(), |&best| (i128::from(best) - 1).min(high.into()))]
}

impl Evaluator<'_> {
    /// The least member from `low` on, if that is not above `high`.
    pub(super) fn next_generated(
        &mut self,
        generator: &Generator,
        low: i64,
        high: i64,
    ) -> Result<Option<i64>> {
        let [Step::For(pattern, source), inner @ ..] = &generator.code.steps[..] else {
            unreachable!("a comprehension starts with `for`")
        };
        let course = Course {
            pattern,
            source: &generator.source,
            inner,
            groups: &[std::slice::from_ref::<Expr>(&generator.code.value)],
            span: &source.span,
        };
        let (progress, mut frame) = (&mut *generator.progress.borrow_mut(), None);
        while let limits = limit(progress, low, high)
            && limits[0] >= low.into()
            && !progress.watch.is_past(&limits)
            && let Some(from) = progress
                .reached
                .map_or(Some(i64::MIN), |at| at.checked_add(1))
            && let Some(variable) = self.next_member(course.source, from, i64::MAX)?
        {
            let frame = frame.get_or_insert_with(|| generator.frame.clone());
            self.generate(&course, variable, (low, high), progress, frame)
                .at(&generator.span)?;
        }
        Ok(progress.members.range(low..).next().copied())
    }

    /// Runs one round. If that fails, the next question meets the same failure.
    fn generate(
        &mut self,
        course: &Course,
        variable: i64,
        (low, high): (i64, i64),
        progress: &mut Generation,
        frame: &mut Frame,
    ) -> Result<()> {
        let began = self.budget.steps();
        self.budget.spend(16)?;
        let members = self.members_of_round(course, variable, frame)?;
        self.budget.reserve(MEMBER_BYTES * members.len())?;
        progress.members.extend(&members);
        let leasts = |members: &[i64]| smallvec![members.iter().min().map(|&least| least.into())];
        let round = Round {
            variable,
            leasts: leasts(&members),
            steps: self.budget.steps() - began,
        };
        let (mut watch, limits) = (progress.watch.clone(), limit(progress, low, high));
        watch.follow(
            self,
            (course, &limits),
            round,
            frame,
            &mut |evaluator, later, frame| {
                Ok(leasts(&evaluator.members_of_round(course, later, frame)?))
            },
        )?;
        (progress.watch, progress.reached) = (watch, Some(variable));
        Ok(())
    }

    fn members_of_round(
        &mut self,
        course: &Course,
        variable: i64,
        frame: &mut Frame,
    ) -> Result<Vec<i64>> {
        let mut members = Vec::new();
        self.bind(course.pattern, Value::Int(variable), frame)?;
        let _ = self.walk(course.inner, frame, &mut |evaluator, frame| {
            let member = evaluator.int(&course.groups[0][0], frame)?;
            evaluator.budget.push(&mut members, member)?;
            GO_ON
        })?;
        Ok(members)
    }
}
