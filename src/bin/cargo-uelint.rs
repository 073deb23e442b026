#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    // `cargo uelint x` passes `uelint x`; a direct call passes only `x`.
    let arguments = std::env::args_os().enumerate().filter(|(index, word)| *index != 1 || word != "uelint");
    uelint::cli::main(arguments.map(|(_, word)| word))
}
