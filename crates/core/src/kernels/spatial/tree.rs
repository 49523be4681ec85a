//! A k-d tree (Friedman, Bentley and Finkel, 1977) whose nodes each keep the box around their points.
//!
//! The tree is complete and halves its points, so its shape follows from their number. It is just three arrays: the
//! points in the order of the leaves, where each came from, and the boxes. Those of two siblings lie together,
//! between those under the first and those under the second. The root's comes last.

use std::hint::select_unpredictable;
use std::ops::Range;

use crate::array::Context;
use crate::budget::{Result, Signal};
use crate::kernels::parallel::{Progress, for_each};

const MOST_IN_LEAF: usize = 16;
/// A subtree of up to this height is built without a poll.
const SMALL_HEIGHT: u32 = 9;
const QUERIES_IN_TASK: usize = 128;

/// The subtree over `2^height` leaves, from the leaf `first`.
#[derive(Clone, Copy)]
struct Node {
    first: usize,
    height: u32,
}

impl Node {
    fn root(count: usize) -> Self {
        Self { first: 0, height: count.div_ceil(MOST_IN_LEAF).next_power_of_two().ilog2() }
    }

    #[inline(always)]
    fn children(self) -> [Self; 2] {
        let height = self.height - 1;
        [Self { first: self.first, height }, Self { first: self.first + (1 << height), height }]
    }

    /// Where its points are, in a tree with `count` of them under a root of that height.
    #[inline(always)]
    fn places(self, count: usize, root_height: u32) -> Range<usize> {
        let start_of = |leaf: usize| ((leaf as u128 * count as u128) >> (root_height % 64)) as usize;
        start_of(self.first)..start_of(self.first + (1 << self.height))
    }
}

/// How many boxes a tree of so many points has.
pub fn node_count(count: usize) -> usize {
    (2 << Node::root(count).height) - 1
}

/// A subtree that is still to be built, with its own part of each array.
struct Part<'a> {
    node: Node,
    /// The number of each point, after a coordinate of it to sort by.
    entries: &'a mut [(f64, usize)],
    own_box: &'a mut [f64],
    boxes_under: &'a mut [f64],
}

impl Part<'_> {
    /// Finds the box, and halves the points along its longest side unless this is a leaf.
    fn split<const WIDTH: usize>(self, points: &[f64], width: usize) -> Option<[Self; 2]> {
        let width = if WIDTH == 0 { width } else { WIDTH };
        let (low, high) = self.own_box[..2 * width].split_at_mut(width);
        low.fill(f64::INFINITY);
        high.fill(f64::NEG_INFINITY);
        for &(_, number) in &*self.entries {
            for ((low, high), &x) in low.iter_mut().zip(&mut *high).zip(&points[number * width..][..width]) {
                *low = if x < *low { x } else { *low };
                *high = larger(*high, x);
            }
        }
        if self.node.height == 0 {
            return None;
        }
        let axis = (0..width).max_by(|&a, &b| (high[a] - low[a]).total_cmp(&(high[b] - low[b])))?;
        self.entries.iter_mut().for_each(|(key, number)| *key = points[*number * width + axis]);
        let [left, right] = self.node.children();
        let count = points.len() / width;
        let half = left.places(count, Node::root(count).height).len();
        self.entries.select_nth_unstable_by(half, |a, b| a.0.total_cmp(&b.0));
        let entries = self.entries.split_at_mut(half);
        let (for_left, for_right) = self.boxes_under.split_at_mut(self.boxes_under.len() / 2);
        let (under_left, left_box) = for_left.split_at_mut(for_left.len() - 2 * width);
        let (right_box, under_right) = for_right.split_at_mut(2 * width);
        Some([
            Self { node: left, entries: entries.0, own_box: left_box, boxes_under: under_left },
            Self { node: right, entries: entries.1, own_box: right_box, boxes_under: under_right },
        ])
    }

    fn halves(self, points: &[f64], width: usize) -> impl Iterator<Item = Self> {
        let halves = match width {
            2 => self.split::<2>(points, width),
            3 => self.split::<3>(points, width),
            _ => self.split::<0>(points, width),
        };
        halves.into_iter().flatten()
    }

    fn build(self, points: &[f64], width: usize, signal: Signal) -> Progress {
        if self.node.height > SMALL_HEIGHT {
            signal.poll()?;
        }
        self.halves(points, width).try_for_each(|half| half.build(points, width, signal))
    }
}

