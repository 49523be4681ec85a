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

builtins!(
    /// The path as a string.
    #[signature("os.fspath(path)")]
    fn fspath(_vm: &Vm, path: FilePath) -> Result<Str> {
        Ok(path.0)
    }

    /// The absolute path of the working folder.
    #[signature("os.getcwd()")]
    #[effects(Outside)]
    fn getcwd(vm: &Vm) -> Result<Value> {
        path_text(vm, vm.files.working_folder()?)
    }

    /// The names in a folder, in no particular order.
    #[signature("os.listdir(path=None)")]
    #[effects(Outside)]
    fn listdir(vm: &Vm, path: Option<FilePath>) -> Result<Value> {
        let folder = path.as_ref().map_or(Path::new("."), FilePath::as_path);
        let names = vm.new_list(Vec::new())?;
        vm.files.list(folder, |name| {
            vm.budget.step()?;
            names.push(path_text(vm, name)?)
        })?;
        Ok(Value::List(names))
    }

    /// Creates one folder.
    #[signature("os.mkdir(path)")]
    #[effects(Outside)]
    fn mkdir(vm: &Vm, path: FilePath) -> Result<()> {
        vm.files.create_folder(path.as_path())
    }

    /// Removes an empty folder.
    #[signature("os.rmdir(path)")]
    #[effects(Outside)]
    fn rmdir(vm: &Vm, path: FilePath) -> Result<()> {
        vm.files.remove_folder(path.as_path())
    }

    /// Removes a file.
    #[signature("os.remove(path)")]
    #[also("os.unlink")]
    #[effects(Outside)]
    fn remove(vm: &Vm, path: FilePath) -> Result<()> {
        vm.files.remove_file(path.as_path())
    }

    /// Moves a file or a folder, replacing any file at `dst`.
    #[signature("os.rename(src, dst)")]
    #[also("os.replace")]
    #[effects(Outside)]
    fn rename(vm: &Vm, src: FilePath, dst: FilePath) -> Result<()> {
        vm.files.rename(src.as_path(), dst.as_path())
    }

    /// A dict of the environment variables. Changes to it stay within the script.
    #[signature("os.environ")]
    #[effects(Outside)]
    fn environ(vm: &Vm) -> Result<Dict> {
        let variables = Dict::new(vm)?;
        for (name, value) in vm.files.environment()? {
            variables.insert_text(vm, &name.to_string_lossy(), vm.str(value.to_string_lossy())?)?;
        }
        Ok(variables)
    }

    /// The size of a file in bytes.
    #[signature("os.path.getsize(filename)")]
    #[effects(Outside)]
    fn getsize(vm: &Vm, filename: FilePath) -> Result<i128> {
        Ok(vm.files.size(filename.as_path())?.into())
    }

    /// For `os.path`: `'file'`, `'folder'`, `'other'`, or `None` if nothing is there.
    #[signature("_os.kind(path, /)")]
    #[effects(Outside)]
    fn kind(vm: &Vm, path: FilePath) -> Result<Option<&'static str>> {
        let about = vm.files.inspect(path.as_path())?;
        Ok(about.map(|about| {
            if about.is_file() {
                "file"
            } else if about.is_dir() {
                "folder"
            } else {
                "other"
            }
        }))
    }

    /// For `os.path`: what a symbolic link points to, or `None` for anything else.
    #[signature("_os.link(path, /)")]
    #[effects(Outside)]
    fn link(vm: &Vm, path: FilePath) -> Result<Option<Value>> {
        vm.files.link(path.as_path())?.map(|target| path_text(vm, target)).transpose()
    }
);
