// The values of command-line options that the game and the tool share. Each call gives false for bad text.
#pragma once

#include <spraybake/render.h>
#include <spraybake/world.h>

// By sb_quality and by sb_uv_policy. Each ends with NULL.
extern const char *const parse_quality_words[], *const parse_uv_words[];

#define PARSE_MAX_SIZE 16384

// "WxH", each from 1 to PARSE_MAX_SIZE.
bool parse_size(const char *text, int *width, int *height);
// "baked", "live" or "split".
bool parse_mode(const char *text, sb_mode *mode);
// "auto", "low", "medium" or "high".
bool parse_quality(const char *text, sb_quality *quality);
// "auto", "keep" or "generate".
bool parse_uv_policy(const char *text, sb_uv_policy *policy);
// "mm", "cm", "m", "km", "in" or "ft", or a number of metres.
bool parse_unit(const char *text, float *metres);
// "x", "y" or "z".
bool parse_up_axis(const char *text, sb_up_axis *axis);

// The place of `text` among `words`, which end with NULL, in any letter case; -1 if it is none of them.
int parse_word(const char *text, const char *const *words);
