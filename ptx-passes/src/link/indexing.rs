//! Keeping `x[3]` at its byte when the declaration of `x` that stays has other elements.

use ptx_core::{
    Address, Code, Diagnostic, InstructionSet, Module, Name, Names, Offset, Operand, Spanned,
    Variable, VariableDeclaration,
};
use rustc_hash::FxHashMap;

use super::symbols::Winner;

/// Writes the elements of shared arrays as offsets in bytes, where an index would come to mean another place.
pub(super) fn keep_places<I: InstructionSet>(
    module: &mut Module<I>,
    shared: &FxHashMap<Name, Winner>,
) -> Result<(), Diagnostic> {
    let resolution = module.resolve();
    let is_shared_array = |(declaration, variable): (&VariableDeclaration, &Variable)| {
        declaration.linkage.is_some() && !variable.dimensions.is_empty()
    };
    if !module.variables().any(is_shared_array) {
        return Ok(());
    }
    let mut replacements = Vec::new();
    for (statement, names) in module.functions().flat_map(|each| resolution.statements(each)) {
        if let Some(guarded) = statement.as_instruction() {
            replacements.push(in_bytes(&guarded.instruction, names, shared)?);
        }
    }
    drop(resolution);
    for (guarded, replacement) in module.instructions_mut().zip(replacements) {
        if let Some(instruction) = replacement {
            guarded.instruction = instruction;
        }
    }
    Ok(())
}

/// The instruction with such offsets, if it needs any.
fn in_bytes<I: InstructionSet>(
    instruction: &I,
    names: Names<'_>,
    shared: &FxHashMap<Name, Winner>,
) -> Result<Option<I>, Diagnostic> {
    let element = |operand: &Operand| {
        let Operand::Address(address) = operand else { return None };
        let array = address.array.as_deref()?;
        let symbol = names.lookup(array).filter(|symbol| symbol.linkage().is_some())?;
        let winner = shared.get(symbol.declaration()?)?;
        let stride = names.stride(symbol).filter(|own| Some(*own) != winner.stride)?;
        Some((array.clone(), stride, Address::clone(address)))
    };
    let Some((array, ..)) = instruction.operands().find_map(|operand| element(&operand)) else {
        return Ok(None);
    };
    // `ld` takes `[x+3]`, and `mov` takes `x+3`.
    for has_brackets in [true, false] {
        let mut changed = instruction.clone();
        let replaced = changed.replace_operands(|operand| {
            let (array, stride, mut address) =
                element(operand).filter(|each| each.2.base.is_none())?;
            let index =
                address.offset.take().map_or(Some(0), |each| Operand::from(each).as_integer())?;
            let bytes = index.wrapping_mul(stride.into());
            if !has_brackets {
                return Some(Offset::new(array, bytes).into());
            }
            (address.array, address.base) = (None, Some(array));
            Some(address.with_offset(bytes).into())
        });
        let is_done = changed.operands().all(|operand| element(&operand).is_none());
        if replaced.is_ok() && is_done && changed.validate().is_ok() {
            return Ok(Some(changed));
        }
    }
    let message = format!(
        "this index would count other elements, since another module declares {array} with another type or size"
    );
    Err(Diagnostic::error(Code::Link, array.span(), message)
        .with_help(format!("declare {array} alike in all modules")))
}
