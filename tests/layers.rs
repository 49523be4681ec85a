//! Holds `src/` and `crates/core/src/` to the order of layers in `docs/architecture.md`.

use std::fs;
use std::path::{Path, PathBuf};

const LAYERS: [&str; 12] =
    ["budget", "array", "kernels", "formats", "syntax", "runtime", "ops", "eval", "library", "check", "engine", "cli"];

/// Whether code in `layer` may use `path`, which follows `crate::`.
fn may_use(layer: &str, path: &str) -> bool {
    let used = path.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap();
    let rank = |name| LAYERS.iter().position(|layer| *layer == name);
    match (layer, used) {
        ("cli", "engine") => path.starts_with("engine::tooling"),
        ("cli", _) => used == "cli" || rank(used).is_none(),
        // The library reaches elements only through `ops`, so that every use of them can be traced.
        ("library" | "check", "kernels") => false,
        ("runtime" | "ops", "syntax") => !path.starts_with("syntax::ast"),
        // The crate's root exports the engine.
        _ => rank(used).or(rank("engine")) <= rank(layer),
    }
}

/// The paths after each `crate::`, with one level of braces opened. Comments and unit tests are left out.
fn crate_paths(source: &str) -> Vec<String> {
    let code = source.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let code: String = code.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
    let expand = |rest: &str| match rest.strip_prefix('{') {
        Some(group) => group
            .split('}')
            .next()
            .unwrap()
            .split(',')
            .map(|path| path.trim().to_owned())
            .filter(|path| !path.is_empty())
            .collect(),
        None => vec![rest.chars().take(40).collect()],
    };
    code.split("crate::").skip(1).flat_map(expand).collect()
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_in(&path) } else { vec![path] }).collect()
}

#[test]
fn each_folder_uses_only_those_above_it() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let folders = [root.join("src"), root.join("crates/core/src")];
    let mut breaches = Vec::new();
    for (src, file) in folders.iter().flat_map(|src| files_in(src).into_iter().map(move |file| (src, file))) {
        let parts: Vec<&str> = file.strip_prefix(src).unwrap().iter().map(|part| part.to_str().unwrap()).collect();
        let [layer, _, ..] = parts[..] else { continue };
        assert!(LAYERS.contains(&layer), "src/{layer} has no place among the layers");
        let source = fs::read_to_string(&file).unwrap();
        for other in LAYERS.iter().filter(|other| !may_use(layer, &format!("{other}::"))) {
            let depth = parts.len() - usize::from(parts.ends_with(&["mod.rs"]));
            if source.contains(&format!("{}{other}::", "super::".repeat(depth))) {
                breaches.push(format!("{} reaches {other} through super", parts.join("/")));
            }
        }
        breaches.extend(
            crate_paths(&source)
                .iter()
                .filter(|path| !may_use(layer, path))
                .map(|path| format!("{} uses {path}", parts.join("/"))),
        );
    }
    assert!(breaches.is_empty(), "{}", breaches.join("\n"));
}

#[test]
fn a_use_of_a_lower_layer_is_noticed() {
    let refused = |layer, source| crate_paths(source).iter().any(|path| !may_use(layer, path));
    assert!(refused("array", "use crate::kernels::simd;"));
    assert!(refused("runtime", "use crate::{budget, ops};"));
    assert!(refused("ops", "fn f() { crate::Engine::new(); }"));
    assert!(refused("library", "use crate::kernels::gather;"));
    assert!(refused("cli", "use crate::runtime::Vm;"));
    assert!(!refused("ops", "use crate::{array, runtime};\n// see crate::library"));
}
