//! Rewrites a `match` as an `if`, so that nothing after the parser needs to know of patterns.
//!
//! A pattern becomes a condition. One that takes its subject apart calls a function of the library's, which gives a
//! tuple of the parts or `None`, and keeps that in a hidden variable. The script's own names are bound only once the
//! whole pattern has matched.

use super::Span;
use super::ast::*;
use super::builder::Builder;
use super::operator::{Comparison, Relation};

/// Starts the name of a function that takes a subject apart. No script can spell it.
pub const PATTERN_FUNCTION: &str = "<pattern>";
const SUBJECT: &str = ".subject";

pub struct Case {
    pub pattern: Pattern,
    pub guard: Option<Expr>,
    pub body: Block,
}

pub struct Pattern {
    pub kind: PatternKind,
    pub span: Span,
}

pub enum PatternKind {
    /// A literal or a dotted name.
    Value(Expr),
    /// `_` binds nothing.
    Capture(Name),
    /// Valid only in a sequence.
    Star(Name),
    Sequence(Vec<Pattern>),
    /// An entry with no key is `**name`.
    Mapping(Vec<(Option<Expr>, Pattern)>),
    Class(Expr, Vec<(Option<Name>, Pattern)>),
    Or(Vec<Pattern>),
    As(Box<Pattern>, Name),
}

impl Pattern {
    /// A sequence, unless there is one item and no comma.
    pub fn series(span: Span, (mut items, has_comma): (Vec<Self>, bool)) -> Self {
        if !has_comma && let Some(only) = items.pop() {
            return only;
        }
        Self { kind: PatternKind::Sequence(items), span }
    }

    fn always_matches(&self) -> bool {
        match &self.kind {
            PatternKind::Capture(_) => true,
            PatternKind::Or(choices) => choices.iter().any(Self::always_matches),
            PatternKind::As(inner, _) => inner.always_matches(),
            _ => false,
        }
    }
}

/// Where a subject is: in a hidden variable, or in an item of one.
#[derive(Clone)]
struct Place {
    variable: Text,
    item: Option<usize>,
}

/// What a pattern asks of its subject, and the names that it then binds.
#[derive(Default)]
struct Demands {
    tests: Vec<Expr>,
    captures: Vec<(Name, Place)>,
}

struct Lowering<'b, 't> {
    builder: &'b Builder<'t>,
    /// How many hidden variables the case has so far.
    variables: usize,
}

impl Builder<'_> {
    pub fn match_cases(&self, subject: Expr, cases: Vec<Case>) -> StmtKind {
        let span = subject.span;
        for case in &cases[..cases.len() - 1] {
            if case.guard.is_none() && case.pattern.always_matches() {
                self.reject(case.pattern.span, "this pattern matches anything, so no later case can be reached");
            }
        }
        let branches = cases.into_iter().map(|case| Lowering { builder: self, variables: 0 }.case(case)).collect();
        let steps = [
            StmtKind::Assign(vec![self.hidden_name(SUBJECT, span)], subject),
            StmtKind::If { branches, otherwise: Vec::new() },
        ];
        Self::in_sequence(span, steps)
    }
}

impl Lowering<'_, '_> {
    fn case(mut self, Case { pattern, guard, body }: Case) -> (Expr, Block) {
        let span = pattern.span;
        let mut demands = Demands::default();
        self.demand(pattern, &Place { variable: SUBJECT.into(), item: None }, &mut demands);
        let mut tests = self.with_bindings(span, demands, |name| name);
        tests.extend(guard);
        (self.all(span, tests), body)
    }

    fn node(&self, span: Span, kind: ExprKind) -> Expr {
        self.builder.node(span, kind, 0)
    }

    fn literal(&self, span: Span, literal: Literal) -> Expr {
        self.node(span, ExprKind::Literal(literal))
    }

    fn count(&self, span: Span, count: usize) -> Expr {
        self.literal(span, Literal::Int(count as i64))
    }

    fn all(&self, span: Span, mut tests: Vec<Expr>) -> Expr {
        match tests.len() {
            0 => self.literal(span, Literal::Bool(true)),
            1 => tests.remove(0),
            _ => self.node(span, ExprKind::And(tests)),
        }
    }

