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
    match line.split_once(char::is_whitespace).map_or((line, ""), |(word, rest)| (word, rest.trim_start())) {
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
        _ => {
            return engine.run_entry(
                name,
                &question(line).map_or_else(|| entry.to_owned(), |subject| format!("help({subject})")),
            );
        }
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
    const WHOLE_TIME: f64 = 2.0;
    let mut turns = 1;
    let mut first = engine.time_loop(code, turns)?;
    while first < LONG_ENOUGH {
        turns *= if first < LONG_ENOUGH / 10 { 10 } else { 2 };
        first = engine.time_loop(code, turns)?;
    }
    let mut times = vec![first];
    for _ in 0..((WHOLE_TIME / first.as_secs_f64()) as usize).min(6) {
        times.push(engine.time_loop(code, turns)?);
    }
    times.sort();
    let [best, median] = [0, times.len() / 2].map(|at| readable(times[at].as_secs_f64() / turns as f64));
    Ok(format!("{median} per loop (best {best}; {} × {turns} loops)", times.len()))
}

/// Three digits and a unit.
fn readable(seconds: f64) -> String {
    let units = [(1.0, "s"), (1e-3, "ms"), (1e-6, "µs")];
    let (size, unit) = units.into_iter().find(|(size, _)| seconds >= *size).unwrap_or((1e-9, "ns"));
    let count = seconds / size;
    format!("{count:.*} {unit}", usize::from(count < 10.0) + usize::from(count < 100.0))
}

fn table(rows: &[[String; 3]]) -> String {
    let [names, kinds] = [0, 1].map(|column| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0));
    let lines = rows
        .iter()
        .map(|[name, kind, summary]| format!("{name:names$}  {kind:kinds$}  {summary}").trim_end().to_owned());
    lines.reduce(|lines, line| lines + "\n" + &line).unwrap_or_else(|| "no variables yet".to_owned())
}
