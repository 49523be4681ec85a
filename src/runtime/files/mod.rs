//! The one way from a script to the file system. It is closed until the host opens it.

mod grant;

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use cap_std::ambient_authority;
use cap_std::fs::{Dir, Metadata};
use cap_tempfile::TempFile;
pub use grant::{Grant, Right};

use super::{Error, Result, Vm, types};
use crate::budget::{ensure, fault};

/// How many files a confined script may keep open. They count against the host's own limit.
const MOST_OPEN: usize = 128;
const MOST_LINKS: usize = 40;

#[derive(Default)]
pub struct Files {
    /// Whether whatever the process may reach is allowed.
    pub is_unrestricted: bool,
    pub grants: Vec<Grant>,
    is_read_only: bool,
    tickets: Rc<()>,
}

/// Held beside a file that stays open after the call that opened it.
pub struct Ticket(#[expect(dead_code, reason = "only its count matters")] Rc<()>);

/// How a file is opened, as in `std::fs::OpenOptions`.
#[derive(Clone, Copy, Default)]
pub struct Mode {
    pub read: bool,
    pub write: bool,
    pub append: bool,
    pub truncate: bool,
    pub create: bool,
    pub create_new: bool,
}

/// A path that a script may use, and the granted folder that it starts from, if it is confined to one.
struct Place<'a>(Option<&'a Dir>, PathBuf);

/// Calls the function of this name in `std::fs`, or the method of the granted folder.
macro_rules! at {
    ($place:expr, $function:ident) => {
        match $place {
            Place(Some(folder), path) => folder.$function(path),
            Place(None, path) => std::fs::$function(path),
        }
    };
}

impl Place<'_> {
    fn metadata(&self) -> io::Result<Metadata> {
        match self {
            Self(Some(folder), path) => folder.metadata(path),
            Self(None, path) => path.metadata().map(Metadata::from_just_metadata),
        }
    }

    fn open(&self, mode: Mode) -> io::Result<File> {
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
        match self {
            // A pipe or a device could keep the host's thread waiting for ever.
            Self(Some(_), _) if self.metadata().is_ok_and(|about| !about.is_file() && !about.is_dir()) => {
                Err(io::Error::new(io::ErrorKind::PermissionDenied, "Not an ordinary file"))
            }
            Self(Some(folder), path) => Ok(folder.open_with(path, with_mode!(cap_std::fs::OpenOptions))?.into_std()),
            Self(None, path) => with_mode!(std::fs::OpenOptions).open(path),
        }
    }

    /// The folder and the name at which a chain of symbolic links ends, whether or not a file is there.
    fn link_target(mut self) -> io::Result<(Dir, OsString)> {
        for _ in 0..MOST_LINKS {
            let Ok(target) = at!(&self, read_link) else { break };
            self.1.set_file_name(target);
        }
        let parent = Path::new(".").join(self.1.parent().unwrap_or(&self.1));
        let folder = match self.0 {
            Some(folder) => folder.open_dir(parent)?,
            None => Dir::open_ambient_dir(parent, ambient_authority())?,
        };
        Ok((folder, self.1.file_name().ok_or(io::ErrorKind::NotFound)?.to_owned()))
    }
}

fn failed(path: &Path) -> impl Fn(io::Error) -> Error + Copy {
    move |error| Error::io(&error, &path.to_string_lossy())
}

impl Files {
    /// The same reach, with no right to change anything.
    pub fn read_only(&self) -> Self {
        Self { grants: self.grants.clone(), is_read_only: true, tickets: Rc::default(), ..*self }
    }

