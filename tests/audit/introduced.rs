//! What counts as new, and which hunk is named for it.

use crate::support::{BAD, GOOD, Sandbox};
use crate::{FEED, OLD, place, text};

const OLD_HEADER: &str = "Source/Game/Old.h";

/// `Feed` calls `Tidy` in teardown, and `Tidy`, in a file of its own, holds `statement`.
fn with_helper(statement: &str) -> Sandbox {
    let sandbox = Sandbox::repository();
    sandbox.replace("Source/Game/Feed.h", "};", "\tvoid Tidy();\n};");
    sandbox.replace(FEED, GOOD, "Tidy();");
    sandbox.write("Source/Game/Tidy.cpp", format!("void UFeed::Tidy()\n{{\n\t{statement}\n}}\n"));
    sandbox.commit("add a helper");
    sandbox
}

#[test]
fn a_finding_on_an_untouched_line_names_the_hunk_that_caused_it() {
    let sandbox = Sandbox::repository();
    sandbox.component("Feed", "UMarshal::Get(this).Forget(this);");
    let marshal = "UCLASS()\nclass UMarshal : public UWorldSubsystem\n{\n\tGENERATED_BODY()\n\
                   \tstatic UMarshal& Get(const UObject* Context)\n\t{\n\t\treturn *Instance;\n\t}\n};\n";
    sandbox.write("Source/Game/Marshal.h", marshal);
    sandbox.commit("add an accessor that cannot fail");

    let asserting = "return *GEngine->GetWorldFromContextObjectChecked(Context)->GetSubsystem<UMarshal>();";
    sandbox.replace("Source/Game/Marshal.h", "return *Instance;", asserting);
    sandbox.write("Source/Game/Aside.h", "// An unrelated change.\n");
    sandbox.introduces(&["MB-09 Source/Game/Feed.cpp:5"]);
    let findings = sandbox.findings(&["--staged"]);
    let cause = findings[0]["related"].as_array().unwrap().last().unwrap();
    assert_eq!(text(&cause["label"]), "caused by this change");
    assert_eq!(place(&cause["location"]), "Source/Game/Marshal.h:7");
    sandbox.reports(&["--staged", "--scope", "files"], &[]);
    sandbox.reports(&["--staged", "Source/Game/Marshal.h"], &["MB-09 Source/Game/Feed.cpp:5"]);
}

#[test]
fn a_change_to_a_helper_of_teardown_is_found() {
    let sandbox = with_helper(GOOD);
    sandbox.replace("Source/Game/Tidy.cpp", GOOD, BAD);
    assert_eq!(sandbox.codes(&[]), ["MB-09"]);
}

#[test]
fn moving_code_within_a_file_or_to_another_introduces_nothing() {
    let sandbox = Sandbox::repository();
    let function = sandbox.read(OLD);
    sandbox.write(OLD, format!("{}{function}", "void Filler();\n".repeat(30)));
    sandbox.introduces(&[]);
    sandbox.write(OLD, "");
    sandbox.write(FEED, sandbox.read(FEED) + &function);
    sandbox.introduces(&[]);
    assert_eq!(sandbox.codes(&["--all"]), ["MB-09"]);
}

#[test]
fn renaming_a_function_introduces_nothing() {
    let sandbox = with_helper(BAD);
    for path in ["Source/Game/Feed.h", FEED, "Source/Game/Tidy.cpp"] {
        sandbox.replace(path, "Tidy()", "SweepUp()");
    }
    sandbox.introduces(&[]);
    assert_eq!(sandbox.codes(&["--all"]), ["MB-09", "MB-09"]);
}

#[test]
fn renaming_a_class_and_then_its_files_introduces_nothing() {
    let sandbox = Sandbox::repository();
    sandbox.replace(OLD, "UOld", "UVeteran");
    sandbox.replace(OLD_HEADER, "UOld", "UVeteran");
    sandbox.introduces(&[]);
    sandbox.replace(OLD, "Old.h", "Veteran.h");
    sandbox.git(&["mv", OLD, "Source/Game/Veteran.cpp"]);
    sandbox.git(&["mv", OLD_HEADER, "Source/Game/Veteran.h"]);
    sandbox.introduces(&[]);
    sandbox.reports(&["--all"], &["MB-09 Source/Game/Veteran.cpp:5"]);
}

