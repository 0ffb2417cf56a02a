//! numpy's file format. Only the size of the data matters to a kernel, so the header is kept as it is.

use ptx_instructions::Type;

use super::array::Array;

const MAGIC: &[u8] = b"\x93NUMPY";

/// numpy's names for PTX's types. Those that it lacks are stored as their bits.
const TYPES: [(&str, Type); 17] = [
    ("u1", Type::U8),
    ("u2", Type::U16),
    ("u4", Type::U32),
    ("u8", Type::U64),
    ("i1", Type::S8),
    ("i2", Type::S16),
    ("i4", Type::S32),
    ("i8", Type::S64),
    ("f2", Type::F16),
    ("f4", Type::F32),
    ("f8", Type::F64),
    ("b1", Type::U8),
    ("u1", Type::B8),
    ("u2", Type::B16),
    ("u4", Type::B32),
    ("u8", Type::B64),
    ("u2", Type::Bf16),
];

/// The header for a row of this many elements. `None` if the type is none of memory.
pub fn header(ty: Type, count: u64) -> Option<Vec<u8>> {
    let (name, _) = TYPES.iter().find(|(_, own)| *own == ty)?;
    let text = format!(
        "{:<117}\n",
        format!("{{'descr': '<{name}', 'fortran_order': False, 'shape': ({count},), }}")
    );
    Some([MAGIC, &[1, 0, text.len() as u8, 0], text.as_bytes()].concat())
}

/// An error says what is wrong with the file.
pub fn read(mut bytes: Vec<u8>) -> Result<Array, String> {
    let (start, length) = match bytes.strip_prefix(MAGIC) {
        Some(&[1, _, low, high, ..]) => (10, usize::from(u16::from_le_bytes([low, high]))),
        Some(&[2 | 3, _, a, b, c, d, ..]) => (12, u32::from_le_bytes([a, b, c, d]) as usize),
        None if bytes.starts_with(b"PK") => {
            return Err(
                "it is an archive, as numpy.savez writes; save one array with numpy.save".into()
            );
        }
        _ => return Err("it does not start as a file from numpy.save does".into()),
    };
    let text = String::from_utf8_lossy(
        bytes.get(start..start + length).ok_or("it ends within its header")?,
    )
    .replace('"', "'");
    let field = |key: &str| {
        text.rsplit_once(&format!("'{key}':"))
            .map(|(_, rest)| rest.trim_start())
            .ok_or(format!("its header has no `{key}`"))
    };
    let (descr, shape) = (field("descr")?, field("shape")?);
    let sizes = shape
        .split(')')
        .next()
        .unwrap_or_default()
        .split(['(', ',', ' ', 'L'])
        .filter(|word| !word.is_empty());
    let sizes: Vec<u64> = sizes
        .map(str::parse)
        .collect::<Result<_, _>>()
        .map_err(|_| "its shape is no list of numbers")?;
    let types: Vec<_> = descr
        .split('\'')
        .skip(1)
        .step_by(2)
        .take(if descr.starts_with('[') { usize::MAX } else { 1 })
        .collect();
    if types.contains(&"|O") {
        return Err("it holds Python objects, not numbers".into());
    }
    if types.iter().any(|name| name.starts_with('>')) {
        return Err("its numbers are big-endian; save `a.astype(a.dtype.newbyteorder('<'))`".into());
    }
    if field("fortran_order")?.starts_with("True")
        && sizes.iter().filter(|size| **size > 1).count() > 1
    {
        return Err("it is in Fortran's order, as a transposed array is saved; save `numpy.ascontiguousarray(a)`".into());
    }
    let name = types
        .first()
        .filter(|_| !descr.starts_with('['))
        .map_or("", |name| name.trim_start_matches(['<', '|', '=']));
    let element = TYPES.iter().find(|(own, _)| *own == name).map(|(_, ty)| *ty);
    let (count, held) = (
        sizes.iter().fold(1, |all: u64, size| all.saturating_mul(*size)),
        (bytes.len() - start - length) as u64,
    );
    // A record's size is not written, so there the data must only be a whole number of them.
    let size = name
        .strip_prefix(['b', 'u', 'i', 'f', 'c', 'V', 'S'])
        .and_then(|digits| digits.parse().ok())
        .unwrap_or(held / count.max(1));
    if count.checked_mul(size) != Some(held) {
        return Err(format!(
            "its header promises {count} elements of {size} bytes, and it has {held} bytes of data"
        ));
    }
    let header = bytes.drain(..start + length).collect();
    Ok(Array { element, header, bytes })
}
