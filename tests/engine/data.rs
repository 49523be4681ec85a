//! Data whose shape or dtype is known only at run time, and conversions that must be exact.

use std::collections::BTreeMap;

use arrlang::half::f16;
use arrlang::ndarray::{Array1, Array2, array};
use arrlang::num_complex::{Complex32, Complex64};
use arrlang::{AnyArray, AnyView, Data, Engine, ErrorKind, FromValue, Result};

use crate::{engine_with, refusal};

#[test]
fn data_comes_back_as_it_went() -> Result<()> {
    let mut engine = Engine::new();
    let numbers = vec![Data::Int(i128::MIN), Data::Float(-0.5), Data::Complex(Complex64::new(0.0, 1.0))];
    let data = Data::Dict(vec![
        (Data::Tuple(vec![Data::None, Data::Bool(true)]), Data::List(numbers)),
        (Data::Str("é".into()), Data::Array(array![[f16::ONE]].into())),
        (Data::Int(0), Data::Handle(engine.eval("{1}")?)),
    ]);
    engine.set("x", &data)?;
    let shown = format!("{{(None, True): [{}, -0.5, 1j], 'é': array([[1.]], dtype=float16), 0: {{1}}}}", i128::MIN);
    assert_eq!(engine.eval::<String>("repr(x)")?, shown);
    assert_eq!(engine.get::<Data>("x")?, data);
    let unhashable = Data::Dict(vec![(Data::List(vec![]), Data::None)]);
    assert_eq!(engine.set("x", unhashable).unwrap_err().kind(), ErrorKind::Type);
    Ok(())
}

#[test]
fn each_kind_of_value_has_its_form() -> Result<()> {
    let mut engine = engine_with("from collections import *");
    let pair = || vec![(Data::Str("a".into()), Data::Int(2))];
    for (code, data) in [
        ("True_", Data::Bool(true)),
        ("uint64(2**64 - 1)", Data::Int(u64::MAX.into())),
        ("int8(-3)", Data::Int(-3)),
        ("float32(0.5)", Data::Float(0.5)),
        ("complex64(2j)", Data::Complex(Complex64::new(0.0, 2.0))),
        ("array(7)", Data::Array(arrlang::ndarray::arr0(7_i64).into())),
        ("eye(2, dtype=bool)[::-1]", Data::Array(array![[false, true], [true, false]].into())),
        ("Counter('aa')", Data::Dict(pair())),
        ("OrderedDict(a=2)", Data::Dict(pair())),
        ("namedtuple('P', 'x')(1)", Data::Tuple(vec![Data::Int(1)])),
        ("a = []; [a, a]", Data::List(vec![Data::List(vec![]); 2])),
    ] {
        assert_eq!(engine.eval::<Data>(code)?, data, "{code}");
    }
    for code in ["2**127", "range(3)", "abs", "np", "float32"] {
        assert!(matches!(engine.eval(code)?, Data::Handle(_)), "{code}");
    }
    assert_eq!(engine.eval::<BTreeMap<String, u8>>("defaultdict(int, a=2)")?, BTreeMap::from([("a".into(), 2)]));
    assert_eq!(engine.eval::<(Vec<u8>, Vec<u8>)>("deque([1, 2]), {3}")?, (vec![1, 2], vec![3]));
    Ok(())
}

#[test]
#[cfg_attr(miri, ignore = "slow")]
fn data_that_is_endless_deep_or_vast_is_refused() -> Result<()> {
    let mut engine = Engine::builder().max_memory(32 << 20).build();
    for (code, kind) in [
        ("x = {}; x[0] = ([x],); x", ErrorKind::Value),
        ("x = []\nfor _ in range(100_000): x = [x]\nx", ErrorKind::Value),
        ("x = []\nfor _ in range(100): x = [x, x]\nx", ErrorKind::MemoryLimit),
        ("broadcast_to(0, (10**5, 10**5))", ErrorKind::MemoryLimit),
    ] {
        assert_eq!(engine.eval::<Data>(code).unwrap_err().kind(), kind, "{code}");
    }
    engine.set_max_memory(None);
    engine.set_timeout(Some(std::time::Duration::from_millis(100)));
    assert_eq!(engine.eval::<Vec<()>>("broadcast_to(0, 10**12)").unwrap_err().kind(), ErrorKind::Timeout);
    engine.set_timeout(None);
    let deepest: Data = engine.eval("x = 0\nfor _ in range(200): x = [x]\nx")?;
    std::thread::Builder::new().stack_size(128 << 10).spawn(move || drop(deepest)).unwrap().join().unwrap();
    Ok(())
}

