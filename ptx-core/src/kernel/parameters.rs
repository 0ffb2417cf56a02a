//! Where a kernel's parameters lie in its parameter buffer, as ptxas records it in the cubin.

use std::borrow::Cow;

use crate::isa::{Space, TypeClass, Version};
use crate::query::InstructionSet;
use crate::resolve::Resolution;
use crate::tree::{Dimension, Extent, Function, Parameter, Statement, align_up};

/// Where one parameter of a kernel lies in the buffer that a launch passes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct ParameterLayout {
    /// Its declaration. One that stands in the body, as before ISA 1.4, is given as if it stood in the list.
    pub parameter: Parameter,
    /// From the start of the buffer, in bytes.
    pub offset: u64,
    /// In bytes. A texture, sampler or surface has 0, since the driver binds it and it is not in the buffer.
    pub size: u64,
    /// The alignment of the parameter itself. That after `.ptr` describes what it points to.
    pub align: u32,
}

/// The offset, size and alignment of each parameter, when the buffer starts at `base` in the constant bank.
fn lay_out(parameters: &[Parameter], base: u64) -> impl Iterator<Item = (u64, u64, u32)> {
    parameters.iter().scan(base, move |end, parameter| {
        let extent = Extent::of_parameter(parameter);
        let is_opaque = extent.ty.class() == TypeClass::Opaque;
        let (size, align) = if is_opaque { (0, 4) } else { (extent.size(), extent.align) };
        let start = align_up(*end, align);
        *end = start.saturating_add(size);
        Some((start - base, size, align))
    })
}

/// The size of the buffer, but for the padding that depends on the architecture.
pub(crate) fn parameter_bytes(parameters: &[Parameter]) -> u64 {
    lay_out(parameters, 0).last().map_or(0, |(offset, size, _)| offset.saturating_add(size))
}

/// The most that fits in the constant bank's fixed place for parameters.
pub(crate) const SMALL_BUFFER: u64 = 4352;

/// For some architectures ptxas aligns a parameter within the constant bank, and not within the buffer. That shows
/// for alignments beyond 16.
fn base(parameters: &[Parameter], sm: u32) -> u64 {
    match sm {
        70..=89 if parameter_bytes(parameters) <= SMALL_BUFFER => 0x160,
        90..=99 => 0x210,
        _ => 0,
    }
}

/// Whether any of these architectures puts a parameter elsewhere.
pub(super) fn moves_on_any(layouts: &[ParameterLayout], architectures: &[u32]) -> bool {
    if layouts.iter().all(|layout| layout.align <= 16) {
        return false;
    }
    let parameters: Vec<Parameter> = layouts.iter().map(|each| each.parameter.clone()).collect();
    architectures.iter().any(|sm| {
        let offsets = lay_out(&parameters, base(&parameters, *sm)).map(|(offset, _, _)| offset);
        offsets.ne(layouts.iter().map(|layout| layout.offset))
    })
}

pub(super) fn parameters<I: InstructionSet>(
    kernel: &Function<I>,
    resolution: &Resolution<'_, I>,
    sm: u32,
) -> Vec<ParameterLayout> {
    let parameters = declared(kernel, resolution);
    let base = base(&parameters, sm);
    let places = parameters.iter().cloned().zip(lay_out(&parameters, base));
    let layout =
        |(parameter, (offset, size, align))| ParameterLayout { parameter, offset, size, align };
    places.map(layout).collect()
}

fn declared<'m, I: InstructionSet>(
    kernel: &'m Function<I>,
    resolution: &Resolution<'_, I>,
) -> Cow<'m, [Parameter]> {
    if !resolution.module.version().is_some_and(Version::declares_parameters_in_body) {
        return kernel.params().into();
    }
    let declarations = resolution.statements(kernel).filter_map(|(statement, _)| match statement {
        Statement::Variables(declaration) if declaration.storage.space == Space::Param => {
            Some(declaration)
        }
        _ => None,
    });
    let in_body = declarations.flat_map(|declaration| {
        declaration.variables.iter().map(|variable| {
            let lengths =
                variable.dimensions.iter().map(|dimension| dimension.length().unwrap_or(0));
            Parameter {
                storage: declaration.storage.clone(),
                dimension: lengths.reduce(u64::saturating_mul).map(Dimension::Sized),
                span: variable.span,
                ..Parameter::new(declaration.storage.ty.like(), variable.name.clone())
            }
        })
    });
    kernel.params().iter().cloned().chain(in_body).collect()
}
