# The wheel, in a new Python environment, run with no Rust on PATH.

passes maturin build --profile dev --manifest-path "$SOURCE/Cargo.toml" --out dist
python3 -m venv clean
clean/bin/pip install --quiet --no-index dist/uelint-*.whl
without_rust=(env "PATH=$PWD/clean/bin:$(git --exec-path)")
audits_a_project "${without_rust[@]}" uelint
expect 0 uelint "${without_rust[@]}" cargo-uelint --version
