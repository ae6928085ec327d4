//! The commands and options.

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::error::ErrorKind;
use clap::{Args, CommandFactory, Parser, Subcommand, ValueEnum};
use grundy::answer::Data;
use grundy::{Answer, Format, Session};

use crate::complaints::{closest, complaint};

const EXAMPLES: &str = "\
Examples:
  grundy                              start the REPL
  grundy solve nim 3 4 5              who wins, and how
  grundy solve \"take 1, 3, 4\" 100     the same for your own rules
  grundy explain nim 3 4 5            the working
  grundy play fifteen                 a match against the solver
  grundy table wythoff 0..10          values and P-positions
  grundy homework.game                run a worksheet

GAME is a name, \"subtraction[1,3,4]\", a code such as 0.77, rules in quotes, FILE or FILE:NAME.

Exit status: 0 all is well, 1 a check is false or a claim is refuted, 2 the input is wrong,
3 not decided, 130 interrupted.";

/// A language and solver for combinatorial games.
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

#[derive(Args, Clone)]
pub struct Options {
    /// Play every game so that whoever cannot move wins
    #[arg(long, global = true)]
    pub misere: bool,
    /// Print one JSON object a line
    #[arg(long, global = true)]
    json: bool,
    /// How to write answers; csv and bfile are for tables
    #[arg(
        long,
        global = true,
        value_enum,
        default_value_t,
        conflicts_with = "json"
    )]
    format: FormatName,
    /// Save a plot, a figure or an automaton as this SVG picture; for `sheet`, write to this file or folder
    #[arg(short, long, global = true, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Choose the version of a sheet: it decides what `random` picks [default: 1]
    #[arg(long, global = true, value_name = "N")]
    pub seed: Option<u64>,
    /// Give up after this long; for each line of the REPL, and each game of `period`
    #[arg(long, global = true, value_name = "SECONDS", value_parser = seconds)]
    pub timeout: Option<Duration>,
    /// Use at most this much memory, such as 512M or 8G [default: 2G, or half of a smaller machine]
    #[arg(long, global = true, value_name = "SIZE", value_parser = size)]
    pub memory: Option<usize>,
    /// Work on this many games at once, in `period` [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    /// Save long tables of one pile in this folder, and go on from those that it has
    #[arg(long, global = true, value_name = "DIR")]
    pub store: Option<PathBuf>,
    /// Say which methods were used, and how the machine checked a proof
    #[arg(short, long, global = true)]
    pub verbose: bool,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum FormatName {
    #[default]
    Text,
    Csv,
    Json,
    Bfile,
    #[value(alias = "markdown")]
    Md,
    #[value(alias = "tex")]
    Latex,
    Html,
}

impl Options {
    pub fn format(&self) -> Format {
        match self.format {
            _ if self.json => Format::Json,
            FormatName::Text => Format::Text,
            FormatName::Csv => Format::Csv,
            FormatName::Json => Format::Json,
            FormatName::Bfile => Format::Bfile,
            FormatName::Md => Format::Markdown,
            FormatName::Latex => Format::Latex,
            FormatName::Html => Format::Html,
        }
    }
}

