//! `print` and `input`.

use super::file::TextFile;
use crate::library::import::import;
use crate::library::prelude::*;

/// What `sys` holds under this name now, since a script can replace it.
fn standard_stream(vm: &Vm, name: &str) -> Result<Value> {
    let sys = import(vm, "sys", Importer::Library)?;
    Ok(sys.get(vm, name)?.ok_or_else(|| fault!(Runtime, "sys.{name} is missing"))?)
}

fn call_method(vm: &Vm, file: &Value, name: &str, args: &[Value]) -> Result<Value> {
    vm.call(&ops::get_attribute(vm, file, &vm.intern(name)?)?, args)
}

fn write(vm: &Vm, file: &Value, text: &str) -> Result<()> {
    match file.downcast::<TextFile>() {
        Some(file) => file.write(vm, text),
        None => call_method(vm, file, "write", &[vm.str(text)?]).map(drop),
    }
}

builtins!(
    /// Writes the values as text, with `sep` between them and `end` after them.
    ///
    /// >>> print(1, 'a', sep='-')
    /// 1-a
    #[signature("print(*values, sep=None, end=None, file=None, flush=False)")]
    #[effects(Outside)]
    fn print(vm: &Vm, sep: Option<&str>, end: Option<&str>, file: &Value, flush: bool, values: Rest) -> Result<()> {
        let file = if file.is_none() { standard_stream(vm, "stdout")? } else { file.clone() };
        // As in Python, nothing is printed while `sys.stdout` is `None`.
        if file.is_none() {
            return Ok(());
        }
        for (number, value) in values.0.iter().enumerate() {
            if number > 0 {
                vm.budget.poll()?;
                write(vm, &file, sep.unwrap_or(" "))?;
            }
            write(vm, &file, &ops::str(vm, value)?)?;
        }
        write(vm, &file, end.unwrap_or("\n"))?;
        if flush {
            call_method(vm, &file, "flush", &[])?;
        }
        Ok(())
    }

    /// Shows the prompt, and reads one line of standard input without its line end.
    #[signature("input(prompt='', /)")]
    #[effects(Outside)]
    fn input(vm: &Vm, prompt: &Value) -> Result<Value> {
        write(vm, &standard_stream(vm, "stdout")?, &ops::str(vm, prompt)?)?;
        vm.flush(Stream::Output)?;
        let line = call_method(vm, &standard_stream(vm, "stdin")?, "readline", &[])?;
        match <&str>::from_arg(vm, &line)? {
            "" => Err(Error::new(&types::EOF_ERROR, "EOF when reading a line")),
            line => vm.str(line.strip_suffix('\n').unwrap_or(line)),
        }
    }
);
