//! What the attributes and operations of DWARF hold, by their codes. GNU's extensions are among them.

pub(super) const AT_LOW_PC: u64 = 0x11;
const AT_DATA_MEMBER_LOCATION: u64 = 0x38;

/// Whether a block in this attribute is an expression. `None` for a vendor's attribute that is not known.
pub(super) fn block_is_expression(attribute: u64) -> Option<bool> {
    match attribute {
        // `const_value`, `default_value`, `discr_value` and `discr_list` hold data.
        0x1c | 0x1e | 0x16 | 0x3d => Some(false),
        // The rest of the standard's, and GNU's values and targets of a call.
        ..0x2000 | 0x2111..=0x2114 => Some(true),
        _ => None,
    }
}

/// Whether an offset in this attribute leads to a location list. `may_be_constant` is for a form that is also used
/// for plain numbers.
pub(super) fn offset_is_list(attribute: u64, may_be_constant: bool) -> bool {
    match attribute {
        AT_DATA_MEMBER_LOCATION => !may_be_constant,
        // `location`, `string_length`, `return_addr`, `frame_base`, `segment`, `static_link`, `use_location` and
        // `vtable_elem_location`.
        0x02 | 0x19 | 0x2a | 0x40 | 0x46 | 0x48 | 0x4a | 0x4d => true,
        _ => false,
    }
}

/// What follows the code of an operation.
#[derive(Clone, Copy)]
pub(super) enum Argument {
    Bytes(usize),
    Address,
    Leb128,
    /// A LEB128 number whose bytes are the name of a register.
    Register,
    /// Two bytes with a sign, which count from their end to another operation.
    Jump,
    /// The offset of an entry from the start of its unit, in this many bytes.
    InUnit(usize),
    /// The same as a LEB128 number.
    TypeInUnit,
    /// The offset of an entry from the start of the section.
    InSection,
    /// A LEB128 length, and that many bytes of data.
    Data,
    /// The same with a length of one byte.
    ShortData,
    /// A LEB128 length, and an expression of that many bytes.
    Expression,
}

/// Whether the operation's first argument is the name of a register.
pub(super) fn names_register(operation: u8) -> bool {
    matches!(arguments(operation), Some([Argument::Register, ..]))
}

/// `None` for an operation that is not known.
pub(super) fn arguments(operation: u8) -> Option<&'static [Argument]> {
    use Argument::*;
    Some(match operation {
        // `addr`.
        0x03 => &[Address],
        // The constants of fixed size, and `pick`, `deref_size` and `xderef_size`.
        0x08 | 0x09 | 0x15 | 0x94 | 0x95 => &[Bytes(1)],
        0x0a | 0x0b => &[Bytes(2)],
        0x0c | 0x0d => &[Bytes(4)],
        0x0e | 0x0f => &[Bytes(8)],
        // `constu`, `consts`, `plus_uconst`, `breg0` to `breg31`, `fbreg`, `piece`, and `addrx` and `constx`.
        0x10 | 0x11 | 0x23 | 0x70..=0x8f | 0x91 | 0x93 | 0xa1 | 0xa2 | 0xfb | 0xfc => &[Leb128],
        // `bra` and `skip`.
        0x28 | 0x2f => &[Jump],
        // `regx`, `bregx` and `regval_type`.
        0x90 => &[Register],
        0x92 => &[Register, Leb128],
        0xa5 | 0xf5 => &[Register, TypeInUnit],
        // `call2`, `call4` and `parameter_ref`, `call_ref` and `variable_value`.
        0x98 => &[InUnit(2)],
        0x99 | 0xfa => &[InUnit(4)],
        0x9a | 0xfd => &[InSection],
        // `bit_piece`, `implicit_value`, `implicit_pointer` and `entry_value`.
        0x9d => &[Leb128, Leb128],
        0x9e => &[Data],
        0xa0 | 0xf2 => &[InSection, Leb128],
        0xa3 | 0xf3 => &[Expression],
        // `const_type`, `deref_type` and `xderef_type`, `convert` and `reinterpret`.
        0xa4 | 0xf4 => &[TypeInUnit, ShortData],
        0xa6 | 0xa7 | 0xf6 => &[Bytes(1), TypeInUnit],
        0xa8 | 0xa9 | 0xf7 | 0xf9 => &[TypeInUnit],
        // The rest of those on the stack, the literals and the numbered registers.
        0x06
        | 0x12..=0x27
        | 0x29..=0x2e
        | 0x30..=0x6f
        | 0x96
        | 0x97
        | 0x9b
        | 0x9c
        | 0x9f
        | 0xe0
        | 0xf0 => &[],
        _ => return None,
    })
}
