//! What the terminal can do, as far as the environment tells, and progress bars on it.

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::engine::tooling::{Graphics, Screen, Terminal};

/// A job that ends sooner shows no progress.
const PATIENCE: Duration = Duration::from_secs(1);

fn variable(name: &str) -> String {
    std::env::var(name).unwrap_or_default()
}

pub fn has_colour(stream: &impl IsTerminal) -> bool {
    stream.is_terminal() && variable("NO_COLOR").is_empty() && variable("TERM") != "dumb"
}

/// Columns and rows.
pub fn size() -> [usize; 2] {
    terminal_size::terminal_size().map_or([80, 24], |(width, height)| [width.0.into(), height.0.into()])
}

fn graphics() -> Graphics {
    let term = variable("TERM");
    let program = variable("TERM_PROGRAM");
    // A multiplexer passes on the variables of the terminal around it, but not images.
    let is_direct = !term.starts_with("screen") && !term.starts_with("tmux") && variable("TMUX").is_empty();
    let speaks_kitty = matches!(&*term, "xterm-kitty" | "xterm-ghostty");
    let speaks_iterm = matches!(&*program, "iTerm.app" | "WezTerm" | "mintty") || variable("LC_TERMINAL") == "iTerm2";
    if is_direct && speaks_kitty {
        Graphics::Kitty
    } else if is_direct && speaks_iterm {
        Graphics::Iterm
    } else if !has_colour(&io::stdout()) {
        Graphics::Plain
    } else if matches!(&*variable("COLORTERM"), "truecolor" | "24bit") {
        Graphics::TrueColor
    } else {
        Graphics::Palette
    }
}

/// The terminal of this process, if it has one.
pub struct Console;

impl Terminal for Console {
    fn screen(&self) -> Option<Screen> {
        if !io::stdout().is_terminal() {
            return None;
        }
        let [columns, rows] = size();
        Some(Screen { graphics: graphics(), columns, rows })
    }

    fn progress(&self, title: &str) -> Box<dyn FnMut(f64)> {
        const STEPS: u64 = 1000;
        let start = Instant::now();
        let title = title.replace(char::is_control, "?");
        let mut shown = None;
        // The bar hides itself unless standard error is a terminal.
        let new_bar = move || {
            let style = ProgressStyle::with_template("reading {msg} {wide_bar} {percent:>3}%");
            let bar = ProgressBar::new(STEPS).with_message(title.clone()).with_finish(ProgressFinish::AndClear);
            bar.with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
        };
        Box::new(move |share| {
            if start.elapsed() >= PATIENCE {
                shown.get_or_insert_with(&new_bar).set_position((share * STEPS as f64) as u64);
            }
        })
    }
}
