//! What a script keeps of a [`Loan`](super::Loan) that ends. It goes on in a copy, which holds no more than it must.
//!
//! The kept arrays move to a smaller buffer of the same owner. Those that may overlap move together, so that they still
//! share their elements. That rests on the context's list having every view of a lent buffer.

use std::ops::Range;

use super::loan::Lent;
use super::{Array, Context, Layout};

/// A move by a multiple of this many bytes suits every dtype.
const WIDEST_ELEMENT: usize = 16;
/// The list of views keeps room for this many, so that a usual call does not allocate.
const USUAL_VIEWS: usize = 16;

impl Context {
    #[inline(never)]
    pub(super) fn list_lent_view(&self, view: &Array) {
        let mut views = self.lent_views.borrow_mut();
        if views.len() == views.capacity() {
            views.retain(Array::is_shared);
            let live = views.len();
            views.reserve(live.max(USUAL_VIEWS));
        }
        views.push(view.clone());
    }

    pub(super) fn forget_dead_lent_views(&self) {
        self.lent_views.borrow_mut().retain(Array::is_shared);
    }

    fn take_views_of(&self, owner: &Array) -> Vec<Array> {
        let mut views = self.lent_views.borrow_mut();
        let taken = views.extract_if(.., |view| view.shares_buffer(owner)).collect();
        views.shrink_to(USUAL_VIEWS);
        taken
    }
}

/// The bytes of each element, in C order.
pub(super) fn element_bytes(layout: &Layout) -> impl Iterator<Item = Range<usize>> {
    let width = layout.dtype.size();
    (0..layout.size()).map(move |flat| layout.position(flat) * width).map(move |start| start..start + width)
}

/// Arrays whose extents overlap, and their place in the copy.
struct Cluster<'a> {
    arrays: &'a [Array],
    /// In the loan.
    from: Range<usize>,
    /// In the copy.
    to: Range<usize>,
}

impl Cluster<'_> {
    /// Its array, if it has just one, and that names no element twice.
    fn lone_array(&self) -> Option<&Array> {
        if let [array] = self.arrays { Some(array).filter(|array| !array.layout().may_overlap_itself()) } else { None }
    }

    /// Whether the copy leaves out what lies between the elements.
    fn is_packed(&self) -> bool {
        self.to.len() < self.from.len()
    }

    fn copy(&self, lent: &Lent, own: &mut [u8]) {
        let own = &mut own[self.to.clone()];
        if !self.is_packed() {
            return own.copy_from_slice(lent.get(self.from.clone()).unwrap_or_default());
        }
        let layout = self.arrays[0].layout();
        for (place, at) in own.chunks_exact_mut(layout.dtype.size()).zip(element_bytes(layout)) {
            place.copy_from_slice(lent.get(at).unwrap_or_default());
        }
    }

    /// The layout in the copy of one of its arrays.
    fn moved(&self, layout: &Layout) -> Layout {
        let width = layout.dtype.size();
        let mut moved = layout.clone();
        if !self.is_packed() {
            moved.offset = (layout.offset * width - self.from.start + self.to.start) / width;
            return moved;
        }
        moved.offset = self.to.start / width;
        let mut stride = 1;
        for (own, &size) in moved.strides.iter_mut().zip(&layout.shape).rev() {
            *own = stride;
            stride *= size as isize;
        }
        moved
    }
}

/// Lays out the copy of `arrays`, which are in the order of their extents.
fn clusters(mut arrays: &[Array]) -> Vec<Cluster<'_>> {
    let mut clusters = Vec::<Cluster>::new();
    while let Some(first) = arrays.first() {
        let mut from = first.byte_extent();
        let mut count = 1;
        while let Some(next) = arrays.get(count).map(Array::byte_extent).filter(|next| next.start < from.end) {
            from.end = from.end.max(next.end);
            count += 1;
        }
        let free = clusters.last().map_or(0, |last| last.to.end);
        let start = free.next_multiple_of(WIDEST_ELEMENT) + from.start % WIDEST_ELEMENT;
        let mut cluster = Cluster { arrays: &arrays[..count], to: start..start + from.len(), from };
        if let Some(array) = cluster.lone_array() {
            cluster.to.end = start + array.size() * array.dtype().size();
        }
        clusters.push(cluster);
        arrays = &arrays[count..];
    }
    clusters
}

/// Revives the expired buffer of `owner`, which was lent with `layout`. It stays expired if there is no room.
pub(super) fn copy_out(owner: &Array, layout: &Layout, lent: &Lent) {
    let mut arrays = owner.context().take_views_of(owner);
    // The loan and each view hold the owner once.
    let is_owner_kept = owner.owners() > 1 + arrays.len();
    arrays.extend(is_owner_kept.then(|| owner.clone()));
    arrays.retain(|array| array.size() > 0);
    arrays.sort_unstable_by_key(|array| array.byte_extent().start);

    let clusters = clusters(&arrays);
    let len = clusters.last().map_or(0, |last| last.to.end);
    let would_read_a_gap = lent.has_gaps() && clusters.iter().any(|cluster| cluster.lone_array().is_none());
    if len >= owner.buffer_len() || would_read_a_gap || !owner.buffer().can_be_rearranged() {
        return copy_whole(owner, layout, lent);
    }
    if !owner.buffer().revive(len, |own| clusters.iter().for_each(|cluster| cluster.copy(lent, own))) {
        return;
    }
    for cluster in &clusters {
        cluster.arrays.iter().for_each(|array| array.relocate(cluster.moved(array.layout())));
    }
    if !is_owner_kept {
        // A script can still reach it, as a view's `base`.
        owner.relocate(Layout::contiguous_with_few_axes(layout.dtype, &[len / layout.dtype.size()]));
    }
}

fn copy_whole(owner: &Array, layout: &Layout, lent: &Lent) {
    let len = owner.buffer_len();
    owner.buffer().revive(len, |own| {
        let mut copy = |at: Range<usize>| own[at.clone()].copy_from_slice(lent.get(at).unwrap_or_default());
        if lent.has_gaps() { element_bytes(&layout.without_repeats()).for_each(copy) } else { copy(0..len) }
    });
}
