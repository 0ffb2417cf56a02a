//! The manual is complete. Its snippets run as the doctests of `tests/crates/manual`.

use std::fs;
use std::path::PathBuf;

fn files(folder: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(format!("{}/{folder}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    entries.map(|entry| entry.unwrap().path()).collect()
}

#[test]
fn every_page_is_in_the_readme_and_has_its_snippets_run() {
    for page in files("docs") {
        let path = format!("docs/{}", page.file_name().unwrap().display());
        assert!(include_str!("../../README.md").contains(&format!("]({path})")), "{path}");
        assert!(include_str!("../crates/manual/src/lib.rs").contains(&path), "{path}");
    }
}

#[test]
fn every_known_difference_from_ptxas_is_explained() {
    let rows: String = files("tests/differential/known")
        .iter()
        .map(|file| fs::read_to_string(file).unwrap())
        .collect();
    for (reason, _) in
        rows.lines().filter(|row| !row.starts_with('#')).filter_map(|row| row.split_once('\t'))
    {
        assert!(include_str!("../../docs/isa.md").contains(&format!("`{reason}`")), "{reason}");
    }
}
