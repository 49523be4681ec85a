//! Aligned room for blocks, which each thread reuses. It may hold anything until it is written.

use std::cell::RefCell;

const CACHE_LINE: usize = 64;
/// What a thread keeps: at most this many pieces, of at most this many words.
const MOST_KEPT: usize = 6;
const LARGEST_KEPT: usize = 20 << 10;

thread_local! {
    static KEPT: RefCell<Vec<Vec<u64>>> = const { RefCell::new(Vec::new()) };
}

pub struct Scratch {
    /// Aligning these by hand is quicker than asking the allocator to.
    words: Vec<u64>,
    stride: usize,
    bytes: usize,
}

impl Scratch {
    #[inline]
    pub fn new(blocks: usize, block_bytes: usize) -> Self {
        let stride = block_bytes.max(1).next_multiple_of(CACHE_LINE);
        let bytes = blocks * stride;
        let mut words = Vec::new();
        if blocks > 0 {
            words = KEPT.try_with(|kept| kept.borrow_mut().pop()).ok().flatten().unwrap_or_default();
            // The first line starts less than a line into them.
            let needed = (bytes + CACHE_LINE) / size_of::<u64>();
            if words.len() < needed {
                words = vec![0; needed];
            }
        }
        Self { words, stride, bytes }
    }

    /// All the blocks, and the distance from one to the next.
    #[inline(always)]
    pub fn all(&mut self) -> (&mut [u8], usize) {
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(&mut self.words);
        let to_next_line = bytes.as_ptr().addr().wrapping_neg() % CACHE_LINE;
        (bytes.get_mut(to_next_line..to_next_line + self.bytes).unwrap_or_default(), self.stride)
    }

    /// The blocks, to be read.
    #[inline(always)]
    pub fn written(&self) -> &[u8] {
        let bytes: &[u8] = bytemuck::cast_slice(&self.words);
        bytes.get(bytes.as_ptr().addr().wrapping_neg() % CACHE_LINE..).unwrap_or_default()
    }

    #[inline(always)]
    pub fn blocks(&mut self) -> impl Iterator<Item = &mut [u8]> {
        // Unlike `chunks_exact_mut`, this takes no division.
        let (mut all, stride) = self.all();
        std::iter::from_fn(move || all.split_off_mut(..stride))
    }
}

impl Drop for Scratch {
    #[inline]
    fn drop(&mut self) {
        if (1..=LARGEST_KEPT).contains(&self.words.len()) {
            // A thread that is ending keeps nothing.
            let _ = KEPT.try_with(|kept| {
                let mut kept = kept.borrow_mut();
                if kept.len() < MOST_KEPT {
                    kept.push(std::mem::take(&mut self.words));
                }
            });
        }
    }
}
