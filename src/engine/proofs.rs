//! The argument for what has been proved, or else the plain word that it is a machine check.

use std::rc::Rc;

use super::Engine;
use crate::answer::Proof;
use crate::effort;
use crate::error::{ErrorKind, Result};
use crate::prove::{Fact, Inquiry, Support};

impl Engine {
    /// The result of work for the prover that an answer can do without. Time that runs out loses only that.
    pub(super) fn if_proved<T>(
        &mut self,
        steps: u64,
        work: impl FnOnce(&mut Inquiry) -> Result<T>,
    ) -> Result<Option<T>> {
        match self.inquire(steps, work) {
            Err(error) if matches!(error.kind, ErrorKind::Interrupted | ErrorKind::Effort) => {
                Err(error)
            }
            found => Ok(found.ok().flatten()),
        }
    }

    pub(super) fn proof(&mut self, support: Support) -> Result<Proof> {
        match support {
            Support::Argued(proof) => Ok(proof),
            Support::Checked(checked) if self.skips_arguments => Ok(checked.machine_proof()),
            Support::Checked(checked) => Ok(self
                .if_proved(effort::ARGUMENT, |inquiry| inquiry.argue(&checked))?
                .unwrap_or_else(|| checked.machine_proof())),
        }
    }

    pub(super) fn proof_of(&mut self, fact: &Rc<Fact>) -> Result<Proof> {
        Ok(self
            .if_proved(effort::ARGUMENT, |inquiry| inquiry.argue_for(fact))?
            .unwrap_or_else(|| fact.machine_proof()))
    }
}
