//! The manual: docs/quantities.md is the theories' own documentation, and every link leads to a file.

use crate::support::{assert_current, files_under, read, root};

const THEORIES: [(&str, &str); 8] = [
    ("core", "Functions, matrices and fields"),
    ("riemann", "Riemannian geometry"),
    ("frame", "Distributions and frames"),
    ("wagner", "Wagner's construction"),
    ("variational", "Constrained variational motion"),
    ("motion", "Equations of motion"),
    ("inverse", "The inverse problem"),
    ("extension", "Extensions of Σ"),
];

const PREFACE: &str = "\
# Quantities and properties

This page is made from the `##` lines of [crates/theories](../crates/theories), where each definition is written out;
`ANHOLON_UPDATE=1 cargo test` rewrites it. The properties of sets are in [Real sets](sets.md).

Indices count from 1: the lower ones in printed order, then the upper ones. i, j, k and l run over the coordinates,
and a, b, c and d over the frame e. A variable's name may stand for its index. A property goes under `holds`.
";

/// `name(parameters)[indices]`, without the ranges of the indices.
fn head(definition: &str) -> String {
    let head = definition.split(" =").next().unwrap();
    let Some((name, indices)) = head.split_once('[') else { return head.into() };
    let indices: Vec<_> = indices.split(',').map(|index| &index.trim()[..1]).collect();
    format!("{name}[{}]", indices.join(","))
}

#[test]
fn the_list_of_quantities_is_current() {
    let mut page = PREFACE.to_owned();
    for (file, title) in THEORIES {
        page += &format!("\n## {title}\n\n| name | meaning |\n|---|---|\n");
        let (text, mut doc) = (read(format!("crates/theories/{file}.def")), Vec::new());
        for (line, next) in text.lines().zip(text.lines().skip(1).chain([""])) {
            if let Some(words) = line.strip_prefix("## ") {
                doc.push(words.replace('*', "\\*"));
            } else if !doc.is_empty() {
                let is_property =
                    ["vanishes(", "suffices("].iter().any(|kind| line.contains(kind) || next.trim().starts_with(kind));
                let kind = if is_property { "Property. " } else { "" };
                page += &format!("| `{}` | {kind}{} |\n", head(line), std::mem::take(&mut doc).join(" "));
            }
        }
    }
    assert_current("docs/quantities.md", &page);
}

#[test]
fn links_lead_to_files() {
    let pages = ["docs", "papers"].map(|folder| root().join(folder));
    let pages = pages.iter().flat_map(|folder| files_under(folder, "md").into_iter().map(|page| folder.join(page)));
    for page in pages.chain([root().join("README.md")]).filter(|page| !page.ends_with("errata.md")) {
        for rest in read(&page).split("](").skip(1) {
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
