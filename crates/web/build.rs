//! WebAssembly has one stack, so the linker must make it as large as the checker's `STACK_BYTES`.

fn main() {
    if std::env::var("CARGO_CFG_TARGET_FAMILY").is_ok_and(|family| family == "wasm") {
        println!("cargo::rustc-link-arg=-zstack-size={}", 64 << 20);
    }
}
