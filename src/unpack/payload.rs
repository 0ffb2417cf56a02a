//! The packed bytes of an entry.

use std::io::{self, Read};
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use ptx_instructions::Parser;
use ruzstd::decoding::StreamingDecoder;

/// LZ4 cannot make data smaller than this.
const BEST_LZ4_RATIO: usize = 255;

#[derive(Clone, Copy, Debug)]
pub enum Compression {
    Lz4,
    Zstd,
    Unknown,
}

pub struct Payload {
    bytes: Vec<u8>,
    /// With the size that the header gives for the result.
    compression: Option<(Compression, u64)>,
    /// For the entries of a group, which share it.
    unpacked: OnceLock<Result<Vec<u8>, String>>,
}

pub fn damaged(reason: impl ToString) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, reason.to_string())
}

fn broken(reason: impl std::fmt::Display) -> io::Error {
    damaged(format!("its compressed data is damaged: {reason}"))
}

impl Payload {
    pub fn new(bytes: Vec<u8>, compression: Option<(Compression, u64)>) -> Self {
        Self { bytes, compression, unpacked: OnceLock::new() }
    }

    /// How many bytes it unpacks to, by its header.
    pub fn size(&self) -> io::Result<u64> {
        let size = self.compression.map_or(self.bytes.len() as u64, |(_, size)| size);
        if size > Parser::MAX_BYTES as u64 {
            let most = Parser::MAX_BYTES;
            let message = format!("its header gives it {size} bytes, beyond the limit of {most}");
            return Err(damaged(message));
        }
        Ok(size)
    }

    /// All of the unpacked bytes, or a part of them.
    pub fn take(self: Arc<Self>, part: Option<Range<u64>>) -> io::Result<Vec<u8>> {
        let Some(part) = part else { return self.unpack() };
        let all = self.unpacked.get_or_init(|| self.unpack().map_err(|error| error.to_string()));
        let all = all.as_ref().map_err(damaged)?;
        let part = usize::try_from(part.start).ok().zip(usize::try_from(part.end).ok());
        let bytes = part.and_then(|(start, end)| all.get(start..end));
        Ok(bytes.ok_or_else(|| damaged("it lies beyond the end of its group"))?.to_vec())
    }

    /// Memory grows with what the data really holds, and never beyond the size in the header.
    fn unpack(&self) -> io::Result<Vec<u8>> {
        let size = self.size()? as usize;
        let Some((compression, _)) = self.compression else { return Ok(self.bytes.clone()) };
        let mut text = Vec::new();
        text.try_reserve_exact(size.min(self.bytes.len().saturating_mul(BEST_LZ4_RATIO)))?;
        match compression {
            Compression::Lz4 => {
                text.resize(text.capacity(), 0);
                let length = lz4_flex::decompress_into(&self.bytes, &mut text).map_err(broken)?;
                text.truncate(length);
            }
            Compression::Zstd => {
                let mut stream = StreamingDecoder::new(&self.bytes[..]).map_err(broken)?;
                stream.by_ref().take(size as u64 + 1).read_to_end(&mut text).map_err(broken)?;
                let stored = stream.decoder.get_checksum_from_data();
                let calculated = stream.decoder.get_calculated_checksum();
                if text.len() == size && stored.is_some() && stored != calculated {
                    return Err(broken("the checksum is wrong"));
                }
            }
            Compression::Unknown => {
                return Err(damaged("it is compressed with neither LZ4 nor zstd"));
            }
        }
        if text.len() != size {
            return Err(damaged(format!("its header gives it {size} bytes, which is false")));
        }
        Ok(text)
    }
}

impl std::fmt::Debug for Payload {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Payload").field("compression", &self.compression).finish_non_exhaustive()
    }
}
