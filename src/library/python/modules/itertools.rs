//! The iterators of `itertools` that walk their sources once. `groupby` and `tee` are in `stdlib/`.

use crate::library::prelude::*;
use crate::library::python::iterator::{filtered, iterate_all, iterator_types, lazy};
use crate::syntax::operator::BinaryOp;

iterator_types! {
    ACCUMULATE = "itertools.accumulate";
    CHAIN = "itertools.chain";
    COMPRESS = "itertools.compress";
    COUNT = "itertools.count";
    CYCLE = "itertools.cycle";
    DROP_WHILE = "itertools.dropwhile";
    FILTER_FALSE = "itertools.filterfalse";
    ISLICE = "itertools.islice";
    PAIRWISE = "itertools.pairwise";
    REPEAT = "itertools.repeat";
    STARMAP = "itertools.starmap";
    TAKE_WHILE = "itertools.takewhile";
    ZIP_LONGEST = "itertools.zip_longest";
}

fn accepts(vm: &Vm, predicate: &Value, item: &Value) -> Result<bool> {
    ops::truth(vm, &vm.call(predicate, std::slice::from_ref(item))?)
}

fn slice_bound(vm: &Vm, bound: &Value) -> Result<Option<usize>> {
    let index = ops::try_index(vm, bound)?.and_then(|index| usize::try_from(index).ok());
    ensure!(index.is_some() || bound.is_none(), Value, "islice() takes None or integers that are not negative");
    Ok(index)
}

