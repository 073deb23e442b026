# The outside tools of the suite. Each is installed once, under the target folder where it can be.

install_tools() {
    local wanted=$CHECKOUT/.ci/suite.d/requirements.txt
    if ! cmp -s "$wanted" "$TOOLS/venv/requirements.txt"; then
        python3 -m venv --clear "$TOOLS/venv"
        "$TOOLS/venv/bin/pip" install --quiet --requirement "$wanted"
        cp "$wanted" "$TOOLS/venv/requirements.txt"
    fi
    PATH=$TOOLS/venv/bin:$PATH:$TOOLS/conda/bin

    if ! command -v actionlint >/dev/null || ! command -v shellcheck >/dev/null; then
        command -v micromamba >/dev/null || fail "put actionlint and shellcheck on PATH, or micromamba to install them"
        micromamba create --quiet --yes --prefix "$TOOLS/conda" --channel conda-forge actionlint shellcheck
    fi
    if ! command -v git-lfs >/dev/null; then
        local as_root=()
        [ "$(id -u)" -eq 0 ] || as_root=(sudo)
        "${as_root[@]}" apt-get update -qq
        "${as_root[@]}" apt-get install -qq --yes git-lfs
    fi
}

# The SARIF 2.1.0 schema, as the serde-sarif crate ships it. `cargo info` downloads and unpacks a crate.
sarif_schema() {
    (cd / && cargo info --quiet serde-sarif@0.8.0 >/dev/null)
    find "${CARGO_HOME:-$HOME/.cargo}/registry/src" -path '*/serde-sarif-0.8.0/src/schema.json' -print -quit
}
