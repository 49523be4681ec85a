//! Limits hold, and the engine outlives them.

use arrlang::{Engine, ErrorKind, Result};

#[test]
fn steps_are_counted_exactly() {
    let turns = |steps| {
        let mut engine = Engine::builder().max_steps(steps).build();
        engine.eval::<()>("n = 0\nwhile True: n += 1").unwrap_err();
        engine.get::<u64>("n").unwrap()
    };
    assert_eq!([5, 128, 129, 1000].map(|steps| turns(steps) - turns(4)), [1, 124, 125, 996]);
}

#[test]
fn cycles_do_not_use_up_the_memory() -> Result<()> {
    let mut engine = Engine::builder().max_memory(2 << 20).build();
    engine.eval("for _ in range(300):\n    knot = [ones(10_000)]\n    knot.append(knot)")
}

#[test]
fn a_full_engine_can_be_emptied() -> Result<()> {
    let mut engine = Engine::builder().max_memory(1 << 20).build();
    assert_eq!(engine.eval::<()>("a = None\nwhile True: a = (a,)").unwrap_err().kind(), ErrorKind::MemoryLimit);
    engine.register_fn("one", || 1);
    engine.eval::<()>("del a")?;
    assert_eq!(engine.eval::<i64>("len(ones(50_000)) + one()")?, 50_001);
    Ok(())
}

#[test]
fn a_result_and_a_source_are_bounded_too() {
    let mut engine = Engine::builder().max_memory(8 << 20).build();
    let kinds = [
        engine.eval::<Vec<String>>("['x' * 10**6] * 10**5").err(),
        engine.eval::<Vec<Vec<f64>>>("[ones(10**5)] * 10**5").err(),
        engine.eval::<arrlang::ndarray::Array1<f64>>("broadcast_to(1.0, 10**10)").err(),
        engine.eval::<()>(&"x = 1\n".repeat(1 << 20)).err(),
    ];
    assert_eq!(kinds.map(|error| error.map(|error| error.kind())), [Some(ErrorKind::MemoryLimit); 4]);
}

