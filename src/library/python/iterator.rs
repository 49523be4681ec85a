//! The built-in iterators, and the methods of generators.

use std::cell::RefCell;
use std::rc::Rc;

use super::containers::dict::View;
use crate::budget::Charge;
use crate::eval::{Generator, Outcome};
use crate::library::prelude::*;
use crate::syntax::operator::BinaryOp;

/// Declares types that inherit `__iter__` and `__next__`, and the file's list `TYPES` of them.
macro_rules! iterator_types {
    ($($name:ident = $path:literal;)+) => {
        $(static $name: Type = Type { path: $path, parents: &[&types::ITERATOR], fields: &[] };)+
        pub static TYPES: &[&Type] = &[$(&$name),+];
    };
}

pub(super) use iterator_types;

iterator_types! {
    FILTER = "filter";
    MAP = "map";
    REVERSED = "reversed";
}

struct Lazy<H, F> {
    /// `None` once the collector has severed it.
    held: RefCell<Option<H>>,
    advance: RefCell<F>,
}

impl<H: Holder, F: FnMut(&Vm, &mut H) -> Result<Option<Value>> + 'static> Native for Lazy<H, F> {
    fn trace(&self, tracer: &mut Tracer) {
        self.held.trace(tracer);
    }

    fn sever(&self) {
        drop(self.held.take());
    }

    fn is_iterator(&self) -> bool {
        true
    }

    fn next(&self, vm: &Vm) -> Result<Option<Value>> {
        let mut held = self.held.try_borrow_mut().map_err(|_| fault!(Value, "this iterator is already running"))?;
        let Some(held) = held.as_mut() else { return Ok(None) };
        match self.advance.borrow_mut()(vm, held) {
            Err(error) if error.is(&types::STOP_ITERATION) => Ok(None),
            item => item,
        }
    }
}

/// An iterator whose items come from `advance`. A `StopIteration` from a function that it calls ends it.
/// Values go in `held`, where the cycle collector sees them; `Send` keeps them out of the closure.
pub fn lazy<H: Holder>(
    vm: &Vm,
    native: &'static Type,
    held: H,
    advance: impl FnMut(&Vm, &mut H) -> Result<Option<Value>> + Send + 'static,
) -> Result<Value> {
    vm.object(native, Lazy { held: RefCell::new(Some(held)), advance: RefCell::new(advance) })
}

pub fn iterate_all(vm: &Vm, iterables: &[Value]) -> Result<(Vec<Iter>, Charge)> {
    let charge = vm.budget.charge(iterables.len() * size_of::<Iter>())?;
    let sources = iterables.iter().map(|iterable| vm.iterate(iterable)).collect::<Result<_>>()?;
    Ok((sources, charge))
}

/// Lends `work` one item of each source, as far as the first that has none. It may take them.
#[inline(always)]
fn with_next_of_each<T>(vm: &Vm, sources: &mut [Iter], work: impl FnOnce(&mut [Value]) -> Result<T>) -> Result<T> {
    with_slots(
        sources.len(),
        #[inline(always)]
        |items| {
            let mut count = 0;
            for (source, slot) in sources.iter_mut().zip(&mut *items) {
                let Some(item) = source.next(vm)? else { break };
                slot.init(item);
                count += 1;
            }
            work(&mut items[..count])
        },
    )
}

/// The items for which the truth of `test(item)`, or with no test of the item, is `wanted`.
pub fn filtered(vm: &Vm, native: &'static Type, test: &Value, iterable: &Value, wanted: bool) -> Result<Value> {
    lazy(vm, native, (test.clone(), vm.iterate(iterable)?), move |vm, (test, source)| {
        while let Some(item) = source.next(vm)? {
            let verdict = if test.is_none() { item.copy() } else { vm.call(test, std::slice::from_ref(&item))? };
            if ops::truth(vm, &verdict)? == wanted {
                return Ok(Some(item));
            }
        }
        Ok(None)
    })
}

/// For a strict `zip` whose source number `ended`, from 0, has just had no item.
fn check_ended_together(vm: &Vm, sources: &mut [Iter], ended: usize) -> Result<()> {
    ensure!(ended == 0, Value, "zip() argument {} is shorter than argument 1", ended + 1);
    for (number, source) in sources.iter_mut().enumerate().skip(1) {
        ensure!(source.next(vm)?.is_none(), Value, "zip() argument {} is longer than argument 1", number + 1);
    }
    Ok(())
}

