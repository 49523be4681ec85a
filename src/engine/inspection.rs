//! What the REPL asks about the variables.

use std::time::Duration;

use super::report::as_text;
use super::{Engine, Result};
use crate::array::show_shape;
use crate::platform::clock::Moment;
use crate::runtime::{self, Dialect, Value, Vm};
use crate::syntax::Source;
use crate::{library, ops};

const LONGEST_SUMMARY: usize = 60;
const MOST_BITS_SHOWN: u64 = 1000;

fn summary(vm: &Vm, value: &Value) -> runtime::Result<String> {
    let items = |count: usize| format!("{count} item{}", if count == 1 { "" } else { "s" });
    Ok(match value {
        Value::Array(array) => format!("{} {}", show_shape(array.shape()), array.dtype()),
        Value::List(list) => items(list.len()),
        Value::Tuple(tuple) => items(tuple.len()),
        Value::Set(set) => items(set.len()),
        Value::Dict(dict) => {
            let keys: Vec<String> = dict.names().take(LONGEST_SUMMARY).collect();
            if keys.is_empty() { items(dict.len()) } else { format!("{}: {}", items(dict.len()), keys.join(", ")) }
        }
        Value::Instance(_) | Value::Object(_) => String::new(),
        _ => match library::signature(vm, value)? {
            Some(signature) => signature,
            None if value.as_bigint().is_some_and(|number| number.bits() > MOST_BITS_SHOWN) => {
                "a very large number".to_owned()
            }
            None => ops::repr(vm, value)?,
        },
    })
}

impl Engine {
    /// The keys of a dict that are strings.
    pub(crate) fn key_names(&self, path: &str) -> Vec<String> {
        self.look(path, |_, value| Ok(if let Value::Dict(dict) = value { dict.names().collect() } else { Vec::new() }))
    }

    /// The name, the type and a summary of each of the user's variables.
    pub(crate) fn variables(&self) -> Result<Vec<[String; 3]>> {
        self.enter(|vm, main| {
            let mut rows = Vec::new();
            for name in main.names(vm).into_iter().filter(|name| !name.starts_with('_')) {
                if let Some(value) = main.get(vm, &name)?
                    && !matches!(value, Value::Module(_))
                {
                    let row = [name, value.type_name().to_owned(), summary(vm, &value)?];
                    rows.push(row.map(|text| as_text(&text.replace(['\n', '\t'], " "), LONGEST_SUMMARY)));
                }
            }
            rows.sort();
            Ok(rows)
        })
    }

    /// How long a statement takes to run `turns` times. What it assigns is dropped.
    pub(crate) fn time_loop(&mut self, statement: &str, turns: i64) -> Result<Duration> {
        const NAME: &str = "__timed__";
        self.enter(|vm, main| {
            let body = statement.replace('\n', "\n  ");
            let code = format!("def {NAME}(__turns__):\n for __turn__ in __turns__:\n  {body}\n{NAME}");
            let function = self.run_snippet(main, Source::new("<timeit>", &code))?;
            main.set(vm, NAME, Value::Unbound)?;
            let range = library::predefined(vm, "range", Dialect::Python)?.unwrap_or(Value::None);
            let turns = vm.call(&range, &[Value::Int(turns)])?;
            let start = Moment::now();
            vm.call(&function, &[turns]).map(|_| start.elapsed())
        })
    }
}
