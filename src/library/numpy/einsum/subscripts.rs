//! Reads the subscripts of `einsum`.

use smallvec::SmallVec;

use crate::array::MAX_DIMS;
use crate::library::numpy::prelude::*;

const LETTERS: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
/// A label is a letter's place in [`LETTERS`]. The axes under `...` come after those, counting from the last axis, so
/// that they broadcast.
pub const LABELS: usize = LETTERS.len() + MAX_DIMS;

/// A label for each axis.
pub type Labels = SmallVec<[u8; 8]>;

/// A bit for each label.
pub type LabelSet = u128;

pub fn set_of(labels: &[u8]) -> LabelSet {
    labels.iter().fold(0, |set, &label| set | 1 << label)
}

pub fn has(set: LabelSet, label: u8) -> bool {
    set >> label & 1 == 1
}

/// The subscripts of one operand or of the result.
#[derive(Default)]
struct Written {
    letters: Labels,
    /// How many letters come before the `...`.
    ellipsis: Option<usize>,
}

impl Written {
    fn parse(text: &str) -> Result<Self> {
        let mut written = Self::default();
        let mut characters = text.chars().filter(|&character| character != ' ');
        while let Some(character) = characters.next() {
            match character {
                'A'..='Z' => written.letters.push(character as u8 - b'A'),
                'a'..='z' => written.letters.push(character as u8 - b'a' + 26),
                '.' if written.ellipsis.is_none() && characters.by_ref().take(2).eq(['.', '.']) => {
                    written.ellipsis = Some(written.letters.len());
                }
                _ => {
                    bail!(Value, "einsum subscripts are letters and at most one '...' in each term, not {character:?}")
                }
            }
            ensure!(written.letters.len() <= MAX_DIMS, Value, "a term has more subscripts than an array can have axes");
        }
        Ok(written)
    }

    fn with_unnamed(mut self, count: usize) -> Labels {
        for axis in 0..count {
            self.letters.insert(self.ellipsis.unwrap_or(0), (LETTERS.len() + axis) as u8);
        }
        self.letters
    }
}

/// The labels of each operand and of the result.
pub fn parse(subscripts: &str, operands: &[Array]) -> Result<(SmallVec<[Labels; 3]>, Labels)> {
    let arrow = subscripts.bytes().position(|byte| byte == b'-');
    let output = arrow.and_then(|arrow| subscripts[arrow + 1..].trim_start().strip_prefix('>'));
    let inputs = &subscripts[..arrow.filter(|_| output.is_some()).unwrap_or(subscripts.len())];
    let count = 1 + inputs.bytes().filter(|&byte| byte == b',').count();
    ensure!(count == operands.len(), Value, "the subscripts name {count} operands, but {} were given", operands.len());
    let mut labels = SmallVec::new();
    let mut named: LabelSet = 0;
    let mut repeated: LabelSet = 0;
    let mut most_unnamed = 0;
    for (number, (term, operand)) in inputs.split([',']).zip(operands).enumerate() {
        let written = Written::parse(term)?;
        let ndim = operand.ndim();
        let unnamed = ndim.checked_sub(written.letters.len()).filter(|&count| count == 0 || written.ellipsis.is_some());
        let Some(unnamed) = unnamed else {
            bail!(Value, "the subscripts '{term}' do not fit operand {number}, which has {ndim} axes")
        };
        for &letter in &written.letters {
            repeated |= named & 1 << letter;
            named |= 1 << letter;
        }
        most_unnamed = most_unnamed.max(unnamed);
        labels.push(written.with_unnamed(unnamed));
    }
    let once = || (0..LETTERS.len() as u8).filter(|&letter| has(named & !repeated, letter)).collect();
    let output = output.map_or_else(|| Ok(Written { letters: once(), ellipsis: Some(0) }), Written::parse)?;
    for &letter in &output.letters {
        let shown = char::from(LETTERS[usize::from(letter)]);
        ensure!(
            has(named, letter),
            Value,
            "the result's subscript {shown:?} must appear once there, and in some operand"
        );
        named &= !(1 << letter);
    }
    ensure!(
        most_unnamed == 0 || output.ellipsis.is_some(),
        Value,
        "the result needs a '...' for the axes that the operands have under theirs"
    );
    Ok((labels, output.with_unnamed(most_unnamed)))
}

/// The subscripts that `a, [0, 1], b, [1, 2], [0, 2]` stands for.
pub fn from_sublists(vm: &Vm, arguments: &[Value]) -> Result<String> {
    let mut text = String::new();
    let mut spell = |separator: &str, sublist: &Value| -> Result<()> {
        text.push_str(separator);
        let labels = vm.collect(sublist)?;
        ensure!(labels.len() <= MAX_DIMS + 1, Value, "a term has more subscripts than an array can have axes");
        for label in &labels {
            if matches!(label, Value::Ellipsis) {
                text.push_str("...");
                continue;
            }
            let letter = usize::try_from(ops::to_index(vm, label)?).ok().and_then(|place| LETTERS.get(place));
            let Some(&letter) = letter else { bail!(Value, "a subscript must be from 0 to {}", LETTERS.len() - 1) };
            text.push(letter.into());
        }
        Ok(())
    };
    for (number, pair) in arguments.chunks(2).enumerate() {
        match pair {
            [_, sublist] => spell(if number == 0 { "" } else { "," }, sublist)?,
            output => spell("->", &output[0])?,
        }
    }
    Ok(text)
}
