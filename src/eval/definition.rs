//! `def`, `lambda`, `class` and generator expressions.

use std::cell::OnceCell;
use std::rc::Rc;
use std::sync::Arc;

use smallvec::SmallVec;

use super::operator::Laziness;
use super::{Compiler, Ending, Generator, Keywords, Locate, Origin, Progress, Region, Tree, make_cells, node};
use crate::budget::bail;
use crate::ops::array::traps;
use crate::runtime::{
    Args, Class, ClassHeader, ClassRef, Code, Definition, Dict, Eval, Flow, Function, Iter, Node, Parameters, Result,
    Special, Str, Value, Vm, types,
};
use crate::syntax::Span;
use crate::syntax::ast::{self, Expr, ExprKind, FunctionKind, Name, Role, Stmt, StmtKind};

/// The slot of a class body in which the resolver put `__class__`.
const CLASS_CELL: usize = 0;
/// A variable of a class body that names the class, and is no attribute of its instances.
const QUALIFIED_NAME: &str = "__qualname__";

impl Compiler<'_> {
    /// Makes a function value each time it runs.
    pub fn function(
        &self,
        function: &Arc<ast::Function>,
        defaults: &[Option<Expr>],
        span: Span,
    ) -> Result<Node<Value>> {
        let code = self.code(function)?;
        let site = self.site(span);
        let defaults = defaults
            .iter()
            .map(|default| default.as_ref().map(|default| self.operand(default)).transpose())
            .collect::<Result<Box<[_]>>>()?;
        let captured = function.scope.captures.clone();
        let unit = Rc::clone(self.unit);
        node(move |frame| {
            let defaults = defaults
                .iter()
                .map(|default| default.as_ref().map_or(Ok(Value::Unbound), |default| default.eval(frame)));
            let defaults = defaults.collect::<Eval<_>>()?;
            let capture = |&(outer, inner): &(u32, u32)| match &frame.slots[outer as usize] {
                Value::Cell(cell) => Some((inner as usize, Rc::clone(cell))),
                _ => None,
            };
            let captures = captured.iter().filter_map(capture).collect();
            let function =
                unit.module().and_then(|module| Function::new(frame.vm, Rc::clone(&code), module, defaults, captures));
            function.map(Value::Function).at(frame.vm, &site)
        })
    }

    fn code(&self, function: &Arc<ast::Function>) -> Result<Rc<Code>> {
        let declared = &function.parameters;
        let is_all_positional = declared.all().count() == declared.positional;
        Ok(Rc::new(Code {
            name: self.vm.intern(&function.name)?,
            qualified_name: self.vm.intern(&function.qualified_name)?,
            module: self.unit.module()?.name.clone(),
            doc: ast::docstring(&function.body).cloned(),
            parameters: Parameters {
                names: declared.names.clone(),
                positional_only: declared.positional_only,
                positional: declared.positional,
                has_rest: declared.rest.is_some(),
                has_keywords: declared.keywords.is_some(),
            },
            slot_count: function.scope.slots.len(),
            exact_arity: is_all_positional.then_some(declared.positional),
            definition: Origin::new(Tree::Function(Arc::clone(function)), Rc::clone(self.unit), &self.routine.source),
            body: OnceCell::new(),
            #[cfg(feature = "jit")]
            plan: OnceCell::new(),
        }))
    }

    /// The first iterable is evaluated at once, and the rest when the generator runs.
    pub(super) fn generator_expression(
        &self,
        function: &Arc<ast::Function>,
        iterable: &Expr,
        span: Span,
    ) -> Result<Node<Value>> {
        let function = self.function(function, &[], span)?;
        let iterable = self.iterable(iterable)?;
        // An instrument must see the iterator as it sees any other.
        let as_value = if self.instrument.is_some() { Iter::into_value } else { Iter::hand_over };
        node(move |frame| {
            let vm = frame.vm;
            let iterator = as_value(iterable.start(frame)?, vm).at(vm, &iterable.site)?;
            vm.call(&function(frame)?, &[iterator]).at(vm, &iterable.site)
        })
    }

    /// The statement that passes a function or a class through its decorators, and binds `name` to the result.
    pub fn decorated(&self, name: &Name, decorators: &[Expr], definition: Node<Value>) -> Result<Node<Flow>> {
        let storage = self.storage(name)?;
        let decorators = decorators
            .iter()
            .map(|decorator| Ok((self.operand(decorator)?, self.site(decorator.span))))
            .collect::<Result<Box<[_]>>>()?;
        node(move |frame| {
            let vm = frame.vm;
            // Decorators are evaluated from the top down, before the definition, and applied from the bottom up.
            let evaluated = decorators.iter().map(|(decorator, site)| Ok((decorator.eval(frame)?, site)));
            let evaluated = evaluated.collect::<Eval<Vec<_>>>()?;
            let mut value = definition(frame)?;
            for (decorator, site) in evaluated.iter().rev() {
                value = vm.call(decorator, &[value]).at(vm, site)?;
            }
            storage.store(frame, value);
            Ok(Flow::Next)
        })
    }

    /// A class body is a function that takes no arguments and returns its attributes and its `__class__` cell.
    pub(super) fn class(&self, bases: &[ast::Argument], body: &Arc<ast::Function>, span: Span) -> Result<Node<Value>> {
        let name = self.vm.intern(&body.name)?;
        let bases = self.arguments(bases, Laziness::Settled, span)?;
        let body = self.function(body, &[], span)?;
        let site = self.site(span);
        let is_library = self.unit.is_library;
        node(move |frame| {
            let vm = frame.vm;
            let mut positional = SmallVec::new();
            let mut keywords = SmallVec::new();
            bases.eval(frame, false, &mut positional, &mut keywords)?;
            let body = body(frame)?;
            define_class(vm, &name, &positional, &keywords, &body, is_library).at(vm, &site)
        })
    }

    /// SciPy's functions make infinities and NaN on purpose, so no floating-point error is raised while one runs.
    fn function_body(&self, body: &[Stmt]) -> Result<Node<Value>> {
        let body = self.statements_of_function(body)?;
        if !(self.unit.is_library && self.unit.module()?.name.starts_with("scipy")) {
            return Ok(body);
        }
        node(move |frame| {
            let _traps = traps::are_set(frame.vm).then(|| traps::suspend(frame.vm));
            body(frame)
        })
    }

    fn statements_of_function(&self, body: &[Stmt]) -> Result<Node<Value>> {
        let body = if ast::docstring(body).is_some() { &body[1..] } else { body };
        let instrumented = match self.instrument {
            Some(instrument) => Some((instrument.body)(self, body)?),
            None => None,
        };
        if self.scope.is_generator {
            let body = Rc::new(match instrumented {
                Some(body) => body,
                None => self.block(body)?,
            });
            // An instrument must see each item on its way.
            let folder = self.scope.folded_by.as_ref().filter(|_| self.instrument.is_none());
            let folder = folder.map(|name| self.unit.module()?.variable(self.vm, name)).transpose()?;
            let unit = Rc::clone(self.unit);
            return node(move |frame| {
                // A global with no value stands for the built-in.
                let is_folded = folder.as_ref().is_some_and(|folder| folder.get().is_unbound());
                Generator::start(frame, &body, &unit, is_folded).map_err(|error| frame.vm.raise(error))
            });
        }
        if let Some(body) = instrumented {
            return node(move |frame| {
                body(frame)?;
                Ok(std::mem::take(&mut frame.result))
            });
        }
        let body = self.returning(body)?;
        if self.accelerator.is_none() {
            return Ok(body);
        }
        let spot = self.spot(Region::Body);
        node(move |frame| {
            if spot.is_due() && spot.offer(frame, Progress::default())? != Ending::Declined {
                return Ok(std::mem::take(&mut frame.result));
            }
            body(frame)
        })
    }

    fn returning(&self, body: &[Stmt]) -> Result<Node<Value>> {
        // A final `return` gives its value directly, without a trip through the frame.
        let (before, last) = match body.split_last() {
            Some((Stmt { kind: StmtKind::Return(Some(value)), .. }, [])) => return self.expression(value),
            Some((Stmt { kind: StmtKind::Return(value), .. }, before)) => (before, value.as_ref()),
            _ => (body, None),
        };
        let before = self.block(before)?;
        let last = self.optional(last)?;
        node(move |frame| match before(frame)? {
            Flow::Return => Ok(std::mem::take(&mut frame.result)),
            _ => last.eval(frame),
        })
    }

    /// The attributes that a class has before its body runs. An annotation is kept as its source text.
    fn class_presets(&self, class: &ast::Function) -> Result<Dict> {
        let vm = self.vm;
        let preset = Dict::new(vm)?;
        preset.insert_text(vm, "__module__", Value::Str(self.unit.module()?.name.clone()))?;
        preset.insert_text(vm, QUALIFIED_NAME, vm.str(&*class.qualified_name)?)?;
        preset.insert_text(
            vm,
            "__doc__",
            ast::docstring(&class.body).map_or(Ok(Value::None), |doc| vm.str(&**doc))?,
        )?;
        let annotations = Dict::new(vm)?;
        for statement in &class.body {
            if let StmtKind::Annotated { target, annotation, .. } = &statement.kind
                && let ExprKind::Name(name) = &target.kind
            {
                let text = &self.routine.source.text()[annotation.range()];
                annotations.insert_text(vm, &name.text, vm.str(text)?)?;
            }
        }
        if annotations.len() > 0 {
            preset.insert_text(vm, "__annotations__", annotations.into())?;
        }
        Ok(preset)
    }

    fn class_body(&self, class: &ast::Function) -> Result<Node<Value>> {
        let preset = self.class_presets(class)?;
        let mut names = Vec::new();
        for (number, slot) in self.scope.slots.iter().enumerate() {
            if slot.role == Role::Attribute {
                names.push((number, self.vm.intern(&slot.name)?));
            }
        }
        let body = self.block(&class.body)?;
        let mut first_values = Vec::new();
        for (slot, name) in &names {
            // The `None` that stands for a missing docstring is the class's, and no variable of the body.
            if let Some(value) = preset.get_text(name)
                && !value.is_none()
            {
                first_values.push((*slot, value));
            }
        }
        node(move |frame| {
            for (slot, value) in &first_values {
                frame.slots[*slot].set(value.clone());
            }
            body(frame)?;
            let vm = frame.vm;
            let slots = &*frame.slots;
            let gather = || {
                let attributes = preset.copy()?;
                for (slot, name) in names.iter().filter(|(slot, _)| !slots[*slot].is_unbound()) {
                    attributes.insert(vm, Value::Str(name.clone()), slots[*slot].clone())?;
                }
                vm.tuple([attributes.into(), slots[CLASS_CELL].clone()])
            };
            gather().map_err(|error| vm.raise(error))
        })
    }
}

