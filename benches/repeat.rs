//! `repeat COUNT FILE [EXPR]` audits the file, or computes the expression, that many times in one process.

use std::error::Error;
use std::hint::black_box;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> Result<(), Box<dyn Error>> {
    let words: Vec<String> = std::env::args().skip(1).collect();
    let [count, file, expression @ ..] = &words[..] else { return Err("usage: repeat COUNT FILE [EXPR]".into()) };
    let (file, options) = (std::fs::read_to_string(file)?, anholon::Options::default());
    for _ in 0..count.parse::<usize>()? {
        black_box(match expression.first() {
            Some(expression) => anholon::compute(&file, expression, &options)?.to_string(),
            None => anholon::audit(&file, &options)?.render(anholon::Format::Text),
        });
    }
    Ok(())
}
