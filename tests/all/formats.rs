//! Tables, working and pictures for other programs, in which the user's text must stay text.

use itertools::Itertools;
use serde_json::Value as Json;

use crate::support::{grundy, grundy_in};

const HOSTILE: &str = r"<b>&amp; *x* [a](b) | \input{f} 100% $ # _ ^ ~ `";

fn printed(arguments: &[&str]) -> String {
    let output = grundy(arguments);
    assert_eq!(
        (output.status, output.stderr.as_str()),
        (0, ""),
        "{arguments:?}"
    );
    output.stdout
}

#[test]
fn every_format() {
    let statements = "table wythoff 1; table nim(1, 1); ## Why\nexplain nim(1, 3); prove fifteen(n) is P iff 3 divides n".replace("; ##", "\n##");
    let outputs = ["csv", "json", "md", "latex"]
        .map(|format| printed(&["eval", &statements, "--format", format]));
    insta::assert_snapshot!(outputs.join("\n"));
    assert_eq!(
        printed(&["table", "kayles", "2..4", "--format", "bfile"]),
        "2 2\n3 3\n4 1\n"
    );
    assert_eq!(
        grundy(&["table", "wythoff", "3", "--format", "bfile"]).status,
        2
    );
}

#[test]
fn a_long_table_is_whole_in_every_format() {
    let table = |format| {
        printed(&[
            "table",
            "take 1, 2; require n != 60000",
            "130000",
            "--format",
            format,
        ])
    };
    let csv = table("csv");
    let rows = csv
        .lines()
        .skip(1)
        .map(|line| {
            line.split(',')
                .map(|number| number.parse::<i64>().unwrap())
                .collect_vec()
        })
        .collect_vec();
    assert_eq!(
        (rows.len(), &rows[59_999][..], &rows[60_000][..]),
        (130_000, &[59_999, 2][..], &[60_001, 0][..])
    );
    let whole = |format| printed(&["table", "take 1, 2", "130000", "--format", format]);
    assert_eq!(
        whole("csv"),
        format!("n,g\n{}", whole("bfile").replace(' ', ","))
    );
    assert_eq!(
        serde_json::from_str::<Json>(&table("json")).unwrap()["rows"],
        serde_json::json!(rows)
    );
}

#[test]
fn the_users_text_stays_text() {
    let text = format!("## {HOSTILE}\ngame odd_name {{ take 1 # {HOSTILE}\n}}\n## {HOSTILE}\nshow");
    let markdown = printed(&["eval", &text, "--format", "md"]);
    assert!(
        markdown
            .starts_with(r"### &lt;b>&amp;amp; \*x\* \[a\](b) \| \\input{f} 100% \$ \# \_ ^ \~ \`"),
        "{markdown}"
    );
    let latex = printed(&["eval", &text, "--format", "latex"]);
    let commands = regex::Regex::new(r"\\[a-z]+")
        .unwrap()
        .find_iter(&latex)
        .map(|command| command.as_str())
        .sorted()
        .dedup()
        .join("");
    assert_eq!(
        commands,
        r"\begin\end\fontsize\makebox\mbox\selectfont\subsubsection\textasciicircum\textasciitilde\textbackslash\ttfamily"
    );
    assert!(
        !regex::Regex::new(r"[^\\][%#&_]").unwrap().is_match(&latex),
        "{latex}"
    );
    let json: Json = serde_json::from_str(&printed(&["eval", &text, "--json"])).unwrap();
    assert!(json["rules"].as_str().unwrap().contains(HOSTILE));
    let csv = printed(&[
        "eval",
        "graph t { A -> A, B, C; C -> B }; table",
        "--format",
        "csv",
    ]);
    let records: Vec<csv::StringRecord> = csv::Reader::from_reader(csv.as_bytes())
        .records()
        .try_collect()
        .unwrap();
    assert_eq!((&records[0][0], &records[0][1]), ("t(A)", "inf{0, 1}"));
}

#[test]
fn pictures_are_small_and_well_formed() {
    let folder = tempfile::tempdir().unwrap();
    for (statements, expected) in [
        (
            "plot wythoff 0..999",
            &["Grundy values of wythoff", "P-position", "x", "y"][..],
        ),
        (
            "plot 0.16 0..10^6",
            &["Grundy values of 0.16", "Grundy value", "n"],
        ),
        (
            "graph maze { Über -> B, C; B -> C, B }; plot",
            &["Über", "g = 0"],
        ),
        (
            "plot subtraction[{k for k in 1.. if k < 3 or k > 4}] 9",
            &["Grundy values of subtraction[{k for k in 1.. if k < 3 or k > 4}]"],
        ),
    ] {
        assert_eq!(
            grundy_in(
                folder.path(),
                &["eval", statements, "--output", "p.svg"],
                ""
            )
            .status,
            0,
            "{statements}"
        );
        let svg = std::fs::read_to_string(folder.path().join("p.svg")).unwrap();
        let document = roxmltree::Document::parse(&svg).unwrap();
        let texts = document
            .descendants()
            .filter_map(|node| node.text())
            .map(str::trim)
            .collect_vec();
        assert!(
            svg.len() < 200_000 && expected.iter().all(|text| texts.contains(text)),
            "{statements}: {texts:?}"
        );
    }
}

#[test]
fn the_shell_gets_completions_and_a_manual_page() {
    assert!(printed(&["completions", "bash"]).contains("--max-heap"));
    assert!(printed(&["man"]).contains(".SS explain"));
}

