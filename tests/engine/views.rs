//! Arrays that the host lends.

use arrlang::ndarray::{Array1, Array2, ArrayD, Axis, array, s};
use arrlang::{Engine, ErrorKind, Handle, Result};

use crate::{engine_with, kind_of};

fn grid() -> Array2<f64> {
    Array2::from_shape_fn((12, 20), |(row, column)| ((row * 31 + column * column) % 17) as f64)
}

#[test]
fn a_lent_view_computes_as_its_copy_does() -> Result<()> {
    let uses = [
        "x * 2 + x[::-1]",
        "x.sum(axis=0) + x[0].sum() + x[1, 2]",
        "x @ x.T",
        "linalg.solve(x[:3, :3] + 40 * eye(3), x[0, :3]) + linalg.det(x[:3, :3])",
        "x[x > 5]",
        "x[[2, 0]]",
        "cumsum(x[0]) + sort(x[1]) + argsort(x[2])",
        "array([x[0], x[1]])",
        "lib.stride_tricks.sliding_window_view(x, (2, 3))",
        "diag(x)",
        "fft.rfft(x).real",
        "x.view(int64) >> 52",
        "[x.__setitem__([0, 1], -1), add.at(x, [0, 0], 1), x[1].sort(), negative(x[2], out=x[2]), x][-1]",
    ];
    let mut engine = Engine::new();
    for code in uses {
        engine.eval::<()>(&format!("def use(x): return {code}"))?;
        for slice in [s![.., ..], s![..;-2, 3..15], s![1..7, ..;-3]] {
            let mut lent = grid();
            let mut expected = grid();
            engine.set("own", expected.slice(slice).to_owned())?;
            let wanted: ArrayD<f64> = engine.eval("use(own)")?;
            expected.slice_mut(slice).assign(&engine.get::<Array2<f64>>("own")?);
            assert_eq!(engine.call::<ArrayD<f64>>("use", (lent.slice_mut(slice),))?, wanted, "{code}");
            assert_eq!(lent, expected, "{code}");
        }
    }
    Ok(())
}

#[test]
fn a_script_reaches_only_what_was_lent() -> Result<()> {
    let mut engine = Engine::new();
    let mut data = grid();
    for code in ["x.setflags(write=True)", "x[1:].setflags(write=True)", "x[0] = 1", "x.sort()", "x.resize(3)"] {
        engine.eval::<()>(&format!("def use(x): {code}"))?;
        assert_eq!(engine.call::<()>("use", (data.view(),)).unwrap_err().kind(), ErrorKind::Value, "{code}");
    }
    for code in ["lib.stride_tricks.as_strided(x, (5,), (8,))", "x.resize(1000)"] {
        engine.eval::<()>(&format!("def use(x): {code}"))?;
        assert!(engine.call::<()>("use", (data.column_mut(0),)).is_err(), "{code}");
    }
    assert_eq!(data, grid());
    let mut flags = array![false, false];
    engine.eval::<()>("def use(x): x.view(uint8)[0] = 6")?;
    engine.call::<()>("use", (flags.view_mut(),))?;
    assert_eq!(flags.mapv(u8::from), array![1, 0]);
    Ok(())
}

#[test]
fn a_view_may_name_any_lent_element_and_no_gap() -> Result<()> {
    // Rows of four, of which the last of each is not lent.
    let data = Array2::from_shape_fn((3, 4), |(row, column)| (4 * row + column) as f64);
    let mut engine = Engine::new();
    let mut seen = |code: &str| {
        engine.eval::<()>(&format!("strided = lib.stride_tricks.as_strided\ndef use(x): return {code}"))?;
        engine.call::<Vec<f64>>("use", (data.slice(s![.., ..3]),))
    };
    assert_eq!(seen("x[:, ::2].reshape(-1)")?, [0.0, 2.0, 4.0, 6.0, 8.0, 10.0]);
    assert_eq!(seen("x[:, ::-1].diagonal()")?, [2.0, 5.0, 8.0]);
    assert_eq!(seen("strided(x[0], (3,), (40,))")?, [0.0, 5.0, 10.0]);
    for code in ["strided(x, (4,), (8,))", "strided(x, (2,), (56,))", "strided(x.view(uint8), (25,), (1,))"] {
        assert_eq!(seen(code).unwrap_err().kind(), ErrorKind::Value, "{code}");
    }
    Ok(())
}

#[test]
fn threads_work_on_interleaved_columns() {
    let mut data = Array2::<f64>::zeros((5000, 3));
    std::thread::scope(|scope| {
        for (number, column) in data.axis_iter_mut(Axis(1)).enumerate() {
            scope.spawn(move || {
                let mut engine = Engine::new();
                engine.eval::<()>("def bump(x, by):\n    for _ in range(5): x += by").unwrap();
                engine.call::<()>("bump", (column, number)).unwrap();
            });
        }
    });
    assert_eq!(data.sum_axis(Axis(0)), array![0.0, 25_000.0, 50_000.0]);
}