/// Fills in where each point of the tree comes from, and the boxes. `width` is not 0.
pub fn build(context: &Context, points: &[f64], width: usize, order: &mut [u64], boxes: &mut [f64]) -> Result<()> {
    /// Below so many levels, the subtrees are shared among the threads.
    const SERIAL_LEVELS: u32 = 2;
    let _charge = context.budget.charge(order.len() * size_of::<(f64, usize)>())?;
    let mut entries = context.budget.try_vec(order.len())?;
    entries.extend((0..order.len()).map(|number| (0.0, number)));
    let root = Node::root(order.len());
    let (boxes_under, own_box) = boxes.split_at_mut(boxes.len() - 2 * width);
    let mut parts = vec![Part { node: root, entries: &mut entries, own_box, boxes_under }];
    for _ in 0..SERIAL_LEVELS.min(root.height.saturating_sub(SMALL_HEIGHT / 2)) {
        context.budget.poll()?;
        parts = parts.into_iter().flat_map(|part| part.halves(points, width)).collect();
    }
    let signal = context.budget.signal();
    for_each(context, parts.into_iter(), || (), |(), part| part.build(points, width, signal))?;
    order.iter_mut().zip(entries).for_each(|(place, (_, number))| *place = number as u64);
    Ok(())
}

#[inline(always)]
fn larger(a: f64, b: f64) -> f64 {
    if b > a { b } else { a }
}

/// A way to measure. Its *power* of a distance, which takes no root, is what searches compare.
trait Space: Copy {
    fn width(self) -> usize;
    fn to_point(self, from: &[f64], point: &[f64]) -> f64;
    fn to_box(self, from: &[f64], low: &[f64], high: &[f64]) -> f64;
}

/// The Euclidean norm, with a number of coordinates that is a constant unless `WIDTH` is 0.
#[derive(Clone, Copy)]
struct Plain<const WIDTH: usize>(usize);

impl<const WIDTH: usize> Space for Plain<WIDTH> {
    #[inline(always)]
    fn width(self) -> usize {
        if WIDTH == 0 { self.0 } else { WIDTH }
    }

    #[inline(always)]
    fn to_point(self, from: &[f64], point: &[f64]) -> f64 {
        point.iter().zip(&from[..self.width()]).fold(0.0, |sum, (x, from)| sum + (x - from) * (x - from))
    }

    #[inline(always)]
    fn to_box(self, from: &[f64], low: &[f64], high: &[f64]) -> f64 {
        let gaps = low.iter().zip(high).zip(&from[..self.width()]);
        gaps.map(|((low, high), x)| larger(0.0, larger(low - x, x - high))).fold(0.0, |sum, gap| sum + gap * gap)
    }
}

/// Any norm, in a space that wraps around along each axis whose period is finite.
#[derive(Clone, Copy)]
pub struct Norm<'a> {
    pub order: f64,
    pub periods: &'a [f64],
}

impl Norm<'_> {
    fn power(self, distance: f64) -> f64 {
        match self.order {
            2.0 => distance * distance,
            1.0 | f64::INFINITY => distance,
            order => distance.powf(order),
        }
    }

    fn root(self, power: f64) -> f64 {
        match self.order {
            2.0 => power.sqrt(),
            1.0 | f64::INFINITY => power,
            order => power.powf(1.0 / order),
        }
    }

    /// Takes the gap along each axis by the direct way and by the way around.
    #[inline(always)]
    fn of(self, ways: impl Iterator<Item = (f64, f64)>) -> f64 {
        let gaps = ways.map(|(direct, around)| if around < direct { around } else { direct });
        match self.order {
            2.0 => gaps.fold(0.0, |sum, gap| sum + gap * gap),
            1.0 => gaps.fold(0.0, |sum, gap| sum + gap),
            f64::INFINITY => gaps.fold(0.0, larger),
            order => gaps.fold(0.0, |sum, gap| sum + gap.powf(order)),
        }
    }
}

impl Space for Norm<'_> {
    #[inline(always)]
    fn width(self) -> usize {
        self.periods.len()
    }

    #[inline(always)]
    fn to_point(self, from: &[f64], point: &[f64]) -> f64 {
        let gaps = point.iter().zip(from).map(|(x, from)| (x - from).abs());
        self.of(gaps.zip(self.periods).map(|(gap, period)| (gap, period - gap)))
    }

    #[inline(always)]
    fn to_box(self, from: &[f64], low: &[f64], high: &[f64]) -> f64 {
        self.of(low.iter().zip(high).zip(from).zip(self.periods).map(|(((low, high), x), period)| {
            (larger(0.0, larger(low - x, x - high)), period - larger(x - low, high - x))
        }))
    }
}

/// Gathers what a search finds.
trait Seeker {
    /// Whether anything at that power of a distance or further, and at a place before `end`, may be wanted.
    fn wants(&self, power: f64, end: usize) -> bool;
    /// Takes the powers of the distances to the points of a leaf, which starts at the place `first`.
    fn offer(&mut self, powers: &[f64], first: usize);
}

