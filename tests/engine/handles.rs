//! Handles to a script's values, callbacks, and errors that pass through the host.

use std::thread;
use std::time::Duration;

use arrlang::ndarray::{Array2, ArrayViewMut1};
use arrlang::{Context, Engine, ErrorKind, Handle, Raise, Result, Script};

use crate::{engine_with, kind_of};

/// `apply(f)` passes an error on, `attempt(f)` drops it, and `flatten(f)` makes a `RuntimeError` of it.
fn with_callers(mut engine: Engine) -> Engine {
    engine
        .register_fn("apply", |context: Context, f: Handle| context.call_handle::<Handle>(&f, ()).map_err(Raise::from));
    engine.register_fn("attempt", |f: Handle, context: Context| context.call_handle::<()>(&f, ()).is_ok());
    engine.register_fn("flatten", |context: Context, f: Handle| context.call_handle::<()>(&f, ()));
    engine
}

#[test]
fn a_handle_is_its_value_in_its_own_engine() -> Result<()> {
    let mut engine = engine_with("log = []");
    let (log, again, other): (Handle, Handle, Handle) = engine.eval("log, log, []")?;
    assert!(log == again && log != other);
    engine.eval::<()>("del log")?;
    drop(again);
    engine.trim();
    engine.call_method::<()>(&log, "append", (&log,))?;
    engine.set("back", &log)?;
    assert!(engine.eval::<bool>("back[0] is back")?);
    assert_eq!(engine.call_method::<()>(&log, "push", ()).unwrap_err().kind(), ErrorKind::Attribute);

    let mut foreign = Engine::new();
    assert_eq!(foreign.call_method::<()>(&log, "clear", ()).unwrap_err().kind(), ErrorKind::Value);
    assert_ne!(foreign.eval::<Handle>("abs")?, engine.eval::<Handle>("abs")?);
    thread::spawn(move || drop(engine)).join().unwrap();
    assert_eq!(foreign.set("x", log).unwrap_err().kind(), ErrorKind::Value);
    Ok(())
}

#[test]
fn a_dropped_handle_lets_go_without_a_trim() -> Result<()> {
    let mut engine = Engine::builder().max_memory(200_000).build();
    engine.register_fn("ignore", |_: Handle| ());
    engine.eval::<()>("for _ in range(20): ignore(empty(10_000))")?;
    for _ in 0..20 {
        let array: Handle = engine.eval("empty(15_000)")?;
        thread::spawn(move || drop(array)).join().unwrap();
    }
    Ok(())
}

#[test]
fn an_exception_passes_through_the_host_as_itself() -> Result<()> {
    let mut engine = with_callers(Engine::new());
    let source = "class Mine(KeyError): pass\nmine = Mine(1)\ndef fail():\n    raise mine\n\
                  try: apply(fail)\nexcept Mine as error: is_same = error is mine\napply(fail)";
    let error = engine.run(&Script::compile("pass.arr", source)?).unwrap_err();
    assert!(engine.get::<bool>("is_same")?);
    assert_eq!((error.kind(), error.class_name(), error.message()), (ErrorKind::Key, "Mine", "1"));
    assert_eq!(Vec::from_iter(error.frames().iter().map(|frame| frame.line)), [4, 7]);
    assert_eq!(engine.eval::<()>("apply(lambda: exit(3))").unwrap_err().exit_status(), Some(3));
    assert_eq!(engine.eval::<()>("flatten(fail)").unwrap_err().to_string(), "RuntimeError: Mine: 1");
    assert!(!engine.eval::<bool>("attempt(lambda: apply(lambda: apply(int)))")?);
    Ok(())
}

