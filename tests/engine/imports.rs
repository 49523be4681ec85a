//! The host's modules, and the library's own imports, which none of those can hide.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use arrlang::{Engine, ErrorKind, Result, Script};

use crate::kind_of;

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

/// An engine whose modules are the entries of a map that the test can change, and the names that it has asked for.
fn on_demand(modules: &[(&'static str, &'static str)]) -> (Engine, Arc<Mutex<Shelf>>) {
    let shelf = Arc::new(Mutex::new(Shelf { sources: modules.iter().copied().collect(), asked: Vec::new() }));
    let shared = Arc::clone(&shelf);
    let find = move |name: &str| {
        let mut shelf = shared.lock().unwrap();
        shelf.asked.push(name.to_owned());
        let file = if name == "site" { "site/__init__.arr" } else { name };
        shelf.sources.get(name).map(|source| Script::compile(file, source)).transpose()
    };
    (Engine::builder().on_import(find).build(), shelf)
}

struct Shelf {
    sources: HashMap<&'static str, &'static str>,
    asked: Vec<String>,
}

#[test]
fn modules_are_asked_for_once_and_only_when_arr_has_none() -> Result<()> {
    let modules = [("site", "from . import units"), ("site.units", "km = scale()"), ("broken", "x = 1\ny = (")];
    let (mut engine, shelf) = on_demand(&modules);
    engine.register_fn("scale", || 1000);
    assert_eq!(engine.eval::<i64>("import math, site, site.units; np.pi; site.units.km")?, 1000);
    assert_eq!(shelf.lock().unwrap().asked, ["site", "site.units"]);
    assert_eq!(kind_of(&mut engine, "from site import absent"), ErrorKind::Import);
    let error = engine.eval::<()>("import broken").unwrap_err();
    let places = Vec::from_iter(error.frames().iter().map(|frame| (&*frame.file, frame.line)));
    assert_eq!((error.kind(), places), (ErrorKind::Syntax, vec![("broken", 2), ("<eval>", 1)]));

    // A check goes by the version that is loaded.
    shelf.lock().unwrap().sources.insert("site.units", "");
    let errors = engine.check(&Script::compile("edit.arr", "from site.units import km\nimport absent")?);
    assert_eq!(Vec::from_iter(errors.iter().map(|error| error.line())), [Some(2)]);
    let mut fragile = Engine::builder().on_import(|_| panic!("no disk")).build();
    assert_eq!(kind_of(&mut fragile, "import a"), ErrorKind::HostPanic);
    Ok(())
}

#[test]
fn a_found_module_hides_any_but_the_reserved_ones_and_only_from_scripts() -> Result<()> {
    let own = "is_the_hosts = True";
    let (mut engine, _) = on_demand(&[("io", own), ("statistics", own), ("json", own)]);
    assert!(engine.eval::<bool>("import io, statistics; io.is_the_hosts and statistics.is_the_hosts")?);
    assert!(engine.eval::<bool>("import json, gzip; gzip.decompress(gzip.compress(b'1')) == json.dumps(1).encode()")?);
    Ok(())
}

#[test]
fn a_reload_is_all_or_nothing() -> Result<()> {
    let first = "from . import units\nseen = [0]\nold = True\ndef rate(): return seen[0] + 1";
    let (mut engine, shelf) = on_demand(&[("site", first), ("site.units", "km = 1000")]);
    engine.eval::<()>("import site\ndef total():\n    return sum([site.rate() for _ in range(5000)])\ntotal()")?;
    engine.set_max_steps(Some(20_000));
    let edit = |source| shelf.lock().unwrap().sources.insert("site", source);
    for (source, kind) in [
        ("new = seen = __name__ = 1\ndef rate(): return 3\nwhile True: pass", ErrorKind::StepLimit),
        ("seen[0] = 7", ErrorKind::Name),
        ("def rate(", ErrorKind::Syntax),
    ] {
        edit(source);
        assert_eq!(engine.reload("site").unwrap_err().kind(), kind);
        assert_eq!(engine.eval::<(i64, bool)>("total(), hasattr(site, 'new')")?, (5000, false), "{source}");
        assert_eq!(engine.get::<String>("site.__name__")?, "site");
    }
    edit("def rate(): return 2");
    engine.reload("site")?;
    assert_eq!(engine.eval::<(i64, bool, i64)>("total(), hasattr(site, 'old'), site.units.km")?, (10_000, false, 1000));
    engine.define("site.extra()", "", || ())?;
    shelf.lock().unwrap().sources.clear();
    assert_eq!(engine.reload("site").unwrap_err().kind(), ErrorKind::Import);
    assert_eq!(engine.call::<i64>("site.rate", ())?, 2);
    Ok(())
}

#[test]
fn a_package_that_failed_half_way_gets_its_submodules_back() -> Result<()> {
    let (mut engine, shelf) = on_demand(&[("site", "import site.units\n1 / 0"), ("site.units", "km = 1000")]);
    assert_eq!(kind_of(&mut engine, "import site"), ErrorKind::Arithmetic);
    shelf.lock().unwrap().sources.insert("site", "import site.units");
    assert_eq!(engine.eval::<i64>("import site; site.units.km")?, 1000);
    Ok(())
}

#[test]
fn what_escapes_from_a_failed_import_keeps_its_globals() -> Result<()> {
    let failing = "import box\nk = 3\ndef count():\n    yield k\nbox.kept = [lambda: k, count()][box.which]\n1 / 0";
    let (mut engine, _) = on_demand(&[("box", ""), ("failing", failing)]);
    for (which, code) in [(0, "box.kept()"), (1, "next(box.kept)")] {
        assert_eq!(
            kind_of(&mut engine, &format!("import box; box.which = {which}; import failing")),
            ErrorKind::Arithmetic
        );
        engine.trim();
        assert_eq!(engine.eval::<i64>(code)?, 3);
    }
    Ok(())
}

#[test]
fn the_hosts_names_leave_a_modules_own_alone() -> Result<()> {
    let mut engine =
        Engine::builder().module("app", "def own(): return 0\ndef ask(): return own(), one(), two()").build();
    engine.define("app.two()", "", || 2)?;
    engine.eval::<()>("import app, math")?;
    for name in ["own", "one", "two"] {
        engine.register_fn(name, || 1);
    }
    engine.define("app.own()", "", || 9)?;
    assert_eq!(engine.eval::<Vec<i64>>("app.ask()")?, [0, 1, 2]);

    // The library goes on with its own.
    engine.define("math.prod(x)", "", |_: ()| -1)?;
    engine.define("math.answer()", "", || 42)?;
    assert_eq!(engine.eval::<Vec<f64>>("import math; math.prod([1]), math.answer(), math.sqrt(4)")?, [-1.0, 42.0, 2.0]);
    assert_eq!(engine.eval::<Vec<f64>>("median(ones((2, 3)), axis=1)")?, [1.0, 1.0]);
    Ok(())
}
