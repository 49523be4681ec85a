//! The reference is up to date, and every example in the docs prints what it shows.

use std::io::Write;
use std::process::{Command, Stdio};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// What `arr` prints, on both streams, in an empty folder.
fn arr(arguments: &[&str], input: &str) -> String {
    let (folder, mut command) = (tempfile::tempdir().unwrap(), Command::new(env!("CARGO_BIN_EXE_arr")));
    command.args(arguments).current_dir(&folder).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    let errors = String::from_utf8_lossy(&output.stderr);
    String::from_utf8(output.stdout).unwrap()
        + &errors.lines().filter(|line| !line.starts_with("arr: version")).collect::<Vec<_>>().join("\n")
}

fn reference(arguments: &[&str]) -> String {
    arr(&[&[format!("{ROOT}/docs/reference.arr").as_str()], arguments].concat(), "")
}

fn read(path: &str) -> String {
    std::fs::read_to_string(format!("{ROOT}/{path}")).unwrap()
}

/// Each fenced block from its first `>>>` on, as the lines to type and the lines that they print.
fn sessions(markdown: &str) -> Vec<(String, String)> {
    let split = |block: &str| {
        let (typed, shown): (Vec<&str>, Vec<&str>) = block.lines().partition(|line| line.starts_with(">>> "));
        (typed.iter().map(|line| format!("{}\n", &line[4..])).collect(), shown.join("\n"))
    };
    markdown
        .split("```")
        .skip(1)
        .step_by(2)
        .filter_map(|block| Some(split(&block[block.find("\n>>> ")? + 1..])))
        .collect()
}

#[test]
fn the_reference_is_up_to_date() {
    assert!(reference(&[]) == read("docs/reference.md"), "run: cargo run -- docs/reference.arr > docs/reference.md");
}

#[test]
fn every_numpy_function_has_an_example() {
    let text = read("docs/reference.md");
    let entries = text.split("\n### ").filter(|entry| entry.starts_with("numpy.") || entry.starts_with("scipy."));
    let is_function =
        |entry: &&str| entry.split_once("```\n").is_some_and(|(_, help)| help.lines().next().unwrap().ends_with(')'));
    let lacking: Vec<&str> = entries
        .filter(is_function)
        .filter(|entry| !entry.contains(">>> "))
        .map(|entry| entry.lines().next().unwrap())
        .collect();
    assert!(lacking.is_empty(), "no example: {}", lacking.join(" "));
}

#[test]
fn examples_print_what_they_show() {
    let mut sessions = sessions(&(reference(&["--all"]) + &read("README.md")));
    sessions.sort();
    sessions.dedup();
    assert!(sessions.len() > 400);
    let differences: Vec<String> = (sessions.iter().map(|(typed, shown)| (typed, shown, arr(&["-i"], typed))))
        .filter(|(_, shown, printed)| shown.trim_end() != printed.trim_end())
        .map(|(typed, shown, printed)| format!(">>> {typed}shown:\n{shown}\nprinted:\n{printed}"))
        .collect();
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}
