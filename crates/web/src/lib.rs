//! The public API as the page's worker calls it. Each result is JSON, of a type in web/src/protocol.ts.

mod marks;
mod papers;

use std::time::Duration;

use anholon::{Error, Format, Options};
use serde_json::{Value, json};
use wasm_bindgen::prelude::wasm_bindgen;

use marks::Marks;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = host)]
    fn progress(done: usize, total: usize);

    #[wasm_bindgen(js_namespace = host)]
    fn panicked(message: &str);
}

/// A panic is a trap, which carries no message of its own.
#[wasm_bindgen(start)]
fn start() {
    std::panic::set_hook(Box::new(|panic| panicked(&panic.to_string())));
}

#[wasm_bindgen]
pub fn audit(name: &str, file: &str, seconds: u32) -> String {
    let options = Options::default().name(name).timeout(Duration::from_secs(seconds.into())).progress(progress);
    let marks = Marks::new(file);
    let outcome = match anholon::audit(file, &options) {
        Ok(report) => json!({
            "kind": "report",
            "html": report.html_fragment(),
            "marks": marks.of_report(&report),
            "certificates": report.certificates(),
            "files": {
                "latex": report.render(Format::Latex),
                "markdown": report.render(Format::Markdown),
                "html": report.render(Format::Html),
            },
        }),
        Err(error) => refusal(&error, marks.of_error(&error)),
    };
    outcome.to_string()
}

/// Replays a certificate, and says whether its statement is the file's.
#[wasm_bindgen]
pub fn check(certificate: &str, file: &str) -> String {
    let against = anholon::check_against(certificate, file);
    let matches = against.is_ok();
    let outcome = match against.or_else(|_| anholon::check(certificate)) {
        Ok(accepted) => json!({
            "kind": "accepted",
            "matches": matches,
            "verdicts": accepted.verdicts().collect::<Vec<_>>(),
            "statement": accepted.statement(),
        }),
        Err(error) => refusal(&error, Vec::new()),
    };
    outcome.to_string()
}

/// Drafts the papers among some files.
#[wasm_bindgen]
pub fn draft(paths: Vec<String>, texts: Vec<String>) -> String {
    let files = paths.into_iter().zip(texts).collect();
    let papers = papers::drafts(&files).into_iter().map(|(name, draft)| match draft {
        Ok(draft) => {
            json!({ "name": name, "text": draft.text(), "summary": draft.summary(), "warnings": draft.warnings() })
        }
        Err(error) => json!({ "name": name, "text": "", "summary": null, "warnings": reasons(&error) }),
    });
    json!({ "kind": "drafts", "papers": papers.collect::<Vec<_>>() }).to_string()
}

fn reasons(error: &Error) -> Vec<&str> {
    error.diagnostics().iter().map(|fault| fault.message.as_str()).collect()
}

fn refusal(error: &Error, marks: Vec<Value>) -> Value {
    json!({ "kind": "refusal", "message": error.to_string(), "reasons": reasons(error), "marks": marks })
}
