//! The targets of a gate that names a group. The attribute cannot see what the group's macro gives,
//! so that text is split into names here, while compiling.

/// The number of names in the text, between blanks.
pub const fn count_targets(text: &str) -> usize {
    let (mut rest, mut count) = (text.trim_ascii(), 0);
    while !rest.is_empty() {
        rest = first_name(rest).1;
        count += 1;
    }
    // A gate without targets would hold on every target.
    assert!(count > 0, "a group of targets needs at least one");
    count
}

/// The `N` names of the text.
pub const fn split_targets<const N: usize>(text: &str) -> [&str; N] {
    let (mut names, mut rest, mut index) = ([""; N], text.trim_ascii(), 0);
    while index < N {
        (names[index], rest) = first_name(rest);
        index += 1;
    }
    names
}

/// The first name, and the text from the next one on.
const fn first_name(text: &str) -> (&str, &str) {
    let (bytes, mut end) = (text.as_bytes(), 0);
    while end < bytes.len() && !bytes[end].is_ascii_whitespace() {
        let is_of_a_name = bytes[end].is_ascii_alphanumeric() || bytes[end] == b'_';
        assert!(is_of_a_name, "a group of targets holds only names, with blanks between them");
        end += 1;
    }
    let (name, rest) = text.split_at(end);
    (name, rest.trim_ascii_start())
}
