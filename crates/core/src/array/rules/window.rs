//! The rule of sliding one sequence along another.

use crate::budget::{Result, ensure};

/// How far the two sequences must overlap.
#[derive(Clone, Copy)]
pub enum Overlap {
    /// In at least one element.
    Full,
    /// Enough to give as many results as the longer has elements.
    Same,
    /// In all of the shorter.
    Valid,
}

/// How many taps stick out before the signal at the first position, and the number of positions.
pub fn sliding_positions(signal: &[usize], taps: &[usize], overlap: Overlap) -> Result<(usize, usize)> {
    ensure!(signal.len() == 1 && taps.len() == 1, Value, "both sequences must have one axis");
    let signal = signal[0];
    let taps = taps[0];
    let shorter = signal.min(taps);
    let longer = signal.max(taps);
    ensure!(shorter > 0, Value, "neither sequence can be empty");
    Ok(match overlap {
        Overlap::Full => (taps - 1, longer + shorter - 1),
        Overlap::Same if taps <= signal => (taps / 2, longer),
        Overlap::Same => (taps - 1 - signal / 2, longer),
        Overlap::Valid => (taps - shorter, longer - shorter + 1),
    })
}
