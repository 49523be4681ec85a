//! The one way from a script to the file system. It is closed until the host opens it.

mod grant;
mod identity;
mod save;
mod stoppable;

use std::cell::{OnceCell, RefCell};
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::rc::{Rc, Weak};

use cap_std::ambient_authority;
use cap_std::fs::{Dir, Metadata};
pub use grant::{Grant, Right};
pub use save::Sink;
pub use stoppable::Stoppable;

use self::identity::Identity;
use super::{Error, Result, Vm, types};
use crate::budget::{Budget, Fault, Stop, brief, ensure, fault};

/// How many files a confined script may keep open. They count against the host's own limit.
const MOST_OPEN: usize = 128;
/// No system has longer paths, and each step on the way to one would copy it.
const LONGEST_PATH: usize = 1 << 17;

#[derive(Default)]
pub struct Files {
    /// Whether whatever the process may reach is allowed.
    pub is_unrestricted: bool,
    pub grants: Vec<Grant>,
    is_read_only: bool,
    tickets: RefCell<Vec<Weak<OnceCell<Identity>>>>,
}

/// Held beside a file that stays open after the call that opened it.
pub struct Ticket(Rc<OnceCell<Identity>>);

impl Ticket {
    /// Has a save write into `file` for as long as the ticket is held. A rename would leave the handle behind.
    pub fn pin(&self, file: &File) {
        if let Some(identity) = identity::of(file) {
            self.0.get_or_init(|| identity);
        }
    }
}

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
struct AllowedPath<'a>(Option<&'a Dir>, PathBuf);

/// Calls the function of this name in `std::fs`, or the method of the granted folder.
macro_rules! at {
    ($place:expr, $function:ident) => {
        match $place {
            AllowedPath(Some(folder), path) => folder.$function(path),
            AllowedPath(None, path) => std::fs::$function(path),
        }
    };
}

impl AllowedPath<'_> {
    fn metadata(&self) -> io::Result<Metadata> {
        match self {
            Self(Some(folder), path) => folder.metadata(path),
            Self(None, path) => path.metadata().map(Metadata::from_just_metadata),
        }
    }

    fn open(&self, budget: &Budget, mode: Mode) -> io::Result<File> {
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
            Self(None, path) if let Some(pipe) = stoppable::open_pipe(budget, path, mode) => pipe,
            Self(None, path) => with_mode!(std::fs::OpenOptions).open(path),
        }
    }

    fn read_link(&self) -> io::Result<PathBuf> {
        at!(self, read_link)
    }
}

/// Whether the path ends in `/` or `/.`, which `Path`'s own methods overlook.
fn names_a_folder(path: &Path) -> bool {
    matches!(path.as_os_str().as_encoded_bytes(), [.., b'/'] | [.., b'/', b'.'])
}

fn failed(path: &Path) -> impl Fn(io::Error) -> Error + Copy {
    move |error| Error::io(&error, &path.to_string_lossy())
}

impl Files {
    /// The same reach, with no right to change anything.
    pub fn read_only(&self) -> Self {
        Self { grants: self.grants.clone(), is_read_only: true, tickets: RefCell::default(), ..*self }
    }

    /// With no right, any grant will do: that is enough to see what kind of thing is there.
    fn place(&self, path: &Path, right: Option<Right>) -> Result<AllowedPath<'_>> {
        ensure!(!self.is_read_only || right != Some(Right::Write), Permission, "no file may be changed now");
        if path.as_os_str().len() > LONGEST_PATH {
            return Err(failed(path)(io::Error::new(io::ErrorKind::InvalidFilename, "File name too long")));
        }
        if self.is_unrestricted {
            return Ok(AllowedPath(None, path.to_owned()));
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
        let mut inside = Path::new(".").join(rest);
        if names_a_folder(path) {
            inside.push("");
        }
        Ok(AllowedPath(Some(grant.folder().map_err(failed(path))?), inside))
    }

    /// Opens a file to read it.
    pub fn open(&self, vm: &Vm, path: &Path) -> Result<Stoppable> {
        self.open_as(vm, path, Mode { read: true, ..Mode::default() })
    }

