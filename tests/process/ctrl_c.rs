//! The first Ctrl-C is a `KeyboardInterrupt`, and the second ends the script.

use std::io::{BufRead, BufReader, Read};
use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process};

use super::{Folder, Run};

/// Presses Ctrl-C whenever the script calls `now()`. Its standard input stays open and silent.
fn pressing(line: &str, code: &str) -> Run {
    let folder = Folder::new();
    let mut command = folder.command(line, &format!("import time\ndef now(): print('now', flush=True)\n{code}"));
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut out = String::new();
    for line in BufReader::new(child.stdout.take().unwrap()).lines() {
        match &*line.unwrap() {
            "now" => kill_process(Pid::from_child(&child), Signal::INT).unwrap(),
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
fn the_second_cannot_be_caught() {
    let run = pressed(
        "while True:\n    try:\n        now()\n        while True: pass\n    except BaseException: print('once')",
    );
    assert!(run.status == Some(130) && run.out == "once\n", "{run:?}");
}

#[test]
fn without_a_handler_the_first_ends_even_what_cannot_stop() {
    let run = pressing(r#"mkfifo pipe; exec "$ARR" -c "$CODE""#, "now(); open('pipe')");
    assert_eq!(run.status, Some(130), "{run:?}");
}

#[test]
fn a_caller_that_ignores_it_is_obeyed() {
    pressing(r#"trap '' INT; exec "$ARR" -c "$CODE""#, "now(); time.sleep(1); print('done')").prints("done\n");
}
