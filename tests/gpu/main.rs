//! Arrays on the GPU. These tests need a driver, and fail without one: `cargo test --features gpu --test gpu`.

use std::process::Command;
use std::time::{Duration, Instant};

use arrlang::{Engine, EngineBuilder, ErrorKind};

fn with_support(builder: EngineBuilder) -> Engine {
    builder.module("support", include_str!("support.arr")).build()
}

fn run(mut engine: Engine, script: &str) {
    engine.eval::<()>(script).unwrap_or_else(|error| panic!("{error}"));
}

fn run_on_gpu(script: &str) {
    run(with_support(Engine::builder().allow_gpu()), script);
}

/// `ARR_GPU_SEED` tries another seed.
fn run_properties(builder: EngineBuilder, is_modest: bool, turns: i64) {
    let mut engine = with_support(builder);
    engine.set("seed", std::env::var("ARR_GPU_SEED").map_or(0, |seed| seed.parse::<i64>().unwrap())).unwrap();
    engine.set("turns", turns).unwrap();
    engine.set("is_modest", is_modest).unwrap();
    run(engine, include_str!("properties.arr"));
}

#[test]
fn functions_of_elements_agree_with_the_cpu() {
    run_on_gpu(include_str!("elements.arr"));
}

#[test]
fn products_and_small_systems_agree_with_the_cpu() {
    run_on_gpu(include_str!("matrices.arr"));
}

#[test]
fn arrays_are_where_they_should_be() {
    run_on_gpu(include_str!("placement.arr"));
}

#[test]
fn the_example_in_the_manual_runs() {
    let after_fence = include_str!("../../docs/gpu.md").split_once("```text\n").unwrap().1;
    run_on_gpu(&format!("{}assert z.device == 'cpu'", after_fence.split_once("```").unwrap().0));
}

#[test]
fn random_work_agrees_with_the_cpu() {
    run_properties(Engine::builder().allow_gpu(), false, 40);
}

#[test]
fn random_work_agrees_across_pages_and_without_64_bit_numbers() {
    run_properties(Engine::builder().allow_modest_gpu(), true, 30);
}

#[test]
fn a_modest_gpu_computes_what_it_can_and_never_narrows_a_double() {
    let script = "
import numpy as np
from support import agrees, traffic
x = np.arange(2000, dtype='f4')
agrees('two pages', lambda x: x[::-1] * x, x)
total = lambda a, b, c, d, e, f, g, h: a + b + c + d + e + f + g + h
agrees('more arrays than bindings', total, *[x[:99] + k for k in range(8)])
agrees('indices of int64', lambda x: x[np.array([1999, 0, -1000])], x)
agrees('systems in float32', np.linalg.inv, np.array([[2, 1], [1, 3]], 'f4'), ulps=4)
result, counts = traffic(lambda: np.ones(9, device='gpu') + 1e-12)
assert (result.device, result[0], counts['launches']) == ('gpu', 1 + 1e-12, 0)
";
    run(with_support(Engine::builder().allow_modest_gpu()), script);
}

#[test]
fn an_array_may_be_larger_than_one_binding_and_one_dispatch() {
    run_on_gpu("x = ones(35_000_000, int32, device='gpu'); x[-1] = 5; assert (x[::-1] + x).sum() == 70_000_008");
}

#[test]
fn unchanged_scripts_use_it_from_a_size() {
    let mut engine = Engine::builder().gpu_from(100).build();
    let made = "zeros(99), zeros(100), random.rand(100), arange(10)[:, None] * arange(10), ones(100, device='cpu')";
    let devices: Vec<String> = engine.eval(&format!("[a.device for a in ({made})]")).unwrap();
    assert_eq!(devices, ["cpu", "gpu", "gpu", "gpu", "cpu"]);
    assert_eq!(engine.eval::<Vec<i64>>("(arange(200) * 2)[-2:]").unwrap(), [396, 398]);
    assert!(engine.eval::<bool>("gpu_info()['launches'] > 0").unwrap());
}

#[test]
fn its_memory_is_pooled_and_counts_against_the_limit() {
    let mut engine = Engine::builder().allow_gpu().max_memory(40 << 20).build();
    engine.eval::<()>("x = ones(1 << 20, device='gpu')\nfor _ in range(50): x = x + 1").unwrap();
    assert!(engine.usage().peak_memory < 26 << 20);
    let error = engine.eval::<()>("kept = [x + k for k in range(5)]").unwrap_err();
    assert_eq!(error.kind(), ErrorKind::MemoryLimit);
    // The pool gives way to an array on the CPU.
    assert_eq!(engine.eval::<f64>("ones(3 << 20).sum() + x[0]").unwrap(), f64::from((3 << 20) + 51));
    engine.eval::<()>("del x").unwrap();
    engine.trim();
    assert!(engine.usage().memory < 1 << 20);
}

#[test]
fn a_timeout_ends_queued_work_and_the_engine_goes_on() {
    let mut engine = Engine::builder().allow_gpu().build();
    engine.eval::<()>("x = ones((2000, 2000), float32, device='gpu')").unwrap();
    engine.set_timeout(Some(Duration::from_millis(500)));
    let start = Instant::now();
    assert_eq!(engine.eval::<()>("while True: x @ x").unwrap_err().kind(), ErrorKind::Timeout);
    engine.set_timeout(None);
    assert_eq!(engine.eval::<f64>("x[3, 4]").unwrap(), 1.0);
    assert!(start.elapsed() < Duration::from_secs(60), "too much work was left in the queue");
}

fn arr(arguments: &[&str], driver: Option<&str>) -> (Option<i32>, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_arr"));
    let output = command.args(arguments).envs(driver.map(|name| ("WGPU_BACKEND", name))).output().unwrap();
    (output.status.code(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

#[test]
fn the_command_places_arrays_and_says_why_it_cannot() {
    let says = |arguments: &[&str], driver, status, text: &str| {
        let (code, said) = arr(arguments, driver);
        assert!(code == Some(status) && said.contains(text), "{arguments:?} gave {code:?} and {said}");
    };
    let sizes = "zeros(65535).device + ' ' + zeros(65536).device";
    says(&["--device", "gpu", "-c", sizes], None, 0, "cpu gpu");
    says(&["--sandbox", "--device", "gpu", "--device-from", "9", "-c", sizes], None, 0, "gpu gpu");
    says(&["-c", sizes], None, 0, "cpu cpu");
    says(&["--sandbox", "-c", "gpu_info()"], None, 1, "may not use the GPU");
    // This build has no OpenGL back end, so it finds no adapter.
    says(&["--device", "gpu", "-c", "1"], Some("gl"), 1, "no GPU was found");
    says(&["-c", "ones(1, device='gpu')"], Some("gl"), 1, "RuntimeError");
}
