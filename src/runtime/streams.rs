//! A script's standard input, output and error. The host decides what is behind each.

use std::cell::{Cell, RefCell};
use std::io::{self, BufRead, Write};

use super::{Error, Result, Vm};
use crate::budget::Stop;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stream {
    Output,
    Error,
}

pub struct Streams {
    /// `None` reads as an empty input.
    pub input: RefCell<Option<Box<dyn BufRead + Send>>>,
    pub output: RefCell<Box<dyn Write + Send>>,
    pub error: RefCell<Box<dyn Write + Send>>,
    /// Flushing takes a lock that all engines share, so it is done only after a write.
    is_output_waiting: Cell<bool>,
}

impl Default for Streams {
    fn default() -> Self {
        Self {
            input: RefCell::new(None),
            output: RefCell::new(Box::new(io::stdout())),
            error: RefCell::new(Box::new(io::stderr())),
            is_output_waiting: Cell::new(false),
        }
    }
}

impl Vm {
    pub fn write(&self, stream: Stream, text: &str) -> Result<()> {
        self.write_bytes(stream, text.as_bytes())
    }

    pub fn write_bytes(&self, stream: Stream, bytes: &[u8]) -> Result<()> {
        if stream == Stream::Error {
            // Keeps the two in order where they go to one place.
            self.flush(Stream::Output)?;
        } else {
            self.streams.is_output_waiting.set(true);
        }
        self.with_stream(stream, |sink| sink.write_all(bytes))
    }

    #[inline]
    pub fn flush(&self, stream: Stream) -> Result<()> {
        let is_due = stream == Stream::Error || self.streams.is_output_waiting.take();
        if is_due { self.with_stream(stream, Write::flush) } else { Ok(()) }
    }

    fn with_stream(
        &self,
        stream: Stream,
        act: impl FnOnce(&mut (dyn Write + Send + 'static)) -> io::Result<()>,
    ) -> Result<()> {
        let (sink, name) = match stream {
            Stream::Output => (&self.streams.output, "<stdout>"),
            Stream::Error => (&self.streams.error, "<stderr>"),
        };
        let outcome = self.call_host("the output", || act(&mut **sink.borrow_mut()))?;
        outcome.map_err(|error| match error.kind() {
            io::ErrorKind::BrokenPipe => self.budget.stop(Stop::OutputClosed).into(),
            _ => Error::io(&error, name),
        })
    }
}
