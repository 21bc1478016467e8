//! The manual: docs/quantities.md is the theories' own documentation, and every link leads to a file.

use anholon_statement::expr::Expr;
use anholon_theories::{BUILT_IN, Definition, MODULES, binder_name, definition};

use crate::support::{assert_current, files_under, read, root};

/// The order in which the first theories are listed. The others follow.
const FIRST: [&str; 9] =
    ["elementary", "core", "linear", "riemann", "frame", "wagner", "constraints", "motion", "variational"];

const PREFACE: &str = "\
# Quantities and properties

This page is made from the `##` lines of [the theories](../crates/theories/definitions), where each definition is written out;
`ANHOLON_UPDATE=1 cargo test` rewrites it. The properties of sets are in [Real sets](sets.md).

Indices count from 1: the lower ones in printed order, then the upper ones. i, j, k and l run over the coordinates,
and a, b, c and d over the frame e. A variable's name may stand for its index. A property goes under `holds`.
";

/// `name(parameters)[indices]`, without the ranges of the indices.
fn head(definition: &Definition) -> String {
    let names = |list: &[Expr], gap| list.iter().map(|own| binder_name(own).unwrap()).collect::<Vec<_>>().join(gap);
    let parameters = (!definition.parameters.is_empty()).then(|| format!("({})", names(definition.parameters, ", ")));
    let indices = (!definition.indices.is_empty()).then(|| format!("[{}]", names(definition.indices, ",")));
    [Some(definition.name.into()), parameters, indices].into_iter().flatten().collect()
}

#[test]
fn the_list_of_quantities_is_current() {
    let (mut page, mut modules) = (PREFACE.to_owned(), MODULES.to_vec());
    modules.sort_by_key(|module| FIRST.iter().position(|own| *own == module.0).unwrap_or(FIRST.len()));
    for (module, text) in modules {
        let title = text.lines().next().unwrap().strip_prefix("# ").unwrap();
        page += &format!("\n## {title}\n\n| name | meaning |\n|---|---|\n");
        for (name, _) in BUILT_IN.names().filter(|own| own.1 == module && BUILT_IN.is_public(own.0)) {
            let own = definition(name).unwrap();
            let words: Vec<_> = own.doc.lines().map(|line| line[3..].replace('*', "\\*").replace('|', "\\|")).collect();
            page += &format!(
                "| `{}` | {}{} |\n",
                head(own),
                if own.is_property() { "Property. " } else { "" },
                words.join(" ")
            );
        }
    }
    assert_current("docs/quantities.md", &page);
}

#[test]
fn links_lead_to_files() {
    let pages = ["docs", "papers"].map(|folder| root().join(folder));
    let pages = pages.iter().flat_map(|folder| files_under(folder, "md").into_iter().map(|page| folder.join(page)));
    for page in pages.chain([root().join("README.md")]).filter(|page| !page.ends_with("errata.md")) {
        let outside_code: String = read(&page).split('`').step_by(2).collect();
        for rest in outside_code.split("](").skip(1) {
            let target = rest.split([')', '#']).next().unwrap();
            assert!(page.parent().unwrap().join(target).exists(), "{}: {target}", page.display());
        }
    }
}

fn first_block(page: &str, language: &str) -> String {
    read(page).split_once(&format!("```{language}\n")).unwrap().1.split_once("```").unwrap().0.into()
}

#[test]
fn the_examples_do_what_they_say() {
    let report = anholon::audit(&first_block("README.md", "toml"), &Default::default()).unwrap();
    assert_eq!(report.claims().next().unwrap().diagnosis().unwrap(), "the sign is wrong");
    let accepted = anholon::check(&first_block("docs/certificates.md", "json")).unwrap();
    assert!(accepted.verdicts().eq([("c", anholon::Verdict::Verified)]));
}
