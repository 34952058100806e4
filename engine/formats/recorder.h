// What the rest of the engine may do with a recorder.
#pragma once

#include <spraybake/recording.h>

// Like sb_recorder_add, but it tells of a failure at once.
sb_result recorder_add(sb_recorder *recorder, const sb_event *event, sb_error *error);
