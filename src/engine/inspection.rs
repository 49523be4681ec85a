//! What the REPL asks about the variables. Looking a name up runs none of the user's code.

use std::rc::Rc;
use std::time::Duration;

use super::report::as_text;
use super::{Engine, Result};
use crate::array::show_shape;
use crate::platform::clock::Moment;
use crate::runtime::{self, Dialect, Module, Value, Vm};
use crate::syntax::Source;
use crate::{library, ops};

const LONGEST_SUMMARY: usize = 60;
const LONGEST_SIGNATURE: usize = 1000;
const MOST_BITS_SHOWN: u64 = 1000;

/// The value of a dotted name.
fn resolve(vm: &Vm, main: &Rc<Module>, path: &str) -> runtime::Result<Option<Value>> {
    let mut names = path.split('.');
    let first = names.next().unwrap_or_default();
    let mut found = match main.get(vm, first)? {
        None => library::predefined(vm, first, Dialect::BareNames)?,
        own => own,
    };
    for name in names {
        let name = vm.intern(name)?;
        let Some(owner) = found else { return Ok(None) };
        let may_run_code = matches!(owner.class().script_attribute(&name), Some(Value::Object(_)));
        if may_run_code {
            return Ok(None);
        }
        found = ops::try_attribute(vm, &owner, &name)?;
    }
    Ok(found)
}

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
    /// A failure to look is nothing to report while someone types.
    fn look<T: Default>(&self, path: &str, look: impl FnOnce(&Vm, Value) -> runtime::Result<T>) -> T {
        let seen = self.enter(|vm, main| match resolve(vm, main, path)? {
            Some(value) => look(vm, value),
            None => Ok(T::default()),
        });
        seen.unwrap_or_default()
    }

    /// The names that need no import, and the variables.
    pub(crate) fn global_names(&self) -> Vec<String> {
        let mut names = self.enter(|vm, main| Ok(main.names(vm))).unwrap_or_default();
        names.extend(["builtins", "numpy"].into_iter().flat_map(library::member_names).chain(["np".to_owned()]));
        names
    }

    pub(crate) fn attribute_names(&self, path: &str) -> Vec<String> {
        self.look(path, |vm, value| Ok(ops::attribute_names(vm, &value)))
    }

    /// The keys of a dict that are strings.
    pub(crate) fn key_names(&self, path: &str) -> Vec<String> {
        self.look(path, |_, value| Ok(if let Value::Dict(dict) = value { dict.names().collect() } else { Vec::new() }))
    }

    pub(crate) fn signature(&self, path: &str) -> Option<String> {
        self.look(path, |vm, value| library::signature(vm, &value)).map(|text| as_text(&text, LONGEST_SIGNATURE))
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
