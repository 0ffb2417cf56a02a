//! Formatting changes white space and nothing else.

use std::fs;

use ptx_instructions::{format, parse};
use support::{corpus, in_parallel, machine_code, required, sampled};

use crate::harness::{data, kernel, module, ptx_files, text_of, tool};

/// Comments, strings, words and single other characters, by a reading that owes nothing to the lexer.
fn tokens(text: &str) -> Vec<&str> {
    let is_word = |c: char| c.is_ascii_alphanumeric() || "_$.".contains(c);
    // To ptxas, Ctrl-Z is white space.
    let is_blank = |c: char| c.is_ascii_whitespace() || c == '\x1a';
    let (mut all, mut rest) = (Vec::new(), text.trim_start_matches(is_blank));
    while let Some(first) = rest.chars().next() {
        let through = |from: usize, end: &str| {
            rest[from..].find(end).map_or(rest.len(), |at| from + at + end.len())
        };
        let length = match first {
            '/' if rest.starts_with("//") => rest.lines().next().unwrap().len(),
            '/' if rest.starts_with("/*") => through(2, "*/"),
            '"' => through(1, "\""),
            '%' => rest[1..].find(|c| !is_word(c)).map_or(rest.len(), |at| at + 1),
            _ => rest.find(|c| !is_word(c)).unwrap_or(rest.len()).max(first.len_utf8()),
        };
        all.push(&rest[..length]);
        rest = rest[length..].trim_start_matches(is_blank);
    }
    all
}

/// Other white space at the start of each line that starts with a token. Where a comment stands says what it is about,
/// so a line with one stays, and so does the next.
fn reindented(text: &str, random: &mut fastrand::Rng) -> String {
    let (mut new, mut end, mut follows_comment) = (String::new(), 0, false);
    for token in tokens(text) {
        let start = token.as_ptr() as usize - text.as_ptr() as usize;
        let has_comment = || text[start..].lines().next().is_some_and(|line| line.contains('/'));
        match text[end..start].rfind('\n') {
            Some(at) if token != "#" && !follows_comment && !has_comment() => {
                new += &text[end..=end + at];
                new += ["", "\t", "  \t", "         "][random.usize(..4)];
            }
            _ => new += &text[end..start],
        }
        new += token;
        (end, follows_comment) = (start + token.len(), is_comment(token));
    }
    new + &text[end..]
}

fn is_comment(token: &str) -> bool {
    token.starts_with("//") || token.starts_with("/*")
}

/// The tokens, one a line, and without the indentation within comments.
fn content(text: &str) -> String {
    let mut lines = Vec::new();
    for token in tokens(text) {
        let blanks: &[char] = if is_comment(token) { &[' ', '\t'] } else { &[] };
        lines.extend(token.split('\n').map(|line| line.trim_start_matches(blanks)));
    }
    lines.join("\n")
}

fn holds(text: &str) -> Result<String, String> {
    let formatted = format(text).map_err(|error| error.to_string())?;
    let same =
        |a: &str, b: &str, otherwise: &str| match a.lines().zip(b.lines()).find(|(a, b)| a != b) {
            _ if a == b => Ok(()),
            lines => Err(format!("{otherwise}: {lines:?}")),
        };
    same(&content(text), &content(&formatted), "a token differs")?;
    same(
        &formatted,
        &format(&formatted).map_err(|error| error.to_string())?,
        "it is not idempotent",
    )?;
    // The indentation within embedded source is a part of it.
    if !text.contains(".source_begin") {
        let other = format(&reindented(text, &mut fastrand::Rng::with_seed(1)))
            .map_err(|error| error.to_string())?;
        same(&formatted, &other, "the indentation matters")?;
    }
    if parse(text).unwrap() == parse(&formatted).unwrap() {
        Ok(formatted)
    } else {
        Err("the tree differs".to_owned())
    }
}

fn all_hold(texts: &[(String, String)]) {
    let failure =
        |(name, text): &(String, String)| Some(format!("{name}: {:.300}", holds(text).err()?));
    let failures = Vec::from_iter(in_parallel(texts, failure).into_iter().flatten());
    assert!(failures.is_empty(), "{} of {}: {failures:#?}", failures.len(), texts.len());
}

fn readable(folder: &std::path::Path) -> Vec<(String, String)> {
    let mut all = Vec::from_iter(
        ptx_files(folder).iter().map(|file| (file.display().to_string(), text_of(file))),
    );
    all.retain(|(_, text)| parse(text).is_ok() && !text.starts_with('\u{feff}'));
    assert!(all.len() > 20, "{} has only {} modules", folder.display(), all.len());
    all
}

#[test]
fn the_layout() {
    let registers = Vec::from_iter((0..32).map(|at| format!("%f{at}"))).join(",");
    let text = module(&format!(
        "// Kept.\n\n\n\n.global .u32 t[2]={{1,-2}};.visible .entry k(.param .u64 a,.param .u32 n).maxntid 64,1,1{{\n\
         .reg .f32 %f<32>;.reg .pred p;.reg .b32 r;\n\n\
         mov.b32\tr , 0x0F ;  // why  \n@!p bra L;ld.global.v2.f32 {{ %f0,%f1 }},[ t + 0 ];\n\n\
         L:{{ /* inner */\ntcgen05.ld.sync.aligned.32x32b.x32.b32 {{{registers}}},[r];}}\nret;}}"
    ));
    insta::assert_snapshot!(holds(&text).unwrap());
}

