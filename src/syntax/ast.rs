//! The syntax tree. The parser builds it, and the resolver fills in bindings and scopes.

use std::sync::Arc;

use num_bigint::BigInt;

use super::operator::{BinaryOp, Relation, UnaryOp};
use super::{Source, Span};

pub type Text = Arc<str>;
pub type Block = Vec<Stmt>;

/// A whole file.
#[derive(Debug)]
pub struct Program {
    pub source: Arc<Source>,
    pub body: Block,
    /// Holds the variables of top-level comprehensions and the hidden ones; all other names are global.
    pub scope: Scope,
    pub imports_numpy: bool,
}

/// The slots of one frame: parameters first, then other locals and captured variables.
#[derive(Debug, Default)]
pub struct Scope {
    pub slots: Vec<Slot>,
    /// For each variable of an enclosing function: its slot there, and its slot here.
    pub captures: Vec<(u32, u32)>,
    pub is_generator: bool,
    /// For a generator expression that stands first in a call of `sum`, `any`, `all`, `min` or `max`, that name.
    pub folded_by: Option<Text>,
}

#[derive(Debug)]
pub struct Slot {
    pub name: Text,
    pub role: Role,
    /// Whether `:=` assigns to it, so that it can change in the middle of an expression.
    pub is_walrus_target: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Plain,
    /// A local that an inner function uses, so it lives in a cell.
    Shared,
    /// The cell of an enclosing function's variable.
    Captured,
    /// A name in a class body. It becomes an attribute, and reads fall back to the global.
    Attribute,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binding {
    Global,
    Slot(u32),
}

#[derive(Clone, Debug)]
pub struct Name {
    pub text: Text,
    pub span: Span,
    pub binding: Binding,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Literal {
    None,
    Bool(bool),
    Ellipsis,
    Int(i64),
    BigInt(Arc<BigInt>),
    Float(f64),
    Imaginary(f64),
    Str(Text),
    Bytes(Arc<[u8]>),
}

#[derive(Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
    /// The levels of nesting from here down, which the parser limits.
    pub(super) height: u32,
}

impl Expr {
    /// Tells it from all others, since a resolved tree never moves.
    pub fn address(&self) -> usize {
        std::ptr::from_ref(self).addr()
    }
}

#[derive(Debug)]
pub enum ExprKind {
    Literal(Literal),
    FString(Vec<Piece>),
    Name(Name),
    Tuple(Vec<Expr>),
    List(Vec<Expr>),
    Set(Vec<Expr>),
    /// An entry with no key is `**value`.
    Dict(Vec<(Option<Expr>, Expr)>),
    Starred(Box<Expr>),
    Unary(UnaryOp, Box<Expr>),
    Not(Box<Expr>),
    Binary(BinaryOp, Box<Expr>, Box<Expr>),
    And(Vec<Expr>),
    Or(Vec<Expr>),
    Compare(Box<Expr>, Vec<(Relation, Expr)>),
    Conditional {
        test: Box<Expr>,
        then: Box<Expr>,
        otherwise: Box<Expr>,
    },
    Lambda(Box<FunctionExpr>),
    Walrus(Name, Box<Expr>),
    Attribute(Box<Expr>, Text, Span),
    Subscript(Box<Expr>, Box<Expr>),
    Slice(Box<[Option<Expr>; 3]>),
    Call(Box<Expr>, Vec<Argument>),
    /// `vars()`, `dir()` or `globals()`, which need the scope that they stand in. Its callee may be the script's own.
    Listing(Listing, Box<Expr>),
    Comprehension(Box<Comprehension>),
    /// A generator expression: a generator function of one parameter, and the iterable to pass it.
    Generator(Arc<Function>, Box<Expr>),
    /// Valid only where the parser turns it into [`StmtKind::Yield`].
    Yield {
        value: Option<Box<Expr>>,
        delegates: bool,
    },
    /// Valid only where the parser turns it into an item of `with`.
    As(Box<Expr>, Box<Expr>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Listing {
    Vars,
    Dir,
    Globals,
}

impl Listing {
    pub const ALL: [Self; 3] = [Self::Vars, Self::Dir, Self::Globals];

    pub fn name(self) -> &'static str {
        match self {
            Self::Vars => "vars",
            Self::Dir => "dir",
            Self::Globals => "globals",
        }
    }
}

/// A part of an f-string.
#[derive(Debug)]
pub enum Piece {
    Text(String),
    Field { value: Expr, conversion: Option<char>, spec: Vec<Piece> },
}

#[derive(Debug)]
pub struct Argument {
    pub kind: ArgumentKind,
    pub value: Expr,
}

#[derive(Debug)]
pub enum ArgumentKind {
    Positional,
    Keyword(Text),
    Star,
    DoubleStar,
}

/// A list, set or dict comprehension. It runs in the frame around it, on slots of its own.
#[derive(Debug)]
pub struct Comprehension {
    pub collects: Collects,
    pub clauses: Vec<Clause>,
    /// The slots of its loop variables, which the resolver fills in.
    pub slots: std::ops::Range<u32>,
}

#[derive(Debug)]
pub enum Collects {
    List(Expr),
    Set(Expr),
    Dict(Expr, Expr),
}

#[derive(Debug)]
pub struct Clause {
    pub target: Expr,
    pub iterable: Expr,
    pub conditions: Vec<Expr>,
}

/// A `def` or `lambda`: the code, and the defaults that are evaluated where it stands.
#[derive(Debug)]
pub struct FunctionExpr {
    pub function: Arc<Function>,
    /// One for each named parameter.
    pub defaults: Vec<Option<Expr>>,
}

#[derive(Debug)]
pub struct Function {
    pub name: Text,
    pub qualified_name: Text,
    pub kind: FunctionKind,
    pub parameters: Parameters,
    pub body: Block,
    pub scope: Scope,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FunctionKind {
    Def,
    Generator,
    ClassBody,
}

/// Slots are in this order: `names`, then `rest`, then `keywords`.
#[derive(Clone, Debug, Default)]
pub struct Parameters {
    pub names: Vec<Text>,
    pub positional_only: usize,
    /// How many of `names` can be passed by position.
    pub positional: usize,
    pub rest: Option<Text>,
    pub keywords: Option<Text>,
}

impl Parameters {
    pub fn all(&self) -> impl Iterator<Item = &Text> {
        self.names.iter().chain(&self.rest).chain(&self.keywords)
    }
}

#[derive(Debug)]
pub struct Stmt {
    pub kind: StmtKind,
    pub span: Span,
}

impl Stmt {
    /// Whether it is a `yield`, or has one in its blocks.
    pub fn may_yield(&self) -> bool {
        let any = |block: &[Self]| block.iter().any(Self::may_yield);
        match &self.kind {
            StmtKind::Yield { .. } => true,
            StmtKind::If { branches, otherwise } => branches.iter().any(|(_, body)| any(body)) || any(otherwise),
            StmtKind::While { body, otherwise, .. } | StmtKind::For { body, otherwise, .. } => {
                any(body) || any(otherwise)
            }
            StmtKind::Try { body, handlers, otherwise } => {
                any(body) || handlers.iter().any(|handler| any(&handler.body)) || any(otherwise)
            }
            StmtKind::Finally { body, cleanup } => any(body) || any(cleanup),
            StmtKind::With { body, .. } => any(body),
            _ => false,
        }
    }
}

#[derive(Debug)]
pub enum StmtKind {
    Expr(Expr),
    Assign(Vec<Expr>, Expr),
    Update(Expr, BinaryOp, Expr),
    /// The annotation is kept only as a place in the source.
    Annotated {
        target: Expr,
        annotation: Span,
        value: Option<Expr>,
    },
    Yield {
        targets: Vec<Expr>,
        value: Option<Expr>,
        delegates: bool,
    },
    Delete(Expr),
    Pass,
    Break,
    Continue,
    Return(Option<Expr>),
    Raise {
        exception: Option<Expr>,
        cause: Option<Expr>,
    },
    Assert(Expr, Option<Expr>),
    Global(Vec<Name>),
    Nonlocal(Vec<Name>),
    Import(Vec<Import>),
    /// With no names, this is `from module import *`.
    ImportFrom {
        level: usize,
        module: Text,
        names: Vec<(Text, Name)>,
    },
    If {
        branches: Vec<(Expr, Block)>,
        otherwise: Block,
    },
    While {
        test: Expr,
        body: Block,
        otherwise: Block,
    },
    For {
        target: Expr,
        iterable: Expr,
        body: Block,
        otherwise: Block,
    },
    Try {
        body: Block,
        handlers: Vec<Handler>,
        otherwise: Block,
    },
    Finally {
        body: Block,
        cleanup: Block,
    },
    With {
        items: Vec<(Expr, Option<Expr>)>,
        body: Block,
    },
    Def {
        name: Name,
        decorators: Vec<Expr>,
        function: FunctionExpr,
    },
    Class {
        name: Name,
        decorators: Vec<Expr>,
        bases: Vec<Argument>,
        body: Arc<Function>,
    },
}

#[derive(Debug)]
pub struct Import {
    pub module: Text,
    pub target: Name,
    /// `import a.b as c` binds `a.b`, where `import a.b` binds `a`.
    pub binds_leaf: bool,
}

#[derive(Debug)]
pub struct Handler {
    pub class: Option<Expr>,
    pub name: Option<Name>,
    pub body: Block,
}

/// The string that a body starts with.
pub fn docstring(body: &[Stmt]) -> Option<&Text> {
    match &body.first()?.kind {
        StmtKind::Expr(Expr { kind: ExprKind::Literal(Literal::Str(text)), .. }) => Some(text),
        _ => None,
    }
}

impl ExprKind {
    /// Visits each operand. The body of a lambda or a generator expression is not one.
    pub(super) fn for_each_child(&mut self, visit: &mut dyn FnMut(&mut Expr)) {
        match self {
            Self::Literal(_) | Self::Name(_) => {}
            Self::FString(pieces) => visit_pieces(pieces, visit),
            Self::Tuple(items) | Self::List(items) | Self::Set(items) | Self::And(items) | Self::Or(items) => {
                items.iter_mut().for_each(visit);
            }
            Self::Dict(entries) => {
                for (key, value) in entries {
                    if let Some(key) = key {
                        visit(key);
                    }
                    visit(value);
                }
            }
            Self::Starred(operand)
            | Self::Unary(_, operand)
            | Self::Not(operand)
            | Self::Walrus(_, operand)
            | Self::Listing(_, operand)
            | Self::Attribute(operand, ..)
            | Self::Generator(_, operand) => visit(operand),
            Self::Binary(_, left, right) | Self::Subscript(left, right) | Self::As(left, right) => {
                visit(left);
                visit(right);
            }
            Self::Compare(first, rest) => {
                visit(first);
                rest.iter_mut().for_each(|(_, operand)| visit(operand));
            }
            Self::Conditional { test, then, otherwise } => {
                visit(test);
                visit(then);
                visit(otherwise);
            }
            Self::Lambda(lambda) => lambda.defaults.iter_mut().flatten().for_each(visit),
            Self::Slice(parts) => parts.iter_mut().flatten().for_each(visit),
            Self::Call(callee, arguments) => {
                visit(callee);
                arguments.iter_mut().for_each(|argument| visit(&mut argument.value));
            }
            Self::Comprehension(comprehension) => {
                for clause in &mut comprehension.clauses {
                    visit(&mut clause.target);
                    visit(&mut clause.iterable);
                    clause.conditions.iter_mut().for_each(&mut *visit);
                }
                comprehension.collects.for_each_child(visit);
            }
            Self::Yield { value, .. } => value.iter_mut().for_each(|value| visit(value)),
        }
    }
}

impl Collects {
    pub(super) fn for_each_child(&mut self, visit: &mut dyn FnMut(&mut Expr)) {
        match self {
            Self::List(item) | Self::Set(item) => visit(item),
            Self::Dict(key, value) => {
                visit(key);
                visit(value);
            }
        }
    }
}

fn visit_pieces(pieces: &mut [Piece], visit: &mut dyn FnMut(&mut Expr)) {
    for piece in pieces {
        if let Piece::Field { value, spec, .. } = piece {
            visit(value);
            visit_pieces(spec, visit);
        }
    }
}

/// What a statement holds directly, in the order of the source.
pub(super) enum Part<'a> {
    Value(&'a mut Expr),
    /// An expression that is assigned to or deleted.
    Target(&'a mut Expr),
    /// A name that the statement binds.
    Bound(&'a mut Name),
    Block(&'a mut Block),
}

impl StmtKind {
    /// Visits each part. The body of a `def` or a `class` is not one.
    pub(super) fn for_each_part(&mut self, visit: &mut dyn FnMut(Part)) {
        use Part::{Block, Bound, Target, Value};
        match self {
            Self::Pass | Self::Break | Self::Continue | Self::Global(_) | Self::Nonlocal(_) => {}
            Self::Expr(value) => visit(Value(value)),
            Self::Assign(targets, value) => {
                targets.iter_mut().map(Target).for_each(&mut *visit);
                visit(Value(value));
            }
            Self::Update(target, _, value) => {
                visit(Target(target));
                visit(Value(value));
            }
            Self::Annotated { target, value, .. } => {
                visit(Target(target));
                value.iter_mut().map(Value).for_each(visit);
            }
            Self::Yield { targets, value, .. } => {
                targets.iter_mut().map(Target).for_each(&mut *visit);
                value.iter_mut().map(Value).for_each(visit);
            }
            Self::Delete(target) => visit(Target(target)),
            Self::Return(value) => value.iter_mut().map(Value).for_each(visit),
            Self::Raise { exception, cause } => exception.iter_mut().chain(cause).map(Value).for_each(visit),
            Self::Assert(test, message) => {
                visit(Value(test));
                message.iter_mut().map(Value).for_each(visit);
            }
            Self::Import(imports) => imports.iter_mut().for_each(|import| visit(Bound(&mut import.target))),
            Self::ImportFrom { names, .. } => names.iter_mut().for_each(|(_, target)| visit(Bound(target))),
            Self::If { branches, otherwise } => {
                for (test, body) in branches {
                    visit(Value(test));
                    visit(Block(body));
                }
                visit(Block(otherwise));
            }
            Self::While { test, body, otherwise } => {
                visit(Value(test));
                visit(Block(body));
                visit(Block(otherwise));
            }
            Self::For { target, iterable, body, otherwise } => {
                visit(Target(target));
                visit(Value(iterable));
                visit(Block(body));
                visit(Block(otherwise));
            }
            Self::Try { body, handlers, otherwise } => {
                visit(Block(body));
                for Handler { class, name, body } in handlers {
                    if let Some(class) = class {
                        visit(Value(class));
                    }
                    if let Some(name) = name {
                        visit(Bound(name));
                    }
                    visit(Block(body));
                }
                visit(Block(otherwise));
            }
            Self::Finally { body, cleanup } => {
                visit(Block(body));
                visit(Block(cleanup));
            }
            Self::With { items, body } => {
                for (manager, target) in items {
                    visit(Value(manager));
                    if let Some(target) = target {
                        visit(Target(target));
                    }
                }
                visit(Block(body));
            }
            Self::Def { name, decorators, function } => {
                decorators.iter_mut().map(Value).for_each(&mut *visit);
                function.defaults.iter_mut().flatten().map(Value).for_each(&mut *visit);
                visit(Bound(name));
            }
            Self::Class { name, decorators, bases, .. } => {
                decorators.iter_mut().map(Value).for_each(&mut *visit);
                for base in bases {
                    visit(Value(&mut base.value));
                }
                visit(Bound(name));
            }
        }
    }
}
