//! The one way from a script to the file system. It is closed until the host opens it.

mod grant;
mod save;
mod stoppable;

use std::cell::{OnceCell, RefCell};
use std::ffi::OsString;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::rc::{Rc, Weak};

pub use grant::{Grant, Right};
pub use save::Sink;
pub use stoppable::Stoppable;

use super::{Error, Result, Vm, types};
use crate::budget::{Fault, Stop, brief, ensure, fault};
pub use crate::platform::files::Mode;
use crate::platform::files::{self as system, File, Identity, Location, Metadata, names_a_folder};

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
        if let Some(identity) = Identity::of(file) {
            self.0.get_or_init(|| identity);
        }
    }
}

fn failed(path: &Path) -> impl Fn(io::Error) -> Error + Copy {
    move |error| Error::io(&error, &path.to_string_lossy())
}

impl Files {
    /// The same reach, with no right to change anything.
    pub fn read_only(&self) -> Self {
        Self { grants: self.grants.clone(), is_read_only: true, tickets: RefCell::default(), ..*self }
    }

    /// Where `path` leads, if the script has this right there. With no right, any grant will do: that is enough to see
    /// what kind of thing is there.
    fn locate(&self, path: &Path, right: Option<Right>) -> Result<Location<'_>> {
        ensure!(!self.is_read_only || right != Some(Right::Write), Permission, "no file may be changed now");
        if path.as_os_str().len() > LONGEST_PATH {
            return Err(failed(path)(io::Error::new(io::ErrorKind::InvalidFilename, "File name too long")));
        }
        if self.is_unrestricted {
            return Ok(Location::anywhere(path));
        }
        let shown = path.display();
        ensure!(!self.grants.is_empty(), Permission, "this script has no access to files: '{shown}'");
        let whole = grant::absolute(path).map_err(failed(path))?;
        let granted = self.grants.iter().filter(|grant| right.is_none_or(|right| right == grant.right));
        let holding = granted.filter_map(|grant| Some((grant, grant.remainder(&whole)?)));
        // Of nested grants the outermost lets most links through.
        let outermost = holding.max_by_key(|(_, rest)| rest.as_os_str().len());
        let verb = if right == Some(Right::Write) { "write" } else { "read" };
        let (grant, rest) = outermost.ok_or_else(|| fault!(Permission, "this script may not {verb} '{shown}'"))?;
        let mut inside = Path::new(".").join(rest);
        if names_a_folder(path) {
            // This puts back the final slash, so that the system still insists on a folder.
            inside.push("");
        }
        Ok(Location::inside(grant.folder().map_err(failed(path))?, inside))
    }

    /// Opens a file to read it.
    pub fn open(&self, vm: &Vm, path: &Path) -> Result<Stoppable> {
        self.open_as(vm, path, Mode { read: true, ..Mode::default() })
    }

    pub fn open_as(&self, vm: &Vm, path: &Path, mode: Mode) -> Result<Stoppable> {
        let writes = mode.changes_file();
        if writes && mode.read {
            // The path is followed under both grants, since a link in it may leave only one of them.
            self.reachable(path, Some(Right::Read))?;
        }
        let location = self.locate(path, Some(if writes { Right::Write } else { Right::Read }))?;
        let file = stoppable::open(&vm.budget, &location, mode).map_err(failed(path))?;
        Ok(Stoppable::new(&vm.budget, file))
    }

    /// What is at `path`, if anything. Fails only if the script may not look there.
    fn reachable(&self, path: &Path, right: Option<Right>) -> Result<Option<Metadata>> {
        match self.locate(path, right)?.metadata() {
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
            // Garbage in a cycle may be holding files open.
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
        let Some(identity) = Identity::of(file) else { return false };
        let pins_it = |ticket: Rc<OnceCell<Identity>>| ticket.get() == Some(&identity);
        system::is_standard_stream(file) || self.tickets.borrow().iter().filter_map(Weak::upgrade).any(pins_it)
    }

    /// A handle to the process's standard output or error, if `path` names the stream, as `/dev/stdout` does. Opening
    /// its file afresh would truncate it, or write over what is printed. An ordinary file's own name means the file.
    pub fn standard_stream(&self, path: &Path) -> Option<File> {
        if !self.is_unrestricted || self.is_read_only {
            return None;
        }
        let about = self.inspect(path).ok().flatten()?;
        let stream = system::standard_stream(&about)?;
        let is_own_name = about.is_file() && Location::anywhere(path).last_link().is_some();
        (!is_own_name).then_some(stream)
    }

    /// What is at `path`, if anything.
    pub fn inspect(&self, path: &Path) -> Result<Option<Metadata>> {
        self.reachable(path, None)
    }

    pub fn size(&self, path: &Path) -> Result<u64> {
        Ok(self.locate(path, None)?.metadata().map_err(failed(path))?.len())
    }

    /// What a symbolic link points to, if `path` is one.
    pub fn link(&self, path: &Path) -> Result<Option<PathBuf>> {
        // A path into a grant leads through the folders above it, which a script knows of by the grant's name.
        if !self.is_unrestricted && self.grants.iter().any(|grant| grant.lies_under(path)) {
            return Ok(Location::anywhere(path).read_link().ok());
        }
        Ok(self.locate(path, None)?.read_link().ok())
    }

    /// Calls `visit` with each name in a folder.
    pub fn list(&self, path: &Path, mut visit: impl FnMut(OsString) -> Result<()>) -> Result<()> {
        let names = self.locate(path, Some(Right::Read))?.names().map_err(failed(path))?;
        for name in names {
            visit(name.map_err(failed(path))?)?;
        }
        Ok(())
    }

    pub fn create_folder(&self, path: &Path) -> Result<()> {
        self.locate(path, Some(Right::Write))?.create_folder().map_err(failed(path))
    }

    pub fn remove_folder(&self, path: &Path) -> Result<()> {
        self.locate(path, Some(Right::Write))?.remove_folder().map_err(failed(path))
    }

    pub fn remove_file(&self, path: &Path) -> Result<()> {
        self.locate(path, Some(Right::Write))?.remove_file().map_err(failed(path))
    }

    pub fn rename(&self, from: &Path, to: &Path) -> Result<()> {
        // Moving a file must not be a way to read it.
        let with = |right| self.grants.iter().filter(move |grant| grant.right == right);
        let may_become_readable =
            with(Right::Read).any(|readable| with(Right::Write).any(|writable| readable.overlaps(writable)));
        if may_become_readable {
            self.reachable(from, Some(Right::Read))?;
        }
        let source = self.locate(from, Some(Right::Write))?;
        let target = self.locate(to, Some(Right::Write))?;
        source.rename(&target).map_err(failed(from))
    }

    /// Any grant lets a script know it, since relative paths into the grant start there.
    pub fn working_folder(&self) -> Result<PathBuf> {
        let here = Path::new(".");
        ensure!(self.is_unrestricted || !self.grants.is_empty(), Permission, "this script has no access to files: '.'");
        system::working_folder().map_err(failed(here))
    }

    /// The process's environment variables, which only a script with full access may see.
    pub fn environment(&self) -> Result<impl Iterator<Item = (OsString, OsString)> + use<>> {
        ensure!(self.is_unrestricted, Permission, "this script has no access to the environment");
        Ok(system::environment())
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
        let count = source.by_ref().take(PIECE as u64).read_to_end(&mut bytes).map_err(failed(path))?;
        if count == 0 {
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
