// The rules that every event must follow, wherever it comes from. An error names the field as a recording spells it.
#pragma once

#include <spraybake/event.h>

sb_result event_check(const sb_event *event, sb_error *error);
// Reads a caller's event, of any release, and checks it.
sb_result event_read(sb_event *event, const sb_event *given, sb_error *error);
// For an event from a file or a network, where a bad value is SB_ERROR_FORMAT.
sb_result event_check_stored(const sb_event *event, sb_error *error);
// For an event that is to be stored, which must name its objects and not only have their handles.
sb_result event_check_names(const sb_event *event, sb_error *error);
sb_result event_check_pose(sb_pose pose, sb_error *error);
// An object's pose, scale and factor on the density.
sb_result event_check_placement(sb_pose pose, sb_vec3 scale, float density, sb_error *error);
