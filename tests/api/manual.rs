//! The manual is complete. Its snippets run as the doctests of `tests/crates/manual`.

use std::fs;
use std::path::{Path, PathBuf};

use regex_lite::Regex;

use crate::harness::tool;

fn files(folder: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(format!("{}/{folder}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    entries.map(|entry| entry.unwrap().path()).collect()
}

#[test]
fn every_page_is_in_the_readme_and_has_its_snippets_run() {
    for page in files("docs") {
        let path = format!("docs/{}", page.file_name().unwrap().display());
        assert!(include_str!("../../README.md").contains(&format!("]({path})")), "{path}");
        assert!(
            include_str!("../crates/manual/src/lib.rs").contains(&format!("\"{path}")),
            "{path}"
        );
        assert!(!fs::read_to_string(&page).unwrap().contains("\n# Ok"), "{path} hides a line");
    }
}

#[test]
fn every_link_between_pages_reaches_its_heading() {
    let link = Regex::new(r"\]\(([\w./-]*)#([\w-]+)\)").unwrap();
    let anchor = |heading: &str| {
        let kept = heading.trim_start_matches(['#', ' ']).to_lowercase().replace(' ', "-");
        kept.replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), "")
    };
    let mut count = 0;
    for page in
        files("docs").into_iter().chain([Path::new(env!("CARGO_MANIFEST_DIR")).join("README.md")])
    {
        for found in link.captures_iter(&fs::read_to_string(&page).unwrap()) {
            let target =
                if found[1].is_empty() { page.clone() } else { page.with_file_name(&found[1]) };
            let text = fs::read_to_string(target).unwrap();
            let mut headings = text.lines().filter(|line| line.starts_with('#'));
            assert!(headings.any(|heading| anchor(heading) == found[2]), "{page:?}: {}", &found[0]);
            count += 1;
        }
    }
    assert!(count >= 10);
}

#[test]
fn the_readme_shows_what_check_and_diff_print() {
    let saxpy = include_str!("../../examples/saxpy.ptx");
    let checked = tool(&["check", "-"], saxpy.replace("fma.rn", "fma"));
    let changed = saxpy.replace("%f", "%v").replace("fma.rn", "fma.rz");
    let compared = tool(&["diff", "examples/saxpy.ptx", "-"], changed);
    for output in [checked.stderr, compared.stdout] {
        let block = format!(" -\n{}\n```", output.trim_end());
        assert!(include_str!("../../README.md").contains(&block), "{output}");
    }
}
