//! Factors and solves stacks of small matrices, with a thread for each matrix or each column of a solution.

use std::rc::Rc;

use arrlang_core::array::rules::{Decomposition, Factors, OnFailure, System, Triangle};
use arrlang_core::array::{Array, Bool, DType, Dims, Layout, Scalar};
use arrlang_core::kernels::accelerator::{Attempt, Miss};
use arrlang_core::kernels::linalg::Outputs;

use super::map::{evaluate, store};
use crate::device::Device;
use crate::element::{cast, scalar};
use crate::formula::Formula;
use crate::shader::Shader;
use crate::view::{View, require};

/// One thread factors a whole matrix.
const LONGEST_SIDE: usize = 32;

struct Job<'a> {
    device: &'a Rc<Device>,
    factors: &'a Factors,
    on_failure: OnFailure,
    /// As on the CPU, single precision is computed in double if the device has that.
    working: DType,
}

/// What [`Decomposition::Lu`] lists.
struct Lu {
    packed: View,
    swaps: View,
    order: View,
}

pub fn decompose(
    device: &Rc<Device>,
    kind: Decomposition,
    a: &Array,
    factors: &Factors,
    on_failure: OnFailure,
) -> Attempt<Outputs> {
    use Decomposition::*;
    require(matches!(kind, Lu | Determinant | LogDeterminant | Inverse | Cholesky(_)))?;
    let job = Job::new(device, &[a], factors, on_failure)?;
    let a = device.read(a)?;
    let results = factors.outputs.iter().map(|layout| device.result(layout.clone()));
    let (outputs, targets): (Outputs, Vec<View>) = results.collect::<Attempt<_>>()?;
    match kind {
        Cholesky(triangle) => job.cholesky(&a, triangle, &targets[0]),
        Inverse => job.solve(System::General, &a, &job.identity()?, &targets[0]),
        Determinant | LogDeterminant => job.determinant(&job.lu(&a)?, &targets),
        _ => {
            let lu = job.lu(&a)?;
            let mut parts = [lu.packed, lu.swaps, lu.order].into_iter().zip(&targets);
            parts.try_for_each(|(part, target)| store(device, &(&part).into(), target))
        }
    }?;
    Ok(outputs)
}

pub fn solve(
    device: &Rc<Device>,
    system: System,
    [a, b]: [&Array; 2],
    factors: &Factors,
    on_failure: OnFailure,
) -> Attempt<Array> {
    require(!matches!(system, System::Banded { .. }))?;
    let job = Job::new(device, &[a, b], factors, on_failure)?;
    let (a, mut b) = (device.read(a)?, device.read(b)?);
    let (result, mut target) = device.result(factors.outputs[0].clone())?;
    if b.layout.ndim() == 1 {
        b.layout.insert_axis(1);
        target.layout.insert_axis(target.layout.ndim());
    }
    job.solve(system, &a, &b, &target).map(|()| result)
}

/// The last two sizes.
fn sides(stack: &View) -> [usize; 2] {
    let shape = &stack.layout.shape;
    [shape[shape.len() - 2], shape[shape.len() - 1]]
}

fn batch_of(stack: &View) -> &[usize] {
    &stack.layout.shape[..stack.layout.ndim() - 2]
}

/// Statements that set `at0`, `at1` and so on to where each stack's matrix number `index` of `batch` starts.
fn find_matrices(shader: &mut Shader, stacks: &[Layout], batch: &[usize], index: &str) -> Attempt<String> {
    let spread = |stack: &Layout| stack.broadcast(&[batch, &stack.shape[stack.ndim() - 2..]].concat());
    let places = stacks.iter().map(spread).collect::<Result<Vec<_>, _>>()?;
    Ok(shader.walk(&places, &(0..batch.len()).collect::<Dims>(), index))
}

/// Declares the functions that read, set and swap the entries of a [workspace](Job::workspace) of `count` matrices.
fn declare_matrix(shader: &mut Shader, name: &str, workspace: &View, columns: usize, count: usize) {
    let ty = scalar(workspace.dtype());
    let position = format!("(row * {} + column) * {} + matrix", shader.word(columns), shader.word(count));
    let (load, store) = (shader.load(workspace, &position), shader.store(workspace, &position, "value"));
    shader.declare(&format!(
        "fn {name}(matrix: u32, row: u32, column: u32) -> {ty} {{ return {load}; }}
        fn set_{name}(matrix: u32, row: u32, column: u32, value: {ty}) {{ {store} }}
        fn swap_{name}(matrix: u32, row: u32, other: u32, column: u32) {{
            let value = {name}(matrix, row, column);
            set_{name}(matrix, row, column, {name}(matrix, other, column));
            set_{name}(matrix, other, column, value);
        }}\n"
    ));
}

