//! `print`.

use crate::library::prelude::*;

builtins! {
    /// Writes the values as text, with `sep` between them and `end` after them.
    ///
    /// >>> print(1, 'a', sep='-')
    /// 1-a
    "print(*values, sep=None, end=None, flush=False)"
    fn print(vm, sep: Option<&str>, end: Option<&str>, flush: bool, values: Rest) -> Result<()> {
        for (number, value) in values.0.iter().enumerate() {
            vm.write(Stream::Output, if number > 0 { sep.unwrap_or(" ") } else { "" })?;
            vm.write(Stream::Output, &ops::str(vm, value)?)?;
        }
        vm.write(Stream::Output, end.unwrap_or("\n"))?;
        if flush { vm.flush(Stream::Output) } else { Ok(()) }
    }

    /// The number of items in a container, or the size of an array's first axis.
    ///
    /// >>> len('abc')
    /// 3
    "len(container, /)"
    fn len(vm, container: &Value) -> Result<usize> {
        ops::len(vm, container)
    }
}
