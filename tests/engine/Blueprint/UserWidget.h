#pragma once

#include "CoreMinimal.h"

class UUserWidget : public UObject
{
protected:
	virtual void NativeConstruct() {}
	virtual void NativeDestruct() {}
};