impl<'a> Job<'a> {
    fn new(device: &'a Rc<Device>, inputs: &[&Array], factors: &'a Factors, on_failure: OnFailure) -> Attempt<Self> {
        require(inputs.iter().all(|input| input.size() > 0 && device.reaches(input)))?;
        require(factors.rows.max(factors.columns) <= LONGEST_SIDE && device.has(factors.outputs[0].dtype))?;
        let working = if device.has(DType::F64) { DType::F64 } else { DType::F32 };
        Ok(Self { device, factors, on_failure, working })
    }

    /// Room for a matrix for each thread, in which threads that are side by side work side by side. It is not in a
    /// thread's own arrays, since a driver may take twenty seconds to compile those.
    fn workspace(&self, dtype: DType, batch: &[usize], core: &[usize]) -> Attempt<View> {
        let axes = (batch.len()..batch.len() + core.len()).chain(0..batch.len());
        self.device.dense_scratch(Layout::dense(dtype, &[batch, core].concat(), axes)?)
    }

    /// Code for an entry of the matrix that starts at `start`, in the working dtype.
    fn entry(&self, shader: &mut Shader, stack: &View, start: &str, [row, column]: [&str; 2]) -> String {
        let strides = &stack.layout.strides[stack.layout.ndim() - 2..];
        let [down, across] = [0, 1].map(|axis| shader.word(strides[axis] as usize));
        let loaded = shader.load(stack, &format!("{start} + {row} * {down} + {column} * {across}"));
        cast(&loaded, stack.dtype(), self.working)
    }

    fn put(&self, shader: &mut Shader, target: &View, position: &str, value: &str) -> String {
        shader.store(target, position, &cast(value, self.working, target.dtype()))
    }

    /// Launches a body that sets `has_failed` for a matrix with no answer. To raise that, it declines the whole stack,
    /// and the CPU finds the matrix again and says which it is.
    fn launch_fallible(&self, mut shader: Shader, threads: usize, work: usize, body: &str) -> Attempt<()> {
        let body = format!("var has_failed = false;\n{body}");
        if self.on_failure == OnFailure::FillWithNan {
            return shader.launch(threads, work, &body);
        }
        let flag = evaluate(self.device, &Scalar::new(Bool::default()).into(), &Layout::scalar(DType::Bool))?;
        let report = shader.store(&flag, "0u", "true");
        shader.launch(threads, work, &format!("{body}\nif has_failed {{ {report} }}"))?;
        if self.device.is_set(&flag)? { Err(Miss::Declined) } else { Ok(()) }
    }

    fn identity(&self) -> Attempt<View> {
        let side = self.factors.rows;
        let index = |shape: &[usize]| Layout::contiguous(DType::U32, shape).map(Formula::position);
        let is_diagonal = Formula::call("equal", DType::Bool, [index(&[side, 1])?, index(&[side])?]);
        evaluate(self.device, &is_diagonal, &Layout::contiguous(DType::Bool, &[side, side])?)
    }

