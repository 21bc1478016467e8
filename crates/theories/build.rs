//! Lists the `.def` files, so that a new theory needs no change in Rust.

use std::path::Path;
use std::{env, fs};

fn main() -> std::io::Result<()> {
    println!("cargo::rerun-if-changed=definitions");
    let mut modules = Vec::new();
    for entry in fs::read_dir("definitions")? {
        let path = entry?.path();
        if let Some(name) = path.file_stem().filter(|_| path.extension().is_some_and(|own| own == "def")) {
            modules.push(format!("({name:?}, include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/\", {path:?})))"));
        }
    }
    modules.sort();
    let list = Path::new(&env::var_os("OUT_DIR").unwrap_or_default()).join("modules.rs");
    fs::write(list, format!("&[{}]", modules.join(", ")))
}
