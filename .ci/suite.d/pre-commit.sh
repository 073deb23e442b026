# Every id in .pre-commit-hooks.yaml under pre-commit itself: prek would hide a virtual workspace or a need for --locked.

use_hook() {
    cat >.pre-commit-config.yaml <<CONFIG
repos:
  - repo: file://$SOURCE
    rev: $(git -C "$SOURCE" rev-parse HEAD)
    hooks:
      - id: $1
CONFIG
    commit_unchecked
    passes pre-commit install -t pre-commit -t pre-push
}

each_way_to_run() {
    component Old "$BAD // touched"
    git add --all
    passes git commit --message inherited
    expect 1 Old.cpp pre-commit run --all-files
    passes pre-commit run --files Source/Game/Feed.cpp
    passes pre-commit run
    passes git push origin main

    component Feed "$BAD"
    blocks git commit --all --message defect
    git add --all
    blocks git commit --message defect
    blocks pre-commit run
    commit_unchecked
    blocks pre-commit run --from-ref HEAD^ --to-ref HEAD
    passes pre-commit run --from-ref HEAD~2 --to-ref HEAD^
    blocks git push origin main

    # With no commit in common there is no range, and that must not pass for "nothing staged".
    git init --quiet --bare ../empty.git
    git remote remove origin
    git remote add empty ../empty.git
    expect 1 MB-09 git push empty main
}

# pre-commit builds with an unlocked `cargo install --path .`, and the scenario has no other uelint on PATH.
peer_bug_11_built_from_source_without_the_lock_file() {
    PATH=${PATH#"$WORK/bin:"}
    use_hook uelint
    each_way_to_run
}

peer_bug_10_commit_all_and_a_range() {
    use_hook uelint-system
    each_way_to_run
}

peer_bug_11_try_repo() {
    expect 1 Old.cpp pre-commit try-repo "$SOURCE" uelint-system --all-files
}

a_list_of_files_that_is_split() {
    use_hook uelint-system
    local folder
    folder=Source/Game/$(printf 'Long%.0s' {1..50})
    mkdir "$folder"
    touch "$folder"/File{1..1000}.h
    component Feed "$BAD"
    git add --all
    blocks git commit --message many
    [ "$(grep -c 'uelint: auditing' <<<"$OUTPUT")" -gt 1 ] || fail "the list was not split"
    [ "$(grep -c '^error.*MB-09' <<<"$OUTPUT")" -eq 1 ] || fail "the finding was not reported once: $OUTPUT"
}

the_whole_project() {
    use_hook uelint-all
    expect 1 Old.cpp git commit --allow-empty --message nothing
    expect 1 Old.cpp pre-commit run --all-files
    expect 1 Old.cpp pre-commit run --from-ref HEAD^ --to-ref HEAD
    passes uelint baseline
    git add --all
    passes git commit --message baseline
    component Feed "$BAD"
    blocks git commit --all --message defect
}

the_fixer() {
    use_hook uelint-fix
    component Feed "$BAD // mended by the hook"
    blocks git commit --all --message defect
    grep -qF "$GOOD" Source/Game/Feed.cpp
    grep -qF "$BAD" Source/Game/Old.cpp
    passes git commit --all --message mended

    component Feed "$BAD"
    commit_unchecked
    blocks pre-commit run --from-ref HEAD^ --to-ref HEAD
    grep -qF "$GOOD" Source/Game/Feed.cpp
    expect 1 'files were modified' pre-commit run --all-files
    passes pre-commit run --all-files
}

scenario peer_bug_10_commit_all_and_a_range
scenario peer_bug_11_try_repo
scenario a_list_of_files_that_is_split
scenario peer_bug_11_built_from_source_without_the_lock_file
scenario the_whole_project
scenario the_fixer
