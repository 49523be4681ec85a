//! Writes Cranelift's instructions. Its methods take `&self`, so that one can be the operand of another.

use std::cell::{Cell, RefCell};

use cranelift_codegen::cursor::{Cursor, FuncCursor};
pub use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
pub use cranelift_codegen::ir::types::{F32, F64, I8, I16, I32, I64};
use cranelift_codegen::ir::{
    self, AbiParam, BlockArg, InstBuilder, InstructionData, MemFlagsData, Opcode, SigRef, Signature,
};
pub use cranelift_codegen::ir::{Block, Type as Width, Value as V};
use cranelift_codegen::isa::CallConv;

pub struct Asm {
    function: RefCell<ir::Function>,
    block: Cell<Block>,
    convention: CallConv,
    signatures: RefCell<Vec<(Signature, SigRef)>>,
    /// The function itself, once it has called itself.
    own: Cell<Option<ir::FuncRef>>,
}

macro_rules! instructions {
    ($($($name:ident)+ : $parameters:tt;)*) => {$($(instructions!(@one $name $parameters);)+)*};
    (@one $name:ident ($($parameter:ident: $type:ty),*)) => {
        pub fn $name(&self, $($parameter: $type),*) -> V {
            self.at(|cursor| cursor.ins().$name($($parameter),*))
        }
    };
}

fn arguments(values: &[V]) -> Vec<BlockArg> {
    values.iter().map(|&value| value.into()).collect()
}

impl Asm {
    /// A function of words, and its parameters. It calls others by the `convention` of the system.
    pub fn new<const N: usize>(own: CallConv, returns_word: bool, convention: CallConv) -> (Self, [V; N]) {
        let words = |count| vec![AbiParam::new(I64); count];
        let signature = Signature { params: words(N), returns: words(returns_word.into()), call_conv: own };
        let mut function = ir::Function::with_name_signature(ir::UserFuncName::default(), signature);
        let entry = function.dfg.make_block();
        function.layout.append_block(entry);
        let parameters = [(); N].map(|()| function.dfg.append_block_param(entry, I64));
        (
            Self {
                function: function.into(),
                block: entry.into(),
                convention,
                signatures: RefCell::default(),
                own: Cell::new(None),
            },
            parameters,
        )
    }

    pub fn finish(self) -> ir::Function {
        self.function.into_inner()
    }

    fn at<R>(&self, write: impl FnOnce(&mut FuncCursor) -> R) -> R {
        write(&mut FuncCursor::new(&mut self.function.borrow_mut()).at_bottom(self.block.get()))
    }

    pub fn size(&self) -> usize {
        self.function.borrow().dfg.num_insts()
    }

    instructions! {
        iadd isub imul udiv band bor bxor ishl sshr ushr smin smax fadd fsub fmul fdiv: (x: V, y: V);
        ineg iabs bnot fneg fabs sqrt floor ceil nearest: (x: V);
        sextend uextend ireduce fpromote fdemote fcvt_from_sint fcvt_from_uint fcvt_to_sint_sat: (to: Width, x: V);
        icmp: (condition: IntCC, x: V, y: V);
        fcmp: (condition: FloatCC, x: V, y: V);
        select: (condition: V, then: V, otherwise: V);
        iconst: (width: Width, number: i64);
        f64const: (number: f64);
        f32const: (number: f32);
        get_stack_pointer: (width: Width);
    }

    pub fn int(&self, number: i64) -> V {
        self.iconst(I64, number)
    }

    pub fn word(&self, word: u64) -> V {
        self.int(word as i64)
    }

    pub fn size_of(&self, size: usize) -> V {
        self.int(size as i64)
    }

    pub fn address<T>(&self, of: *const T) -> V {
        self.size_of(of.expose_provenance())
    }

    pub fn flag(&self, holds: bool) -> V {
        self.iconst(I8, holds.into())
    }

    pub fn not(&self, flag: V) -> V {
        self.icmp(IntCC::Equal, flag, self.flag(false))
    }

    pub fn plus(&self, x: V, number: i64) -> V {
        if number == 0 { x } else { self.iadd(x, self.int(number)) }
    }

    pub fn test(&self, condition: IntCC, x: V, number: i64) -> V {
        self.icmp(condition, x, self.iconst(self.width(x), number))
    }

    pub fn is(&self, x: V, word: u64) -> V {
        self.test(IntCC::Equal, x, word as i64)
    }

    /// A sum, a difference or a product of signed words, and whether it overflowed.
    pub fn overflowing(&self, opcode: Opcode, x: V, y: V) -> (V, V) {
        self.at(|cursor| match opcode {
            Opcode::Iadd => cursor.ins().sadd_overflow(x, y),
            Opcode::Isub => cursor.ins().ssub_overflow(x, y),
            _ => cursor.ins().smul_overflow(x, y),
        })
    }

    pub fn bitcast(&self, to: Width, x: V) -> V {
        self.at(|cursor| cursor.ins().bitcast(to, MemFlagsData::new(), x))
    }

    pub fn width(&self, value: V) -> Width {
        self.function.borrow().dfg.value_type(value)
    }

