#pragma once

#include "GameplayTagContainer.h"

struct FGameplayMessageListenerHandle
{
	void Unregister() {}
	bool IsValid() const { return false; }
};

class UGameplayMessageSubsystem : public UObject
{
public:
	static UGameplayMessageSubsystem& Get(const UObject*) { return *new UGameplayMessageSubsystem; }
	static bool HasInstance(const UObject*) { return true; }

	template <typename Payload> void BroadcastMessage(FGameplayTag, const Payload&) {}

	template <typename Payload, typename Owner>
	FGameplayMessageListenerHandle RegisterListener(FGameplayTag, Owner*, void (Owner::*)(FGameplayTag, const Payload&))
	{
		return {};
	}

	void UnregisterListener(FGameplayMessageListenerHandle) {}
};
