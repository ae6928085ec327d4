//! The TextMate grammar, against the real grammar and the rule files.

use regex::Regex;
use serde_json::Value as Json;

use crate::support::{files_in, root};

/// Each token with its scope, as an editor finds them: the earliest match, and of those the first pattern.
fn tokens<'l>(patterns: &[(Regex, String)], line: &'l str) -> Vec<(&'l str, String)> {
    let (mut tokens, mut start) = (Vec::new(), 0);
    let next = |start| {
        patterns
            .iter()
            .filter_map(|(pattern, scope)| Some((pattern.find_at(line, start)?, scope)))
            .min_by_key(|(found, _)| found.start())
    };
    while let Some((found, scope)) = next(start) {
        assert_eq!(line[start..found.start()].trim(), "", "in `{line}`");
        tokens.push((found.as_str(), scope.clone()));
        start = found.end();
    }
    assert_eq!(line[start..].trim(), "", "in `{line}`");
    tokens
}

#[test]
fn it_knows_every_word_and_covers_every_rule_file() {
    let read = |path: &str| std::fs::read_to_string(root().join(path)).unwrap();
    let grammar: Json = serde_json::from_str(&read("editors/game.tmLanguage.json")).unwrap();
    let compile = |pattern: &Json| {
        (
            Regex::new(pattern["match"].as_str().unwrap()).unwrap(),
            pattern["name"].as_str().unwrap().to_string(),
        )
    };
    let patterns: Vec<_> = grammar["patterns"]
        .as_array()
        .unwrap()
        .iter()
        .map(compile)
        .collect();
    for (path, words, scopes) in [
        (
            "grammar/game.pest",
            r#"= @\{ \^"(\w+)""#,
            &["keyword", "support"][..],
        ),
        (
            "src/eval/builtins.rs",
            r#""(\w+)\("#,
            &["keyword", "support"],
        ),
    ] {
        let text = read(path);
        let words: Vec<_> = Regex::new(words)
            .unwrap()
            .captures_iter(&text)
            .map(|word| word[1].to_string())
            .collect();
        assert!(words.len() > 40);
        for word in words {
            assert!(
                scopes
                    .iter()
                    .any(|scope| tokens(&patterns, &word)[0].1.starts_with(scope)),
                "{word}"
            );
        }
    }
    for path in ["rules", "examples"]
        .into_iter()
        .flat_map(|folder| files_in(&root().join(folder), "game"))
    {
        for line in std::fs::read_to_string(path).unwrap().lines() {
            let is_commented = tokens(&patterns, line)
                .last()
                .is_some_and(|(_, scope)| scope.starts_with("comment"));
            assert_eq!(
                is_commented,
                line.split('"').step_by(2).any(|code| code.contains('#')),
                "{line}"
            );
        }
    }
    let texts: Vec<_> = tokens(&patterns, "take 1..3 if 0.77(x)")
        .into_iter()
        .map(|(text, _)| text)
        .collect();
    assert_eq!(texts, ["take", "1", "..", "3", "if", "0.77", "(", "x", ")"]);
}

#[test]
fn the_manifest_is_complete() {
    let read = |name: &str| -> Json {
        serde_json::from_slice(&std::fs::read(root().join("editors").join(name)).unwrap()).unwrap()
    };
    let manifest = read("package.json");
    assert!(
        ["name", "publisher", "version"]
            .iter()
            .all(|key| manifest[key].is_string())
    );
    let configuration = read(
        manifest["contributes"]["languages"][0]["configuration"]
            .as_str()
            .unwrap(),
    );
    assert_eq!(configuration["comments"]["lineComment"], "#");
}
