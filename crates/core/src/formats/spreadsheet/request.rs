//! What the user has said about single columns.

use super::number::{self, Decimal, Number};
use super::shown;
use crate::budget::{Result, bail, fault};

/// A column, as the user names it.
#[derive(Clone, PartialEq)]
pub enum Which {
    All,
    Named(String),
    At(usize),
    /// As in pandas, the positions in `parse_dates` count only the columns that are used.
    AmongUsed(usize),
}

/// What a column's cells must be.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Reading {
    /// Numbers, if that loses nothing, and else text.
    #[default]
    Found,
    Text,
    Numbers,
    Dates,
}

#[derive(Clone)]
pub enum Wish {
    Reading(Reading),
    /// One more spelling of a gap.
    Gap(String),
    /// Once a column is asked for, those that are not are left out.
    Used,
}

/// All that was wished for one column.
#[derive(Clone, Default)]
pub struct Request {
    pub reading: Reading,
    pub is_left_out: bool,
    gaps: Vec<String>,
    gap_numbers: Vec<f64>,
}

fn value(cell: &[u8], decimal: Decimal) -> Option<f64> {
    match number::read(cell, decimal)? {
        Number::Integer(integer) => Some(integer as f64),
        Number::Float(float) => Some(float),
        Number::Missing => None,
    }
}

impl Request {
    /// Whether a cell is one of the user's own gaps. A number matches by its value.
    #[inline]
    pub fn is_gap(&self, cell: &[u8], decimal: Decimal) -> bool {
        self.gaps.iter().any(|gap| gap.as_bytes() == cell)
            || (!self.gap_numbers.is_empty()
                && value(cell, decimal).is_some_and(|value| self.gap_numbers.contains(&value)))
    }
}

impl Which {
    pub fn covers(&self, place: usize, name: &str) -> bool {
        match self {
            Self::All => true,
            Self::Named(own) => own == name,
            Self::At(own) | Self::AmongUsed(own) => *own == place,
        }
    }
}

/// The request for each column. A later wish overrides an earlier one.
pub fn resolve(wishes: &[(Which, Wish)], names: &[String]) -> Result<Vec<Request>> {
    let (used, others): (Vec<_>, Vec<_>) = wishes.iter().partition(|(_, wish)| matches!(wish, Wish::Used));
    let mut requests = vec![Request { is_left_out: !used.is_empty(), ..Request::default() }; names.len()];
    for (which, wish) in used.into_iter().chain(others) {
        let which = match *which {
            Which::AmongUsed(number) => &Which::At(
                (0..names.len())
                    .filter(|&place| !requests[place].is_left_out)
                    .nth(number)
                    .ok_or_else(|| fault!(Value, "there is no column {number} among those that are used"))?,
            ),
            _ => which,
        };
        let mut is_known = false;
        for (_, request) in requests.iter_mut().enumerate().filter(|(place, _)| which.covers(*place, &names[*place])) {
            is_known = true;
            match wish {
                Wish::Reading(reading) => request.reading = *reading,
                Wish::Used => request.is_left_out = false,
                Wish::Gap(spelling) => {
                    request.gaps.push(spelling.clone());
                    request.gap_numbers.extend(value(spelling.as_bytes(), Decimal::Point));
                }
            }
        }
        match which {
            Which::Named(name) if !is_known => {
                const MOST_LISTED: usize = 20;
                let listed: Vec<String> = names.iter().take(MOST_LISTED).map(|name| shown(name.as_bytes())).collect();
                bail!(
                    Value,
                    "there is no column {}; the names start with {}",
                    shown(name.as_bytes()),
                    listed.join(", ")
                )
            }
            Which::At(place) if !is_known => bail!(Value, "there is no column {place} among {}", names.len()),
            _ => {}
        }
    }
    Ok(requests)
}
