//! The local time zone.

use jiff::Timestamp;
use jiff::tz::{AmbiguousOffset, TimeZone};

use super::date_time_at;
use crate::library::prelude::*;

/// Finding the zone reads the environment and files, so a script that may not do that lives in UTC.
fn local_zone(vm: &Vm) -> TimeZone {
    let system = vm.files.environment().ok().and_then(|_| TimeZone::try_system().ok());
    system.unwrap_or(TimeZone::UTC)
}

#[derive(Default)]
struct Local(std::cell::OnceCell<TimeZone>);

fn local(vm: &Vm) -> &TimeZone {
    vm.state::<Local>().0.get_or_init(|| local_zone(vm))
}

builtins!(
    /// The local zone's offset in seconds, its name, and whether it is in summer time, so many seconds after 1970.
    #[signature("_calendar.local_zone_at(seconds, /)")]
    #[effects(Outside)]
    fn local_zone_at(vm: &Vm, seconds: isize) -> Result<(i64, String, bool)> {
        let nearest_limit = if seconds < 0 { Timestamp::MIN } else { Timestamp::MAX };
        let zone = local(vm).to_offset_info(Timestamp::from_second(seconds as i64).unwrap_or(nearest_limit));
        Ok((zone.offset().seconds().into(), zone.abbreviation().to_owned(), zone.dst().is_dst()))
    }

    /// The local zone's offset in seconds when its clocks show a moment. Near a change, `fold` picks the later offset.
    #[signature("_calendar.local_offset(moment, fold, /)")]
    #[effects(Outside)]
    fn local_offset(vm: &Vm, moment: isize, fold: bool) -> Result<i64> {
        let offset = match local(vm).to_ambiguous_timestamp(date_time_at(moment)?).offset() {
            AmbiguousOffset::Unambiguous { offset } => offset,
            AmbiguousOffset::Gap { after, .. } | AmbiguousOffset::Fold { after, .. } if fold => after,
            AmbiguousOffset::Gap { before, .. } | AmbiguousOffset::Fold { before, .. } => before,
        };
        Ok(offset.seconds().into())
    }
);
