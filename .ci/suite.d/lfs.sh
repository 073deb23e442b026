# Real pushes with Git LFS, for each order in which the hooks can arrive.

peer_bug_9_lfs_gets_the_refs_through_the_chained_hook() {
    use_lfs
    passes uelint install hooks --pre-push
    push_uploads_an_asset
    component Feed "$BAD"
    commit_unchecked
    blocks git push origin main
}

lfs_arrives_after_the_shim_and_outlives_it() {
    passes uelint install hooks --pre-push
    expect 2 'Hook already exists' git lfs install --local
    use_lfs --skip-repo
    push_uploads_an_asset
    expect 0 'git lfs update' uelint uninstall hooks
    grep -q 'git lfs pre-push' .git/hooks/pre-push
    push_uploads_an_asset
}

the_hooks_folder_moves_away_from_the_lfs_hook() {
    use_lfs
    git config core.hooksPath .githooks
    passes uelint install hooks --pre-push
    push_uploads_an_asset
}

pre_commit_later_renames_the_shim() {
    use_lfs
    passes uelint install hooks --pre-push
    echo 'repos: []' >.pre-commit-config.yaml
    passes pre-commit install --hook-type pre-push
    test -e .git/hooks/pre-push.legacy
    push_uploads_an_asset
    passes uelint uninstall hooks
    push_uploads_an_asset
}

scenario peer_bug_9_lfs_gets_the_refs_through_the_chained_hook
scenario lfs_arrives_after_the_shim_and_outlives_it
scenario the_hooks_folder_moves_away_from_the_lfs_hook
scenario pre_commit_later_renames_the_shim