    fn cholesky(&self, a: &View, triangle: Triangle, target: &View) -> Attempt<()> {
        let (side, ty, count) = (self.factors.rows, scalar(self.working), batch_of(a).iter().product());
        let lower = self.workspace(self.working, batch_of(a), &[side, side])?;
        // The upper factor is the transpose of the transpose's lower one.
        let [first, second] = if triangle == Triangle::Lower { ["row", "column"] } else { ["column", "row"] };
        let mut shader = Shader::new(self.device);
        declare_matrix(&mut shader, "lower", &lower, side, count);
        let position = format!("(thread * side + {first}) * side + {second}");
        let body = format!(
            "{words}{walk}
            for (var row = 0u; row < side; row++) {{
                for (var column = 0u; column <= row; column++) {{
                    var rest = {entry};
                    for (var k = 0u; k < column; k++) {{
                        rest = subtract_{ty}(rest, lower(thread, row, k) * lower(thread, column, k));
                    }}
                    if column < row {{
                        set_lower(thread, row, column, divide_{ty}(rest, lower(thread, column, column)));
                    }} else {{
                        has_failed |= !less_{ty}(0.0, rest) | isinf_{ty}(rest);
                        set_lower(thread, row, row, sqrt_{ty}(rest));
                    }}
                }}
            }}
            for (var row = 0u; row < side; row++) {{
                for (var column = 0u; column < side; column++) {{
                    let value = select(select(lower(thread, row, column), 0.0, column > row), nan_{ty}(), has_failed);
                    {store}
                }}
            }}",
            words = shader.words([("side", side)]),
            walk = find_matrices(&mut shader, std::slice::from_ref(&a.layout), batch_of(a), "thread")?,
            entry = self.entry(&mut shader, a, "at0", [first, second]),
            store = self.put(&mut shader, target, &position, "value"),
        );
        self.launch_fallible(shader, count, 8 * side.pow(3), &body)
    }

    /// It eliminates in the CPU's order, so that both find the same small matrices exactly singular.
    fn lu(&self, a: &View) -> Attempt<Lu> {
        let ([rows, columns], ty, batch) = (sides(a), scalar(self.working), batch_of(a));
        let (steps, count) = (rows.min(columns), batch.iter().product());
        let lu = Lu {
            packed: self.workspace(self.working, batch, &[rows, columns])?,
            swaps: self.workspace(DType::I32, batch, &[steps])?,
            order: self.workspace(DType::I32, batch, &[rows])?,
        };
        let mut shader = Shader::new(self.device);
        declare_matrix(&mut shader, "lu", &lu.packed, columns, count);
        declare_matrix(&mut shader, "swaps", &lu.swaps, 1, count);
        declare_matrix(&mut shader, "order", &lu.order, 1, count);
        let body = format!(
            "{words}{walk}
            for (var row = 0u; row < rows; row++) {{ set_order(thread, row, 0u, i32(row)); }}
            for (var column = 0u; column < columns; column++) {{
                var best = column;
                var pivot = {ty}(0);
                for (var row = 0u; row < rows; row++) {{
                    var sum = {ty}(0);
                    for (var k = 0u; k < min(row, column); k++) {{
                        sum = add_{ty}(sum, multiply_{ty}(lu(thread, row, k), lu(thread, k, column)));
                    }}
                    let source = u32(order(thread, row, 0u));
                    let value = subtract_{ty}({entry}, sum);
                    set_lu(thread, row, column, value);
                    if row == column || (row > column && less_{ty}(absolute_{ty}(pivot), absolute_{ty}(value))) {{
                        best = row;
                        pivot = value;
                    }}
                }}
                if column >= steps {{ continue; }}
                set_swaps(thread, column, 0u, i32(best));
                swap_order(thread, column, best, 0u);
                for (var k = 0u; k <= column; k++) {{ swap_lu(thread, column, best, k); }}
                // The inverse of a subnormal pivot could overflow.
                let is_tiny = exponent_field_{ty}(pivot) == 0;
                let inverse = reciprocal_{ty}(pivot);
                for (var row = column + 1u; row < rows && !is_zero_{ty}(pivot); row++) {{
                    let below = lu(thread, row, column);
                    set_lu(thread, row, column, select(multiply_{ty}(below, inverse), below / pivot, is_tiny));
                }}
            }}",
            words = shader.words([("rows", rows), ("columns", columns), ("steps", steps)]),
            walk = find_matrices(&mut shader, std::slice::from_ref(&a.layout), batch, "thread")?,
            entry = self.entry(&mut shader, a, "at0", ["source", "column"]),
        );
        shader.launch(count, 8 * rows * columns * steps, &body).map(|()| lu)
    }

