#include "ScoreKeeper.h"

#include "Net/UnrealNetwork.h"
#include "SkirmishChannels.h"

UScoreKeeper::UScoreKeeper()
{
	SetIsReplicatedByDefault(true);
}

void UScoreKeeper::GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& OutLifetimeProps) const
{
	Super::GetLifetimeReplicatedProps(OutLifetimeProps);
	DOREPLIFETIME(UScoreKeeper, Score);
}

void UScoreKeeper::BeginPlay()
{
	Super::BeginPlay();
	CaptureHandle = UGameplayMessageSubsystem::Get(this).RegisterListener(TAG_Beacon_Captured, this, &UScoreKeeper::OnBeaconCaptured);
}

void UScoreKeeper::EndPlay(const EEndPlayReason::Type Reason)
{
	CaptureHandle.Unregister();
	Super::EndPlay(Reason);
}

void UScoreKeeper::OnBeaconCaptured(FGameplayTag Channel, const FTeamMessage& Message)
{
	if (!GetOwner()->HasAuthority())
	{
		return;
	}
	if (Message.Team == ETeam::Red)
	{
		++Score.Red;
	}
	else
	{
		++Score.Blue;
	}
	OnRep_Score();
}

void UScoreKeeper::OnRep_Score()
{
	UGameplayMessageSubsystem& Bus = UGameplayMessageSubsystem::Get(this);
	Bus.BroadcastMessage(TAG_Match_ScoreChanged, Score);

	if (FMath::Max(Score.Red, Score.Blue) >= PointsToWin)
	{
		FTeamMessage Winner;
		Winner.Team = Score.Red > Score.Blue ? ETeam::Red : ETeam::Blue;
		Bus.BroadcastMessage(TAG_Match_Ended, Winner);
	}
}
