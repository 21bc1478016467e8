//! Whatever the paper, its draft can be loaded, and the drafted claims can be appended to the notation's file.
#![no_main]

use std::sync::LazyLock;

use anholon::fuzzing::{Audit, Source, claims, draft, load};

const FILE: &str = include_str!("../symbols.toml");

libfuzzer_sys::fuzz_target!(|text: &str| {
    static AUDIT: LazyLock<Audit> = LazyLock::new(|| load(FILE).unwrap());
    let whole = draft(Source { text, include: &mut |_| None, lines: None });
    assert_eq!(load(&whole.text).unwrap().with_parts().map(|part| part.claims.len()).sum::<usize>(), whole.claims);

    let drafted = claims(&AUDIT, Source { text, include: &mut |_| None, lines: None });
    if drafted.count > 0 {
        assert_eq!(load(&format!("{FILE}{}", drafted.text)).unwrap().claims.len(), drafted.count);
    }
});