builtins!(
    /// An endless iterator over `start`, `start + step` and so on.
    #[signature("itertools.count.__new__(start=0, step=1)")]
    fn count(vm: &Vm, start: &Value, step: &Value) -> Result<Value> {
        for number in [start, step] {
            if !ops::arithmetic::is_number(number) {
                // Only the error matters: what cannot be converted is no number.
                ops::to_complex(vm, number)?;
            }
        }
        lazy(vm, &COUNT, (start.clone(), step.clone()), |vm, (next, step)| {
            let following = ops::binary(vm, BinaryOp::Add, next, step)?;
            Ok(Some(std::mem::replace(next, following)))
        })
    }

    /// An iterator that starts the items again whenever they end.
    #[signature("itertools.cycle.__new__(iterable, /)")]
    fn cycle(vm: &Vm, iterable: &Value) -> Result<Value> {
        let mut replayed = 0usize;
        lazy(vm, &CYCLE, (vm.iterate(iterable)?, vm.new_list(Vec::new())?), move |vm, (source, seen)| {
            if let Some(item) = source.next(vm)? {
                seen.push(item.clone())?;
                return Ok(Some(item));
            }
            *source = Iter::Done;
            let Some(at) = replayed.checked_rem(seen.len()) else { return Ok(None) };
            replayed += 1;
            Ok(seen.get(at))
        })
    }

    /// An iterator that gives one value `times` times, or for ever.
    #[signature("itertools.repeat.__new__(object, times=...)")]
    #[effects(GivesBackAny)]
    fn repeat(vm: &Vm, object: &Value, times: Given<isize>) -> Result<Value> {
        let mut turns = times.0.map(|times| 0..times);
        lazy(vm, &REPEAT, object.clone(), move |_, object| {
            let has_turn = turns.as_mut().is_none_or(|turns| turns.next().is_some());
            Ok(has_turn.then(|| object.copy()))
        })
    }

    /// An iterator over the running totals, by `+` or by a function of the total and an item.
    ///
    /// >>> import itertools; list(itertools.accumulate([1, 2, 3]))
    /// [1, 3, 6]
    #[signature("itertools.accumulate.__new__(iterable, func=None, *, initial=None)")]
    #[effects(GivesBack)]
    fn accumulate(vm: &Vm, iterable: &Value, func: Option<&Value>, initial: Option<&Value>) -> Result<Value> {
        let held = ((vm.iterate(iterable)?, func.cloned()), (initial.cloned(), None::<Value>));
        lazy(vm, &ACCUMULATE, held, |vm, ((source, function), (initial, total))| {
            let item = if initial.is_some() { initial.take() } else { source.next(vm)? };
            let Some(item) = item else { return Ok(None) };
            *total = Some(match (&total, &function) {
                (None, _) => item,
                (Some(total), Some(function)) => vm.call(function, &[total.copy(), item])?,
                (Some(total), None) => ops::binary(vm, BinaryOp::Add, total, &item)?,
            });
            Ok(total.clone())
        })
    }

    /// An iterator over the items of each iterable in turn.
    ///
    /// >>> import itertools; list(itertools.chain('ab', [1]))
    /// ['a', 'b', 1]
    #[signature("itertools.chain.__new__(*iterables)")]
    fn chain(vm: &Vm, iterables: Rest) -> Result<Value> {
        from_iterable(vm, &vm.tuple(iterables.0)?)
    }

    /// As `chain`, with the iterables taken from an iterable as they are needed.
    #[signature("static itertools.chain.from_iterable(iterables, /)")]
    #[effects(OpensItems)]
    fn from_iterable(vm: &Vm, iterables: &Value) -> Result<Value> {
        lazy(vm, &CHAIN, (vm.iterate(iterables)?, Iter::Done), |vm, (outer, inner)| {
            loop {
                if let Some(item) = inner.next(vm)? {
                    return Ok(Some(item));
                }
                let Some(iterable) = outer.next(vm)? else { return Ok(None) };
                *inner = vm.iterate(&iterable)?;
            }
        })
    }

    /// An iterator over the items whose selector is true.
    #[signature("itertools.compress.__new__(data, selectors)")]
    fn compress(vm: &Vm, data: &Value, selectors: &Value) -> Result<Value> {
        lazy(vm, &COMPRESS, (vm.iterate(data)?, vm.iterate(selectors)?), |vm, (data, selectors)| {
            while let Some(item) = data.next(vm)?
                && let Some(selector) = selectors.next(vm)?
            {
                if ops::truth(vm, &selector)? {
                    return Ok(Some(item));
                }
            }
            Ok(None)
        })
    }

    /// An iterator over the items from the first that the predicate rejects.
    #[signature("itertools.dropwhile.__new__(predicate, iterable, /)")]
    fn dropwhile(vm: &Vm, predicate: &Value, iterable: &Value) -> Result<Value> {
        let mut is_dropping = true;
        lazy(vm, &DROP_WHILE, (predicate.clone(), vm.iterate(iterable)?), move |vm, (predicate, source)| {
            while let Some(item) = source.next(vm)? {
                is_dropping = is_dropping && accepts(vm, predicate, &item)?;
                if !is_dropping {
                    return Ok(Some(item));
                }
            }
            Ok(None)
        })
    }

    /// An iterator over the items before the first that the predicate rejects.
    #[signature("itertools.takewhile.__new__(predicate, iterable, /)")]
    fn takewhile(vm: &Vm, predicate: &Value, iterable: &Value) -> Result<Value> {
        lazy(vm, &TAKE_WHILE, (predicate.clone(), vm.iterate(iterable)?), |vm, (predicate, source)| {
            match source.next(vm)? {
                Some(item) if accepts(vm, predicate, &item)? => Ok(Some(item)),
                _ => {
                    *source = Iter::Done;
                    Ok(None)
                }
            }
        })
    }

    /// An iterator over the items that `filter` would leave out.
    #[signature("itertools.filterfalse.__new__(function, iterable, /)")]
    fn filterfalse(vm: &Vm, function: &Value, iterable: &Value) -> Result<Value> {
        filtered(vm, &FILTER_FALSE, function, iterable, false)
    }

    /// An iterator over a slice of any iterable. One bound is the stop.
    ///
    /// >>> import itertools; list(itertools.islice(itertools.count(), 2, 9, 3))
    /// [2, 5, 8]
    #[signature("itertools.islice.__new__(iterable, start, stop=..., step=None, /)")]
    fn islice(vm: &Vm, iterable: &Value, start: &Value, stop: Given<&Value>, step: &Value) -> Result<Value> {
        let (start, stop) = match stop.0 {
            Some(stop) => (start, stop),
            None => (&Value::None, start),
        };
        let mut wanted = slice_bound(vm, start)?.unwrap_or(0);
        let stop = slice_bound(vm, stop)?.unwrap_or(usize::MAX);
        let step = slice_bound(vm, step)?.unwrap_or(1);
        let source = vm.iterate(iterable)?;
        let mut taken = 0;
        ensure!(step > 0, Value, "the step of islice() must be positive");
        lazy(vm, &ISLICE, source, move |vm, source| {
            // As in CPython, the source is used up to the later of the start and the stop, even if nothing is given.
            while taken < wanted.max(stop)
                && let Some(item) = source.next(vm)?
            {
                taken += 1;
                if taken > wanted {
                    wanted = wanted.saturating_add(step).min(stop);
                    return Ok(Some(item));
                }
            }
            *source = Iter::Done;
            Ok(None)
        })
    }

    /// An iterator over each item paired with the next.
    #[signature("itertools.pairwise.__new__(iterable, /)")]
    fn pairwise(vm: &Vm, iterable: &Value) -> Result<Value> {
        lazy(vm, &PAIRWISE, (vm.iterate(iterable)?, None::<Value>), |vm, (source, previous)| {
            while let Some(item) = source.next(vm)? {
                if let Some(before) = previous.replace(item.copy()) {
                    return vm.tuple([before, item]).map(Some);
                }
            }
            Ok(None)
        })
    }

    /// An iterator over `function(*item)` for each item.
    #[signature("itertools.starmap.__new__(function, iterable, /)")]
    #[effects(OpensItems)]
    fn starmap(vm: &Vm, function: &Value, iterable: &Value) -> Result<Value> {
        lazy(vm, &STARMAP, (function.clone(), vm.iterate(iterable)?), |vm, (function, source)| {
            let Some(item) = source.next(vm)? else { return Ok(None) };
            vm.call(function, &vm.collect(&item)?).map(Some)
        })
    }

    /// As `zip`, until the longest iterable ends. `fillvalue` stands in for the others.
    #[signature("itertools.zip_longest.__new__(*iterables, fillvalue=None)")]
    #[effects(GivesBack)]
    fn zip_longest(vm: &Vm, fillvalue: &Value, iterables: Rest) -> Result<Value> {
        lazy(vm, &ZIP_LONGEST, (fillvalue.clone(), iterate_all(vm, iterables.0)?), |vm, (fill, (sources, _))| {
            let mut items = Vec::with_capacity(sources.len());
            for source in &mut *sources {
                match source.next(vm)? {
                    Some(item) => items.push(item),
                    None => {
                        *source = Iter::Done;
                        items.push(fill.copy());
                    }
                }
            }
            let have_all_ended = sources.iter().all(|source| matches!(source, Iter::Done));
            if have_all_ended { Ok(None) } else { vm.tuple(items).map(Some) }
        })
    }
);
