fn main() -> std::process::ExitCode {
    anholon_check::main()
}
