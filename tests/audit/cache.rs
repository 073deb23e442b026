//! The cache only ever saves time.

use std::path::PathBuf;
use std::process::Stdio;
use std::time::{Duration, SystemTime};

use crate::support::{BAD, GOOD, Run, Sandbox, UELINT};
use crate::{IN_FEED, IN_OLD, cache_files, files_in, listed};

/// A repository with a staged defect, and the pack of the state before it.
fn with_pack() -> (Sandbox, PathBuf, Vec<u8>) {
    let sandbox = Sandbox::repository();
    sandbox.component("Spare", GOOD);
    sandbox.introduces(&[]);
    sandbox.commit("warm the cache");
    sandbox.component("Feed", BAD);
    sandbox.git(&["add", "-A"]);
    let [pack] = cache_files(&sandbox).try_into().unwrap();
    let bytes = std::fs::read(&pack).unwrap();
    (sandbox, pack, bytes)
}

/// Each of `packs`, as the only one, gives the output of a run without a cache.
fn each_is_harmless(packs: impl Fn(&[u8], usize) -> Vec<u8>) {
    let (sandbox, path, intact) = with_pack();
    let check = |more: &[&str]| sandbox.uelint(&[&["check", "--staged", "--format", "json"], more].concat()).exits(1);
    let expected = check(&["--no-cache"]);
    let trailer = (intact.len() - 40..intact.len()).step_by(4);
    for offset in (0..intact.len()).step_by(intact.len() / 40).chain(trailer) {
        cache_files(&sandbox).iter().for_each(|file| std::fs::remove_file(file).unwrap());
        std::fs::write(&path, packs(&intact, offset)).unwrap();
        let run = check(&[]);
        assert_eq!((&run.stdout, &run.stderr), (&expected.stdout, &expected.stderr), "at offset {offset}");
    }
}

#[test]
fn damage_anywhere_changes_nothing() {
    each_is_harmless(|intact, offset| [&intact[..offset], &[!intact[offset]], &intact[offset + 1..]].concat());
}

#[test]
fn truncation_anywhere_changes_nothing() {
    each_is_harmless(|intact, length| intact[..length].to_vec());
}

#[test]
fn a_sound_pack_is_kept_and_a_damaged_one_is_replaced() {
    let (sandbox, pack, _) = with_pack();
    sandbox.reports(&["--staged"], &[IN_FEED]);
    assert_eq!(cache_files(&sandbox), std::slice::from_ref(&pack));
    std::fs::write(&pack, "damaged").unwrap();
    sandbox.reports(&["--staged"], &[IN_FEED]);
    assert!(matches!(&cache_files(&sandbox)[..], [only] if *only != pack));
    assert_eq!(sandbox.git(&["status", "--porcelain", "--ignored"]), "M  Source/Game/Feed.cpp\n");
}

#[test]
fn a_cache_that_cannot_be_written_is_done_without() {
    let sandbox = Sandbox::with_staged_defect();
    // A file in the folder's place stops root too.
    sandbox.write(".git/uelint", "in the way");
    sandbox.reports(&["--staged"], &[IN_FEED]);
    assert_eq!(sandbox.read(".git/uelint"), "in the way");
}

#[cfg(unix)]
#[test]
fn a_read_only_cache_is_used_and_outgrown_in_silence() {
    let (sandbox, pack, _) = with_pack();
    crate::set_mode(&pack, 0o444);
    crate::set_mode(pack.parent().unwrap(), 0o555);
    sandbox.reports(&["--staged"], &[IN_FEED]);
    sandbox.write("uelint.toml", "[teardown]\nfunctions = [\"Close\"]\n");
    let run = sandbox.uelint(&["check", "--staged", "--format", "json", "--quiet"]).exits(1);
    assert_eq!((listed(&run.json()), run.stderr.as_str()), (vec![IN_FEED.to_owned()], ""));
    crate::set_mode(pack.parent().unwrap(), 0o755);
}

#[test]
fn parallel_runs_agree() {
    let sandbox = Sandbox::with_staged_defect();
    let start = |number: usize| {
        // Each config makes the others' packs stale, so that they all write.
        let config = sandbox.beside(&format!("{number}.toml"));
        std::fs::write(&config, format!("[teardown]\nfunctions = [\"Close{}\"]\n", number % 3)).unwrap();
        let mut command = sandbox.command(UELINT);
        command.args(["check", "--staged", "--format", "json", "--config"]).arg(config);
        command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    };
    for child in (0..12).map(start).collect::<Vec<_>>() {
        assert_eq!(listed(&Run::from(child.wait_with_output().unwrap()).exits(1).json()), [IN_FEED]);
    }
    sandbox.reports(&["--staged"], &[IN_FEED]);
    assert_eq!(cache_files(&sandbox).len(), 1);
}

#[test]
fn what_a_killed_run_left_is_ignored_and_later_removed() {
    let sandbox = Sandbox::with_staged_defect();
    sandbox.write(".git/uelint/killed.part", "half");
    sandbox.write(".git/uelint/running.part", "half");
    let killed = sandbox.root.join(".git/uelint/killed.part");
    let yesterday = SystemTime::now() - Duration::from_secs(86_400);
    std::fs::File::options().write(true).open(&killed).unwrap().set_modified(yesterday).unwrap();
    sandbox.reports(&["--staged"], &[IN_FEED]);
    assert!(!killed.exists() && killed.with_file_name("running.part").exists());
}

#[test]
fn a_repository_keeps_one_pack_for_git_and_one_for_the_disk() {
    let sandbox = Sandbox::with_staged_defect();
    for round in 0..4 {
        sandbox.write("uelint.toml", format!("[teardown]\nfunctions = [\"Close{round}\"]\n"));
        sandbox.introduces(&[IN_FEED]);
        sandbox.reports(&["--all"], &[IN_FEED, IN_OLD]);
        assert_eq!(cache_files(&sandbox).len(), 2);
    }
}

#[test]
fn projects_outside_git_share_a_bounded_folder() {
    let sandbox = Sandbox::empty();
    for game in 0..11 {
        sandbox.write(&format!("{game}/Game.uproject"), "{}\n");
        sandbox.write(&format!("{game}/Source/Game/Empty.h"), "");
        sandbox.reports(&[&game.to_string()], &[]);
    }
    assert_eq!(files_in(&sandbox.beside("cache/uelint")).len(), 8);
}

#[test]
fn an_edit_that_keeps_the_size_is_seen_at_once() {
    let sandbox = Sandbox::project();
    for (end_play, expected) in [(GOOD, &[][..]), (BAD, &[IN_FEED]), (GOOD, &[])] {
        sandbox.component("Feed", &format!("{end_play:80}"));
        sandbox.reports(&[], expected);
    }
}

#[test]
fn no_cache_and_a_commit_of_nothing_that_we_read_write_none() {
    let sandbox = Sandbox::repository();
    sandbox.write("README.md", "Notes.\n");
    sandbox.write("Source/Game/notes.txt", BAD);
    sandbox.introduces(&[]);
    sandbox.reports(&[], &[]);
    sandbox.reports(&["--all", "--no-cache"], &[IN_OLD]);
    assert!(!sandbox.root.join(".git/uelint").exists() && !sandbox.beside("cache").exists());
}
