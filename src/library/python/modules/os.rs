//! The parts of `os` that reach the system, all through [`Files`].

use std::fs;
use std::path::Path;

use crate::library::prelude::*;

impl FilePath {
    fn as_path(&self) -> &Path {
        Path::new(&*self.0)
    }
}

fn path_text(vm: &Vm, path: impl AsRef<Path>) -> Result<Value> {
    let path = path.as_ref();
    vm.str(path.to_str().ok_or_else(|| fault!(Value, "a name that is not UTF-8 is not supported: {path:?}"))?)
}

builtins! {
    /// The path as a string.
    "os.fspath(path)"
    fn fspath(_vm, path: FilePath) -> Result<Str> {
        Ok(path.0)
    }

    /// The absolute path of the working folder.
    "os.getcwd()"
    fn getcwd(vm) -> Result<Value> {
        path_text(vm, vm.files.inspect(Path::new("."), |_| std::env::current_dir())?)
    }

    /// The names in a folder, in no particular order.
    "os.listdir(path=None)"
    fn listdir(vm, path: Option<FilePath>) -> Result<Value> {
        let (folder, names) = (path.as_ref().map_or(Path::new("."), FilePath::as_path), vm.new_list(Vec::new())?);
        for entry in vm.files.inspect(folder, |folder| fs::read_dir(folder))? {
            vm.budget.step()?;
            let entry = entry.map_err(|error| Error::io(&error, &folder.to_string_lossy()))?;
            names.push(path_text(vm, entry.file_name())?)?;
        }
        Ok(Value::List(names))
    }

    /// Creates one folder.
    "os.mkdir(path)"
    fn mkdir(vm, path: FilePath) -> Result<()> {
        vm.files.change(path.as_path(), |path| fs::create_dir(path))
    }

    /// Removes an empty folder.
    "os.rmdir(path)"
    fn rmdir(vm, path: FilePath) -> Result<()> {
        vm.files.change(path.as_path(), |path| fs::remove_dir(path))
    }

    /// Removes a file.
    "os.remove(path)" also "os.unlink"
    fn remove(vm, path: FilePath) -> Result<()> {
        vm.files.change(path.as_path(), |path| fs::remove_file(path))
    }

    /// Moves a file or a folder, replacing any file at `dst`.
    "os.rename(src, dst)" also "os.replace"
    fn rename(vm, src: FilePath, dst: FilePath) -> Result<()> {
        vm.files.change(dst.as_path(), |_| Ok(()))?;
        vm.files.change(src.as_path(), |src| fs::rename(src, dst.as_path()))
    }

    /// A dict of the environment variables. Changes to it stay within the script.
    "os.environ"
    fn environ(vm) -> Result<Dict> {
        let variables = Dict::new(vm)?;
        for (name, value) in vm.files.environment()? {
            variables.insert_text(vm, &name.to_string_lossy(), vm.str(value.to_string_lossy())?)?;
        }
        Ok(variables)
    }

    /// The size of a file in bytes.
    "os.path.getsize(filename)"
    fn getsize(vm, filename: FilePath) -> Result<i128> {
        Ok(vm.files.inspect(filename.as_path(), Path::metadata)?.len().into())
    }

    /// For `os.path`: `'file'`, `'folder'`, `'other'`, or `None` if nothing is there.
    "os.path._kind(path, /)"
    fn kind(vm, path: FilePath) -> Result<Option<&'static str>> {
        let about = vm.files.inspect(path.as_path(), |path| Ok(path.metadata().ok()))?;
        Ok(about.map(|about| if about.is_file() { "file" } else if about.is_dir() { "folder" } else { "other" }))
    }

    /// For `os.path`: what a symbolic link points to, or `None` for anything else.
    "os.path._link(path, /)"
    fn link(vm, path: FilePath) -> Result<Option<Value>> {
        let target = vm.files.inspect(path.as_path(), |path| Ok(path.read_link().ok()))?;
        target.map(|target| path_text(vm, target)).transpose()
    }
}