#[test]
fn no_heading_is_lost() {
    let sheet = "## One\ntake 1\n## Two\nlet k = 2\ng(k)\n## Three\nuse nim\n## Four\ncheck true\ng(5)\n\
        ## Five\n\n## About t\ngame t { take 2 }\ng(2)\n## Six\ncheck true";
    assert_eq!(
        printed(&["eval", sheet]),
        "One\n\nTwo\n0\n\nThree\n\nFour\n5\n\nFive\n1\n\nSix\n"
    );
    assert_eq!(printed(&["eval", sheet, "--json"]).lines().count(), 3);
}

#[test]
fn a_saved_plot_keeps_its_heading_and_gets_a_link() {
    let folder = tempfile::tempdir().unwrap();
    for (format, file, expected) in [
        ("text", "p.svg", "Why\n"),
        (
            "md",
            "my (1).svg",
            "### Why\n\n![Grundy values of kayles](my%20%281%29.svg)\n",
        ),
        (
            "latex",
            "a_b.svg",
            r"\includesvg[width=\linewidth]{a_b.svg}",
        ),
    ] {
        let arguments = [
            "eval",
            "## Why\nplot kayles",
            "--format",
            format,
            "--output",
            file,
        ];
        let output = grundy_in(folder.path(), &arguments, "").stdout;
        assert!(
            output.contains(expected) && output.contains("Why"),
            "{output}"
        );
        assert!(folder.path().join(file).is_file());
    }
}

#[test]
fn a_b_file_has_whole_numbers_at_consecutive_indices() {
    for (statements, fault) in [
        ("table kayles 0..10 step 2", "2 follows 0"),
        ("table kayles, [3, 2]", "2 follows 3"),
        ("take 1; require n != 3; table 9", "4 follows 2"),
        (
            "take 1, 2; require n != 100000; table 130000",
            "100001 follows 99999",
        ),
        ("move to n; take 1; table 5", "the value at 0 is inf{}"),
    ] {
        let output = grundy(&["eval", statements, "--format", "bfile"]);
        assert!(
            output.status == 2
                && output.stderr.contains(fault)
                && output.stderr.contains("--format csv"),
            "{statements}: {}",
            output.stderr
        );
    }
    assert_eq!(
        printed(&[
            "eval",
            "take 1; require 2 <= n <= 3; table 9",
            "--format",
            "bfile"
        ]),
        "2 0\n3 1\n"
    );
}

#[test]
fn numbers_that_a_double_would_round_have_a_twin_in_text() {
    for (statement, key, expected) in [
        ("2^53 - 1", "value_text", "null"),
        ("-2^53", "value_text", r#""-9007199254740992""#),
        (
            "[1, [10^18 + 1]]",
            "value_text",
            r#"["1",["1000000000000000001"]]"#,
        ),
        ("nim(10^18 + 1)", "grundy_text", r#""1000000000000000001""#),
        (
            "prove n < 10^18",
            "counterexample_text",
            r#"{"n":"1000000000000000000"}"#,
        ),
        (
            "table fifteen, [1, 10^18]",
            "rows_text",
            r#"[null,["1000000000000000000","1"]]"#,
        ),
    ] {
        let object: Json =
            serde_json::from_str(&grundy(&["eval", "--json", statement]).stdout).unwrap();
        assert_eq!(object[key].to_string(), expected, "{statement}");
        assert!(!object[key.trim_end_matches("_text")].is_null());
    }
}

#[test]
fn under_json_an_error_is_an_object() {
    let complaint = |arguments: &[&str]| {
        let output = grundy(arguments);
        let object: Json = serde_json::from_str(&output.stderr).unwrap();
        assert!(
            object["error"].is_string()
                && object["status"] == output.status
                && output.stdout.is_empty()
        );
        [&object["line"], &object["column"]].map(Json::as_u64)
    };
    assert_eq!(
        complaint(&["eval", "--json", "let ü = 1\nü + oops"]),
        [Some(2), Some(5)]
    );
    assert_eq!(
        complaint(&[
            "eval",
            "--json",
            "--timeout",
            "0.1",
            "sum(isqrt(k) for k in 1..10^12)"
        ])[0],
        Some(1)
    );
    assert_eq!(complaint(&["period", "--json", "oops", "-"])[0], Some(1));
    assert_eq!(
        complaint(&["missing.game", "--format", "json"]),
        [None, None]
    );
    assert_eq!(complaint(&["solve", "--json"]), [None, None]);
}

#[test]
fn a_spreadsheet_neither_runs_nor_retypes_a_name() {
    let folder = tempfile::tempdir().unwrap();
    let files = ["=1+1.game", "@x.game", "+1.game", "plain.game"];
    for name in files {
        std::fs::write(folder.path().join(name), "take 1").unwrap();
    }
    let list = files.join("\n") + "\n0.77\n0.1E1\n0.3000000000000000003";
    let survey = grundy_in(
        folder.path(),
        &["period", "--format", "csv", "--max-heap", "300"],
        &list,
    )
    .stdout;
    assert_eq!(
        survey
            .lines()
            .skip(1)
            .filter_map(|line| line.split(',').next())
            .collect_vec(),
        [
            "'=1+1.game",
            "'@x.game",
            "'+1.game",
            "plain.game",
            "0.77",
            "'0.1E1",
            "'0.3000000000000000003"
        ]
    );
    assert_eq!(
        printed(&["eval", "## =1+1,@a\n-5", "--format", "csv"]),
        "'=1+1,'@a\n-5\n"
    );
}
