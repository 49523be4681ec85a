//! Binds each name to a slot or to the globals, and rejects what only context makes wrong.

use std::collections::HashSet;
use std::sync::Arc;

use super::ast::*;
use super::scope::{CLASS_CELL, CLASS_PRESETS, OpenScope, lookup};
use super::{Result, Source, Span, SyntaxError, is_hidden};

pub fn resolve(source: Arc<Source>, mut body: Block) -> Result<Program> {
    let mut resolver =
        Resolver { scopes: vec![OpenScope::default()], class_name: None, imports_numpy: false, error: None };
    resolver.block(&mut body);
    let scope = std::mem::take(&mut resolver.current().scope);
    match resolver.error {
        Some(error) => Err(error),
        None => Ok(Program { source, body, scope, imports_numpy: resolver.imports_numpy }),
    }
}

struct Resolver {
    scopes: Vec<OpenScope>,
    /// The innermost class whose body is open, however many functions lie between.
    class_name: Option<Text>,
    imports_numpy: bool,
    error: Option<SyntaxError>,
}

impl Resolver {
    fn current(&mut self) -> &mut OpenScope {
        let innermost = self.scopes.len() - 1;
        &mut self.scopes[innermost]
    }

    fn reject(&mut self, span: Span, message: impl Into<String>) {
        self.error.get_or_insert_with(|| SyntaxError::new(span, message));
    }

    /// Inside `class C`, the private name `__x` stands for `_C__x`.
    fn mangle(&self, name: &mut Text) {
        if let Some(class) = self.class_name.as_ref().map(|class| class.trim_start_matches('_'))
            && !class.is_empty()
            && name.starts_with("__")
            && !name.ends_with("__")
        {
            *name = format!("_{class}{name}").into();
        }
    }

    fn name(&mut self, name: &mut Name) {
        self.mangle(&mut name.text);
        // Also at the top of a file or a class, where any other name would become an attribute.
        if is_hidden(&name.text) {
            self.current().declare(&name.text, Role::Plain);
        }
        name.binding = lookup(&mut self.scopes, &name.text);
    }

    fn block(&mut self, block: &mut Block) {
        block.iter_mut().for_each(|statement| self.statement(statement));
    }

    fn statement(&mut self, Stmt { kind, span }: &mut Stmt) {
        self.check_place(kind, *span);
        // Only a loop's first block is inside it: a `break` in its `else` belongs to an outer loop.
        let mut is_loop_body = matches!(kind, StmtKind::While { .. } | StmtKind::For { .. });
        kind.for_each_part(&mut |part| match part {
            Part::Value(expr) | Part::Target(expr) => self.expr(expr),
            Part::Bound(name) => self.name(name),
            Part::Block(block) => {
                let deeper = usize::from(std::mem::take(&mut is_loop_body));
                self.current().loop_depth += deeper;
                self.block(block);
                self.current().loop_depth -= deeper;
            }
        });
        let is_numpy = |module: &str| module.split('.').next() == Some("numpy");
        match kind {
            StmtKind::Def { function: FunctionExpr { function, .. }, .. } | StmtKind::Class { body: function, .. } => {
                self.function(function)
            }
            StmtKind::Yield { .. } => self.current().scope.is_generator = true,
            StmtKind::Import(imports) => self.imports_numpy |= imports.iter().any(|import| is_numpy(&import.module)),
            StmtKind::ImportFrom { level: 0, module, .. } => self.imports_numpy |= is_numpy(module),
            StmtKind::Nonlocal(names) => {
                for name in names {
                    self.name(name);
                    if name.binding == Binding::Global {
                        self.reject(name.span, format!("no enclosing function has a variable '{}'", name.text));
                    }
                }
            }
            _ => {}
        }
    }

    fn check_place(&mut self, kind: &StmtKind, span: Span) {
        let open = self.current();
        let in_function = matches!(open.kind, Some(FunctionKind::Def | FunctionKind::Generator));
        let message = match kind {
            StmtKind::Break if open.loop_depth == 0 => "'break' outside a loop",
            StmtKind::Continue if open.loop_depth == 0 => "'continue' outside a loop",
            StmtKind::Return(_) if !in_function => "'return' outside a function",
            StmtKind::Yield { .. } if !in_function => "'yield' outside a function",
            StmtKind::ImportFrom { names, .. } if names.is_empty() && open.kind.is_some() => {
                "import * is only allowed at the top level"
            }
            _ => return,
        };
        self.reject(span, message);
    }

