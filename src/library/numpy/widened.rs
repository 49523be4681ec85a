//! The six built-ins that are NumPy's when they get an array or `axis=`, and Python's otherwise.

use std::sync::OnceLock;

use super::prelude::*;
use crate::library::registry::{TOP, native_function};

fn is_for_numpy(name: &str, args: Args) -> bool {
    let has_keyword = |wanted: &str| args.keywords.iter().any(|(keyword, _)| **keyword == *wanted);
    // `max(a, b)`, `key=` and `default=` exist only in Python's forms.
    let picks_an_item =
        || matches!(name, "min" | "max") && (args.positional.len() > 1 || has_keyword("key") || has_keyword("default"));
    let has_array = match args.positional.first() {
        Some(Value::Array(array)) => !array.is_scalar(),
        other => matches!(other, Some(Value::Pending(_))),
    };
    (has_array || has_keyword("axis")) && !picks_an_item()
}

macro_rules! widened {
    ($($name:literal)*) => {
        pub(in crate::library) static BUILTINS: [Builtin; 6] = [$(
            Builtin::forwarding(
                concat!("widened.", $name, "(*args, **kwargs)"),
                concat!(
                    " `np.", $name, "` if the first argument is an array or there is an `axis=`, ",
                    "and else Python's `", $name, "`.\n",
                ),
                |args| {
                    static BOTH: OnceLock<[Option<&Builtin>; 2]> = OnceLock::new();
                    let find_both = || [TOP, "numpy"].map(|namespace| native_function(namespace, $name));
                    let [pythons, numpys] = *BOTH.get_or_init(find_both);
                    if is_for_numpy($name, args) { numpys } else { pythons }
                },
            )
        ),*];
    };
}

widened!("sum" "min" "max" "any" "all" "round");
