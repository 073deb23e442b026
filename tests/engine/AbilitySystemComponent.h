#pragma once

#include "Components/ActorComponent.h"

#define GAMEPLAYATTRIBUTE_REPNOTIFY(Class, Property, OldValue) { (void)&Class::Property; (void)OldValue; }

struct FGameplayAttributeData {};
class UAttributeSet : public UObject {};
enum class EGameplayEffectReplicationMode { Minimal, Mixed, Full };

class UAbilitySystemComponent : public UActorComponent
{
public:
	void SetReplicationMode(EGameplayEffectReplicationMode) {}
};