    fn expr(&mut self, Expr { kind, span, .. }: &mut Expr) {
        mark_listing(kind);
        match kind {
            ExprKind::Comprehension(comprehension) => return self.comprehension(comprehension),
            ExprKind::Tuple(items) | ExprKind::List(items) | ExprKind::Set(items) => {
                for item in items {
                    match &mut item.kind {
                        ExprKind::Starred(inner) => self.expr(inner),
                        _ => self.expr(item),
                    }
                }
                return;
            }
            ExprKind::Name(name) => self.name(name),
            ExprKind::Walrus(name, _) => {
                let open = self.current();
                if open.kind == Some(FunctionKind::ClassBody) && open.comprehension_depth > 0 {
                    self.reject(*span, "':=' is not allowed in a comprehension in a class body");
                }
                self.name(name);
                if let Binding::Slot(slot) = name.binding {
                    self.current().scope.slots[slot as usize].is_walrus_target = true;
                }
            }
            ExprKind::Attribute(_, name, _) => self.mangle(name),
            ExprKind::Call(callee, arguments) if arguments.is_empty() => self.complete_super(callee, arguments),
            ExprKind::Lambda(lambda) => self.function(&mut lambda.function),
            ExprKind::Generator(function, _) => self.function(function),
            ExprKind::Starred(_) => self.reject(*span, "a starred expression must be in a list, a tuple or a call"),
            ExprKind::Yield { .. } => {
                self.reject(*span, "yield inside a larger expression is not supported; assign its value first")
            }
            ExprKind::As(..) => self.reject(*span, "'as' is only allowed in with, except and import"),
            _ => {}
        }
        kind.for_each_child(&mut |child| self.expr(child));
        if let ExprKind::Call(callee, arguments) = kind
            && let Some(first) = arguments.first_mut()
        {
            mark_folded(callee, &mut first.value);
        }
    }

    /// Rewrites `super()` in a method as `super(__class__, self)`.
    fn complete_super(&mut self, callee: &Expr, arguments: &mut Vec<Argument>) {
        let is_super = matches!(&callee.kind, ExprKind::Name(name) if &*name.text == "super");
        if !is_super || self.class_name.is_none() {
            return;
        }
        let Some(receiver) = self.current().scope.slots.first().map(|slot| slot.name.clone()) else { return };
        for text in [CLASS_CELL.into(), receiver] {
            let kind = ExprKind::Name(Name { text, span: callee.span, binding: Binding::Global });
            let value = Expr { kind, span: callee.span, height: 1 };
            arguments.push(Argument { kind: ArgumentKind::Positional, value });
        }
    }

    fn comprehension(&mut self, Comprehension { collects, clauses, slots }: &mut Comprehension) {
        // Python evaluates the first iterable in the scope around the comprehension.
        self.expr(&mut clauses[0].iterable);
        let mut names = Vec::new();
        clauses.iter_mut().for_each(|clause| target_names(&clause.target, &mut names));
        names.iter_mut().for_each(|name| self.mangle(name));
        let open = self.current();
        let outer_names = open.comprehension_names.len();
        let first_slot = open.scope.slots.len() as u32;
        for name in names {
            let slot = open.add_slot(&name, Role::Plain);
            open.comprehension_names.push((name, slot));
        }
        open.comprehension_depth += 1;
        *slots = first_slot..open.scope.slots.len() as u32;
        for (number, Clause { target, iterable, conditions }) in clauses.iter_mut().enumerate() {
            if number > 0 {
                self.expr(iterable);
            }
            self.expr(target);
            for condition in conditions {
                self.expr(condition);
            }
        }
        collects.for_each_child(&mut |item| self.expr(item));
        self.current().comprehension_names.truncate(outer_names);
        self.current().comprehension_depth -= 1;
    }

    fn function(&mut self, function: &mut Arc<Function>) {
        // The parser has only just made it, so nothing else holds it.
        let Some(function) = Arc::get_mut(function) else { return };
        let outer = self.current();
        let qualified_name = match outer.kind {
            None => function.name.to_string(),
            Some(FunctionKind::ClassBody) => format!("{}.{}", outer.qualified_name, function.name),
            Some(_) => format!("{}.<locals>.{}", outer.qualified_name, function.name),
        };
        function.qualified_name = qualified_name.as_str().into();
        let outer_class = self.class_name.clone();
        if function.kind == FunctionKind::ClassBody {
            self.class_name = Some(function.name.clone());
        }
        let mut open = OpenScope::new(function.kind, qualified_name);
        self.declare_locals(function, &mut open);
        self.scopes.push(open);
        self.block(&mut function.body);
        function.scope = self.scopes.pop().unwrap_or_default().scope;
        self.class_name = outer_class;
    }

