#include "Announcer.h"

#include "NativeGameplayTags.h"

UE_DEFINE_GAMEPLAY_TAG_STATIC(TAG_Capture, "Beacon.Captured");
UE_DEFINE_GAMEPLAY_TAG_STATIC(TAG_Banner, "Hud.ShowBanner");

void UAnnouncer::BeginPlay()
{
	Super::BeginPlay();
	UGameplayMessageSubsystem& Bus = UGameplayMessageSubsystem::Get(this);
	Handle = Bus.RegisterListener(TAG_Capture, this, &UAnnouncer::OnCapture);
}

void UAnnouncer::EndPlay(const EEndPlayReason::Type Reason)
{
	UGameplayMessageSubsystem::Get(this).UnregisterListener(Handle);
	Super::EndPlay(Reason);
}

void UAnnouncer::OnCapture(FGameplayTag Channel, const FTeamMessage& Message)
{
	UGameplayMessageSubsystem::Get(this).BroadcastMessage(TAG_Banner, Message);
}
