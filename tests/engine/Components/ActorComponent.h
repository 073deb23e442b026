#pragma once

#include "CoreMinimal.h"

// Only declared, as in the engine: calling a method of the owner takes GameFramework/Actor.h.
class AActor;

class UActorComponent : public UObject
{
public:
	virtual void BeginPlay() {}
	virtual void EndPlay(const EEndPlayReason::Type) {}
	AActor* GetOwner() const { return nullptr; }
	ENetRole GetOwnerRole() const { return ROLE_Authority; }
	ENetMode GetNetMode() const { return NM_Standalone; }
	void SetIsReplicated(bool) {}

protected:
	void SetIsReplicatedByDefault(bool) {}
};
