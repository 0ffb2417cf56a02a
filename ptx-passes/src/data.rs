//! The initial bytes of variables, for loaders, simulators and translators.
//!
//! [`Symbol::size`] and [`Symbol::align`] give the room that a variable takes, and
//! [`Resolution::shared_offsets`] the places of shared variables.
//!
//! ```
//! let text = ".version 8.0 .target sm_80 .const .u16 a[1000000] = {1, 2}; .global .u64 p = generic(a)+2;";
//! let module = ptx_instructions::parse(text)?;
//! let resolution = module.resolve();
//! let images = ptx_passes::data::images(&resolution)?;
//! assert_eq!((images[0].size, &images[0].bytes[..]), (2_000_000, &[1, 0, 2, 0][..]));
//! let pointer = &images[1].relocations[0];
//! assert_eq!((pointer.target, pointer.addend, pointer.generic), (images[0].variable, 2, true));
//! # Ok::<(), ptx_instructions::Diagnostic>(())
//! ```

use ptx_core::tree::{SymbolAddress, Value};
use ptx_core::{
    Code, Diagnostic, Expr, Initializer, InstructionSet, Names, Resolution, Space, Spanned,
    Statement, Symbol, Type, Version,
};

/// One variable as it lies in memory when the module is loaded.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Image<'r> {
    /// The variable. It gives the state space and the linkage. A range such as `a<4>` stands for each member.
    pub variable: Symbol<'r>,
    /// Its size in bytes: 0 for an array without one.
    pub size: u64,
    /// Its alignment in bytes.
    pub align: u32,
    /// Its first bytes, as far as the initialiser goes. The rest are zero, and so are those of a relocation.
    pub bytes: Vec<u8>,
    /// The addresses that the loader writes into those bytes, by their offsets.
    pub relocations: Vec<Relocation<'r>>,
}

/// A place for the address of a variable or a function, or for one byte of that.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Relocation<'r> {
    /// From the start of the variable.
    pub offset: u64,
    /// How many bytes to write there, the lowest first.
    pub width: u32,
    /// Whose address it is.
    pub target: Symbol<'r>,
    /// What is added to the address.
    pub addend: i64,
    /// Whether it is the generic address, and not that within the target's state space.
    pub generic: bool,
    /// For a mask, the byte of the sum that is wanted: 0 for `0xFF`, 1 for `0xFF00`.
    pub byte: Option<u32>,
}

/// The image of every `.global` and `.const` variable: those of module scope, and then those in bodies.
///
/// As in ptxas, the values of an initialiser lie one after another: in `a[2][2] = {{1}, {2}}` the 2 is `a[0][1]`.
/// The fields of a texture, a sampler or a surface are not bytes, and are left out.
///
/// # Errors
/// An initialiser names something that is not declared, or has more values than its variable holds.
pub fn images<'r, I: InstructionSet>(
    resolution: &'r Resolution<'_, I>,
) -> Result<Vec<Image<'r>>, Diagnostic> {
    let module = resolution.module();
    let outer = module.variables().map(|(_, variable)| (variable, resolution.module_scope()));
    let statements = module.functions().flat_map(|function| resolution.statements(function));
    let inner = statements.flat_map(|(statement, names)| {
        let variables = match statement {
            Statement::Variables(declaration) => &declaration.variables[..],
            _ => &[],
        };
        variables.iter().map(move |variable| (variable, names))
    });
    // Of an `.extern` declaration and its definition, the symbol has the definition.
    let mut images = Vec::new();
    for (variable, names) in outer.chain(inner) {
        if let Some(symbol) = names.declared(variable)
            && matches!(symbol.space(), Some(Space::Global | Space::Const))
            && symbol.variable().is_some_and(|(_, own)| std::ptr::eq(own, variable))
        {
            images.push(Image::new(symbol, variable.initializer.as_deref(), names)?);
        }
    }
    if module.version() < Some(Version::EXPLICIT_GENERIC) {
        for relocation in images.iter_mut().flat_map(|image| &mut image.relocations) {
            relocation.generic |= relocation.target.space() == Some(Space::Global);
        }
    }
    Ok(images)
}

impl<'r> Image<'r> {
    fn new(
        variable: Symbol<'r>,
        initializer: Option<&Initializer>,
        names: Names<'r>,
    ) -> Result<Self, Diagnostic> {
        let (size, align) = (variable.size().unwrap_or(0), variable.align().unwrap_or(1));
        let mut image = Self { variable, size, align, bytes: Vec::new(), relocations: Vec::new() };
        if let Some((initializer, storage)) = initializer.zip(variable.storage()) {
            image.push(initializer, storage.ty.like(), names)?;
            if image.bytes.len() as u64 > size {
                let message = format!("{variable} has more initial values than it holds");
                return Err(fault(initializer, message));
            }
        }
        Ok(image)
    }

    fn push(
        &mut self,
        initializer: &Initializer,
        ty: Type,
        names: Names<'r>,
    ) -> Result<(), Diagnostic> {
        let bits = match initializer {
            Initializer::List(list) => {
                return list.elements.iter().try_for_each(|each| self.push(&each, ty, names));
            }
            Initializer::Constant(constant) => bits(constant, ty)?,
            Initializer::Address(address) => self.relocate(address, None, ty, names)?,
            Initializer::Masked(masked) => {
                let byte = masked.mask.magnitude().trailing_zeros() / 8;
                match &masked.value {
                    Initializer::Address(address) => {
                        self.relocate(address, Some(byte), ty, names)?
                    }
                    Initializer::Constant(constant) => {
                        bits(constant, Type::B64)? >> (8 * byte) & 0xFF
                    }
                    other => return Err(fault(other, "a mask takes an address or a constant")),
                }
            }
            _ => return Ok(()),
        };
        self.bytes.extend(bits.to_le_bytes().into_iter().take(ty.bits().div_ceil(8) as usize));
        Ok(())
    }

    /// Notes the address, and gives the bits that stand in for it.
    fn relocate(
        &mut self,
        address: &SymbolAddress,
        byte: Option<u32>,
        ty: Type,
        names: Names<'r>,
    ) -> Result<u128, Diagnostic> {
        let undeclared = || fault(address, format!("undeclared name {}", address.name));
        let target = names.lookup(&address.name).ok_or_else(undeclared)?;
        let addend =
            address.offset.as_ref().map_or(Ok(0), |offset| bits(offset, Type::B64))? as i64;
        let width = if byte.is_some() { 1 } else { ty.bits().div_ceil(8) };
        let (offset, generic) = (self.bytes.len() as u64, address.generic);
        self.relocations.push(Relocation { offset, width, target, addend, generic, byte });
        Ok(0)
    }
}

/// In an initialiser, unlike in an instruction, ptxas also rounds a float for `.b32`.
fn bits(constant: &Expr, ty: Type) -> Result<u128, Diagnostic> {
    let rounds = matches!((constant.evaluate()?, ty), (Value::Float(_), Type::B32));
    Ok(constant.to_bits(if rounds { Type::F32 } else { ty }).unwrap_or(0))
}

fn fault(node: &impl Spanned, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(Code::BadInitializer, node.span(), message)
}
