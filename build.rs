//! Generates the parser from `grammar/`, and the index of the names that `stdlib/` defines.

use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=grammar");
    println!("cargo::rerun-if-changed=stdlib");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    lalrpop::Configuration::new().set_in_dir("grammar").set_out_dir(&out).process()?;
    fs::write(out.join("stdlib.rs"), stdlib_index()?)?;
    Ok(())
}

/// `stdlib/NAMESPACE.arr` and each file in `stdlib/NAMESPACE/` add their public names to NAMESPACE.
fn stdlib_index() -> Result<String, Box<dyn Error>> {
    let mut index = String::from("&[\n");
    for entry in sorted_entries(Path::new("stdlib"))? {
        let name = entry.file_name().unwrap_or_default().to_string_lossy();
        let namespace = name.trim_end_matches(".arr");
        if namespace.starts_with("matplotlib") && env::var_os("CARGO_FEATURE_PLOT").is_none() {
            continue;
        }
        for file in if entry.is_dir() { sorted_entries(&entry)? } else { vec![entry.clone()] } {
            let text = fs::read_to_string(&file)?;
            let names: Vec<&str> = text.lines().filter_map(defined_name).collect();
            let path = file.to_string_lossy().replace('\\', "/");
            let text = format!("include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/\", {path:?}))");
            writeln!(index, "File {{ namespace: {namespace:?}, path: {path:?}, names: &{names:?}, text: {text} }},")?;
        }
    }
    Ok(index + "]")
}

fn sorted_entries(folder: &Path) -> std::io::Result<Vec<PathBuf>> {
    let mut entries = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>()?;
    entries.retain(|path| path.is_dir() || path.extension().is_some_and(|extension| extension == "arr"));
    entries.sort();
    Ok(entries)
}

/// The public name that a line at the margin defines with `def`, `class` or `=`.
fn defined_name(line: &str) -> Option<&str> {
    let declared = line.strip_prefix("def ").or_else(|| line.strip_prefix("class "));
    let rest = declared.unwrap_or(line);
    let (name, after) = rest.split_at(rest.find(|c: char| !c.is_alphanumeric() && c != '_')?);
    let is_private = name.starts_with('_') && !name.ends_with("__");
    (!name.is_empty() && !is_private && (declared.is_some() || after.starts_with(" = "))).then_some(name)
}
