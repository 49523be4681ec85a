//! The grammar's actions: they build nodes and check what the grammar accepts too loosely.
//!
//! An action cannot fail. It records the first error and goes on with a placeholder, which also
//! keeps a tree from growing past [`MAX_HEIGHT`].

use std::cell::RefCell;
use std::sync::Arc;

use num_bigint::BigInt;

use super::ast::*;
use super::operator::BinaryOp;
use super::{Result, Span, SyntaxError, strings};

pub const MAX_HEIGHT: u32 = 1000;
const MAX_CLAUSES: usize = 20;
/// CPython's cap, since converting from decimal takes quadratic time.
const MAX_INT_DIGITS: usize = 4300;
/// What a lambda's function and its `return` add to the height of its result.
const LAMBDA_HEIGHT: u32 = 2;
/// What a clause of a generator expression adds to the height: a `for`, an `if` and an `and`.
const CLAUSE_HEIGHT: u32 = 3;

/// The parameter through which a generator expression gets its first iterable.
const ITERABLE: &str = ".iterable";

/// An entry of a parameter list, before the list is checked.
pub enum Parameter {
    Named(Name, Option<Expr>),
    Slash,
    Star(Option<Name>),
    DoubleStar(Name),
}

pub struct Builder<'a> {
    text: &'a str,
    error: RefCell<Option<SyntaxError>>,
}

