//! From a word on the command line to the value of a parameter.

use ptx_instructions::{Modifier, ParameterLayout, Type};

use super::array::{Array, converter};
use super::npy;

pub enum Argument {
    Bytes(Vec<u8>),
    Buffer(Array),
}

/// An error says why the word does not suit the parameter.
pub fn read(word: &str, layout: &ParameterLayout) -> Result<Argument, String> {
    let (ty, size) = (layout.parameter.storage.ty.like(), layout.size as usize);
    if let Some(digits) = word.strip_prefix("hex:") {
        let nibbles: Vec<_> = digits
            .chars()
            .map(|digit| digit.to_digit(16))
            .collect::<Option<_>>()
            .ok_or("it has what is no hexadecimal digit")?;
        return match nibbles.len() == 2 * size {
            true => Ok(Argument::Bytes(
                nibbles.chunks(2).map(|pair| (pair[0] << 4 | pair[1]) as u8).collect(),
            )),
            false => Err(format!("the parameter has {size} bytes, which take {} digits", 2 * size)),
        };
    }
    let zeros = word.strip_prefix("zeros:");
    if zeros.is_none() && !word.to_ascii_lowercase().ends_with(".npy") {
        return number(word, ty, size)
            .map(|bits| Argument::Bytes(bits.to_le_bytes()[..size].into()));
    }
    if size != 8 || ty.is_float() {
        return Err("it is a buffer, and the parameter is no pointer of 64 bits".into());
    }
    let file = || {
        npy::read(std::fs::read(word).map_err(|error| format!("cannot read the file: {error}"))?)
    };
    zeros.map_or_else(file, filled_with_zeros).map(Argument::Buffer)
}

fn filled_with_zeros(rest: &str) -> Result<Array, String> {
    let parts = rest.split_once(':').and_then(|(ty, count)| {
        Some((Type::from_word(&format!(".{ty}"))?, count.parse::<u64>().ok()?))
    });
    let all = parts.and_then(|(ty, count)| Some((ty, count, npy::header(ty, count)?)));
    let (ty, count, header) = all.ok_or(
        "zeros are written as zeros:TYPE:COUNT, with a type such as u8, s32, f16, bf16 or f64",
    )?;
    let (length, mut bytes) = (
        usize::try_from(count.saturating_mul((ty.bits() / 8).into())).unwrap_or(usize::MAX),
        Vec::new(),
    );
    bytes
        .try_reserve_exact(length)
        .map_err(|_| format!("there is no room for {count} elements"))?;
    bytes.resize(length, 0);
    Ok(Array { element: Some(ty), header, bytes })
}

fn number(word: &str, ty: Type, size: usize) -> Result<u128, String> {
    let (is_negative, digits) =
        word.strip_prefix('-').map_or((false, word), |digits| (true, digits));
    let magnitude = digits
        .strip_prefix("0x")
        .map_or_else(|| digits.parse::<u128>(), |digits| u128::from_str_radix(digits, 16))
        .ok();
    let forms = "it is no number, hex:BYTES, zeros:TYPE:COUNT or file that ends in .npy";
    let float = match magnitude {
        _ if ![1, 2, 4, 8, 16].contains(&size) => {
            return Err(format!(
                "the parameter is a struct of {size} bytes; write them as hex:0a0b"
            ));
        }
        Some(magnitude) if !ty.is_float() => {
            let most = u128::MAX >> (128 - 8 * size);
            return match is_negative {
                true if magnitude <= most / 2 + 1 => Ok(magnitude.wrapping_neg()),
                false if magnitude <= most => Ok(magnitude),
                _ => Err(format!("it does not fit in {size} bytes")),
            };
        }
        Some(magnitude) => magnitude as f64 * if is_negative { -1.0 } else { 1.0 },
        None => word.parse::<f64>().map_err(|_| forms)?,
    };
    match size {
        _ if ty.is_integer() => Err("it is a float, and the parameter is an integer".into()),
        _ if ty.is_float() && ty.bits() as usize != 8 * size => {
            Err("the parameter holds several floats; write them as hex:0a0b".into())
        }
        _ if float.is_finite()
            && float.abs()
                > [65504.0, f32::MAX.into(), f64::MAX][(size / 4).min(2)] * (1.0 + 1e-8) =>
        {
            Err(format!("it is too large for a float of {size} bytes"))
        }
        8 => Ok(float.to_bits().into()),
        4 => Ok(word.parse().unwrap_or(float as f32).to_bits().into()),
        2 => Ok(converter(Type::F16, Type::F64)(float.to_bits()).into()),
        _ => Err(format!("no float has {size} bytes")),
    }
}
