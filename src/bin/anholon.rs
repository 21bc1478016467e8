/// Most of the arithmetic is on short lists, which this allocator makes and frees cheaply.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    anholon::command_line()
}
