//! Finds what a file of `stdlib/` defines from the lines at its margin, so that it need not be parsed until it is used.

use crate::runtime::{Effect, Effects};

/// Starts a comment, just above a definition, that lists its effects.
const OWN_EFFECTS: &str = "# effects:";
/// Starts a comment that lists the effects of every other name in a top-level package and in the modules under it.
const PACKAGE_EFFECTS: &str = "# effects of the package:";

pub struct Definition {
    pub name: &'static str,
    /// `None` if it declares none, and so has those of its package.
    pub effects: Option<Effects>,
}

pub struct Outline {
    /// Those of public names, in order.
    pub definitions: Vec<Definition>,
    pub package_effects: Option<Effects>,
}

impl Outline {
    pub fn of(text: &'static str) -> Self {
        let mut outline = Self { definitions: Vec::new(), package_effects: None };
        let mut effects = None;
        for line in text.lines() {
            if let Some(list) = line.strip_prefix(OWN_EFFECTS) {
                effects = Some(effects_in(list));
            } else if let Some(list) = line.strip_prefix(PACKAGE_EFFECTS) {
                outline.package_effects = Some(effects_in(list));
            } else if let Some(name) = defined_name(line) {
                let definition = Definition { name, effects: effects.take() };
                if !is_private(name) {
                    outline.definitions.push(definition);
                }
            }
        }
        outline
    }
}

/// Whether a name is only for the library. One such as `__future__` is not.
pub fn is_private(name: &str) -> bool {
    name.starts_with('_') && !name.ends_with("__")
}

/// The name that a line defines with `def`, `class` or `=`.
fn defined_name(line: &str) -> Option<&str> {
    let after_keyword = line.strip_prefix("def ").or_else(|| line.strip_prefix("class "));
    let rest = after_keyword.unwrap_or(line);
    let end = rest.find(|c: char| !c.is_alphanumeric() && c != '_')?;
    let (name, after_name) = rest.split_at(end);
    let is_defined = after_keyword.is_some() || after_name.starts_with(" = ");
    (is_defined && !name.is_empty()).then_some(name)
}

fn effects_in(list: &str) -> Effects {
    Effects::of(&words(list).filter_map(effect_named).collect::<Vec<_>>())
}

fn words(list: &str) -> impl Iterator<Item = &str> {
    list.split(',').map(str::trim).filter(|word| *word != "none")
}

/// The checker follows the code of a function that is written in Arr, so one needs few of the effects.
fn effect_named(word: &str) -> Option<Effect> {
    match word {
        "Outside" => Some(Effect::Outside),
        "SetsOptions" => Some(Effect::SetsOptions),
        "ReadsOptions" => Some(Effect::ReadsOptions),
        "Changes" => Some(Effect::Changes),
        "NeverSwallows" => Some(Effect::NeverSwallows),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn effects_belong_to_the_next_definition_alone() {
        let outline = Outline::of("# effects: Outside\ndef _a(): pass\nb = 1\n# effects: Changes\nclass c:\n    d = 2");
        let found: Vec<_> =
            outline.definitions.iter().map(|definition| (definition.name, definition.effects)).collect();
        assert_eq!(found, [("b", None), ("c", Some(Effects::of(&[Effect::Changes])))]);
    }

    #[test]
    fn no_effect_is_misspelt() {
        for file in super::super::namespaces().flat_map(|namespace| &namespace.files) {
            for line in file.text.lines().filter(|line| line.starts_with("# effects")) {
                let list = line.strip_prefix(OWN_EFFECTS).or_else(|| line.strip_prefix(PACKAGE_EFFECTS));
                let is_understood = list.is_some_and(|list| words(list).all(|word| effect_named(word).is_some()));
                assert!(is_understood, "{}: {line}", file.path);
            }
        }
    }
}
