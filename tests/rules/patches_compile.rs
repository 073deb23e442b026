//! The compiled cases build before and after their patches, and the build fails where Unreal's would.

use crate::case::{Case, Files};
use crate::compiler::build;
use crate::fixtures::{COMPILED_FOLDER, selected_cases};
use crate::suite::expect_no_problems;
use crate::trial::Trial;

fn for_each_case(run: impl Fn(&Case, &Trial) -> Result<(), String> + Sync + Send) {
    expect_no_problems(&selected_cases(COMPILED_FOLDER), |case| {
        run(case, &Trial::new(&case.files)).err().iter().map(|failure| case.problem(failure)).collect()
    });
}

#[test]
fn cases_build_as_written() {
    for_each_case(|_, trial| build(trial));
}

#[test]
fn cases_build_once_patched() {
    for_each_case(|case, trial| {
        if trial.fix(&case.code)?.is_empty() {
            return Err("nothing was patched".to_owned());
        }
        build(trial)
    });
}

/// Builds two modules that share a tag, with `old` replaced by `new`.
fn build_two_modules(old: &str, new: &str) -> Result<(), String> {
    let header = "#include \"NativeGameplayTags.h\"\n#include \"Tags.generated.h\"\n\
                  GAME_API UE_DECLARE_GAMEPLAY_TAG_EXTERN(TAG_Won);\n";
    let files = [
        ("Source/Game/Public/Tags.h", header),
        ("Source/Game/Private/Tags.cpp", "#include \"Tags.h\"\nUE_DEFINE_GAMEPLAY_TAG(TAG_Won, \"Match.Won\");\n"),
        ("Source/Hud/Hud.Build.cs", "PrivateDependencyModuleNames.Add(\"Game\");\n"),
        ("Source/Hud/Private/Banner.cpp", "#include \"Tags.h\"\nFGameplayTag Shown() { return TAG_Won; }\n"),
    ];
    let files: Files = files.iter().map(|(path, text)| (path.replace(old, new), text.replace(old, new))).collect();
    build(&Trial::new(&files))
}

#[track_caller]
fn assert_breaks(old: &str, new: &str, complaint: &str) {
    let failure = build_two_modules(old, new).expect_err("the build passed");
    assert!(failure.contains(complaint), "no {complaint:?} in:\n{failure}");
}

#[test]
fn an_exported_tag_links_and_one_without_its_export_does_not() {
    assert_eq!(build_two_modules("Match.Won", "Match.Lost"), Ok(()));
    assert_breaks("GAME_API ", "", "module Hud does not build");
    assert_breaks("GAME_API ", "", "TAG_Won");
}

#[test]
fn a_header_that_a_module_cannot_see_fails_the_build() {
    assert_breaks("Add(\"Game\")", "Add(\"Engine\")", "Tags.h");
    assert_breaks("Public/Tags.h", "Private/Tags.h", "module Hud does not build");
}

#[test]
fn a_missing_or_misplaced_include_fails_the_build() {
    assert_breaks("NativeGameplayTags.h", "GameplayTagContainer.h", "module Game does not build");
    assert_breaks("GAME_API ", "#include \"CoreMinimal.h\"\nGAME_API ", "an include follows");
}

#[test]
fn a_tag_defined_in_a_header_fails_the_build() {
    let definition = "UE_DEFINE_GAMEPLAY_TAG_STATIC(TAG_Lost, \"Match.Lost\");\nGAME_API ";
    assert_breaks("GAME_API ", definition, "only in a .cpp");
}
