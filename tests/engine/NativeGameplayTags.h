#pragma once

#include "GameplayTagContainer.h"

// As in the engine, it converts to a tag but has none of a tag's methods, and cannot be copied.
class FNativeGameplayTag
{
public:
	explicit FNativeGameplayTag(const char*) {}
	FNativeGameplayTag(const FNativeGameplayTag&) = delete;
	operator FGameplayTag() const { return {}; }
	FGameplayTag GetTag() const { return {}; }
};

#define REQUIRE_CPP_FILE static_assert(__FILE__[sizeof(__FILE__) - 2] == 'p', "a tag can be defined only in a .cpp");
#define UE_DECLARE_GAMEPLAY_TAG_EXTERN(Name) extern FNativeGameplayTag Name;
#define UE_DEFINE_GAMEPLAY_TAG(Name, Tag) FNativeGameplayTag Name(Tag); REQUIRE_CPP_FILE
#define UE_DEFINE_GAMEPLAY_TAG_COMMENT(Name, Tag, Comment) UE_DEFINE_GAMEPLAY_TAG(Name, Tag)
#define UE_DEFINE_GAMEPLAY_TAG_STATIC(Name, Tag) static UE_DEFINE_GAMEPLAY_TAG(Name, Tag)
