//! The `arr` command. It uses only the engine's public API and `engine::tooling`.

mod allocator;
mod check;
mod options;
mod output;
mod repl;
mod signals;
mod terminal;
mod watch;

use std::io::{self, BufReader, IsTerminal, Read};
use std::path::Path;
use std::process::ExitCode;

pub use self::allocator::Allocator;
use self::options::{Detail, Device, Options, Script};
use self::output::{Output, complain, explain, report};
use crate::engine::tooling::{Origin, Process};
use crate::{Error, ErrorKind};

const FAILURE: u8 = 1;
const LIMIT_REACHED: u8 = 3;
const INTERRUPTED: u8 = 130;

pub fn main() -> ExitCode {
    allocator::fit_to_cap();
    signals::survive_large_files();
    let options = Options::from_command_line();
    ExitCode::from(match options.check() {
        Some(request) => check::run(&options, &request),
        None => run(&options),
    })
}

fn run(options: &Options) -> u8 {
    let mut engine = options.engine();
    if options.device == Device::Gpu
        && let Err(error) = engine.open_gpu()
    {
        return conclude(&error);
    }
    let output = Output::new();
    let script = options.script(io::stdin().is_terminal());
    let opens_repl = options.interactive || script.is_none();
    allocator::flush_on_failure(output.clone());
    if !opens_repl && let Some(time) = options.timeout {
        watch::enforce_timeout(time, output.clone());
    }
    let process = Process {
        arguments: options.script_arguments(),
        folder: if let Some(Script::File(path)) = script { folder_of(path) } else { String::new() },
        is_sandboxed: options.is_sandboxed(),
        input: Box::new(BufReader::new(io::stdin())),
        output: Box::new(output.clone()),
        terminal: Box::new(terminal::Console),
    };
    let mut ran = engine.attach(process);
    if let Some(detail) = options.explain_jit {
        engine.explain_jit(detail == Detail::Types);
    }
    let source = script.and_then(load);
    let is_unreadable = script.is_some() && source.is_none();
    if is_unreadable {
        return FAILURE;
    }
    // Until here Ctrl-C ends the process, since there is nothing to tidy.
    watch::handle_ctrl_c(engine.ctrl_c(), (!opens_repl).then_some(output));
    if ran.is_ok()
        && let Some((name, origin, bytes)) = source
    {
        ran = engine.run_script(name, &bytes, origin);
    }
    explain(&mut engine);
    let status = match ran {
        Ok(()) => 0,
        Err(error) => conclude(&error),
    };
    if opens_repl { repl::run(&mut engine) } else { status }
}

/// The script's name, where it came from, and its bytes. A failure has been reported.
fn load(script: Script<'_>) -> Option<(&str, Origin, Vec<u8>)> {
    let (name, origin, bytes) = match script {
        Script::File(path) => (path, Origin::File, std::fs::read(path)),
        Script::Code(code) => ("<string>", Origin::Argument, Ok(code.into())),
        Script::StandardInput => ("<stdin>", Origin::StandardInput, read_standard_input()),
    };
    Some((name, origin, read(name, bytes)?))
}

fn read(name: &str, bytes: io::Result<Vec<u8>>) -> Option<Vec<u8>> {
    bytes.inspect_err(|error| complain(&format!("cannot read {name:?}: {error}"))).ok()
}

fn read_standard_input() -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn folder_of(script: &str) -> String {
    let path = Path::new(script).canonicalize().unwrap_or_else(|_| script.into());
    path.parent().map(|folder| folder.to_string_lossy().into_owned()).unwrap_or_default()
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