/// The `count` nearest points so far.
struct Nearest {
    /// The bits of each one's power, which order it since it is not negative, and its place. They are in order while
    /// `count` is small. Otherwise up to twice as many are kept in no order, and halved when there is no more room.
    found: Vec<(u64, usize)>,
    count: usize,
    bound: f64,
}

impl Nearest {
    const MOST_KEPT_IN_ORDER: usize = 24;

    #[inline(always)]
    fn add(&mut self, entry: (u64, usize)) {
        let Self { found, count, bound } = self;
        if *count > Self::MOST_KEPT_IN_ORDER {
            found.push(entry);
            if found.len() == *count || found.len() == 2 * *count {
                *bound = f64::from_bits(found.select_nth_unstable_by_key(*count - 1, |entry| entry.0).1.0);
                found.truncate(*count);
            }
            return;
        }
        if found.len() < *count {
            found.push(entry);
        }
        let mut place = found.len() - 1;
        while place > 0 && found[place - 1].0 > entry.0 {
            found[place] = found[place - 1];
            place -= 1;
        }
        found[place] = entry;
        if found.len() == *count {
            *bound = f64::from_bits(found[*count - 1].0);
        }
    }
}

impl Seeker for Nearest {
    #[inline(always)]
    fn wants(&self, power: f64, _: usize) -> bool {
        power < self.bound
    }

    #[inline(always)]
    fn offer(&mut self, powers: &[f64], first: usize) {
        // A mask saves a branch for each point, which could not be predicted.
        let mut near = powers.iter().rev().fold(0u32, |mask, &power| 2 * mask + u32::from(power < self.bound));
        while near != 0 {
            let at = near.trailing_zeros() as usize;
            near &= near - 1;
            if powers[at] < self.bound {
                self.add((powers[at].to_bits(), first + at));
            }
        }
    }
}

/// Counts the points within reach from the place `least` on, and lists the places of as many as `out` has room for.
struct Within<'a> {
    reach: f64,
    least: usize,
    count: usize,
    out: &'a mut [u64],
}

impl Seeker for Within<'_> {
    #[inline(always)]
    fn wants(&self, power: f64, end: usize) -> bool {
        power <= self.reach && end > self.least
    }

    #[inline(always)]
    fn offer(&mut self, powers: &[f64], first: usize) {
        let mut count = self.count;
        for (&power, place) in powers.iter().zip(first..) {
            // A point that is not wanted is overwritten by the next, which saves a branch.
            if let Some(slot) = self.out.get_mut(count) {
                *slot = place as u64;
            }
            count += usize::from((power <= self.reach) & (place >= self.least));
        }
        self.count = count;
    }
}

/// A built tree. Searches give the places of points in it. There is at least one coordinate.
#[derive(Clone, Copy)]
pub struct Tree<'a> {
    pub points: &'a [f64],
    pub boxes: &'a [f64],
    pub norm: Norm<'a>,
}

/// Balls to search.
#[derive(Clone, Copy)]
pub struct Balls<'a> {
    pub centres: &'a [f64],
    pub radii: &'a [f64],
    /// Whether the centres are the tree's own points, and each is to find only those after it.
    pub are_pairs: bool,
}

