//! `unpack`, on containers that are built here, and on those of NVIDIA's `fatbinary`.

use std::fs;
use std::io::{Cursor, Write};
use std::process::{Command, Stdio};

use object::write::Object;
use object::{Architecture, BinaryFormat, Endianness, SectionKind};
use ptx_instructions::parse;
use ruzstd::encoding::{CompressionLevel, compress_to_vec};
use support::required;

use crate::harness::{TOOL, kernel, ptx_files, text_of, tool};

pub const PLAIN: u64 = 0;
const LZ4: u64 = 0x2000;
const ZSTD: u64 = 0x8000;

/// An entry of PTX for sm_90. Its header gives the unpacked size at byte 56.
pub fn entry(text: &str, flags: u64) -> Vec<u8> {
    let text = format!("{text}\0");
    let packed = match flags {
        LZ4 => lz4_flex::compress(text.as_bytes()),
        ZSTD => compress_to_vec(text.as_bytes(), CompressionLevel::Fastest),
        _ => text.clone().into_bytes(),
    };
    let (length, padded) = (packed.len() as u64, packed.len().next_multiple_of(8));
    let header = [
        64 << 32 | 0x0101_0001,
        padded as u64,
        length,
        90 << 32 | 9 << 16,
        0,
        flags,
        0,
        text.len() as u64,
    ];
    let mut entry = [header.map(u64::to_le_bytes).as_flattened(), &packed].concat();
    entry.resize(64 + padded, 0);
    entry
}

pub fn fatbin(entries: &[Vec<u8>]) -> Vec<u8> {
    let entries = entries.concat();
    [[0x0010_0001_BA55_ED50, entries.len() as u64].map(u64::to_le_bytes).as_flattened(), &entries]
        .concat()
}

fn object(format: BinaryFormat, section: &str, data: &[u8]) -> Vec<u8> {
    let mut object = Object::new(format, Architecture::X86_64, Endianness::Little);
    let section = object.add_section(Vec::new(), section.into(), SectionKind::ReadOnlyData);
    object.append_section_data(section, data, 8);
    object.write().unwrap()
}

fn archive(members: &[Vec<u8>]) -> Vec<u8> {
    let member = |data: &Vec<u8>| {
        [
            format!("{:<48}{:<10}`\n", "../../a.o/", data.len()).as_bytes(),
            data,
            &b"\n"[..data.len() % 2],
        ]
        .concat()
    };
    b"!<arch>\n".iter().copied().chain(members.iter().flat_map(member)).collect()
}

fn texts() -> [String; 3] {
    ["ret;", "exit;", "trap;"].map(|statement| kernel(&statement.repeat(20)))
}

fn three() -> Vec<Vec<u8>> {
    texts().iter().zip([PLAIN, LZ4, ZSTD]).map(|(text, flags)| entry(text, flags)).collect()
}

fn unpacked(binary: &[u8]) -> Vec<String> {
    let contents = ptx_tools::unpack::read(Cursor::new(binary)).unwrap();
    assert!(contents.damage.is_empty(), "{contents:?}");
    contents
        .entries
        .into_iter()
        .map(|entry| String::from_utf8(entry.into_text().unwrap()).unwrap())
        .collect()
}

/// The status, the messages, and the name and the text of each file that is written.
fn written(binary: &[u8]) -> (i32, String, Vec<(String, String)>) {
    let folder = tempfile::tempdir().unwrap();
    let run = tool(&["unpack", "-", "-o", folder.path().to_str().unwrap()], binary);
    let files = ptx_files(folder.path())
        .into_iter()
        .map(|file| (file.file_name().unwrap().display().to_string(), text_of(&file)));
    (run.status, run.stderr, files.collect())
}

#[test]
fn every_container_gives_every_module() {
    let [first, rest] = [fatbin(&three()[..1]), fatbin(&three()[1..])];
    let section = [&first[..], &[0; 24], &rest].concat();
    let elf = |data: &[u8]| object(BinaryFormat::Elf, ".nv_fatbin", data);
    let members =
        [elf(&first), b"notes".to_vec(), object(BinaryFormat::Elf, "__nv_relfatbin", &rest)];
    for binary in [
        fatbin(&three()),
        elf(&section),
        object(BinaryFormat::Coff, ".nv_fatb", &section),
        archive(&members),
    ] {
        assert_eq!(unpacked(&binary), texts());
    }
    let names = ["stdin.1.sm_90.ptx", "stdin.2.sm_90.ptx", "stdin.3.sm_90.ptx"].map(str::to_owned);
    assert_eq!(
        written(&archive(&members)),
        (0, String::new(), names.into_iter().zip(texts()).collect())
    );
    assert!(tool(&["unpack", "-"], first).stdout.starts_with("stdin.1.sm_90.ptx  ISA 9.0  "));
}

