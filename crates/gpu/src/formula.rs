//! Elementwise work on views, which a kernel computes where it needs each element.

use std::rc::Rc;

use arrlang_core::array::{Array, DType, Layout, Scalar};
use arrlang_core::kernels::accelerator::Attempt;
use arrlang_core::kernels::elementwise::{Expr, Operation};
use arrlang_core::kernels::ufuncs::{SELECT, Ufunc};

use crate::device::Device;
use crate::element::{cast, scalar, wrapped};
use crate::kernels::map::evaluate;
use crate::shader::Shader;
use crate::view::{View, require};
use crate::wgsl;

/// A kernel needs this many bindings besides those of its formula, unless its results fill several pages.
const OWN_BINDINGS: usize = 2;

#[derive(Clone)]
pub struct Formula {
    pub dtype: DType,
    node: Rc<Node>,
}

enum Node {
    Constant(Scalar),
    Load(View),
    /// The position that a layout gives each element, as a `uint32`.
    Position(Layout),
    /// The elements of a view at positions that are computed.
    Pick(View, Formula),
    Cast(Formula),
    Select([Formula; 3]),
    /// A function of the library, for the type of the first operand.
    Call(String, Vec<Formula>),
}

/// The statements that compute a formula from `at0`, `at1` and so on, and the name of its value.
pub struct Computed {
    pub code: String,
    pub value: String,
}

/// The name of a ufunc's function in the library, if it has one for this dtype.
pub fn function_of(ufunc: &Ufunc, dtype: DType) -> Attempt<String> {
    let function = ufunc.key.to_ascii_lowercase();
    require(wgsl::has(&function, scalar(dtype))).map(|()| function)
}

/// Code for a function of two elements that gives a third of their dtype.
pub fn combined(function: &str, dtype: DType, a: &str, b: &str) -> String {
    wrapped(&format!("{function}_{}({a}, {b})", scalar(dtype)), dtype)
}

impl From<&View> for Formula {
    fn from(view: &View) -> Self {
        Self::new(view.dtype(), Node::Load(view.clone()))
    }
}

impl From<Scalar> for Formula {
    fn from(value: Scalar) -> Self {
        Self::new(value.dtype(), Node::Constant(value))
    }
}

impl Formula {
    fn new(dtype: DType, node: Node) -> Self {
        Self { dtype, node: Rc::new(node) }
    }

    pub fn position(layout: Layout) -> Self {
        Self::new(DType::U32, Node::Position(layout))
    }

    /// The positions are `uint32`, and lie in what the view spans.
    pub fn pick(view: View, positions: Self) -> Self {
        Self::new(view.dtype(), Node::Pick(view, positions))
    }

    pub fn cast(self, dtype: DType) -> Self {
        if self.dtype == dtype { self } else { Self::new(dtype, Node::Cast(self)) }
    }

    pub fn select(condition: Self, chosen: Self, otherwise: Self) -> Self {
        Self::new(chosen.dtype, Node::Select([condition, chosen, otherwise]))
    }

    pub fn call(function: &str, dtype: DType, operands: impl Into<Vec<Self>>) -> Self {
        Self::new(dtype, Node::Call(function.to_owned(), operands.into()))
    }

    /// A function whose operands and result have one dtype.
    pub fn with(self, function: &str, other: Self) -> Self {
        Self::call(function, self.dtype, [self, other])
    }

    /// Declines, before it uploads anything, work with a step or a dtype that the device lacks.
    pub fn of(device: &Rc<Device>, work: &Expr) -> Attempt<Self> {
        require(is_supported(device, work))?;
        Lowering { device, views: Vec::new() }.lower(work)
    }

    fn operands(&self) -> &[Self] {
        match &*self.node {
            Node::Constant(_) | Node::Load(_) | Node::Position(_) => &[],
            Node::Pick(_, operand) | Node::Cast(operand) => std::slice::from_ref(operand),
            Node::Select(operands) => operands,
            Node::Call(_, operands) => operands,
        }
    }

    /// How many functions it calls for one element.
    pub fn calls(&self) -> usize {
        usize::from(matches!(*self.node, Node::Call(..))) + self.operands().iter().map(Self::calls).sum::<usize>()
    }

    /// Roughly the operations for one element.
    pub fn work(&self) -> usize {
        8 + 16 * self.calls()
    }

    /// The views that it reads.
    pub fn views(&self) -> Vec<&View> {
        let own = if let Node::Load(view) | Node::Pick(view, _) = &*self.node { Some(view) } else { None };
        own.into_iter().chain(self.operands().iter().flat_map(Self::views)).collect()
    }

