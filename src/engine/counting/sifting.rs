//! Loops over the P-positions of a game of rays, which visit nothing else.

use smallvec::SmallVec;

use crate::engine::Engine;
use crate::error::Result;
use crate::eval::{Frame, Sifted};
use crate::ir::{ExprKind, Part, Step, Value};
use crate::linear::{Binding, Case, Cond, Lowered, Term};

/// Loops whose variables are the piles of a position that must be P.
pub struct RayBox {
    /// The greatest of each pile.
    corner: Part,
    /// For each variable, the pile that it is.
    piles: Vec<usize>,
    /// On the variables 0, 1 and so on.
    filters: Vec<Cond>,
}

impl RayBox {
    fn of(case: &Case) -> Option<RayBox> {
        case.cond.bound_vars().is_empty().then_some(())?;
        let case = case.renumbered();
        let (filters, others): (Vec<Cond>, Vec<Cond>) = case
            .cond
            .clone()
            .conjuncts()
            .into_iter()
            .partition(Cond::is_computable);
        let ([Cond::IsP(pieces, false)], bounds) = (&others[..], case.bounds()?) else {
            return None;
        };
        let fields = &pieces[0].fields;
        let piles: Vec<usize> = case
            .vars
            .iter()
            .map(|&var| fields.iter().position(|field| *field == Term::var(var)))
            .collect::<Option<_>>()?;
        let corner = fields
            .iter()
            .map(|field| Some(bounds.get(field.as_var()? as usize)?.1.max(0)))
            .collect::<Option<_>>()?;
        (piles.len() == fields.len()).then(|| RayBox {
            corner: Part::of(&pieces[0].game, corner),
            piles,
            filters,
        })
    }
}

impl Engine {
    /// `None` unless the case has that form, and its lines can be marked.
    pub(super) fn ray_box(&mut self, case: &Case) -> Result<Option<RayBox>> {
        let Some(found) = RayBox::of(case) else {
            return Ok(None);
        };
        Ok(self
            .solver
            .lines(&found.corner, &self.budget)?
            .map(|_| found))
    }

    /// Whether lines could be marked for this case, if its piles were small enough.
    pub(super) fn has_rays(&mut self, case: &Case) -> Result<bool> {
        let Some(RayBox { mut corner, .. }) = RayBox::of(case) else {
            return Ok(false);
        };
        corner.fields.fill(0);
        Ok(self.solver.lines(&corner, &self.budget)?.is_some())
    }

    pub(in crate::engine) fn sifted(
        &mut self,
        steps: &[Step],
        frame: &Frame,
    ) -> Result<Option<Sifted>> {
        let asks = |step: &Step| {
            step.pattern().is_none()
                && step
                    .expr()
                    .contains(&|inner| matches!(inner.kind, ExprKind::Ask(..) | ExprKind::Call(..)))
        };
        let Some(count) = steps.iter().position(asks).map(|place| place + 1) else {
            return Ok(None);
        };
        let Ok(lowered) =
            self.lowered(|evaluator| Lowered::steps(evaluator, &steps[..count], frame))?
        else {
            return Ok(None);
        };
        let Some(RayBox {
            corner,
            piles,
            filters,
        }) = self.ray_box(&lowered.content.0)?
        else {
            return Ok(None);
        };
        let (true, Some(mut lines)) = (
            self.is_safe(&lowered)?,
            self.solver.lines(&corner, &self.budget)?,
        ) else {
            return Ok(None);
        };
        let mut solutions = Vec::new();
        for position in lines.p_positions(&self.budget)? {
            let numbers: [i64; 3] =
                std::array::from_fn(|var| piles.get(var).map_or(0, |&pile| position[pile]));
            self.budget.spend(16)?;
            match Cond::eval_all(&filters, &numbers) {
                Some(true) => self.budget.push(&mut solutions, numbers)?,
                Some(false) => {}
                None => return Ok(None),
            }
        }
        self.budget.unwatched(|| solutions.sort_unstable())?;
        self.loop_methods
            .insert("only its P-positions, found by marking lines");
        let (slots, bindings): (_, Vec<Binding>) = lowered.content.1.into_iter().unzip();
        let row = move |numbers: [i64; 3]| {
            let value = |binding: &Binding| match binding {
                Binding::Number(place) => Value::Int(numbers[*place]),
                Binding::List(places) => Value::ints(places.iter().map(|&place| numbers[place])),
            };
            bindings.iter().map(value).collect::<SmallVec<_>>()
        };
        Ok(Some(Sifted {
            steps: count,
            slots,
            rows: Box::new(solutions.into_iter().map(row)),
        }))
    }
}
