//! The library's own imports, which no module of a host's can hide.

use arrlang::{Engine, ErrorKind, Result};

/// Goes through the library's imports of `math`, `bisect`, `operator`, `itertools` and `sys`.
const USES_THE_LIBRARY: &str = "
import collections, random
print(random.choices('a', weights=[1])[0], collections.deque([1]) == collections.deque([1]))
median([1, 5, 2])";

#[test]
fn a_hosts_module_hides_the_librarys_only_from_scripts() -> Result<()> {
    for name in ["math", "bisect", "operator", "itertools", "sys", "_random"] {
        let mut engine = Engine::builder().module(name, "is_the_hosts = True").on_print(|_| {}).build();
        assert!(engine.eval::<bool>(&format!("import {name}; {name}.is_the_hosts"))?);
        assert_eq!(engine.eval::<f64>(USES_THE_LIBRARY)?, 2.0, "{name}");
    }
    Ok(())
}

#[test]
fn a_hosts_submodule_is_not_in_the_librarys_package() -> Result<()> {
    let own = "is_the_hosts = True";
    let mut engine = Engine::builder().module("numpy.linalg", own).module("os.path", own).build();
    assert!(engine.eval::<bool>("import os.path; np.linalg.is_the_hosts and os.path.is_the_hosts")?);
    assert_eq!(engine.eval::<Vec<f64>>("np.roots([1, -2]).tolist()")?, [2.0]);
    assert_eq!(engine.eval::<String>("import pathlib; pathlib.Path('a/b.txt').stem")?, "b");
    Ok(())
}

#[test]
fn a_script_cannot_reach_a_private_module() -> Result<()> {
    let mut engine = Engine::new();
    // The library has now imported some of them.
    engine.eval::<()>("import enum, random; slope = grad(sin)(median([1.0]))")?;
    for code in ["import _classes", "import _derivatives", "import numpy._native", "from numpy import _gradient"] {
        assert_eq!(engine.eval::<()>(code).unwrap_err().kind(), ErrorKind::Import, "{code}");
    }
    assert!(!engine.eval::<bool>("hasattr(np, '_native') or '_native' in dir(np)")?);
    Ok(())
}

#[test]
fn engines_share_no_state_through_the_library() -> Result<()> {
    Engine::new().eval::<()>("old = seterr(divide='ignore')")?;
    assert_eq!(Engine::new().eval::<String>("geterr()['divide']")?, "warn");
    Ok(())
}
