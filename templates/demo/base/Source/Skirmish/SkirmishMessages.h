#pragma once

#include "CoreMinimal.h"
#include "SkirmishMessages.generated.h"

UENUM(BlueprintType)
enum class ETeam : uint8
{
	None,
	Red,
	Blue
};

USTRUCT(BlueprintType)
struct FTeamMessage
{
	GENERATED_BODY()

	UPROPERTY(BlueprintReadOnly)
	ETeam Team = ETeam::None;
};

USTRUCT(BlueprintType)
struct FScoreMessage
{
	GENERATED_BODY()

	UPROPERTY(BlueprintReadOnly)
	int32 Red = 0;

	UPROPERTY(BlueprintReadOnly)
	int32 Blue = 0;
};

USTRUCT(BlueprintType)
struct FPlayerMessage
{
	GENERATED_BODY()

	UPROPERTY(BlueprintReadOnly)
	FString Name;
};
