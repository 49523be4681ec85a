//! Matrix products.
//!
//! A group computes a square tile of the result, from strips of both factors that it keeps in shared memory. A thin
//! product would leave most of a tile idle, so it is a fused multiplication and sum instead.

use std::rc::Rc;

use arrlang_core::array::rules::Product;
use arrlang_core::array::{Array, DType, Dims, Layout, Scalar};
use arrlang_core::kernels::accelerator::Attempt;

use super::map::store;
use super::reduce::reduce;
use crate::device::Device;
use crate::element::{cast, scalar};
use crate::formula::Formula;
use crate::shader::{GROUP, Shader};
use crate::view::{MOST_ELEMENTS, View, require};

/// The threads along each side of a tile, and the depth of a strip. Each thread has four by four results.
const SIDE: usize = GROUP.isqrt();
const TILE: usize = 4 * SIDE;
/// One group sums at most so many terms, which bounds its time and shares out the product of two long, narrow factors.
const LONGEST_SUM: usize = 8192;

pub fn matmul(device: &Rc<Device>, a: &Array, b: &Array, product: &Product) -> Attempt<Array> {
    let Product { batch, rows, inner, columns, output } = product;
    require(device.reaches(a) && device.reaches(b) && *inner <= MOST_ELEMENTS)?;
    let (result, target) = device.result(output.clone())?;
    if *inner == 0 || output.size() == 0 {
        return store(device, &Scalar::zero(output.dtype).into(), &target).map(|()| result);
    }
    let stacked = |sides: &[usize]| [&batch[..], sides].concat();
    let (mut a, mut b) = (device.read(a)?, device.read(b)?);
    if b.layout.ndim() == 1 {
        b.layout.insert_axis(1);
    }
    a.layout = a.layout.broadcast(&stacked(&[*rows, *inner]))?;
    b.layout = b.layout.broadcast(&stacked(&[*inner, *columns]))?;
    let target = target.with(Layout::contiguous(output.dtype, &stacked(&[*rows, *columns]))?);
    match *rows.min(columns) < SIDE || output.dtype == DType::Bool {
        true => by_sums(device, a, b, target),
        false => by_tiles(device, &a, &b, &target),
    }?;
    Ok(result)
}

fn by_sums(device: &Rc<Device>, mut a: View, mut b: View, mut target: View) -> Attempt<()> {
    let (dtype, rows_axis) = (target.dtype(), target.layout.ndim() - 2);
    let inner_axis = rows_axis + 1;
    // Threads that are side by side should read the larger factor side by side.
    let larger_stride =
        if a.layout.size() >= b.layout.size() { a.layout.strides[inner_axis] } else { b.layout.strides[rows_axis] };
    let [faster, slower] = [inner_axis, inner_axis + 1];
    let last = if larger_stride == 1 { [rows_axis, slower, faster] } else { [faster, rows_axis, slower] };
    a.layout.insert_axis(inner_axis + 1);
    b.layout.insert_axis(rows_axis);
    target.layout.insert_axis(inner_axis);
    let mut shape = target.layout.shape.clone();
    shape[inner_axis] = a.layout.shape[inner_axis];
    let terms = Formula::from(&a).cast(dtype).with("multiply", Formula::from(&b).cast(dtype));
    let model = Layout::dense(dtype, &shape, (0..rows_axis).chain(last))?;
    reduce(device, "add", &terms, (&model, &[inner_axis]), &target)
}

