#pragma once

#include "CoreMinimal.h"

class UWorldSubsystem : public UObject {};
