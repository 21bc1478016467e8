//! How the statement of a certificate differs from that of an audit file.

use std::collections::BTreeSet;

use anholon_statement::statement::Statement;
use serde_json::Value;

/// Where a certificate's statement is not the audit file's. Formulas are compared as a certificate
/// writes them, since `(a*b)*c` and `a*b*c` are one text.
pub fn differences(certified: &Statement, wanted: &Statement) -> Vec<String> {
    let [certified, wanted] =
        [certified, wanted].map(|statement| serde_json::to_value(statement).expect("every key is a string"));
    let mut found = Vec::new();
    compare("", &certified, &wanted, &mut found);
    found
}

fn compare(path: &str, certified: &Value, wanted: &Value, found: &mut Vec<String>) {
    match (certified, wanted) {
        _ if certified == wanted => {}
        (Value::Object(these), Value::Object(those)) => {
            for key in these.keys().chain(those.keys()).collect::<BTreeSet<_>>() {
                let path = if path.is_empty() { key.clone() } else { format!("{path}.{key}") };
                compare(&path, &certified[key], &wanted[key], found);
            }
        }
        (Value::Array(these), Value::Array(those)) if path == "claims" => {
            let before = found.len();
            let [these, those] = [these, those].map(|claims| by_name(claims));
            compare(path, &these, &those, found);
            if found.len() == before {
                found.push("claims: they are in another order, or repeated".into());
            }
        }
        // Definitions may come in any order.
        (Value::Array(these), Value::Array(those))
            if (path.ends_with("define") || path.ends_with("quantities")) && sorted(these) == sorted(those) => {}
        (Value::Array(these), Value::Array(those)) if these.len() == those.len() => {
            for (place, (this, that)) in these.iter().zip(those).enumerate() {
                compare(&format!("{path}[{}]", place + 1), this, that, found);
            }
        }
        (Value::Null, _) => found.push(format!("{path}: only the file has it")),
        (_, Value::Null) => found.push(format!("{path}: only the certificate has it")),
        _ => {
            let [this, that] = from_first_difference([certified, wanted].map(Value::to_string));
            found.push(format!("{path}: the certificate has {this}, and the file {that}"));
        }
    }
}

fn sorted(definitions: &[Value]) -> Vec<String> {
    let mut all: Vec<_> = definitions.iter().map(Value::to_string).collect();
    all.sort();
    all
}

fn by_name(claims: &[Value]) -> Value {
    let name = |claim: &Value| {
        let role = claim["role"].as_str().map(|role| format!(" ({role})")).unwrap_or_default();
        format!("`{}`{role}", claim["id"].as_str().unwrap_or_default())
    };
    Value::Object(claims.iter().map(|claim| (name(claim), claim.clone())).collect())
}

/// The parts of two texts around the place where they first differ.
fn from_first_difference(texts: [String; 2]) -> [String; 2] {
    const CONTEXT: usize = 40;
    let common = texts[0].chars().zip(texts[1].chars()).take_while(|(a, b)| a == b).count();
    let skipped = common.saturating_sub(CONTEXT);
    texts.map(|text| {
        let rest: String = text.chars().skip(skipped).collect();
        format!("{}{}", if skipped > 0 { "… " } else { "" }, rest.chars().take(3 * CONTEXT).collect::<String>())
    })
}
