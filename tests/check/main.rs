//! `arr check`: what it reports, what it leaves alone, and that it has no effect.

mod inference;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use serde_json::{Value, json};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn arr(folder: &Path, arguments: &[&str]) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_arr"));
    command.args(arguments).current_dir(folder).stdin(Stdio::null()).output().unwrap()
}

fn folder_with(files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    folder
}

fn check_as_json(script: &Path) -> Value {
    let output = arr(Path::new(ROOT), &["check", "--shapes", "--format", "json", script.to_str().unwrap()]);
    serde_json::from_slice(&output.stdout).unwrap()
}

fn text(bytes: &[u8]) -> &str {
    str::from_utf8(bytes).unwrap()
}

fn scripts_in(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let all = paths.flat_map(|path| if path.is_dir() { scripts_in(&path) } else { vec![path] });
    all.filter(|path| path.extension().is_some_and(|ending| ending == "arr")).collect()
}

fn assert_silent_on(folder: &str) {
    let scripts = scripts_in(&Path::new(ROOT).join(folder));
    let empty = tempfile::tempdir().unwrap();
    assert!(!scripts.is_empty());
    for script in &scripts {
        let output = arr(empty.path(), &["check", script.to_str().unwrap()]);
        assert_eq!((text(&output.stdout), text(&output.stderr), output.status.code()), ("", "", Some(0)), "{script:?}");
    }
    assert_eq!(fs::read_dir(&empty).unwrap().count(), 0, "a check wrote a file");
}

#[test]
fn it_is_silent_on_the_examples() {
    assert_silent_on("examples");
}

#[test]
fn it_is_silent_on_the_golden_scripts() {
    assert_silent_on("tests/golden");
}

/// A script with no marked line must also run, which shows that silence is right.
#[test]
fn it_reports_just_the_marked_lines() {
    let scripts = scripts_in(&Path::new(ROOT).join("tests/check/scripts"));
    assert!(!scripts.is_empty());
    for script in &scripts {
        let source = fs::read_to_string(script).unwrap();
        let marks = source.lines().zip(1..).filter_map(|(line, number)| Some((number, line.split_once("  # ")?.1)));
        let marked: Vec<(u64, &str)> = marks.collect();
        let report = check_as_json(script);
        let errors = report["errors"].as_array().unwrap().iter();
        let found: Vec<_> =
            errors.map(|error| (error["line"].as_u64().unwrap(), error["class"].as_str().unwrap())).collect();
        assert_eq!(found, marked, "{script:?}: {}", report["errors"]);
        if marked.is_empty() {
            let run = arr(tempfile::tempdir().unwrap().path(), &[script.to_str().unwrap()]);
            assert!(run.status.success(), "{}", text(&run.stderr));
        }
    }
}

#[test]
fn a_report_is_a_runs_with_where_the_shapes_came_from() {
    let model = "def apply(w, x):\n    return w @ x\nweights = ones((2, 3))\n";
    let folder =
        folder_with(&[("model.arr", model), ("main.arr", "import model\nx = zeros(4)\nmodel.apply(model.weights, x)")]);
    let [run, check] = [&["main.arr"][..], &["check", "main.arr"]].map(|arguments| arr(folder.path(), arguments));
    let (origins, rest): (Vec<&str>, Vec<&str>) =
        text(&check.stderr).lines().partition(|line| line.contains("comes from"));
    assert_eq!(rest, text(&run.stderr).lines().collect::<Vec<_>>());
    assert_eq!(
        origins,
        ["  shape (2, 3) comes from line 3: ones((2, 3))", "  shape (4,) comes from line 2 of main.arr: zeros(4)"]
    );
    assert_eq!(check.status.code(), Some(1));
}

#[test]
fn each_file_is_checked_whatever_is_wrong_with_the_others() {
    let folder = folder_with(&[("syntax.arr", "x = 1\ny = = 2"), ("name.arr", "'\x1b[2J' + nope")]);
    let output = arr(folder.path(), &["check", "syntax.arr", "absent.arr", "name.arr"]);
    let report = text(&output.stderr);
    assert!(["syntax.arr:2:5", "cannot read", "name.arr:1:10"].iter().all(|part| report.contains(part)), "{report}");
    assert!(!report.contains('\x1b'));
    assert_eq!(output.status.code(), Some(1));
}

#[test]
fn shapes_are_listed_as_text_and_as_json() {
    let folder = folder_with(&[("a.arr", "for n in 2, 3:\n    a = eye(n, dtype=int8)\nb = loadtxt('b.txt')\na.shpe")]);
    let listing = arr(folder.path(), &["check", "--shapes", "a.arr"]).stdout;
    assert_eq!(text(&listing), "a.arr:1:5: n: int\na.arr:2:5: a: int8 (2, 2) or int8 (3, 3)\na.arr:3:1: b: unknown\n");
    let output = arr(folder.path(), &["check", "a.arr", "--format", "json"]);
    let error = json!({
        "file": "a.arr", "line": 4, "column": 3, "end_column": 7, "class": "AttributeError",
        "message": "'numpy.ndarray' object has no attribute 'shpe'", "help": "did you mean 'shape'?",
        "notes": ["shape (3, 3) comes from line 2: eye(n, dtype=int8)"],
    });
    assert_eq!(serde_json::from_slice::<Value>(&output.stdout).unwrap(), json!({ "errors": [error] }));
    assert_eq!((text(&output.stderr), output.status.code()), ("", Some(1)));
}

#[test]
fn it_knows_nothing_of_the_working_folder() {
    let script = "import os\na = zeros(len(os.getcwd()))\nb = zeros(int(os.path.islink('a.arr')))";
    let folder = folder_with(&[("a.arr", script)]);
    let listing = arr(folder.path(), &["check", "--shapes", "a.arr"]).stdout;
    assert_eq!(text(&listing), "a.arr:2:1: a: unknown\na.arr:3:1: b: unknown\n");
}

#[test]
fn it_changes_nothing_and_reads_no_data() {
    let script = "import os, sys, pathlib, time, warnings, matplotlib.pyplot as plt
print('out'); sys.stdout.write('out'); list(map(print, 'ab')); warnings.warn('careful'); help(sum)
time.sleep(1000); input('? ')
save('a.npy', ones(3)); savetxt('a.txt', ones(3)); ones(3).tofile('a.bin'); plt.plot([1]); plt.savefig('a.png')
open('kept.txt', 'w').close(); pathlib.Path('kept.txt').write_text('x'); os.mkdir('d'); os.remove('kept.txt')
loadtxt('kept.txt') + ones(5)";
    let folder = folder_with(&[("main.arr", script), ("kept.txt", "1 2 3")]);
    let output = arr(folder.path(), &["check", "main.arr"]);
    assert_eq!((text(&output.stdout), text(&output.stderr)), ("", ""));
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
    assert_eq!(fs::read_to_string(folder.path().join("kept.txt")).unwrap(), "1 2 3");
}

#[test]
fn a_report_says_when_its_line_may_not_be_reached() {
    let folder = folder_with(&[("a.arr", "ones(2) + ones(3)\nif input(): ones(2) + ones(3)")]);
    let report = check_as_json(&folder.path().join("a.arr"));
    let is_in_doubt = |number: usize| report["errors"][number]["notes"].to_string().contains("cannot tell");
    assert_eq!([0, 1].map(is_in_doubt), [false, true]);
}
