//! A host's limits hold in native code.

use std::time::Duration;

use arrlang::{Engine, EngineBuilder, ErrorKind};

const ENDLESS: [&str; 3] = [
    "x = 1\nwhile x: x = x * 7 % 1009",
    "def split(n): return 1 if n == 0 else split(n - 1) + split(n - 1)\nsplit(200)",
    "sum(i % 2 for i in range(10**18))",
];

fn stop_of(builder: EngineBuilder, code: &str) -> ErrorKind {
    let mut engine = builder.build();
    let kind = engine.eval::<()>(code).unwrap_err().kind();
    assert_eq!(engine.eval::<i64>("1 + 1").unwrap(), 2);
    kind
}

#[test]
fn time_runs_out() {
    for code in ENDLESS {
        assert_eq!(stop_of(Engine::builder().timeout(Duration::from_millis(200)), code), ErrorKind::Timeout);
    }
}

#[test]
fn an_interrupt_ends_it() {
    for code in ENDLESS {
        let mut engine = Engine::builder().jit_at_once().build();
        let handle = engine.interrupt_handle();
        let runner = std::thread::spawn(move || engine.eval::<()>(code).unwrap_err().kind());
        while !runner.is_finished() {
            std::thread::sleep(Duration::from_millis(100));
            handle.interrupt();
        }
        assert_eq!(runner.join().unwrap(), ErrorKind::Interrupted);
    }
}

#[test]
fn the_last_step_is_the_same() {
    let code = "n = 0\ndef more(n): return n + 1\nwhile True:\n    for i in range(n % 5): n = more(n)\n    n += 1";
    for steps in [200_000, 200_001, 200_002, 200_129] {
        let [tree, native] = [false, true].map(|jit| {
            let mut engine = Engine::builder().jit(jit).max_steps(steps).build();
            assert_eq!(engine.eval::<()>(code).unwrap_err().kind(), ErrorKind::StepLimit);
            engine.eval::<i64>("n").unwrap()
        });
        assert_eq!(tree, native);
    }
}

#[test]
fn what_native_code_makes_is_charged() {
    let hoards = [
        "kept = None\nwhile True: kept = (kept, 1.5)",
        "v, kept = ones(3), []\nwhile True: kept.append(v * 2)",
        "class Link:\n    def __init__(self, rest): self.rest = rest\nkept = None\nwhile True: kept = Link(kept)",
    ];
    for code in hoards {
        let mut engine = Engine::builder().jit_at_once().max_memory(16 << 20).build();
        assert_eq!(engine.eval::<()>(code).unwrap_err().kind(), ErrorKind::MemoryLimit);
    }
}

#[test]
fn recursion_ends_at_its_limit() {
    let code = "deepest = 0\ndef down(n):\n    global deepest\n    deepest = n\n    return down(n + 1) + 1\n\
                try:\n    down(0)\nexcept RecursionError:\n    pass\ndeepest";
    let [tree, native] = [Engine::builder().jit(false), Engine::builder().jit_at_once()]
        .map(|builder| builder.build().eval::<i64>(code).unwrap());
    assert_eq!(tree, native);
}

#[test]
fn code_is_freed_with_what_it_was_compiled_for() {
    // Were it kept, these would outgrow their share of the limit, and leave the last line too little.
    let mut engine = Engine::builder().jit_at_once().max_memory(8 << 20).build();
    for _ in 0..150 {
        engine.eval::<()>("def down(n): return n and down(n - 1)\nfor i in range(4): down(3)").unwrap();
    }
    engine.eval::<()>("room = zeros(990_000)").unwrap();
}

#[test]
fn a_lent_array_is_written_in_place_and_not_after_its_loan() {
    use arrlang::ndarray::Array1;
    let mut engine = Engine::builder().jit_at_once().build();
    engine.eval::<()>("def count(a):\n    global kept\n    kept = a\n    for i in range(len(a)): a[i] += i").unwrap();
    let mut numbers = Array1::<f64>::zeros(100);
    engine.call::<()>("count", (numbers.view_mut(),)).unwrap();
    assert_eq!(engine.eval::<f64>("count(kept); kept[99]").unwrap(), 198.0);
    assert_eq!(numbers[99], 99.0);
}

#[test]
fn a_panic_of_the_host_stops_the_script() {
    let mut engine = Engine::builder().jit_at_once().build();
    engine.register_fn("fragile", |n: i64| assert!(n < 50));
    let stop = |engine: &mut Engine| engine.eval::<()>("for i in range(99): fragile(i)").unwrap_err().kind();
    let kind = stop(&mut engine);
    let mut plain = Engine::builder().jit(false).build();
    plain.register_fn("fragile", |n: i64| assert!(n < 50));
    assert_eq!((kind, engine.eval::<i64>("i").unwrap()), (stop(&mut plain), 50));
}
