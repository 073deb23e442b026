# The snippets that `install hooks` prints, under the managers that they are for.

# With the manager's hooks on, a defect stops a commit, and a push if it gets past that.
guards_commits_and_pushes() {
    expect 0 "$1 owns the hooks here, and" uelint install hooks --pre-push
    component Old "$BAD // touched"
    git add --all
    passes git commit --message inherited
    push_uploads_an_asset
    component Feed "$BAD"
    blocks git commit --all --message defect
    commit_unchecked
    blocks git push origin main
    git branch topic
    git reset --quiet --hard origin/main
    blocks git push origin topic
}

# A commit that only deletes must reach uelint too. The proof is that uelint trips over an untracked config.
guards_a_deletion() {
    git rm --quiet Source/Game/Feed.h Source/Game/Feed.cpp
    echo 'no-such-key = 1' >uelint.toml
    expect 1 no-such-key git commit --message deletion
}

peer_bug_9_under_lefthook() {
    use_lfs
    touch lefthook.yml
    advised_snippet --pre-push >snippet
    mv snippet lefthook.yml
    passes lefthook install
    guards_commits_and_pushes lefthook
    guards_a_deletion
}

under_pre_commit() {
    use_lfs
    echo 'repos:' >.pre-commit-config.yaml
    advised_snippet --pre-push >>.pre-commit-config.yaml
    passes pre-commit install -t pre-commit -t pre-push
    guards_commits_and_pushes pre-commit
    guards_a_deletion
}

under_prek() {
    use_lfs
    touch prek.toml
    advised_snippet --pre-push >>prek.toml
    passes prek install -t pre-commit -t pre-push
    guards_commits_and_pushes prek
    guards_a_deletion
}

scenario peer_bug_9_under_lefthook
scenario under_pre_commit
scenario under_prek
