#include "SkirmishCharacter.h"

#include "Beacon.h"
#include "GameFramework/GameplayMessageSubsystem.h"
#include "GameFramework/PlayerState.h"
#include "Net/UnrealNetwork.h"
#include "SkirmishChannels.h"

void ASkirmishCharacter::GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& OutLifetimeProps) const
{
	Super::GetLifetimeReplicatedProps(OutLifetimeProps);
	DOREPLIFETIME(ASkirmishCharacter, Team);
}

void ASkirmishCharacter::ServerCapture_Implementation(ABeacon* Beacon)
{
	// The client only names a beacon; the server measures the distance.
	if (Beacon && GetDistanceTo(Beacon) <= Reach)
	{
		Beacon->Capture(Team);
	}
}

void ASkirmishCharacter::BeginPlay()
{
	Super::BeginPlay();
	TryInitialise();
}

void ASkirmishCharacter::PossessedBy(AController* NewController)
{
	Super::PossessedBy(NewController);
	TryInitialise();
}

void ASkirmishCharacter::OnRep_PlayerState()
{
	Super::OnRep_PlayerState();
	TryInitialise();
}

void ASkirmishCharacter::TryInitialise()
{
	const APlayerState* State = GetPlayerState();
	if (bInitialised || !State || !HasActorBegunPlay())
	{
		return;
	}
	bInitialised = true;
	OnPlayerReady();

	FPlayerMessage Message;
	Message.Name = State->GetPlayerName();
	UGameplayMessageSubsystem::Get(this).BroadcastMessage(TAG_Player_Spawned, Message);
}