    fn read(&self, span: Span, place: &Place) -> Expr {
        let variable = self.builder.hidden_name(&place.variable, span);
        match place.item {
            Some(item) => self.node(span, ExprKind::Subscript(Box::new(variable), Box::new(self.count(span, item)))),
            None => variable,
        }
    }

    /// The tests, and then one that stores each capture in its `target`. That is a tuple of `:=`, and so always true.
    fn with_bindings(&self, span: Span, demands: Demands, target: impl Fn(Name) -> Name) -> Vec<Expr> {
        let Demands { mut tests, captures } = demands;
        self.check_distinct(captures.iter().map(|(name, _)| name), "is bound twice in this pattern");
        if !captures.is_empty() {
            let bind =
                |(name, place)| self.node(span, ExprKind::Walrus(target(name), Box::new(self.read(span, &place))));
            tests.push(self.node(span, ExprKind::Tuple(captures.into_iter().map(bind).collect())));
        }
        tests
    }

    fn check_distinct<'a>(&self, names: impl Iterator<Item = &'a Name>, complaint: &str) {
        let mut seen = std::collections::HashSet::new();
        for name in names.filter(|name| !seen.insert(&name.text)) {
            self.builder.reject(name.span, format!("'{}' {complaint}", name.text));
        }
    }

    fn new_variable(&mut self) -> Text {
        self.variables += 1;
        format!(".part{}", self.variables).into()
    }

    fn demand(&mut self, Pattern { kind, span }: Pattern, place: &Place, demands: &mut Demands) {
        match kind {
            PatternKind::Value(value) => {
                let relation = match &value.kind {
                    ExprKind::Literal(Literal::None | Literal::Bool(_)) => Relation::Is,
                    _ => Relation::Compare(Comparison::Equal),
                };
                let test = ExprKind::Compare(Box::new(self.read(span, place)), vec![(relation, self.checked(value))]);
                demands.tests.push(self.node(span, test));
            }
            PatternKind::Capture(name) if &*name.text == "_" => {}
            PatternKind::Capture(name) => demands.captures.push((name, place.clone())),
            PatternKind::Star(_) => {
                self.builder.reject(span, "a sequence can have one starred name, and nothing else can")
            }
            PatternKind::Sequence(items) => self.sequence(span, items, place, demands),
            PatternKind::Mapping(entries) => self.mapping(span, entries, place, demands),
            PatternKind::Class(class, arguments) => self.class(span, class, arguments, place, demands),
            PatternKind::Or(choices) => self.alternatives(span, choices, place, demands),
            PatternKind::As(inner, name) => {
                if &*name.text == "_" {
                    self.builder.reject(name.span, "'_' cannot follow 'as'");
                }
                self.demand(*inner, place, demands);
                demands.captures.push((name, place.clone()));
            }
        }
    }

    /// The grammar lets through some expressions that are no constants.
    fn checked(&self, value: Expr) -> Expr {
        if let ExprKind::FString(_) | ExprKind::Name(_) | ExprKind::Literal(Literal::Ellipsis) = value.kind {
            self.builder.reject(value.span, "a pattern needs a literal or a dotted name here");
        }
        value
    }

    /// Calls `function` on the subject and `settings`, and matches each part that it gives.
    fn take_apart(
        &mut self,
        span: Span,
        (function, settings): (&str, Vec<Expr>),
        parts: Vec<Pattern>,
        place: &Place,
        demands: &mut Demands,
    ) {
        let variable = self.new_variable();
        let callee = self.builder.hidden_name(&format!("{PATTERN_FUNCTION}{function}"), span);
        let arguments = [self.read(span, place)].into_iter().chain(settings);
        let arguments = arguments.map(|value| Argument { kind: ArgumentKind::Positional, value }).collect();
        let call = self.node(span, ExprKind::Call(Box::new(callee), arguments));
        let target = Name { text: variable.clone(), span, binding: Binding::Global };
        let stored = self.node(span, ExprKind::Walrus(target, Box::new(call)));
        let test = ExprKind::Compare(Box::new(stored), vec![(Relation::IsNot, self.literal(span, Literal::None))]);
        demands.tests.push(self.node(span, test));
        for (item, part) in parts.into_iter().enumerate() {
            self.demand(part, &Place { variable: variable.clone(), item: Some(item) }, demands);
        }
    }

    fn sequence(&mut self, span: Span, mut items: Vec<Pattern>, place: &Place, demands: &mut Demands) {
        let count = self.count(span, items.len());
        let star = items.iter().enumerate().find_map(|(at, item)| match &item.kind {
            PatternKind::Star(name) => Some((at, name.clone())),
            _ => None,
        });
        let call = match star {
            Some((at, name)) => {
                let is_kept = self.literal(span, Literal::Bool(&*name.text != "_"));
                items[at].kind = PatternKind::Capture(name);
                ("items_with_star", vec![count, self.count(span, at), is_kept])
            }
            None => ("items", vec![count]),
        };
        self.take_apart(span, call, items, place, demands);
    }

    fn mapping(&mut self, span: Span, entries: Vec<(Option<Expr>, Pattern)>, place: &Place, demands: &mut Demands) {
        let (keys, values): (Vec<_>, Vec<_>) = entries.into_iter().unzip();
        if let Some(at) = keys.iter().rev().skip(1).position(Option::is_none) {
            self.builder.reject(values[values.len() - 2 - at].span, "'**' must come last in a pattern");
        }
        let has_rest = self.literal(span, Literal::Bool(keys.last().is_some_and(Option::is_none)));
        let keys = self.node(span, ExprKind::Tuple(keys.into_iter().flatten().map(|key| self.checked(key)).collect()));
        self.take_apart(span, ("entries", vec![keys, has_rest]), values, place, demands);
    }

    fn class(
        &mut self,
        span: Span,
        class: Expr,
        arguments: Vec<(Option<Name>, Pattern)>,
        place: &Place,
        demands: &mut Demands,
    ) {
        let (names, parts): (Vec<_>, Vec<_>) = arguments.into_iter().unzip();
        let positional = names.iter().take_while(|name| name.is_none()).count();
        if names[positional..].iter().any(Option::is_none) {
            self.builder.reject(span, "a positional pattern cannot follow a keyword pattern");
        }
        self.check_distinct(names.iter().flatten(), "is repeated in this pattern");
        let names = names.into_iter().flatten().map(|name| self.literal(span, Literal::Str(name.text))).collect();
        let settings = vec![class, self.count(span, positional), self.node(span, ExprKind::Tuple(names))];
        self.take_apart(span, ("attributes", settings), parts, place, demands);
    }

    /// Each choice leaves its captures in the same hidden variables.
    fn alternatives(&mut self, span: Span, choices: Vec<Pattern>, place: &Place, demands: &mut Demands) {
        if let Some(early) = choices[..choices.len() - 1].iter().find(|choice| choice.always_matches()) {
            self.builder.reject(early.span, "this pattern matches anything, so no later one can be reached");
        }
        let prefix = self.new_variable();
        let holder = |name: &Name| -> Text { format!("{prefix}.{}", name.text).into() };
        let mut tests = Vec::new();
        let mut shared: Option<Vec<Name>> = None;
        for choice in choices {
            let mut own = Demands::default();
            self.demand(choice, place, &mut own);
            let mut names: Vec<Name> = own.captures.iter().map(|(name, _)| name.clone()).collect();
            names.sort_by(|a, b| a.text.cmp(&b.text));
            let first = shared.get_or_insert_with(|| names.clone());
            if !first.iter().map(|name| &name.text).eq(names.iter().map(|name| &name.text)) {
                self.builder.reject(span, "each alternative must bind the same names");
            }
            tests.push(self.all(span, self.with_bindings(span, own, |name| Name { text: holder(&name), ..name })));
        }
        demands.tests.push(self.node(span, ExprKind::Or(tests)));
        for name in shared.unwrap_or_default() {
            let place = Place { variable: holder(&name), item: None };
            demands.captures.push((name, place));
        }
    }
}
