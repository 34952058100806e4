// What the game says over any screen: notices, progress, and the page shown while a scene loads.
#pragma once

#include "base/notices.h"
#include "ui/draw.h"

// These three stack downwards from `*y`, and move it on.
// Over a panel, which they would cover, it shows only the latest, and any warnings and errors.
void messages_show_notices(draw *draw, const notices *notices, bool gamepad, bool over_panel, float *y);
void messages_show_caption(draw *draw, const char *text, float *y);
void messages_show_progress(draw *draw, const char *label, float share, float *y);

// The same in two lines within `area`, for a panel that leaves no room above it.
void messages_show_brief_notice(draw *draw, rect area, const notice *notice);
void messages_show_brief_progress(draw *draw, rect area, const char *label, float share);

// A band along the bottom of the screen.
void messages_show_unsaved(draw *draw, const char *cause, bool gamepad);
void messages_show_loading(draw *draw, const char *name, float seconds);
