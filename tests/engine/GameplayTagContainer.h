#pragma once

#include "CoreMinimal.h"

struct FGameplayTag
{
	static FGameplayTag RequestGameplayTag(const FName&, bool = true) { return {}; }
	FGameplayTag RequestDirectParent() const { return {}; }
	bool IsValid() const { return false; }
	bool MatchesTag(const FGameplayTag&) const { return false; }
	bool operator==(const FGameplayTag&) const { return false; }
	FString ToString() const { return {}; }
};