/// Runs a class's `body`, and makes the class of what that leaves.
fn define_class(
    vm: &Vm,
    name: &Str,
    bases: &[Value],
    keywords: &[(Str, Value)],
    body: &Value,
    is_library: bool,
) -> Result<Value> {
    let (chosen, keywords): (Vec<_>, Vec<_>) = keywords.iter().cloned().partition(|(name, _)| &**name == "metaclass");
    let metaclass = chosen.first().map(|(_, value)| metaclass(value)).transpose()?;
    let bases = resolved_bases(vm, bases)?;
    let returned = vm.collect(&vm.call(body, &[])?)?;
    let [Value::Dict(attributes), Value::Cell(class_cell)] = &returned[..] else {
        bail!(Runtime, "a class body gave no attributes")
    };
    let Some(Value::Str(qualified_name)) = attributes.remove(vm, &vm.str(QUALIFIED_NAME)?)? else {
        bail!(Type, "a class's {QUALIFIED_NAME} must be a string")
    };
    let header = ClassHeader { name: name.clone(), qualified_name, bases, metaclass, is_library };
    let class = Class::new(vm, header, attributes.copy()?)?;
    class_cell.set(Value::Class(Rc::clone(&class)));
    class.announce(vm, &keywords)?;
    Ok(Value::Class(class))
}

