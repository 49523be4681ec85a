//! The `arr` command: its arguments, its exit statuses and its error reports.

use std::io::Write;
use std::process::{Command, Stdio};

struct Run {
    status: i32,
    out: String,
    err: String,
}

fn arr(files: &[(&str, &str)], arguments: &[&str], input: &str) -> Run {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    let mut command = Command::new(env!("CARGO_BIN_EXE_arr"));
    command.args(arguments).current_dir(&folder).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run { status: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
}

fn script(source: &str) -> Run {
    arr(&[("main.arr", source)], &["main.arr"], "")
}

fn assert_reports(source: &str, parts: &[&str]) {
    let run = script(source);
    assert_eq!(run.status, 1, "{source}");
    parts
        .iter()
        .for_each(|part| assert!(run.err.contains(part), "no {part:?} in the report for {source:?}:\n{}", run.err));
}

#[test]
fn a_users_file_hides_no_module_from_the_library() {
    let broken = "raise SystemExit(7)";
    let main = "import random, _random\nprint(random.choices('a', weights=[1]), median([1, 5, 2]), _random.owner)";
    let files = [
        ("main.arr", main),
        ("bisect.arr", broken),
        ("math.arr", broken),
        ("operator.arr", broken),
        ("_random.arr", "owner = 'user'"),
    ];
    assert_eq!(arr(&files, &["main.arr"], "").out, "['a'] 2.0 user\n");
}

#[test]
fn a_script_comes_from_a_file_an_argument_or_standard_input() {
    let show = "import sys; print(sys.argv)";
    assert_eq!(
        arr(&[("show", show)], &["--threads", "1", "show", "-c", "--threads"], "").out,
        "['show', '-c', '--threads']\n"
    );
    assert_eq!(arr(&[], &["-c", show, "x"], "").out, "['-c', 'x']\n");
    assert_eq!(arr(&[], &["-", "x"], show).out, "['-', 'x']\n");
    assert_eq!(arr(&[], &[], "print(1)\n2").out, "1\n");
    assert_eq!(arr(&[], &["-c", "-arange(3)"], "").out, "array([ 0, -1, -2])\n");
}

#[test]
fn the_exit_status_tells_how_it_ended() {
    assert_eq!(
        [script("pass"), script("1 / 0"), script("exit(7)"), script("exit('no')")].map(|run| run.status),
        [0, 1, 7, 1]
    );
    assert_eq!(script("exit('no data')").err, "no data\n");
    let unreadable = arr(&[], &["absent.arr"], "");
    assert!(unreadable.status == 1 && unreadable.err.contains("absent.arr"));
    for wrong in
        [&["--nope"][..], &["--threads", "0", "-c", "1"], &["--max-memory", "lots", "-c", "1"], &["-c"], &["check"]]
    {
        assert_eq!(arr(&[], wrong, "").status, 2, "{wrong:?}");
    }
}

#[test]
fn a_script_cannot_catch_a_limit() {
    let guarded = |work: &str| {
        format!(
            "print('before')\ntry:\n    while True: {work}\nexcept BaseException: print('caught')\nfinally: print('finally')"
        )
    };
    for (limit, work) in
        [(["--timeout", "0.2"], "pass"), (["--max-memory", "8M"], "kept = [ones(10**5), vars().get('kept')]")]
    {
        let run = arr(&[], &[limit[0], limit[1], "-c", &guarded(work)], "");
        assert_eq!((run.status, run.out.as_str()), (3, "before\n"), "{}", run.err);
    }
    assert!(arr(&[("data", "1")], &["--sandbox", "-c", "loadtxt('data')"], "").err.contains("PermissionError"));
}

#[cfg(unix)]
#[test]
fn a_save_keeps_the_files_mode_and_a_link_to_it_and_a_failed_one_changes_nothing() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("table.txt");
    let link = folder.path().join("link.txt");
    std::fs::write(&file, "old").unwrap();
    std::fs::set_permissions(&file, PermissionsExt::from_mode(0o640)).unwrap();
    symlink("table.txt", &link).unwrap();
    let save = |rows: &str| arr(&[], &["-c", &format!("savetxt({link:?}, {rows}, fmt='%d')")], "").status;
    assert_eq!((save("[1, 2]"), save("[3, nan]")), (0, 1));
    assert_eq!(std::fs::read_to_string(&file).unwrap(), "1\n2\n");
    assert!(link.is_symlink() && file.metadata().unwrap().permissions().mode() & 0o777 == 0o640);
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 2);
}

#[test]
fn a_report_has_the_class_the_place_the_line_and_the_calls() {
    let source = "def inner(a):\n    return a + ones((2, 4))\ndef outer():\n    inner(ones(3))\nouter()";
    let calls = ["called from main.arr:4:5 in outer", "called from main.arr:5:1"];
    assert_reports(
        source,
        &["ValueError", "(3,) (2, 4)", "main.arr:2:12", "return a + ones((2, 4))", calls[0], calls[1]],
    );
    assert_reports("def f(): f()\nf()", &["RecursionError", "main.arr:1:10", "times"]);
    assert_reports(
        "try: {}['k']\nexcept KeyError as e: raise OSError('gone') from e",
        &["OSError: gone", "caused by KeyError: 'k'"],
    );
}

#[test]
fn an_error_in_the_library_shows_at_the_users_call() {
    assert_reports("x = 1\nsplit(ones(5), 2)", &["ValueError", "main.arr:2:1"]);
    assert!(!script("split(ones(5), 2)").err.contains("stdlib"));
}

