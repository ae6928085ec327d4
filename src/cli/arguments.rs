//! The commands and options.

use std::path::Path;
use std::time::Duration;

use clap::error::ErrorKind;
use clap::{Args, CommandFactory, Parser, Subcommand};

use crate::error::closest;

const EXAMPLES: &str = "\
Examples:
  grundy                              start the REPL
  grundy solve nim 3 4 5              who wins, and how
  grundy solve 'take 1, 3, 4' 100     the same for your own rules
  grundy table wythoff 0..10          values and P-positions
  grundy homework.game                run a worksheet

GAME is a name, subtraction[1,3,4], a code such as 0.77, rules in quotes, FILE or FILE:NAME.

Exit status: 0 all is well, 1 a check is false or a claim is refuted, 2 the input is wrong,
3 not decided, 130 interrupted.";

/// A language and solver for impartial games.
#[derive(Parser)]
#[command(name = "grundy", version, after_help = EXAMPLES)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    /// Files to run, as with `grundy run`
    #[arg(value_name = "FILE")]
    files: Vec<String>,
    #[command(flatten)]
    options: Options,
}

#[derive(Args)]
pub struct Options {
    /// Play every game so that whoever cannot move wins
    #[arg(long, global = true)]
    pub misere: bool,
    /// Print one JSON object a line
    #[arg(long, global = true)]
    pub json: bool,
    /// Give up after this long; in the REPL, for each line
    #[arg(long, global = true, value_name = "SECONDS", value_parser = seconds)]
    pub timeout: Option<Duration>,
    /// Use at most this much memory, such as 512M or 8G [default: 2G]
    #[arg(long, global = true, value_name = "SIZE", value_parser = size)]
    pub memory: Option<usize>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Report a position's value, who wins, and every winning move
    Solve {
        game: String,
        /// The piles; left out, the game's start
        #[arg(allow_negative_numbers = true)]
        numbers: Vec<String>,
    },
    /// Run statements
    Eval {
        #[arg(required = true)]
        statements: Vec<String>,
        /// Import this file first
        #[arg(short, long = "file", value_name = "FILE")]
        files: Vec<String>,
    },
    /// Run files; `-` is standard input
    Run {
        #[arg(required = true, value_name = "FILE")]
        files: Vec<String>,
    },
    /// Run only the checks, claims and proofs of files, and count them
    Check {
        #[arg(required = true, value_name = "FILE")]
        files: Vec<String>,
    },
    /// Prove or refute a statement for all whole numbers
    Prove {
        claim: String,
        /// Import this file first
        #[arg(short, long = "file", value_name = "FILE")]
        files: Vec<String>,
    },
    /// Print a game's values and P-positions
    Table {
        game: String,
        /// One range such as 0..20, or one for each field
        #[arg(value_name = "RANGE", allow_negative_numbers = true)]
        ranges: Vec<String>,
    },
    /// Find and prove the period of a one-pile game
    Period { game: String },
    /// Find and prove a formula for the P-positions and the values
    Formula {
        game: String,
        /// Names for the piles, as in `grundy formula nim a b c`
        names: Vec<String>,
    },
    /// Print a game's rules
    Show { game: String },
    /// List the built-in games
    Games,
}

/// Ends the program with status 2 if the arguments are wrong.
pub fn parse() -> (Option<Command>, Options) {
    // An expression may start with a minus, which must not be taken for an option.
    let is_expression = |text: &str| {
        text.starts_with('-') && text[1..].starts_with(|c: char| c.is_ascii_digit() || c == '(')
    };
    let evaluates = std::env::args_os().any(|argument| argument == "eval" || argument == "prove");
    let protected = std::env::args_os().map(|argument| match argument.to_str() {
        Some(text) if evaluates && is_expression(text) => format!(" {text}").into(),
        _ => argument,
    });
    let Arguments {
        command,
        files,
        options,
    } = Arguments::parse_from(protected);
    let Some(first) = files.first() else {
        return (command, options);
    };
    let mut parser = Arguments::command();
    if command.is_some() {
        parser
            .error(
                ErrorKind::ArgumentConflict,
                format!("`{first}` must come after the command"),
            )
            .exit();
    }
    if first != "-" && !Path::new(first).exists() && !first.contains(['.', '/', '\\']) {
        let advice = match closest(first, parser.get_subcommands().map(clap::Command::get_name)) {
            Some(meant) => format!("did you mean `grundy {meant}`?"),
            None => format!("for a position, write `grundy solve {}`", files.join(" ")),
        };
        parser
            .error(
                ErrorKind::InvalidSubcommand,
                format!("`{first}` is neither a command nor a file; {advice}"),
            )
            .exit();
    }
    (Some(Command::Run { files }), options)
}

fn seconds(text: &str) -> Result<Duration, String> {
    let duration = text
        .trim_end_matches('s')
        .parse()
        .ok()
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration
        .filter(|duration| !duration.is_zero())
        .ok_or_else(|| "write a number of seconds above 0, such as 10 or 0.5".to_string())
}

fn size(text: &str) -> Result<usize, String> {
    let bytes = parse_size::Config::new()
        .with_binary()
        .parse_size(text)
        .ok()
        .and_then(|bytes| bytes.try_into().ok());
    bytes
        .filter(|&bytes| bytes >= 1 << 20)
        .ok_or_else(|| "write a size of at least 1M, such as 512M or 8G".to_string())
}
