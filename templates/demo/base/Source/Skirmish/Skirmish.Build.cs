using UnrealBuildTool;

public class Skirmish : ModuleRules
{
	public Skirmish(ReadOnlyTargetRules Target) : base(Target)
	{
		PublicDependencyModuleNames.AddRange(new[] { "Core", "CoreUObject", "Engine", "GameplayTags", "GameplayMessageRuntime", "UMG" });
	}
}
