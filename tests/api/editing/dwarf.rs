//! DWARF follows a renamed register, wherever it stands.

use std::collections::HashMap;
use std::process::Command;

use ptx_instructions::{Diagnostic, Edits, parse};
use support::assemble;

use crate::harness::{data, ptx_files, text_of};

/// Renames `%r1` in the tree and in the text, which must agree.
fn renamed(text: &str, new: &str) -> Result<String, Diagnostic> {
    let module = parse(text).unwrap();
    let resolution = module.resolve();
    let new_name =
        |symbol: ptx_instructions::Symbol<'_>| (symbol.to_string() == "%r1").then_some(new);
    let text = Edits::new(text).rename(&resolution, new_name)?.apply()?;
    assert!(parse(&text).unwrap() == resolution.rename(new_name)?, "{text}");
    Ok(text)
}

fn number_of(name: &str) -> u64 {
    name.bytes().fold(0, |number, byte| number << 8 | u64::from(byte))
}

fn leb128(number: u64) -> Vec<u8> {
    let count = (64 - number.leading_zeros()).div_ceil(7).max(1);
    (0..count).map(|at| (number >> (7 * at)) as u8 & 127 | u8::from(at + 1 < count) << 7).collect()
}

/// The data lines for a sketch of a section, whose words are:
/// - a byte, or `N*B` for `N` bytes `B`;
/// - `R` for the name of the register, and `$B` or `$E` for an address;
/// - `a:` for a place, and `W/a/b` for the distance from `a` to `b` in `W` bytes, or as LEB128 if `W` is 0.
fn lines(sketch: &str, register: &str) -> String {
    let mut places: HashMap<&str, i64> = HashMap::new();
    loop {
        let (known, mut text, mut at) = (places.clone(), String::new(), 0);
        for word in sketch.split_whitespace() {
            let bytes = match word.split(['/', '*']).collect::<Vec<_>>()[..] {
                ["R"] => leb128(number_of(register)),
                ["$B" | "$E"] => {
                    (text, at) = (format!("{text}.b64 {word}\n"), at + 8);
                    continue;
                }
                [place] if place.ends_with(':') => {
                    places.insert(place.trim_end_matches(':'), at);
                    continue;
                }
                [byte] => vec![byte.parse().unwrap()],
                [count, byte] => vec![byte.parse().unwrap(); count.parse().unwrap()],
                [width, from, to] => {
                    let distance = known.get(to).unwrap_or(&0) - known.get(from).unwrap_or(&0);
                    match width.parse().unwrap() {
                        0 => leb128(distance as u64),
                        width => distance.to_le_bytes()[..width].to_vec(),
                    }
                }
                _ => panic!("{word}"),
            };
            at += bytes.len() as i64;
            text.extend(bytes.iter().map(|byte| format!(".b8 {byte}\n")));
        }
        if known == places {
            return text;
        }
    }
}

/// One entry of a kernel's: its attributes and forms, their values, and `.debug_loc`.
#[derive(Clone, Copy, Debug)]
struct Case<'a>(&'a str, &'a str, &'a str);

impl Case<'_> {
    /// The unit starts at `u`, and a type at `t` follows the entry. A second unit shows that the first has its length.
    fn module(self, register: &str) -> String {
        self.module_in(3, register)
    }

    fn module_in(self, version: u8, register: &str) -> String {
        let Self(attributes, values, list) = self;
        let abbrev = format!(
            "1 17 1 3 8 0 0  2 46 1 17 1 18 1 3 8 0 0  3 52 0 {attributes} 0 0  4 36 0 11 11 0 0  0"
        );
        let info = format!(
            "u: 4/v/w v: {version} 0 4*0 8 1 97 0  2 $B $E 107 0  3 {values} 0  t: 4 4  0 w: 4/x/y x: 2 0 4*0 8 1 98 0 0 y:"
        );
        let [abbrev, info, list] = [&abbrev, &info, list].map(|sketch| lines(sketch, register));
        let declared = if register == "%r1" { String::new() } else { format!(", {register}") };
        format!(
            ".version 8.0 .target sm_80, debug .address_size 64 .file 1 \"a.cu\"
             .visible .entry k() {{ .reg .b32 %r<2>{declared}; $B: .loc 1 1 1\n mov.u32 {register}, 1; ret; $E: }}
             .section .debug_abbrev {{ {abbrev} }} .section .debug_info {{ {info} }} .section .debug_loc {{ {list} }}"
        )
    }
}

const LIST: &str = "$B $E 2/a/b a: 144 R b: 16*0";

