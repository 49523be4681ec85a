//! The interactive prompt.

use rustyline::DefaultEditor;
use rustyline::error::ReadlineError;

use super::FAILURE;
use super::output::{complain, report};
use crate::engine::tooling::is_unfinished;
use crate::{Engine, ErrorKind};

/// Reads and runs entries until the input ends or one calls `exit`. Gives the exit status.
pub fn run(engine: &mut Engine) -> u8 {
    session(engine).unwrap_or_else(|error| {
        complain(&format!("cannot read from the terminal: {error}"));
        FAILURE
    })
}

fn session(engine: &mut Engine) -> rustyline::Result<u8> {
    let mut editor = DefaultEditor::new()?;
    complain(concat!("version ", env!("CARGO_PKG_VERSION"), ". NumPy's names need no import. Ctrl-D leaves."));
    let mut number = 0;
    loop {
        let entry = match read_entry(&mut editor) {
            Err(ReadlineError::Interrupted) => continue,
            Err(ReadlineError::Eof) => return Ok(0),
            entry => entry?,
        };
        editor.add_history_entry(entry.trim_end())?;
        number += 1;
        match engine.run_entry(&format!("<entry {number}>"), &entry) {
            Ok(()) => {}
            Err(error) if error.kind() == ErrorKind::Exit || error.quiet_status().is_some() => {
                return Ok(super::conclude(&error));
            }
            Err(error) => report(&error),
        }
    }
}

/// One statement. An open bracket or string continues it, and so does a block until a blank line.
fn read_entry(editor: &mut DefaultEditor) -> rustyline::Result<String> {
    let mut entry = editor.readline(">>> ")?;
    let first_word = entry.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or_default();
    let is_block =
        entry.starts_with('@') || ["if", "for", "while", "try", "with", "def", "class"].contains(&first_word);
    let mut goes_on = is_unfinished(&entry);
    while goes_on {
        let line = match editor.readline("... ") {
            Err(ReadlineError::Eof) => break,
            line => line?,
        };
        entry = format!("{entry}\n{line}");
        goes_on = is_unfinished(&entry) || (is_block && !line.trim().is_empty());
    }
    Ok(entry)
}
