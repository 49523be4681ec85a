//! The command line's arguments.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser, ValueEnum};

use crate::{Engine, EngineBuilder};

const USAGE: &str = "arr [OPTIONS] [FILE | -c CODE | -] [ARG]...\n       arr check [--shapes] [--format json] FILE...";
const AFTER_HELP: &str = "`arr check` finds errors of syntax, names, arguments, shapes and dtypes, with no effect.

Examples:
  arr                            open the REPL; ? lists its commands
  arr fit.arr data.csv           run a script, with data.csv as sys.argv[1]
  arr -i fit.arr                 run it, then look at its variables
  arr -c 'linalg.inv(eye(2))'    print one value

Environment:
  NO_COLOR        if set, errors, the REPL and plots in the terminal have no colour
  XDG_STATE_HOME  the REPL keeps its history in arr/history there [default: ~/.local/state]

Exit status: 0 success, 1 an error in the script, 2 wrong usage, 3 a limit was reached, 130 interrupted.";
/// The options whose value is the next argument.
const TAKE_A_VALUE: [&str; 7] =
    ["--threads", "--device", "--device-from", "--max-memory", "--timeout", "--allow-read", "--allow-write"];

/// NumPy's language without Python. With no script, opens the REPL.
#[derive(Parser)]
#[command(name = "arr", version, override_usage = USAGE, after_help = AFTER_HELP)]
pub struct Options {
    /// Run the first argument as code, and print the value of a final expression
    #[arg(short = 'c')]
    is_code: bool,

    /// Open the REPL on the script's variables after running it
    #[arg(short = 'i')]
    pub interactive: bool,

    /// Threads for work on large arrays [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,

    /// Where large new arrays go
    #[arg(long, value_enum, default_value_t = Device::Cpu)]
    pub device: Device,

    /// With --device gpu, the fewest elements of an array that goes there
    #[arg(long, value_name = "N", default_value_t = 65_536, requires = "device")]
    device_from: usize,

    /// Stop the script when it holds this many bytes, as in 256M or 2G
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    max_memory: Option<usize>,

    /// Stop the script after this long
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    pub timeout: Option<Duration>,

    /// Run loops on the evaluator alone, and never as native code
    #[arg(long)]
    no_jit: bool,

    /// Tell which hot loops ran as native code, and why others did not; =types also lists each operation
    #[arg(long, value_name = "DETAIL", num_args = 0..=1, require_equals = true, default_missing_value = "verdicts")]
    #[arg(hide_possible_values = true)]
    pub explain_jit: Option<Detail>,

    /// Compile every loop and function after its first turn, to test the compiler
    #[arg(long, hide = true)]
    jit_at_once: bool,

    /// Allow no access to files, the environment or, without --device gpu, the GPU
    #[arg(long)]
    sandbox: bool,

    /// Let a sandboxed script read what is under this folder; implies --sandbox
    #[arg(long, value_name = "DIR", value_parser = parse_folder)]
    allow_read: Vec<PathBuf>,

    /// Let a sandboxed script create, change and remove what is under this folder; implies --sandbox
    #[arg(long, value_name = "DIR", value_parser = parse_folder)]
    allow_write: Vec<PathBuf>,

    /// The script, or - for standard input, and then its arguments
    #[arg(value_name = "FILE", trailing_var_arg = true)]
    arguments: Vec<String>,
}

/// Finds errors of syntax, names, arguments, shapes and dtypes, with no effect and no large array.
#[derive(Parser)]
#[command(bin_name = "arr check")]
pub struct Check {
    /// List each assignment with its dtype and shape
    #[arg(long)]
    pub shapes: bool,

    /// How to write the report
    #[arg(long, value_enum, default_value_t = Format::Text)]
    pub format: Format,

