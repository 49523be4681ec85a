//! The functions of `heapq` that change a heap. They move items as CPython's do, since scripts
//! print heaps.

use std::rc::Rc;

use crate::library::prelude::*;
use crate::syntax::operator::Comparison;

fn item(heap: &List, at: usize) -> Result<Value> {
    Ok(heap.get(at).ok_or_else(|| fault!(Index, "heap index out of range"))?)
}

#[inline]
fn is_less(vm: &Vm, heap: &List, a: usize, b: usize) -> Result<bool> {
    let plain = heap.read(|items| plain_order(items.get(a)?, items.get(b)?));
    vm.budget.step()?;
    plain.map_or_else(|| is_less_by_script(vm, heap, a, b), |order| Ok(order.is_lt()))
}

fn is_less_by_script(vm: &Vm, heap: &List, a: usize, b: usize) -> Result<bool> {
    let len = heap.len();
    let answer = ops::holds(vm, Comparison::Less, &item(heap, a)?, &item(heap, b)?)?;
    ensure!(heap.len() == len, Runtime, "the heap changed size while its items were compared");
    Ok(answer)
}

/// Moves the item at `at` towards `root` while it is less than its parent.
fn rise(vm: &Vm, heap: &List, root: usize, mut at: usize) -> Result<()> {
    while at > root {
        let parent = (at - 1) / 2;
        if !is_less(vm, heap, at, parent)? {
            break;
        }
        heap.swap(at, parent);
        at = parent;
    }
    Ok(())
}

/// Takes the item at `root` down to a leaf along the lesser children, and lets it rise from there.
fn sink(vm: &Vm, heap: &List, root: usize) -> Result<()> {
    let mut at = root;
    while 2 * at + 1 < heap.len() {
        let left = 2 * at + 1;
        let right = left + 1;
        let takes_right = right < heap.len() && !is_less(vm, heap, left, right)?;
        let child = if takes_right { right } else { left };
        heap.swap(at, child);
        at = child;
    }
    rise(vm, heap, root, at)
}

builtins!(
    /// Adds an item to a heap: a list in which no item is less than the one at `(index - 1) // 2`.
    #[signature("heapq.heappush(heap, item, /)")]
    #[effects(Changes)]
    fn heappush(vm: &Vm, heap: &Rc<List>, item: &Value) -> Result<()> {
        heap.push(item.copy())?;
        rise(vm, heap, 0, heap.len() - 1)
    }

    /// Removes and returns the least item.
    ///
    /// >>> import heapq; heapq.heappop([1, 5, 2])
    /// 1
    #[signature("heapq.heappop(heap, /)")]
    #[effects(Changes)]
    fn heappop(vm: &Vm, heap: &Rc<List>) -> Result<Value> {
        let last = heap.pop().ok_or_else(|| fault!(Index, "pop from an empty heap"))?;
        if heap.len() == 0 { Ok(last) } else { heapreplace(vm, heap, &last) }
    }

    /// Pops the least item, then pushes the new one.
    #[signature("heapq.heapreplace(heap, item, /)")]
    #[effects(Changes)]
    fn heapreplace(vm: &Vm, heap: &Rc<List>, new: &Value) -> Result<Value> {
        let least = item(heap, 0)?;
        heap.set(0, new.copy());
        sink(vm, heap, 0)?;
        Ok(least)
    }

    /// Pushes the new item, then pops the least one.
    #[signature("heapq.heappushpop(heap, item, /)")]
    #[effects(Changes)]
    fn heappushpop(vm: &Vm, heap: &Rc<List>, new: &Value) -> Result<Value> {
        match heap.get(0) {
            Some(least) if ops::holds(vm, Comparison::Less, &least, new)? => heapreplace(vm, heap, new),
            _ => Ok(new.copy()),
        }
    }

    /// Reorders a list into a heap.
    #[signature("heapq.heapify(heap, /)")]
    #[effects(Changes)]
    fn heapify(vm: &Vm, heap: &Rc<List>) -> Result<()> {
        for root in (0..heap.len() / 2).rev() {
            sink(vm, heap, root)?;
        }
        Ok(())
    }
);