    pub fn open_as(&self, vm: &Vm, path: &Path, mode: Mode) -> Result<Stoppable> {
        let writes = mode.write || mode.append;
        if writes && mode.read {
            // The path is followed under both grants, since a link in it may leave only one of them.
            self.reachable(path, Some(Right::Read))?;
        }
        let place = self.place(path, Some(if writes { Right::Write } else { Right::Read }))?;
        Ok(Stoppable::new(&vm.budget, place.open(&vm.budget, mode).map_err(failed(path))?))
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
        let has_room = || {
            let mut tickets = self.tickets.borrow_mut();
            tickets.retain(|ticket| ticket.strong_count() > 0);
            self.is_unrestricted || tickets.len() < MOST_OPEN
        };
        if !has_room() {
            vm.budget.collect_cycles()?;
        }
        if !has_room() {
            return Err(Error::new(&types::OS_ERROR, format!("a script can keep at most {MOST_OPEN} files open")));
        }
        let ticket = Ticket(Rc::default());
        self.tickets.borrow_mut().push(Rc::downgrade(&ticket.0));
        Ok(ticket)
    }

    /// Whether the script has a handle to `file` that must see what is saved there. Its output is such a handle.
    fn is_pinned(&self, file: &File) -> bool {
        let Some(identity) = identity::of(file) else { return false };
        let is_output = Metadata::from_file(file).is_ok_and(|about| identity::standard_stream(&about).is_some());
        is_output
            || self.tickets.borrow().iter().filter_map(Weak::upgrade).any(|ticket| ticket.get() == Some(&identity))
    }

    /// A handle to the process's standard output or error, if `path` names the stream, as `/dev/stdout` does. Opening
    /// its file afresh would truncate it, or write over what is printed. An ordinary file's own name means the file.
    pub fn standard_stream(&self, path: &Path) -> Option<File> {
        let is_allowed = self.is_unrestricted && !self.is_read_only;
        let about = is_allowed.then(|| self.inspect(path))?.ok()??;
        identity::standard_stream(&about)
            .filter(|_| !about.is_file() || AllowedPath(None, path.to_owned()).last_link().is_none())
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
        // A path into a grant leads through the folders above it, which a script knows of by the grant's name.
        if !self.is_unrestricted && self.grants.iter().any(|grant| grant.lies_under(path)) {
            return Ok(std::fs::read_link(path).ok());
        }
        Ok(self.place(path, None)?.read_link().ok())
    }

    /// Calls `visit` with each name in a folder.
    pub fn list(&self, path: &Path, mut visit: impl FnMut(OsString) -> Result<()>) -> Result<()> {
        let entries = match self.place(path, Some(Right::Read))? {
            AllowedPath(Some(folder), path) => folder.read_dir(path),
            AllowedPath(None, path) => {
                Dir::open_ambient_dir(path, ambient_authority()).and_then(|folder| folder.entries())
            }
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
            (AllowedPath(Some(folder), from), AllowedPath(Some(other), to)) => folder.rename(from, other, to),
            _ => std::fs::rename(from, to),
        }
        .map_err(failed(from))
    }

    /// Any grant lets a script know it, since relative paths into the grant start there.
    pub fn working_folder(&self) -> Result<PathBuf> {
        let here = Path::new(".");
        ensure!(self.is_unrestricted || !self.grants.is_empty(), Permission, "this script has no access to files: '.'");
        std::env::current_dir().map_err(failed(here))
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

    /// A whole file.
    pub fn read(&self, vm: &Vm, path: &Path) -> Result<Vec<u8>> {
        read_all(vm, self.open(vm, path)?, path)
    }
}

/// All that `source` gives, read in pieces so that an endless one meets the budget.
pub fn read_all(vm: &Vm, mut source: impl Read, path: &Path) -> Result<Vec<u8>> {
    const PIECE: usize = 1 << 16;
    let mut bytes = Vec::new();
    loop {
        vm.budget.poll()?;
        vm.budget.reserve(&mut bytes, PIECE)?;
        if source.by_ref().take(PIECE as u64).read_to_end(&mut bytes).map_err(failed(path))? == 0 {
            return Ok(bytes);
        }
    }
}

impl Error {
    /// The `OSError` for a failure on `path`, worded as Python's is, or the stop that ended a wait for it.
    pub fn io(error: &io::Error, path: &str) -> Self {
        if let Some(&stop) = error.get_ref().and_then(|inner| inner.downcast_ref::<Stop>()) {
            return Fault::from(stop).into();
        }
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
        Self::new(class, brief(format_args!("{number}{reason}: '{path}'")))
    }
}