#[test]
fn an_interrupt_ends_only_the_call_that_is_running() -> Result<()> {
    let mut engine = Engine::new();
    let handle = engine.interrupt_handle();
    handle.interrupt();
    engine.register_fn("stop", move || handle.interrupt());
    let code = "ran = 0\ntry:\n    stop()\n    while True: pass\nfinally:\n    ran = 1";
    assert_eq!(engine.eval::<()>(code).unwrap_err().kind(), ErrorKind::Interrupted);
    assert_eq!(engine.eval::<i64>("ran + len(list(range(1000)))")?, 1000);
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
fn a_search_that_backtracks_is_stopped_and_its_pattern_stays_usable() -> Result<()> {
    let mut engine = Engine::builder().max_steps(100_000).build();
    engine.eval::<()>("import re; pattern = re.compile(r'(a|aa)+\\1b')")?;
    assert_eq!(engine.eval::<()>("pattern.match('a' * 60)").unwrap_err().kind(), ErrorKind::StepLimit);
    assert_eq!(engine.eval::<i64>("pattern.match('aab').end()")?, 3);
    Ok(())
}

#[test]
fn bytes_and_files_in_memory_are_charged() {
    let mut engine = Engine::builder().max_memory(8 << 20).build();
    for code in [
        "kept = [bytes(10**5) for _ in range(1000)]",
        "room = bytearray()\nwhile True: room += b'x' * 1000",
        "import io; file = io.BytesIO(); file.seek(10**9); file.write(b'x')",
        "import gzip; gzip.decompress(gzip.compress(bytes(10**6)) * 100)",
        "import re; re.sub('a', 'b' * 10**4, 'a' * 10**4)",
        "import struct; struct.pack('1000000000x')",
    ] {
        assert_eq!(engine.eval::<()>(code).unwrap_err().kind(), ErrorKind::MemoryLimit, "{code}");
        engine.eval::<()>("room = None").unwrap();
    }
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

#[test]
fn work_on_long_text_ends_in_time() -> Result<()> {
    let mut engine = Engine::builder().timeout(std::time::Duration::from_millis(300)).on_print(|_| ()).build();
    engine.set("s", "a".repeat(3_000_000))?;
    engine.set("t", "a".repeat(2_999_999) + "b")?;
    // Each would take minutes or hours, or finishes.
    for code in [
        "s.startswith((t,) * 10**6)",
        "s.strip('b' * 10**6 + 'a')",
        "sorted([s, t] * 10**5)",
        "print(*[s] * 10**6)",
        "import sys; sys.path += [s] * 10**5; import absent",
        "class Endless(Exception):\n    def __str__(self):\n        while True: pass\nraise Endless",
    ] {
        let kind = engine.eval::<()>(code).err().map(|error| error.kind());
        assert!(kind == Some(ErrorKind::Timeout) || (kind.is_none() && code.contains("strip")), "{code}: {kind:?}");
    }
    Ok(())
}

#[test]
fn axes_and_broadcast_arguments_count_as_memory() -> Result<()> {
    let mut engine = Engine::builder().max_memory(4 << 20).build();
    engine.register_fn("total", |x: arrlang::ndarray::ArrayView1<f64>| x.sum());
    assert_eq!(engine.eval::<f64>("sum([total(broadcast_to(1.0, 10**5)) for _ in range(9)])")?, 9e5);
    for code in ["total(broadcast_to(1.0, 10**10))", "a = ones((1,) * 64); [a.T for _ in range(5000)]"] {
        assert_eq!(engine.eval::<()>(code).unwrap_err().kind(), ErrorKind::MemoryLimit, "{code}");
    }
    Ok(())
}

#[test]
fn quick_paths_need_little_more_memory_than_their_results() {
    for code in [
        "pad(ones(3, uint8), 4_000_000, 'edge')",
        "add.reduceat(ones(8_000_000, uint8), [0, 5])",
        "insert(ones(3_000_000, uint8), [1, 2], 0)",
        "nan_to_num(ones(500_000))",
        "texts = []\nfor _ in range(10_000):\n    s = 'a' * 1000; s += 'b'; s += 'c'; texts.append(s)",
    ] {
        let outcome = Engine::builder().max_memory(16 << 20).build().eval::<()>(code);
        assert!(outcome.is_ok(), "{code}: {outcome:?}");
    }
}

#[test]
fn exit_gives_its_status_to_the_host() {
    let status = |code| Engine::new().eval::<()>(code).unwrap_err().exit_status();
    assert_eq!(["exit()", "exit(3)", "exit('why')", "1 / 0"].map(status), [Some(0), Some(3), Some(1), None]);
}

#[test]
fn wide_numbers_count_as_memory_until_they_are_dropped() -> Result<()> {
    for number in ["complex(i)", "complex128(i)", "uint64(i)"] {
        let mut engine = Engine::builder().max_memory(4 << 20).build();
        engine.eval::<()>(&format!("slots = [0] * 100_000\nfor i in range(100_000): slots[0] = {number}"))?;
        let error = engine.eval::<()>(&format!("for i in range(100_000): slots[i] = {number}")).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::MemoryLimit, "{number}");
        engine.eval::<()>("del slots")?;
        assert_eq!(engine.eval::<i64>("len(ones(400_000))")?, 400_000);
    }
    Ok(())
}

#[test]
fn the_directory_of_an_archive_counts_as_memory() -> Result<()> {
    let folder = tempfile::tempdir().unwrap();
    let mut engine = Engine::builder().max_memory(8 << 20).allow_read(&folder).allow_write(&folder).build();
    engine.set("path", folder.path().join("a.npz").to_str())?;
    engine.eval::<()>("savez(path, *[0] * 1000)\nfor _ in range(40): load(path)")?;
    assert_eq!(engine.eval::<()>("[load(path) for _ in range(40)]").unwrap_err().kind(), ErrorKind::MemoryLimit);
    Ok(())
}

#[test]
fn an_error_quotes_little_of_a_long_value() -> Result<()> {
    let mut engine = Engine::new();
    for mistake in ["sort([1], kind=long)", "dtype(long)", "open(long)", "getattr(1, long)"] {
        let code =
            format!("long = '\\1' * 10**6\ntry: {mistake}\nexcept Exception as error: text = str(error)\nlen(text)");
        assert!(engine.eval::<usize>(&code)? < 5000, "{mistake}");
    }
    Ok(())
}

#[test]
fn a_transform_of_prime_length_is_charged_about_what_it_takes() -> Result<()> {
    let mut engine = Engine::builder().max_memory(25 << 20).build();
    assert_eq!(engine.eval::<i64>("round(float(fft.fft(ones(100_003))[0].real))")?, 100_003);
    Ok(())
}

#[test]
fn a_script_cannot_pass_for_interrupted_or_catch_the_hosts_interrupt() {
    let mut engine = Engine::new();
    let handle = engine.interrupt_handle();
    engine.register_fn("stop", move || handle.interrupt());
    let catching = "try:\n    stop()\n    while True: pass\nexcept KeyboardInterrupt: pass";
    assert_eq!(engine.eval::<()>(catching).unwrap_err().kind(), ErrorKind::Interrupted);
    assert_eq!(engine.eval::<()>("raise KeyboardInterrupt").unwrap_err().kind(), ErrorKind::Exception);
}
