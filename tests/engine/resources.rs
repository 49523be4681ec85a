//! An engine that lives long: limits that change, what it uses, and what it gives back.

use std::thread;

use arrlang::{Engine, ErrorKind, Handle, Result, Script};

use crate::{engine_with, kind_of};

const MB: usize = 1 << 20;

#[test]
fn the_memory_limit_moves_both_ways() -> Result<()> {
    let mut engine = Engine::builder().max_memory(MB).build();
    engine.set_max_memory(None);
    engine.eval::<()>("x = ones(10**6)")?;
    engine.set_max_memory(Some(MB));
    assert_eq!(kind_of(&mut engine, "y = [1]"), ErrorKind::MemoryLimit);
    engine.register_fn("one", || 1);
    engine.eval::<()>("del x")?;
    assert_eq!(engine.eval::<Vec<i64>>("[one()]")?, [1]);
    Ok(())
}

#[test]
fn the_steps_that_are_reported_are_just_enough() -> Result<()> {
    for is_native in [false, true] {
        let mut engine = Engine::builder().jit(is_native).jit_at_once().build();
        engine.eval::<()>("def work(n): return sum(i for i in range(n)) + len([0 for _ in range(n)])")?;
        engine.call::<()>("work", (1000,))?;
        engine.set("x", 1)?;
        let steps = engine.usage().steps;
        engine.set_max_steps(Some(steps));
        engine.call::<()>("work", (1000,))?;
        engine.set_max_steps(Some(steps - 1));
        assert_eq!(engine.call::<()>("work", (1000,)).unwrap_err().kind(), ErrorKind::StepLimit);
        assert_eq!(engine.usage().steps, steps - 1);
    }
    Ok(())
}

#[test]
fn a_cancel_stops_every_call_and_loses_nothing() -> Result<()> {
    let mut engine = engine_with("def keep(x):\n    global kept\n    kept = x\n    cancel()\n    while True: pass");
    let handle = engine.interrupt_handle();
    let own = handle.clone();
    engine.register_fn("cancel", move || own.cancel());
    assert_eq!(engine.call::<()>("keep", (&[1.0; 50_000][..],)).unwrap_err().kind(), ErrorKind::Interrupted);
    handle.interrupt();
    let errors = [engine.set("kept", 0), engine.eval("del kept"), engine.reload("math")].map(Result::unwrap_err);
    assert_eq!(errors.map(|error| error.kind()), [ErrorKind::Interrupted; 3]);
    assert_eq!(engine.check(&Script::compile("a.arr", "1")?)[0].kind(), ErrorKind::Interrupted);
    engine.trim();
    handle.reset();
    assert_eq!(engine.eval::<f64>("kept.sum()")?, 50_000.0);
    Ok(())
}

#[test]
fn an_idle_engine_keeps_few_spare_buffers() -> Result<()> {
    let mut engine = engine_with("len([empty(2 * 10**6) for _ in range(20)])");
    let usage = engine.usage();
    assert!(usage.peak_memory > 300 * MB && usage.memory < 40 * MB, "{usage:?}");
    engine.trim();
    assert!(engine.usage().memory < MB / 8);
    Ok(())
}

#[test]
fn cycles_can_wait_for_a_trim_or_the_limit() -> Result<()> {
    const TIE: &str = "for _ in range(40): knot = ['x' * 10**6]; knot.append(knot)";
    let left_by = |mut engine: Engine| engine.eval::<()>(TIE).map(|()| (engine.usage().memory / 1_000_000, engine));
    assert!(left_by(Engine::new())?.0 < 10);
    assert!(left_by(Engine::builder().collect_only_on_trim().max_memory(16 * MB).build())?.0 < 16);
    let (left, mut engine) = left_by(Engine::builder().collect_only_on_trim().build())?;
    assert_eq!(left, 40);
    engine.trim();
    assert_eq!(engine.usage().memory / 1_000_000, 1);
    Ok(())
}

#[test]
fn what_each_request_leaves_behind_does_not_add_up() -> Result<()> {
    const CODE: &str = "import math\nclass A:\n    def f(self): return g(math.pi)\ndef g(x): yield x, A, table\n\
                        table = ones(100)\nrunning = A().f()\nnext(running)\n\
                        if __name__ == 'circular':\n    import circular\n    (f := lambda: circular.table)()\n";
    let find = |name: &str| Script::compile(name, &format!("{CODE}assert __name__ == 'good'")).map(Some);
    let requests: [fn(&mut Engine, usize) -> Result<()>; 8] = [
        |engine, n| engine.eval::<Vec<Handle>>(&format!("[0] * {}", n % 2 * n)).map(drop),
        |engine, _| engine.eval("try: import circular\nexcept AssertionError: pass"),
        |engine, n| engine.eval(&format!("try: import bad_{n}\nexcept AssertionError: pass")),
        |engine, _| engine.reload("good"),
        |engine, n| engine.eval(&format!("x_{n} = 1; del x_{n}")),
        |engine, n| engine.eval(&format!("def f_{n}(): pass\nhasattr(f_{n}, 'a_{n}') and f_{n}.b_{n}\ndel f_{n}")),
        |engine, _| engine.eval("import dataclasses\n@dataclasses.dataclass\nclass P:\n    x: int\nP(1)"),
        |engine, n| engine.define("app.f(x=[])", "", move |_: ()| n),
    ];
    for (number, request) in requests.iter().enumerate() {
        // Native code would add to it for a while, as the library's functions become hot.
        let mut engine = Engine::builder().jit(false).on_import(find).max_memory(2 * MB).build();
        let mut after = |requests: std::ops::Range<usize>| -> Result<usize> {
            requests.into_iter().try_for_each(|n| request(&mut engine, n))?;
            engine.trim();
            Ok(engine.usage().memory)
        };
        let (early, late) = (after(0..100)?, after(100..1000)?);
        assert!(late < early + 4000, "request {number} went from {early} to {late}");
    }
    Ok(())
}

#[test]
fn warnings_that_all_differ_do_not_fill_an_engine() -> Result<()> {
    let mut engine = Engine::builder().max_memory(MB).on_print(|_| ()).build();
    engine.eval("import warnings\nfor i in range(10_000): warnings.warn(f'order {i} is odd')")
}

#[test]
fn a_small_stack_can_drop_deep_code() -> Result<()> {
    let sum = ["x"; 990].join(" + ");
    let script = Script::compile("deep.arr", &format!("x = 1\ndef f(): return {sum}\nf()"))?;
    let for_import = script.clone();
    let mut engine = Engine::builder().on_import(move |_| Ok(Some(for_import.clone()))).build();
    engine.run(&script)?;
    engine.eval::<()>("import deep")?;
    let work = move || {
        drop(script);
        engine.register_fn("f", || ());
        drop(engine);
    };
    thread::Builder::new().stack_size(32 << 10).spawn(work).unwrap().join().unwrap();
    Ok(())
}
