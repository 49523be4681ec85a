//! Stores a formula: one shader, with a thread for each word of the target.

use std::rc::Rc;

use arrlang_core::array::{Layout, Order};
use arrlang_core::kernels::accelerator::Attempt;

use crate::device::Device;
use crate::element::encoded;
use crate::formula::{Computed, Formula};
use crate::shader::Shader;
use crate::view::{View, require};

/// The formula's value, in scratch memory that lies as `model` does.
pub fn evaluate(device: &Rc<Device>, formula: &Formula, model: &Layout) -> Attempt<View> {
    let result = device.dense_scratch(model.dense_like(formula.dtype, Order::Keep)?)?;
    store(device, formula, &result).map(|()| result)
}

/// Whether one thread could overwrite what another has yet to read.
fn conflicts(source: &View, target: &View) -> bool {
    let (from, to) = (&source.layout, &target.layout);
    let is_in_step = from.offset == to.offset && from.dtype.size() == to.dtype.size() && from.steps_as(to);
    let (read, written) = (source.bytes(), target.bytes());
    Rc::ptr_eq(&source.memory, &target.memory) && read.start < written.end && written.start < read.end && !is_in_step
}

/// Casts and broadcasts the formula into `target`. Operands are read as they were before.
pub fn store(device: &Rc<Device>, formula: &Formula, target: &View) -> Attempt<()> {
    let (layout, count) = (&target.layout, target.layout.size());
    if count == 0 {
        return Ok(());
    }
    require(!layout.may_overlap_itself())?;
    let formula = formula.clone().cast(layout.dtype);
    if formula.views().into_iter().any(|source| conflicts(source, target)) {
        return store(device, &(&evaluate(device, &formula, layout)?).into(), target);
    }
    let mut shader = Shader::new(device);
    let mut places = vec![layout.clone()];
    let Computed { code, value } = formula.compute(&mut shader, &layout.shape, &mut places)?;
    let axes = layout.axis_order(Order::Keep);
    let store = shader.store(target, "at0", &value);
    let in_word = 4 / layout.dtype.size();
    if in_word < 2 || layout.offset % in_word != 0 || !layout.permuted(&axes).is_c_contiguous() {
        let walk = shader.walk(&places, &axes, "thread");
        return shader.launch(count, formula.work(), &format!("{walk}{code}{store}"));
    }
    // A thread that fills a whole word needs no atomic update of it.
    let body = format!(
        "{words}
        let first = thread * {in_word}u;
        let is_whole = first + {in_word}u <= count;
        var word = 0u;
        for (var index = first; index < min(first + {in_word}u, count); index++) {{
            {walk}{code}
            word |= {bits} << ((index - first) * {width}u);
            if !is_whole {{ {store} }}
        }}
        if is_whole {{ {store_word} }}",
        words = shader.words([("count", count), ("first_word", layout.offset / in_word)]),
        walk = shader.walk(&places, &axes, "index"),
        bits = encoded(&value, layout.dtype),
        width = 8 * layout.dtype.size(),
        store_word = shader.store_word(target, "first_word + thread", "word"),
    );
    shader.launch(count.div_ceil(in_word), in_word * formula.work(), &body)
}
