//! The system calls that take a path, each both inside a folder that confines it and with the process's whole reach.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::{File, Folder, Metadata, Mode, names_a_folder, real_path};

/// Linux follows no longer chain of symbolic links.
const MOST_LINKS: usize = 40;

/// A path, and the folder that it starts from if it is confined to one.
#[derive(Clone)]
pub struct Location<'a> {
    root: Option<&'a Folder>,
    path: PathBuf,
}

/// Calls the method of this name on the root, or with no root the function in `std::fs`.
macro_rules! at {
    ($location:expr, $function:ident) => {
        match $location.root {
            Some(Folder(root)) => root.$function(&$location.path),
            None => fs::$function(&$location.path),
        }
    };
}

impl<'a> Location<'a> {
    pub fn anywhere(path: &Path) -> Self {
        Self { root: None, path: path.to_owned() }
    }

    pub fn inside(root: &'a Folder, path: PathBuf) -> Self {
        Self { root: Some(root), path }
    }

    /// The path, unless it is confined.
    pub fn unconfined(&self) -> Option<&Path> {
        self.root.is_none().then_some(&self.path)
    }

    pub fn metadata(&self) -> io::Result<Metadata> {
        match self.root {
            Some(Folder(root)) => root.metadata(&self.path),
            None => self.path.metadata().map(Metadata::from_just_metadata),
        }
    }

    pub fn open(&self, mode: Mode) -> io::Result<File> {
        macro_rules! with_mode {
            ($options:ty) => {
                <$options>::new()
                    .read(mode.read)
                    .write(mode.write)
                    .append(mode.append)
                    .truncate(mode.truncate)
                    .create(mode.create)
                    .create_new(mode.create_new)
            };
        }
        match self.root {
            Some(Folder(root)) => Ok(root.open_with(&self.path, with_mode!(cap_std::fs::OpenOptions))?.into_std()),
            None => with_mode!(fs::OpenOptions).open(&self.path),
        }
    }

    /// The names in the folder that is here.
    pub fn names(&self) -> io::Result<impl Iterator<Item = io::Result<OsString>> + use<>> {
        let entries = match self.root {
            Some(Folder(root)) => root.read_dir(&self.path)?,
            None => Folder::open(&self.path)?.0.entries()?,
        };
        Ok(entries.map(|entry| Ok(entry?.file_name())))
    }

    pub fn read_link(&self) -> io::Result<PathBuf> {
        at!(self, read_link)
    }

    pub fn create_folder(&self) -> io::Result<()> {
        at!(self, create_dir)
    }

    pub fn remove_folder(&self) -> io::Result<()> {
        at!(self, remove_dir)
    }

    pub fn remove_file(&self) -> io::Result<()> {
        at!(self, remove_file)
    }

    /// Both locations must be confined, or neither.
    pub fn rename(&self, to: &Self) -> io::Result<()> {
        match (self.root, to.root) {
            (Some(Folder(root)), Some(Folder(other))) => root.rename(&self.path, other, &to.path),
            (None, None) => fs::rename(&self.path, &to.path),
            _ => Err(io::ErrorKind::Unsupported.into()),
        }
    }

    /// Where a chain of symbolic links ends, whether or not a file is there. `None` if it leads to a descriptor.
    pub fn last_link(&self) -> Option<Self> {
        let mut location = self.clone();
        for _ in 0..MOST_LINKS {
            if location.is_descriptor() {
                return None;
            }
            let Ok(target) = location.read_link() else { break };
            location.path.set_file_name(target);
        }
        Some(location)
    }

    /// The folder and the name of [`Self::last_link`].
    pub fn link_target(&self) -> io::Result<(Folder, OsString)> {
        let end = self.last_link().ok_or(io::ErrorKind::Unsupported)?;
        let name = end.path.file_name().filter(|_| !names_a_folder(&end.path)).ok_or(io::ErrorKind::IsADirectory)?;
        let folder = match end.root {
            Some(Folder(root)) => Folder(root.open_dir(end.parent())?),
            None => Folder::open(&end.parent())?,
        };
        Ok((folder, name.to_owned()))
    }

    fn parent(&self) -> PathBuf {
        // The parent of a bare name is the empty path, which names nothing.
        Path::new(".").join(self.path.parent().unwrap_or(&self.path))
    }

    /// Whether this is a name such as `/dev/fd/3`. Whoever holds that file open would not see a new one.
    fn is_descriptor(&self) -> bool {
        let is_listing = |folder: &Path| folder.starts_with("/proc") || folder.starts_with("/dev/fd");
        self.root.is_none() && real_path(&self.parent()).is_ok_and(|folder| is_listing(&folder))
    }
}
