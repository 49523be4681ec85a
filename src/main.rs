#[global_allocator]
static ALLOCATOR: arrlang::cli::Allocator = arrlang::cli::Allocator;

fn main() -> std::process::ExitCode {
    arrlang::cli::main()
}
