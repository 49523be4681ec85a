//! Generates the parser from `grammar/`, and embeds `stdlib/` unless this build is to read it from disk.

use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

#[path = "src/library/stdlib/folder.rs"]
mod folder;

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=grammar");
    println!("cargo::rerun-if-env-changed=ARR_CHECKOUT");
    let package = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?);
    let out = PathBuf::from(env::var("OUT_DIR")?);
    lalrpop::Configuration::new().set_in_dir("grammar").set_out_dir(&out).process()?;

    let stdlib = package.join("stdlib");
    let origin = if is_own_checkout(&package) && is_for_development(&out) {
        format!("Origin::Folder({stdlib:?})")
    } else {
        println!("cargo::rerun-if-changed=stdlib");
        embedded(&stdlib)?
    };
    fs::write(out.join("stdlib.rs"), origin)?;
    Ok(())
}

/// Only then is `stdlib/` sure to be there when the program runs. A host's debug build may be copied anywhere.
fn is_own_checkout(package: &Path) -> bool {
    let Some(checkout) = env::var_os("ARR_CHECKOUT") else { return false };
    match (fs::canonicalize(checkout), fs::canonicalize(package)) {
        (Ok(checkout), Ok(package)) => checkout == package,
        _ => false,
    }
}

fn is_for_development(out: &Path) -> bool {
    // Cargo reports `quick` as `release`, from which it inherits. Its name shows only in `quick/build/…/out`.
    let build_folder = out.ancestors().find(|folder| folder.ends_with("build"));
    let is_quick = build_folder.is_some_and(|folder| folder.ends_with("quick/build"));
    is_quick || env::var("PROFILE").is_ok_and(|profile| profile == "debug")
}

fn embedded(stdlib: &Path) -> Result<String, Box<dyn Error>> {
    let with_plots = env::var_os("CARGO_FEATURE_PLOT").is_some();
    let mut files = String::new();
    for (path, _) in folder::sources(stdlib, with_plots)? {
        writeln!(files, "({path:?}, include_str!({:?})),", stdlib.join(&path))?;
    }
    Ok(format!("Origin::Embedded(&[\n{files}])"))
}
