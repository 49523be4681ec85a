//! The attributes and methods of exceptions.

use std::cell::RefCell;

use crate::library::prelude::*;

pub struct Exception<'a> {
    instance: &'a Instance,
    state: &'a RefCell<ExceptionState>,
}

from_arg! {
    Exception<'a>: |_, value| match value {
        Value::Instance(instance) if let Some(state) = instance.exception() => Ok(Exception { instance, state }),
        _ => expected("an exception", value),
    };
}

/// A cause or a context, which must be an exception or `None`.
fn link(vm: &Vm, value: &Value) -> Result<Value> {
    Option::<Exception>::from_arg(vm, value)?;
    Ok(value.clone())
}

/// The number, reason and file name of an `OSError`. One from the runtime has them in its message.
fn os_details(vm: &Vm, error: &Exception) -> Result<[Value; 3]> {
    fn split(message: &str) -> Option<(i64, &str, &str)> {
        let (number, rest) = message.strip_prefix("[Errno ")?.split_once("] ")?;
        let (reason, name) = rest.strip_suffix('\'')?.split_once(": '")?;
        Some((number.parse().ok()?, reason, name))
    }
    Ok(match &error.instance.args()[..] {
        [number, reason, rest @ ..] => [number.clone(), reason.clone(), rest.first().cloned().unwrap_or_default()],
        [Value::Str(message)] if let Some((number, reason, name)) = split(message) => {
            [Value::Int(number), vm.str(reason)?, vm.str(name)?]
        }
        _ => Default::default(),
    })
}

builtins!(
    /// Keeps the arguments as `args`.
    #[signature("BaseException.__init__(self, /, *args)")]
    fn init(vm: &Vm, exception: Exception, args: Rest) -> Result<()> {
        set_args(vm, exception, &vm.tuple(args.0)?)
    }

    /// The message: the only argument, or the tuple of several.
    ///
    /// >>> str(ValueError('too low'))
    /// 'too low'
    #[signature("BaseException.__str__(self, /)")]
    fn text(vm: &Vm, exception: Exception) -> Result<String> {
        ops::exception_text(vm, exception.instance)
    }

    /// The tuple of arguments that the exception was made with.
    #[signature("BaseException.args")]
    fn args(_vm: &Vm, exception: Exception) -> Result<Value> {
        Ok(exception.state.borrow().args.clone())
    }

    /// Replaces the arguments.
    #[signature("BaseException.args=(self, args, /)")]
    fn set_args(vm: &Vm, exception: Exception, args: &Value) -> Result<()> {
        let args = vm.tuple(vm.collect(args)?)?;
        exception.state.borrow_mut().args = args;
        Ok(())
    }

    /// The exception that followed `from` in the `raise`, or `None`.
    #[signature("BaseException.__cause__")]
    fn cause(_vm: &Vm, exception: Exception) -> Result<Value> {
        Ok(exception.state.borrow().cause.clone())
    }

    /// Replaces the cause.
    #[signature("BaseException.__cause__=(self, cause, /)")]
    fn set_cause(vm: &Vm, exception: Exception, cause: &Value) -> Result<()> {
        let cause = link(vm, cause)?;
        exception.state.borrow_mut().cause = cause;
        Ok(())
    }

    /// The exception that was being handled when this one was raised, or `None`.
    #[signature("BaseException.__context__")]
    fn context(_vm: &Vm, exception: Exception) -> Result<Value> {
        Ok(exception.state.borrow().context.clone())
    }

    /// Replaces the context.
    #[signature("BaseException.__context__=(self, context, /)")]
    fn set_context(vm: &Vm, exception: Exception, context: &Value) -> Result<()> {
        let context = link(vm, context)?;
        exception.state.borrow_mut().context = context;
        Ok(())
    }

    /// The status or message that was given to `exit`.
    #[signature("SystemExit.code")]
    fn code(vm: &Vm, exception: Exception) -> Result<Value> {
        if exception.instance.args().len() > 1 { args(vm, exception) } else { value(vm, exception) }
    }

    /// What the generator returned.
    #[signature("StopIteration.value")]
    fn value(_vm: &Vm, exception: Exception) -> Result<Value> {
        Ok(exception.instance.args().into_iter().next().unwrap_or_default())
    }

    /// The system's number for the error, or `None`.
    #[signature("OSError.errno")]
    fn errno(vm: &Vm, error: Exception) -> Result<Value> {
        os_details(vm, &error).map(|[number, ..]| number)
    }

    /// The system's words for the error, or `None`.
    #[signature("OSError.strerror")]
    fn strerror(vm: &Vm, error: Exception) -> Result<Value> {
        os_details(vm, &error).map(|[_, reason, _]| reason)
    }

    /// The file that the error is about, or `None`.
    #[signature("OSError.filename")]
    fn filename(vm: &Vm, error: Exception) -> Result<Value> {
        os_details(vm, &error).map(|[.., name]| name)
    }

    /// The message, with the number and the file if there are any.
    ///
    /// >>> str(OSError(5, 'failed', 'a.txt'))
    /// "[Errno 5] failed: 'a.txt'"
    #[signature("OSError.__str__(self, /)")]
    fn os_text(vm: &Vm, error: Exception) -> Result<String> {
        if error.instance.args().len() < 2 {
            return text(vm, error);
        }
        let [number, reason, name] = os_details(vm, &error)?;
        let name = if name.is_none() { String::new() } else { format!(": {}", ops::repr(vm, &name)?) };
        Ok(format!("[Errno {}] {}{name}", ops::str(vm, &number)?, ops::str(vm, &reason)?))
    }

    /// Another name for `OSError`.
    #[signature("IOError")]
    #[also("EnvironmentError")]
    fn io_error(_vm: &Vm) -> Result<Value> {
        Ok(Value::Type(&types::OS_ERROR))
    }
);