#[test]
fn a_kept_array_is_copied_or_expires() -> Result<()> {
    let mut engine = Engine::builder().max_memory(1 << 20).max_steps(1000).build();
    engine.eval::<()>("def keep(x, spin):\n    global kept\n    kept = x[1:]\n    while spin: pass")?;
    let mut data = Array1::from_iter((0..200_000).map(f64::from));
    assert_eq!(
        engine.call::<()>("keep", (data.slice_mut(s![..20_000;-2]), true)).unwrap_err().kind(),
        ErrorKind::StepLimit
    );
    data.fill(0.0);
    assert_eq!(engine.eval::<(f64, f64)>("kept[-1] += 1; kept[0], kept[-1]")?, (19_997.0, 2.0));
    assert_eq!(data.sum(), 0.0);

    engine.call::<()>("keep", (data.view(), false))?;
    for code in ["kept[0]", "kept.sum()", "kept[[0]]", "print(kept)"] {
        assert!(engine.eval::<()>(code).unwrap_err().to_string().contains("no room to keep a copy"), "{code}");
    }
    Ok(())
}

#[test]
fn slices_cross_in_both_directions() -> Result<()> {
    let mut engine = Engine::new();
    engine.register_fn("address", |x: &[f32]| x.as_ptr() as usize);
    engine.register_fn("reverse", |x: &mut [f32]| x.reverse());
    engine.register_fn("first", |x: &[f32]| x.first().copied());
    engine.eval::<()>(
        "def use(x, y):\n    y[:] = x; reverse(y)\n    return address(x), first(x[::-1]), first([]), first([4])",
    )?;
    let (input, mut output) = ([1.0_f32, 2.0], [0.0_f32; 2]);
    let seen: (usize, f32, Option<f32>, f32) = engine.call("use", (&input[..], &mut output[..]))?;
    assert_eq!((seen, output), ((input.as_ptr() as usize, 2.0, None, 4.0), [2.0, 1.0]));
    assert_eq!(kind_of(&mut engine, "reverse(ones(4, float32)[::2])"), ErrorKind::Value);
    assert_eq!(kind_of(&mut engine, "first(eye(2))"), ErrorKind::Type);
    assert_eq!(kind_of(&mut engine, "first(broadcast_to(float32(1), 10**12))"), ErrorKind::Memory);
    engine.register_fn("count", |x: Option<&[f32]>, unit: Option<&str>| (x.map(<[f32]>::len), unit.map(str::len)));
    assert_eq!(engine.call::<(Option<u8>, Option<u8>)>("count", (&input, ()))?, (Some(2), None));
    Ok(())
}

#[test]
fn kept_views_keep_their_elements_and_what_they_share() -> Result<()> {
    let views = [
        "x[2]",
        "x[2, 1:3]",
        "x[:, 1]",
        "x[::-2, ::3].T",
        "x[-1, ::-1]",
        "x[1, 1:2].view(uint8)[3:]",
        "broadcast_to(x[3], (2, x.shape[1]))",
        "x[1, 2, ...]",
        "x[:0]",
        "x",
    ];
    // Each view is written in turn, which shows in the others just where it would have in the script's own array.
    const PROBE: &str = "def probe(views):\n    seen = [view.tolist() for view in views]\n    for view in views:\n        \
        if view.flags.writeable: view[...] = 3\n        seen += [view.tolist() for view in views]\n    return repr(seen)";
    let mut engine = engine_with(PROBE);
    let pairs = views.iter().enumerate().flat_map(|(at, a)| views[at..].iter().map(move |b| format!("[{a}, {b}]")));
    for kept in views.iter().map(|view| format!("[{view}]")).chain(pairs).step_by(if cfg!(miri) { 13 } else { 1 }) {
        engine.eval::<()>(&format!("def keep(x):\n    global kept\n    kept = {kept}"))?;
        for slice in [s![..4, ..], s![..;-3, 3..8]] {
            let mut lent = grid();
            engine.call::<()>("keep", (lent.slice(slice).to_owned(),))?;
            let expected: String = engine.eval("probe(kept)")?;
            engine.call::<()>("keep", (lent.slice_mut(slice),))?;
            drop(lent);
            assert_eq!(engine.eval::<String>("probe(kept)")?, expected, "{kept}");
            engine.eval::<()>("[view.base.sum() for view in kept if view.base is not None]")?;
        }
    }
    Ok(())
}

#[test]
fn only_what_is_kept_is_copied() -> Result<()> {
    let mut engine = Engine::builder().collect_only_on_trim().build();
    engine.register_fn("ignore", |_: Handle| ());
    let data = Array2::from_shape_fn((200, 200), |(row, column)| (row + column) as f64);
    for (body, last) in [
        ("kept = x[7]", 206.0),
        ("kept = x[:, 7]", 206.0),
        ("kept = x[0], x[-1], x[-1, 5:]; kept = kept[2]", 398.0),
        ("kept = [row for row in x][3]", 202.0),
        ("def down(n): return down(n - 1) if n else x[0, 1]\n    kept = [down(50)]", 1.0),
        ("knot = [x]; knot.append(knot); kept = x[1]", 200.0),
        ("ignore(x); kept = x[1]", 200.0),
    ] {
        engine.eval::<()>(&format!("def keep(x):\n    global kept\n    {body}"))?;
        for _ in 0..if cfg!(miri) { 1 } else { 100 } {
            engine.call::<()>("keep", (data.view(),))?;
        }
        assert!(engine.usage().peak_memory < size_of::<f64>() * data.len(), "{body}");
        assert_eq!(engine.eval::<f64>("kept[-1]")?, last, "{body}");
    }
    Ok(())
}