impl<'a> Builder<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, error: RefCell::new(None) }
    }

    pub fn finish(self) -> Result<()> {
        self.error.into_inner().map_or(Ok(()), Err)
    }

    pub fn reject(&self, span: Span, message: impl Into<String>) {
        self.error.borrow_mut().get_or_insert_with(|| SyntaxError::new(span, message));
    }

    pub fn expr(&self, start: usize, end: usize, kind: ExprKind) -> Expr {
        self.node(Span::new(start, end), kind, 0)
    }

    /// `hidden_height` is that of a body which is not among the node's children.
    pub(super) fn node(&self, span: Span, mut kind: ExprKind, hidden_height: u32) -> Expr {
        let mut height = hidden_height;
        kind.for_each_child(&mut |child| height = height.max(child.height));
        if height >= MAX_HEIGHT {
            self.reject(
                span,
                format!("this expression is nested more than {MAX_HEIGHT} deep; split it into statements"),
            );
            return Expr { kind: ExprKind::Literal(Literal::None), span, height: 1 };
        }
        Expr { kind, span, height: height + 1 }
    }

    pub fn name(&self, start: usize, end: usize) -> Name {
        Name {
            text: super::normalized(&self.text[start..end]).into(),
            span: Span::new(start, end),
            binding: Binding::Global,
        }
    }

    /// A use of a variable in code that the parser writes. No script can spell a name that starts with a dot.
    pub(super) fn hidden_name(&self, text: &str, span: Span) -> Expr {
        self.node(span, ExprKind::Name(Name { text: text.into(), span, binding: Binding::Global }), 0)
    }

    pub fn int(&self, start: usize, end: usize) -> Literal {
        let spelling = self.text[start..end].replace('_', "").to_ascii_lowercase();
        let (radix, digits) = match spelling.split_at_checked(2) {
            Some(("0x", digits)) => (16, digits),
            Some(("0o", digits)) => (8, digits),
            Some(("0b", digits)) => (2, digits),
            _ => (10, &*spelling),
        };
        let has_leading_zero = digits.starts_with('0') && digits.contains(|digit| digit != '0');
        if radix == 10 && has_leading_zero {
            self.reject(Span::new(start, end), "an integer cannot start with 0; write 0o for octal");
        } else if radix == 10 && digits.len() > MAX_INT_DIGITS {
            self.reject(Span::new(start, end), format!("a decimal integer can have at most {MAX_INT_DIGITS} digits"));
            return Literal::Int(0);
        }
        match i64::from_str_radix(digits, radix) {
            Ok(small) => Literal::Int(small),
            Err(_) => Literal::BigInt(Arc::new(BigInt::parse_bytes(digits.as_bytes(), radix).unwrap_or_default())),
        }
    }

    pub fn float(&self, start: usize, end: usize) -> f64 {
        self.text[start..end].replace(['_', 'j', 'J'], "").parse().unwrap_or(f64::NAN)
    }

    pub fn strings(&self, tokens: &[Span]) -> ExprKind {
        strings::join(self.text, tokens).unwrap_or_else(|error| {
            self.reject(error.span, error.message);
            ExprKind::Literal(Literal::None)
        })
    }

    pub fn binary(&self, start: usize, end: usize, op: BinaryOp, left: Expr, right: Expr) -> Expr {
        self.expr(start, end, ExprKind::Binary(op, Box::new(left), Box::new(right)))
    }

    /// A tuple, unless there is one item and no comma.
    pub fn tuple(&self, start: usize, end: usize, (mut items, has_comma): (Vec<Expr>, bool)) -> Expr {
        if !has_comma && let Some(only) = items.pop() {
            return only;
        }
        self.expr(start, end, ExprKind::Tuple(items))
    }

    /// Checks that `target` can be assigned to or deleted.
    pub fn target(&self, target: Expr) -> Expr {
        self.check_target(&target);
        target
    }

    fn check_target(&self, target: &Expr) {
        let what = match &target.kind {
            ExprKind::Name(_) | ExprKind::Attribute(..) | ExprKind::Subscript(..) => return,
            ExprKind::Tuple(items) | ExprKind::List(items) => {
                let mut starred = 0;
                for item in items {
                    match &item.kind {
                        ExprKind::Starred(inner) => {
                            starred += 1;
                            self.check_target(inner);
                        }
                        _ => self.check_target(item),
                    }
                }
                if starred <= 1 {
                    return;
                }
                "more than one starred target"
            }
            ExprKind::Starred(_) => "a starred target outside a list or tuple",
            ExprKind::Call(..) => "a function call",
            ExprKind::Literal(_) | ExprKind::FString(_) => "a literal",
            _ => "this expression",
        };
        self.reject(target.span, format!("cannot assign to {what}"));
    }

    /// `targets = value`, or with no targets an expression statement.
    pub fn assign(&self, targets: Vec<Expr>, value: Expr) -> StmtKind {
        targets.iter().for_each(|target| self.check_target(target));
        match value.kind {
            ExprKind::Yield { value, delegates } => {
                StmtKind::Yield { targets, value: value.map(|value| *value), delegates }
            }
            _ if targets.is_empty() => StmtKind::Expr(value),
            _ => StmtKind::Assign(targets, value),
        }
    }

    pub fn annotated(&self, target: Expr, annotation: Span, value: Option<Expr>) -> StmtKind {
        self.check_single(&target);
        match value {
            Some(value) if matches!(value.kind, ExprKind::Yield { .. }) => self.assign(vec![target], value),
            value => StmtKind::Annotated { target, annotation, value },
        }
    }

    pub fn update(&self, target: Expr, op: BinaryOp, value: Expr) -> StmtKind {
        self.check_single(&target);
        let (ExprKind::Name(name), ExprKind::Yield { .. }) = (&target.kind, &value.kind) else {
            return StmtKind::Update(target, op, value);
        };
        // `x += yield v` reads `x` before it yields.
        let span = target.span;
        let named = |text: &str| self.hidden_name(text, span);
        let steps = [
            StmtKind::Assign(vec![named(".left")], named(&name.text)),
            self.assign(vec![named(".right")], value),
            StmtKind::Update(named(".left"), op, named(".right")),
            StmtKind::Assign(vec![target], named(".left")),
        ];
        Self::in_sequence(span, steps)
    }

    pub(super) fn in_sequence(span: Span, steps: impl IntoIterator<Item = StmtKind>) -> StmtKind {
        // An `if` with only an `else` makes one statement of the steps.
        StmtKind::If { branches: Vec::new(), otherwise: steps.into_iter().map(|kind| Stmt { kind, span }).collect() }
    }

    fn check_single(&self, target: &Expr) {
        match target.kind {
            ExprKind::Tuple(_) | ExprKind::List(_) => self.reject(target.span, "only a single target is allowed here"),
            _ => self.check_target(target),
        }
    }

    /// Checks the order of a call's arguments, and that no keyword is repeated.
    pub fn arguments(&self, arguments: Vec<Argument>) -> Vec<Argument> {
        let mut keywords = std::collections::HashSet::new();
        let mut unpacked_keywords = false;
        for Argument { kind, value } in &arguments {
            match kind {
                ArgumentKind::Positional if unpacked_keywords || !keywords.is_empty() => {
                    self.reject(value.span, "a positional argument cannot follow a keyword argument");
                }
                ArgumentKind::Star if unpacked_keywords => {
                    self.reject(value.span, "a * argument cannot follow a ** argument")
                }
                ArgumentKind::Keyword(name) if !keywords.insert(name) => {
                    self.reject(value.span, format!("keyword argument '{name}' is repeated"));
                }
                ArgumentKind::DoubleStar => unpacked_keywords = true,
                _ => {}
            }
        }
        arguments
    }

    /// Checks a parameter list, and makes a function of it and `body`.
    pub fn function(&self, name: Text, entries: Vec<(Span, Parameter)>, body: Block) -> FunctionExpr {
        let mut parameters = Parameters::default();
        let mut defaults = Vec::<Option<Expr>>::new();
        let mut starred = false;
        let mut seen = std::collections::HashSet::new();
        for (span, entry) in entries {
            if let Parameter::Named(name, _) | Parameter::Star(Some(name)) | Parameter::DoubleStar(name) = &entry
                && !seen.insert(name.text.clone())
            {
                self.reject(span, format!("parameter '{}' is repeated", name.text));
            }
            match entry {
                _ if parameters.keywords.is_some() => self.reject(span, "no parameter can follow a ** parameter"),
                Parameter::Named(name, default) => {
                    let follows_default = defaults.last().is_some_and(Option::is_some);
                    // After a `*`, parameters are passed by name, so their order is free.
                    if !starred && default.is_none() && follows_default {
                        self.reject(span, "a parameter without a default cannot follow one with a default");
                    }
                    parameters.names.push(name.text);
                    parameters.positional += usize::from(!starred);
                    defaults.push(default);
                }
                Parameter::Slash if !starred && parameters.positional_only == 0 && parameters.positional > 0 => {
                    parameters.positional_only = parameters.positional;
                }
                Parameter::Star(name) if !starred => {
                    starred = true;
                    parameters.rest = name.map(|name| name.text);
                }
                Parameter::Slash | Parameter::Star(_) => {
                    self.reject(span, "this marker is misplaced in the parameter list")
                }
                Parameter::DoubleStar(name) => parameters.keywords = Some(name.text),
            }
        }
        FunctionExpr { function: function(name, FunctionKind::Def, parameters, body), defaults }
    }

    pub fn lambda(&self, start: usize, end: usize, entries: Vec<(Span, Parameter)>, result: Expr) -> Expr {
        let height = result.height;
        let body = vec![Stmt { span: result.span, kind: StmtKind::Return(Some(result)) }];
        let lambda = self.function("<lambda>".into(), entries, body);
        self.node(Span::new(start, end), ExprKind::Lambda(Box::new(lambda)), height + LAMBDA_HEIGHT)
    }

    pub fn class(&self, name: Name, decorators: Vec<Expr>, bases: Vec<Argument>, body: Block) -> StmtKind {
        let body = function(name.text.clone(), FunctionKind::ClassBody, Parameters::default(), body);
        StmtKind::Class { name, decorators, bases, body }
    }

    pub fn clauses(&self, mut clauses: Vec<Clause>) -> Vec<Clause> {
        if let Some(extra) = clauses.get(MAX_CLAUSES) {
            self.reject(extra.target.span, format!("a comprehension can have at most {MAX_CLAUSES} 'for' clauses"));
            clauses.truncate(1);
        }
        clauses
    }

    pub fn comprehension(&self, collects: Collects, clauses: Vec<Clause>) -> ExprKind {
        ExprKind::Comprehension(Box::new(Comprehension { collects, clauses, slots: 0..0 }))
    }

    /// Rewrites a generator expression as a generator function of nested loops.
    pub fn generator(&self, start: usize, end: usize, item: Expr, mut clauses: Vec<Clause>) -> Expr {
        let span = Span::new(start, end);
        let parameter = self.hidden_name(ITERABLE, clauses[0].iterable.span);
        let first = std::mem::replace(&mut clauses[0].iterable, parameter);
        let mut height = item.height;
        let mut kind = StmtKind::Yield { targets: Vec::new(), value: Some(item), delegates: false };
        for Clause { target, iterable, conditions } in clauses.into_iter().rev() {
            for part in [&target, &iterable].into_iter().chain(&conditions) {
                height = height.max(part.height);
            }
            height += CLAUSE_HEIGHT;
            if !conditions.is_empty() {
                let test = self.node(span, ExprKind::And(conditions), 0);
                kind = StmtKind::If { branches: vec![(test, vec![Stmt { kind, span }])], otherwise: Vec::new() };
            }
            kind = StmtKind::For { target, iterable, body: vec![Stmt { kind, span }], otherwise: Vec::new() };
        }
        let parameters = Parameters { names: vec![ITERABLE.into()], positional: 1, ..Parameters::default() };
        let code = function("<genexpr>".into(), FunctionKind::Generator, parameters, vec![Stmt { kind, span }]);
        self.node(span, ExprKind::Generator(code, Box::new(first)), height)
    }

    pub fn with(&self, span: Span, mut items: Vec<Expr>, body: Block) -> StmtKind {
        // The grammar reads the items of `with (a as b, c):` as one tuple.
        if let [Expr { kind: ExprKind::Tuple(parenthesized), .. }] = &mut items[..]
            && !parenthesized.is_empty()
        {
            items = std::mem::take(parenthesized);
        }
        if items.len() > MAX_CLAUSES {
            self.reject(span, format!("a with statement can have at most {MAX_CLAUSES} items"));
        }
        let split = |item: Expr| match item.kind {
            ExprKind::As(manager, target) => (*manager, Some(self.target(*target))),
            _ => (item, None),
        };
        StmtKind::With { items: items.into_iter().map(split).collect(), body }
    }

    pub fn try_except(
        &self,
        span: Span,
        body: Block,
        handlers: Vec<Handler>,
        otherwise: Block,
        cleanup: Option<Block>,
    ) -> StmtKind {
        if handlers.iter().rev().skip(1).any(|handler| handler.class.is_none()) {
            self.reject(span, "a bare 'except:' must be the last");
        }
        let kind = StmtKind::Try { body, handlers, otherwise };
        match cleanup {
            Some(cleanup) => StmtKind::Finally { body: vec![Stmt { kind, span }], cleanup },
            None => kind,
        }
    }
}

fn function(name: Text, kind: FunctionKind, parameters: Parameters, body: Block) -> Arc<Function> {
    Arc::new(Function { qualified_name: name.clone(), name, kind, parameters, body, scope: Scope::default() })
}
