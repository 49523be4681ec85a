//! The host's own types, through serde.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;

use arrlang::{Engine, ErrorKind, Result, Serde};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{engine_with, refusal};

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
enum Shape {
    Dot,
    Circle(u8),
    Line(i8, i8),
    Box { side: u64 },
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind")]
enum Event {
    Start,
    Move { by: f64 },
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Point {
    x: f32,
    y: i32,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Labelled {
    label: Option<char>,
    #[serde(flatten)]
    point: Point,
}

/// The script sees what it would after a trip through JSON text, and the host gets its data back.
fn crosses_as_json<T: Serialize + DeserializeOwned + PartialEq + Debug>(data: T) -> Result<()> {
    let mut engine = engine_with("import json");
    engine.set("text", serde_json::to_string(&data).unwrap())?;
    engine.set("x", Serde(&data))?;
    assert_eq!(engine.eval::<String>("repr(x)")?, engine.eval::<String>("repr(json.loads(text))")?);
    assert_eq!(engine.get::<Serde<T>>("x")?.0, data);
    Ok(())
}

#[test]
fn every_form_is_the_one_that_json_gives() -> Result<()> {
    crosses_as_json(vec![Shape::Dot, Shape::Circle(1), Shape::Line(-1, 1), Shape::Box { side: u64::MAX }])?;
    crosses_as_json([Event::Start, Event::Move { by: 0.1 }])?;
    crosses_as_json(Labelled { label: Some('é'), point: Point { x: 0.5, y: -1 } })?;
    crosses_as_json(((), i128::MIN, u128::MAX, BTreeSet::from([2, 1]), Some(true), None::<u8>))?;
    crosses_as_json((BTreeMap::from([(-1, 0)]), BTreeMap::from([(true, 0)]), BTreeMap::from([(Shape::Dot, 0)])))?;
    crosses_as_json(json!({"a": [1, -1, 1.5, null, {"": "\n"}], "b": {}}))
}

#[test]
fn a_script_gives_what_it_has_to_hand() -> Result<()> {
    let mut engine = engine_with(
        "from collections import *\nfrom dataclasses import dataclass\n\
         @dataclass\nclass P:\n    y: int\n    x: float",
    );
    for code in ["P(2, 0.1)", "namedtuple('Q', 'y x')(2, 0.1)", "dict(x=float32(0.1), y=2.0, z=abs)", "[0.1, int8(2)]"]
    {
        assert_eq!(engine.eval::<Serde<Point>>(code)?.0, Point { x: 0.1, y: 2 }, "{code}");
    }
    let late = "from dataclasses import field\n\
                @dataclass\nclass R:\n    x: float\n    y: int = field(default=2, init=False)\nR(1)";
    assert_eq!(engine.eval::<Serde<Point>>(late)?.0, Point { x: 1.0, y: 2 });
    let Serde::<Value>(value) =
        engine.eval("[Counter([7, 7, True_]), deque([True_]), {1}, range(2), eye(2)[:1], array(3)]")?;
    assert_eq!(value, json!([{"7": 2, "true": 1}, [true], [1], [0, 1], [[1.0, 0.0]], 3]));
    assert_eq!(engine.eval::<Serde<BTreeMap<u8, f64>>>("{1: inf}")?.0, BTreeMap::from([(1, f64::INFINITY)]));
    Ok(())
}

#[test]
fn a_refusal_says_where() {
    let error = Engine::new().eval::<Serde<BTreeMap<String, Vec<Point>>>>("{'path': [[0, 0], dict(x=1, y=0.5)]}");
    let message = error.unwrap_err().message().to_owned();
    assert!(message.starts_with("at ['path'][1]['y']: ") && message.contains("0.5"), "{message}");
    let refusals = [
        refusal::<Serde<Value>>("[abs]"),
        refusal::<Serde<Value>>("1j"),
        refusal::<Serde<Value>>("{(1, 2): 3}"),
        refusal::<Serde<f64>>("2**53 + 1"),
        refusal::<Serde<f32>>("1e300"),
        refusal::<Serde<u8>>("256"),
        refusal::<Serde<[u8; 2]>>("1, 2, 3"),
        refusal::<Serde<Shape>>("{'Circle': 1, 'Dot': None}"),
        Engine::new().set("x", Serde(BTreeMap::from([((1, 2), 3)]))).err().map(|error| error.kind()),
    ];
    assert_eq!(refusals, [Some(ErrorKind::Type); 9]);
}

#[test]
#[cfg_attr(miri, ignore = "slow")]
fn limits_hold_and_items_are_no_steps() -> Result<()> {
    struct Endless;
    impl Serialize for Endless {
        fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            serializer.collect_seq(std::iter::repeat(0))
        }
    }
    struct Broken;
    impl Serialize for Broken {
        fn serialize<S: serde::Serializer>(&self, _: S) -> Result<S::Ok, S::Error> {
            panic!("broken")
        }
    }

    let mut engine = Engine::builder().max_memory(4 << 20).max_steps(200).build();
    engine.set("x", Serde(vec![[0; 2]; 5000]))?;
    assert_eq!(engine.eval::<Serde<Vec<Vec<Vec<u8>>>>>("x, zeros((5000, 2))")?.0.len(), 2);
    assert_eq!(engine.set("x", Serde(Endless)).unwrap_err().kind(), ErrorKind::MemoryLimit);
    assert_eq!(engine.set("x", Serde(Broken)).unwrap_err().kind(), ErrorKind::HostPanic);
    let long_keys = engine.eval::<Serde<Vec<BTreeMap<u8, u8>>>>("[{'0' * 10**5: 1}] * 1000");
    assert_eq!(long_keys.unwrap_err().kind(), ErrorKind::MemoryLimit);
    for (code, kind) in [
        ("x = {}; x['x'] = [x]; x", ErrorKind::Value),
        ("x = []\nfor _ in range(100): x = [x, x]\nx", ErrorKind::MemoryLimit),
        ("empty((10**9, 0))", ErrorKind::MemoryLimit),
        ("[{'a': 0}] * 10_000", ErrorKind::MemoryLimit),
        ("{1: 'a', '1': 'b'}", ErrorKind::Value),
    ] {
        assert_eq!(engine.eval::<Serde<Value>>(code).unwrap_err().kind(), kind, "{code}");
    }
    Ok(())
}
