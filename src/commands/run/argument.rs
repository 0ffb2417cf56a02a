//! From a word on the command line to the value of a parameter.

use ptx_instructions::{Modifier, ParameterLayout, Type};

use super::array::{Array, converter};
use super::npy;
use super::usage::Usage;

pub enum Argument {
    Bytes(Vec<u8>),
    Buffer(Array),
}

/// An error says why the word does not suit the parameter.
pub fn read(
    word: &str,
    layout: &ParameterLayout,
    usage: &dyn Fn() -> Usage,
) -> Result<Argument, String> {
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
        let usage = if ty.is_float() || ty.is_integer() { Usage::default() } else { usage() };
        return number(word, ty, size, &usage)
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

fn number(word: &str, ty: Type, size: usize, usage: &Usage) -> Result<u128, String> {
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
        Some(1..) if !digits.starts_with("0x") && !usage.floats.is_empty() && !usage.is_integer => {
            return Err(format!(
                "the kernel uses this parameter as a float; write {word}.0, or the bits as 0x..."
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
    let is_narrower = |float: &Type| (float.bits() as usize) < 8 * size;
    let holds_several = match ty.is_float() {
        true => is_narrower(&ty.element().unwrap_or(ty)),
        false => !usage.floats.is_empty() && usage.floats.iter().all(is_narrower),
    };
    match size {
        _ if ty.is_integer() => Err("it is a float, and the parameter is an integer".into()),
        _ if usage.is_integer && usage.floats.is_empty() && float != 0.0 => {
            Err("it is a float, and the kernel uses this parameter as an integer".into())
        }
        _ if holds_several => {
            Err("the parameter holds several floats; write them as hex:0a0b".into())
        }
        2 => half(float, ty, usage),
        4 if float.is_finite() && float.abs() > f64::from(f32::MAX) * (1.0 + 1e-8) => {
            Err(too_large(size))
        }
        8 => Ok(float.to_bits().into()),
        4 => Ok(word.parse().unwrap_or(float as f32).to_bits().into()),
        _ => Err(format!("no float has {size} bytes")),
    }
}

/// There are two floats of 16 bits, and compilers declare both as `.b16`.
fn half(float: f64, ty: Type, usage: &Usage) -> Result<u128, String> {
    let bits = |format| converter(format, Type::F64)(float.to_bits());
    let format = match [Type::F16, Type::Bf16].map(|format| usage.floats.contains(&format)) {
        _ if ty.is_float() => ty,
        [true, false] => Type::F16,
        [false, true] => Type::Bf16,
        // Before sm_90, a bf16 is widened by putting zeros below it.
        [false, false] if usage.floats.contains(&Type::F32) => Type::Bf16,
        _ if bits(Type::F16) == bits(Type::Bf16) => Type::F16,
        _ => {
            let [f16, bf16] = [Type::F16, Type::Bf16].map(bits);
            return Err(format!(
                "the kernel does not show which float this is; write {f16:#06x} for f16, or {bf16:#06x} for bf16"
            ));
        }
    };
    let widened = f64::from_bits(converter(Type::F64, format)(bits(format)));
    if float.is_finite() && widened.is_infinite() {
        Err(too_large(2))
    } else {
        Ok(bits(format).into())
    }
}

fn too_large(size: usize) -> String {
    format!("it is too large for a float of {size} bytes")
}
