//! Runs an entry: code, or one of the prompt's own commands.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use crate::cli::output::complain;
use crate::engine::tooling::{Word, words};
use crate::{Engine, Result};

pub const COMMANDS: [&str; 3] = ["%time", "%timeit", "%whos"];

const GUIDE: &str = "\
x?  or  help(x)   how x is called and what it does
_                 the last value that was shown
%time CODE        run CODE once, and say how long it took
%timeit CODE      run CODE many times, and say how long one run takes
%whos             the variables, with their shapes and dtypes
Tab               complete a name, an attribute, a keyword, a dict's key or a path
Up, Ctrl-R        go back in the history, or search it
Ctrl-C            stop the running code; the variables stay
Ctrl-D  or  exit  leave";

pub fn run(engine: &mut Engine, name: &str, entry: &str) -> Result<()> {
    let line = entry.trim();
    let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    match (word, rest.trim_start()) {
        ("?", "") => say(GUIDE),
        ("help", "") if !is_variable(engine, line) => say(GUIDE),
        ("exit" | "quit", "") if !is_variable(engine, line) => return engine.run_entry(name, "exit()"),
        ("%whos", "") => say(&table(&engine.variables()?)),
        ("%time" | "%timeit", "") => complain(&format!("{line} needs the code to time after it")),
        ("%time", code) => {
            let start = Instant::now();
            engine.run_entry(name, code)?;
            say(&format!("took {}", readable(start.elapsed().as_secs_f64())));
        }
        ("%timeit", code) => say(&time_repeatedly(engine, code)?),
        (word, _) if word.starts_with('%') => {
            complain(&format!("the commands are {}; ? explains them", COMMANDS.join(", ")))
        }
        _ if let Some(subject) = question(line) => return engine.run_entry(name, &format!("help({subject})")),
        _ => return engine.run_entry(name, entry),
    }
    Ok(())
}

fn is_variable(engine: &Engine, name: &str) -> bool {
    engine.variables().is_ok_and(|rows| rows.iter().any(|row| row[0] == name))
}

/// If the output is closed, the next entry that prints ends the session.
fn say(text: &str) {
    let _ = writeln!(io::stdout(), "{text}");
}

/// What `x?` or `?x` asks about. A question mark in a comment or a string asks nothing.
fn question(line: &str) -> Option<&str> {
    let ends_in_mark = line.ends_with('?') && words(line).last().is_some_and(|(_, word)| *word == Word::Punctuation);
    (ends_in_mark || line.starts_with('?')).then(|| line.trim_matches('?'))
}

fn time_repeatedly(engine: &mut Engine, code: &str) -> Result<String> {
    const LONG_ENOUGH: Duration = Duration::from_millis(50);
    const WHOLE_SECONDS: f64 = 2.0;
    const MOST_REPEATS: usize = 6;
    let mut turns = 1;
    let mut first = engine.time_loop(code, turns)?;
    while first < LONG_ENOUGH {
        turns *= if first < LONG_ENOUGH / 10 { 10 } else { 2 };
        first = engine.time_loop(code, turns)?;
    }
    let mut times = vec![first];
    let affordable = (WHOLE_SECONDS / first.as_secs_f64()) as usize;
    for _ in 0..affordable.min(MOST_REPEATS) {
        times.push(engine.time_loop(code, turns)?);
    }
    times.sort();
    let per_loop = |time: Duration| readable(time.as_secs_f64() / turns as f64);
    let best = per_loop(times[0]);
    let median = per_loop(times[times.len() / 2]);
    Ok(format!("{median} per loop (best {best}; {} × {turns} loops)", times.len()))
}

/// Three digits and a unit.
fn readable(seconds: f64) -> String {
    let units = [(1.0, "s"), (1e-3, "ms"), (1e-6, "µs")];
    let (size, unit) = units.into_iter().find(|(size, _)| seconds >= *size).unwrap_or((1e-9, "ns"));
    let count = seconds / size;
    let decimals = match count {
        ..10.0 => 2,
        ..100.0 => 1,
        _ => 0,
    };
    format!("{count:.decimals$} {unit}")
}

fn table(rows: &[[String; 3]]) -> String {
    if rows.is_empty() {
        return "no variables yet".to_owned();
    }
    let width_of = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let names = width_of(0);
    let kinds = width_of(1);
    let line =
        |[name, kind, summary]: &[String; 3]| format!("{name:names$}  {kind:kinds$}  {summary}").trim_end().to_owned();
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}
