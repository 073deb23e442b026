# What the steps of the suite share: a small project, assertions, and a copy of the source to install from.

GOOD='Handle.Unregister();'
BAD='UGameplayMessageSubsystem::Get(this).UnregisterListener(Handle);'
SOURCE=$WORK/source

fail() {
    echo "error: $*" >&2
    exit 1
}

# expect STATUS TEXT COMMAND...: the command exits so, and prints the text.
expect() {
    local wanted=$1 text=$2 status=0
    shift 2
    OUTPUT=$("$@" 2>&1) || status=$?
    if [ "$status" -ne "$wanted" ] || [[ $OUTPUT != *"$text"* ]]; then
        echo "$OUTPUT" >&2
        fail "\`$*\` exited $status; expected $wanted and \"$text\""
    fi
}

# The command that `expect` ran last did not print the text.
but_not() {
    [[ $OUTPUT != *"$1"* ]] || fail "unexpected \"$1\" in: $OUTPUT"
}

passes() { expect 0 '' "$@"; }

# The defect that was added is reported, and the inherited one is not.
blocks() {
    expect 1 MB-09 "$@"
    but_not Old.cpp
}

# scenario NAME: runs that function in a new project, with uelint on PATH.
scenario() {
    (
        PATH=$WORK/bin:$PATH
        new_project "$1"
        "$1"
    )
    echo "  $1 ... ok"
}

# Keeps the user's git config, caches and CI credentials away from every step.
isolate() {
    unset "${!GIT@}" "${!CI_@}" "${!PRE_COMMIT@}" "${!UELINT_@}" "${!LEFTHOOK@}" CI
    export GIT_CONFIG_GLOBAL=$WORK/gitconfig GIT_CONFIG_NOSYSTEM=1 XDG_CACHE_HOME=$WORK/cache NO_COLOR=1
    git config --global user.name Test
    git config --global user.email test@example.com
    git config --global init.defaultBranch main
    git config --global advice.detachedHead false

    # Every installer calls `cargo install`. In the dev profile it reuses the dependencies that are already built.
    mkdir "$WORK/wrappers"
    cat >"$WORK/wrappers/cargo" <<WRAPPER
#!/bin/sh
if [ "\$1" = install ]; then
    shift
    set -- install --debug "\$@"
fi
exec '$(command -v cargo)' "\$@"
WRAPPER
    chmod +x "$WORK/wrappers/cargo"
    PATH=$WORK/wrappers:$PATH
}

# A repository that holds the work tree as it is now, committed or not.
snapshot_source() {
    git init --quiet "$SOURCE"
    git ls-files -z --cached --others --exclude-standard |
        tar --create --null --files-from - --ignore-failed-read | tar --extract --directory "$SOURCE"
    git -C "$SOURCE" add --all
    git -C "$SOURCE" commit --quiet --message source
}

# For a step that must prove that its copy of the source builds: cargo would take an earlier build for it.
forget_earlier_build() {
    cargo clean --quiet --package uelint --manifest-path "$SOURCE/Cargo.toml"
}

# component NAME BODY: a class whose EndPlay holds BODY.
component() {
    cat >"Source/Game/$1.h" <<HEADER
#pragma once

UCLASS()
class U$1 : public UActorComponent
{
    GENERATED_BODY()
    virtual void EndPlay(const EEndPlayReason::Type Reason) override;
    FGameplayMessageListenerHandle Handle;
};
HEADER
    cat >"Source/Game/$1.cpp" <<BODY
#include "$1.h"

void U$1::EndPlay(const EEndPlayReason::Type Reason)
{
    $2
    Super::EndPlay(Reason);
}
BODY
}

# Enters a new project in which Old holds an inherited defect and Feed is clean. ../NAME.git is its remote.
new_project() {
    git init --quiet --bare "$1.git"
    git init --quiet "$1"
    git -C "$1" remote add origin "file://$PWD/$1.git"
    cd "$1" || exit
    mkdir -p Source/Game
    echo '{"FileVersion": 3, "EngineAssociation": "5.4", "Modules": [{"Name": "Game"}]}' >Game.uproject
    echo 'PublicDependencyModuleNames.Add("Engine");' >Source/Game/Game.Build.cs
    component Old "$BAD"
    component Feed "$GOOD"
    commit_unchecked
    git push --quiet --set-upstream origin main
}

commit_unchecked() {
    git add --all
    git commit --quiet --no-verify --allow-empty --message change
}

# audits_a_project PROGRAM...: an installed uelint finds the defect in a project of its own.
audits_a_project() {
    (
        new_project "audited-$RANDOM"
        expect 1 MB-09 "$@" check --all
        component Feed "$BAD"
        blocks "$@" check
        expect 0 MB-09 "$@" explain MB-09
    )
}

# Commits a new LFS asset and pushes it. The remote must then hold one more object.
push_uploads_an_asset() {
    local store before
    store=$PWD.git/lfs/objects
    mkdir -p "$store" Content
    before=$(find "$store" -type f | wc -l)
    echo "asset $before" >"Content/Asset$before.uasset"
    commit_unchecked
    passes git push origin main
    [ "$(find "$store" -type f | wc -l)" -eq $((before + 1)) ] || fail "the push did not upload its LFS object"
}

use_lfs() {
    git lfs install --local "$@" >/dev/null
    echo '*.uasset filter=lfs diff=lfs merge=lfs -text' >.gitattributes
}

# Prints the snippet in what `uelint install hooks` advises: the lines between its first and last empty line.
advised_snippet() {
    uelint install hooks "$@" | sed '1,/^$/d' | sed '$d'
}

# Makes a pull request in a new project: main has moved on, and topic adds a defect. Sets BASE and HEAD_COMMIT.
open_pull_request() {
    git switch --quiet --create topic
    component Feed "$BAD"
    commit_unchecked
    HEAD_COMMIT=$(git rev-parse HEAD)
    git switch --quiet main
    component Upstream "$BAD"
    commit_unchecked
    BASE=$(git rev-parse HEAD)
    git push --quiet origin main topic
}

# run_job SYSTEM FILE: runs the job's steps against a clone of this project's remote.
run_job() {
    python "$CHECKOUT/.ci/suite.d/run_job.py" "$1" "$2" \
        --remote "$(git remote get-url origin)" --base "$BASE" --head "$HEAD_COMMIT" --agent "$PWD.agent"
}
