//! `arr check`.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::options::{Check, Format, Options};
use super::output::{complain, report};
use super::{FAILURE, folder_of, read, status_of};
use crate::Error;
use crate::engine::tooling::{Extras, Inference, Inferred};

pub fn run(options: &Options, check: &Check) -> u8 {
    let mut status = 0;
    let mut all_errors = Vec::new();
    let mut all_shapes = Vec::new();
    for path in &check.files {
        let Some(bytes) = read(path, std::fs::read(path)) else {
            status = status.max(FAILURE);
            continue;
        };
        let checked = options.engine().check_file(path, &bytes, &folder_of(path), options.is_sandboxed(), check.shapes);
        let (errors, Extras { shapes, is_cut_short }) =
            checked.unwrap_or_else(|error| (vec![error], Extras::default()));
        if is_cut_short {
            complain(&format!("{path} takes too much work to check to its end"));
        }
        status = errors.iter().map(status_of).fold(status, u8::max);
        match check.format {
            Format::Text => {
                print_lines(shapes.iter().map(shape_line));
                for error in &errors {
                    report(error);
                }
            }
            Format::Json => {
                all_errors.extend(errors.iter().map(|error| error_json(path, error)));
                all_shapes.extend(shapes.iter().map(shape_json));
            }
        }
    }
    if check.format == Format::Json {
        let mut document = json!({ "errors": all_errors });
        if check.shapes {
            document["shapes"] = all_shapes.into();
        }
        print_lines([document.to_string()]);
    }
    status
}

/// A reader that has gone away wants no more, and the exit status still tells the result.
fn print_lines(lines: impl IntoIterator<Item = String>) {
    let text: String = lines.into_iter().map(|line| line + "\n").collect();
    let _ = io::stdout().write_all(text.as_bytes());
}

fn shape_line(Inference { file, line, column, target, kinds }: &Inference) -> String {
    let kinds = kinds.as_ref().map(|kinds| kinds.iter().map(Inferred::to_string).collect::<Vec<_>>().join(" or "));
    format!("{file}:{line}:{column}: {target}: {}", kinds.as_deref().unwrap_or("unknown"))
}

fn shape_json(Inference { file, line, column, target, kinds }: &Inference) -> Value {
    let kind = |kind: &Inferred| match kind {
        Inferred::Array { dtype, shape } => json!({ "dtype": dtype, "shape": shape }),
        Inferred::Other(name) => json!({ "type": name }),
    };
    let values = kinds.as_ref().map(|kinds| kinds.iter().map(kind).collect::<Vec<_>>());
    json!({ "file": file, "line": line, "column": column, "target": target, "values": values })
}

fn error_json(path: &str, error: &Error) -> Value {
    let headline = error.to_string();
    let (class, message) = headline.split_once(": ").unwrap_or((&headline, ""));
    json!({
        "file": error.file().unwrap_or(path),
        "line": error.line(),
        "column": error.column(),
        "end_column": error.end_column(),
        "class": class,
        "message": message,
        "help": miette::Diagnostic::help(error).map(|help| help.to_string()),
        "notes": error.notes(),
    })
}
