//! The terminal that a person watches the script on. An embedded engine has none.

use std::cell::OnceCell;

use crate::formats::screen::Screen;
use crate::runtime::Vm;

pub trait Terminal: Send {
    /// What standard output can show, if it is a terminal.
    #[cfg_attr(not(feature = "plot"), allow(dead_code, reason = "only figures ask"))]
    fn screen(&self) -> Option<Screen>;

    /// Starts a job. The result takes the share that is done, and the job ends when it is dropped.
    fn progress(&self, title: &str) -> Box<dyn FnMut(f64)>;
}

#[derive(Default)]
struct Attached(OnceCell<Box<dyn Terminal>>);

#[cfg(feature = "cli")]
pub fn attach_terminal(vm: &Vm, terminal: Box<dyn Terminal>) {
    vm.state::<Attached>().0.get_or_init(|| terminal);
}

#[cfg(feature = "plot")]
pub fn screen(vm: &Vm) -> Option<Screen> {
    vm.state::<Attached>().0.get()?.screen()
}

pub fn progress(vm: &Vm, title: &str) -> Box<dyn FnMut(f64)> {
    vm.state::<Attached>().0.get().map_or_else(|| Box::new(|_| ()) as _, |terminal| terminal.progress(title))
}
