fn main() -> std::process::ExitCode {
    arrlang::cli::main()
}
