//! Bringing in the definitions of another file.

use std::ops::ControlFlow;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

use super::{Mode, Pass, Session, State};
use crate::compile::Scope;
use crate::error::{Error, Result};
use crate::{Answer, limits};

/// A file that `import` has read.
pub struct Import {
    /// What errors call it. Its own imports are relative to this.
    pub name: String,
    /// The same for every path to one file.
    pub identity: String,
    /// Its content.
    pub text: String,
}

/// Given the importing file's name and the path written there, reads the file or says why not.
pub type Loader = Box<dyn Fn(&str, &str) -> std::result::Result<Import, String>>;

#[derive(Clone)]
pub(super) struct Imports {
    loader: Option<Rc<Loader>>,
    /// The files being imported now, outermost first.
    chain: Vec<String>,
    /// A file that is imported twice gives the same games both times.
    done: FxHashMap<String, Rc<Scope>>,
}

impl Imports {
    pub fn new(loader: Option<Loader>) -> Imports {
        Imports {
            loader: loader.map(Rc::new),
            chain: Vec::new(),
            done: FxHashMap::default(),
        }
    }

    pub fn is_importing(&self) -> bool {
        !self.chain.is_empty()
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
    pub(super) fn import(&mut self, importer: &str, path: &str, pass: &mut Pass) -> Result<()> {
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
        Ok(())
    }

    fn definitions_of(&mut self, file: &Import, pass: &mut Pass) -> Result<Rc<Scope>> {
        let fresh = State::new(Scope::new(self.state.scope.catalogue.clone()));
        let outer = std::mem::replace(&mut self.state, fresh);
        let mut listener = |answer: Answer| {
            pass.say(answer.body);
            ControlFlow::Continue(())
        };
        self.imports.chain.push(file.identity.clone());
        let result = self.run_text(
            &file.name,
            &file.text,
            &mut Pass::new(Mode::Definitions, &mut listener),
        );
        self.imports.chain.pop();
        let imported = std::mem::replace(&mut self.state, outer).scope;
        result.map(|()| imported).map_err(|failure| failure.error)
    }
}
