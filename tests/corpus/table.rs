//! Reads the tables in `calls/` and the answers in `answers/`. `README.md` gives their form.

use std::fs;
use std::path::{Path, PathBuf};

pub struct Call {
    /// The entry of the library that it is a call of, such as `numpy.linalg.svd`.
    pub path: String,
    pub code: String,
}

pub fn corpus() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/corpus")
}

pub fn read(path: &Path) -> String {
    fs::read_to_string(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

pub fn files_in(folder: &str) -> Vec<PathBuf> {
    let mut files: Vec<_> = fs::read_dir(corpus().join(folder)).unwrap().map(|entry| entry.unwrap().path()).collect();
    files.sort();
    files
}

/// Each call once for each of its row's names.
pub fn calls(table: &Path) -> Vec<Call> {
    let text = read(table);
    let mut calls = Vec::new();
    let mut namespace = "";
    let mut names = "";
    for line in text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let mut code = line;
        if line.starts_with('[') {
            namespace = line.trim_matches(['[', ']']);
            continue;
        }
        if !line.starts_with(' ') {
            (names, code) = line.split_once(':').unwrap_or_else(|| panic!("a row needs a colon: {line}"));
        }
        if code.is_empty() {
            continue;
        }
        assert!(code.contains('$'), "a call must use its row's name, as $: {line}");
        let call_of = |name| Call { path: format!("{namespace}.{name}"), code: code.trim().replace('$', name) };
        calls.extend(names.split_whitespace().map(call_of));
    }
    calls
}

/// The recorded answer to each of the table's calls.
pub fn answers(table: &Path, calls: &[Call]) -> Vec<String> {
    let text = read(&corpus().join("answers").join(table.file_name().unwrap()));
    let recorded_calls = text.lines().step_by(2);
    let is_current = recorded_calls.eq(calls.iter().map(|call| &call.code));
    assert!(is_current, "{} has changed. Run: python tests/corpus/record.py", table.display());
    let answers: Vec<String> = text.lines().filter_map(|line| line.strip_prefix('\t')).map(str::to_owned).collect();
    assert_eq!(answers.len(), calls.len());
    answers
}
