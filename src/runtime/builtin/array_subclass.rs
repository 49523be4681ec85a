//! Lets a subclass of `ndarray` in the library, such as `matrix`, take over the calls of NumPy that get one of its
//! instances, since its results must often be of that class too.
//!
//! Its `__array_subclass__` gets the function, its path, and the arguments as a tuple and a dict.

use super::Args;
use crate::runtime::{Dict, Result, Special, Value, Vm};

/// How deep in lists and tuples an instance is looked for. `np.block` takes two levels.
const DEPTH: usize = 2;

/// The first instance of such a class that `value` is or holds.
fn instance_in(value: &Value, depth: usize) -> Option<Value> {
    let within = |items: &[Value]| items.iter().find_map(|item| instance_in(item, depth - 1));
    match value {
        Value::Instance(_) if value.script_class()?.defines(Special::ArraySubclass) => Some(value.clone()),
        Value::List(list) if depth > 0 => list.read(within),
        Value::Tuple(items) if depth > 0 => within(items),
        _ => None,
    }
}

impl Vm {
    /// Whether a subclass has a say in the calls of what is at this path.
    pub fn is_open_to_array_subclass(path: &str) -> bool {
        let is_private = |part: &str| part.starts_with('_') && !part.ends_with("__");
        (path.starts_with("numpy.") || path.starts_with("scipy.")) && !path.split('.').any(is_private)
    }

    /// The result of a call at an open path, if an argument took it over. The arguments may be pending.
    #[cold]
    pub fn offer_to_array_subclass(&self, function: &Value, path: &str, args: Args) -> Result<Option<Value>> {
        let mut values = args.positional.iter().chain(args.keywords.iter().map(|(_, value)| value));
        let Some(instance) = values.find_map(|value| instance_in(value, DEPTH)) else { return Ok(None) };
        let positional = args.positional.iter().map(|value| value.settled(self).cloned());
        let positional = self.tuple(positional.collect::<Result<Vec<_>>>()?)?;
        let keywords = Dict::new(self)?;
        for (name, value) in args.keywords {
            keywords.insert(self, Value::Str(name.clone()), value.settled(self)?.clone())?;
        }
        let call = [function.clone(), self.str(path)?, positional, keywords.into()];
        self.call_special(&instance, Special::ArraySubclass, &call)
    }
}
