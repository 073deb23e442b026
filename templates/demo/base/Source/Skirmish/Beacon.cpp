#include "Beacon.h"

#include "GameFramework/GameplayMessageSubsystem.h"
#include "Net/UnrealNetwork.h"
#include "SkirmishChannels.h"

ABeacon::ABeacon()
{
	bReplicates = true;
}

void ABeacon::GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& OutLifetimeProps) const
{
	Super::GetLifetimeReplicatedProps(OutLifetimeProps);
	DOREPLIFETIME(ABeacon, Holder);
}

void ABeacon::Capture(ETeam Team)
{
	if (!HasAuthority() || Team == Holder)
	{
		return;
	}
	Holder = Team;
	// A listen host gets no rep-notify.
	OnRep_Holder();
}

void ABeacon::OnRep_Holder()
{
	FTeamMessage Message;
	Message.Team = Holder;
	UGameplayMessageSubsystem::Get(this).BroadcastMessage(TAG_Beacon_Captured, Message);
}
