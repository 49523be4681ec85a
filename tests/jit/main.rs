//! Holds native code to the tree: the same output, the same errors at the same places, and the same counts of steps.
//!
//! `ARR_SEEDS=1000..9000 cargo test --release --test jit` tries more programs than the usual few.
#![cfg(feature = "jit")]

mod limits;
mod programs;

use std::sync::{Arc, Mutex};

use arrlang::{Engine, EngineBuilder, Script};

/// What a script prints, and how it ends.
fn outcome(builder: EngineBuilder, script: &Script) -> String {
    let printed = Arc::new(Mutex::new(String::new()));
    let sink = Arc::clone(&printed);
    let ending = builder.on_print(move |text| sink.lock().unwrap().push_str(text)).build().run(script);
    let mut report = printed.lock().unwrap().clone();
    if let Err(error) = ending {
        assert_ne!(error.kind(), arrlang::ErrorKind::Internal, "{error}");
        miette::NarratableReportHandler::new().render_report(&mut report, &error).unwrap();
    }
    report
}

fn difference(source: &str, steps: u64) -> Option<String> {
    let script = Script::compile("loop.py", source).unwrap();
    let limited = || Engine::builder().max_steps(steps).max_memory(256 << 20);
    let (tree, native) = (outcome(limited().jit(false), &script), outcome(limited().jit_at_once(), &script));
    let line = tree.lines().zip(native.lines()).take_while(|(tree, native)| tree == native).count();
    let [want, got] = [&tree, &native].map(|report| report.lines().nth(line).unwrap_or_default());
    let from = want.bytes().zip(got.bytes()).take_while(|(want, got)| want == got).count().saturating_sub(80);
    let [want, got] = [want, got].map(|line| line.chars().skip(from).take(200).collect::<String>());
    (tree != native).then(|| format!("within {steps} steps, line {line}:\n  tree:   {want}\n  native: {got}"))
}

#[test]
fn random_loops_do_what_they_do_on_the_tree() {
    let seeds = std::env::var("ARR_SEEDS").unwrap_or("0..40".to_owned());
    let (first, end) = seeds.split_once("..").unwrap();
    let mut differences = Vec::new();
    for seed in first.parse().unwrap()..end.parse().unwrap() {
        let program = programs::program(seed);
        let source = format!("{}{program}", programs::PRELUDE);
        // A script that is cut short shows how many steps it had counted by each place.
        if let Some(found) = [200_000, 150 + seed * 37 % 900].into_iter().find_map(|steps| difference(&source, steps)) {
            differences.push(format!("seed {seed}, {found}\n{}", &program[program.find("        for t").unwrap()..]));
        }
    }
    differences.sort_by_key(String::len);
    assert!(
        differences.is_empty(),
        "{} programs differ:\n{}",
        differences.len(),
        differences[..differences.len().min(8)].join("\n")
    );
}

#[test]
fn calls_in_native_code_behave_as_on_the_tree() {
    let scripts = [
        // Equal lines of a traceback are merged.
        "def down(n, z): return 1 // z if n == 0 else down(n - 1, z) + 1\nfor i in range(99): down(7, 1)\ndown(7, 0)",
        // Two of the long arrays would not fit.
        "import numpy as np\ndef first(a, n):\n    a = a[0]\n    return np.arange(n)[0] + a\n\
         for n in [6] * 99 + [20_000_000]: print(first(np.arange(n), n))",
        // It is deeper than the first registers reach, and than entries may nest.
        "import sys\nsys.setrecursionlimit(9000)\ndef down(n): return n and down(n - 1) + 1\n\
         def through(n): return n and through(*[n - 1]) + 1\nprint(down(3000), down(3000), through(1500))",
    ];
    for source in scripts {
        assert_eq!(difference(source, 1 << 40), None, "{source}");
    }
}