#[derive(Subcommand)]
pub enum Command {
    /// Report a position's value, who wins, and every winning move
    #[command(
        after_help = "Examples:\n  grundy solve nim 3 4 5\n  grundy solve \"take 1, 3, 4\" \"10^18\"\n  \
                      grundy solve new.game 100 --misere"
    )]
    Solve {
        game: String,
        /// The piles; left out, the game's start
        #[arg(allow_negative_numbers = true)]
        numbers: Vec<String>,
    },
    /// Run statements
    #[command(
        after_help = "Examples:\n  grundy eval \"take 1, 2, 6; g(100)\"\n  grundy eval \"period\" -f \
                      new.game"
    )]
    Eval {
        #[arg(required = true)]
        statements: Vec<String>,
        /// Import this file first
        #[arg(short, long = "file", value_name = "FILE")]
        files: Vec<String>,
    },
    /// Run files; `-` is standard input
    #[command(
        after_help = "Examples:\n  grundy run homework.game --format latex\n  grundy run --watch \
                      homework.game"
    )]
    Run {
        /// Run again whenever a file, or one that it imports, is saved
        #[arg(long)]
        watch: bool,
        #[arg(required = true, value_name = "FILE")]
        files: Vec<String>,
    },
    /// Run only the checks, claims and proofs of files or folders, and count them
    #[command(after_help = "Examples:\n  grundy check homework.game\n  grundy check submissions/")]
    Check {
        #[arg(required = true, value_name = "FILE")]
        files: Vec<String>,
    },
    /// Prove or refute a statement for all whole numbers
    #[command(after_help = "Examples:\n  grundy prove \"fifteen(n) is P iff n mod 3 == 0\"")]
    Prove {
        claim: String,
        /// Import this file first
        #[arg(short, long = "file", value_name = "FILE")]
        files: Vec<String>,
    },
    /// Print a game's values and P-positions
    #[command(
        after_help = "Examples:\n  grundy table kayles\n  grundy table wythoff 0..10 --format \
                      md\n  grundy table 0.6 \"10^6\" --format bfile"
    )]
    Table {
        game: String,
        /// One range such as 0..20, or one for each field
        #[arg(value_name = "RANGE", allow_negative_numbers = true)]
        ranges: Vec<String>,
    },
    /// Find and prove the periods of one-pile games
    #[command(
        after_help = "Examples:\n  grundy period kayles\n  grundy period 0.137 0.16 0.6 \
                      --max-heap \"10^6\"\n  grundy period --format csv --store tables < codes.txt"
    )]
    Period {
        /// With none, or for `-`, one on each line of standard input
        #[arg(value_name = "GAME")]
        games: Vec<String>,
        /// Look at piles up to this size, however long that takes
        #[arg(long, value_name = "N", value_parser = count)]
        max_heap: Option<usize>,
    },
    /// Find and prove a formula for the P-positions and the values
    #[command(after_help = "Examples:\n  grundy formula wythoff\n  grundy formula nim a b c")]
    Formula {
        game: String,
        /// Names for the piles, as in `grundy formula nim a b c`
        names: Vec<String>,
        /// Give the proofs too
        #[arg(long)]
        explain: bool,
    },
    /// Show the working behind a position's report
    #[command(
        after_help = "Examples:\n  grundy explain \"take 1, 2, 6\" 6\n  grundy explain nim 12 19 27 \
                      --format latex"
    )]
    Explain {
        /// A name, a code, rules in quotes, or a file
        game: String,
        /// The piles; left out, the game's start
        #[arg(allow_negative_numbers = true)]
        numbers: Vec<String>,
        /// Leave nothing out
        #[arg(long)]
        all: bool,
    },
    /// Draw a game's values, or a position's graph
    #[command(
        after_help = "Examples:\n  grundy plot kayles 0..100\n  grundy plot wythoff 0..100 \
                      --output wythoff.svg\n  grundy plot \"nim(1, 2)\""
    )]
    Plot {
        /// A name, a code, rules in quotes, a file, or a position
        game: String,
        /// One range such as 0..20, or one for each field
        #[arg(value_name = "RANGE", allow_negative_numbers = true)]
        ranges: Vec<String>,
    },
    /// Play a position against the solver
    #[command(
        after_help = "Examples:\n  grundy play nim 3 4 5\n  grundy play fifteen --second\n  grundy play cutcake 4 7 --as right"
    )]
    Play {
        /// A name, a code, rules in quotes, or a file
        game: String,
        /// The piles; left out, the game's start
        #[arg(allow_negative_numbers = true)]
        numbers: Vec<String>,
        /// Let the solver move first
        #[arg(long, visible_alias = "solver-first")]
        second: bool,
        /// In a partizan game, the side to take; left out, it is asked for
        #[arg(long = "as", value_name = "SIDE", value_parser = ["left", "right"], ignore_case = true)]
        side: Option<String>,
        /// Let the solver err in this many of 100 moves
        #[arg(long, value_name = "PERCENT", default_value_t = 0, value_parser = clap::value_parser!(u8).range(0..=100))]
        errs: u8,
        /// Play against another person at this keyboard
        #[arg(long, visible_alias = "two-players", conflicts_with_all = ["second", "errs"])]
        friend: bool,
    },
    /// Write a file's `ask` questions as a document, with or without their solutions
    #[command(
        after_help = "Examples:\n  grundy sheet quiz.game --questions --seed 7 --output quiz.html\n  grundy sheet quiz.game --versions 30 --format latex --output class"
    )]
    Sheet {
        file: String,
        /// Leave out the solutions
        #[arg(long)]
        questions: bool,
        /// Write both sheets for each seed from 1 to N, into the folder that `--output` names
        #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=10_000))]
        versions: Option<u64>,
    },
    /// Mark a class's answers to a file's `ask` questions
    #[command(
        after_help = "Examples:\n  grundy mark quiz.game answers.csv\n  grundy mark quiz.game answers.csv --format csv"
    )]
    Mark {
        file: String,
        /// A row for each student, with the columns name, seed, 1, 2 and so on
        #[arg(value_name = "ANSWERS.csv")]
        answers: String,
    },
    /// Print a script that completes commands in your shell
    #[command(after_help = "Examples:\n  grundy completions bash > \
                            ~/.local/share/bash-completion/completions/grundy")]
    Completions { shell: clap_complete::Shell },
    /// Print the manual page
    Man,
    /// Print a game's rules
    #[command(after_help = "Examples:\n  grundy show kayles\n  grundy show 0.137")]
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
    } = Arguments::try_parse_from(protected).unwrap_or_else(|error| refuse(error));

    let is_picture = |path: &PathBuf| path.to_string_lossy().to_lowercase().ends_with(".svg");
    if !matches!(command, Some(Command::Sheet { .. })) && !options.output.iter().all(is_picture) {
        refuse(Arguments::command().error(
            ErrorKind::ValueValidation,
            "a picture's name must end in .svg; to save other answers, write `> FILE`",
        ));
    }
    let Some(first) = files.first() else {
        return (command, options);
    };
    let mut parser = Arguments::command();
    if command.is_some() {
        refuse(parser.error(
            ErrorKind::ArgumentConflict,
            format!("`{first}` must come after the command"),
        ));
    }
    if first != "-" && !Path::new(first).exists() && !first.contains(['.', '/', '\\']) {
        let advice = match closest(first, parser.get_subcommands().map(clap::Command::get_name)) {
            Some(meant) => format!("did you mean `grundy {meant}`?"),
            None if files.iter().any(|word| word.contains(' ')) => format!(
                "to run statements, write `grundy eval \"{}\"`",
                files.join(" ")
            ),
            None => format!("for a position, write `grundy solve {}`", files.join(" ")),
        };
        refuse(parser.error(
            ErrorKind::InvalidSubcommand,
            format!("`{first}` is neither a command nor a file; {advice}"),
        ));
    }
    (
        Some(Command::Run {
            files,
            watch: false,
        }),
        options,
    )
}

