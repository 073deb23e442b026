#pragma once

#include "GameFramework/Character.h"
#include "SkirmishMessages.h"
#include "SkirmishCharacter.generated.h"

class ABeacon;

UCLASS()
class SKIRMISH_API ASkirmishCharacter : public ACharacter
{
	GENERATED_BODY()

public:
	virtual void GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& OutLifetimeProps) const override;

	UFUNCTION(Server, Reliable, BlueprintCallable, Category = "Beacons")
	void ServerCapture(ABeacon* Beacon);

protected:
	virtual void BeginPlay() override;
	virtual void PossessedBy(AController* NewController) override;
	virtual void OnRep_PlayerState() override;

	/** Fires once on every machine, when play has begun and the player state is there. */
	UFUNCTION(BlueprintImplementableEvent)
	void OnPlayerReady();

	UPROPERTY(EditDefaultsOnly, Category = "Beacons")
	float Reach = 250.f;

	UPROPERTY(Replicated, BlueprintReadOnly, Category = "Teams", meta = (ExposeOnSpawn))
	ETeam Team = ETeam::None;

private:
	void TryInitialise();

	bool bInitialised = false;
};
