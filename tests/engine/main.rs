//! The Rust API, as a host uses it.

mod checking;
mod data;
mod files;
mod functions;
mod handles;
mod imports;
mod limits;
mod objects;
mod resources;
#[cfg(feature = "serde")]
mod serde_types;
mod views;

use std::collections::HashMap;

use arrlang::ndarray::{Array1, Array2, ArrayD, array};
use arrlang::num_complex::Complex64;
use arrlang::{Engine, ErrorKind, FromValue, Result, Script};

fn engine_with(code: &str) -> Engine {
    let mut engine = Engine::new();
    engine.eval::<()>(code).unwrap();
    engine
}

fn kind_of(engine: &mut Engine, code: &str) -> ErrorKind {
    engine.eval::<()>(code).expect_err(code).kind()
}

fn refusal<T: FromValue>(code: &str) -> Option<ErrorKind> {
    Engine::new().eval::<T>(code).err().map(|error| error.kind())
}

#[test]
fn data_goes_in_and_comes_out() -> Result<()> {
    let mut engine = Engine::new();
    engine.set("grid", array![[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]].reversed_axes())?;
    engine.set("options", HashMap::from([("scale", Some(2)), ("offset", None)]))?;
    engine.set("pairs", vec![("a", true), ("b", false)])?;
    assert_eq!(
        engine.eval::<Array1<f64>>("totals = grid.sum(axis=1)\ntotals * options['scale']")?,
        array![10.0, 14.0, 18.0]
    );
    assert_eq!(engine.eval::<Array2<u8>>("grid[::-2]")?, array![[3, 6], [1, 4]]);
    assert_eq!(engine.eval::<ArrayD<bool>>("grid > 3")?.shape(), [3, 2]);
    assert_eq!(engine.get::<Vec<f64>>("totals")?, [5.0, 7.0, 9.0]);
    assert_eq!(
        engine.eval::<(Vec<String>, Option<i64>)>("list(options), options['offset']")?,
        (vec!["offset".into(), "scale".into()], None)
    );
    assert_eq!(
        engine.eval::<HashMap<String, bool>>("dict(pairs)")?,
        HashMap::from([("a".into(), true), ("b".into(), false)])
    );
    assert_eq!(
        engine.eval::<(Complex64, f64, u64)>("sqrt(-4 + 0j), 2**70, 2**64 - 1")?,
        (Complex64::new(0.0, 2.0), 2f64.powi(70), u64::MAX)
    );
    assert!(engine.eval::<f32>("nan")?.is_nan());
    Ok(())
}

#[test]
fn a_conversion_that_would_lose_data_is_an_error() {
    let refusals = [
        refusal::<i64>("2.5"),
        refusal::<i64>("nan"),
        refusal::<u8>("256"),
        refusal::<u64>("-1"),
        refusal::<f64>("2**53 + 1"),
        refusal::<f64>("2**70 + 1"),
        refusal::<f64>("1j"),
        refusal::<f32>("0.1"),
        refusal::<f32>("1e300"),
        refusal::<bool>("1"),
        refusal::<f64>("ones(1)"),
        refusal::<f64>("'1'"),
        refusal::<Array1<i32>>("array([1, 2**40])"),
        refusal::<Array2<f64>>("ones(3)"),
        refusal::<(i64, i64)>("1, 2, 3"),
        refusal::<Vec<String>>("'abc'"),
    ];
    assert_eq!(refusals, [Some(ErrorKind::Type); 16]);
}

#[test]
fn an_error_has_a_kind_and_a_place_and_spares_the_engine() -> Result<()> {
    let mut engine = Engine::new();
    let error = engine.eval::<()>("kept = 1\ntotal = ones(3) + ones(4)").unwrap_err();
    assert_eq!((error.kind(), error.line(), error.column()), (ErrorKind::Value, Some(2), Some(9)));
    assert!(error.to_string().starts_with("ValueError: ") && error.to_string().contains("(3,) (4,)"), "{error}");
    assert_eq!(engine.get::<i64>("total").unwrap_err().kind(), ErrorKind::Name);
    assert_eq!(engine.eval::<()>("exit(3)").unwrap_err().kind(), ErrorKind::Exit);
    assert_eq!(engine.get::<i64>("kept")?, 1);
    let _: Box<dyn std::error::Error + Send + Sync> = error.into();
    Ok(())
}

#[test]
fn engines_share_no_state() -> Result<()> {
    let mut first = Engine::new();
    let mut second = Engine::new();
    first.eval::<()>("set_printoptions(precision=2); np.pi = 3")?;
    assert_eq!(second.eval::<String>("str(array([np.pi]))")?, "[3.14159265]");
    Ok(())
}

#[test]
fn importing_numpy_ends_the_widening_and_keeps_the_names() -> Result<()> {
    let mut engine = Engine::new();
    assert_eq!(engine.eval::<f64>("sum(eye(2))")?, 2.0);
    engine.eval::<()>("import numpy")?;
    assert_eq!(engine.eval::<Vec<f64>>("sum(eye(2))")?, [1.0, 1.0]);
    Ok(())
}

#[test]
fn a_script_runs_in_many_engines_that_move_between_threads() -> Result<()> {
    let script = Script::compile("count.arr", "seen = []\ndef count(x):\n    seen.append(x)\n    return len(seen)")?;
    let workers = (0..3).map(|_| {
        let mut engine = Engine::new();
        let script = script.clone();
        std::thread::spawn(move || {
            engine.run(&script).and_then(|()| engine.call::<i64>("count", ("a",))).map(|_| engine)
        })
    });
    for worker in workers.collect::<Vec<_>>() {
        assert_eq!(worker.join().unwrap()?.call::<i64>("count", (None::<f64>,))?, 2);
    }
    let error = Script::compile("bad.arr", "x = 1\ny = (").unwrap_err();
    assert_eq!((error.kind(), error.file(), error.line()), (ErrorKind::Syntax, Some("bad.arr"), Some(2)));
    Ok(())
}

#[test]
fn the_host_supplies_modules_and_receives_output() -> Result<()> {
    let (sender, printed) = std::sync::mpsc::channel();
    let mut engine = Engine::builder()
        .module("plant.pump", "from . import units\ndef flow():\n    return reading() * units.litre")
        .module("plant.units", "litre = 1000\nprint('loaded')")
        .module("broken", "x = 1\nx = x.y")
        .on_print(move |text| sender.send(text.to_owned()).unwrap())
        .build();
    engine.register_fn("reading", || 2);
    assert_eq!(engine.eval::<i64>("import sys, plant.pump; print('é', file=sys.stderr); plant.pump.flow()")?, 2000);
    engine.register_fn("reading", || 3);
    assert_eq!(engine.eval::<i64>("plant.pump.flow()")?, 3000);
    assert_eq!(printed.try_iter().collect::<String>(), "loaded\né\n");
    let error = engine.eval::<()>("import broken").unwrap_err();
    assert_eq!((error.file(), error.line()), (Some("broken"), Some(2)));
    assert_eq!(engine.eval::<()>("import plant.valve").unwrap_err().kind(), ErrorKind::Import);
    Ok(())
}
