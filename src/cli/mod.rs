//! The `arr` command. It uses only the engine's public API and `engine::tooling`.

mod check;
mod input;
mod options;
mod output;
mod repl;
mod terminal;

use std::io::{self, BufReader, IsTerminal, Read};
use std::path::Path;
use std::process::ExitCode;

use std::time::Duration;

use self::input::Input;
use self::options::{Options, Script};
use self::output::{Output, complain, report};
use crate::engine::tooling::{Origin, Process};
use crate::{Engine, Error, ErrorKind};

const FAILURE: u8 = 1;
const LIMIT_REACHED: u8 = 3;
const INTERRUPTED: u8 = 130;
/// How long a script gets to stop by itself, before the process exits under it. It cannot stop in a
/// wait for input or in the middle of a decomposition.
const GRACE: Duration = Duration::from_millis(600);

pub fn main() -> ExitCode {
    let options = Options::from_command_line();
    ExitCode::from(match options.check() {
        Some(request) => check::run(&options, &request),
        None => run(&options),
    })
}

fn run(options: &Options) -> u8 {
    let (mut engine, output, script) = (options.engine(), Output::new(), options.script(io::stdin().is_terminal()));
    let opens_repl = options.interactive || script.is_none();
    let input = Input::default();
    handle_interrupts(&engine, input.clone(), (!opens_repl).then(|| output.clone()));
    if let Some(time) = options.timeout.filter(|_| !opens_repl) {
        enforce_timeout(time, output.clone());
    }
    let process = Process {
        arguments: options.script_arguments(),
        folder: if let Some(Script::File(path)) = script { folder_of(path) } else { String::new() },
        is_sandboxed: options.is_sandboxed(),
        input: Box::new(BufReader::new(input)),
        output: Box::new(output),
        terminal: Box::new(terminal::Console),
    };
    let mut ran = engine.attach(process);
    if let Some(script) = script {
        let (name, origin, bytes) = match script {
            Script::File(path) => (path, Origin::File, std::fs::read(path)),
            Script::Code(code) => ("<string>", Origin::Argument, Ok(code.into())),
            Script::StandardInput => ("<stdin>", Origin::StandardInput, read_standard_input()),
        };
        let Some(bytes) = read(name, bytes) else { return FAILURE };
        ran = ran.and_then(|()| engine.run_script(name, &bytes, origin));
    }
    let status = ran.map_or_else(|error| conclude(&error), |()| 0);
    if opens_repl { repl::run(&mut engine) } else { status }
}

fn read(name: &str, bytes: io::Result<Vec<u8>>) -> Option<Vec<u8>> {
    bytes.inspect_err(|error| complain(&format!("cannot read {name:?}: {error}"))).ok()
}

fn read_standard_input() -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes).map(|_| bytes)
}

fn folder_of(script: &str) -> String {
    let path = Path::new(script).canonicalize().unwrap_or_else(|_| script.into());
    path.parent().map(|folder| folder.to_string_lossy().into_owned()).unwrap_or_default()
}

fn exit_after(wait: Duration, output: &Output, status: u8, reason: &str) -> ! {
    std::thread::sleep(wait);
    output.flush_if_free();
    complain(reason);
    std::process::exit(status.into())
}

/// Ctrl-C stops the running code. With `exit_with`, it ends the process even if that code cannot stop.
fn handle_interrupts(engine: &Engine, input: Input, exit_with: Option<Output>) {
    let handle = engine.interrupt_handle();
    // Without a handler, Ctrl-C still ends the process.
    let _ = ctrlc::set_handler(move || {
        handle.interrupt();
        input.interrupt();
        if let Some(output) = &exit_with {
            exit_after(GRACE, output, INTERRUPTED, "interrupted");
        }
    });
}

fn enforce_timeout(time: Duration, output: Output) {
    let watch = move || exit_after(time.saturating_add(GRACE), &output, LIMIT_REACHED, "the script ran out of time");
    // Without this thread, the engine's own timeout still stops all that can be stopped.
    let _ = std::thread::Builder::new().spawn(watch);
}

/// Reports how a script ended, and gives the exit status.
fn conclude(error: &Error) -> u8 {
    if let Some(status) = error.quiet_status() {
        return status;
    }
    report(error);
    status_of(error)
}

fn status_of(error: &Error) -> u8 {
    match error.kind() {
        ErrorKind::Interrupted => INTERRUPTED,
        ErrorKind::Timeout | ErrorKind::MemoryLimit | ErrorKind::StepLimit => LIMIT_REACHED,
        _ => FAILURE,
    }
}
