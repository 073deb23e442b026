//! Times a cold audit and a warm one-file commit on a project that it generates.
//!
//! `cargo bench --bench audit -- 5000000` gives the size in lines.

use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

const DEFAULT_LINES: usize = 100_000;
const CLASSES_IN_A_MODULE: usize = 200;
const RUNS: usize = 5;

/// A component that publishes its own channel and listens to that of the one before it. `@` is its number.
const HEADER: &str = r#"#pragma once

MODULE_API UE_DECLARE_GAMEPLAY_TAG_EXTERN(TAG_Part@);

UCLASS()
class MODULE_API UPart@ : public UActorComponent
{
	GENERATED_BODY()

public:
	virtual void BeginPlay() override;
	virtual void EndPlay(const EEndPlayReason::Type Reason) override;
	void Wear(int32 Amount);

private:
	void OnWorn(FGameplayTag Channel, const FWear& Message);

	UPROPERTY(Replicated)
	int32 Health = 100;
	FGameplayMessageListenerHandle Handle;
};
"#;

const SOURCE: &str = r#"#include "Part@.h"

UE_DEFINE_GAMEPLAY_TAG(TAG_Part@, "Machine.Part@.Damaged");

void UPart@::GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& OutLifetimeProps) const
{
	Super::GetLifetimeReplicatedProps(OutLifetimeProps);
	DOREPLIFETIME(UPart@, Health);
}

void UPart@::BeginPlay()
{
	Super::BeginPlay();
	SetIsReplicated(true);
	Handle = UGameplayMessageSubsystem::Get(this).RegisterListener(TAG_PREVIOUS, this, &ThisClass::OnWorn);
}

void UPart@::EndPlay(const EEndPlayReason::Type Reason)
{
	Handle.Unregister();
	Super::EndPlay(Reason);
}

void UPart@::Wear(int32 Amount)
{
	if (GetOwner()->HasAuthority())
	{
		Health -= Amount;
	}
	UGameplayMessageSubsystem::Get(this).BroadcastMessage(TAG_Part@, FWear{Amount});
}

void UPart@::OnWorn(FGameplayTag Channel, const FWear& Message)
{
	UE_LOG(LogTemp, Log, TEXT("%d"), Message.Amount);
}
"#;

/// Most of a real project concerns no rule.
const ARITHMETIC: &str = "
static float Blend@(const TArray<float>& Samples, float Weight)
{
	float Total = 0.f;
	for (const float Sample : Samples)
	{
		Total += FMath::Clamp(Sample * Weight, 0.f, 1.f);
	}
	return Samples.IsEmpty() ? 0.f : Total / Samples.Num();
}
";

fn source_of(class: usize) -> String {
    let arithmetic = (0..20).map(|function| ARITHMETIC.replace('@', &format!("{class}_{function}")));
    let own = SOURCE.replace("PREVIOUS", &format!("Part{}", class.saturating_sub(1))).replace('@', &class.to_string());
    own + &arithmetic.collect::<String>()
}

fn write(root: &Path, path: &str, text: &str) {
    let path = root.join(path);
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(path, text).unwrap();
}

/// Returns how many lines it wrote.
fn generate(root: &Path, lines: usize) -> usize {
    let lines_in_a_class = HEADER.lines().count() + source_of(0).lines().count();
    let classes = lines.div_ceil(lines_in_a_class).max(1);
    write(root, "Machine.uproject", "{\"FileVersion\": 3, \"EngineAssociation\": \"5.6\"}\n");
    for class in 0..classes {
        let module = format!("Module{}", class / CLASSES_IN_A_MODULE);
        let header = HEADER.replace("MODULE", &module.to_uppercase()).replace('@', &class.to_string());
        write(root, &format!("Source/{module}/{module}.Build.cs"), "PublicDependencyModuleNames.Add(\"Engine\");\n");
        write(root, &format!("Source/{module}/Part{class}.h"), &header);
        write(root, &format!("Source/{module}/Part{class}.cpp"), &source_of(class));
    }
    classes * lines_in_a_class
}

fn timed(root: &Path, program: &str, arguments: &[&str], exit_code: i32) -> Duration {
    let mut command = Command::new(program);
    // Under a git hook, these would point at the caller's repository.
    for (name, _) in std::env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("GIT_")) {
        command.env_remove(name);
    }
    command.env("GIT_CONFIG_NOSYSTEM", "1").env("GIT_CONFIG_GLOBAL", root.join("none"));
    let start = Instant::now();
    let output = command.current_dir(root).args(arguments).output().unwrap();
    assert_eq!(output.status.code(), Some(exit_code), "{program} {arguments:?}: {output:?}");
    start.elapsed()
}

fn median(run: impl FnMut(usize) -> Duration) -> Duration {
    let mut times: Vec<_> = (0..RUNS).map(run).collect();
    times.sort();
    times[RUNS / 2]
}

fn main() {
    // `cargo test --all-targets` runs this too, without `--bench`.
    let default = if std::env::args().any(|argument| argument == "--bench") { DEFAULT_LINES } else { 1_000 };
    let size = std::env::args().skip(1).find(|argument| !argument.starts_with('-'));
    let size = size.map_or(default, |size| size.parse().expect("the size is a number of lines"));
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path();
    let git = |arguments: &[&str]| timed(root, "git", arguments, 0);
    let uelint = |arguments: &[&str], exit_code| timed(root, env!("CARGO_BIN_EXE_uelint"), arguments, exit_code);

    println!("{} lines, median of {RUNS} runs", generate(root, size));
    git(&["init", "-q"]);
    git(&["add", "-A"]);
    git(&["-c", "user.name=Bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0", "commit", "-qm", "start"]);
    println!("cold audit:  {:.1?}", median(|_| uelint(&["check", "--all", "--no-cache", "--min-level", "note"], 0)));

    let commit = |run: usize| {
        let defect = format!("UGameplayMessageSubsystem::Get(this).UnregisterListener(Handle); // {run}");
        write(root, "Source/Module0/Part0.cpp", &source_of(0).replace("Handle.Unregister();", &defect));
        git(&["add", "Source/Module0/Part0.cpp"]);
        uelint(&["check", "--staged"], 1)
    };
    // The first run fills the cache.
    commit(RUNS);
    println!("warm commit: {:.1?}", median(commit));
}
