//! The folders that a host has granted, and where a script's path leads within them.

use std::io;
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

use cap_std::ambient_authority;
use cap_std::fs::Dir;

/// What a script wants to do with a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Right {
    Read,
    Write,
}

#[derive(Clone)]
pub struct Grant {
    /// Every path under it is followed from this handle, which neither `..` nor a link can leave.
    folder: Rc<io::Result<Dir>>,
    /// The absolute path as the host spelt it, and with its links resolved.
    names: Vec<PathBuf>,
    pub right: Right,
}

impl Grant {
    pub fn new(path: &Path, right: Right) -> Self {
        let names = [absolute(path), path.canonicalize()].into_iter().flatten().collect();
        Self { folder: Rc::new(Dir::open_ambient_dir(path, ambient_authority())), names, right }
    }

    /// What is left of an absolute path after the folder's own name.
    pub fn remainder<'a>(&self, path: &'a Path) -> Option<&'a Path> {
        self.names.iter().find_map(|name| path.strip_prefix(name).ok())
    }

    /// Whether an absolute path is that of the folder, or of one above it.
    pub fn lies_under(&self, path: &Path) -> bool {
        path.is_absolute() && self.names.iter().any(|name| name.starts_with(path))
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        let holds = |outer: &Self, inner: &Self| inner.names.iter().any(|name| outer.remainder(name).is_some());
        holds(self, other) || holds(other, self)
    }

    pub fn folder(&self) -> io::Result<&Dir> {
        let unopened = |error: &io::Error| io::Error::new(error.kind(), "The granted folder could not be opened");
        (*self.folder).as_ref().map_err(unopened)
    }
}

/// Only a leading `..` is resolved: the working folder's path has no links, and the rest may.
pub fn absolute(path: &Path) -> io::Result<PathBuf> {
    if path.is_absolute() {
        return Ok(path.to_owned());
    }
    let mut folder = std::env::current_dir()?;
    let mut rest = path.components();
    while let Some(step @ (Component::CurDir | Component::ParentDir)) = rest.clone().next() {
        if step == Component::ParentDir {
            folder.pop();
        }
        rest.next();
    }
    Ok(folder.join(rest))
}
