//! The folders that a host has granted, and where a script's path leads within them.

use std::io;
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

use crate::platform::files::{Folder, real_path, working_folder};

/// What a script wants to do with a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Right {
    Read,
    Write,
}

#[derive(Clone)]
pub struct Grant {
    /// Every path under it is followed from this handle, which neither `..` nor a link can leave.
    folder: Rc<io::Result<Folder>>,
    /// The absolute path as the host spelt it, and with its links resolved.
    names: Vec<PathBuf>,
    pub right: Right,
}

impl Grant {
    pub fn new(path: &Path, right: Right) -> Self {
        let names = [absolute(path), real_path(path)].into_iter().flatten().collect();
        Self { folder: Rc::new(Folder::open(path)), names, right }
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

    pub fn folder(&self) -> io::Result<&Folder> {
        let unopened = |error: &io::Error| io::Error::new(error.kind(), "The granted folder could not be opened");
        (*self.folder).as_ref().map_err(unopened)
    }
}

/// Only a leading `..` is resolved: the working folder's path has no links, and the rest may.
pub fn absolute(path: &Path) -> io::Result<PathBuf> {
    if path.is_absolute() {
        return Ok(path.to_owned());
    }
    let mut folder = working_folder()?;
    let mut rest = path.components();
    while let Some(step @ (Component::CurDir | Component::ParentDir)) = rest.clone().next() {
        if step == Component::ParentDir {
            folder.pop();
        }
        rest.next();
    }
    Ok(folder.join(rest))
}
