//! Holds `src/` and `crates/core/src/` to the order of layers in `docs/architecture.md`.

use std::fs;
use std::path::{Path, PathBuf};

const LAYERS: [&str; 14] = [
    "platform", "budget", "array", "kernels", "formats", "syntax", "runtime", "ops", "eval", "library", "jit", "check",
    "engine", "cli",
];

/// What only `platform/` may name, and the terminal's front end. Each is matched at the start of a word.
const OF_THE_PLATFORM: [&[&str]; 7] = [
    &["corosensei"],
    &["Instant", "SystemTime", "cpu_time"],
    &["RandomState", "getrandom"],
    &["thread::", "std::thread", "rayon", "available_parallelism", "Par::"],
    &["memmap2"],
    &["fs::", "std::fs", "env::", "std::env", "cap_std", "cap_tempfile", "canonicalize", "\"/proc", "\"/sys", "\"/dev"],
    &["std::os", "rustix", "libc::", "nix::", "target_os", "target_family", "target_env"],
];

/// The files that may ask what a buffer holds: element access, the function that runs primitives, and the tape's
/// shortcuts past that.
const KNOW_CONTENTS: [&str; 5] = [
    "array/access.rs",
    "array/buffer.rs",
    "array/followers.rs",
    "ops/array/primitive/bind.rs",
    "ops/gradient/shortcuts.rs",
];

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

/// The source without its comments and unit tests.
fn code_of(source: &str) -> String {
    let code = source.split("#[cfg(test)]\nmod tests {").next().unwrap();
    code.lines().filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join(" ")
}

/// What the source names that differs from one system to another.
fn uses_of_the_system(source: &str) -> Vec<&'static str> {
    let code = code_of(source);
    let starts_word = |at: usize| !code[..at].ends_with(|c: char| c.is_alphanumeric() || c == '_');
    // NumPy has a `random.RandomState` too.
    let is_of_a_script = |at: usize| code[..at].ends_with("random.");
    let is_named = |name: &&str| code.match_indices(name).any(|(at, _)| starts_word(at) && !is_of_a_script(at));
    let conditions = code.split("cfg").skip(1).filter_map(|rest| rest.split([']', '{', ';']).next());
    let words: Vec<&str> = conditions.flat_map(|condition| condition.split(['(', ')', ',', ' '])).collect();
    let families = ["unix", "windows"].into_iter().filter(|family| words.contains(family));
    OF_THE_PLATFORM.concat().into_iter().filter(is_named).chain(families).collect()
}

/// The paths after each `crate::`, with one level of braces opened.
fn crate_paths(source: &str) -> Vec<String> {
    let code = code_of(source);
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

/// Each source file's path below its crate's `src/`, with `/` between the parts, and its text.
fn sources() -> Vec<(String, String)> {
    let mut sources = Vec::new();
    for src in ["src", "crates/core/src"].map(|src| Path::new(env!("CARGO_MANIFEST_DIR")).join(src)) {
        for file in files_in(&src) {
            let parts: Vec<&str> = file.strip_prefix(&src).unwrap().iter().map(|part| part.to_str().unwrap()).collect();
            sources.push((parts.join("/"), fs::read_to_string(&file).unwrap()));
        }
    }
    sources
}

#[test]
fn each_folder_uses_only_those_above_it() {
    let mut breaches = Vec::new();
    for (file, source) in sources() {
        let parts: Vec<&str> = file.split('/').collect();
        let [layer, _, ..] = parts[..] else { continue };
        assert!(LAYERS.contains(&layer), "src/{layer} has no place among the layers");
        for other in LAYERS.iter().filter(|other| !may_use(layer, &format!("{other}::"))) {
            let depth = parts.len() - usize::from(parts.ends_with(&["mod.rs"]));
            if source.contains(&format!("{}{other}::", "super::".repeat(depth))) {
                breaches.push(format!("{file} reaches {other} through super"));
            }
        }
        breaches.extend(
            crate_paths(&source).iter().filter(|path| !may_use(layer, path)).map(|path| format!("{file} uses {path}")),
        );
    }
    assert!(breaches.is_empty(), "{}", breaches.join("\n"));
}

#[test]
fn only_the_platform_names_the_system() {
    let mut breaches = Vec::new();
    for (file, source) in sources() {
        let is_free = file.starts_with("platform/") || file.starts_with("cli/") || file == "library/stdlib/folder.rs";
        if !is_free {
            breaches.extend(uses_of_the_system(&source).iter().map(|name| format!("{file} names {name}")));
        }
    }
    assert!(breaches.is_empty(), "{}", breaches.join("\n"));
}

#[test]
fn only_bind_and_element_access_ask_what_a_buffer_holds() {
    let asks = |file: &str, code: &str| {
        let asks_which =
            [".contents()", "set_contents(", " Contents::", "(Contents::"].iter().any(|name| code.contains(name));
        // What is known is the checker's subject, and a library function may refuse or keep gradients.
        let asks_if_known = code.contains("is_known()") && !file.starts_with("check/");
        let asks_if_traced =
            code.contains("is_traced") && !file.starts_with("library/") && !file.starts_with("ops/gradient/");
        asks_which || asks_if_known || asks_if_traced
    };
    let askers = sources().into_iter().filter(|(file, source)| asks(file, &code_of(source))).map(|(file, _)| file);
    let mut askers: Vec<String> = askers.collect();
    askers.sort();
    assert_eq!(askers, KNOW_CONTENTS);
}

#[test]
fn a_use_of_the_system_is_noticed() {
    assert_eq!(uses_of_the_system("use std::time::{Duration, Instant};"), ["Instant"]);
    assert_eq!(uses_of_the_system("use std::{fs, io};\nfn f() { fs::read(\"/proc/1\"); }"), ["fs::", "\"/proc"]);
    assert_eq!(uses_of_the_system("#[cfg(not(any(unix, test)))]\nfn f() {}"), ["unix"]);
    assert!(uses_of_the_system("// Instant\n#[signature(\"numpy.random.RandomState.seed()\")]").is_empty());
    assert!(uses_of_the_system("#[cfg(test)]\nfn f() { defs::get(windows); }").is_empty());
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