#[test]
fn fatbins_are_found_among_plain_data() {
    let [first, rest] = [fatbin(&three()[..1]), fatbin(&three()[1..])];
    // A program that handles fatbins has the signature without one.
    let decoy = [&fatbin(&[])[..8], b"and some other constants"].concat();
    // The search goes on in steps of 64 KiB, so a header may lie across two.
    for before in [1, 8].into_iter().chain((65_400..65_540).step_by(7)) {
        let data = [&vec![7; before][..], &first, &decoy, &rest, &decoy[..10]].concat();
        let elf = object(BinaryFormat::Elf, ".data", &data);
        for binary in [object(BinaryFormat::Coff, ".rdata", &data), archive(&[data]), elf] {
            assert_eq!(unpacked(&binary), texts(), "{before}");
        }
    }
    let in_both = [
        object(BinaryFormat::Elf, ".rodata", &first),
        object(BinaryFormat::Elf, ".nv_fatbin", &rest),
    ];
    assert_eq!(unpacked(&archive(&in_both)), texts());
}

#[test]
fn a_windows_library_may_have_imports() {
    let names = b"cuInit\0nvcuda.dll\0";
    let header = [0, 0xffff, 0, 0x8664, 0, 0, names.len() as u16, 0, 0, 4];
    let import = [header.map(u16::to_le_bytes).as_flattened(), names].concat();
    let code = object(BinaryFormat::Coff, ".nv_fatb", &fatbin(&three()));
    assert_eq!(unpacked(&archive(&[import, code])), texts());
}

#[test]
fn the_other_entries_survive_a_false_size() {
    for (damaged, size, reason) in [
        (1, 5, "damaged"),
        (1, 1 << 27, "false"),
        (2, 5, "false"),
        (2, 1 << 27, "false"),
        (2, u64::MAX, "limit"),
    ] {
        let mut entries = three();
        entries[damaged][56..64].copy_from_slice(&u64::to_le_bytes(size));
        let (status, messages, files) = written(&fatbin(&entries));
        assert!(status == 1 && messages.contains(reason) && files.len() == 2, "{size}: {messages}");
    }
    let mut cut = fatbin(&three());
    cut.truncate(cut.len() - 9);
    let (status, messages, files) = written(&cut);
    assert!(status == 1 && messages.contains("cut short") && files.len() == 2, "{messages}");
}

#[test]
fn a_wrong_checksum_and_a_damaged_kind_are_reported() {
    let (mut checksum, mut kind) = (three(), three());
    // The packed length is at byte 16, and the checksum comes last.
    let packed = u16::from_le_bytes([checksum[2][16], checksum[2][17]]);
    checksum[2][64 + usize::from(packed) - 1] ^= 1;
    kind[0][0] = 0x41;
    for (entries, reason) in [(checksum, "checksum"), (kind, "kind 0x41")] {
        let (status, messages, files) = written(&fatbin(&entries));
        assert!(status == 1 && messages.contains(reason) && files.len() == 2, "{messages}");
    }
    // This kind is NVVM IR.
    let mut entries = three();
    entries[0][0] = 8;
    assert_eq!(unpacked(&fatbin(&entries)), texts()[1..]);
}

#[test]
fn the_headers_alone_give_the_list_and_the_total() {
    // Unpacking would show that these sizes are false.
    let claiming = |megabytes: u64| {
        let mut entry = entry("", ZSTD);
        entry[56..64].copy_from_slice(&(megabytes << 20).to_le_bytes());
        entry
    };
    let run = tool(&["unpack", "-"], fatbin(&[200, 1024, 100, 56].map(claiming)));
    assert_eq!(
        run.stdout,
        "stdin.1.sm_90.ptx  ISA 9.0  209715200 bytes\nstdin.4.sm_90.ptx  ISA 9.0  58720256 bytes\n"
    );
    assert_eq!((run.status, run.stderr.matches("limit of 268435456").count()), (1, 2));
    // A larger binary may hold more.
    let padded = [fatbin(&[claiming(400)]), vec![0; 500_000]].concat();
    assert_eq!(tool(&["unpack", "-"], padded).status, 0);
}

