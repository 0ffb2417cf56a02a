//! Initial values against the shape and the type of their variable.

use crate::check::checker::Checker;
use crate::check::instructions::types::is_integer_or_bits;
use crate::check::names::describe;
use crate::diagnostic::{Code, Diagnostic, Result, clipped, count};
use crate::isa::gate::since;
use crate::isa::{Modifier, Space, Type, TypeClass};
use crate::resolve::{Names, SymbolKind};
use crate::text::{Span, Spanned};
use crate::tree::{
    Dimension, FieldList, FieldValue, Initializer, Name, Storage, SymbolAddress, Value,
};

/// The fields of each opaque type.
fn fields_of(ty: Type) -> Vec<&'static str> {
    const IMAGE: &[&str] =
        &["width", "height", "depth", "channel_data_type", "channel_order", "array_size"];
    const SAMPLING: &[&str] = &["filter_mode", "addr_mode_0", "addr_mode_1", "addr_mode_2"];
    match ty {
        Type::Texref => {
            [IMAGE, SAMPLING, &["normalized_coords", "num_mipmap_levels", "num_samples"]].concat()
        }
        Type::Samplerref => [SAMPLING, &["force_unnormalized_coords"]].concat(),
        _ => [IMAGE, &["memory_layout"]].concat(),
    }
}

const FIELD_VALUES: &[&str] =
    &["nearest", "linear", "wrap", "mirror", "clamp_ogl", "clamp_to_edge", "clamp_to_border"];

fn refuse(span: Span, message: impl Into<String>) -> Result<()> {
    Err(Diagnostic::error(Code::BadInitializer, span, message))
}

impl Checker<'_> {
    pub(crate) fn initializer(
        &self,
        initializer: &Initializer,
        storage: &Storage,
        dimensions: &[Dimension],
        names: Names<'_>,
    ) -> Result<()> {
        if dimensions.is_empty() && storage.vector.is_none() {
            return self.scalar(initializer, storage.ty.like(), names);
        }
        let Initializer::List(list) = initializer else {
            let message = "the initial values of an array or a vector stand in braces";
            return refuse(initializer.span(), message);
        };
        let found = list.elements.len();
        let too = |what: &str, holds: u64| {
            let holds = count(holds as usize, "element");
            refuse(list.span, format!("the {what} holds {holds}, but has {found} here"))
        };
        match (dimensions.first(), storage.vector) {
            (Some(first), _) => match first.length() {
                Some(length @ 1..) if found as u64 > length => return too("array", length),
                _ => {}
            },
            (None, Some(vector)) if found != vector.elements() as usize => {
                return too("vector", vector.elements().into());
            }
            _ => {}
        }
        list.elements.try_each(|element| match dimensions {
            [] => self.scalar(element, storage.ty.like(), names),
            [_, inner @ ..] => self.initializer(element, storage, inner, names),
        })
    }

    fn scalar(&self, initializer: &Initializer, ty: Type, names: Names<'_>) -> Result<()> {
        let mismatch = |what: &str| {
            refuse(initializer.span(), format!("a {} cannot be initialised with {what}", ty.word()))
        };
        if matches!(ty, Type::F16 | Type::F16x2) {
            let message = format!("a {} variable cannot have an initial value", ty.word());
            return refuse(initializer.span(), message);
        }
        let is_opaque = ty.class() == TypeClass::Opaque;
        match initializer {
            Initializer::Fields(list) if is_opaque => self.fields(list, ty),
            Initializer::List(list) if is_opaque && list.elements.is_empty() => Ok(()),
            Initializer::Constant(expr) => match (expr.evaluate()?, ty.class()) {
                (Value::Float(_), TypeClass::Float | TypeClass::Bits) => Ok(()),
                (Value::Float(_), _) => mismatch("a float"),
                _ if is_integer_or_bits(ty) => Ok(()),
                _ => mismatch("an integer"),
            },
            Initializer::Address(address) => {
                self.initial_address(address, names)?;
                match ty {
                    Type::U32 | Type::U64 => Ok(()),
                    _ => mismatch("an address, which needs .u32 or .u64"),
                }
            }
            Initializer::Masked(masked) => {
                self.require(since!(7, 1), "a mask in an initial value", masked.span)?;
                if !(0..8).any(|byte| masked.mask.value() == 0xFF << (8 * byte)) {
                    let message = "a mask selects one byte: 0xFF, 0xFF00 and so on";
                    return refuse(masked.mask.span(), message);
                }
                let holds_byte = matches!(ty, Type::U8 | Type::U32 | Type::U64);
                match &masked.value {
                    Initializer::Address(address) if holds_byte => {
                        self.initial_address(address, names)
                    }
                    Initializer::Address(_) => mismatch("a byte of an address, which needs .u8"),
                    value => {
                        self.require(since!(7, 2), "a mask on a constant", masked.span)?;
                        self.scalar(value, ty, names)
                    }
                }
            }
            Initializer::List(_) => mismatch("a list"),
            Initializer::Fields(_) => mismatch("fields"),
        }
    }

    fn initial_address(&self, address: &SymbolAddress, names: Names<'_>) -> Result<()> {
        let (symbol, span) = (self.symbol(&address.name, names)?, address.name.span());
        if address.generic {
            self.require(since!(3, 1), "generic()", address.span)?;
        }
        let is_bare = !address.generic && address.offset.is_none();
        match (symbol.kind(), symbol.like_space()) {
            (SymbolKind::Function | SymbolKind::Kernel, _) if !is_bare => {
                let rule = "whose address takes neither generic() nor an offset";
                refuse(span, format!("{}, {rule}", describe(symbol)))
            }
            (SymbolKind::Kernel, _) => {
                self.require(since!(3, 1, "sm_35"), "the address of a kernel", span)
            }
            (SymbolKind::Function, _) => {
                self.require(since!(2, 1, "sm_20"), "a function as an initial value", span)
            }
            (_, Some(Space::Global | Space::Const)) => {
                self.require(since!(2, 1), "an address as an initial value", span)
            }
            _ => {
                let rule = "an initial value names a function, a .global or a .const";
                refuse(span, format!("{rule}; {}", describe(symbol)))
            }
        }
    }

    fn fields(&self, list: &FieldList, ty: Type) -> Result<()> {
        let (fields, what) = (fields_of(ty), format!("field of a {}:", ty.word()));
        if list.fields.len() > fields.len() && !self.is_from_the_future() {
            return refuse(list.span, format!("a {} has only {} fields", ty.word(), fields.len()));
        }
        let known = |name: &Name, words: &[&'static str], what: &str| {
            if words.contains(&name.as_str()) || self.is_from_the_future() {
                return Ok(());
            }
            let message = format!("unknown {what} {}", clipped(name));
            let error = Diagnostic::error(Code::BadInitializer, name.span(), message);
            Err(error.suggesting(name, &mut words.iter().copied()))
        };
        list.fields.iter().try_for_each(|field| {
            known(&field.name, &fields, &what)?;
            match &field.value {
                FieldValue::Word(word) => known(word, FIELD_VALUES, "value"),
                FieldValue::Constant(_) => Ok(()),
            }
        })
    }
}
