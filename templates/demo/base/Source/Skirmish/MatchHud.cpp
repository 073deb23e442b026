#include "MatchHud.h"

#include "GameFramework/GameStateBase.h"
#include "ScoreKeeper.h"
#include "SkirmishChannels.h"

void UMatchHud::NativeConstruct()
{
	Super::NativeConstruct();

	UGameplayMessageSubsystem& Bus = UGameplayMessageSubsystem::Get(this);
	ScoreHandle = Bus.RegisterListener(TAG_Match_ScoreChanged, this, &UMatchHud::OnScoreChanged);
	SpawnHandle = Bus.RegisterListener(TAG_Player_Spawned, this, &UMatchHud::OnPlayerSpawned);
	EndHandle = Bus.RegisterListener(TAG_Match_Ended, this, &UMatchHud::OnMatchEnded);

	// A late joiner has missed the earlier messages.
	if (const AGameStateBase* GameState = GetWorld()->GetGameState())
	{
		if (const UScoreKeeper* Keeper = GameState->FindComponentByClass<UScoreKeeper>())
		{
			ShowScore(Keeper->GetScore());
		}
	}
}

void UMatchHud::NativeDestruct()
{
	ScoreHandle.Unregister();
	SpawnHandle.Unregister();
	EndHandle.Unregister();
	Super::NativeDestruct();
}

void UMatchHud::OnScoreChanged(FGameplayTag Channel, const FScoreMessage& Message)
{
	ShowScore(Message);
}

void UMatchHud::OnPlayerSpawned(FGameplayTag Channel, const FPlayerMessage& Message)
{
	ShowArrival(Message.Name);
}

void UMatchHud::OnMatchEnded(FGameplayTag Channel, const FTeamMessage& Message)
{
	ShowWinner(Message.Team);
}
