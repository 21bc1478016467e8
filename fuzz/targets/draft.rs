//! Whatever the paper, the drafted claims can be appended to the notation's file.
#![no_main]

use std::sync::LazyLock;

use anholon::fuzzing::{Audit, draft, load};

const FILE: &str = include_str!("../symbols.toml");

libfuzzer_sys::fuzz_target!(|paper: &str| {
    static AUDIT: LazyLock<Audit> = LazyLock::new(|| load(FILE).unwrap());
    let drafted = draft(&AUDIT, paper, None);
    if drafted.count > 0 {
        assert_eq!(load(&format!("{FILE}{}", drafted.claims)).unwrap().claims.len(), drafted.count);
    }
});
