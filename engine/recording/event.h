// The rules that an event's values must meet, wherever it comes from.
#pragma once

#include <spraybake/event.h>

// The message starts with the field at fault, as a recording spells it.
sb_result event_check(const sb_event *event, sb_error *error);
sb_result event_check_pose(sb_pose pose, sb_error *error);
