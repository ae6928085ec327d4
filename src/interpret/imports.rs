//! Bringing in the definitions of another file.

use std::ops::ControlFlow;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

use super::{Answer, Body, Mode, Pass, Session, State, Summary, stop};
use crate::compile::Scope;
use crate::error::{Error, Result};
use crate::limits;

/// A file that `import` has read.
pub struct Import {
    /// What errors call it. Its own imports are relative to this.
    pub name: String,
    /// The same for every path to one file.
    pub identity: String,
    pub text: String,
}

/// Given the importing file's name and the path written there, reads the file or says why not.
pub type Loader = Box<dyn Fn(&str, &str) -> std::result::Result<Import, String>>;

pub(super) struct Imports {
    loader: Option<Loader>,
    /// The files being imported now, outermost first.
    chain: Vec<String>,
    /// A file that is imported twice gives the same games both times.
    done: FxHashMap<String, Rc<Scope>>,
}

impl Imports {
    pub fn new(loader: Option<Loader>) -> Imports {
        Imports {
            loader,
            chain: Vec::new(),
            done: FxHashMap::default(),
        }
    }

    pub fn forget(&mut self) {
        self.done.clear();
    }
}

/// A file's name without its folder or extensions.
pub(super) fn stem(path: &str) -> String {
    let file = path.rsplit(['/', '\\']).next().unwrap_or(path);
    file.split('.').next().unwrap_or(file).nfc().collect()
}

impl Session {
    /// Gives the file's own definitions too.
    pub(super) fn import(
        &mut self,
        importer: &str,
        path: &str,
        pass: &mut Pass,
    ) -> Result<Rc<Scope>> {
        let Some(loader) = &self.imports.loader else {
            return Err(
                Error::input("files cannot be imported here").help("paste the definitions in")
            );
        };
        let file = loader(importer, path).map_err(|reason| {
            Error::input(format!("cannot read `{path}`: {reason}"))
                .help("an import is relative to the file that holds it")
        })?;
        if self.imports.chain.contains(&file.identity) {
            return Err(Error::input(format!(
                "`{path}` imports itself, perhaps by way of other files"
            ))
            .help("move what the files share into a third one"));
        }
        if self.imports.chain.len() >= limits::IMPORT_DEPTH {
            return Err(Error::limit(format!(
                "imports are nested more than {} deep",
                limits::IMPORT_DEPTH
            ))
            .help("import the files side by side"));
        }
        let imported = match self.imports.done.get(&file.identity) {
            Some(known) => known.clone(),
            None => self.definitions_of(&file, pass)?,
        };
        Rc::make_mut(&mut self.state.made_by).push(super::Made::Import(file.identity.clone()));
        self.imports.done.insert(file.identity, imported.clone());
        Rc::make_mut(&mut self.state.scope).absorb(&imported);
        Ok(imported)
    }

    fn definitions_of(&mut self, file: &Import, pass: &mut Pass) -> Result<Rc<Scope>> {
        let fresh = State {
            scope: Rc::new(Scope::new(self.state.scope.catalogue.clone())),
            open: None,
            made_by: Rc::default(),
        };
        let outer = std::mem::replace(&mut self.state, fresh);
        let mut failure = None;
        let mut listener = |answer: Answer| {
            match answer.body {
                Body::Problem(problem) if problem.is_warning => pass.warn(problem.error),
                Body::Problem(problem) => failure = Some(problem.error),
                _ => {}
            }
            ControlFlow::Continue(())
        };
        let mut inner = Pass::new(Mode::Definitions, &mut listener);
        self.imports.chain.push(file.identity.clone());
        let _ = self.run_text(&file.name, &file.text, &mut inner);
        self.imports.chain.pop();
        let imported = std::mem::replace(&mut self.state, outer).scope;
        failure.map_or(Ok(imported), Err)
    }

    /// Imports a file, as `import` does.
    pub fn load(
        &mut self,
        path: &str,
        mut listener: impl FnMut(Answer) -> ControlFlow<()>,
    ) -> Summary {
        self.transact(Mode::Definitions, &mut listener, |session, pass| {
            session
                .import("", path, pass)
                .map(drop)
                .map_err(|error| stop(pass, error, None))
        })
    }
}
