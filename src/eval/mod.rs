//! The evaluator. It turns each node of a resolved tree into a closure that calls its children's
//! closures, and runs the root. Closures belong to one engine, so they can hold values and caches.

mod arguments;
mod call;
mod comprehension;
mod condition;
mod control;
mod definition;
mod exception;
mod expression;
mod generator;
mod hot;
mod import;
mod instrument;
mod item;
mod iterable;
mod name;
mod operator;
#[cfg(feature = "jit")]
mod piecewise;
mod staged;
mod statement;
mod target;
mod template;

use std::rc::{Rc, Weak};
use std::sync::Arc;

pub use arguments::{Keywords, Positional, add_keyword, ensure_distinct};
#[cfg(feature = "jit")]
pub use call::may_log;
pub use condition::relate;
pub use exception::admit_ctrl_c;
pub use expression::for_each_entry;
#[cfg(feature = "jit")]
pub use generator::STEPS_OF_AN_ITEM;
pub use generator::{Generator, Outcome};
pub use hot::{Accelerator, Ending, Progress, Region, Spot};
pub use instrument::Instrument;
pub use name::Storage;
#[cfg(feature = "jit")]
pub use operator::Laziness;
pub use staged::Staged;
pub use statement::run_part;
pub use target::unpack;
pub use template::field_text;

use crate::budget::{Charge, fault};
use crate::runtime::{
    Dialect, Error, Eval, Frame, Importer, Module, Node, Raised, Result, Routine, Site, Value, Variable, Vm,
};
use crate::syntax::ast::{self, Program, Role, Scope, StmtKind};
use crate::syntax::{self, Source, Span};

/// What all the code of one file shares.
pub struct Unit {
    /// Whatever runs the code holds the module. If the code did, no module could be freed.
    module: Weak<Module>,
    pub dialect: Dialect,
    pub is_library: bool,
    /// The file, if some of its definitions wait for their first use.
    staged: Option<&'static Staged>,
    _charge: Option<Charge>,
}

impl Unit {
    pub fn new(module: &Rc<Module>, dialect: Dialect) -> Self {
        Self { module: Rc::downgrade(module), dialect, is_library: false, staged: None, _charge: None }
    }

    /// Its code imports only the library's modules, and reports leave it out.
    pub fn of_library(self) -> Self {
        Self { is_library: true, ..self }
    }

    /// It keeps the charge for its code, for as long as any of that can run.
    pub fn charged(self, charge: Charge) -> Self {
        Self { _charge: Some(charge), ..self }
    }

    #[inline]
    pub fn module(&self) -> Result<Rc<Module>> {
        self.module.upgrade().ok_or_else(|| fault!(Runtime, "the module of this code is gone").into())
    }

    fn importer(&self) -> Importer {
        if self.is_library { Importer::Library } else { Importer::Script }
    }
}

/// A `.py` file, or one that imports `numpy`, must mean just what it means in Python.
pub fn dialect_of_file(program: &Program) -> Dialect {
    if program.imports_numpy || program.source.name().ends_with(".py") { Dialect::Python } else { Dialect::Widened }
}

/// Parses a file and resolves its names.
pub fn compile(source: Arc<Source>) -> Result<Arc<Program>> {
    syntax::compile(Arc::clone(&source)).map_err(|error| Error::syntax(source, error))
}

/// About how much memory the tree and the closures of `source` take.
pub fn compiled_bytes(source: &Source) -> usize {
    const BYTES_PER_SOURCE_BYTE: usize = 64;
    source.text().len().saturating_mul(BYTES_PER_SOURCE_BYTE)
}

/// Runs a file in its module. The result is the value of a final expression, or `None`.
pub fn run(vm: &Vm, program: &Arc<Program>, unit: Unit) -> Result<Value> {
    let module = unit.module()?;
    if let Some(doc) = ast::docstring(&program.body) {
        module.set(vm, "__doc__", vm.str(&**doc)?)?;
    }
    let origin = Origin::new(Tree::File(Arc::clone(program)), Rc::new(unit), &program.source);
    let compiler = origin.compiler(vm);
    let (body, last) = match program.body.split_last() {
        Some((ast::Stmt { kind: StmtKind::Expr(last), .. }, before)) => (before, Some(compiler.expression(last)?)),
        _ => (&program.body[..], None),
    };
    let body = compiler.block(body)?;
    let mut slots = vec![Value::Unbound; program.scope.slots.len()];
    let mut frame = Frame::new(vm, &mut slots);
    let result = vm.nested(|| {
        body(&mut frame)?;
        match last {
            Some(last) => last(&mut frame),
            None => Ok(Value::None),
        }
    });
    result.map_err(|raised| vm.catch(raised))
}

