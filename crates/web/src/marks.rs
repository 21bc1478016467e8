//! What the editor marks. The engine counts bytes, and JavaScript counts UTF-16 units.

use std::ops::Range;

use anholon::{Claim, Diagnostic, Error, Report};
use serde_json::{Value, json};

pub struct Marks {
    /// The first byte of the character that each unit belongs to.
    bytes: Vec<usize>,
}

impl Marks {
    pub fn new(file: &str) -> Self {
        let units = file.char_indices().flat_map(|(byte, character)| std::iter::repeat_n(byte, character.len_utf16()));
        Self { bytes: units.collect() }
    }

    pub fn of_report(&self, report: &Report) -> Vec<Value> {
        let warnings = report.warnings().into_iter().map(|warning| self.of_fault(&warning, "warning"));
        report.claims().map(|claim| self.of_claim(claim)).chain(warnings).collect()
    }

    pub fn of_error(&self, error: &Error) -> Vec<Value> {
        error.diagnostics().iter().map(|fault| self.of_fault(fault, "error")).collect()
    }

    fn of_claim(&self, claim: Claim) -> Value {
        let kind = claim.verdict().to_string();
        let mut mark = match claim.diagnostic() {
            Some(fault) => self.of_fault(&fault, &kind),
            None => self.mark(claim.span(), &kind, claim.diagnosis().or_else(|| claim.message()), None),
        };
        mark["claim"] = claim.id().into();
        mark
    }

    fn of_fault(&self, fault: &Diagnostic, kind: &str) -> Value {
        self.mark(fault.span.clone().unwrap_or_default(), kind, Some(fault.message.clone()), fault.hint.as_deref())
    }

    fn mark(&self, span: Range<usize>, kind: &str, message: Option<String>, hint: Option<&str>) -> Value {
        let [from, to] = [span.start, span.end].map(|offset| self.bytes.partition_point(|&byte| byte < offset));
        json!({ "from": from, "to": to, "kind": kind, "message": message, "hint": hint, "claim": null })
    }
}