#[test]
fn misspelt_names_get_a_suggestion() {
    assert_reports("def f(total): return totl\nf(1)", &["NameError", "did you mean 'total'?"]);
    assert_reports("ones(4).reshap(2, 2)", &["AttributeError", "main.arr:1:9", "did you mean 'reshape'?"]);
    assert_reports("mean(ones(4), axes=0)", &["TypeError", "did you mean 'axis'?"]);
    assert_reports("import numpy as np\nzeros(3)", &["NameError", "did you mean 'np.zeros'?"]);
}

#[test]
fn what_is_left_out_gets_advice() {
    assert_reports("import pandas as pd", &["ModuleNotFoundError", "read_csv"]);
    assert_reports("from scipy import fftpack", &["ImportError", "use scipy.fft"]);
    assert_reports("from scipy.stats import gumbel_r", &["ImportError", "only a part of SciPy"]);
    assert_reports("from scipy.optimize import curvefit", &["ImportError", "did you mean 'curve_fit'?"]);
    assert_reports("from mpl_toolkits.mplot3d import Axes3D", &["ModuleNotFoundError", "contourf"]);
}

#[test]
fn a_file_with_a_syntax_error_runs_none_of_its_lines() {
    let mistakes = [
        ("for i in range(3)\n    pass", "expected ':'"),
        ("a = [1, 2\nb = 3", "'[' was never closed"),
        ("  x = 1", "IndentationError"),
        ("f(a=1, 2)", "positional argument"),
        ("f() = 1", "cannot assign"),
        ("x = f'{1 + }'", "SyntaxError"),
        ("return 1", "outside a function"),
        ("match x: pass", "SyntaxError"),
        ("async def f(): pass", "async and await are not supported"),
        ("x = b'é'", "can only hold ASCII"),
        ("x = b'a' 'b'", "cannot be joined"),
        ("def f(): print((yield))", "yield inside a larger expression"),
    ];
    for (mistake, message) in mistakes {
        let source = format!("print('ran')\n{mistake}\n");
        assert_reports(&source, &["main.arr:2:", message]);
        assert_eq!(script(&source).out, "");
    }
}

#[test]
fn a_pattern_that_python_rejects_is_a_syntax_error() {
    let mistakes = [
        ("y", "no later case"),
        ("[y | 1]", "no later one"),
        ("[y, y]", "bound twice"),
        ("[y] | [z]", "the same names"),
        ("[*y, *z]", "one starred name"),
        ("{**y, 1: z}", "must come last"),
        ("{y: 1}", "a literal or a dotted name"),
        ("int(a=1, 2)", "cannot follow a keyword"),
    ];
    for (pattern, message) in mistakes {
        assert_reports(&format!("match 1:\n    case {pattern}: pass\n    case 2: pass"), &["main.arr:2:", message]);
    }
}

#[test]
fn a_report_passes_no_escape_code_to_the_terminal() {
    let run = script("raise ValueError('\\x1b[2J')  # \x1b[31m");
    assert!(run.err.contains("[2J") && !run.err.contains('\x1b'), "{:?}", run.err);
}

#[test]
fn modules_and_packages_are_found_beside_the_script() {
    let files = [
        (
            "app/main.arr",
            "from pack import total\nimport pack.inner as inner\nprint(total, inner.__name__)\ninner.fail()",
        ),
        ("app/pack/__init__.py", "from .inner import total"),
        ("app/pack/inner.arr", "total = sum(eye(3))\ndef fail():\n    return [][0]"),
    ];
    let run = arr(&files, &["app/main.arr"], "");
    assert_eq!(run.out, "3.0 pack.inner\n");
    assert!(run.err.contains("inner.arr:3:12") && run.err.contains("called from app/main.arr:4:1"), "{}", run.err);
}

#[test]
fn the_repl_shows_values_continues_blocks_and_survives_errors() {
    let run = arr(
        &[("start.arr", "x = 20")],
        &["-i", "start.arr"],
        "def f(a):\n    return a + 1\n\nf(x)\n[_,\n 2]\nnope\nx * 2\nexit(4)\n",
    );
    assert_eq!((run.out.replace(">>> ", "").replace("... ", "").as_str(), run.status), ("21\n[21, 2]\n40\n", 4));
    assert!(run.err.contains("NameError"));
}

#[test]
fn vars_never_gives_another_scopes_variables() {
    let module = [("module.arr", "own = 1; print('own' in vars(), 'main' in dir())")];
    assert_eq!(arr(&module, &["-c", "main = 1; import module"], "").out, "True False\n");
    assert_reports("alias = vars\ndef f(): return alias()\nf()", &["NotImplementedError", "vars()"]);
}

#[test]
fn asking_for_a_gpu_that_cannot_be_had_says_what_to_do() {
    let sandboxed = arr(&[], &["--sandbox", "-c", "ones(2, device='gpu')"], "");
    assert!(sandboxed.err.contains("RuntimeError") && sandboxed.err.contains("allow_gpu()"), "{}", sandboxed.err);
    assert_eq!(arr(&[], &["--device-from", "9", "-c", "1"], "").status, 2);
    if !cfg!(feature = "gpu") {
        for arguments in [&["--device", "gpu", "-c", "1"][..], &["-c", "gpu_info()"]] {
            let run = arr(&[], arguments, "");
            assert!(run.status == 1 && run.err.contains("--features gpu"), "{}", run.err);
        }
    }
}