    /// Writes the determinant or, to two targets, its sign and logarithm. As on the CPU, the pivots' logarithms are
    /// added, so that only a determinant that is out of range overflows.
    fn determinant(&self, lu: &Lu, targets: &[View]) -> Attempt<()> {
        let (side, ty, count) = (self.factors.rows, scalar(self.working), targets[0].layout.size());
        let mut shader = Shader::new(self.device);
        let whole = [format!("multiply_{ty}(sign, exp_{ty}(logarithm))")];
        let values = if targets.len() == 1 { &whole[..] } else { &["sign".to_owned(), "logarithm".to_owned()] };
        let stores = targets.iter().zip(values).map(|(target, value)| self.put(&mut shader, target, "thread", value));
        let stores: String = stores.collect();
        let body = format!(
            "{words}
            var sign = {ty}(1);
            var logarithm = {ty}(0);
            for (var row = 0u; row < side; row++) {{
                let pivot = {pivot};
                if is_zero_{ty}(pivot) {{
                    sign = 0.0;
                    logarithm = negative_{ty}(infinity_{ty}());
                    break;
                }}
                sign = negative_if_{ty}(sign, less_{ty}(pivot, 0.0) != ({swap} != i32(row)));
                logarithm = add_{ty}(logarithm, log_{ty}(absolute_{ty}(pivot)));
            }}
            {stores}",
            words = shader.words([("side", side), ("count", count)]),
            pivot = shader.load(&lu.packed, "(row * side + row) * count + thread"),
            swap = shader.load(&lu.swaps, "row * count + thread"),
        );
        shader.launch(count, 128 * side, &body)
    }

    /// `b` and the target are stacks of matrices.
    fn solve(&self, system: System, a: &View, b: &View, target: &View) -> Attempt<()> {
        let ([side, width], ty) = (sides(b), scalar(self.working));
        let lu = if system == System::General { Some(self.lu(a)?) } else { None };
        let a = lu.as_ref().map_or(a, |lu| &lu.packed);
        let mut stacks = vec![a.layout.clone(), b.layout.clone()];
        let mut shader = Shader::new(self.device);
        let source_row = lu.as_ref().map_or("row".to_owned(), |lu| {
            let mut column = lu.order.layout.clone();
            column.insert_axis(column.ndim());
            let step = shader.word(column.strides[column.ndim() - 2] as usize);
            stacks.push(column);
            format!("u32({})", shader.load(&lu.order, &format!("at2 + row * {step}")))
        });
        let substitutions = match system {
            System::Triangular { triangle, unit_diagonal } => self.substitute(&mut shader, a, triangle, unit_diagonal),
            _ => {
                let forward = self.substitute(&mut shader, a, Triangle::Lower, true);
                forward + &self.substitute(&mut shader, a, Triangle::Upper, false)
            }
        };
        let matrices = self.factors.batch.iter().product();
        let body = format!(
            "{split}{words}{walk}
            var x: array<{ty}, {room}>;
            for (var row = 0u; row < side; row++) {{ x[row] = {given}; }}
            {substitutions}
            for (var row = 0u; row < side; row++) {{
                let value = select(x[row], nan_{ty}(), has_failed);
                {store}
            }}",
            split = shader.split(matrices, width, true),
            words = shader.words([("side", side)]),
            room = side.next_power_of_two().max(4),
            walk = find_matrices(&mut shader, &stacks, &self.factors.batch, "line")?,
            given = self.entry(&mut shader, b, "at1", [&source_row, "part"]),
            store = self.put(&mut shader, target, "(line * side + row) * parts + part", "value"),
        );
        self.launch_fallible(shader, matrices * width, 16 * side * side, &body)
    }

    /// A loop that replaces `x` by the solution of the system in one triangle of `a`.
    fn substitute(&self, shader: &mut Shader, a: &View, triangle: Triangle, unit_diagonal: bool) -> String {
        let ty = scalar(self.working);
        let (row, first) = match triangle {
            Triangle::Lower => ("turn", "0u"),
            Triangle::Upper => ("side - 1u - turn", "row + 1u"),
        };
        let pivot = if unit_diagonal { format!("{ty}(1)") } else { self.entry(shader, a, "at0", ["row", "row"]) };
        format!(
            "for (var turn = 0u; turn < side; turn++) {{
                let row = {row};
                var rest = x[row];
                for (var k = {first}; k < {first} + turn; k++) {{ rest = subtract_{ty}(rest, {entry} * x[k]); }}
                let pivot = {pivot};
                has_failed |= is_zero_{ty}(pivot);
                x[row] = divide_{ty}(rest, pivot);
            }}\n",
            entry = self.entry(shader, a, "at0", ["row", "k"]),
        )
    }
}
