//! What `vmap`, in `stdlib/builtins/`, is built on.

use crate::library::prelude::*;
use crate::ops::array as np;
use crate::ops::batch::{self, Rehearsed, Replayed, Script};

static SCRIPT: Type = Type::new("script");

builtins!(
    /// Calls `function` with a list of copies of one example's `inputs`. Gives the values that it returns, a script
    /// for `replay` or `None`, how many examples that should get at a time, and whether it was a long loop on scalars.
    #[signature("numpy._batch.rehearse(function, inputs, follows_scalar_loops)")]
    fn rehearse(vm: &Vm, function: &Value, inputs: &Value, follows_scalar_loops: bool) -> Result<Value> {
        let run = |copies| vm.collect(&vm.call(function, &[vm.list(copies)?])?);
        let Rehearsed { results, script, is_scalar_loop } =
            batch::rehearse(vm, &vm.collect(inputs)?, follows_scalar_loops, run)?;
        let most = script.as_ref().map_or(0, |script| script.most_examples(vm));
        let script = script.map_or(Ok(Value::None), |script| vm.object(&SCRIPT, script))?;
        vm.tuple([vm.list(results)?, script, Value::Int(most as i64), is_scalar_loop.into()])
    }

    /// Runs a script on the examples along the first axis of `stacks`. Gives a list of the results, with `None` for
    /// one that is the rehearsal's in all. Or it gives a mask of the only examples that may be able to follow the
    /// script, or `None` if a step fails.
    #[signature("numpy._batch.replay(script, stacks)")]
    fn replay(vm: &Vm, script: This<Script>, stacks: &Value) -> Result<Value> {
        let stacks =
            vm.collect(stacks)?.iter().map(|stack| np::to_array(vm, stack, None)).collect::<Result<Vec<_>>>()?;
        match script.0.replay(vm, &stacks)? {
            Replayed::Done(results) => vm.list_of(results.into_iter().map(|own| own.map_or(Value::None, Value::Array))),
            Replayed::Parted(agrees) => Ok(Value::Array(agrees)),
            Replayed::Failed => Ok(Value::None),
        }
    }
);
