//! The interactive prompt.

mod assistant;
mod command;
mod entry;

use std::cell::RefCell;
use std::io::{self, IsTerminal};
use std::path::PathBuf;

use etcetera::BaseStrategy;
use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;
use rustyline::{CompletionType, Config, Editor};

use self::assistant::Assistant;
use self::entry::Entry;
use super::FAILURE;
use super::output::{complain, report};
use crate::{Engine, ErrorKind};

const REMEMBERED_ENTRIES: usize = 10_000;

type Prompt<'a, 'e> = Editor<Assistant<'a, 'e>, FileHistory>;

/// Reads and runs entries until the input ends or one calls `exit`. Gives the exit status.
pub fn run(engine: &mut Engine) -> u8 {
    session(&RefCell::new(engine)).unwrap_or_else(|error| {
        complain(&format!("cannot read from the terminal: {error}"));
        FAILURE
    })
}

fn session(engine: &RefCell<&mut Engine>) -> rustyline::Result<u8> {
    let config = Config::builder().completion_type(CompletionType::List).max_history_size(REMEMBERED_ENTRIES)?;
    let mut prompt = Prompt::with_config(config.indent_size(4).build())?;
    prompt.set_helper(Some(Assistant::new(engine)));
    let is_typed = io::stdin().is_terminal();
    let mut history = if is_typed { history_file() } else { None };
    if let Some(file) = &history {
        // On the first run there is no file.
        let _ = prompt.load_history(file);
    }
    complain(concat!("version ", env!("CARGO_PKG_VERSION"), ". NumPy's names need no import. ? helps, Ctrl-D leaves."));
    let mut number = 0;
    let mut previous = String::new();
    loop {
        let code = match read_entry(&mut prompt, Entry::new(is_typed, &previous)) {
            Ok(code) if code.trim().is_empty() => continue,
            Err(ReadlineError::Interrupted) => continue,
            Err(ReadlineError::Eof) => return Ok(0),
            code => code?,
        };
        prompt.add_history_entry(code.trim_end())?;
        if let Some(file) = &history
            && let Err(error) = save_history(&mut prompt, file)
        {
            complain(&format!("cannot keep the history in {file:?}: {error}"));
            history = None;
        }
        number += 1;
        let outcome = command::run(&mut engine.borrow_mut(), &format!("<entry {number}>"), &code);
        super::explain(&mut engine.borrow_mut());
        match outcome {
            Ok(()) => {}
            Err(error) if error.kind() == ErrorKind::Exit || error.quiet_status().is_some() => {
                return Ok(super::conclude(&error));
            }
            Err(error) => report(&error),
        }
        previous = code;
    }
}

fn read_entry(prompt: &mut Prompt, mut entry: Entry) -> rustyline::Result<String> {
    loop {
        if let Some(assistant) = prompt.helper_mut() {
            entry.code().clone_into(&mut assistant.earlier_lines);
        }
        let sign = if entry.code().is_empty() { ">>> " } else { "... " };
        let is_finished = match prompt.readline_with_initial(sign, (&entry.indentation(), "")) {
            Err(ReadlineError::Eof) if !entry.code().is_empty() => true,
            line => entry.add(&line?),
        };
        if is_finished {
            return Ok(entry.code().to_owned());
        }
    }
}

fn history_file() -> Option<PathBuf> {
    let folders = etcetera::choose_base_strategy().ok()?;
    Some(folders.state_dir().unwrap_or_else(|| folders.data_dir()).join("arr").join("history"))
}

/// Appending after each entry loses nothing to a crash, or to another session.
fn save_history(prompt: &mut Prompt, file: &std::path::Path) -> rustyline::Result<()> {
    if let Some(folder) = file.parent() {
        std::fs::create_dir_all(folder)?;
    }
    prompt.append_history(file)
}
