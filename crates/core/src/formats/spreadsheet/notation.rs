//! Decides how each column is written. A decimal mark is told from the column's own cells, else from the other
//! columns. The order of a day and a month is told from its own alone.

use super::column::{Column, Evidence, Plan};
use super::date::DateOrder;
use super::number::Decimal;
use super::request::{Reading, Request};

/// Why a column cannot be read, with the starts of the rows that show it.
pub enum Unclear {
    /// A cell such as `1,234`, and nothing that settles it.
    Ambiguous(usize),
    /// Cells that need one notation and the other.
    Mixed([usize; 2]),
    /// A date such as `24/01/05`, in a column where all are like it.
    YearMayBeFirst(usize),
    /// Dates without a time zone and with one.
    MixedZones([usize; 2]),
    /// A cell that is not what the user says.
    Unfit(usize),
}

/// What the user has settled for all columns.
#[derive(Clone, Copy)]
pub struct Notation {
    pub decimal: Option<Decimal>,
    pub date_order: Option<DateOrder>,
}

impl Notation {
    pub fn first_plan(self, request: &Request) -> Plan {
        match request.reading {
            Reading::Text => Plan::Text,
            Reading::Dates => Plan::Dates(self.date_order.unwrap_or(DateOrder::DayFirst)),
            Reading::Found | Reading::Numbers => Plan::Numbers(self.decimal.unwrap_or(Decimal::Point)),
        }
    }

    /// The plan for each column after all were read by `plans`.
    pub fn revise(
        self,
        columns: &[Column],
        plans: &[Plan],
        requests: &[Request],
        delimiter: u8,
    ) -> Vec<Result<Plan, Unclear>> {
        let numeric = || {
            columns
                .iter()
                .zip(plans)
                .filter(|(column, plan)| matches!(plan, Plan::Numbers(_)) && !column.must_be_text())
        };
        let marks_in_use = [0, 1].map(|mark| numeric().any(|(column, _)| column.evidence.needs[mark].is_some()));
        let revise_one = |((column, plan), request): ((&Column, &Plan), &Request)| {
            let evidence = &column.evidence;
            let revised = match *plan {
                Plan::Text => Ok(Plan::Text),
                Plan::Dates(_) => self.order_of(evidence).map(Plan::Dates),
                Plan::Numbers(_) if column.must_be_text() => Err(Unclear::Unfit(evidence.is_text.unwrap_or(0))),
                Plan::Numbers(mark) => self.mark_of(evidence, mark, marks_in_use, delimiter).map(Plan::Numbers),
            };
            match revised {
                Err(Unclear::Unfit(_)) if request.reading == Reading::Found => Ok(Plan::Text),
                Err(_) if request.is_left_out => Ok(Plan::Text),
                _ => revised,
            }
        };
        columns.iter().zip(plans).zip(requests).map(revise_one).collect()
    }

    fn order_of(self, evidence: &Evidence) -> Result<DateOrder, Unclear> {
        match (evidence.needs, self.date_order) {
            _ if let Some(row) = evidence.is_text => Err(Unclear::Unfit(row)),
            _ if let [Some(without), Some(with)] = evidence.zones => Err(Unclear::MixedZones([without, with])),
            ([Some(day_first), Some(month_first)], _) => Err(Unclear::Mixed([day_first, month_first])),
            ([Some(row), _], Some(DateOrder::MonthFirst)) | ([_, Some(row)], Some(DateOrder::DayFirst)) => {
                Err(Unclear::Unfit(row))
            }
            (_, Some(given)) => Ok(given),
            _ if let [None, Some(row)] = evidence.years_first => Err(Unclear::YearMayBeFirst(row)),
            ([None, Some(_)], _) => Ok(DateOrder::MonthFirst),
            ([None, None], _) if let Some(row) = evidence.is_ambiguous => Err(Unclear::Ambiguous(row)),
            _ => Ok(DateOrder::DayFirst),
        }
    }

    fn mark_of(
        self,
        evidence: &Evidence,
        planned: Decimal,
        [has_points, has_commas]: [bool; 2],
        delimiter: u8,
    ) -> Result<Decimal, Unclear> {
        if let Some(mark) = self.decimal {
            return evidence.needs[mark.other() as usize].map_or(Ok(mark), |row| Err(Unclear::Unfit(row)));
        }
        match (evidence.needs, evidence.is_ambiguous) {
            ([Some(point), Some(comma)], _) => Err(Unclear::Mixed([point, comma])),
            ([Some(_), None], _) => Ok(Decimal::Point),
            // Beside decimal points, and between commas, "1,5" is a list.
            ([None, Some(row)], _) if delimiter == b',' && has_points => Err(Unclear::Unfit(row)),
            ([None, Some(_)], _) => Ok(Decimal::Comma),
            (_, None) => Ok(planned),
            _ if has_points && (!has_commas || delimiter == b',') => Ok(Decimal::Point),
            _ if has_commas && !has_points && delimiter != b',' => Ok(Decimal::Comma),
            // Files with decimal commas are mostly parted by semicolons. Elsewhere `1.234` is what it seems.
            _ if !has_commas && delimiter != b';' && !evidence.has_ambiguous_comma => Ok(Decimal::Point),
            (_, Some(row)) => Err(Unclear::Ambiguous(row)),
        }
    }
}
