//! Any text is accepted or rejected as a certificate, and an accepted one can be shown.
#![no_main]

use anholon::standalone::{check, read, show};

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(certificate) = read(text)
        && let Ok(checked) = check(&certificate)
    {
        show(&certificate, &checked);
    }
});
