//! Compares two answers as `prelude/describe.arr` writes them: the floats between bars nearly, all else exactly.

struct Tolerance {
    of_itself: f64,
    /// What cancellation leaves of an element that should be zero, relative to the largest one beside it.
    of_largest: f64,
}

/// For the floats that follow `text`, which ends with their type and perhaps a shape.
fn tolerance_after(text: &str) -> Tolerance {
    let without_shape = text.trim_end_matches(|c: char| text.ends_with(']') && c != '[').trim_end_matches('[');
    match without_shape.rsplit([' ', '(', '.']).next().unwrap() {
        "float" | "complex" | "float64" | "complex128" => Tolerance { of_itself: 2e-11, of_largest: 1e-13 },
        "float32" | "complex64" => Tolerance { of_itself: 4e-6, of_largest: 3e-7 },
        "float16" => Tolerance { of_itself: 2e-3, of_largest: 0.0 },
        other => panic!("floats of the unknown type {other}"),
    }
}

fn floats_agree(want: &str, got: &str, tolerance: &Tolerance) -> bool {
    let parse = |text: &str| text.split_whitespace().map(|x| x.parse().unwrap()).collect::<Vec<f64>>();
    let want = parse(want);
    let got = parse(got);
    let largest = want.iter().filter(|x| x.is_finite()).fold(0.0, |largest, x| x.abs().max(largest));
    let is_near = |(want, got): (&f64, &f64)| {
        if want.is_finite() {
            (want - got).abs() <= tolerance.of_itself * want.abs() + tolerance.of_largest * largest
        } else {
            want == got || (want.is_nan() && got.is_nan())
        }
    };
    want.len() == got.len() && want.iter().zip(&got).all(is_near)
}

pub fn agree(want: &str, got: &str) -> bool {
    let want: Vec<&str> = want.split('|').collect();
    let got: Vec<&str> = got.split('|').collect();
    let pieces_agree = |pieces: (&[&str], &[&str])| match pieces {
        (&[text, floats], &[got_text, got_floats]) => {
            text == got_text && floats_agree(floats, got_floats, &tolerance_after(text))
        }
        (last, got_last) => last == got_last,
    };
    want.len() == got.len() && want.chunks(2).zip(got.chunks(2)).all(pieces_agree)
}

#[test]
fn only_rounding_is_forgiven() {
    let want = "(float64[4]|1.5 0 nan inf|, np.float32|2.5|, int64[1](3))";
    let agrees_with = |old, new| agree(want, &want.replace(old, new));
    for (old, new) in [("1.5", "1.50000000001"), (" 0 ", " -1e-16 "), ("2.5", "2.500001")] {
        assert!(agrees_with(old, new), "{old} as {new}");
    }
    let wrong_floats = [("1.5", "1.500001"), (" 0 ", " 1e-9 "), ("2.5", "2.501"), ("1.5", "nan"), ("nan", "1")];
    let wrong_forms = [("inf", "-inf"), (" inf", ""), ("[4]", "[2,2]"), ("float32", "float64"), ("(3)", "(4)")];
    for (old, new) in wrong_floats.into_iter().chain(wrong_forms) {
        assert!(!agrees_with(old, new), "{old} as {new}");
    }
    assert!(!agree(want, "failed: ValueError()"));
}