fn reversed_dict(vm: &Vm, dict: &Rc<Dict>, part: DictPart) -> Result<Value> {
    let forwards = Iter::dict(Rc::clone(dict), part).into_value(vm)?;
    let items = vm.new_list(vm.collect(&forwards)?)?;
    let len = dict.len();
    lazy(vm, &REVERSED, (Rc::clone(dict), items), move |_, (dict, items)| {
        ensure!(dict.len() == len, Resized, "dictionary changed size during iteration");
        items.edit(0, Vec::pop)
    })
}

/// What a generator yielded. What it returned travels in a `StopIteration`.
fn yielded(vm: &Vm, outcome: Outcome) -> Result<Value> {
    match outcome {
        Outcome::Yielded(item) => Ok(item),
        Outcome::Returned(Value::None) => Err(Error::with_args(vm, &types::STOP_ITERATION, &[])),
        Outcome::Returned(result) => Err(Error::with_args(vm, &types::STOP_ITERATION, &[result])),
    }
}

builtins!(
    /// An iterator over an iterable, or over the results of calling a function until it gives `sentinel`.
    ///
    /// >>> list(iter([3, 2, 1].pop, 3))
    /// [1, 2]
    #[signature("iter(source, sentinel=..., /)")]
    fn iter(vm: &Vm, source: &Value, sentinel: Given<&Value>) -> Result<Value> {
        let Some(sentinel) = sentinel.0.cloned() else { return vm.iterate(source)?.into_value(vm) };
        ensure!(vm.is_callable(source)?, Type, "iter() with a sentinel needs a function");
        lazy(vm, &types::ITERATOR, (Some(source.clone()), sentinel), |vm, (function, sentinel)| {
            let Some(callee) = &function else { return Ok(None) };
            let item = vm.call(callee, &[])?;
            if vm.equal(sentinel, &item)? {
                *function = None;
                return Ok(None);
            }
            Ok(Some(item))
        })
    }

    /// An iterator's next item. At its end, `default`, or else a `StopIteration`.
    ///
    /// >>> next(iter('ab')), next(iter(''), 0)
    /// ('a', 0)
    #[signature("next(iterator, default=..., /)")]
    #[effects(GivesBack)]
    fn next(vm: &Vm, iterator: &Value, default: Given<&Value>) -> Result<Value> {
        // With no default, the iterator's own `StopIteration` must come out, since it may carry a value.
        if default.0.is_none() {
            if let Some(generator) = iterator.downcast::<Generator>() {
                return send(vm, This(generator), &Value::None);
            }
            if let Value::Instance(_) = iterator
                && let Some(item) = vm.call_special(iterator, Special::Next, &[])?
            {
                return Ok(item);
            }
        }
        match (vm.iterator(iterator)?.next(vm)?, default.0) {
            (Some(item), _) => Ok(item),
            (None, Some(default)) => Ok(default.clone()),
            (None, None) => Err(Error::with_args(vm, &types::STOP_ITERATION, &[])),
        }
    }

    /// `next(self)`.
    #[signature("iterator.__next__(self, /)")]
    #[also("generator.__next__")]
    fn next_method(vm: &Vm, iterator: &Value) -> Result<Value> {
        next(vm, iterator, Given(None))
    }

    /// The iterator itself.
    #[signature("iterator.__iter__(self, /)")]
    #[also("generator.__iter__")]
    fn iter_method(_vm: &Vm, iterator: &Value) -> Result<Value> {
        Ok(iterator.clone())
    }

    /// Resumes the generator with a value for its `yield`, and returns what it yields next.
    #[signature("generator.send(self, value, /)")]
    fn send(vm: &Vm, generator: This<Generator>, value: &Value) -> Result<Value> {
        yielded(vm, generator.0.resume(vm, Ok(value.copy()))?)
    }

    /// Raises an exception at the paused `yield`, and returns what the generator yields next.
    #[signature("generator.throw(self, exception, /)")]
    fn throw(vm: &Vm, generator: This<Generator>, exception: &Value) -> Result<Value> {
        yielded(vm, generator.0.throw(vm, exception)?)
    }

    /// Ends the generator, running its pending `finally` blocks.
    #[signature("generator.close(self, /)")]
    fn close(vm: &Vm, generator: This<Generator>) -> Result<()> {
        match generator.0.throw(vm, &Value::Type(&types::GENERATOR_EXIT)) {
            Ok(Outcome::Yielded(_)) => bail!(Runtime, "generator ignored GeneratorExit"),
            Err(error) if !error.is(&types::GENERATOR_EXIT) => Err(error),
            _ => Ok(()),
        }
    }

    /// An iterator over pairs of a count from `start` and an item.
    ///
    /// >>> list(enumerate('ab', 1))
    /// [(1, 'a'), (2, 'b')]
    #[signature("enumerate.__new__(iterable, start=0)")]
    fn enumerate(vm: &Vm, iterable: &Value, start: num_bigint::BigInt) -> Result<Value> {
        lazy(vm, &types::ENUMERATE, (vm.iterate(iterable)?, vm.int(start)?), |vm, (source, count)| {
            let Some(item) = source.next(vm)? else { return Ok(None) };
            let following = match *count {
                Value::Int(count) if count < i64::MAX => Value::Int(count + 1),
                _ => ops::binary(vm, BinaryOp::Add, count, &Value::Int(1))?,
            };
            vm.pair(std::mem::replace(count, following), item).map(Some)
        })
    }

    /// An iterator over the results of calling the function with one item of each iterable.
    ///
    /// >>> list(map(pow, [2, 3], [3, 2]))
    /// [8, 9]
    #[signature("map.__new__(function, /, *iterables)")]
    #[effects(OpensItems)]
    fn map(vm: &Vm, function: &Value, iterables: Rest) -> Result<Value> {
        ensure!(!iterables.0.is_empty(), Type, "map() needs at least one iterable");
        lazy(vm, &MAP, (function.clone(), iterate_all(vm, iterables.0)?), |vm, (function, (sources, _))| {
            let count = sources.len();
            with_next_of_each(vm, sources, |items| (items.len() == count).then(|| vm.call(function, items)).transpose())
        })
    }

    /// An iterator over the items that the function accepts, or with `None` over the true ones.
    #[signature("filter.__new__(function, iterable, /)")]
    fn filter(vm: &Vm, function: &Value, iterable: &Value) -> Result<Value> {
        filtered(vm, &FILTER, function, iterable, true)
    }

    /// An iterator over tuples of one item of each iterable. With `strict`, their lengths must agree.
    ///
    /// >>> list(zip('ab', range(5)))
    /// [('a', 0), ('b', 1)]
    #[signature("zip.__new__(*iterables, strict=False)")]
    fn zip(vm: &Vm, strict: bool, iterables: Rest) -> Result<Value> {
        lazy(vm, &types::ZIP, iterate_all(vm, iterables.0)?, move |vm, (sources, _)| {
            let count = sources.len();
            let mut ended = 0;
            let tuple = with_next_of_each(
                vm,
                sources,
                #[inline(always)]
                |items| {
                    ended = items.len();
                    if count == 0 || ended < count {
                        return Ok(None);
                    }
                    vm.tuple_of(items.iter_mut().map(std::mem::take)).map(Some)
                },
            )?;
            if strict && tuple.is_none() {
                check_ended_together(vm, sources, ended)?;
            }
            Ok(tuple)
        })
    }

    /// An iterator over a sequence from its end.
    ///
    /// >>> list(reversed(range(3)))
    /// [2, 1, 0]
    #[signature("reversed.__new__(sequence, /)")]
    fn reversed(vm: &Vm, sequence: &Value) -> Result<Value> {
        let is_sequence = match sequence {
            Value::Range(range) => {
                let backwards = Range::new(vm, range.at(&(range.len() - 1)), &range.start - &range.step, -&range.step)?;
                return Iter::range(&Rc::new(backwards)).into_value(vm);
            }
            Value::Dict(dict) => return reversed_dict(vm, dict, DictPart::Keys),
            _ if let Some(view) = sequence.downcast::<View>() => return reversed_dict(vm, &view.dict, view.part),
            Value::Str(_) | Value::List(_) | Value::Tuple(_) | Value::Array(_) => true,
            _ if let Some(iterator) = vm.call_special(sequence, Special::Reversed, &[])? => return Ok(iterator),
            _ => vm.special(sequence, Special::GetItem)?.is_some(),
        };
        ensure!(is_sequence, Type, "'{}' object is not reversible", sequence.type_name());
        let mut positions = 0..ops::len(vm, sequence)? as i64;
        lazy(vm, &REVERSED, sequence.clone(), move |vm, sequence| {
            let Some(at) = positions.next_back() else { return Ok(None) };
            if let Value::List(list) = sequence
                && let item @ Some(_) = list.get(at as usize)
            {
                return Ok(item);
            }
            match ops::get_item(vm, sequence, &Value::Int(at)) {
                // The sequence has shrunk, which in Python ends the iterator for good.
                Err(error) if error.is(&types::INDEX_ERROR) => {
                    positions = 0..0;
                    Ok(None)
                }
                item => item.map(Some),
            }
        })
    }
);
