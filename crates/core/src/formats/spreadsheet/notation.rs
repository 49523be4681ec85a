//! Decides which decimal mark each column has: from its own cells, else from the other columns.

use super::column::{Column, Plan};
use super::number::Decimal;

/// Why the mark of a column cannot be told, with the starts of the rows that show it.
pub enum Unclear {
    /// A number such as `1,234`, and nothing that settles it.
    Ambiguous {
        column: usize,
        row: usize,
    },
    Mixed {
        column: usize,
        rows: [usize; 2],
    },
}

/// The plan for a column after all were read by `plans`. A mark that the user has `given` is final.
pub fn revise(columns: &[Column], plans: &[Plan], delimiter: u8, given: Option<Decimal>) -> Vec<Result<Plan, Unclear>> {
    let numeric = || columns.iter().zip(plans).filter(|(column, plan)| plan.is_some() && !column.must_be_text());
    let [has_points, has_commas] =
        [0, 1].map(|mark| numeric().any(|(column, _)| column.evidence.needs[mark].is_some()));
    let revise_one = |(number, (column, plan)): (usize, (&Column, &Plan))| {
        let needs = column.evidence.needs;
        let ambiguous = column.evidence.is_ambiguous;
        if plan.is_none() || column.must_be_text() {
            return Ok(None);
        }
        if let Some(mark) = given {
            return Ok(needs[mark.other() as usize].is_none().then_some(mark));
        }
        match (needs, ambiguous) {
            ([Some(point), Some(comma)], _) => Err(Unclear::Mixed { column: number, rows: [point, comma] }),
            ([Some(_), None], _) => Ok(Some(Decimal::Point)),
            // Beside decimal points, and between commas, "1,5" is a list.
            ([None, Some(_)], _) => Ok((delimiter != b',' || !has_points).then_some(Decimal::Comma)),
            (_, None) => Ok(*plan),
            _ if has_points && (!has_commas || delimiter == b',') => Ok(Some(Decimal::Point)),
            _ if has_commas && !has_points && delimiter != b',' => Ok(Some(Decimal::Comma)),
            // Files with decimal commas are mostly parted by semicolons. Elsewhere `1.234` is what it seems.
            _ if !has_commas && delimiter != b';' && !column.evidence.has_ambiguous_comma => Ok(Some(Decimal::Point)),
            (_, Some(row)) => Err(Unclear::Ambiguous { column: number, row }),
        }
    };
    columns.iter().zip(plans).enumerate().map(revise_one).collect()
}
