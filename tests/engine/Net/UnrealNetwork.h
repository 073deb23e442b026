#pragma once

#include "CoreMinimal.h"

// As in the engine, the list must be called OutLifetimeProps.
#define DOREPLIFETIME(Class, Property) { (void)&Class::Property; OutLifetimeProps.Add({}); }
