//! What the ISA manual means by some words. A line that uses them otherwise was pasted without its sets.

/// Names of sets in the manual, none of which is a modifier of NVIDIA's.
const SET_NAMES: &str = "
    .ss .space .sem .stsem .ldsem .redsem .scope .rnd .irnd .frnd .frnd2 .frnd3 .cmp .CmpOp .BoolOp .vec
    .redOp .redop .bitOp .secop .load_mode .cop .alayout .blayout .geom .cta_group .completion_mechanism .spvariant
    .proxykind .to_proxykind::from_proxykind .to_proxy::from_proxy .asel .bsel .dsel .field1 .field2 .field3
    .src_fmt .dst_fmt .convertType .abType .cType
";

/// Those that are also plain words. Straight after the opcode, as in `acme.op`, they name the instruction.
const PLAIN_SET_NAMES: [&str; 14] = [
    ".comp", ".query", ".action", ".op", ".op2", ".mode", ".shape", ".layout", ".dim", ".num",
    ".src", ".dst", ".kind", ".level",
];

pub(crate) fn may_name_instruction(word: &str) -> bool {
    PLAIN_SET_NAMES.contains(&word)
}

/// Modifiers that are either there or not.
const FLAGS: &str = ".sat .satfinite .ftz .noftz .relu .approx .full .cc .uni .sync .aligned .abs .NaN .xorsign .trans .nc";

pub(crate) fn is_set_name(word: &str) -> bool {
    let stem = word.trim_end_matches(|c: char| c.is_ascii_digit());
    SET_NAMES.split_whitespace().any(|name| name == word)
        || may_name_instruction(word)
        || [".level::", ".level1::", ".level2::"].iter().any(|start| word.starts_with(start))
        || (stem.ends_with("type") && stem.len() <= ".abtype".len())
}

pub(crate) fn is_flag(word: &str) -> bool {
    FLAGS.split_whitespace().any(|flag| flag == word)
}

/// Whether it is spelt as NVIDIA's types are. Only rustc knows whether it is one.
pub(crate) fn looks_like_type(word: &str) -> bool {
    let has_width = |start: &&str| {
        word.strip_prefix(start).is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
    };
    [".b", ".s", ".u", ".f", ".bf", ".tf", ".e", ".ue"].iter().any(has_width) || word == ".pred"
}

pub(crate) fn is_space(word: &str) -> bool {
    let base = word.split("::").next().unwrap_or(word);
    [".const", ".global", ".local", ".param", ".shared"].contains(&base)
}
