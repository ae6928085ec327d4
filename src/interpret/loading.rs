//! The ways in which the command line loads rules: a file's game, a file again, or quoted rules.

use std::ops::ControlFlow;
use std::rc::Rc;

use super::imports::stem;
use super::{Answer, Mode, Session, Summary, stop};
use crate::compile::Scope;
use crate::error::{Error, Result, closest};
use crate::ir::{Value, joined};

impl Session {
    /// Imports a file and names its game: the one asked for, the one named as the file is, or its only one.
    pub(crate) fn load_game(
        &mut self,
        path: &str,
        wanted: Option<&str>,
        listener: &mut dyn FnMut(Answer) -> ControlFlow<()>,
    ) -> (Summary, String) {
        let mut name = String::new();
        let summary = self.transact(Mode::Definitions, listener, |session, pass| {
            let chosen = session
                .import("", path, pass)
                .and_then(|scope| choose_game(&scope, path, wanted));
            chosen
                .map(|chosen| name = chosen)
                .map_err(|error| stop(pass, error, None))
        });
        (summary, name)
    }

    /// Runs a file whose earlier version may have run before. Gives whether its definitions stand.
    pub(crate) fn load_again(
        &mut self,
        name: &str,
        text: &str,
        listener: &mut dyn FnMut(Answer) -> ControlFlow<()>,
    ) -> bool {
        let summary = self.transact(Mode::Everything, listener, |session, pass| {
            session.forget_file(name);
            session.state.open = None;
            Rc::make_mut(&mut session.state.made_by).push(super::Made::Break);
            session.run_text(name, text, pass)?;
            session.state.open = None;
            Ok(())
        });
        summary.status < crate::Status::BadInput && !summary.met_limit
    }

    /// Runs what was typed at the prompt.
    pub(crate) fn run_typed(
        &mut self,
        text: &str,
        listener: &mut dyn FnMut(Answer) -> ControlFlow<()>,
    ) {
        self.transact(Mode::Everything, listener, |session, pass| {
            pass.is_typed = true;
            session.run_text("<line>", text, pass)
        });
    }

    pub(crate) fn defines(&self, name: &str) -> bool {
        self.state.scope.get(name).is_some()
    }

    /// Runs only the definitions of a text, and names the game that is then current.
    pub(crate) fn define(
        &mut self,
        name: &str,
        text: &str,
        listener: &mut dyn FnMut(Answer) -> ControlFlow<()>,
    ) -> (Summary, String) {
        let summary = self.run_as(Mode::Definitions, name, text, listener);
        (summary, joined(&self.state.scope.current, ""))
    }
}

fn choose_game(scope: &Scope, path: &str, wanted: Option<&str>) -> Result<String> {
    let games: Vec<&str> = scope.games().map(|(name, _)| name).collect();
    let name = wanted
        .map_or_else(|| stem(path), String::from)
        .replace('-', "_");
    let listed = || {
        format!(
            "its games are {}; choose one as `{path}:NAME`",
            joined(&games, ", ")
        )
    };
    match (
        scope.get(name.split('[').next().unwrap_or_default()),
        wanted,
        &games[..],
    ) {
        (Some(Value::Game(_) | Value::Family(..)), ..) => Ok(name),
        (_, None, [only]) => Ok(only.to_string()),
        (_, _, []) => Err(Error::input(format!("`{path}` defines no game"))
            .help("write its rules in the file, such as `take 1, 2`")),
        (_, None, _) => Err(Error::input(format!("`{path}` has several games")).help(listed())),
        (_, Some(_), _) => {
            let meant = closest(&name, games.iter().copied())
                .map(|meant| format!("did you mean `{meant}`?"));
            Err(Error::input(format!("`{path}` has no game `{name}`"))
                .help(meant.unwrap_or_else(listed)))
        }
    }
}
