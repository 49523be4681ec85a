//! Checking a script before it runs.

use std::collections::HashMap;
use std::time::Duration;

use arrlang::ndarray::Array2;
use arrlang::{Engine, ErrorKind, Result, Script};

fn found(engine: &mut Engine, source: &str) -> Vec<(ErrorKind, Option<usize>)> {
    let errors = engine.check(&Script::compile("main.arr", source).unwrap());
    errors.iter().map(|error| (error.kind(), error.line())).collect()
}

#[test]
fn a_check_sees_the_engine_and_leaves_it_as_it_was() -> Result<()> {
    let units = "def width():\n    return 3 + 0 * len(offsets())\nsize = 3";
    let mut engine = Engine::builder().module("units", units).on_print(|text| panic!("printed {text}")).build();
    engine.register_fn("offsets", || -> Vec<f64> { panic!("a host function was called") });
    engine.set("grid", Array2::<f64>::ones((2, 4)))?;
    engine.set("options", HashMap::from([("sizes", vec![2, 5])]))?;
    let source = "import units
grid[...] = 7; options['sizes'].append(1); fresh = 1; print(offsets(), ones(units.width()) + grid)
grid @ ones(units.size)
grid + ones(options['sizes'][1])
missing";
    let expected = [(ErrorKind::Value, Some(3)), (ErrorKind::Value, Some(4)), (ErrorKind::Name, Some(5))];
    assert_eq!(found(&mut engine, source), expected);
    assert_eq!(engine.eval::<(f64, usize)>("grid.sum(), len(options['sizes'])")?, (8.0, 2));
    assert!(engine.get::<i64>("fresh").is_err());
    Ok(())
}

#[test]
fn the_engines_timeout_ends_a_check() {
    let mut engine = Engine::builder().timeout(Duration::from_nanos(1)).build();
    assert_eq!(found(&mut engine, "for i in range(1000):\n    pass"), [(ErrorKind::Timeout, None)]);
}
