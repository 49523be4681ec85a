//! A pool of workers that runs untrusted scripts, each in a new engine under limits.
//!
//!     cargo run --example workers

use std::sync::{Mutex, mpsc};
use std::thread;
use std::time::Duration;

use arrlang::{Engine, Result, Script};

const WORKERS: usize = 3;
const JOBS: [&str; 7] = [
    "rms(sin(linspace(0, 2 * pi, 100_000)))",
    "linalg.eigvalsh(diag([3.0, 1.0, 2.0]))[-1]",
    "while True: pass",
    "ones((100_000, 100_000)).sum()",
    "float(open('Cargo.toml').read())",
    "def down(n): return down(n + 1)\ndown(0)",
    "ones(3) @ ones(4)",
];

fn run(prelude: &Script, job: &str) -> Result<f64> {
    // The pool supplies the parallelism, so each engine gets one thread. What a job prints is dropped.
    let limits = Engine::builder().max_memory(64 << 20).timeout(Duration::from_millis(500));
    let mut engine = limits.threads(1).on_print(|_| ()).build();
    engine.run(prelude)?;
    engine.eval(job)
}

fn main() -> Result<()> {
    let prelude = Script::compile("prelude.arr", "def rms(x):\n    return sqrt(mean(x * x))")?;
    let queue = Mutex::new(JOBS.into_iter().enumerate());
    let next_job = || queue.lock().ok()?.next();
    let (sender, results) = mpsc::channel();
    thread::scope(|scope| {
        for _ in 0..WORKERS {
            scope
                .spawn(|| std::iter::from_fn(next_job).try_for_each(|(id, job)| sender.send((id, run(&prelude, job)))));
        }
        for (id, result) in results.iter().take(JOBS.len()) {
            match result {
                Ok(value) => println!("job {id}: {value:.4}"),
                Err(error) => println!("job {id} failed with {:?}: {error}", error.kind()),
            }
        }
    });
    Ok(())
}
