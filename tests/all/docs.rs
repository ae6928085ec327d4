//! The manual's examples. A `game` block must run; a `repl` or `console` block must print what
//! it shows, where a line of just `…` stands for any lines.

use grundy::{Session, Status};
use itertools::Itertools;

use crate::support::{files_in, grundy, root, run, run_in};

/// Each prompt's input, and the lines below it.
fn exchanges<'b>(block: &'b str, prompt: &str) -> Vec<(&'b str, Vec<&'b str>)> {
    let mut exchanges: Vec<(&str, Vec<&str>)> = Vec::new();
    for line in block.lines() {
        match line.strip_prefix(prompt) {
            Some(input) => exchanges.push((input, Vec::new())),
            None => exchanges
                .last_mut()
                .expect("a block starts with a prompt")
                .1
                .push(line),
        }
    }
    exchanges
}

fn assert_shows(input: &str, shown: &[&str], printed: &str) {
    let line = |line: &&str| {
        if line.trim() == "…" {
            "(?:.*\n)*?".to_string()
        } else {
            regex::escape(line.trim_end()) + "\n"
        }
    };
    let pattern = regex::Regex::new(&format!("^{}$", shown.iter().map(line).join(""))).unwrap();
    let printed = printed
        .lines()
        .map(|line| line.trim_end().to_string() + "\n")
        .join("");
    assert!(pattern.is_match(&printed), "`{input}` printed:\n{printed}");
}

#[test]
fn the_examples_are_true() {
    let mut count = 0;
    for path in files_in(&root().join("docs"), "md")
        .into_iter()
        .chain([root().join("README.md")])
    {
        let text = std::fs::read_to_string(&path).unwrap();
        for (kind, block) in text
            .split("```")
            .skip(1)
            .step_by(2)
            .filter_map(|block| block.split_once('\n'))
        {
            let mut session = Session::default();
            match kind {
                "game" => assert_eq!(run(block).0, Status::Success, "{}", run(block).1),
                "repl" => exchanges(block, "> ").iter().for_each(|(input, shown)| {
                    assert_shows(input, shown, &run_in(&mut session, input).1)
                }),
                "console" => exchanges(block, "$ grundy ")
                    .iter()
                    .for_each(|(input, shown)| {
                        let output = grundy(
                            &shlex::split(input)
                                .unwrap()
                                .iter()
                                .map(String::as_str)
                                .collect_vec(),
                        );
                        assert_shows(input, shown, &(output.stdout + &output.stderr));
                    }),
                _ => continue,
            }
            count += 1;
        }
    }
    assert!(count > 10, "the manual's examples were not found");
}

/// Only double quotes work in sh, zsh, PowerShell and cmd.exe alike.
#[test]
fn every_example_command_is_quoted_for_any_shell() {
    let pages = files_in(&root().join("docs"), "md")
        .into_iter()
        .chain([root().join("README.md")]);
    let text = pages
        .map(|path| std::fs::read_to_string(path).unwrap())
        .join("")
        + &grundy(&["man"]).stdout;
    let commands = regex::Regex::new(r"(?m)^(?:\$ |  )grundy (.*?)(?:  .*)?$").unwrap();
    let commands = commands
        .captures_iter(&text)
        .map(|found| found.extract::<1>().1[0])
        .collect_vec();
    assert!(commands.len() > 30);
    for command in commands {
        assert!(
            !command
                .split('"')
                .step_by(2)
                .any(|bare| bare.contains(['\'', '^', '[', '('])),
            "{command}"
        );
    }
}