/// The code of one scope, and what it takes to compile that.
pub struct Origin {
    pub tree: Tree,
    pub unit: Rc<Unit>,
    routine: Rc<Routine>,
}

pub enum Tree {
    File(Arc<Program>),
    Function(Arc<ast::Function>),
}

impl Origin {
    fn new(tree: Tree, unit: Rc<Unit>, source: &Arc<Source>) -> Rc<Self> {
        let function = if let Tree::Function(function) = &tree { Some(function.qualified_name.clone()) } else { None };
        let routine = Rc::new(Routine { source: Arc::clone(source), function, is_library: unit.is_library });
        Rc::new(Self { tree, unit, routine })
    }

    fn scope(&self) -> &Scope {
        match &self.tree {
            Tree::File(program) => &program.scope,
            Tree::Function(function) => &function.scope,
        }
    }

    pub fn compiler<'a>(self: &'a Rc<Self>, vm: &'a Vm) -> Compiler<'a> {
        let (instrument, accelerator) = (Instrument::of(vm), Accelerator::of(vm));
        Compiler {
            vm,
            unit: &self.unit,
            origin: self,
            routine: &self.routine,
            scope: self.scope(),
            instrument,
            accelerator,
            computed: &[],
        }
    }
}

/// Compiles the code of one scope.
pub struct Compiler<'a> {
    pub vm: &'a Vm,
    pub unit: &'a Rc<Unit>,
    routine: &'a Rc<Routine>,
    pub scope: &'a Scope,
    origin: &'a Rc<Origin>,
    instrument: Option<&'static Instrument>,
    accelerator: Option<&'static Accelerator>,
    /// The addresses of expressions whose values wait in slots, and those slots. See `piecewise.rs`.
    computed: &'a [(usize, usize)],
}

impl Compiler<'_> {
    pub fn site(&self, span: Span) -> Site {
        Site { routine: Rc::clone(self.routine), span }
    }

    /// The node that takes an expression's value, if that has been computed.
    fn taking(&self, expr: &ast::Expr) -> Option<Node<Value>> {
        let &(_, slot) = self.computed.iter().find(|(address, _)| *address == expr.address())?;
        Some(Box::new(move |frame| Ok(frame.take(slot))))
    }

    /// Those of `slots` whose variables live in cells that their own frame makes.
    pub fn shared(&self, slots: impl Iterator<Item = usize>) -> Box<[usize]> {
        slots.filter(|&slot| self.scope.slots[slot].role == Role::Shared).collect()
    }
}

/// Moves the value of each of `slots` into a new cell.
pub fn make_cells(frame: &mut Frame, slots: &[usize]) -> Result<()> {
    for &slot in slots {
        let value = std::mem::replace(&mut frame.slots[slot], Value::Unbound);
        frame.slots[slot] = Value::Cell(Variable::new(frame.vm, value)?);
    }
    Ok(())
}

/// Boxes a closure. It cannot fail: the `Result` lets a compiling function end with it.
pub fn node<T>(run: impl Fn(&mut Frame) -> Eval<T> + 'static) -> Result<Node<T>> {
    Ok(Box::new(run))
}

/// Turns an error into the evaluator's, and notes where it passed.
pub trait Locate<T> {
    fn at(self, vm: &Vm, site: &Site) -> Eval<T>;
}

impl<T, E: Into<Error>> Locate<T> for std::result::Result<T, E> {
    #[inline(always)]
    fn at(self, vm: &Vm, site: &Site) -> Eval<T> {
        self.map_err(|error| raise_at(vm, error, site))
    }
}

#[cold]
#[inline(never)]
fn raise_at(vm: &Vm, error: impl Into<Error>, site: &Site) -> Raised {
    vm.raise(error.into().at(site))
}
