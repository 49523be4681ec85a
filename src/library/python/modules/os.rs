//! The parts of `os` that reach the system, all through [`Files`].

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
        path_text(vm, vm.files.working_folder()?)
    }

    /// The names in a folder, in no particular order.
    "os.listdir(path=None)"
    fn listdir(vm, path: Option<FilePath>) -> Result<Value> {
        let (folder, names) = (path.as_ref().map_or(Path::new("."), FilePath::as_path), vm.new_list(Vec::new())?);
        vm.files.list(folder, |name| {
            vm.budget.step()?;
            names.push(path_text(vm, name)?)
        })?;
        Ok(Value::List(names))
    }

    /// Creates one folder.
    "os.mkdir(path)"
    fn mkdir(vm, path: FilePath) -> Result<()> {
        vm.files.create_folder(path.as_path())
    }

    /// Removes an empty folder.
    "os.rmdir(path)"
    fn rmdir(vm, path: FilePath) -> Result<()> {
        vm.files.remove_folder(path.as_path())
    }

    /// Removes a file.
    "os.remove(path)" also "os.unlink"
    fn remove(vm, path: FilePath) -> Result<()> {
        vm.files.remove_file(path.as_path())
    }

    /// Moves a file or a folder, replacing any file at `dst`.
    "os.rename(src, dst)" also "os.replace"
    fn rename(vm, src: FilePath, dst: FilePath) -> Result<()> {
        vm.files.rename(src.as_path(), dst.as_path())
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
        Ok(vm.files.size(filename.as_path())?.into())
    }

    /// For `os.path`: `'file'`, `'folder'`, `'other'`, or `None` if nothing is there.
    "os.path._kind(path, /)"
    fn kind(vm, path: FilePath) -> Result<Option<&'static str>> {
        let about = vm.files.inspect(path.as_path())?;
        Ok(about.map(|about| if about.is_file() { "file" } else if about.is_dir() { "folder" } else { "other" }))
    }

    /// For `os.path`: what a symbolic link points to, or `None` for anything else.
    "os.path._link(path, /)"
    fn link(vm, path: FilePath) -> Result<Option<Value>> {
        vm.files.link(path.as_path())?.map(|target| path_text(vm, target)).transpose()
    }
}
