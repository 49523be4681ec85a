//! The reference is up to date, every example in the docs prints what it shows, and no link is dead.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// What `arr` prints, on both streams, in an empty folder.
fn arr(arguments: &[&str], input: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_arr"));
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

/// The README and the pages under `docs/`, apart from the reference.
fn page_names() -> impl Iterator<Item = String> {
    let names = std::fs::read_dir(format!("{ROOT}/docs")).unwrap().map(|entry| entry.unwrap().file_name());
    let names = names.map(|name| format!("docs/{}", name.display())).chain(["README.md".to_owned()]);
    names.filter(|name| name.ends_with(".md") && name != "docs/reference.md")
}

fn pages() -> Vec<String> {
    page_names().map(|name| read(&name)).collect()
}

fn blocks(markdown: &str) -> impl Iterator<Item = &str> {
    markdown.split("```").skip(1).step_by(2)
}

/// Each fenced block from its first `>>>` on, as the lines to type and the lines that they print.
fn sessions(markdown: &str) -> Vec<(String, String)> {
    let split = |block: &str| {
        let is_typed = |line: &&str| line.starts_with(">>> ") || line.starts_with("... ") || *line == "...";
        let (typed, shown): (Vec<&str>, Vec<&str>) = block.lines().partition(is_typed);
        let typed = typed.iter().map(|line| format!("{}\n", line.get(4..).unwrap_or_default()));
        (typed.collect(), shown.iter().map(|line| format!("{line}\n")).collect())
    };
    blocks(markdown).filter_map(|block| Some(split(&block[block.find("\n>>> ")? + 1..]))).collect()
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
    let mut sessions = sessions(&reference(&["--all"]));
    // A page is one session, so that a block can go on from the one before it.
    sessions.extend(pages().iter().map(|page| self::sessions(page).into_iter().unzip()));
    sessions.sort();
    sessions.dedup();
    assert!(sessions.len() > 400);
    let differences: Vec<String> = (sessions.iter().map(|(typed, shown)| (typed, shown, arr(&["-i"], typed))))
        .filter(|(_, shown, printed)| shown.trim_end() != printed.trim_end())
        .map(|(typed, shown, printed)| format!(">>> {typed}shown:\n{shown}\nprinted:\n{printed}"))
        .collect();
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

#[test]
fn scripts_in_the_docs_run_without_a_word() {
    let pages = pages();
    let scripts: Vec<&str> =
        pages.iter().flat_map(|page| blocks(page)).filter_map(|block| block.strip_prefix("python\n")).collect();
    assert!(!scripts.is_empty());
    scripts.iter().for_each(|script| assert_eq!(arr(&["-"], script), "", "{script}"));
}

#[test]
fn links_lead_to_files() {
    for name in page_names() {
        let text = read(&name);
        let folder = Path::new(ROOT).join(&name).with_file_name("");
        let prose: String = text.split('`').step_by(2).collect();
        let targets = prose.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next());
        for target in targets.filter(|target| !target.starts_with("https://")) {
            assert!(folder.join(target).exists(), "{name} links to {target}");
        }
    }
}
