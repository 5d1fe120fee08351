//! For the tests that keep the generated parts of the docs true.

use std::path::Path;
use std::{env, fs};

/// Asserts that what follows `marker` in a page of the docs is `expected`, or makes it so if
/// `UPDATE_DOCS` is set.
#[track_caller]
pub(crate) fn assert_page_ends_with(page: &str, marker: &str, expected: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../docs")
        .join(page);
    let text = fs::read_to_string(&path).unwrap().replace('\r', "");
    let (written, generated) = text.split_once(marker).unwrap();
    if env::var_os("UPDATE_DOCS").is_some() {
        return fs::write(path, [written, marker, expected].concat()).unwrap();
    }
    assert!(generated == expected, "run this test with UPDATE_DOCS=1");
}
