//! Decompositions of structured matrices, which random entries never resemble. The checks are in `residuals.arr`.

use std::time::Duration;

use arrlang::{Engine, ErrorKind};

fn check(routine: &str) {
    let script = format!("{}\ncheck_{routine}()", include_str!("residuals.arr"));
    Engine::new().eval::<()>(&script).unwrap_or_else(|error| panic!("{error}"));
}

#[test]
fn svd() {
    check("svd");
}

#[test]
fn eigh() {
    check("eigh");
}

#[test]
fn eig() {
    check("eig");
}

#[test]
fn pencils() {
    check("pencils");
}

#[test]
fn pivoted_qr() {
    check("pivoted_qr");
}

#[test]
fn expm() {
    check("expm");
}

#[test]
fn a_deadline_stops_a_decomposition() {
    let mut engine = Engine::builder().timeout(Duration::from_millis(500)).build();
    for call in ["svd(a)", "eigh(a)", "eig(a)", "eig(a, a.T)", "qr(a, pivoting=True)"] {
        let script =
            format!("import scipy.linalg\na = sin(arange(1500.0)[:, None] * arange(1500))\nscipy.linalg.{call}");
        assert_eq!(engine.eval::<()>(&script).unwrap_err().kind(), ErrorKind::Timeout, "{call}");
    }
}
