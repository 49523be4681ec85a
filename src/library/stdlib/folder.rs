//! Reads `stdlib/` from the checkout. `build.rs` includes this module too, so that it embeds the same files. That is
//! why it does not go through `platform/`.

use std::path::Path;
use std::{fs, io};

/// The path and the text of each `.arr` file, in order. A path starts at `stdlib`, and has `/` between its parts.
pub fn sources(stdlib: &Path, with_plots: bool) -> io::Result<Vec<(String, String)>> {
    let mut files = Vec::new();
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
                files.push((path, fs::read_to_string(entry.path())?));
            }
        }
    }
    files.sort();
    Ok(files)
}
