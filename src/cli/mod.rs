//! The `arr` command. It uses only the engine's public API and `engine::tooling`.

mod output;
mod repl;

use std::io::{self, BufReader, IsTerminal, Read};
use std::path::Path;
use std::process::ExitCode;
use std::sync::atomic::Ordering;
use std::time::Duration;

use clap::{CommandFactory, Parser, error::ErrorKind as Usage};

use self::output::{Output, report};
use crate::engine::tooling::{Origin, Process};
use crate::{Engine, Error, ErrorKind};

const FAILURE: u8 = 1;
const LIMIT_REACHED: u8 = 3;
const INTERRUPTED: u8 = 130;
/// How long a script gets to stop after Ctrl-C, before the process exits under it.
const GRACE: Duration = Duration::from_millis(600);

/// NumPy's language without Python. With no script, opens the REPL.
#[derive(Parser)]
#[command(name = "arr", version, override_usage = "arr [OPTIONS] [FILE | -c CODE | -] [ARG]...")]
struct Options {
    /// Run the first argument as code, and print the value of a final expression
    #[arg(short = 'c')]
    is_code: bool,

    /// Open the REPL on the script's variables after running it
    #[arg(short = 'i')]
    interactive: bool,

    /// Threads for work on large arrays [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,

    /// The script, or - for standard input, and then its arguments
    #[arg(value_name = "FILE", trailing_var_arg = true)]
    arguments: Vec<String>,
}

pub fn main() -> ExitCode {
    let Options { is_code, interactive, threads, mut arguments } =
        Options::parse_from(separate_code(std::env::args_os()));
    let first = arguments.first().cloned();
    let script = match first.as_deref() {
        Some(code) if is_code => Some(("<string>", Origin::Argument, Ok(code.as_bytes().to_vec()))),
        None if is_code => Options::command().error(Usage::MissingRequiredArgument, "-c needs the code to run").exit(),
        None if interactive || io::stdin().is_terminal() => None,
        None | Some("-") => Some(("<stdin>", Origin::StandardInput, read_standard_input())),
        Some(path) => Some((path, Origin::File, std::fs::read(path))),
    };
    let folder = match script {
        Some((path, Origin::File, _)) => folder_of(path),
        _ => String::new(),
    };
    arguments.resize(arguments.len().max(1), String::new());
    if is_code {
        arguments[0] = "-c".to_owned();
    }

    let (mut engine, output) = (Engine::builder().threads(threads.unwrap_or(0).into()).build(), Output::new());
    let opens_repl = interactive || script.is_none();
    handle_interrupts(&engine, (!opens_repl).then(|| output.clone()));
    let process = Process { arguments, folder, input: Box::new(BufReader::new(io::stdin())), output: Box::new(output) };
    let ran = match script {
        Some((name, _, Err(error))) => {
            output::complain(&format!("cannot read {name:?}: {error}"));
            return ExitCode::from(FAILURE);
        }
        Some((name, origin, Ok(bytes))) => {
            engine.attach(process).and_then(|()| engine.run_script(name, &bytes, origin))
        }
        None => engine.attach(process),
    };
    let status = ran.map_or_else(|error| conclude(&error), |()| 0);
    ExitCode::from(if opens_repl { repl::run(&mut engine) } else { status })
}

/// Ends the options after `-c`, so that code may start with a minus sign.
fn separate_code(arguments: impl Iterator<Item = std::ffi::OsString>) -> Vec<std::ffi::OsString> {
    let mut arguments: Vec<_> = arguments.collect();
    let is_option = |at: usize| arguments[at].as_encoded_bytes().starts_with(b"-") || arguments[at - 1] == "--threads";
    if let Some(at) =
        (1..arguments.len()).take_while(|&at| is_option(at) && arguments[at] != "-").find(|&at| arguments[at] == "-c")
    {
        arguments.insert(at + 1, "--".into());
    }
    arguments
}

fn read_standard_input() -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes).map(|_| bytes)
}

fn folder_of(script: &str) -> String {
    let path = Path::new(script).canonicalize().unwrap_or_else(|_| script.into());
    path.parent().map(|folder| folder.to_string_lossy().into_owned()).unwrap_or_default()
}

/// Ctrl-C stops the running code. With `exit_with`, it ends the process even if that code cannot
/// stop, as in a wait for input or a long decomposition.
fn handle_interrupts(engine: &Engine, exit_with: Option<Output>) {
    let flag = engine.interrupt_flag();
    // Without a handler, Ctrl-C still ends the process.
    let _ = ctrlc::set_handler(move || {
        flag.store(true, Ordering::Relaxed);
        if let Some(output) = &exit_with {
            std::thread::sleep(GRACE);
            output.flush_if_free();
            std::process::exit(INTERRUPTED.into());
        }
    });
}

/// Reports how a script ended, and gives the exit status.
fn conclude(error: &Error) -> u8 {
    if let Some(status) = error.quiet_status() {
        return status;
    }
    report(error);
    match error.kind() {
        ErrorKind::Interrupted => INTERRUPTED,
        ErrorKind::Timeout | ErrorKind::MemoryLimit | ErrorKind::StepLimit => LIMIT_REACHED,
        _ => FAILURE,
    }
}