#[test]
fn a_file_that_a_person_wrote() {
    let text = text_of(&data("hand-written.ptx"));
    let formatted = holds(&text).unwrap();
    assert_eq!(holds(&text.replace('\n', "\r\n")).unwrap(), formatted.replace('\n', "\r\n"));
    insta::assert_snapshot!(formatted);
}

#[test]
fn any_mix_of_comments_and_line_breaks_comes_to_rest() {
    let (text, mut random) = (text_of(&data("hand-written.ptx")), fastrand::Rng::with_seed(1));
    let long = format!(" /* {} */ ", "x".repeat(70));
    let gaps = [
        "\n",
        "\n\n",
        "\n\t",
        " /* c */ ",
        " // c\n",
        "\n  // c\n",
        "\n    // c\n",
        "\t/* c\n\t d */",
        "\n /* c\nd */\n",
        &long,
    ];
    let all = tokens(&text);
    let starts =
        Vec::from_iter(all.iter().map(|token| token.as_ptr() as usize - text.as_ptr() as usize));
    // The header and the two characters of an operator stay together.
    let is_free =
        |at: &usize| *at > text.find(".const").unwrap() && !text[..*at].ends_with(['<', '>']);
    let mutants = (0..300).map(|number| {
        let mut mutant = if number % 2 == 0 { text.clone() } else { text.replace(",\n", ", ") };
        for at in starts.iter().copied().filter(is_free).rev() {
            if random.u8(..8) == 0 {
                mutant.insert_str(at, gaps[random.usize(..gaps.len())]);
            }
        }
        (number.to_string(), mutant)
    });
    all_hold(&Vec::from_iter(mutants));
}

#[test]
#[ignore = "needs the program patch"]
fn the_patch_of_check_applies() {
    use std::process::Command;
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path().canonicalize().unwrap();
    let text = kernel(&format!("ret;\n{}exit; // a\rb", "    ret;\n".repeat(9)));
    let files = [
        ("plain.ptx", text.clone()),
        ("a blank, a \" and a \t.ptx", text.clone()),
        ("crlf.ptx", text.replace('\n', "\r\n")),
        ("unended.ptx", text.trim_end().to_owned()),
        ("marked.ptx", format!("\u{feff} {text}\0")),
    ];
    fs::create_dir(root.join("in")).unwrap();
    for path in [root.join("in"), "./in".into()] {
        files.iter().for_each(|(name, text)| fs::write(root.join("in").join(name), text).unwrap());
        let mut check = Command::new(crate::harness::TOOL);
        let patch = check.current_dir(&root).args(["fmt", "--check"]).arg(path).output().unwrap();
        fs::write(root.join("patch"), patch.stdout).unwrap();
        let run = Command::new("patch")
            .current_dir(&root)
            .args(["-p0", "-f", "-F0", "-i", "patch"])
            .output()
            .unwrap();
        assert!(run.status.success(), "{run:?}");
        for (name, text) in &files {
            assert_eq!(text_of(&root.join("in").join(name)), format(text).unwrap(), "{name}");
        }
    }
}

#[test]
fn our_own_modules() {
    all_hold(&readable(&data("")));
}

#[test]
fn a_comment_or_a_line_break_may_stand_between_any_two_tokens() {
    let text = module(
        ".global .u32 t[2] = {1, 2 ? 3 : 4};\n.func (.param .u32 r) f(.param .u32 a) .noreturn;\n\
         .entry k(.param .u32 n) { .reg .pred p<2>; L: @!p0 setp.eq.u32 p0|p1, 1, -2; { ret; } }\n\
         .section .debug_str { S: .b8 1, 2 }",
    );
    let starts = Vec::from_iter(
        tokens(&text).iter().map(|token| token.as_ptr() as usize - text.as_ptr() as usize),
    );
    // ptxas takes `.version` and its number as one token.
    let changed = starts[2..].iter().flat_map(|at| {
        ["/* c */", " // c\n", "\n\n/* c\n d */\n\n", "\n\n", "\n# 7 \"a.cu\"\n"]
            .map(|gap| (format!("{gap:?} at {at}"), [&text[..*at], gap, &text[*at..]].concat()))
    });
    all_hold(&Vec::from_iter(changed));
}

#[test]
#[ignore = "needs PTX_SHARED"]
fn the_corpus_and_the_syntax_samples() {
    let real = corpus().into_iter().map(|sample| (sample.path, sample.text));
    all_hold(&sampled(real.chain(readable(&required("PTX_SHARED").join("syntax"))).collect()));
}

