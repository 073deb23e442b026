# Installed with `cargo install --git`. The CI templates then reuse this build.

forget_earlier_build
cargo install --quiet --locked --git "file://$SOURCE" --rev "$(git -C "$SOURCE" rev-parse HEAD)" --root installed --bin uelint uelint
audits_a_project "$PWD/installed/bin/uelint"
