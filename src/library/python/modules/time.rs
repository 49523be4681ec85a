//! The `time` module.

use std::time::Duration;

use crate::library::prelude::*;
use crate::platform::clock::{self, Moment, since_epoch, steady};

/// A sleep wakes this often to see whether the script should stop.
const NAP: Duration = Duration::from_millis(20);

fn on_processor() -> Result<Duration> {
    clock::process_time().map_err(|error| Error::io(&error, "<process clock>"))
}

builtins!(
    /// The seconds since the start of 1970, in UTC.
    #[signature("time.time()")]
    #[effects(Outside)]
    fn time(_vm: &Vm) -> Result<f64> {
        Ok(since_epoch().as_secs_f64())
    }

    /// As `time`, in whole nanoseconds.
    #[signature("time.time_ns()")]
    #[effects(Outside)]
    fn time_ns(_vm: &Vm) -> Result<i128> {
        Ok(since_epoch().as_nanos() as i128)
    }

    /// Seconds on a clock that never goes back. Only differences mean anything.
    #[signature("time.perf_counter()")]
    #[also("time.monotonic")]
    #[effects(Outside)]
    fn perf_counter(_vm: &Vm) -> Result<f64> {
        Ok(steady().as_secs_f64())
    }

    /// As `perf_counter`, in whole nanoseconds.
    #[signature("time.perf_counter_ns()")]
    #[also("time.monotonic_ns")]
    #[effects(Outside)]
    fn perf_counter_ns(_vm: &Vm) -> Result<i128> {
        Ok(steady().as_nanos() as i128)
    }

    /// The seconds of processor time that the process has used, in all its threads.
    #[signature("time.process_time()")]
    #[effects(Outside)]
    fn process_time(_vm: &Vm) -> Result<f64> {
        Ok(on_processor()?.as_secs_f64())
    }

    /// As `process_time`, in whole nanoseconds.
    #[signature("time.process_time_ns()")]
    #[effects(Outside)]
    fn process_time_ns(_vm: &Vm) -> Result<i128> {
        Ok(on_processor()?.as_nanos() as i128)
    }

    /// Waits for at least this many seconds.
    #[signature("time.sleep(seconds, /)")]
    #[effects(Outside)]
    fn sleep(vm: &Vm, seconds: f64) -> Result<()> {
        ensure!(seconds >= 0.0, Value, "sleep() needs a length that is not negative");
        let length = Duration::try_from_secs_f64(seconds).map_err(|_| fault!(Overflow, "this sleep is too long"))?;
        let start = Moment::now();
        while let Some(left) = length.checked_sub(start.elapsed()) {
            vm.budget.poll()?;
            clock::sleep(left.min(NAP));
        }
        Ok(())
    }
);
