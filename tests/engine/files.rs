//! What a script can reach on disk.

use std::fs;
use std::path::Path;

use arrlang::{Engine, EngineBuilder, ErrorKind, Result};

/// A folder with `in/a.txt`, an empty `out/`, and `secret.txt`. Scripts know it as `root`.
fn confined(grant: impl Fn(&Path) -> EngineBuilder) -> (tempfile::TempDir, Engine) {
    let root = tempfile::tempdir().unwrap();
    ["in", "out"].iter().for_each(|name| fs::create_dir(root.path().join(name)).unwrap());
    fs::write(root.path().join("in/a.txt"), "7").unwrap();
    fs::write(root.path().join("secret.txt"), "8").unwrap();
    let mut engine = grant(root.path()).build();
    engine.set("root", root.path().to_str().map(|root| format!("{root}/"))).unwrap();
    engine.eval::<()>("import os, sys").unwrap();
    (root, engine)
}

fn assert_refused(engine: &mut Engine, attempts: &[&str]) {
    for code in attempts {
        assert_eq!(engine.eval::<()>(code).map_err(|error| error.kind()), Err(ErrorKind::Permission), "{code}");
    }
}

#[test]
fn reading_and_writing_are_granted_apart() -> Result<()> {
    let (root, mut engine) =
        confined(|root| Engine::builder().allow_read(root.join("in")).allow_write(root.join("out")));
    engine.eval::<()>(
        "os.makedirs(root + 'out/x/y'); savetxt(root + 'out/x/b.txt', [loadtxt(root + 'in/a.txt')], '%d')",
    )?;
    engine.eval::<()>("with open(root + 'out/x/b.txt', 'a') as f: f.write('9')")?;
    assert_eq!(fs::read_to_string(root.path().join("out/x/b.txt")).unwrap(), "7\n9");
    assert_eq!(engine.eval::<Vec<String>>("os.listdir(root + 'in')")?, ["a.txt"]);
    engine.eval::<()>("open(root + 'out/c', 'w').close(); os.rename(root + 'out/c', root + 'out/d')")?;
    let attempts = [
        "open(root + 'out/x/b.txt')",
        "open(root + 'out/x/b.txt', 'r+')",
        "os.listdir(root + 'out')",
        "open(root + 'in/a.txt', 'r+')",
        "save(root + 'in/new', ones(2))",
        "os.remove(root + 'in/a.txt')",
        "os.rename(root + 'in/a.txt', root + 'out/a.txt')",
        "open(root + 'in/../secret.txt')",
        "save(root + 'out/../new', ones(2))",
        "os.path.exists(root + 'in/../secret.txt')",
        "open(root + 'inner/a.txt')",
        "os.environ",
    ];
    assert_refused(&mut engine, &attempts);
    assert_eq!(fs::read_dir(&root).unwrap().count(), 3);
    Ok(())
}

#[cfg(unix)]
#[test]
fn a_link_leads_only_within_its_folder() -> Result<()> {
    let (root, mut engine) =
        confined(|root| Engine::builder().allow_read(root.join("in")).allow_write(root.join("in")));
    let secret = root.path().join("secret.txt");
    for (name, target) in [("near", Path::new("a.txt")), ("far", Path::new("../secret.txt")), ("whole", &secret)] {
        std::os::unix::fs::symlink(target, root.path().join("in").join(name)).unwrap();
    }
    engine.eval::<()>("savetxt(root + 'in/near', [5], '%d')")?;
    assert_eq!(fs::read_to_string(root.path().join("in/a.txt")).unwrap(), "5\n");
    let attempts = ["open(root + 'in/far')", "open(root + 'in/whole', 'w')", "savetxt(root + 'in/far', [1])"];
    assert_refused(&mut engine, &attempts);
    assert_eq!(fs::read_to_string(secret).unwrap(), "8");
    Ok(())
}

#[test]
fn a_script_cannot_use_up_the_hosts_open_files() -> Result<()> {
    let (_root, mut engine) = confined(|root| Engine::builder().allow_read(root));
    let error = engine.eval::<()>("[open(root + 'secret.txt') for _ in range(10**5)]").unwrap_err();
    assert!(error.to_string().contains("files open"), "{error}");
    engine.eval("for _ in range(500):\n    knot = [open(root + 'secret.txt')]\n    knot.append(knot)")
}

#[test]
fn a_new_engine_reaches_no_file() -> Result<()> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("secret.py"), "value = 7").unwrap();
    let mut engine = Engine::new();
    engine.set("folder", folder.path().to_str())?;
    for code in ["open(folder + '/secret.py')", "open(folder + '/new.txt', 'w')"] {
        assert_eq!(engine.eval::<()>(code).unwrap_err().kind(), ErrorKind::Permission, "{code}");
    }
    assert_eq!(
        engine.eval::<()>("import sys; sys.path.append(folder); import secret").unwrap_err().kind(),
        ErrorKind::Import
    );
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 1);
    Ok(())
}