#[test]
#[ignore = "needs PTX_SHARED and PTXAS"]
fn ptxas_makes_the_same_code() {
    let samples = sampled(sampled(Vec::from_iter(
        corpus().into_iter().filter(|sample| sample.release.is_some()),
    )));
    in_parallel(&samples, |sample| {
        let [old, new] = [&sample.text, &format(&sample.text).unwrap()]
            .map(|text| sample.assemble(text).map(|cubin| machine_code(&cubin)));
        assert!(old.is_ok() && old == new, "{}: {:?}", sample.path, new.err());
    });
}

#[test]
fn a_file_keeps_its_line_endings_and_encoding() {
    let (text, folder) = (kernel("ret; // café"), tempfile::tempdir().unwrap());
    let encodings: [fn(&str) -> Vec<u8>; 5] = [
        |text| text.replace('\n', "\r\n").into(),
        |text| format!("\u{feff}{text}").into(),
        |text| format!("{text}\0").into(),
        |text| text.chars().map(|c| c as u8).collect(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ];
    let path = |number: usize| folder.path().join(format!("{number}.ptx"));
    (0..)
        .zip(encodings)
        .for_each(|(number, encoded)| fs::write(path(number), encoded(&text)).unwrap());
    assert_eq!(tool(&["fmt", folder.path().to_str().unwrap()], "").status, 0);
    for (number, encoded) in (0..).zip(encodings) {
        assert_eq!(fs::read(path(number)).unwrap(), encoded(&format(&text).unwrap()), "{number}");
    }
}

#[test]
fn check_and_a_syntax_error_leave_the_file_alone() {
    let folder = tempfile::tempdir().unwrap();
    let (good, bad, all) = (
        folder.path().join("good.ptx"),
        folder.path().join("bad.ptx"),
        folder.path().to_str().unwrap(),
    );
    fs::write(&good, kernel("ret;")).unwrap();
    let run = tool(&["fmt", "--check", all], "");
    assert!(
        run.status == 1 && run.stdout.contains("-ret;\n") && run.stdout.contains("+    ret;\n"),
        "{run:?}"
    );
    assert_eq!(text_of(&good), kernel("ret;"));

    fs::write(&bad, kernel("rett;")).unwrap();
    let run = tool(&["fmt", all], "");
    assert!(run.status == 1 && run.stderr.contains("bad.ptx:5:1"), "{run:?}");
    assert_eq!(text_of(&bad), kernel("rett;"));
    assert_eq!(text_of(&good), tool(&["fmt", "-"], kernel("ret;")).stdout);
    assert_eq!(tool(&["fmt", "--check", good.to_str().unwrap()], "").status, 0);
}

#[test]
fn a_ctrl_z_stays() {
    for text in [
        kernel("ret;") + "\x1a",
        kernel("ret;") + "// \x1a",
        kernel("ret\x1a\x1a;\x1a\nexit;") + "\x1a\n",
    ] {
        let formatted = holds(&text).unwrap();
        assert_eq!(formatted.matches('\x1a').count(), text.matches('\x1a').count());
        assert_eq!(formatted.chars().last(), text.chars().last());
    }
}

#[test]
fn bytes_that_are_no_characters_stay() {
    let (text, file) = (kernel("ret; // ?\u{fffd}!"), tempfile::NamedTempFile::new().unwrap());
    let path = file.path().to_str().unwrap();
    for bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        let encoded = |text: &str| -> Vec<u8> {
            let damaged = |unit| match u8::try_from(unit) {
                Ok(b'?') => 0xd800,
                Ok(b'!') => 0xdc01,
                _ => unit,
            };
            format!("\u{feff}{text}").encode_utf16().map(damaged).flat_map(bytes).collect()
        };
        fs::write(&file, encoded(&text)).unwrap();
        assert_eq!(tool(&["fmt", path], "").status, 0);
        assert_eq!(fs::read(&file).unwrap(), encoded(&format(&text).unwrap()));

        let cut = [encoded(&(text.clone() + "// a")), vec![b'b']].concat();
        fs::write(&file, &cut).unwrap();
        assert_eq!((tool(&["fmt", path], "").status, fs::read(&file).unwrap()), (2, cut));
    }
    fs::write(&file, [text.as_bytes(), b"// caf\xe9\n"].concat()).unwrap();
    let run = std::process::Command::new(crate::harness::TOOL)
        .args(["fmt", "--check", path])
        .output()
        .unwrap();
    assert!(run.stdout.ends_with(b" // caf\xe9\n"), "{run:?}");
}

#[test]
fn the_patch_of_a_file_that_is_compared_in_pieces_has_every_change() {
    let lines = (0..70_000)
        .map(|number| format!("{}// {number}\n", [" ", ""][usize::from(number % 999 > 0)]));
    let patch = tool(
        &["fmt", "--check", "-"],
        module("").trim_end().to_owned() + "\n" + &String::from_iter(lines),
    )
    .stdout;
    assert_eq!(["\n- //", "\n+//", "\n@@"].map(|start| patch.matches(start).count()), [71; 3]);
}

#[test]
fn a_choice_has_blanks_around_its_colon() {
    let formatted = format(&module(".global .u32 e[] = {1?2:3, 1?2:-3};")).unwrap();
    assert!(formatted.contains("{1 ? 2 : 3, 1 ? 2 : -3}"), "{formatted}");
}