    fn bindings(&self) -> usize {
        let mut views = self.views();
        views.sort_by_key(|view| Rc::as_ptr(&view.memory));
        views.dedup_by_key(|view| Rc::as_ptr(&view.memory));
        views.iter().map(|view| view.memory.pages().len()).sum()
    }

    /// Adds to `places` each layout that it follows, broadcast to `shape`. The kernel must then set their positions.
    pub fn compute(&self, shader: &mut Shader, shape: &[usize], places: &mut Vec<Layout>) -> Attempt<Computed> {
        let mut code = String::new();
        let value = self.emit(shader, shape, places, &mut code)?;
        Ok(Computed { code, value })
    }

    fn emit(
        &self,
        shader: &mut Shader,
        shape: &[usize],
        places: &mut Vec<Layout>,
        code: &mut String,
    ) -> Attempt<String> {
        let operands = self.operands().iter().map(|operand| operand.emit(shader, shape, places, code));
        let names = operands.collect::<Attempt<Vec<_>>>()?;
        let mut follow = |layout: &Layout| -> Attempt<String> {
            places.push(layout.broadcast(shape)?);
            Ok(format!("at{}", places.len() - 1))
        };
        let value = match &*self.node {
            Node::Constant(value) => shader.constant(*value),
            Node::Load(view) => shader.load(view, &follow(&view.layout)?),
            Node::Position(layout) => follow(layout)?,
            Node::Pick(view, _) => shader.load(view, &names[0]),
            Node::Cast(operand) => cast(&names[0], operand.dtype, self.dtype),
            Node::Select(_) => format!("select({}, {}, {})", names[2], names[1], names[0]),
            Node::Call(function, operands) => {
                wrapped(&format!("{function}_{}({})", scalar(operands[0].dtype), names.join(", ")), self.dtype)
            }
        };
        let name = shader.name();
        *code += &format!("let {name} = {value};\n");
        Ok(name)
    }
}

fn is_supported(device: &Device, work: &Expr) -> bool {
    let step = match work {
        Expr::Scalar(value) => return device.has(value.dtype()),
        Expr::Array(watched) => return device.reaches(watched.array()),
        Expr::Step(step) => step,
    };
    let first = step.operands[0].dtype();
    let has_operation = match step.operation {
        Operation::Ufunc(ufunc, _) if !ufunc.is(&SELECT) => {
            step.operands.iter().all(|operand| operand.dtype() == first) && function_of(ufunc, first).is_ok()
        }
        _ => true,
    };
    has_operation && device.has(work.dtype()) && step.operands.iter().all(|operand| is_supported(device, operand))
}

struct Lowering<'a> {
    device: &'a Rc<Device>,
    /// The arrays so far, by their addresses, so that one on the CPU is uploaded once.
    views: Vec<(usize, View)>,
}

impl Lowering<'_> {
    fn lower(&mut self, work: &Expr) -> Attempt<Formula> {
        let step = match work {
            Expr::Scalar(value) => return Ok((*value).into()),
            Expr::Array(watched) => return self.load(watched.array()),
            Expr::Step(step) => step,
        };
        let joined = |operands: &[Formula]| match (step.operation, operands) {
            (Operation::Cast { to, .. }, _) => Ok(operands[0].clone().cast(to)),
            (_, [condition, a, b]) => Ok(Formula::select(condition.clone(), a.clone(), b.clone())),
            (Operation::Ufunc(ufunc, _), _) => {
                function_of(ufunc, operands[0].dtype).map(|function| Formula::call(&function, work.dtype(), operands))
            }
        };
        let mut operands = step.operands.iter().map(|operand| self.lower(operand)).collect::<Attempt<Vec<_>>>()?;
        let whole = joined(&operands)?;
        if whole.bindings() + OWN_BINDINGS <= self.device.most_bindings {
            return Ok(whole);
        }
        // It reads more memories than one shader can bind, so its operands run first.
        for (formula, operand) in operands.iter_mut().zip(&step.operands).filter(|each| each.0.views().len() > 1) {
            *formula = (&evaluate(self.device, formula, &operand.layout())?).into();
        }
        joined(&operands)
    }

    fn load(&mut self, array: &Array) -> Attempt<Formula> {
        if !array.is_on_gpu() && array.size() == 1 {
            return Ok(array.item(0)?.into());
        }
        if let Some((_, view)) = self.views.iter().find(|known| known.0 == array.address()) {
            return Ok(view.into());
        }
        let view = self.device.read(array)?;
        self.views.push((array.address(), view.clone()));
        Ok((&view).into())
    }
}
