//! The Rust API, as a host uses it.

use std::collections::HashMap;

use arrlang::ndarray::{Array1, Array2, ArrayD, array};
use arrlang::num_complex::Complex64;
use arrlang::{Engine, ErrorKind, FromValue, Result};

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
fn a_new_engine_reaches_no_file() -> Result<()> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("secret.py"), "value = 7").unwrap();
    let mut engine = Engine::new();
    engine.set("folder", folder.path().to_str())?;
    for code in ["open(folder + '/secret.py')", "open(folder + '/new.txt', 'w')"] {
        assert_eq!(engine.eval::<()>(code).unwrap_err().kind(), ErrorKind::Permission, "{code}");
    }
    assert_eq!(
        engine.eval::<()>("import sys; sys.path.append(folder); import secret").unwrap_err().kind(),
        ErrorKind::Import
    );
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 1);
    Ok(())
}

#[test]
fn limits_stop_the_script_and_spare_the_engine() -> Result<()> {
    let mut engine = Engine::builder().max_memory(16 << 20).max_steps(50_000).build();
    let mut reached = Vec::new();
    for _ in 0..2 {
        assert_eq!(engine.eval::<()>("n = 0\nwhile True: n += 1").unwrap_err().kind(), ErrorKind::StepLimit);
        reached.push(engine.get::<i64>("n")?);
        assert_eq!(engine.eval::<()>("ones(10**7)").unwrap_err().kind(), ErrorKind::MemoryLimit);
        assert_eq!(engine.eval::<i64>("len(ones(1_500_000)) + len([0] * 700_000)")?, 2_200_000);
    }
    assert!(reached[0] > 0 && reached[0] == reached[1]);
    let mut hurried = Engine::builder().timeout(std::time::Duration::from_millis(50)).build();
    assert_eq!(hurried.eval::<()>("broadcast_to(1.0, (10**6, 10**6)).sum()").unwrap_err().kind(), ErrorKind::Timeout);
    Ok(())
}

#[test]
fn engines_share_no_state() -> Result<()> {
    let (mut first, mut second) = (Engine::new(), Engine::new());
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
fn depth_does_not_depend_on_the_hosts_stack() {
    let work = || {
        let mut engine = Engine::new();
        assert_eq!(engine.eval::<i64>("def depth(n): return n and 1 + depth(n - 1)\ndepth(900)").unwrap(), 900);
        assert_eq!(engine.eval::<()>("depth(-1)").unwrap_err().kind(), ErrorKind::Recursion);
        assert_eq!(engine.eval::<()>(&"-".repeat(100_000)).unwrap_err().kind(), ErrorKind::Syntax);
        engine.eval::<()>("nest = []\nfor _ in range(100_000): nest = [nest]").unwrap();
    };
    std::thread::Builder::new().stack_size(256 << 10).spawn(work).unwrap().join().unwrap();
}
