//! From the number of a thread to positions in memory.

use arrlang_core::array::Layout;

use super::Shader;

impl Shader<'_> {
    /// Statements that start `at0`, `at1` and so on at the offsets of `places`, and move each to its entry number
    /// `index` of `axes`. Those go from the slowest to the fastest, and all the places have their sizes.
    pub fn walk(&mut self, places: &[Layout], axes: &[usize], index: &str) -> String {
        let start = |(number, place): (usize, &Layout)| format!("var at{number} = {};\n", self.word(place.offset));
        places.iter().enumerate().map(start).collect::<String>() + &self.advance(places, axes, index)
    }

    /// As [`Self::walk`], for other axes and inside a loop. The positions outside that stay as they are.
    pub fn walk_further(&mut self, places: &[Layout], axes: &[usize], index: &str) -> String {
        let copies: String = (0..places.len()).map(|number| format!("var at{number} = at{number};\n")).collect();
        copies + &self.advance(places, axes, index)
    }

    fn advance(&mut self, places: &[Layout], axes: &[usize], index: &str) -> String {
        let merged = merged(places, axes);
        let mut code = format!("{{\nvar rest = {index};\n");
        for (turn, &(size, axis)) in merged.iter().enumerate() {
            let entry = match turn + 1 < merged.len() {
                true => format!("let size = {}; let entry = rest % size; rest /= size;", self.word(size)),
                false => "let entry = rest;".to_owned(),
            };
            let step = |(number, place): (usize, &Layout)| {
                format!(" at{number} += entry * {};", self.word(axis.map_or(0, |axis| place.strides[axis] as usize)))
            };
            let steps: String = places.iter().enumerate().map(step).collect();
            code += &format!("{{ {entry}{steps} }}\n");
        }
        code + "}\n"
    }

    /// Statements that give each thread one `line` and one `part` of it. Neighbours differ in the one that is faster
    /// in memory, so that they read side by side.
    pub fn split(&mut self, lines: usize, parts: usize, are_parts_faster: bool) -> String {
        let (line_step, part_step) = if are_parts_faster { (parts, 1) } else { (1, lines) };
        self.words([("lines", lines), ("parts", parts), ("line_step", line_step), ("part_step", part_step)])
            + "let line = thread / line_step % lines;\nlet part = thread / part_step % parts;\n"
    }
}

/// The fewest axes that walk the same way, from the fastest: each one's size, and the axis whose strides it has.
/// There is always one, so that a single element needs no shader of its own.
fn merged(places: &[Layout], axes: &[usize]) -> Vec<(usize, Option<usize>)> {
    let mut merged = Vec::<(usize, Option<usize>)>::new();
    for &axis in axes.iter().rev() {
        let size = places.first().map_or(1, |place| place.shape[axis]);
        let continues = |faster: usize, len: usize| {
            places.iter().all(|place| place.strides[axis] == place.strides[faster].wrapping_mul(len as isize))
        };
        match merged.last_mut() {
            _ if size == 1 => {}
            Some((len, Some(faster))) if continues(*faster, *len) => *len *= size,
            _ => merged.push((size, Some(axis))),
        }
    }
    if merged.is_empty() { vec![(1, None)] } else { merged }
}