const CASES: [Case<'static>; 18] = [
    // Bounds, sizes and other attributes than a location, in each form of a block.
    Case("47 10 34 3", "1/a/b a: 146 R 0 b: 2/c/d c: 146 R 0 d:", ""),
    Case("47 4 81 9", "4/a/b a: 146 R 0 b: 0/c/d c: 146 R 0 d:", ""),
    Case("80 9 145 66 9", "0/a/b a: 146 R 0 b: 0/c/d c: 146 R 0 d:", ""),
    Case("2 22", "10 1/a/b a: 144 R b:", ""),
    // A constant only looks like the register.
    Case("28 10 2 9", "5 144 177 228 149 1 0/a/b a: 144 R 158 5 144 177 228 149 1 b:", ""),
    // Jumps over the name, both ways.
    Case("2 9", "0/a/b a: 49 40 2/c/d c: 146 R 0 d: 47 2/e/b e: 146 R 0 b:", ""),
    Case("2 9", "0/a/b a: 146 R 0 40 2/b/a b:", ""),
    // References from attributes and from operations.
    Case("2 9 73 21", "0/a/b a: 144 R b: 0/u/t", ""),
    Case("2 9 73 17 49 16", "0/a/b a: 144 R b: 1/u/t 4/u/t", ""),
    Case("2 9", "0/a/b a: 146 R 0 152 2/u/t 153 4/u/t 154 4/u/t b:", ""),
    Case("2 9", "0/a/b a: 245 R 0/u/t 247 0/u/t 246 4 0/u/t 244 0/u/t 4 4*1 b:", ""),
    Case("2 9", "0/a/b a: 243 0/c/d c: 144 R d: 242 4/u/t 0 b:", ""),
    // A length and a reference that need a second byte for the longer name.
    Case("2 9", "0/a/b a: 120*150 144 R b:", ""),
    Case("2 9 73 21", "0/a/b a: 84*150 144 R b: 0/u/t", ""),
    // Location lists: with a base address, of other attributes, and one after another.
    Case("2 6", "4*0", "8*255 8*0 $B $E 2/a/b a: 144 R b: 16*0"),
    Case("2 6", "4*0", "8*255 $B 8*0 1 7*0 2/a/b a: 144 R b: 16*0"),
    Case("25 6", "4*0", LIST),
    Case("56 6", "4*0", LIST),
];

/// ptxas does not know the forms that DWARF 4 has added.
const DWARF_4: [Case<'static>; 3] = [
    Case("55 24 63 25 11 10", "0/a/b a: 146 R 0 b: 1/c/d c: 146 R 0 d:", ""),
    Case("56 23", "4*0", LIST),
    // This offset of a member is no list.
    Case("56 6 2 24", "99 3*0 0/a/b a: 144 R b:", ""),
];

#[test]
fn every_attribute_form_and_operation_follows() {
    let old = CASES.map(|case| (3, case));
    for (version, case) in old.into_iter().chain(DWARF_4.map(|case| (4, case))) {
        for new in ["x", "%counter"] {
            let text = renamed(&case.module_in(version, "%r1"), new)
                .unwrap_or_else(|error| panic!("{case:?}: {error}"));
            let [got, wanted] = [text, case.module_in(version, new)]
                .map(|text| text.replace(',', " ").replace(".b8", ""));
            assert!(got.split_whitespace().eq(wanted.split_whitespace()), "{case:?} to {new}");
        }
    }
}

#[test]
fn offsets_in_other_sections_follow() {
    let others = |grown: usize| {
        let second_unit = 44 + grown;
        format!(
            ".section .debug_aranges {{ .b32 8 .b16 2 .b32 {second_unit} .b8 8, 0 }}
             .section .debug_macinfo {{ .b32 first+{second_unit} }}"
        )
    };
    let module = |register, grown| {
        let text = Case("2 9", "0/a/b a: 144 R b:", "").module(register);
        text.replace(".debug_info {", ".debug_info { first:") + &others(grown)
    };
    assert!(
        renamed(&module("%r1", 0), "%counter").unwrap().replace('\t', " ").ends_with(&others(5))
    );
}

#[test]
fn the_samples_name_only_the_new_register() {
    let (old, new) = ("177,228,149,1", "120");
    for file in ptx_files(&data("dwarf")) {
        let text = renamed(&text_of(&file), "x").unwrap().replace(' ', "");
        let follows =
            ["144", "146"].iter().any(|operation| text.contains(&format!("{operation},{new}")));
        assert!(follows && !text.contains(old), "{text}");
    }
}

#[test]
fn what_cannot_follow_is_refused() {
    let plain = Case("2 9", "0/a/b a: 144 R b:", "").module("%r1");
    let texts = [
        // An unknown operation, a vendor's attribute, and a length of one byte that would pass 255.
        Case("2 9", "0/a/b a: 235 144 R b:", "").module("%r1"),
        Case("129 96 10", "1/a/b a: 144 R b:", "").module("%r1"),
        Case("2 10", "1/a/b a: 250*150 144 R b:", "").module("%r1"),
        // An entry of no function, and a section that is not read.
        plain.replace(".b64 $B", ".b64 0"),
        plain + ".section .debug_types { .b8 0 }",
    ];
    for text in texts {
        assert_eq!(renamed(&text, "%counter").unwrap_err().code(), "bad-rename");
    }
}

#[test]
#[ignore = "needs PTXAS and readelf"]
fn readelf_finds_the_new_register_in_the_cubin() {
    let dump = |text: &str| {
        let cubin = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&cubin, assemble("-arch=sm_80", text).unwrap_or_else(|log| panic!("{log}")))
            .unwrap();
        let run = Command::new("readelf")
            .arg("--debug-dump=info,loc")
            .arg(cubin.path())
            .output()
            .unwrap();
        let [shown, complaints] =
            [run.stdout, run.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        (shown, complaints.lines().count())
    };
    let samples = ptx_files(&data("dwarf")).into_iter().map(|file| text_of(&file));
    for text in samples.chain(CASES.map(|case| case.module("%r1"))) {
        let (before, complaints) = dump(&text);
        let mentions = |dump: &str, name| dump.matches(&format!(" {} ", number_of(name))).count();
        assert!(mentions(&before, "%r1") > 0, "{before}");
        for new in ["xy", "%sum"] {
            let (after, new_complaints) = dump(&renamed(&text, new).unwrap());
            assert_eq!(
                (
                    mentions(&after, new),
                    mentions(&after, "%r1"),
                    after.lines().count(),
                    new_complaints
                ),
                (mentions(&before, "%r1"), 0, before.lines().count(), complaints),
                "{after}"
            );
        }
    }
}
