//! Guesses what a misspelt name was meant to be. No guess is better than an unrelated one.

const LONGEST_NAME: usize = 60;

/// Advice for a misspelt name, if one of `candidates` is close to it.
pub fn did_you_mean<S: AsRef<str>>(name: &str, candidates: impl IntoIterator<Item = S>) -> Option<String> {
    let lowercase = name.to_lowercase();
    let scored = candidates.into_iter().filter_map(|candidate| {
        let candidate = candidate.as_ref();
        let is_comparable = candidate != name && candidate.len().max(name.len()) <= LONGEST_NAME;
        if !is_comparable {
            return None;
        }
        Some((slips(&lowercase, &candidate.to_lowercase())?, candidate.to_owned()))
    });
    let (_, closest) = scored.min_by_key(|(slips, _)| *slips)?;
    Some(format!("did you mean '{closest}'?"))
}

/// How many slips of the hand would make `typed` of `meant`, if that is likely to be what happened.
fn slips(typed: &str, meant: &str) -> Option<usize> {
    let most = match typed.chars().count() {
        0..=1 => 0,
        2..=5 => 1,
        _ => 2,
    };
    let distance = strsim::osa_distance(typed, meant);
    (distance <= most && !is_a_relative(typed, meant)).then_some(distance)
}

/// Libraries name a family by adding to a word or by changing its first letter or its number, as in `vmap`, `hfft`,
/// `expm` and `float128`.
fn is_a_relative(typed: &str, meant: &str) -> bool {
    let digits = |name: &str| {
        let mut digits: Vec<char> = name.chars().filter(char::is_ascii_digit).collect();
        digits.sort_unstable();
        digits
    };
    let has_other_number = digits(typed) != digits(meant) && !digits(typed).is_empty();
    let has_prefix = typed.strip_suffix(meant).is_some_and(|prefix| !prefix.trim_matches('_').is_empty());
    // A plural, or a last letter that is typed twice, is a slip.
    let has_suffix =
        typed.strip_prefix(meant).is_some_and(|suffix| !matches!(suffix, "s" | "_") && !meant.ends_with(suffix));
    // Its first letter may be missing, or have changed places with the second.
    let starts_alike =
        typed.trim_start_matches('_').chars().next().is_some_and(|first| meant.chars().take(2).any(|c| c == first));
    has_other_number || has_prefix || has_suffix || !(starts_alike || typed.starts_with('_'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slip_gets_a_hint() {
        let slips = [("lenght", "length"), ("rpint", "print"), ("rint", "print"), ("zeross", "zeros"), ("Sum", "sum")];
        for (typed, meant) in slips.into_iter().chain([("float46", "float64"), ("linespace", "linspace")]) {
            assert_eq!(did_you_mean(typed, [meant]), Some(format!("did you mean '{meant}'?")));
        }
    }

    #[test]
    fn another_member_of_a_family_gets_none() {
        let relatives = [("vmap", "map"), ("hypergeometric", "geometric"), ("hfft", "rfft"), ("expm", "exp")];
        for (typed, other) in relatives.into_iter().chain([("float128", "float16"), ("interp2d", "interp")]) {
            assert_eq!(did_you_mean(typed, [other]), None);
        }
    }
}
