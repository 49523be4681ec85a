//! Lists the files of `stdlib/`. `build.rs` includes this module too, so that it embeds the same ones.

use std::path::Path;
use std::{fs, io};

/// The paths of the `.arr` files under `stdlib`, from there, in order and with `/` between their parts.
pub fn source_paths(stdlib: &Path, with_plots: bool) -> io::Result<Vec<String>> {
    let mut paths = Vec::new();
    let mut folders = vec![String::new()];
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(stdlib.join(&folder))? {
            let entry = entry?;
            let path = format!("{folder}{}", entry.file_name().display());
            // Editors keep their locks and drafts in hidden files.
            let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
            if is_hidden || (path == "matplotlib" && !with_plots) {
                continue;
            }
            if entry.file_type()?.is_dir() {
                folders.push(path + "/");
            } else if path.ends_with(".arr") {
                paths.push(path);
            }
        }
    }
    paths.sort();
    Ok(paths)
}
