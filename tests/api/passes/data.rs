//! The bytes of variables, against the data sections of the cubin.

use ptx_passes::data::images;
use support::{assemble, sections, variables};

use crate::harness::{module, read};

const TRAPS: &str = "
.global .f32 signalling[] = {0f7F800001, 0d7FF0000020000001, 0fFFC00001, 0.1, 1e50};
.global .f64 wide[] = {0f3F800000, 0d7FF0000000000001, 0.1};
.global .b64 raw[] = {0f3F800000, 1.5, -1};
.global .b32 rounded[] = {1.5, 0f3F800000, 0x1FFFFFFFF};
.global .u8 short_rows[2][2] = {{1}, {2}};
.const .v2 .s16 pairs[3] = {{-1, 2}, {3, 4}};
.global .u8 masked[] = {0xFF(0x1234), 0xFF00(0x1234), 7};
.global .u64 pointers[] = {1, generic(pairs)+4, wide};
.global .u8 parts[] = {0xFF00(generic(wide)+8), 9};";

/// Compares each initialised variable that the cubin has, and gives their number.
pub fn compare(text: &str, cubin: &[u8]) -> Result<usize, String> {
    let tree = ptx_instructions::parse(text).unwrap();
    let (resolution, stored) = (tree.resolve(), variables(cubin));
    let mut compared = 0;
    for mut image in
        images(&resolution).unwrap().into_iter().filter(|image| !image.bytes.is_empty())
    {
        let name = image.variable.to_string();
        // ptxas decorates the name of a function's own variable.
        let is_own = |stored: &str| {
            stored == name || (!image.variable.is_module_scope() && stored.contains(&name))
        };
        let mut candidates = Vec::from_iter(
            stored.iter().filter(|(stored, _)| is_own(stored)).map(|(_, bytes)| bytes.clone()),
        );
        image.bytes.resize(image.size as usize, 0);
        for bytes in &mut candidates {
            for each in &image.relocations {
                bytes
                    .iter_mut()
                    .skip(each.offset as usize)
                    .take(each.width as usize)
                    .for_each(|byte| *byte = 0);
            }
        }
        if !candidates.contains(&image.bytes) {
            return Err(format!("{name} is {:?}, and in the cubin {candidates:?}", image.bytes));
        }
        compared += 1;
    }
    Ok(compared)
}

#[test]
fn relocations_name_their_targets_and_a_huge_array_stays_short() {
    let tree = read(&module(&format!("{TRAPS} .global .u32 huge[1000000000000] = {{7}};")));
    let resolution = tree.resolve();
    let images = images(&resolution).unwrap();
    let relocations = images.iter().flat_map(|image| &image.relocations);
    let found = relocations.map(|each| {
        (each.offset, each.width, each.target.to_string(), each.addend, each.generic, each.byte)
    });
    let expected = [
        (8, 8, "pairs".into(), 4, true, None),
        (16, 8, "wide".into(), 0, false, None),
        (0, 1, "wide".into(), 8, true, Some(1)),
    ];
    assert_eq!(Vec::from_iter(found), expected);
    assert_eq!(images[0].bytes[..8], [1, 0, 0x80, 0x7F, 1, 0, 0xC0, 0x7F]);
    assert_eq!(images[4].bytes, [1, 2]);
    let huge = images.last().unwrap();
    assert_eq!((huge.size, huge.align, &huge.bytes[..]), (4_000_000_000_000, 4, &[7, 0, 0, 0][..]));
}

#[test]
#[ignore = "needs PTXAS"]
fn known_traps_give_the_bytes_of_the_cubin() {
    let text = module(TRAPS);
    assert_eq!(compare(&text, &assemble("-arch=sm_90", &text).unwrap()), Ok(9));
}

#[test]
#[ignore = "needs PTXAS"]
fn shared_offsets_are_those_in_the_machine_code() {
    let names = ["private", "exported", "dynamic", "wide", "own", "callee"];
    for name in names {
        // Only the store to `name` is a byte wide.
        let store = |to: &str| {
            format!("st.volatile.shared.{} [{to}], r;", if to == name { "u8" } else { "u16" })
        };
        let text = module(&format!(
            ".shared .align 2 .b8 private[6]; .visible .shared .align 4 .b8 exported[10];
            .extern .shared .align 16 .b8 dynamic[]; .shared .align 64 .b8 wide[2];
            .func f() {{ .reg .b16 r; .shared .align 2 .b8 callee[2]; {} }}
            .visible .entry k() {{ .reg .b16 r; .shared .align 8 .b8 own[12]; {} call f; }}",
            store("callee"),
            String::from_iter(names[..5].iter().map(|name| store(name))),
        ))
        .replace("sm_90", "sm_80");
        let code = &sections(&assemble("-arch=sm_80", &text).unwrap())[".text.k"];
        let mut words = code.chunks(16).map(|bytes| u128::from_le_bytes(bytes.try_into().unwrap()));
        let byte_store = words.find(|word| word & 0xFFF == 0x388 && word >> 73 & 7 == 0).unwrap();
        let tree = read(&text);
        let resolution = tree.resolve();
        let offset = resolution
            .shared_offsets(resolution.module().kernels().next().unwrap())
            .iter()
            .find(|(symbol, _)| symbol.to_string() == name)
            .unwrap()
            .1;
        assert_eq!(u128::from(offset), byte_store >> 40 & 0xFF_FFFF, "{name}");
    }
}
