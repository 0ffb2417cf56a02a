//! The functions that the driver gives to every module.

use fish_printf::{Arg, ToArg};
use ptx_instructions::{Code, Memory};

use super::access::Access;
use super::context::Warp;
use super::fault::Fault;
use super::grid::lock;

/// How much a launch may print, and how wide one value may be.
const MOST_OUTPUT: usize = 64 << 20;
const MOST_WIDTH: i64 = 1 << 16;

#[derive(Clone, Copy)]
pub(crate) enum SystemCall {
    Print,
    AssertFail,
    Malloc,
    Free,
}

impl SystemCall {
    pub(crate) fn named(name: &str) -> Option<Self> {
        let all = [
            ("vprintf", Self::Print),
            ("__assertfail", Self::AssertFail),
            ("malloc", Self::Malloc),
            ("free", Self::Free),
        ];
        all.into_iter().find(|(own, _)| *own == name).map(|(_, call)| call)
    }
}

/// What stands between a `%` and its letter.
#[derive(Default)]
struct Conversion {
    flags: String,
    width: i64,
    precision: Option<i64>,
    size: usize,
}

impl Warp<'_> {
    /// For the one lane that is active.
    pub(super) fn system_call(
        &mut self,
        call: SystemCall,
        [a, b, c, d]: [u64; 4],
    ) -> Result<u64, Fault> {
        self.common.has_changed = true;
        match call {
            SystemCall::Print if a == 0 => Ok(u64::MAX),
            SystemCall::Print => self.print(a, b),
            SystemCall::AssertFail => {
                let mut text = |address| {
                    self.string(address, usize::MAX)
                        .map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
                };
                let message = format!(
                    "the assertion `{}` failed at {}:{} in {}",
                    text(a)?,
                    text(b)?,
                    c as u32,
                    text(d)?
                );
                Err(Fault::new(Code::Trap, self.first(), message))
            }
            SystemCall::Malloc => {
                Ok(self.grid.memory.allocate_on_heap(a).map_or(0, |block| block.start))
            }
            SystemCall::Free if a == 0 || self.grid.memory.free(a, true) => {
                lock(&self.grid.shadows).remove(&a);
                Ok(0)
            }
            SystemCall::Free => Err(Fault::new(
                Code::OutOfBounds,
                self.first(),
                format!("this frees {a:#x}, which is not from `malloc`, or is free already"),
            )),
        }
    }

    fn number(&mut self, address: u64, size: usize) -> Result<u64, Fault> {
        Ok(self.read(Access::read(Memory::Generic, size), &[address; 32])?.row[self.first()])
    }

    fn string(&mut self, address: u64, most: usize) -> Result<Vec<u8>, Fault> {
        if address == 0 {
            return Ok(b"(null)".to_vec());
        }
        let bytes = (0..most as u64)
            .map(|at| self.number(address.wrapping_add(at), 1).map(|byte| byte as u8));
        bytes.take_while(|byte| !matches!(byte, Ok(0))).collect()
    }

    /// The next argument of `vprintf`.
    fn argument(&mut self, next: &mut u64, size: usize) -> Result<u64, Fault> {
        let address = next.checked_next_multiple_of(size as u64).unwrap_or(0);
        *next = address.wrapping_add(size as u64);
        self.number(address, size)
    }

    /// A width or a precision.
    fn amount(&mut self, rest: &mut &[u8], next: &mut u64) -> Result<i64, Fault> {
        let amount = match skip(rest, b"*") {
            [] => skip(rest, b"0123456789")
                .iter()
                .fold(0, |amount, digit| (10 * amount + i64::from(digit - b'0')).min(MOST_WIDTH)),
            _ => (self.argument(next, 4)? as i32).into(),
        };
        Ok(amount.clamp(-MOST_WIDTH, MOST_WIDTH))
    }

    /// It gives the number of conversions, as CUDA's does.
    fn print(&mut self, format: u64, mut next: u64) -> Result<u64, Fault> {
        let (format, mut text, mut count) = (self.string(format, usize::MAX)?, Vec::new(), 0);
        let mut rest = &format[..];
        while let Some(at) =
            rest.iter().position(|byte| *byte == b'%').filter(|_| text.len() <= MOST_OUTPUT)
        {
            let whole = &rest[at..];
            text.extend(&rest[..at]);
            rest = &whole[1..];
            let mut conversion = Conversion {
                flags: String::from_utf8_lossy(skip(&mut rest, b"#0- +")).into(),
                ..Conversion::default()
            };
            conversion.width = self.amount(&mut rest, &mut next)?;
            if !skip(&mut rest, b".").is_empty() {
                conversion.precision =
                    Some(self.amount(&mut rest, &mut next)?).filter(|precision| *precision >= 0);
            }
            conversion.size = match skip(&mut rest, b"hlzjt") {
                b"hh" => 1,
                b"h" => 2,
                b"" => 4,
                _ => 8,
            };
            match rest.split_off_first() {
                Some(b'%') => text.push(b'%'),
                Some(letter) if b"cdiouxXpeEfFgGaAs".contains(letter) => {
                    text.extend(self.convert(*letter, conversion, &mut next)?);
                    count += 1;
                }
                _ => text.extend(&whole[..whole.len() - rest.len()]),
            }
        }
        text.extend(rest);
        let (blocks, length) = &mut *lock(&self.grid.output);
        *length += text.len();
        if *length > MOST_OUTPUT {
            return Err(Fault::new(
                Code::Stopped,
                self.first(),
                format!("a launch may print at most {MOST_OUTPUT} bytes"),
            ));
        }
        blocks.entry(self.block()).or_default().extend(text);
        Ok(count)
    }

    fn convert(
        &mut self,
        letter: u8,
        Conversion { mut flags, width, precision, size }: Conversion,
        next: &mut u64,
    ) -> Result<Vec<u8>, Fault> {
        let is_float = b"eEfFgGaA".contains(&letter);
        let size = if is_float || b"ps".contains(&letter) { 8 } else { size };
        let (bits, unused) = (self.argument(next, size.max(4))?, 64 - 8 * size);
        flags.extend((width < 0).then_some('-'));
        let number = |flags: &str, letter: u8, value: Arg<'_>| {
            let (width, mut text) =
                (if width == 0 { String::new() } else { width.abs().to_string() }, String::new());
            let format = format!(
                "%{flags}{width}{}{}",
                precision.map_or(String::new(), |digits| format!(".{digits}")),
                char::from(letter)
            );
            let result = fish_printf::printf_c_locale(&mut text, format.as_str(), &mut [value]);
            result
                .map(|_| text.into_bytes())
                .map_err(|_| Fault::unsupported(self.first(), &format!("the conversion {format}")))
        };
        let text = match letter {
            b'c' => vec![bits as u8],
            b's' => self.string(bits, precision.map_or(usize::MAX, |most| most as usize))?,
            b'p' if bits == 0 => b"(nil)".to_vec(),
            b'p' => format!("{bits:#x}").into_bytes(),
            b'd' | b'i' => {
                return number(&flags, letter, (((bits << unused) as i64) >> unused).to_arg());
            }
            _ if is_float => return number(&flags, letter, f64::from_bits(bits).to_arg()),
            _ => return number(&flags, letter, (bits << unused >> unused).to_arg()),
        };
        let blanks = vec![b' '; (width.unsigned_abs() as usize).saturating_sub(text.len())];
        Ok(if flags.contains('-') { [text, blanks] } else { [blanks, text] }.concat())
    }
}

/// Takes off the bytes at the start that are among these.
fn skip<'a>(rest: &mut &'a [u8], among: &[u8]) -> &'a [u8] {
    let taken;
    (taken, *rest) = rest.split_at(rest.iter().take_while(|byte| among.contains(byte)).count());
    taken
}
