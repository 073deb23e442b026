#pragma once

#include "Components/ActorComponent.h"
#include "GameFramework/GameplayMessageSubsystem.h"
#include "SkirmishMessages.h"
#include "Announcer.generated.h"

/** Tells the players when a beacon changes hands. */
UCLASS(meta = (BlueprintSpawnableComponent))
class SKIRMISH_API UAnnouncer : public UActorComponent
{
	GENERATED_BODY()

protected:
	virtual void BeginPlay() override;
	virtual void EndPlay(const EEndPlayReason::Type Reason) override;

private:
	void OnCapture(FGameplayTag Channel, const FTeamMessage& Message);

	FGameplayMessageListenerHandle Handle;
};