#[test]
fn an_endless_stream_is_refused() {
    for (start, reason) in [(Vec::new(), "no fatbin"), (fatbin(&[]), "limit")] {
        let mut command = Command::new(TOOL);
        let mut child = command
            .args(["unpack", "-"])
            .stdin(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let (mut pipe, zeros) = (child.stdin.take().unwrap(), vec![0; 1 << 20]);
        pipe.write_all(&start).unwrap();
        while pipe.write_all(&zeros).is_ok() {}
        let run = child.wait_with_output().unwrap();
        assert!(
            run.status.code() == Some(1) && String::from_utf8_lossy(&run.stderr).contains(reason),
            "{run:?}"
        );
    }
}

#[test]
fn no_file_of_other_contents_is_replaced_unasked() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("out");
    let unpack = |name: &str, text: &str, options: &[&str]| {
        let binary = folder.path().join(name);
        fs::write(&binary, fatbin(&[entry(text, PLAIN)])).unwrap();
        tool(
            &[&["unpack", binary.to_str().unwrap(), "-o", out.to_str().unwrap()], options].concat(),
            "",
        )
    };
    let text = |stem: &str| text_of(&out.join(format!("{stem}.1.sm_90.ptx")));
    for (name, text) in
        [("libx.so.12.1", "one"), ("libx.so.12.4", "four"), ("libx.so", "old"), ("libx.so", "old")]
    {
        assert_eq!(unpack(name, text, &[]).status, 0);
    }
    let run = unpack("libx.a", "new", &[]);
    assert!(run.status == 2 && run.stderr.contains("--force"), "{run:?}");
    assert_eq!(["libx.so.12.1", "libx.so.12.4", "libx"].map(text), ["one", "four", "old"]);
    assert_eq!((unpack("libx.a", "new", &["--force"]).status, text("libx")), (0, "new".to_owned()));
    assert_eq!(fs::read_dir(&out).unwrap().count(), 3);
}

#[test]
fn no_damage_panics_or_gives_more_than_was_there() {
    let whole = archive(&[object(BinaryFormat::Elf, ".nv_fatbin", &fatbin(&three()))]);
    let mut survivors = 0;
    for (at, byte) in (0..whole.len()).flat_map(|at| [(at, 0), (at, 0xff)]) {
        let mut binary = whole.clone();
        binary[at] = byte;
        let entries = ptx_tools::unpack::read(Cursor::new(binary))
            .into_iter()
            .flat_map(|contents| contents.entries);
        let texts = Vec::from_iter(entries.filter_map(|entry| entry.into_text().ok()));
        assert!(texts.len() <= 3 && texts.concat().len() < whole.len());
        survivors += texts.len();
    }
    assert!(survivors > 4 * whole.len());
}

#[test]
fn a_binary_without_ptx_says_what_it_has() {
    let mut cubin = entry("", PLAIN);
    cubin[0] = 2;
    let mut intermediate = entry("", PLAIN);
    intermediate[0] = 8;
    let cases = [
        (fatbin(&[cubin]), "only machine code"),
        (object(BinaryFormat::Elf, "__nv_relfatbin", &fatbin(&[intermediate])), "only NVVM IR"),
        (object(BinaryFormat::Elf, ".rodata", b"text"), "no code for GPUs"),
        (kernel("ret;").into(), "no fatbin, ELF file"),
    ];
    for (binary, words) in cases {
        let run = tool(&["unpack", "-"], binary);
        assert!(run.status == 1 && run.stderr.contains(words), "{run:?}");
    }
}

#[test]
fn the_other_subcommands_name_unpack() {
    let elf = object(BinaryFormat::Elf, ".nv_fatbin", &fatbin(&three()));
    for binary in
        [fatbin(&three()), archive(std::slice::from_ref(&elf)), elf, b"MZ\x90\0\x03\0".to_vec()]
    {
        for subcommand in ["check", "print", "fmt", "info", "strip"] {
            let run = tool(&[subcommand, "-"], &binary);
            assert!(run.status == 1 && run.stderr.contains("unpack"), "{run:?}");
        }
    }
}

#[test]
#[ignore = "needs PTXAS"]
fn what_nvidia_packs() {
    let (folder, texts) =
        (tempfile::tempdir().unwrap(), [("90", "ret;"), ("90a", "exit;"), ("100f", "trap;")]);
    let texts = texts.map(|(sm, statement)| {
        (sm, kernel(&statement.repeat(50)).replace("sm_90", &format!("sm_{sm}")))
    });
    texts.iter().for_each(|(sm, text)| fs::write(folder.path().join(sm), text).unwrap());
    for options in [
        "--compress=false",
        "--compress-all --compress-mode=speed",
        "--compress-all --compress-mode=size",
        "--compress-all --concat",
    ] {
        let mut fatbinary = Command::new(required("PTXAS").with_file_name("fatbinary"));
        fatbinary.current_dir(&folder).args(["-64", "--create=a.fatbin"]).args(options.split(' '));
        assert!(
            fatbinary
                .args(texts.iter().map(|(sm, _)| format!("--image3=kind=ptx,sm={sm},file={sm}")))
                .status()
                .unwrap()
                .success()
        );
        let contents =
            ptx_tools::unpack::read(fs::File::open(folder.path().join("a.fatbin")).unwrap())
                .unwrap();
        assert_eq!(contents.entries.len(), texts.len(), "{options}");
        for (entry, (sm, text)) in contents.entries.into_iter().zip(&texts) {
            assert_eq!(entry.arch, format!("sm_{sm}"));
            assert!(
                parse(str::from_utf8(&entry.into_text().unwrap()).unwrap()).unwrap()
                    == parse(text).unwrap(),
                "{options}"
            );
        }
    }
}