/// The options could not be read, so whether they ask for JSON is told from their text.
fn refuse(error: clap::Error) -> ! {
    let words: Vec<_> = std::env::args_os().collect();
    let wants_json = words
        .iter()
        .any(|word| word == "--json" || word == "--format=json")
        || words.windows(2).any(|pair| pair == ["--format", "json"]);
    if !wants_json || !error.use_stderr() {
        error.exit();
    }
    let text = error.to_string();
    let (message, help) = text.split_once("\n\n").unwrap_or((&text, ""));
    let problem = complaint(message.trim_start_matches("error: ")).with_help(help.trim());
    eprintln!("{}", Answer::from(problem).to_json());
    std::process::exit(error.exit_code())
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

fn count(text: &str) -> Result<usize, String> {
    let number = match Session::default().evaluate(text).map(|value| value.data) {
        Ok(Data::Whole(number)) => number.try_into().ok(),
        _ => None,
    };
    number.ok_or_else(|| "write a whole number, such as 1000000 or \"10^6\"".to_string())
}

pub fn completions(shell: clap_complete::Shell) -> String {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "grundy", &mut script);
    String::from_utf8_lossy(&script).into_owned()
}

/// One page, with a section for each command.
pub fn manual_page() -> std::io::Result<String> {
    let (mut page, mut command) = (
        Vec::new(),
        Arguments::command().disable_help_subcommand(true),
    );
    let commands: Vec<clap::Command> = command.get_subcommands().cloned().collect();
    command.build();
    let whole = clap_mangen::Man::new(command);
    whole.render_title(&mut page)?;
    whole.render_name_section(&mut page)?;
    whole.render_synopsis_section(&mut page)?;
    whole.render_options_section(&mut page)?;
    whole.render_extra_section(&mut page)?;
    let mut page = String::from_utf8_lossy(&page).replace(".SH EXTRA", ".SH EXAMPLES\n.nf")
        + ".fi\n.SH COMMANDS\n";
    for command in commands {
        let name = command.get_name().to_string();
        let help = command
            .bin_name(format!("grundy {name}"))
            .disable_help_flag(true)
            .render_help()
            .to_string();
        page += &format!(
            ".SS {name}\n.nf\n{}.fi\n",
            help.replace('\\', "\\e").replace('-', "\\-")
        );
    }
    Ok(page)
}