#[test]
fn nested_lists_convert_number_by_number() -> Result<()> {
    let mut engine = Engine::new();
    let large = (1 << 63) + 1;
    assert_eq!(engine.eval::<Array1<u64>>("[2**63 + 1, 1]")?, array![large, 1]);
    assert_eq!(engine.eval::<Array2<u64>>("[uint64([2**63 + 1]), [1.0]]")?, array![[large], [1]]);
    assert_eq!(engine.eval::<Array1<i64>>("(2**53 + 1, 2.0)")?, array![(1 << 53) + 1, 2]);
    assert_eq!(engine.eval::<Array1<f64>>("[2**70, 0.5]")?, array![2f64.powi(70), 0.5]);
    let refusals = [
        refusal::<Array1<f64>>("[2**53 + 1, 0.5]"),
        refusal::<Array1<Complex64>>("[2**53 + 1, 1j]"),
        refusal::<Array1<i64>>("[2**63 + 1, 1]"),
        refusal::<Array1<f64>>("[2**70, None]"),
        refusal::<AnyArray>("[2**63 + 1, -1]"),
    ];
    assert_eq!(refusals, [Some(ErrorKind::Type); 5]);
    Ok(())
}

/// Holds the conversion to `T` of edge values in every dtype to Python's exact comparison.
fn agrees_with_python<T: FromValue>(engine: &mut Engine, dtype: &str) -> Result<()> {
    engine.eval::<()>(&format!("wanted = {dtype}"))?;
    for number in 0..engine.eval::<usize>("len(edges)")? {
        let fits: bool = engine.call("fits", (number,))?;
        let edge = format!("edges[{number}]");
        let converts = [engine.eval::<Vec<T>>(&edge).is_ok(), engine.eval::<T>(&format!("{edge}[0]")).is_ok()];
        assert_eq!(converts, [fits; 2], "{} as {dtype}", engine.eval::<String>(&format!("repr({edge})"))?);
    }
    Ok(())
}

#[test]
#[cfg_attr(miri, ignore = "slow")]
fn an_element_converts_just_when_it_stays_the_same_number() -> Result<()> {
    let mut engine = engine_with(
        "seterr(all='ignore')
integers = [int8, uint8, int32, uint32, int64, uint64]
edges = [array([n], kind) for kind in integers for n in (iinfo(kind).min, 1, iinfo(kind).max - 1, iinfo(kind).max)]
floats = 0.5, -0.0, -1, 0.1, 256, 2.0**31, -2.0**63, 2.0**63, 2.0**64, 1e300, inf, nan
edges += [array([x]).astype(kind) for kind in (float16, float32, float64, complex128) for x in floats]
edges += [array([True]), array([1j], complex64)]

def fits(number):
    x = edges[number].item()
    if wanted is bool: return isinstance(x, bool)
    if wanted in integers:
        return bool(x.imag == 0 and x.real % 1 == 0 and iinfo(wanted).min <= x.real <= iinfo(wanted).max)
    return x != x or ((x.imag == 0 or wanted is complex64) and array(x if x.imag else x.real).astype(wanted).item() == x)",
    );
    agrees_with_python::<bool>(&mut engine, "bool")?;
    agrees_with_python::<i8>(&mut engine, "int8")?;
    agrees_with_python::<u32>(&mut engine, "uint32")?;
    agrees_with_python::<i64>(&mut engine, "int64")?;
    agrees_with_python::<u64>(&mut engine, "uint64")?;
    agrees_with_python::<f16>(&mut engine, "float16")?;
    agrees_with_python::<f32>(&mut engine, "float32")?;
    agrees_with_python::<f64>(&mut engine, "float64")?;
    agrees_with_python::<Complex32>(&mut engine, "complex64")
}

#[test]
fn arguments_can_be_counted_and_typed_at_run_time() -> Result<()> {
    let mut engine =
        engine_with("def show(*args): return repr(args)\ndef fill(*columns):\n    for x in columns: x[...] = 1");
    assert_eq!(engine.call::<String>("show", vec![Data::None, Data::Int(1)])?, "(None, 1)");
    assert_eq!(engine.call::<String>("show", (vec![1, 2],))?, "([1, 2],)");
    assert_eq!(engine.call::<String>("show", Vec::<f64>::new())?, "()");

    let mut columns: Vec<AnyArray> = (0..20).map(|n| Array1::<u8>::zeros(n).into()).collect();
    columns.push(Array2::<Complex32>::zeros((1, 1)).into());
    let read_only: Vec<AnyView> = columns.iter().map(AnyArray::view).collect();
    assert_eq!(engine.call::<()>("fill", read_only).unwrap_err().kind(), ErrorKind::Value);
    engine.call::<()>("fill", Vec::from_iter(columns.iter_mut().map(AnyArray::view_mut)))?;
    assert_eq!(columns[19..], [Array1::<u8>::ones(19).into(), Array2::<Complex32>::ones((1, 1)).into()]);
    Ok(())
}

#[test]
fn a_name_counts_in_its_normal_form() -> Result<()> {
    // These are the micro sign, which source turns into the letter mu.
    let mut engine = Engine::builder().module("µm", "x = 3").build();
    engine.set("µ", 1)?;
    engine.register_fn("µs", || 2);
    engine.define("µapp.µf(µx)", "", |x: i64| x)?;
    assert_eq!(engine.eval::<Vec<i64>>("import µm, µapp; µg = abs; µ, µs(), µm.x, µapp.µf(µx=4)")?, [1, 2, 3, 4]);
    assert_eq!(engine.get::<i64>("µ")? + engine.call::<i64>("µg", (-1,))?, 2);
    Ok(())
}
