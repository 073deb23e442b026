#!/bin/sh
# uelint-shim 1 @SEAL@
# Written by `uelint install hooks`, and removed by `uelint uninstall hooks`.
# Put your own commands in @HOOK@.before-uelint, beside this file.

# Not "$0.before-uelint": a hook manager may rename this file later.
case $0 in
*[/\\]*) chained=${0%[/\\]*}/@HOOK@.before-uelint ;;
*) chained=./@HOOK@.before-uelint ;;
esac

# Desktop git clients start with a bare PATH, so the installed location comes first.
find_uelint() {
    for uelint in @INSTALLED@ "$(command -v uelint)" \
        "${CARGO_HOME:-$HOME/.cargo}/bin/uelint" "$HOME/.local/bin/uelint"; do
        if [ -f "$uelint" ] && [ -x "$uelint" ]; then
            return
        fi
    done
    printf '%s\n' >&2 \
        "error: the @HOOK@ hook cannot find the uelint program, so nothing was audited" \
        "  help: install uelint and put it on PATH, or pass --no-verify to skip the hook once" \
        "  help: to remove the hook, delete $0 and rename any @HOOK@.before-uelint to take its place"
    exit 2
}