/// Only the library can derive from `type`, so any such class is one of its metaclasses.
fn metaclass(chosen: &Value) -> Result<Rc<Class>> {
    match chosen {
        Value::Class(class) if class.base.root().is(&types::TYPE) => Ok(Rc::clone(class)),
        _ => bail!(Type, "metaclasses are not supported, apart from ABCMeta"),
    }
}

fn resolved_bases(vm: &Vm, written: &[Value]) -> Result<Vec<ClassRef>> {
    let mut bases = Vec::new();
    for base in written {
        // A form such as `Sequence[int]` says which classes it stands for.
        let entries = match base {
            Value::Instance(_) => vm.call_special(base, Special::MroEntries, &[vm.tuple(written)?])?,
            _ => None,
        };
        match entries {
            Some(entries) => bases.extend(vm.collect(&entries)?),
            None => bases.push(base.clone()),
        }
    }
    if bases.is_empty() {
        return Ok(vec![ClassRef::Native(&types::OBJECT)]);
    }
    let class = |base: &Value| match ClassRef::from_value(base) {
        Some(class) => Ok(class),
        None => bail!(Type, "a base must be a class, not '{}'", base.type_name()),
    };
    bases.iter().map(class).collect()
}

impl Definition for Origin {
    fn compile(self: Rc<Self>, vm: &Vm) -> Result<Node<Value>> {
        let Tree::Function(function) = &self.tree else { bail!(Runtime, "a file is no function") };
        let compiler = self.compiler(vm);
        let body = match function.kind {
            FunctionKind::ClassBody => compiler.class_body(function)?,
            FunctionKind::Def | FunctionKind::Generator => compiler.function_body(&function.body)?,
        };
        let shared = compiler.shared(0..function.scope.slots.len());
        let body = if shared.is_empty() {
            body
        } else {
            node(move |frame| {
                make_cells(frame, &shared).map_err(|error| frame.vm.raise(error))?;
                body(frame)
            })?
        };
        compiler.open_to_array_subclass(function, body)
    }
}

