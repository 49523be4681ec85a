//! Attributes and methods.

use std::rc::Rc;

use super::asm::{IntCC, V};
use super::boxes::{VALUE, Words};
use super::state::{Lender, Number, Object, Pointer, Val};
use super::{Emitter, Task, homes};
use crate::array::DType;
use crate::jit::native::helpers;
use crate::jit::profile::{Meaning, subject};
use crate::jit::types::{Stamped, Type};
use crate::runtime::Function;
use crate::runtime::anatomy::{Anatomy, handle, tag};

impl Emitter<'_> {
    /// Checks that a class, by its address, is as it was.
    pub(super) fn check_stamp(&mut self, class: V, stamp: u64) {
        if !self.state.stamps.contains(&(class, stamp)) {
            self.check_is(self.asm.load_word(class, Anatomy::CLASS_STAMP), stamp);
            self.state.stamps.push((class, stamp));
        }
    }

    pub(super) fn check_class(&mut self, instance: Pointer, class: Stamped) -> Option<()> {
        let (asm, address) = (self.asm, Some(instance.address).filter(|_| instance.tag == tag::INSTANCE)?);
        if !self.state.stamps.contains(&(address, class.stamp)) {
            let own = self.load_words((address, Anatomy::INSTANCE_CLASS));
            self.check_is(own.tag, class.is_script.into());
            self.check_is(
                if class.is_script { asm.load_word(own.payload, Anatomy::CLASS_STAMP) } else { own.payload },
                class.stamp,
            );
            self.state.stamps.push((address, class.stamp));
        }
        Some(())
    }

    /// An operand, after a check that it is an instance of the class that it has been.
    pub(super) fn instance(&mut self, task: Task, place: usize) -> Option<Val> {
        let Type::Instance(expected) = task.seen.arg(place) else { return None };
        let val = self.operand(task, place)?;
        self.is_instance_of(val, expected).map(|()| val)
    }

    fn is_instance_of(&mut self, val: Val, expected: Stamped) -> Option<()> {
        match (val, self.state.object(val)) {
            (Val::Pointer(instance), _) => self.check_class(instance, expected),
            (_, Some(&Object::Instance { class, .. })) if expected.is_script => {
                self.check_stamp(class.address, expected.stamp);
                Some(())
            }
            _ => None,
        }
    }

    /// The truth of what is `None`, or an instance of a class whose instances are all true.
    pub(super) fn is_present(&mut self, task: Task, place: usize, class: Stamped) -> Option<V> {
        let asm = self.asm;
        let known = self.operand(task, place)?;
        if known != Val::Unknown {
            return self.is_instance_of(known, class).map(|()| asm.flag(true));
        }
        let Words { tag, payload } = self.lent_words(task, place)?;
        let is_present = asm.is(tag, tag::INSTANCE);
        self.check(asm.bor(is_present, asm.is(tag, tag::NONE)));
        let instance = Pointer { tag: tag::INSTANCE, address: payload, kind: Type::Any, lender: Lender::Container };
        let stamps = self.state.stamps.clone();
        asm.when(is_present, asm.new_block(), || _ = self.check_class(instance, class));
        self.state.stamps = stamps;
        Some(is_present)
    }

    /// Where an instance keeps a field, after a check that it has room for it.
    fn field_address(&mut self, instance: V, place: usize) -> (V, usize) {
        let Some(later) = place.checked_sub(Anatomy::FIRST_FIELDS) else {
            return (instance, Anatomy::INSTANCE_FIRST_FIELDS + place * VALUE);
        };
        let fields = Anatomy::instance_later_fields();
        self.check_that(
            IntCC::UnsignedGreaterThan,
            self.asm.load_word(instance, fields + self.anatomy.slice_len),
            later as i64,
        );
        (self.asm.load_word(instance, fields + self.anatomy.slice_items), later * VALUE)
    }

    /// A module's variable, after a check that the operand is that module.
    fn module_variable(&mut self, task: Task) -> Option<()> {
        let Meaning::Variable { variable, .. } = &task.seen.meaning else { return None };
        self.pointer(task, 0, tag::MODULE).filter(|module| module.kind == task.seen.arg(0))?;
        self.duplicate(homes::of_global(variable), self.out(task), task.seen.result(0))
    }

    pub(super) fn attribute(&mut self, task: Task, name: &str) -> Option<()> {
        let out = self.out(task);
        match (task.seen.arg(0), &task.seen.meaning) {
            (Type::Module(_), _) => self.module_variable(task)?,
            (Type::Array(_), _) => self.array_attribute(task, name).map(|val| self.put(out, val))?,
            (owner, _) if owner.is_number() && matches!(name, "real" | "imag") => {
                let z = self.number(task, 0).filter(|z| matches!(z.dtype, DType::I64 | DType::F64 | DType::C128))?;
                let zero = || if z.dtype == DType::I64 { self.asm.int(0) } else { self.asm.f64const(0.0) };
                let [re, im] = [z.re, z.im.unwrap_or_else(zero)];
                self.put(
                    out,
                    Val::Number(Number {
                        dtype: z.dtype.real(),
                        re: if name == "real" { re } else { im },
                        im: None,
                        ..z
                    }),
                );
            }
            (_, &Meaning::Field(place)) => match self.instance(task, 0)? {
                Val::Pointer(instance) => {
                    let address = self.field_address(instance.address, place);
                    self.fetch(out, address, task.seen.result(0));
                }
                unmade => {
                    let Object::Instance { fields, .. } = self.state.object(unmade)? else { return None };
                    self.put(out, *fields.get(place)?);
                }
            },
            _ => return None,
        }
        self.spend(task);
        Some(())
    }

    pub(super) fn set_attribute(&mut self, task: Task) -> Option<()> {
        let (&Meaning::Field(place), owner) = (&task.seen.meaning, subject(&task.instruction.op)) else { return None };
        let (instance, value) = (self.instance(task, owner)?, self.operand(task, 0)?);
        // Holding no instance that is unmade, it can be in no cycle of such.
        let is_simple =
            value != Val::Unknown && self.state.object(value).is_none_or(|object| matches!(object, Object::Small(_)));
        if let (Val::Object(id), true) = (instance, is_simple)
            && let Some(Object::Instance { fields, .. }) = self.state.objects.get_mut(&id)
            && place <= fields.len()
        {
            fields.splice(place..fields.len().min(place + 1), [value]);
        } else {
            let instance = self.pointer(task, owner, tag::INSTANCE)?.address;
            let store = |this: &mut Self, value: Words| {
                this.change(helpers::set_field as _, &[instance, this.asm.size_of(place), value.tag, value.payload])
            };
            self.replace(task, tag::NONE, |this| this.field_address(instance, place), store)?;
        }
        self.spend(task);
        Some(())
    }

    /// A function that a class holds, once that has been checked to be as it was.
    pub(super) fn method(&self, function: &Rc<Function>) -> Pointer {
        let kind = Type::Function(handle(Rc::as_ptr(&function.code)));
        Pointer {
            tag: tag::FUNCTION,
            address: self.asm.word(handle(Rc::as_ptr(function))),
            kind,
            lender: Lender::Container,
        }
    }

    pub(super) fn lookup(&mut self, task: Task) -> Option<()> {
        let (owner, receiver) = (task.seen.arg(0), self.home(task.instruction.writes.start));
        let method = match (owner, &task.seen.meaning) {
            (Type::Module(_), _) => {
                self.module_variable(task)?;
                self.put(receiver, Val::Only(Type::Unbound));
                self.spend(task);
                return Some(());
            }
            (Type::Instance(_), Meaning::Method(_) | Meaning::Predefined(_)) => {
                let method = match &task.seen.meaning {
                    Meaning::Method(function) => Val::Pointer(self.method(&function.upgrade()?)),
                    _ => Some(Val::Only(task.seen.result(0)))
                        .filter(|_| matches!(task.seen.result(0), Type::Builtin(_)))?,
                };
                // An attribute in a dict of its own could hide the method.
                if let Val::Pointer(instance) = self.instance(task, 0)? {
                    self.check_that(
                        IntCC::NotEqual,
                        self.asm.load_word(instance.address, Anatomy::INSTANCE_NEXT_PLACE),
                        -1,
                    );
                }
                method
            }
            (Type::Array(_) | Type::Str | Type::List | Type::Dict | Type::Set | Type::Object(_), _)
                if matches!(task.seen.result(0), Type::Builtin(_)) && task.seen.result(1).tag() == owner.tag() =>
            {
                match owner {
                    Type::Array(_) => self.shape(task, 0).map(drop)?,
                    _ => self.pointer(task, 0, owner.tag()?).filter(|pointer| pointer.kind == owner).map(drop)?,
                }
                Val::Only(task.seen.result(0))
            }
            _ => return None,
        };
        self.put(self.out(task), method);
        self.copy(task, 0, receiver)
    }
}
