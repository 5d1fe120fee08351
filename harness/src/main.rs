fn main() -> std::process::ExitCode {
    shadeproof::main()
}