impl Compiler<'_> {
    /// Lets an argument such as a matrix take over a public function of NumPy's that is written in Arr, and one on the
    /// GPU draw the new arrays of a function or a method there.
    fn open_to_array_subclass(&self, function: &Arc<ast::Function>, body: Node<Value>) -> Result<Node<Value>> {
        let module = self.unit.module()?.name.clone();
        let path = format!("{module}.{}", function.name);
        let is_at_top_level = function.name == function.qualified_name && function.kind == FunctionKind::Def;
        let is_function_or_method = function.kind == FunctionKind::Def && !function.qualified_name.contains('<');
        if !(self.unit.is_library && is_function_or_method && Vm::is_open_to_array_subclass(&path)) {
            return Ok(body);
        }
        let function = Arc::clone(function);
        node(move |frame| {
            let vm = frame.vm;
            if !vm.may_have_unusual_arrays() || !frame.slots.iter().any(Value::may_be_unusual_array) {
                return body(frame);
            }
            let _placing = vm.place_beside(&*frame.slots);
            if !is_at_top_level {
                return body(frame);
            }
            let offer = || {
                let Some(callee) = (vm.hooks.member)(vm, &module, &function.name)? else { return Ok(None) };
                let (positional, keywords) = arguments_in(vm, &function.parameters, frame.slots)?;
                vm.offer_to_array_subclass(&callee, &path, Args { positional: &positional, keywords: &keywords })
            };
            offer().map_err(|error| vm.raise(error))?.map_or_else(|| body(frame), Ok)
        })
    }
}

/// The arguments of a call that would fill the parameters' slots as they are.
fn arguments_in(vm: &Vm, declared: &ast::Parameters, slots: &[Value]) -> Result<(Vec<Value>, Keywords)> {
    let (named, mut gathered) = slots.split_at(declared.names.len());
    let mut positional = named[..declared.positional].to_vec();
    let by_name = declared.names.iter().zip(named).skip(declared.positional);
    let mut keywords =
        by_name.map(|(name, value)| Ok((vm.intern(name)?, value.clone()))).collect::<Result<Keywords>>()?;
    if let (Some(_), [Value::Tuple(rest), later @ ..]) = (&declared.rest, gathered) {
        positional.extend_from_slice(rest);
        gathered = later;
    }
    if let (Some(_), [Value::Dict(others), ..]) = (&declared.keywords, gathered) {
        for (name, value) in others.entries() {
            keywords.push((vm.intern(name.as_str().unwrap_or_default())?, value));
        }
    }
    Ok((positional, keywords))
}
