fn main() -> std::process::ExitCode {
    anholon::command_line()
}
