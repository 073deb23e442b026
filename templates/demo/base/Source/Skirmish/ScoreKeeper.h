#pragma once

#include "Components/ActorComponent.h"
#include "GameFramework/GameplayMessageSubsystem.h"
#include "SkirmishMessages.h"
#include "ScoreKeeper.generated.h"

/** Lives on the game state, and gives a point for each capture. */
UCLASS(meta = (BlueprintSpawnableComponent))
class SKIRMISH_API UScoreKeeper : public UActorComponent
{
	GENERATED_BODY()

public:
	UScoreKeeper();

	virtual void GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& OutLifetimeProps) const override;

	const FScoreMessage& GetScore() const { return Score; }

protected:
	virtual void BeginPlay() override;
	virtual void EndPlay(const EEndPlayReason::Type Reason) override;

private:
	void OnBeaconCaptured(FGameplayTag Channel, const FTeamMessage& Message);

	UFUNCTION()
	void OnRep_Score();

	UPROPERTY(EditDefaultsOnly, Category = "Rules")
	int32 PointsToWin = 10;

	UPROPERTY(ReplicatedUsing = OnRep_Score)
	FScoreMessage Score;

	FGameplayMessageListenerHandle CaptureHandle;
};
