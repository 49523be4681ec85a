//! The library of WGSL functions that shaders call.
//!
//! A ufunc runs on the GPU if there is a function named as its row is, such as `floor_divide_T`. One text serves a
//! family of types: `T` stands for the type, `U` and `S` for the unsigned and the signed integer of its size, and
//! `BITS` for that size. A shader gets only the items that it names, since all that it holds is compiled.

use std::sync::LazyLock;

use foldhash::{HashMap, HashSet};

const FLOATS: &str = concat!(include_str!("float.wgsl"), include_str!("transcendental.wgsl"));

struct Library {
    floats: Items,
    integers: Items,
    flags: Items,
    precisions: Items,
}

/// The text of each function and constant, by its name.
type Items = HashMap<&'static str, &'static str>;

static LIBRARY: LazyLock<Library> = LazyLock::new(|| Library {
    floats: items_of(FLOATS),
    integers: items_of(include_str!("integer.wgsl")),
    flags: items_of(include_str!("bool.wgsl")),
    precisions: items_of(include_str!("precisions.wgsl")),
});

fn is_in_name(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

fn names_in(code: &str) -> impl Iterator<Item = &str> {
    let without_comments = code.lines().filter_map(|line| line.split("//").next());
    without_comments.flat_map(|line| line.split(|character| !is_in_name(character)))
}

fn items_of(file: &'static str) -> Items {
    let line_starts = file.match_indices('\n').map(|(at, _)| at + 1);
    let starts: Vec<usize> =
        line_starts.filter(|&at| file[at..].starts_with("fn ") || file[at..].starts_with("const ")).collect();
    let ends = starts.iter().copied().skip(1).chain([file.len()]);
    let texts = starts.iter().zip(ends).map(|(&start, end)| &file[start..end]);
    texts.filter_map(|text| Some((names_in(text).nth(1)?, text))).collect()
}

fn template(function: &str, scalar: &str) -> Option<&'static str> {
    let family = match scalar {
        "f32" | "f64" => &LIBRARY.floats,
        "i32" | "u32" | "i64" | "u64" => &LIBRARY.integers,
        "bool" => &LIBRARY.flags,
        _ => return None,
    };
    family.get(format!("{function}_T").as_str()).copied()
}

/// Whether a shader may call `{function}_{scalar}`.
pub fn has(function: &str, scalar: &str) -> bool {
    template(function, scalar).is_some()
}

fn instantiated(template: &str, scalar: &str) -> String {
    let bits = &scalar[1..];
    let replace = |piece: &str| {
        let (name, after) = piece.split_at(piece.find(|character| !is_in_name(character)).unwrap_or(piece.len()));
        match name {
            "T" => format!("{scalar}{after}"),
            "U" => format!("u{bits}{after}"),
            "S" => format!("i{bits}{after}"),
            "BITS" => format!("{bits}{after}"),
            _ => name.strip_suffix("_T").map_or(piece.to_owned(), |stem| format!("{stem}_{scalar}{after}")),
        }
    };
    template.split_inclusive(|character| !is_in_name(character)).map(replace).collect()
}

fn item(name: &str) -> Option<String> {
    if let Some(text) = LIBRARY.precisions.get(name).or(LIBRARY.floats.get(name)) {
        return Some((*text).to_owned());
    }
    let (function, scalar) = name.rsplit_once('_')?;
    Some(instantiated(template(function, scalar)?, scalar))
}

/// A whole module: `code`, and all that it needs from the library.
pub fn linked(code: &str) -> String {
    let mut seen = HashSet::default();
    let mut unread = vec![code.to_owned()];
    let mut module = String::new();
    while let Some(text) = unread.pop() {
        unread.extend(names_in(&text).filter(|name| seen.insert((*name).to_owned())).filter_map(item));
        module += &text;
    }
    if seen.contains("f64") { format!("enable wgpu_f64;\n{module}") } else { module }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_module_gets_each_item_that_it_needs_once_and_no_other() {
        let module = linked("fn main() { let x = square_f32(square_f32(1.0)); }\n");
        let count = |text: &str| module.matches(text).count();
        assert_eq!([count("fn square_f32(x: f32)"), count("fn multiply_f32"), count("fn add_f32")], [1, 1, 0]);
        assert!(module.contains("bitcast<u32>(x)") && !module.contains("enable"));
    }
}
