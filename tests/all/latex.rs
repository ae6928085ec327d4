//! The LaTeX compiles, and stays on the page. Where `pdflatex` is not installed, these do nothing.

use std::process::Command;

use crate::support::{files_in, grundy, grundy_in, root};

/// TeX lets a line stick out by this many points rather than leave it half empty; the margin has more.
const TOLERATED_POINTS: f64 = 30.0;

#[track_caller]
fn assert_compiles(document: &str) {
    let folder = tempfile::tempdir().unwrap();
    let overfull = regex::Regex::new(r"Overfull \\[hv]box \(([\d.]+)pt").unwrap();
    std::fs::write(folder.path().join("sheet.tex"), document).unwrap();
    let Ok(output) = Command::new("pdflatex")
        .args(["-interaction=nonstopmode", "-draftmode", "sheet.tex"])
        .current_dir(&folder)
        .output()
    else {
        return eprintln!("skipped: pdflatex is not installed");
    };
    let log = String::from_utf8_lossy(&output.stdout);
    let fits = overfull
        .captures_iter(&log)
        .all(|found| found[1].parse::<f64>().unwrap() < TOLERATED_POINTS);
    assert!(output.status.success() && fits, "{log}");
}

#[track_caller]
fn assert_fits_the_page(fragment: &str) {
    assert!(!fragment.trim().is_empty());
    for size in ["10pt", "12pt"] {
        assert_compiles(&format!(
            "\\documentclass[{size}]{{article}}\\begin{{document}}\n{fragment}\\end{{document}}\n"
        ));
    }
}

fn latex_of(statements: &str) -> String {
    let output = grundy_in(root(), &["--format", "latex"], statements);
    assert_eq!((output.status, output.stderr.as_str()), (0, ""));
    output.stdout
}

#[test]
fn tables_working_and_plots_stay_on_the_page() {
    assert_fits_the_page(&latex_of(
        "table chomp(4, 4, 4); table nim(3) + kayles(4) + wythoff(1, 2); table wythoff 0..40
         table kayles; table fifteen 10^18..10^18 + 5; table subtraction[1..14]
         explain nim(10^18, 10^17, 5); explain nim(4000, 123, 77); explain all subtract_square(80)
         explain chomp(4, 4, 4); plot kayles; plot wythoff; plot nim(1, 2, 3); games; show wythoff",
    ));
    for path in files_in(&root().join("examples"), "game") {
        assert_fits_the_page(&grundy(&[path.to_str().unwrap(), "--format", "latex"]).stdout);
    }
}

#[test]
fn boards_graphs_and_coins_stay_on_the_page() {
    assert_fits_the_page(&latex_of(
        r#"explain cram("..#....|..#.#.."); node_kayles(cycle(9)) + turning_turtles("THHT"); three_coins(23, 56, 63)
        left_handed_queen(8, 10); cram(60 * "."); chomp(5, 4, 4); figure cram(board(20, 20))
        graph maze { A -> B, C; B -> C }; figure maze"#,
    ));
}

#[test]
fn a_sheet_compiles_as_it_stands() {
    let odd = r"## # 50% of $x_1^2 \oplus {{2^10}}$ & <b>more</b> \input{secret}
## - one *and* **two** `a_b` $\write18{x}$ $a < b$ $\frac{1$
## 1. $$g(n) \equiv 0 \pmod{3}$$ costs $5, ⌊é⌋
##
## | n | g |
## |---|---|
## | 1 | {{ {1, 2} }} |
ask period kayles
ask nim(3, 5) is P";
    let quiz = std::fs::read_to_string(root().join("examples/quiz.game")).unwrap();
    for text in [odd, &quiz] {
        for flags in [
            &["sheet", "-", "--format", "latex"][..],
            &["sheet", "-", "--format", "latex", "--questions"],
        ] {
            let output = grundy_in(root(), flags, text);
            assert_eq!((output.status, output.stderr.as_str()), (0, ""));
            assert_compiles(&output.stdout);
        }
    }
}

#[test]
fn any_character_compiles() {
    let blocks = ('!'..'ɐ')
        .chain('Ͱ'..'Ѡ')
        .chain('‐'..'⌰')
        .chain("石子游戏😀ﬁ𝑛\u{301}".chars());
    let characters: Vec<String> = blocks
        .filter(|c| !c.is_control() && !c.is_whitespace())
        .map(String::from)
        .collect();
    let line = |some: &[String]| {
        format!(
            "## {0}\ngame t{1} {{ take 1 # {0}\n}}\n## {0}\nshow\n",
            some.join(" "),
            u32::from(some[0].chars().next().unwrap())
        )
    };
    assert_fits_the_page(&latex_of(
        &characters.chunks(16).map(line).collect::<String>(),
    ));
    assert!(
        latex_of("## ⌊a₁⌋ ≡ √b\n1")
            .contains(r"$\lfloor$a\textsubscript{1}$\rfloor$ $\equiv$ $\surd$b")
    );

    let folder = tempfile::tempdir().unwrap();
    for name in ["hw_1.game", "50% & more.game"] {
        std::fs::write(folder.path().join(name), "check false").unwrap();
    }
    assert_fits_the_page(
        &grundy_in(folder.path(), &["check", ".", "--format", "latex"], "").stdout,
    );
}
