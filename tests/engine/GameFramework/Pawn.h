#pragma once

#include "GameFramework/Actor.h"

class APlayerState;

class APawn : public AActor
{
public:
	virtual void OnRep_PlayerState() {}
	virtual void OnRep_Controller() {}
	APlayerState* GetPlayerState() const { return nullptr; }
	template <typename T> T* GetPlayerState() const { return nullptr; }
};
