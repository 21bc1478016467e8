//! Any text is read as a formula, or refused at its own characters. What is read prints as text that reads the same.
#![no_main]

use std::sync::LazyLock;

const FILE: &str = include_str!("../symbols.toml");

libfuzzer_sys::fuzz_target!(|text: &str| {
    static AUDIT: LazyLock<anholon::fuzzing::Audit> = LazyLock::new(|| anholon::fuzzing::load(FILE).unwrap());
    match AUDIT.read(text) {
        Ok(formula) => assert_eq!(
            formula.to_string().parse::<anholon::standalone::Expr>().unwrap().to_string(),
            formula.to_string()
        ),
        Err(refusal) => assert!(text.get(refusal.span).is_some()),
    }
});
