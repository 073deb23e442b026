//! Mistakes that other tools have made when they report on a change alone.

use crate::support::{BAD, GOOD, Sandbox};
use crate::{FEED, IN_FEED, OLD, text};

#[test]
fn peer_bug_1_deleting_a_line_breaks_an_unchanged_one() {
    let sandbox = Sandbox::repository();
    let header = "UCLASS()\nclass ACrate : public AActor\n{\n\tGENERATED_BODY()\n\tUFUNCTION()\n\
                  \tvoid OnGone(AActor* Lid);\n\
                  \tvoid Watch(AActor* Lid) { Lid->OnDestroyed.AddDynamic(this, &ACrate::OnGone); }\n};\n";
    sandbox.write("Source/Game/Crate.h", header);
    sandbox.commit("bind a handler");
    sandbox.replace("Source/Game/Crate.h", "\tUFUNCTION()\n", "");
    sandbox.introduces(&["CH-04 Source/Game/Crate.h:6"]);
    sandbox.uelint(&["check", "--staged"]).exits(1).says("caused by deleting");
}

#[test]
fn peer_bug_2_deleting_a_file_breaks_an_untouched_one() {
    let sandbox = Sandbox::repository();
    let bus = "UGameplayMessageSubsystem::Get(this)";
    sandbox.write("Source/Game/Channels.h", "UE_DECLARE_GAMEPLAY_TAG_EXTERN(TAG_Lap);\n");
    sandbox.write("Source/Game/Channels.cpp", "UE_DEFINE_GAMEPLAY_TAG(TAG_Lap, \"Race.LapEnded\");\n");
    sandbox.write("Source/Game/Lap.cpp", format!("void UOld::Lap() {{ {bus}.BroadcastMessage(TAG_Lap, FLap()); }}\n"));
    let listen = format!("void UFeed::Watch() {{ Handle = {bus}.RegisterListener(TAG_Lap, this, &UFeed::OnLap); }}\n");
    sandbox.write("Source/Game/Watch.cpp", listen);
    sandbox.commit("add a channel");
    sandbox.git(&["rm", "-q", "Source/Game/Lap.cpp"]);
    sandbox.introduces(&["CH-02 Source/Game/Watch.cpp:1"]);
    let findings = sandbox.findings(&["--staged"]);
    let cause = findings[0]["related"].as_array().unwrap().last().unwrap();
    assert_eq!(text(&cause["location"]["path"]), "Source/Game/Lap.cpp");
}

#[test]
fn peer_bug_4_a_renamed_file_keeps_its_old_findings() {
    let sandbox = Sandbox::repository();
    sandbox.git(&["mv", OLD, "Source/Game/Ancient.cpp"]);
    sandbox.introduces(&[]);
    sandbox.reports(&["--all"], &["MB-09 Source/Game/Ancient.cpp:5"]);
}

#[test]
fn peer_bug_4_a_file_that_leaves_an_excluded_folder_is_reported() {
    let sandbox = Sandbox::repository();
    sandbox.write("uelint.toml", "exclude = [\"Source/Game/Vendor/**\"]\n");
    std::fs::create_dir(sandbox.root.join("Source/Game/Vendor")).unwrap();
    sandbox.git(&["mv", OLD, "Source/Game/Vendor"]);
    sandbox.commit("set it aside");
    sandbox.git(&["mv", "Source/Game/Vendor/Old.cpp", OLD]);
    sandbox.introduces(&[crate::IN_OLD]);
}

#[test]
fn peer_bug_5_a_conflicted_merge_is_not_blamed_for_the_other_side() {
    let sandbox = Sandbox::repository();
    sandbox.git(&["checkout", "-qb", "topic"]);
    sandbox.component("Theirs", BAD);
    sandbox.component("Feed", "Handle.Unregister(); // Theirs.");
    sandbox.commit("theirs");
    sandbox.git(&["checkout", "-q", "main"]);
    sandbox.component("Feed", "Handle.Unregister(); // Ours.");
    sandbox.commit("ours");
    sandbox.hook("pre-commit");
    sandbox.run("git", &["merge", "topic"]).exits(1).says("CONFLICT");

    sandbox.component("Feed", BAD);
    sandbox.introduces(&[IN_FEED]);
    sandbox.component("Feed", GOOD);
    sandbox.introduces(&[]);
    sandbox.git(&["commit", "-qm", "merge"]);
}

#[test]
fn peer_bug_6_the_index_is_audited_and_not_the_disk() {
    let sandbox = Sandbox::with_staged_defect();
    sandbox.component("Feed", GOOD);
    sandbox.reports(&["--staged"], &[IN_FEED]);

    sandbox.component("Feed", "Handle.Unregister(); // Staged.");
    sandbox.git(&["add", FEED]);
    sandbox.component("Feed", BAD);
    sandbox.reports(&["--staged"], &[]);
}
