//! Hints to the caches. Only `discard` counts as an access to memory.

use crate::isa::{CacheLevel, Completion, Eviction};
use crate::tree::Value;
use crate::{Fields, Operand, Space, Type, ptx};

/// Brings the line that holds an address, or a tensor map, into a cache.
#[ptx{"
    prefetch{.global, .local}.{L1, L2}     [a];
    prefetch{.global}.eviction             [a] since 7.4 sm_80;
    prefetch{.const, .param}.tensormap     [a] since 8.0 sm_90;
    prefetch{.global}.L1::32B.valid_addr   [a] since 9.4 sm_90;

    .space: Space       = { .global, .local, .const, .param };
    .level: CacheLevel  = { .L1, .L2, .L1::32B };
    .eviction: Eviction = { .L2::evict_last, .L2::evict_normal };

    a: in .space;
    a: relaxed if .tensormap;
    since 2.0 sm_20;
    effects: writes(cache);
    example prefetch.global.L2 [%rd1];
"}]
#[non_exhaustive]
pub struct Prefetch;

/// Brings the line that holds a generic address into the uniform cache.
#[ptx{"
    prefetchu.level [a];

    .level: CacheLevel = { .L1 };

    a: in generic only .global;
    since 2.0 sm_20;
    effects: writes(cache);
    example prefetchu.L1 [%rd1];
"}]
#[non_exhaustive]
pub struct Prefetchu;

/// Changes the eviction priority of a cache line.
#[ptx{"
    applypriority{.space}.eviction [a], size;

    .space: Space       = { .global };
    .eviction: Eviction = { .L2::evict_normal };

    a: in .space;
    size: .u32 const in {128};
    since 7.4 sm_80;
    effects: writes(cache);
    example applypriority.global.L2::evict_normal [%rd1], 128;
"}]
#[non_exhaustive]
pub struct Applypriority;

/// Starts changing the eviction priority of a range of memory.
#[ptx{"
    applypriority.async.bulk{.space}.completion.eviction [a], size;

    .space: Space           = { .global };
    .completion: Completion = { .bulk_group };
    .eviction: Eviction     = { .L2::evict_normal };

    a: in .space;
    size: .u32 in 0..=1048560 by 16;
    since 9.4 sm_107f;
    effects: writes(cache) starts(bulk);
    example applypriority.async.bulk.global.bulk_group.L2::evict_normal [%rd1], %r1;
"}]
#[non_exhaustive]
pub struct ApplypriorityAsyncBulk;

/// Lets a cache drop a line without writing it back, which leaves its bytes indeterminate.
#[ptx{"
    discard{.space}.level [a], size;

    .space: Space      = { .global };
    .level: CacheLevel = { .L2 };

    a: store bytes(size) in .space;
    size: .u32 const in {128};
    since 7.4 sm_80;
    effects: writes(cache);
    example discard.global.L2 [%rd1], 128;
"}]
#[non_exhaustive]
pub struct Discard;

/// Makes a cache policy that gives priorities to the two parts of an address range.
#[ptx{"
    createpolicy.range{.space}.primary{.secondary}.type  cache-policy, [a], primary-size, total-size;
    createpolicy.range .fabric.primary{.secondary}.type  cache-policy, [endpoint, offset], primary-size, total-size
        since 9.4 sm_100;

    .space: Space        = { .global };
    .primary: Eviction   = { .L2::evict_last, .L2::evict_normal, .L2::evict_first, .L2::evict_unchanged };
    .secondary: Eviction = { .L2::evict_first, .L2::evict_unchanged };
    .type: Type          = { .b64 };

    cache-policy: .u64;
    a: in .space relaxed;
    endpoint: .u32 reg;
    offset: .u64 reg;
    primary-size, total-size: .u32;

    where primary_part_fits();
    since 7.4 sm_80;
    effects: none;
    example createpolicy.range.L2::evict_last.L2::evict_first.b64 %rd1, [%rd2], 1024, 4096;
"}]
#[non_exhaustive]
pub struct CreatepolicyRange;

fn primary_part_fits(fields: &Fields<'_>) -> Result<(), String> {
    // ptxas compares the low 32 bits.
    let size = |name| Some(fields.operand(name)?.as_integer()? as u32);
    match (size("primary_size"), size("total_size")) {
        (Some(primary), Some(total)) if primary > total => {
            Err(format!("the primary size {primary} exceeds the total size {total}"))
        }
        _ => Ok(()),
    }
}

/// Makes a cache policy that gives one priority to a fraction of the accesses, and another to the rest.
#[ptx{"
    createpolicy.fractional.primary{.secondary}.type cache-policy{, fraction};

    .primary: Eviction   = { .L2::evict_last, .L2::evict_normal, .L2::evict_first, .L2::evict_unchanged };
    .secondary: Eviction = { .L2::evict_first, .L2::evict_unchanged };
    .type: Type          = { .b64 };

    cache-policy: .u64;
    fraction: .f32;

    where fraction_in_range();
    since 7.4 sm_80;
    effects: none;
    example createpolicy.fractional.L2::evict_last.b64 %rd1, 0.5;
"}]
#[non_exhaustive]
pub struct CreatepolicyFractional;

fn fraction_in_range(fields: &Fields<'_>) -> Result<(), String> {
    if let Some(Operand::Constant(fraction)) = fields.operand("fraction").as_deref()
        && let Ok(Value::Float(fraction)) = fraction.evaluate()
        && (fraction <= 0.0 || fraction > 1.0)
    {
        return Err(format!("the fraction must be above 0 and at most 1, but it is {fraction}"));
    }
    Ok(())
}

/// Makes a cache policy from an access property of the CUDA runtime.
#[ptx{"
    createpolicy.cvt.level.type cache-policy, access-property;

    .level: CacheLevel = { .L2 };
    .type: Type        = { .b64 };

    cache-policy, access-property: .u64;
    since 7.4 sm_80;
    effects: none;
    example createpolicy.cvt.L2.b64 %rd1, %rd2;
"}]
#[non_exhaustive]
pub struct CreatepolicyCvt;
