//! Comparisons, `is` and `in`, and expressions of which only the truth is wanted.

use super::operator::{Operand, Pair, apply_to_integer, in_line, lending, pair_node, specialized};
use super::{Compiler, Locate, node};
use crate::ops::{self, arithmetic};
use crate::runtime::{Node, Result, Site, Value, Vm};
use crate::syntax::Span;
use crate::syntax::ast::{Expr, ExprKind};
use crate::syntax::operator::{Comparison, Relation};

impl Compiler<'_> {
    /// A chain of comparisons. Its value is that of the first false one, or of the last.
    pub(super) fn comparisons(&self, first: &Expr, rest: &[(Relation, Expr)], span: Span) -> Result<Node<Value>> {
        let first = self.operand(first)?;
        let site = self.site(span);
        let rest = self.links(rest)?;
        node(move |frame| {
            let vm = frame.vm;
            let mut left = first.eval(frame)?;
            let mut result = Value::True;
            for (relation, right) in &rest {
                if !ops::truth(vm, &result).at(vm, &site)? {
                    break;
                }
                let right = right.eval(frame)?;
                result.set(relate(vm, *relation, &left, &right).at(vm, &site)?);
                left.set(right);
            }
            left.release();
            Ok(result)
        })
    }

    fn links(&self, links: &[(Relation, Expr)]) -> Result<Box<[(Relation, Operand)]>> {
        links.iter().map(|(relation, right)| Ok((*relation, self.operand(right)?))).collect()
    }

    pub(super) fn condition(&self, expr: &Expr) -> Result<Node<bool>> {
        let site = self.site(expr.span);
        match &expr.kind {
            ExprKind::Not(operand) => {
                let operand = self.condition(operand)?;
                node(move |frame| Ok(!operand(frame)?))
            }
            ExprKind::And(parts) if let [first, second] = &parts[..] => {
                let first = self.condition(first)?;
                let second = self.condition(second)?;
                node(move |frame| if first(frame)? { second(frame) } else { Ok(false) })
            }
            ExprKind::And(parts) | ExprKind::Or(parts) => {
                // One true part decides an `or`, and one false part an `and`.
                let decisive = matches!(expr.kind, ExprKind::Or(_));
                let parts = parts.iter().map(|part| self.condition(part)).collect::<Result<Box<[_]>>>()?;
                node(move |frame| {
                    for part in &parts {
                        if part(frame)? == decisive {
                            return Ok(decisive);
                        }
                    }
                    Ok(!decisive)
                })
            }
            ExprKind::Compare(left, rest) if let [(relation, right)] = &rest[..] => {
                one_relation(*relation, Pair { left: self.operand(left)?, right: self.operand(right)? }, site)
            }
            ExprKind::Compare(first, rest) => {
                let first = self.operand(first)?;
                let rest = self.links(rest)?;
                node(move |frame| {
                    let mut left = first.eval(frame)?;
                    let mut holds = true;
                    for (relation, right) in &rest {
                        let right = right.eval(frame)?;
                        holds = is_related(frame.vm, *relation, &left, &right).at(frame.vm, &site)?;
                        left.set(right);
                        if !holds {
                            break;
                        }
                    }
                    left.release();
                    Ok(holds)
                })
            }
            _ => {
                let operand = self.operand(expr)?;
                lending(
                    operand,
                    #[inline(always)]
                    move |vm, value| ops::truth(vm, value).at(vm, &site),
                )
            }
        }
    }
}

fn one_relation(relation: Relation, pair: Pair, site: Site) -> Result<Node<bool>> {
    match relation {
        Relation::Compare(op) => {
            specialized!(op: Comparison { Equal NotEqual Less LessEqual Greater GreaterEqual } => {
                let quick = in_line(
                    #[inline(always)]
                    |a, b| arithmetic::quick_compare(OP, a, b),
                );
                let slow = move |vm: &Vm, a: &Value, b: &Value| ops::holds_for_others(vm, OP, a, b).at(vm, &site);
                match pair {
                    Pair { left, right: Operand::Constant(Value::Int(right)) } => {
                        node(move |frame| apply_to_integer((&left, right), frame, quick, |vm, a, b| slow(vm, &a, &b)))
                    }
                    _ => pair_node!(pair.lend(quick, &slow)),
                }
            })
        }
        Relation::Is | Relation::IsNot => {
            let wanted = relation == Relation::Is;
            pair_node!(pair.lend(|_, _| None, |_, a, b| Ok(a.is(b) == wanted)))
        }
        Relation::In | Relation::NotIn => {
            let wanted = relation == Relation::In;
            pair_node!(pair.lend(|_, _| None, |vm, a, b| Ok(ops::contains(vm, b, a).at(vm, &site)? == wanted)))
        }
    }
}

/// One link of a chain of comparisons.
#[inline]
pub fn relate(vm: &Vm, relation: Relation, a: &Value, b: &Value) -> Result<Value> {
    match relation {
        Relation::Compare(op) => ops::compare(vm, op, a, b),
        _ => is_related(vm, relation, a, b).map(Value::from),
    }
}

/// The truth of [`relate`].
#[inline(always)]
pub(super) fn is_related(vm: &Vm, relation: Relation, a: &Value, b: &Value) -> Result<bool> {
    Ok(match relation {
        Relation::Compare(op) => ops::holds(vm, op, a, b)?,
        Relation::Is => a.is(b),
        Relation::IsNot => !a.is(b),
        Relation::In => ops::contains(vm, b, a)?,
        Relation::NotIn => !ops::contains(vm, b, a)?,
    })
}
