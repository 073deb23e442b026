#pragma once

#include "Blueprint/UserWidget.h"
#include "GameFramework/GameplayMessageSubsystem.h"
#include "SkirmishMessages.h"
#include "MatchHud.generated.h"

/** Shows the score, who arrives, and who wins. */
UCLASS(Abstract)
class SKIRMISH_API UMatchHud : public UUserWidget
{
	GENERATED_BODY()

protected:
	virtual void NativeConstruct() override;
	virtual void NativeDestruct() override;

	UFUNCTION(BlueprintImplementableEvent)
	void ShowScore(const FScoreMessage& Score);

	UFUNCTION(BlueprintImplementableEvent)
	void ShowArrival(const FString& PlayerName);

	UFUNCTION(BlueprintImplementableEvent)
	void ShowWinner(ETeam Team);

private:
	void OnScoreChanged(FGameplayTag Channel, const FScoreMessage& Message);
	void OnPlayerSpawned(FGameplayTag Channel, const FPlayerMessage& Message);
	void OnMatchEnded(FGameplayTag Channel, const FTeamMessage& Message);

	FGameplayMessageListenerHandle ScoreHandle;
	FGameplayMessageListenerHandle SpawnHandle;
	FGameplayMessageListenerHandle EndHandle;
};
