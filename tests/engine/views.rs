//! Arrays that the host lends.

use arrlang::ndarray::{Array1, Array2, ArrayD, Axis, array, s};
use arrlang::{Engine, ErrorKind, Result};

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
