# Installed with `cargo install --git`. The revision is spelled as the CI templates spell it, so they reuse this build.

force_rebuild "$SOURCE"
cargo install --quiet --locked --git "file://$SOURCE" --rev "$(git -C "$SOURCE" rev-parse HEAD)" --root installed --bin uelint
audits_a_project "$PWD/installed/bin/uelint"