impl Tree<'_> {
    fn count(self) -> usize {
        self.points.len() / self.norm.width()
    }

    fn search(self, from: &[f64], seeker: &mut impl Seeker, signal: Signal) -> Progress {
        let is_plain = self.norm.order == 2.0 && self.norm.periods.iter().all(|period| period.is_infinite());
        match from.len() {
            _ if !is_plain => self.search_in(self.norm, from, seeker, signal),
            2 => self.search_in(Plain::<2>(2), from, seeker, signal),
            3 => self.search_in(Plain::<3>(3), from, seeker, signal),
            width => self.search_in(Plain::<0>(width), from, seeker, signal),
        }
    }

    #[inline(never)]
    fn search_in(&self, space: impl Space, from: &[f64], seeker: &mut impl Seeker, signal: Signal) -> Progress {
        const LEAVES_BETWEEN_POLLS: usize = 1 << 10;
        let width = space.width();
        let count = self.points.len() / width;
        let root = Node::root(count);
        // For each height, the further child that waits: the power of its distance, and its first leaf.
        let mut waiting = [(0.0, 0); usize::BITS as usize];
        let mut waiting_heights = 1usize << root.height;
        let mut powers = [0.0; MOST_IN_LEAF];
        let mut leaves = 0;
        while waiting_heights != 0 {
            let height = waiting_heights.trailing_zeros();
            waiting_heights &= waiting_heights - 1;
            let (mut power, first) = waiting[height as usize];
            let mut node = Node { first, height };
            while seeker.wants(power, node.places(count, root.height).end) {
                if node.height == 0 {
                    let places = node.places(count, root.height);
                    let points = self.points[places.start * width..places.end * width].chunks_exact(width);
                    powers.iter_mut().zip(points).for_each(|(power, point)| *power = space.to_point(from, point));
                    seeker.offer(&powers[..places.len()], places.start);
                    leaves += 1;
                    if leaves % LEAVES_BETWEEN_POLLS == 0 {
                        signal.poll()?;
                    }
                    break;
                }
                let [left, right] = node.children();
                let boxes = &self.boxes[(right.first - 1) * 4 * width..][..4 * width];
                let to_left = space.to_box(from, &boxes[..width], &boxes[width..2 * width]);
                let to_right = space.to_box(from, &boxes[2 * width..3 * width], &boxes[3 * width..]);
                let is_left_nearer = to_left <= to_right;
                let near = select_unpredictable(is_left_nearer, left.first, right.first);
                waiting[left.height as usize] = (larger(to_left, to_right), left.first + right.first - near);
                waiting_heights |= 1 << left.height;
                (power, node) = (if to_left < to_right { to_left } else { to_right }, Node { first: near, ..left });
            }
        }
        Ok(())
    }

    /// The `count` nearest points to each of `queries` that are closer than `bound`, in order. What is lacking is at an
    /// infinite distance, and at the place past the last. `count` is not 0.
    pub fn nearest(
        self,
        context: &Context,
        queries: &[f64],
        (count, bound): (usize, f64),
        distances: &mut [f64],
        places: &mut [u64],
    ) -> Result<()> {
        let (width, signal) = (self.norm.width(), context.budget.signal());
        let piece = count.saturating_mul(QUERIES_IN_TASK);
        let outs = distances.chunks_mut(piece).zip(places.chunks_mut(piece));
        let tasks = queries.chunks(width * QUERIES_IN_TASK).zip(outs);
        let room = count.saturating_mul(2).min(self.count());
        let _charge = context.budget.charge(tasks.len().min(context.threads()) * room * size_of::<(u64, usize)>())?;
        let start = || Nearest { found: Vec::with_capacity(room), count, bound };
        for_each(context, tasks, start, |seeker, (queries, (distances, places))| {
            let outs = distances.chunks_mut(count).zip(places.chunks_mut(count));
            queries.chunks(width).zip(outs).try_for_each(|(from, (distances, places))| {
                seeker.bound = self.norm.power(bound);
                self.search(from, seeker, signal)?;
                distances.fill(f64::INFINITY);
                places.fill(self.count() as u64);
                if count > Nearest::MOST_KEPT_IN_ORDER {
                    seeker.found.sort_unstable_by_key(|entry| entry.0);
                }
                for ((distance, place), found) in distances.iter_mut().zip(places).zip(seeker.found.drain(..)) {
                    (*distance, *place) = (self.norm.root(f64::from_bits(found.0)), found.1 as u64);
                }
                signal.poll()
            })
        })
    }

    fn search_ball(self, balls: Balls, number: usize, out: &mut [u64], signal: Signal) -> Progress<u64> {
        let width = self.norm.width();
        let least = if balls.are_pairs { number + 1 } else { 0 };
        let mut seeker = Within { reach: self.norm.power(balls.radii[number]), least, count: 0, out };
        self.search(&balls.centres[number * width..][..width], &mut seeker, signal)?;
        signal.poll().map(|()| seeker.count as u64)
    }

    pub fn count_within(self, context: &Context, balls: Balls, counts: &mut [u64]) -> Result<()> {
        let signal = context.budget.signal();
        let count_some = |(): &mut (), (task, counts): (usize, &mut [u64])| {
            for (count, number) in counts.iter_mut().zip(task * QUERIES_IN_TASK..) {
                *count = self.search_ball(balls, number, &mut [], signal)?;
            }
            Ok(())
        };
        for_each(context, counts.chunks_mut(QUERIES_IN_TASK).enumerate(), || (), count_some)
    }

    /// Lists the places in each ball, one ball after another. `out` has room for the `counts`.
    pub fn list_within(self, context: &Context, balls: Balls, counts: &[u64], out: &mut [u64]) -> Result<()> {
        let signal = context.budget.signal();
        let totals = counts.chunks(QUERIES_IN_TASK).map(|counts| counts.iter().sum::<u64>() as usize);
        let tasks = crate::kernels::parallel::cut(out, totals).into_iter().zip(counts.chunks(QUERIES_IN_TASK));
        let list_some = |(): &mut (), (task, (mut out, counts)): (usize, (&mut [u64], &[u64]))| {
            for (&count, number) in counts.iter().zip(task * QUERIES_IN_TASK..).filter(|(count, _)| **count > 0) {
                self.search_ball(balls, number, out.split_off_mut(..count as usize).unwrap_or_default(), signal)?;
            }
            Ok(())
        };
        for_each(context, tasks.enumerate(), || (), list_some)
    }
}
