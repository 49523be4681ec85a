//! Text that is built by adding to its end again and again.
//!
//! Each result is a prefix of one buffer. Adding to the longest prefix writes into the room after it, which no string
//! can see, so `text += more` takes linear time in all, wherever `text` is kept and whoever else holds it.
#![allow(unsafe_code)]

use std::cell::UnsafeCell;
use std::rc::Rc;

use super::Milestones;
use crate::budget::{Budget, Charge, Result, expecting_refusal, out_of_memory};

/// The text is only ever added to, and within its capacity, so its bytes neither change nor move.
struct Buffer {
    text: UnsafeCell<String>,
    /// How long the text was when it was first joined.
    first_len: usize,
    /// They hold for every prefix, so a longer one need not find them again.
    milestones: Milestones,
    _charge: Charge,
}

pub(super) struct Prefix {
    buffer: Rc<Buffer>,
    len: usize,
}

impl Prefix {
    /// The two parts, in a buffer of just their size.
    pub fn new(budget: &Rc<Budget>, start: &str, end: &str) -> Result<Self> {
        Self::with_room(budget, [start, end], 0, start.len() + end.len())
    }

    /// This text and then `more`, in a new buffer. Its spare room doubles each time, up to half the length.
    pub fn moved(&self, budget: &Rc<Budget>, more: &str) -> Result<Self> {
        let first_len = self.buffer.first_len;
        let wanted = (self.len - first_len).min(self.len / 2);
        // Room to grow never comes at the cost of a refusal, so near the limit there is less of it.
        let mut halved = std::iter::successors(Some(wanted), |spare| (*spare > 0).then_some(spare / 2));
        let spare = halved.find(|spare| budget.has_room(self.len + more.len() + 2 * spare)).unwrap_or(0);
        Self::with_room(budget, [self.as_str(), more], spare, first_len)
    }

    fn with_room(budget: &Rc<Budget>, [start, end]: [&str; 2], spare: usize, first_len: usize) -> Result<Self> {
        let len = start.len() + end.len();
        let room = len.saturating_add(spare);
        let charge = budget.charge(room.saturating_add(size_of::<Buffer>()))?;
        let mut text = String::new();
        expecting_refusal(|| text.try_reserve_exact(room)).map_err(|_| out_of_memory(room))?;
        text.push_str(start);
        text.push_str(end);
        let buffer =
            Buffer { text: UnsafeCell::new(text), first_len, milestones: Milestones::default(), _charge: charge };
        Ok(Self { buffer: Rc::new(buffer), len })
    }

    pub fn milestones(&self) -> &Milestones {
        &self.buffer.milestones
    }

    #[inline]
    pub fn as_str(&self) -> &str {
        // SAFETY: the only `&mut String` lives inside `extended`, which does not call this. The first `len` bytes are
        // whole characters, and stay as and where they are while the buffer lives.
        unsafe { (&*self.buffer.text.get()).get_unchecked(..self.len) }
    }

    /// Whether nothing has been added after this text.
    pub fn is_longest(&self) -> bool {
        // SAFETY: as in `as_str`.
        unsafe { (&*self.buffer.text.get()).len() == self.len }
    }

    /// This text and then `more`, if the room after it is free and enough.
    pub fn extended(&self, more: &str) -> Option<Self> {
        // SAFETY: the buffer stays on one thread, and no reference to the `String` itself outlasts a method here.
        // Slices of its bytes do, `more` among them, but a push within the capacity touches only the bytes after them.
        let text = unsafe { &mut *self.buffer.text.get() };
        let fits = text.len() == self.len && more.len() <= text.capacity() - self.len;
        fits.then(|| {
            text.push_str(more);
            Self { buffer: Rc::clone(&self.buffer), len: text.len() }
        })
    }
}
