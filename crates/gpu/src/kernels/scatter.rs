//! Writes elements at listed places.
//!
//! The places are sorted, so that the values for one place stand together and in their order. One thread then writes
//! each place. Atomic updates would take fewer passes, but floats have none, and their sums would differ between runs.

use std::rc::Rc;

use arrlang_core::array::rules::Selection;
use arrlang_core::array::{Array, DType, Dims, Layout};
use arrlang_core::kernels::accelerator::Attempt;

use super::gather::{picked_positions, whole_buffer};
use super::map::evaluate;
use crate::device::Device;
use crate::formula::{Formula, combined};
use crate::shader::Shader;
use crate::view::{View, require};

/// How many values of one place a thread combines in a pass.
const RUN: usize = 32;

/// The places in rising order, and for each its number among the picks.
struct Sorted {
    places: View,
    numbers: View,
}

/// The functions that combine an element with its values.
pub struct Update {
    /// It is associative.
    pub among_values: String,
    pub with_element: String,
}

/// With no `update`, the last value for a place stays.
pub fn scatter(
    device: &Rc<Device>,
    target: &Array,
    selection: &Selection,
    values: &Array,
    update: Option<Update>,
) -> Attempt<()> {
    require(target.is_on_gpu() && device.reaches(target) && device.reaches(values))?;
    let shape = selection.shape();
    if selection.picked_shape.contains(&0) {
        return Ok(());
    }
    require(!shape.contains(&0) && !may_overlap(selection))?;
    let places = picked_positions(device, selection)?;
    let (count, width) = (places.layout.size(), selection.rest.size());
    let places = places.with(Layout::contiguous(DType::U32, &[count])?);
    let is_one_value = values.size() == 1 && update.is_none();
    // One value may be stored in any order, and any number of times.
    let sorted = if is_one_value { Sorted { numbers: places.clone(), places } } else { sort(device, places)? };

    // A copy, since the values may lie in the target. It has a row for each pick.
    let picked = selection.place..selection.place + selection.picked_shape.len();
    let axes = picked.clone().chain(0..picked.start).chain(picked.end..shape.len());
    let rows = if is_one_value { values.layout().clone() } else { Layout::dense(target.dtype(), &shape, axes)? };
    let values = evaluate(device, &Formula::from(&device.read(values)?).cast(target.dtype()), &rows)?;
    if let Some(update) = &update {
        combine_rows(device, &update.among_values, &sorted, &values, width)?;
    }

    let target = device.write(target)?.with(whole_buffer(target)?);
    let within = [Layout { offset: 0, ..selection.rest.clone() }];
    let mut shader = Shader::new(device);
    let value = if is_one_value { shader.load(&values, "0u") } else { value_of(&mut shader, &sorted, &values, "line") };
    // The total is in the first row of a place, and the value that stays in its last.
    let (neighbour, value) = match update {
        Some(Update { with_element, .. }) => {
            ("line - 1u", combined(&with_element, target.dtype(), &shader.load(&target, "at0"), &value))
        }
        None => ("line + 1u", value),
    };
    let body = format!(
        "{split}
        let place = {place};
        if {neighbour} < lines && {next_place} == place {{ return; }}
        {walk}
        at0 += place;
        {store}",
        split = shader.split(count, width, true),
        place = shader.load(&sorted.places, "line"),
        next_place = shader.load(&sorted.places, neighbour),
        walk = shader.walk(&within, &(0..within[0].ndim()).collect::<Dims>(), "part"),
        store = shader.store(&target, "at0", &value),
    );
    shader.launch(count * width, 32, &body)
}

/// Whether the entries at two different indices might share an element, as in a broadcast or a sliding window.
fn may_overlap(selection: &Selection) -> bool {
    let mut indexed = selection.rest.clone();
    indexed.shape.extend(selection.picks.iter().map(|pick| pick.size));
    indexed.strides.extend(selection.picks.iter().map(|pick| pick.stride));
    indexed.may_overlap_itself()
}

/// Code for the position of this thread's `part` of the row that is at `line` in sorted order.
fn position_of(shader: &mut Shader, sorted: &Sorted, line: &str) -> String {
    format!("{} * parts + part", shader.load(&sorted.numbers, line))
}

fn value_of(shader: &mut Shader, sorted: &Sorted, values: &View, line: &str) -> String {
    let position = position_of(shader, sorted, line);
    shader.load(values, &position)
}

/// A stable merge sort. In each pass, an entry finds its rank in the neighbouring run by bisection.
fn sort(device: &Rc<Device>, places: View) -> Attempt<Sorted> {
    let count = places.layout.size();
    let numbers = evaluate(device, &Formula::position(places.layout.clone()), &places.layout)?;
    let mut sorted = Sorted { places, numbers };
    for run in (0..usize::BITS).map(|pass| 1 << pass).take_while(|&run| run < count) {
        let [places, numbers] = [(); 2].map(|()| device.scratch(DType::U32, &[count]));
        let merged = Sorted { places: places?, numbers: numbers? };
        let mut shader = Shader::new(device);
        let number = shader.load(&sorted.numbers, "thread");
        let body = format!(
            "{words}
            let place = {place};
            let is_later = (thread & run) != 0u;
            let start = min((thread ^ run) & ~(run - 1u), count);
            var low = start;
            var high = min(start + run, count);
            while low < high {{
                let middle = (low + high) >> 1u;
                let other = {other};
                if other < place || (other == place && is_later) {{ low = middle + 1u; }} else {{ high = middle; }}
            }}
            let rank = (thread & ~run) + (low - start);
            {store_place}{store_number}",
            words = shader.words([("count", count), ("run", run)]),
            place = shader.load(&sorted.places, "thread"),
            other = shader.load(&sorted.places, "middle"),
            store_place = shader.store(&merged.places, "rank", "place"),
            store_number = shader.store(&merged.numbers, "rank", &number),
        );
        shader.launch(count, 16 * (2 + run.ilog2() as usize), &body)?;
        sorted = merged;
    }
    Ok(sorted)
}

/// Leaves in the first row of each place the combination of all its rows.
///
/// A pass cuts the lines into blocks of `RUN` steps. In a block, the first line of each place takes in that place's
/// later lines on a step, each of which has the total of its own block from the pass before.
fn combine_rows(device: &Rc<Device>, function: &str, sorted: &Sorted, values: &View, width: usize) -> Attempt<()> {
    let count = sorted.places.layout.size();
    for step in std::iter::successors(Some(1usize), |step| step.checked_mul(RUN)).take_while(|&step| step < count) {
        let mut shader = Shader::new(device);
        let own = position_of(&mut shader, sorted, "line");
        let later = value_of(&mut shader, sorted, values, "later");
        let body = format!(
            "{split}{words}
            let place = {place};
            if line % block != 0u && {earlier_place} == place {{ return; }}
            var total = {first};
            let end = min(line - line % block + block, lines);
            for (var later = line - line % stride + stride; later < end && {later_place} == place; later += stride) {{
                total = {next};
            }}
            {store}",
            split = shader.split(count, width, true),
            words = shader.words([("stride", step), ("block", step.saturating_mul(RUN).min(count))]),
            place = shader.load(&sorted.places, "line"),
            earlier_place = shader.load(&sorted.places, "line - 1u"),
            first = shader.load(values, &own),
            later_place = shader.load(&sorted.places, "later"),
            next = combined(function, values.dtype(), "total", &later),
            store = shader.store(values, &own, "total"),
        );
        shader.launch(count * width, 64, &body)?;
    }
    Ok(())
}