    /// The scripts to check
    #[arg(value_name = "FILE", required = true)]
    pub files: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    /// Errors on standard error, as a run gives them
    Text,
    /// One document on standard output
    Json,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Device {
    Cpu,
    Gpu,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Detail {
    Verdicts,
    Types,
}

#[derive(Clone, Copy)]
pub enum Script<'a> {
    File(&'a str),
    Code(&'a str),
    StandardInput,
}

impl Options {
    /// Exits with status 2 on wrong usage.
    pub fn from_command_line() -> Self {
        let options = Self::parse_from(separate_code(std::env::args_os().collect()));
        if options.is_code && options.arguments.is_empty() {
            Self::command().error(ErrorKind::MissingRequiredArgument, "-c needs the code to run").exit()
        }
        options
    }

    /// The arguments of `arr check`, if that is the command. Exits with status 2 on wrong usage.
    pub fn check(&self) -> Option<Check> {
        let is_check = !self.is_code && self.arguments.first()? == "check";
        is_check.then(|| Check::parse_from(&self.arguments))
    }

    pub fn script(&self, input_is_terminal: bool) -> Option<Script<'_>> {
        match self.arguments.first().map(String::as_str) {
            Some(code) if self.is_code => Some(Script::Code(code)),
            None if self.interactive || input_is_terminal => None,
            None | Some("-") => Some(Script::StandardInput),
            Some(path) => Some(Script::File(path)),
        }
    }

    /// `sys.argv`.
    pub fn script_arguments(&self) -> Vec<String> {
        let first = if self.is_code { "-c" } else { self.arguments.first().map_or("", String::as_str) };
        std::iter::once(first.to_owned()).chain(self.arguments.iter().skip(1).cloned()).collect()
    }

    pub fn is_sandboxed(&self) -> bool {
        self.sandbox || !self.allow_read.is_empty() || !self.allow_write.is_empty()
    }

    pub fn engine(&self) -> Engine {
        let mut builder = Engine::builder().threads(self.threads.unwrap_or(0).into()).jit(!self.no_jit);
        if self.jit_at_once {
            builder = builder.jit_at_once();
        }
        if self.device == Device::Gpu {
            builder = builder.gpu_from(self.device_from);
        } else if !self.is_sandboxed() {
            builder = builder.allow_gpu();
        }
        if let Some(bytes) = self.max_memory {
            builder = builder.max_memory(bytes);
        }
        if let Some(time) = self.timeout {
            builder = builder.timeout(time);
        }
        builder = self.allow_read.iter().fold(builder, EngineBuilder::allow_read);
        self.allow_write.iter().fold(builder, EngineBuilder::allow_write).build()
    }
}

/// Ends the options after `-c`, so that code may start with a minus sign.
fn separate_code(mut arguments: Vec<OsString>) -> Vec<OsString> {
    let is_option = |&at: &usize| {
        let argument = &arguments[at];
        let previous = &arguments[at - 1];
        let is_flag = argument.as_encoded_bytes().starts_with(b"-") && argument != "-";
        let is_value = TAKE_A_VALUE.iter().any(|option| previous == option);
        is_flag || is_value
    };
    if let Some(at) = (1..arguments.len()).take_while(is_option).find(|&at| arguments[at] == "-c") {
        arguments.insert(at + 1, "--".into());
    }
    arguments
}

fn parse_size(text: &str) -> Result<usize, &'static str> {
    const EXPECTED: &str = "expected a size such as 256M";
    let text = text.to_ascii_uppercase();
    let number = text.trim_end_matches(char::is_alphabetic);
    // `M`, `MB` and `MiB` all mean the same.
    let unit = text[number.len()..].trim_end_matches(['B', 'I']);
    let power = ["", "K", "M", "G", "T"].iter().position(|known| *known == unit).ok_or(EXPECTED)?;
    let number: f64 = number.parse().map_err(|_| EXPECTED)?;
    let bytes = number * 1024f64.powi(power as i32);
    if bytes >= 1.0 { Ok(bytes as usize) } else { Err(EXPECTED) }
}

fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.filter(|time| !time.is_zero()).ok_or("expected a positive number of seconds")
}

fn parse_folder(text: &str) -> Result<PathBuf, &'static str> {
    let path = PathBuf::from(text);
    if path.is_dir() { Ok(path) } else { Err("there is no such folder") }
}
