//! Where a kernel's parameters lie in its parameter buffer, as ptxas records it in the cubin.

use super::extent::{Extent, align_up};
use crate::Parameter;
use crate::modifier::TypeClass;

/// Where one parameter of a kernel lies in the buffer that a launch passes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ParameterLayout<'m> {
    /// Its declaration.
    pub parameter: &'m Parameter,
    /// From the start of the buffer, in bytes.
    pub offset: u64,
    /// In bytes. A texture, sampler or surface has 0, since the driver binds it and it is not in the buffer.
    pub size: u64,
    /// The alignment of the parameter itself. That after `.ptr` describes what it points to.
    pub align: u32,
}

/// The parameters in order, when the buffer starts at `base` in the constant bank.
fn lay_out(parameters: &[Parameter], base: u64) -> impl Iterator<Item = ParameterLayout<'_>> {
    parameters.iter().scan(base, move |end, parameter| {
        let extent = Extent::of_parameter(parameter);
        let (size, align) = if extent.ty.class() == TypeClass::Opaque { (0, 4) } else { (extent.size(), extent.align) };
        let start = align_up(*end, align);
        *end = start.saturating_add(size);
        Some(ParameterLayout { parameter, offset: start - base, size, align })
    })
}

/// The size of the buffer, but for the padding that depends on the architecture.
pub(crate) fn parameter_bytes(parameters: &[Parameter]) -> u64 {
    lay_out(parameters, 0).last().map_or(0, |last| last.offset.saturating_add(last.size))
}

/// For some architectures ptxas aligns a parameter within the constant bank, and not within the buffer.
/// That shows for alignments beyond 16.
pub(super) fn parameters(parameters: &[Parameter], sm: u32) -> Vec<ParameterLayout<'_>> {
    let base = match sm {
        70..=89 if parameter_bytes(parameters) > 4352 => 0x1A80,
        70..=89 => 0x160,
        90..=99 => 0x210,
        _ => 0,
    };
    lay_out(parameters, base).collect()
}
