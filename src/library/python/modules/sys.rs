//! The `sys` module.

use std::cell::RefCell;

use crate::library::import::search_path;
use crate::library::prelude::*;
use crate::library::python::file;

static FLOAT_INFO: Type = Type::named_tuple(
    "sys.float_info",
    &["max", "max_exp", "max_10_exp", "min", "min_exp", "min_10_exp", "dig", "mant_dig", "epsilon", "radix", "rounds"],
);

#[derive(Default)]
struct Arguments(RefCell<Vec<String>>);

/// Sets what `sys.argv` starts as.
#[cfg(feature = "cli")]
pub fn set_arguments(vm: &Vm, arguments: Vec<String>) {
    vm.state::<Arguments>().0.replace(arguments);
}

builtins!(
    /// The script's name and its command-line arguments.
    #[signature("sys.argv")]
    #[effects(Outside)]
    fn argv(vm: &Vm) -> Result<Vec<String>> {
        Ok(vm.state::<Arguments>().0.borrow().clone())
    }

    /// The folders in which `import` looks for files.
    #[signature("sys.path")]
    fn path(vm: &Vm) -> Result<Value> {
        search_path(vm).map(Value::List)
    }

    /// Standard input, as a text file.
    #[signature("sys.stdin")]
    #[effects(Outside)]
    fn stdin(vm: &Vm) -> Result<Value> {
        file::standard(vm, "<stdin>", None)
    }

    /// Standard output, as a text file. `print` writes to whatever is assigned here.
    #[signature("sys.stdout")]
    #[effects(Outside)]
    fn stdout(vm: &Vm) -> Result<Value> {
        file::standard(vm, "<stdout>", Some(Stream::Output))
    }

    /// Standard error, as a text file.
    #[signature("sys.stderr")]
    #[effects(Outside)]
    fn stderr(vm: &Vm) -> Result<Value> {
        file::standard(vm, "<stderr>", Some(Stream::Error))
    }

    /// Ends the script by raising `SystemExit`. An integer is the exit status, and a string an error message.
    #[signature("sys.exit(code=None)")]
    #[also("exit", "quit")]
    fn exit(vm: &Vm, code: Option<&Value>) -> Result<()> {
        Err(Error::with_args(vm, &types::SYSTEM_EXIT, code.cloned().as_slice()))
    }

    /// The largest size or index.
    #[signature("sys.maxsize")]
    fn maxsize(_vm: &Vm) -> Result<isize> {
        Ok(isize::MAX)
    }

    /// The order of the bytes of the machine's numbers: `'little'` or `'big'`.
    #[signature("sys.byteorder")]
    fn byteorder(_vm: &Vm) -> Result<&'static str> {
        Ok(if cfg!(target_endian = "big") { "big" } else { "little" })
    }

    /// The limits of `float`.
    ///
    /// >>> import sys; sys.float_info.epsilon
    /// 2.220446049250313e-16
    #[signature("sys.float_info")]
    fn float_info(vm: &Vm) -> Result<Value> {
        const TO_NEAREST: i64 = 1;
        let float = Value::float;
        let int = Value::Int;
        let largest = [float(f64::MAX), int(f64::MAX_EXP.into()), int(f64::MAX_10_EXP.into())];
        let smallest = [float(f64::MIN_POSITIVE), int(f64::MIN_EXP.into()), int(f64::MIN_10_EXP.into())];
        let digits = [int(f64::DIGITS.into()), int(f64::MANTISSA_DIGITS.into()), float(f64::EPSILON)];
        let rounding = [int(f64::RADIX.into()), int(TO_NEAREST)];
        vm.named_tuple(&FLOAT_INFO, [&largest[..], &smallest, &digits, &rounding].concat())
    }

    /// How deeply calls may nest.
    #[signature("sys.getrecursionlimit()")]
    #[effects(ReadsOptions)]
    fn getrecursionlimit(vm: &Vm) -> Result<usize> {
        Ok(vm.recursion_limit.get())
    }

    /// Sets how deeply calls may nest. A call that finds the stack full is a `RecursionError` under any limit.
    #[signature("sys.setrecursionlimit(limit, /)")]
    #[effects(SetsOptions)]
    fn setrecursionlimit(vm: &Vm, limit: isize) -> Result<()> {
        ensure!(limit >= 1, Value, "the recursion limit must be at least 1");
        vm.recursion_limit.set(limit as usize);
        Ok(())
    }
);
