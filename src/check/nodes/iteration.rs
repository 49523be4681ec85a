//! The items that a `for` goes through.

use std::rc::Rc;

use super::loops::Course;
use super::target::Target;
use crate::array::{DType, Role};
use crate::check::Checker;
use crate::check::effort::SHORT_LOOP;
use crate::check::forget::{forget, release};
use crate::check::join::join_all;
use crate::check::unknown::{Unknown, blurred, is_unknown, number, refusal};
use crate::check::verdict::Point;
use crate::eval::Compiler;
use crate::runtime::{Eval, Frame, Iter, Node, Result, Value, Vm};
use crate::syntax::ast::Expr;

/// How many of an iterator's remaining items are looked at for what they have in common.
const MOST_ITEMS: usize = 4096;

/// `for target in iterable`, in a statement or a comprehension.
pub struct Header {
    target: Target,
    iterable: Node<Value>,
    point: Rc<Point>,
}

pub struct Items<'a> {
    header: &'a Header,
    source: Value,
    /// `None` once `item` stands for all that are left.
    pub iter: Option<Iter>,
    item: Value,
}

impl Header {
    pub fn new(compiler: &Compiler, target: &Expr, iterable: &Expr) -> Result<Self> {
        let point = Point::new(compiler.site(iterable.span));
        Ok(Self { target: Target::new(compiler, target)?, iterable: compiler.expression(iterable)?, point })
    }

    pub fn resume(&self, iter: Iter) -> Items<'_> {
        Items { header: self, source: Value::None, iter: Some(iter), item: Value::None }
    }

    pub fn start(&self, frame: &mut Frame) -> Eval<Items<'_>> {
        let vm = frame.vm;
        let source = (self.iterable)(frame)?;
        self.point.count_run(vm)?;
        let iter = self.point.apply(vm, std::slice::from_ref(&source), || vm.iterate(&source))?;
        Ok(Items { header: self, iter, source, item: self.point.unknown(vm)? })
    }
}

impl Course for Items<'_> {
    fn goes_on(&mut self, frame: &mut Frame, is_exact: bool) -> Eval<Option<bool>> {
        let vm = frame.vm;
        let point = &self.header.point;
        let Some(iter) = &mut self.iter else { return Ok(None) };
        let is_lost = is_unknown(&self.source) || Checker::of(vm).unseen.has_iterator(&self.source);
        let advance = || match iter.next(vm)? {
            Some(item) if Unknown::of(&item) == Some(Unknown::Items) => Err(refusal()),
            Some(item) if !is_exact => any_of_the_rest(vm, &self.source, item, iter).map(Some),
            item => Ok(item),
        };
        // `None` if it is not known what comes next, and `Some(None)` at the end.
        let next = if is_lost { None } else { point.apply(vm, &[], advance)? };
        let is_known = is_exact && next.is_some();
        self.item = match next {
            Some(None) => return Ok(Some(false)),
            Some(Some(item)) if matches!(self.source, Value::Array(_)) => point.made(vm, Some(item))?,
            Some(Some(item)) => item,
            None => {
                point.lift(vm, release(vm, std::slice::from_ref(&self.source)))?;
                point.lift(vm, Unknown::part_of(vm, &self.source))?
            }
        };
        if !is_known {
            self.iter = None;
        }
        Ok(is_known.then_some(true))
    }

    fn is_long(&self) -> bool {
        match &self.iter {
            Some(Iter::Count { left, .. }) => *left > SHORT_LOOP as u64,
            Some(Iter::Array(array, taken)) => array.shape().first().is_some_and(|rows| *rows > taken + SHORT_LOOP),
            _ => false,
        }
    }

    fn start_turn(&mut self, frame: &mut Frame) -> Eval<()> {
        self.header.target.assign(frame, self.item.clone())
    }
}

/// A value that stands for `first` and for each later item.
fn any_of_the_rest(vm: &Vm, source: &Value, first: Value, iter: &mut Iter) -> Result<Value> {
    match iter {
        Iter::Count { .. } => return number(vm, DType::I64, Role::Number),
        Iter::Array(array, _) if array.ndim() == 1 => return blurred(vm, &first),
        // A row is a view, through which the array could change.
        Iter::Array(..) => return forget(vm, &[source.clone(), first.clone()]).map(|()| first),
        _ => {}
    }
    let rest = std::iter::from_fn(|| iter.next(vm).transpose()).take(MOST_ITEMS).collect::<Result<Vec<_>>>()?;
    let joined = join_all(vm, &first, &rest)?;
    if rest.len() < MOST_ITEMS { Ok(joined) } else { forget(vm, &[joined]).and(Err(refusal())) }
}
