#pragma once

#include "GameFramework/Actor.h"

class APlayerController : public AActor
{
public:
	FString ConsoleCommand(const FString&) { return {}; }
};
