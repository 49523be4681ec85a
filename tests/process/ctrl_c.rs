//! The first Ctrl-C is a `KeyboardInterrupt`, and the second ends the script.

use std::io::{BufRead, BufReader, Read};
use std::process::Stdio;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};

use super::{Folder, Run};

/// Presses Ctrl-C whenever the script calls `now()`, and a moment after it calls `soon()`. Its standard input stays
/// open and silent.
fn pressing(line: &str, code: &str) -> Run {
    super::interrupts::let_children_hear_ctrl_c();
    let folder = Folder::new();
    let prelude = "import time\ndef now(): print('now', flush=True)\ndef soon(): print('soon', flush=True)";
    let mut command = folder.command(line, &format!("{prelude}\n{code}"));
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut out = String::new();
    for line in BufReader::new(child.stdout.take().unwrap()).lines() {
        match &*line.unwrap() {
            "now" => kill_process(Pid::from_child(&child), Signal::INT).unwrap(),
            "soon" => {
                std::thread::sleep(Duration::from_millis(200));
                kill_process(Pid::from_child(&child), Signal::INT).unwrap();
            }
            line => out.extend([line, "\n"]),
        }
    }
    let mut err = String::new();
    child.stderr.take().unwrap().read_to_string(&mut err).unwrap();
    Run { status: child.wait().unwrap().code(), out, err }
}

fn pressed(code: &str) -> Run {
    pressing(r#"exec "$ARR" -c "$CODE""#, code)
}

#[test]
fn handlers_run_on_the_way_out() {
    let run = pressed(
        "
class Tidy:
    def __enter__(self): pass
    def __exit__(self, kind, error, trace): print(kind.__name__, error.args)
try:
    with Tidy():
        try:
            now()
            while True: pass
        except Exception: print('too wide')
finally:
    time.sleep(1)
    print('tidied')",
    );
    assert!(run.status == Some(130) && run.err.contains("KeyboardInterrupt"), "{run:?}");
    assert_eq!(run.out, "KeyboardInterrupt ()\ntidied\n");
}

#[test]
fn it_can_be_caught_in_any_wait() {
    for wait in ["while True: pass", "time.sleep(999)", "input()", "broadcast_to(1.0, (10**6, 10**6)).sum()"] {
        let save = "save('w', ones(2)); print(load('w.npy'))";
        pressed(&format!("try:\n    now()\n    {wait}\nexcept KeyboardInterrupt:\n    {save}")).prints("[1. 1.]\n");
    }
}

#[test]
fn it_ends_a_wait_for_a_pipe() {
    // Nothing has `lone` open. The script holds `held` open at both ends, and neither writes to it nor reads it.
    let line = r#"mkfifo lone held; exec "$ARR" -c "$CODE" 3<> held"#;
    let reads = ["open(@).read()", "loadtxt(@)", "load(@)", "fromfile(@)", "read_csv(@)"];
    let writes = ["open(@, 'w').write('x' * 10**6)", "savetxt(@, ones(10**5))", "ones(10**6).tofile(@)"];
    let waits = ["'lone'", "'held'"].map(|pipe| reads.iter().chain(&writes).map(|wait| wait.replace('@', pipe)));
    for wait in waits.into_iter().flatten().chain(["loadtxt('/dev/stdin')".into(), "sys.stdin.read()".into()]) {
        let handlers = "except OSError: print('wrong')\nexcept KeyboardInterrupt: print('caught')";
        let code = format!("import sys; loadtxt; savetxt; load; fromfile\ntry: soon(); {wait}\n{handlers}");
        let run = pressing(line, &code);
        assert!(run.status == Some(0) && run.out == "caught\n", "{wait}: {run:?}");
    }
}

#[test]
fn the_second_cannot_be_caught() {
    let run = pressed(
        "while True:\n    try:\n        now()\n        while True: pass\n    except BaseException: print('once')",
    );
    assert!(run.status == Some(130) && run.out == "once\n", "{run:?}");
}

#[test]
fn without_a_handler_the_first_ends_even_what_cannot_stop() {
    // The output goes to a pipe that nothing reads.
    let line = r#"mkfifo pipe; exec "$ARR" -c "$CODE" 3>&1 1<> pipe"#;
    let run = pressing(line, "open('/dev/fd/3', 'w').write('soon\\n'); print('x' * 10**6)");
    assert_eq!(run.status, Some(130), "{run:?}");
}

#[test]
fn a_caller_that_ignores_it_is_obeyed() {
    pressing(r#"trap '' INT; exec "$ARR" -c "$CODE""#, "now(); time.sleep(1); print('done')").prints("done\n");
}