    fn definition(&self, value: V) -> Option<InstructionData> {
        let dfg = &self.function.borrow().dfg;
        dfg.value_def(value).inst().map(|instruction| dfg.insts[instruction])
    }

    pub fn known_int(&self, value: V) -> Option<i64> {
        match self.definition(value)? {
            InstructionData::UnaryImm { opcode: Opcode::Iconst, imm } => Some(imm.bits()),
            _ => None,
        }
    }

    pub fn known_float(&self, value: V) -> Option<f64> {
        match self.definition(value)? {
            InstructionData::UnaryIeee64 { imm, .. } => Some(f64::from_bits(imm.bits())),
            _ => None,
        }
    }

    pub fn load(&self, width: Width, address: V, offset: usize) -> V {
        self.at(|cursor| cursor.ins().load(width, MemFlagsData::trusted(), address, offset as i32))
    }

    pub fn load_word(&self, address: V, offset: usize) -> V {
        self.load(I64, address, offset)
    }

    pub fn store(&self, value: V, address: V, offset: usize) {
        self.at(|cursor| cursor.ins().store(MemFlagsData::trusted(), value, address, offset as i32));
    }

    fn signature(&self, arguments: &[V], result: Option<Width>, call_conv: CallConv) -> SigRef {
        let signature = Signature {
            params: arguments.iter().map(|&argument| AbiParam::new(self.width(argument))).collect(),
            returns: result.into_iter().map(AbiParam::new).collect(),
            call_conv,
        };
        let mut known = self.signatures.borrow_mut();
        if let Some((_, reference)) = known.iter().find(|(known, _)| *known == signature) {
            return *reference;
        }
        let reference = self.function.borrow_mut().import_signature(signature.clone());
        known.push((signature, reference));
        reference
    }

    fn call_with(&self, helper: *const (), arguments: &[V], result: Option<Width>) -> ir::Inst {
        let (signature, callee) = (self.signature(arguments, result, self.convention), self.address(helper));
        self.at(|cursor| cursor.ins().call_indirect(signature, callee, arguments))
    }

    /// Calls an `extern "C"` function that gives nothing.
    pub fn perform(&self, helper: *const (), arguments: &[V]) {
        self.call_with(helper, arguments, None);
    }

    pub fn call(&self, result: Width, helper: *const (), arguments: &[V]) -> V {
        let call = self.call_with(helper, arguments, Some(result));
        self.function.borrow().dfg.first_result(call)
    }

    /// Calls a function at an address that is not known yet, and that gives nothing.
    pub fn perform_at(&self, convention: Option<CallConv>, callee: V, arguments: &[V]) {
        let signature = self.signature(arguments, None, convention.unwrap_or(self.convention));
        self.at(|cursor| cursor.ins().call_indirect(signature, callee, arguments));
    }

    /// The code has a relocation for each such call.
    pub fn call_itself(&self, arguments: [V; 3]) -> V {
        let signature = self.signature(&arguments, Some(I64), self.convention);
        self.at(|cursor| {
            let own = self.own.get().unwrap_or_else(|| {
                let name =
                    ir::ExternalName::user(cursor.func.declare_imported_user_function(ir::UserExternalName::new(0, 0)));
                cursor.func.import_function(ir::ExtFuncData { name, signature, colocated: true, patchable: false })
            });
            self.own.set(Some(own));
            let call = cursor.ins().call(own, &arguments);
            cursor.func.dfg.first_result(call)
        })
    }

    /// It is cold if the current one is.
    pub fn new_block(&self) -> Block {
        let is_cold = self.function.borrow().layout.is_cold(self.current());
        self.block_that(is_cold)
    }

    /// One that is laid out of the way.
    pub fn cold_block(&self) -> Block {
        self.block_that(true)
    }

    fn block_that(&self, is_cold: bool) -> Block {
        let mut function = self.function.borrow_mut();
        let block = function.dfg.make_block();
        function.layout.append_block(block);
        if is_cold {
            function.layout.set_cold(block);
        }
        block
    }

    pub fn parameter(&self, block: Block, width: Width) -> V {
        self.function.borrow_mut().dfg.append_block_param(block, width)
    }

    pub fn current(&self) -> Block {
        self.block.get()
    }

    pub fn switch_to(&self, block: Block) {
        self.block.set(block);
    }

    pub fn jump(&self, to: Block, values: &[V]) {
        self.at(|cursor| cursor.ins().jump(to, &arguments(values)));
    }

    pub fn branch(&self, condition: V, then: (Block, &[V]), otherwise: (Block, &[V])) {
        self.at(|cursor| {
            cursor.ins().brif(condition, then.0, &arguments(then.1), otherwise.0, &arguments(otherwise.1))
        });
    }

    /// Has `write` write what runs only if the condition holds.
    pub fn when(&self, condition: V, block: Block, write: impl FnOnce()) {
        let after = self.new_block();
        self.branch(condition, (block, &[]), (after, &[]));
        self.switch_to(block);
        write();
        self.jump(after, &[]);
        self.switch_to(after);
    }

    pub fn give(&self, values: &[V]) {
        self.at(|cursor| cursor.ins().return_(values));
    }
}
