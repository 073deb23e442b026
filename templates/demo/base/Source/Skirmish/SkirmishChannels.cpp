#include "SkirmishChannels.h"

UE_DEFINE_GAMEPLAY_TAG(TAG_Beacon_Captured, "Beacon.Captured");
UE_DEFINE_GAMEPLAY_TAG(TAG_Match_Ended, "Match.Ended");
UE_DEFINE_GAMEPLAY_TAG(TAG_Match_ScoreChanged, "Match.ScoreChanged");
UE_DEFINE_GAMEPLAY_TAG(TAG_Player_Spawned, "Player.Spawned");
