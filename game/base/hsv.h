// Colours as hue, saturation and value, each from 0 to 1.
#pragma once

#include <spraybake/base.h>

typedef struct hsv {
    float hue, saturation, value;
} hsv;

sb_color hsv_to_color(hsv given);
hsv hsv_from_color(sb_color color);