fn by_tiles(device: &Rc<Device>, a: &View, b: &View, target: &View) -> Attempt<()> {
    let (dtype, rows_axis) = (target.dtype(), target.layout.ndim() - 2);
    let (rows, columns) = (target.layout.shape[rows_axis], target.layout.shape[rows_axis + 1]);
    let inner = a.layout.shape[rows_axis + 1];
    let (size, parts) = (target.layout.size(), inner.div_ceil(LONGEST_SUM));
    let sums = if parts == 1 { target.clone() } else { device.scratch(dtype, &[parts, size])? };
    let (down, across, matrices) = (rows.div_ceil(TILE), columns.div_ceil(TILE), size / (rows * columns));
    let batch: Dims = (0..rows_axis).collect();

    let mut shader = Shader::new(device);
    let ty = scalar(dtype);
    let [left, right] = [("left", a, [rows_axis, rows_axis + 1]), ("right", b, [rows_axis + 1, rows_axis])]
        .map(|(name, factor, axes)| declare_strip(&mut shader, name, factor, axes, dtype));
    let store = |row| {
        let each = |column| {
            let position = format!("first + (row + {row}u) * columns + column + {column}u");
            let store = shader.store(&sums, &position, &format!("sums{row}[{column}]"));
            format!("if row + {row}u < rows && column + {column}u < columns {{ {store} }}\n")
        };
        [0, 1, 2, 3].map(each).concat()
    };
    let stores = [0, 1, 2, 3].map(store).concat();
    let body = format!(
        "{words}
        let top = group / across % down * {TILE}u;
        let side = group % across * {TILE}u;
        let sum_number = group / across / down;
        {walk}
        let start = sum_number / matrices * {LONGEST_SUM}u;
        let end = min(start + {LONGEST_SUM}u, inner);
        var sums0: vec4<{ty}>; var sums1: vec4<{ty}>; var sums2: vec4<{ty}>; var sums3: vec4<{ty}>;
        for (var strip = start; strip < end; strip += {SIDE}u) {{
            {left}(at0, top, strip, end, lane);
            {right}(at1, side, strip, end, lane);
            workgroupBarrier();
            for (var term = 0u; term < {SIDE}u; term++) {{
                let a = left[term][lane / {SIDE}u];
                let b = right[term][lane % {SIDE}u];
                sums0 += a.x * b; sums1 += a.y * b; sums2 += a.z * b; sums3 += a.w * b;
            }}
            workgroupBarrier();
        }}
        let first = sum_number * rows * columns;
        let row = top + lane / {SIDE}u * 4u;
        let column = side + lane % {SIDE}u * 4u;
        {stores}",
        words = shader.words([
            ("rows", rows),
            ("columns", columns),
            ("inner", inner),
            ("down", down),
            ("across", across),
            ("matrices", matrices),
        ]),
        walk = shader.walk(&[a.layout.clone(), b.layout.clone()], &batch, "sum_number % matrices"),
    );
    shader.launch_groups(parts * matrices * down * across, 2 * TILE * TILE * inner.min(LONGEST_SUM), &body)?;
    if parts == 1 {
        return Ok(());
    }
    reduce(device, "add", &(&sums).into(), (&sums.layout, &[0]), &target.with(Layout::contiguous(dtype, &[1, size])?))
}

/// Declares a factor's strip, and the function that fills it, whose name it gives. Each thread loads four entries of
/// the `kept` axis at one entry of the `summed` one. Terms past the end are zero, and other entries repeat the last.
fn declare_strip(shader: &mut Shader, name: &str, factor: &View, [kept, summed]: [usize; 2], dtype: DType) -> String {
    let Layout { shape, strides, .. } = &factor.layout;
    let ty = scalar(dtype);
    let entries = [0, 1, 2, 3].map(|entry| {
        let loaded = shader.load(factor, &format!("base + min(first + {entry}u, last) * kept_stride"));
        cast(&loaded, factor.dtype(), dtype)
    });
    let code = format!(
        // The spare entry of a row spreads a column over the banks of shared memory.
        "var<workgroup> {name}: array<array<vec4<{ty}>, {SIDE} + 1>, {SIDE}>;
        fn fill_{name}(matrix: u32, corner: u32, strip: u32, end: u32, lane: u32) {{
            {words}
            let term = select(lane / {SIDE}u, lane % {SIDE}u, summed_stride == 1u);
            let quad = select(lane % {SIDE}u, lane / {SIDE}u, summed_stride == 1u);
            let base = matrix + min(strip + term, end - 1u) * summed_stride;
            let first = corner + 4u * quad;
            {name}[term][quad] = select(vec4<{ty}>(), vec4({entries}), strip + term < end);
        }}\n",
        words = shader.words([
            ("last", shape[kept] - 1),
            ("kept_stride", strides[kept] as usize),
            ("summed_stride", strides[summed] as usize),
        ]),
        entries = entries.join(", "),
    );
    shader.declare(&code);
    format!("fill_{name}")
}
