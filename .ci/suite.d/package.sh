# Installed from what `cargo package` makes, which holds only the files that Cargo.toml includes.

cargo package --quiet --locked --no-verify --manifest-path "$SOURCE/Cargo.toml" --target-dir "$PWD"
tar --extract --file package/uelint-*.crate
mv uelint-* unpacked
forget_earlier_build
cargo install --quiet --locked --path unpacked --root installed
rm -r unpacked

audits_a_project "$PWD/installed/bin/uelint"
PATH=$PWD/installed/bin:$PATH audits_a_project cargo uelint
expect 0 MB-09 installed/bin/uelint demo