    /// With no right, any grant will do: that is enough to see what kind of thing is there.
    fn place(&self, path: &Path, right: Option<Right>) -> Result<Place<'_>> {
        ensure!(!self.is_read_only || right != Some(Right::Write), Permission, "no file may be changed now");
        if self.is_unrestricted {
            return Ok(Place(None, path.to_owned()));
        }
        let shown = path.display();
        ensure!(!self.grants.is_empty(), Permission, "this script has no access to files: '{shown}'");
        let whole = grant::absolute(path).map_err(failed(path))?;
        let granted = self.grants.iter().filter(|grant| right.is_none_or(|right| right == grant.right));
        // Of nested grants the outermost lets most links through.
        let found = granted.filter_map(|grant| Some((grant, grant.remainder(&whole)?)));
        let verb = if right == Some(Right::Write) { "write" } else { "read" };
        let (grant, rest) = found
            .max_by_key(|(_, rest)| rest.as_os_str().len())
            .ok_or_else(|| fault!(Permission, "this script may not {verb} '{shown}'"))?;
        Ok(Place(Some(grant.folder().map_err(failed(path))?), Path::new(".").join(rest)))
    }

    /// Opens a file to read it.
    pub fn open(&self, path: &Path) -> Result<File> {
        self.open_as(path, Mode { read: true, ..Mode::default() })
    }

    pub fn open_as(&self, path: &Path, mode: Mode) -> Result<File> {
        let writes = mode.write || mode.append;
        let open = |right, mode| self.place(path, Some(right))?.open(mode).map_err(failed(path));
        if writes && mode.read {
            // The path is followed under both grants, since a link in it may leave only one of them.
            self.reachable(path, Some(Right::Read))?;
        }
        open(if writes { Right::Write } else { Right::Read }, mode)
    }

    /// What is at `path`, if anything. Fails only if the script may not look there.
    fn reachable(&self, path: &Path, right: Option<Right>) -> Result<Option<Metadata>> {
        match self.place(path, right)?.metadata() {
            Err(error) if !self.is_unrestricted && error.kind() == io::ErrorKind::PermissionDenied => {
                Err(failed(path)(error))
            }
            about => Ok(about.ok()),
        }
    }

    /// Leave to keep one more file open.
    pub fn ticket(&self, vm: &Vm) -> Result<Ticket> {
        let has_room = || self.is_unrestricted || Rc::strong_count(&self.tickets) <= MOST_OPEN;
        if !has_room() {
            vm.budget.collect_cycles()?;
        }
        let refusal = || Error::new(&types::OS_ERROR, format!("a script can keep at most {MOST_OPEN} files open"));
        has_room().then(|| Ticket(Rc::clone(&self.tickets))).ok_or_else(refusal)
    }

    /// Replaces a file by what `write` writes, all at once, so that a failure leaves the old one. The
    /// file keeps its mode, and a symbolic link to it stays a link.
    pub fn replace(&self, path: &Path, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        let (place, failed) = (self.place(path, Some(Right::Write))?, failed(path));
        let write_to = |file: &mut dyn Write| {
            let mut sink = BufWriter::new(file);
            write(&mut sink).and_then(|()| sink.flush().map_err(failed))
        };
        // Opening the old file shows whether it may be written at all.
        let mut old = match place.open(Mode { write: true, ..Mode::default() }) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            opened => Some(opened.and_then(|file| Ok((Metadata::from_file(&file)?, file))).map_err(failed)?),
        };
        if let Some((_, device)) = old.as_mut().filter(|(about, _)| !about.is_file()) {
            return write_to(device);
        }
        let (folder, name) = place.link_target().map_err(failed)?;
        let mut new = TempFile::new(&folder).map_err(failed)?;
        old.map_or(Ok(()), |(about, _)| new.as_file().set_permissions(about.permissions())).map_err(failed)?;
        write_to(&mut new)?;
        new.as_file().sync_all().and_then(|()| new.replace(name)).map_err(failed)
    }

    /// What is at `path`, if anything.
    pub fn inspect(&self, path: &Path) -> Result<Option<Metadata>> {
        self.reachable(path, None)
    }

    pub fn size(&self, path: &Path) -> Result<u64> {
        Ok(self.place(path, None)?.metadata().map_err(failed(path))?.len())
    }

    /// What a symbolic link points to, if `path` is one.
    pub fn link(&self, path: &Path) -> Result<Option<PathBuf>> {
        Ok(at!(self.place(path, None)?, read_link).ok())
    }

    /// Calls `visit` with each name in a folder.
    pub fn list(&self, path: &Path, mut visit: impl FnMut(OsString) -> Result<()>) -> Result<()> {
        let entries = match self.place(path, Some(Right::Read))? {
            Place(Some(folder), path) => folder.read_dir(path),
            Place(None, path) => Dir::open_ambient_dir(path, ambient_authority()).and_then(|folder| folder.entries()),
        };
        entries.map_err(failed(path))?.try_for_each(|entry| visit(entry.map_err(failed(path))?.file_name()))
    }

    pub fn create_folder(&self, path: &Path) -> Result<()> {
        at!(self.place(path, Some(Right::Write))?, create_dir).map_err(failed(path))
    }

    pub fn remove_folder(&self, path: &Path) -> Result<()> {
        at!(self.place(path, Some(Right::Write))?, remove_dir).map_err(failed(path))
    }

    pub fn remove_file(&self, path: &Path) -> Result<()> {
        at!(self.place(path, Some(Right::Write))?, remove_file).map_err(failed(path))
    }

    pub fn rename(&self, from: &Path, to: &Path) -> Result<()> {
        // Moving a file must not be a way to read it.
        let with = |right| self.grants.iter().filter(move |grant| grant.right == right);
        if with(Right::Read).any(|readable| with(Right::Write).any(|writable| readable.overlaps(writable))) {
            self.reachable(from, Some(Right::Read))?;
        }
        match (self.place(from, Some(Right::Write))?, self.place(to, Some(Right::Write))?) {
            (Place(Some(folder), from), Place(Some(other), to)) => folder.rename(from, other, to),
            _ => std::fs::rename(from, to),
        }
        .map_err(failed(from))
    }

    pub fn working_folder(&self) -> Result<PathBuf> {
        let here = Path::new(".");
        self.place(here, None).and_then(|_| std::env::current_dir().map_err(failed(here)))
    }

    /// The process's environment variables, which only a script with full access may see.
    pub fn environment(&self) -> Result<std::env::VarsOs> {
        ensure!(self.is_unrestricted, Permission, "this script has no access to the environment");
        Ok(std::env::vars_os())
    }

    /// What may not be read is no file.
    pub fn is_file(&self, path: &Path) -> bool {
        matches!(self.reachable(path, Some(Right::Read)), Ok(Some(about)) if about.is_file())
    }

    pub fn is_folder(&self, path: &Path) -> bool {
        matches!(self.reachable(path, Some(Right::Read)), Ok(Some(about)) if about.is_dir())
    }

    /// A whole file, read in pieces so that an endless one meets the budget.
    pub fn read(&self, vm: &Vm, path: &Path) -> Result<Vec<u8>> {
        const PIECE: usize = 1 << 16;
        let (file, mut bytes) = (self.open(path)?, Vec::new());
        loop {
            vm.budget.reserve(&mut bytes, PIECE)?;
            if (&file).take(PIECE as u64).read_to_end(&mut bytes).map_err(failed(path))? == 0 {
                return Ok(bytes);
            }
        }
    }
}

impl Error {
    /// The `OSError` for a failure on `path`, worded as Python's is.
    pub fn io(error: &io::Error, path: &str) -> Self {
        let class = match error.kind() {
            io::ErrorKind::NotFound => &types::FILE_NOT_FOUND_ERROR,
            io::ErrorKind::AlreadyExists => &types::FILE_EXISTS_ERROR,
            io::ErrorKind::PermissionDenied => &types::PERMISSION_ERROR,
            io::ErrorKind::IsADirectory => &types::IS_A_DIRECTORY_ERROR,
            io::ErrorKind::NotADirectory => &types::NOT_A_DIRECTORY_ERROR,
            io::ErrorKind::BrokenPipe => &types::BROKEN_PIPE_ERROR,
            _ => &types::OS_ERROR,
        };
        let text = error.to_string();
        let reason = text.split(" (os error").next().unwrap_or_default();
        let number = error.raw_os_error().map(|number| format!("[Errno {number}] ")).unwrap_or_default();
        Self::new(class, format!("{number}{reason}: '{path}'"))
    }
}