    /// Gives a slot to each parameter, and then to each name that the body binds anywhere.
    fn declare_locals(&self, function: &mut Function, open: &mut OpenScope) {
        let is_class_body = function.kind == FunctionKind::ClassBody;
        let role = if is_class_body { Role::Attribute } else { Role::Plain };
        if is_class_body {
            // The evaluator expects this cell in the first slot.
            open.declare(&CLASS_CELL.into(), Role::Shared);
            for name in CLASS_PRESETS {
                open.declare(&name.into(), role);
            }
        }
        let Parameters { names, rest, keywords, .. } = &mut function.parameters;
        for name in names.iter_mut().chain(rest).chain(keywords) {
            self.mangle(name);
        }
        for name in function.parameters.all() {
            open.declare(name, role);
        }

        let includes_walrus = function.kind != FunctionKind::Generator;
        let mut found = Declarations { includes_walrus, ..Declarations::default() };
        found.scan(&mut function.body);
        let mangled = |mut name| {
            self.mangle(&mut name);
            name
        };
        open.globals = found.globals.into_iter().map(mangled).collect();
        let nonlocals: HashSet<Text> = found.nonlocals.into_iter().map(mangled).collect();
        for name in found.bound.into_iter().map(mangled) {
            if !nonlocals.contains(&name) && !is_hidden(&name) {
                open.declare(&name, role);
            }
        }
    }
}

/// The names that a body binds or declares, found before any of its uses is resolved.
#[derive(Default)]
struct Declarations {
    /// `:=` in a generator expression binds in the function around it.
    includes_walrus: bool,
    bound: Vec<Text>,
    globals: HashSet<Text>,
    nonlocals: HashSet<Text>,
}

impl Declarations {
    fn scan(&mut self, block: &mut Block) {
        for Stmt { kind, .. } in block {
            match kind {
                StmtKind::Global(names) => self.globals.extend(names.iter().map(|name| name.text.clone())),
                StmtKind::Nonlocal(names) => self.nonlocals.extend(names.iter().map(|name| name.text.clone())),
                _ => {}
            }
            kind.for_each_part(&mut |part| match part {
                Part::Value(expr) => self.scan_walruses(expr),
                Part::Target(target) => {
                    target_names(target, &mut self.bound);
                    self.scan_walruses(target);
                }
                Part::Bound(name) => self.bound.push(name.text.clone()),
                Part::Block(block) => self.scan(block),
            });
        }
    }

    fn scan_walruses(&mut self, expr: &mut Expr) {
        if !self.includes_walrus {
            return;
        }
        match &mut expr.kind {
            ExprKind::Walrus(name, _) => self.bound.push(name.text.clone()),
            ExprKind::Generator(function, _) => {
                if let Some(function) = Arc::get_mut(function) {
                    self.scan_generator(&mut function.body);
                }
            }
            _ => {}
        }
        expr.kind.for_each_child(&mut |child| self.scan_walruses(child));
    }

    /// Finds only the targets of `:=`, since a generator expression's loop variables are its own.
    fn scan_generator(&mut self, block: &mut Block) {
        for statement in block {
            statement.kind.for_each_part(&mut |part| match part {
                Part::Value(expr) => self.scan_walruses(expr),
                Part::Block(block) => self.scan_generator(block),
                Part::Target(_) | Part::Bound(_) => {}
            });
        }
    }
}

/// Turns a call `vars()`, `dir()` or `globals()` into an [`ExprKind::Listing`].
fn mark_listing(kind: &mut ExprKind) {
    if let ExprKind::Call(callee, arguments) = kind
        && arguments.is_empty()
        && let ExprKind::Name(name) = &callee.kind
        && let Some(listing) = Listing::ALL.into_iter().find(|listing| listing.name() == &*name.text)
    {
        let callee = Expr { kind: ExprKind::Name(name.clone()), ..**callee };
        *kind = ExprKind::Listing(listing, Box::new(callee));
    }
}

/// Adds the names that assigning to `target` binds.
fn target_names(target: &Expr, names: &mut Vec<Text>) {
    match &target.kind {
        ExprKind::Name(name) => names.push(name.text.clone()),
        ExprKind::Starred(inner) => target_names(inner, names),
        ExprKind::Tuple(items) | ExprKind::List(items) => items.iter().for_each(|item| target_names(item, names)),
        _ => {}
    }
}

fn mark_folded(callee: &Expr, first: &mut Expr) {
    if let (ExprKind::Name(name), ExprKind::Generator(function, _)) = (&callee.kind, &mut first.kind)
        && name.binding == Binding::Global
        && matches!(&*name.text, "sum" | "any" | "all" | "min" | "max")
        && let Some(function) = Arc::get_mut(function)
    {
        function.scope.folded_by = Some(name.text.clone());
    }
}
