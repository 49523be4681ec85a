//! Has Cranelift turn a function into machine code for this processor.

use cranelift_codegen::binemit::Reloc;
use cranelift_codegen::control::ControlPlane;
use cranelift_codegen::isa::{CallConv, OwnedTargetIsa, TargetIsa};
use cranelift_codegen::settings::{self, Configurable};
use cranelift_codegen::{Context, ir};

use super::asm::Asm;
use crate::jit::native::{Exit, Tables, Version};
use crate::jit::trial::Trial;
use crate::jit::{Refusal, charge_if_ample};
use crate::platform::code::MachineCode;
use crate::platform::memory::system_has_room;
use crate::runtime::anatomy::Anatomy;

/// Cranelift aborts if it cannot allocate. The largest function needs less than this.
const WORKING_MEMORY: usize = 128 << 20;
const PAGE: usize = 4096;

pub struct Backend {
    isa: OwnedTargetIsa,
    pub(super) anatomy: Anatomy,
    /// Calls its first argument on its second, and keeps every register as it was.
    pub(super) preserving: MachineCode,
}

fn host() -> Option<OwnedTargetIsa> {
    let mut flags = settings::builder();
    let verifies = if cfg!(debug_assertions) { "true" } else { "false" };
    let chosen = [
        ("opt_level", "speed"),
        ("enable_verifier", verifies),
        ("unwind_info", "false"),
        ("preserve_frame_pointers", "true"),
        ("enable_probestack", "true"),
        ("probestack_strategy", "inline"),
    ];
    chosen.into_iter().try_for_each(|(name, value)| flags.set(name, value)).ok()?;
    cranelift_native::builder().ok()?.finish(settings::Flags::new(flags)).ok()
}

fn assemble(isa: &dyn TargetIsa, function: ir::Function) -> Result<Vec<u8>, Refusal> {
    let mut context = Context::for_function(function);
    let compiled = context.compile(isa, &mut ControlPlane::default());
    debug_assert!(compiled.is_ok(), "{:?}", compiled.as_ref().err());
    let compiled = compiled.map_err(|_| Refusal::Unsupported)?;
    let mut bytes = compiled.code_buffer().to_vec();
    for relocation in compiled.buffer.relocs() {
        // Any other is a call of the C library, in place of an instruction that the processor lacks.
        let is_own_call = relocation.kind == Reloc::X86CallPCRel4
            && matches!(
                relocation.target,
                cranelift_codegen::FinalizedRelocTarget::ExternalName(ir::ExternalName::User(_))
            );
        if !is_own_call {
            return Err(Refusal::Unsupported);
        }
        let distance = (relocation.addend - i64::from(relocation.offset)) as i32;
        bytes[relocation.offset as usize..][..size_of::<i32>()].copy_from_slice(&distance.to_le_bytes());
    }
    Ok(bytes)
}

fn executable(bytes: &[u8]) -> Result<MachineCode, Refusal> {
    MachineCode::new(bytes).map_err(|error| match error.kind() {
        std::io::ErrorKind::OutOfMemory => Refusal::NoMemory,
        _ => Refusal::NoExecutableMemory,
    })
}

impl Backend {
    pub(super) fn of(Trial { vm, jit, .. }: Trial<'_>) -> Result<&Self, Refusal> {
        if !system_has_room(WORKING_MEMORY) {
            return Err(Refusal::NoMemory);
        }
        let make = || {
            let (isa, anatomy) = host().zip(vm.budget.exempt(|| Anatomy::measure(vm))).ok_or(Refusal::Unsupported)?;
            let (asm, [helper, argument]) = Asm::new(CallConv::PreserveAll, false, isa.default_call_conv());
            asm.perform_at(None, helper, &[argument]);
            asm.give(&[]);
            Ok(Self { preserving: executable(&assemble(&*isa, asm.finish())?)?, isa, anatomy })
        };
        jit.backend.get_or_init(make).as_ref().map_err(|&refusal| refusal)
    }

    pub(super) fn convention(&self) -> CallConv {
        self.isa.default_call_conv()
    }

    pub(super) fn finish(&self, trial: Trial, function: ir::Function, tables: Tables) -> Result<Version, Refusal> {
        let bytes = assemble(&*self.isa, function)?;
        let bytes_of = |exit: &Exit| size_of::<Exit>() + size_of_val(&exit.recipe.0[..]) + size_of_val(&exit.calls[..]);
        let held = bytes.len().next_multiple_of(PAGE) + tables.exits.iter().map(bytes_of).sum::<usize>();
        let charge = charge_if_ample(trial.vm, held)?;
        let code = executable(&bytes)?;
        Ok(Version { code, tables, compiled_at: trial.kernel.clock.get(), _charge: charge })
    }
}
