//! `anholon-web-glue MODULE.wasm FOLDER` writes the module, its JavaScript and its types into the folder.

use std::error::Error;

fn main() -> Result<(), Box<dyn Error>> {
    let [_, module, folder] = &std::env::args_os().collect::<Vec<_>>()[..] else {
        return Err("expected a WebAssembly module and a folder".into());
    };
    let mut glue = wasm_bindgen_cli_support::Bindgen::new();
    glue.input_path(module).out_name("engine").web(true)?.typescript(true).omit_default_module_path(true);
    Ok(glue.demangle(false).remove_name_section(true).generate(folder)?)
}
