//! Runs each `tests/golden/**/NAME.arr`, each example and each project, and compares its output with `NAME.out`.
//! CPython with NumPy wrote those files; `tests/golden/README.md` says how.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

fn scripts_in(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let scripts = paths.flat_map(|path| if path.is_dir() { scripts_in(&path) } else { vec![path] });
    scripts
        .filter(|path| path.extension().is_some_and(|extension| extension == "arr") || path.ends_with("main.py"))
        .collect()
}

fn difference(script: &Path, expected: &Path, options: &[&str]) -> Option<String> {
    let expected = fs::read_to_string(expected).unwrap_or_else(|error| panic!("{}: {error}", expected.display()));
    let scratch = tempfile::tempdir().unwrap();
    let run = Command::new(env!("CARGO_BIN_EXE_arr"))
        .args(options)
        .arg(script)
        .current_dir(&scratch)
        .stdin(Stdio::null())
        .output()
        .unwrap();
    let printed = String::from_utf8_lossy(&run.stdout);
    if run.status.success() && printed == expected {
        return None;
    }
    let same = expected.lines().zip(printed.lines()).take_while(|(want, got)| want == got).count();
    let want = expected.lines().nth(same);
    let got = printed.lines().nth(same);
    Some(format!(
        "{} {options:?}, output line {}\n  want: {want:?}\n  got:  {got:?}\n{}",
        script.display(),
        same + 1,
        String::from_utf8_lossy(&run.stderr)
    ))
}

/// With native code, each runs once more with every loop and function compiled after its first turn.
fn check_all(folder: &str, expected_for: impl Fn(&Path) -> PathBuf + Sync) {
    let ways: &[&[&str]] = if cfg!(feature = "jit") { &[&[], &["--jit-at-once"]] } else { &[&[]] };
    let scripts = scripts_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join(folder));
    assert!(!scripts.is_empty(), "no scripts under {folder}");
    let differences_with = |options| {
        scripts.iter().filter_map(|script| difference(script, &expected_for(script), options)).collect::<Vec<_>>()
    };
    let differences: Vec<String> = std::thread::scope(|scope| {
        let runs: Vec<_> = ways.iter().map(|options| scope.spawn(|| differences_with(options))).collect();
        runs.into_iter().flat_map(|run| run.join().unwrap()).collect()
    });
    assert!(differences.is_empty(), "{} scripts differ:\n{}", differences.len(), differences.join("\n"));
}

#[test]
fn scripts_print_what_numpy_prints() {
    check_all("tests/golden", |script| script.with_extension("out"));
}

#[test]
fn examples_print_what_numpy_prints() {
    let outputs = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/golden/examples");
    check_all("examples", |script| outputs.join(script.with_extension("out").file_name().unwrap()));
}

#[test]
fn projects_print_what_cpython_prints() {
    check_all("tests/projects", |script| script.with_extension("out"));
}

#[test]
fn a_script_that_is_run_from_its_own_folder_finds_the_files_beside_it() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("data.txt"), "found").unwrap();
    fs::write(folder.path().join("main.py"), "import os\nprint(open(os.path.dirname(__file__) + '/data.txt').read())")
        .unwrap();
    let run = Command::new(env!("CARGO_BIN_EXE_arr")).arg("main.py").current_dir(&folder).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&run.stdout), "found\n");
}
