//! Memory straight from the system, and what the system tells of its memory.

use std::collections::BTreeMap;
use std::{fs, io};

use memmap2::{MmapMut, MmapOptions};

const HUGE_PAGE: usize = 2 << 20;
/// From this size a map gets huge pages, and is a huge page longer so that it can start on the boundary of one.
pub const HUGE_PAGES_FROM: usize = 2 * HUGE_PAGE;

/// Memory that comes zeroed and aligned to a page, and goes back to the system when it is dropped.
pub struct Pages {
    map: MmapMut,
    /// The bytes before the boundary of a huge page, which are left unused.
    skipped: usize,
}

impl Pages {
    /// At least `bytes`.
    pub fn new(bytes: usize) -> io::Result<Self> {
        if bytes < HUGE_PAGES_FROM {
            return Ok(Self { map: MmapMut::map_anon(bytes)?, skipped: 0 });
        }
        let map = MmapMut::map_anon(bytes + HUGE_PAGE)?;
        // Only advice: ordinary pages work too.
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        let skipped = map.as_ptr().align_offset(HUGE_PAGE);
        Ok(Self { map, skipped })
    }

    #[inline]
    pub fn bytes(&self) -> &[u8] {
        &self.map[self.skipped..]
    }

    #[inline]
    pub fn bytes_mut(&mut self) -> &mut [u8] {
        &mut self.map[self.skipped..]
    }
}

/// Whether the system would give the process this much more. Asking touches no page.
pub fn system_has_room(bytes: usize) -> bool {
    // Miri has no such maps.
    cfg!(miri) || MmapOptions::new().len(bytes).no_reserve_swap().map_anon().is_ok()
}

/// The bytes in all the third-level caches, if the system tells.
pub fn last_level_caches() -> Option<usize> {
    let cache_of = |processor: fs::DirEntry| {
        let read = |name| fs::read_to_string(processor.path().join("cache/index3").join(name)).ok();
        let kilobytes: usize = read("size")?.trim_end().strip_suffix('K')?.parse().ok()?;
        Some((read("shared_cpu_list")?, kilobytes << 10))
    };
    let processors = fs::read_dir("/sys/devices/system/cpu").ok()?;
    // Linux lists a cache under each processor that shares it, so it is told apart by the list of those.
    let bytes_by_sharers: BTreeMap<_, _> = processors.flatten().filter_map(cache_of).collect();
    Some(bytes_by_sharers.values().sum()).filter(|&bytes| bytes > 0)
}
