refs=$(cat)
printf '%s\n' "$refs" | uelint hook pre-push || exit
# Hands the refs on to later lines: without them, `git lfs pre-push` uploads nothing.
exec <<REFS
$refs
REFS