#[test]
fn the_host_picks_the_exception() -> Result<()> {
    use ErrorKind::*;
    let mut engine = Engine::new();
    for kind in [Syntax, Name, Type, Key, Arithmetic, Memory, Permission, Io, Exit, Exception, Timeout, MemoryLimit] {
        engine.register_fn("fail", move || Err::<(), _>(Raise::new(kind, "no")));
        let error = engine.eval::<()>("fail()").unwrap_err();
        assert_eq!((error.kind(), error.message(), error.line()), (kind, "no", Some(1)));
        let is_caught = engine.eval::<()>("try: fail()\nexcept BaseException: pass").is_ok();
        assert_eq!(is_caught, !matches!(kind, Timeout | MemoryLimit));
    }
    let mut inner = Engine::new();
    engine.register_fn("ask", move |code: &str| inner.eval::<()>(code).map_err(Raise::from));
    engine.eval::<()>("try: ask('1 / 0')\nexcept ZeroDivisionError: pass")
}

#[test]
fn a_limit_in_a_callback_ends_the_call_whatever_the_host_does() -> Result<()> {
    let mut engine = with_callers(Engine::builder().max_steps(300).build());
    engine.register_fn("insist", |context: Context, f: Handle| while context.call_handle::<()>(&f, ()).is_ok() {});
    engine.eval::<()>("went_on = False\ndef spin():\n    while True: pass")?;
    for call in ["apply(spin)", "attempt(spin)", "flatten(spin)", "insist(int)"] {
        let code = format!("try: {call}\nexcept BaseException: went_on = True\nwent_on = True");
        assert_eq!(kind_of(&mut engine, &code), ErrorKind::StepLimit, "{call}");
        assert_eq!((engine.get::<bool>("went_on")?, engine.usage().steps), (false, 300), "{call}");
    }
    Ok(())
}

#[test]
fn a_loan_to_a_callback_leaves_the_deadline_alone() {
    let mut engine = Engine::builder().timeout(Duration::from_millis(50)).build();
    engine.register_fn("lend", |context: Context, f: Handle| context.call_handle::<()>(&f, (&[1.0][..],)));
    assert_eq!(kind_of(&mut engine, "lend(sum)\nwhile True: pass"), ErrorKind::Timeout);
}

#[test]
fn a_callback_cannot_reach_what_the_host_is_borrowing() -> Result<()> {
    let mut engine = Engine::builder().jit_at_once().build();
    engine.register_fn("reading", |context: Context, x: &[f64], f: Handle| {
        let before = x[0];
        (context.call_handle::<()>(&f, ()).is_ok(), x[0] == before)
    });
    engine.register_fn("writing", |context: Context, mut x: ArrayViewMut1<f64>, f: Handle| {
        let outcome = context.call_handle::<()>(&f, ());
        x[0] += 1.0;
        outcome.is_ok()
    });
    engine.register_fn("relend", |context: Context, x: &mut [f64], f: Handle| context.call_handle::<()>(&f, (x,)));
    engine.eval::<()>(
        "a = zeros(4)\ndef bump():\n    for _ in range(5): a[0] += 1\n\
         def peek():\n    for _ in range(5): a[0]\nfor _ in range(3): bump(), peek()",
    )?;
    assert_eq!(engine.eval::<(bool, bool)>("bump(); reading(a, bump)")?, (false, true));
    assert_eq!(engine.eval::<(bool, bool)>("reading(a, peek)")?, (true, true));
    assert!(!engine.eval::<bool>("peek(); writing(a, peek) or writing(a, lambda: a.resize(99))")?);
    assert_eq!(engine.eval::<f64>("relend(a, lambda x: x.fill(7)); a.sum()")?, 28.0);

    // Nor can it make a view of the gaps in a loan meanwhile.
    engine.eval::<()>("def use(x): return writing(x, lambda: lib.stride_tricks.as_strided(x, (3,), (8,)))")?;
    assert!(!engine.call::<bool>("use", (Array2::<f64>::zeros((3, 2)).column_mut(0),))?);
    Ok(())
}

#[test]
#[cfg_attr(miri, ignore = "slow")]
fn a_deep_error_has_its_first_and_last_frames() {
    let code = "import sys; sys.setrecursionlimit(5000)\ndef down(n): return down(n - 1) if n else 1 / 0\ndown(3000)";
    let error = Engine::new().eval::<()>(code).unwrap_err();
    let [first, .., last] = error.frames() else { panic!("{error:?}") };
    assert_eq!((error.frames().len(), first.column, last.line, &last.function), (1000, 43, 3, &None));
}
