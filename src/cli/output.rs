//! Standard output and error, as the command line uses them.

use std::io::{self, BufWriter, IsTerminal, Stdout, Write};
use std::sync::{Arc, Mutex, PoisonError};

use miette::{GraphicalReportHandler, GraphicalTheme};

use crate::{Error, ErrorKind};

/// Standard output, buffered unless it is a terminal. The Ctrl-C handler holds a clone to flush it.
#[derive(Clone)]
pub struct Output(Arc<Mutex<BufWriter<Stdout>>>);

impl Output {
    pub fn new() -> Self {
        const BUFFER_BYTES: usize = 1 << 16;
        let capacity = if io::stdout().is_terminal() { 0 } else { BUFFER_BYTES };
        Self(Arc::new(Mutex::new(BufWriter::with_capacity(capacity, io::stdout()))))
    }

    /// Does nothing while a write is blocked, since the process is about to exit either way.
    pub fn flush_if_free(&self) {
        if let Ok(mut writer) = self.0.try_lock() {
            let _ = writer.flush();
        }
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).flush()
    }
}

/// There is nowhere left to report a failure to write to standard error.
fn write_error(text: &str) {
    let _ = writeln!(io::stderr(), "{}", text.trim_end());
}

pub fn complain(message: &str) {
    write_error(&format!("arr: {message}"));
}

pub fn report(error: &Error) {
    if error.kind() == ErrorKind::Exit {
        return write_error(error.to_string().trim_start_matches("SystemExit: "));
    }
    let in_colour = super::terminal::has_colour(&io::stderr());
    let theme = if in_colour { GraphicalTheme::unicode() } else { GraphicalTheme::unicode_nocolor() };
    let mut text = String::new();
    if GraphicalReportHandler::new_themed(theme).with_wrap_lines(false).render_report(&mut text, error).is_err() {
        return write_error(&format!("{error:?}"));
    }
    for note in error.notes() {
        text.extend(["  ", note, "\n"]);
    }
    write_error(text.trim_start_matches('\n'));
}

/// Writes what `--explain-jit` has to tell so far.
pub fn explain(engine: &mut crate::Engine) {
    for line in engine.jit_explanation() {
        let _ = writeln!(io::stderr(), "{line}");
    }
}
