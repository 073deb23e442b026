#pragma once

#include "CoreMinimal.h"

struct FTimerManager
{
	void SetTimerForNextTick(TFunction<void()>) {}
};

class UWorld : public UObject
{
public:
	FTimerManager& GetTimerManager() { return Timers; }
	ENetMode GetNetMode() const { return NM_Standalone; }

private:
	FTimerManager Timers;
};