#[test]
fn layout_and_encoding_introduce_nothing() {
    let sandbox = Sandbox::repository();
    let original = sandbox.read(OLD);
    let forms = [
        original.replace('\t', "    ").into_bytes(),
        original.replace('\n', "\r\n").into_bytes(),
        original.replace(").Unregister", ")\n\t\t.Unregister").into_bytes(),
        format!("\u{feff}{original}").into_bytes(),
        format!("\u{feff}{original}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ];
    for form in forms {
        sandbox.write(OLD, form);
        sandbox.introduces(&[]);
        assert_eq!(sandbox.codes(&["--staged", "--scope", "files"]), ["MB-09"]);
    }
}

#[test]
fn one_more_copy_of_an_old_defect_is_new() {
    let sandbox = Sandbox::repository();
    sandbox.replace(OLD, "\tSuper::EndPlay(Reason);\n", &format!("\tSuper::EndPlay(Reason);\n\t{BAD}\n"));
    sandbox.introduces(&["MB-09 Source/Game/Old.cpp:7"]);
    sandbox.component("Old", &format!("{BAD}\n\tFlush();\n\tFlush();\n\t{BAD}"));
    sandbox.commit("two copies");
    sandbox.component("Old", BAD);
    sandbox.introduces(&[]);
}

#[test]
fn mending_one_defect_does_not_pay_for_another() {
    let sandbox = Sandbox::repository();
    sandbox.component("Old", GOOD);
    sandbox.component("Feed", BAD);
    sandbox.introduces(&["MB-09 Source/Game/Feed.cpp:5"]);
}

#[test]
fn using_another_name_that_already_existed_is_no_rename() {
    let sandbox = Sandbox::repository();
    let header = "UCLASS()\nclass ACrate : public AActor\n{\n\tGENERATED_BODY()\n\
                  \tvoid OnHit(AActor* Lid);\n\tvoid OnGone(AActor* Lid);\n\
                  \tvoid Watch(AActor* Lid) { Lid->OnDestroyed.AddDynamic(this, &ACrate::OnHit); }\n};\n";
    sandbox.write("Source/Game/Crate.h", header);
    sandbox.commit("bind a handler that is no UFUNCTION");
    sandbox.replace("Source/Game/Crate.h", "::OnHit", "::OnGone");
    sandbox.introduces(&["CH-04 Source/Game/Crate.h:7"]);
}

#[test]
fn another_fault_in_the_same_allow_is_no_rename() {
    let sandbox = Sandbox::repository();
    sandbox.component("Feed", &format!("{GOOD} // uelint: allow(MB-09) it hides nothing"));
    sandbox.commit("allow nothing");
    sandbox.component("Feed", &format!("{GOOD} // uelint: allow(MB-09)"));
    sandbox.introduces(&["GR-02 Source/Game/Feed.cpp:5"]);
}

#[test]
fn mending_one_game_does_not_pay_for_another() {
    let sandbox = Sandbox::repository();
    for path in ["Game.uproject", "Source/Game/Game.Build.cs", OLD_HEADER, OLD] {
        sandbox.write(&format!("Sequel/{path}"), sandbox.read(path).replace(BAD, GOOD));
    }
    sandbox.commit("start a second game");
    sandbox.uelint(&["baseline"]).exits(0);
    sandbox.replace(OLD, BAD, GOOD);
    sandbox.replace(&format!("Sequel/{OLD}"), GOOD, BAD);
    sandbox.introduces(&["MB-09 Sequel/Source/Game/Old.cpp:5"]);
    sandbox.reports(&["--all"], &["MB-09 Sequel/Source/Game/Old.cpp:5"]);
}

#[test]
fn repairing_an_unreadable_file_answers_only_for_its_own_lines() {
    let sandbox = Sandbox::repository();
    let whole = sandbox.read(OLD);
    sandbox.write(OLD, format!("{whole}{{\n"));
    sandbox.commit("break it");
    sandbox.write(OLD, format!("{whole}void UOld::BeginDestroy() {{ {BAD} Super::BeginDestroy(); }}\n"));
    sandbox.introduces(&["MB-09 Source/Game/Old.cpp:8"]);
}
