// The state of the artist's tools, which belong to the orbit view: the parts, the logo and symmetry.
#pragma once

#include "base/image_png.h"
#include "play/camera.h"
#include "screens/parts_panel.h"

typedef struct logo {
    path file;
    image_png png;
    image_texture preview;
    sight place; // where its middle is; nowhere if that hit nothing
    bool pinned; // it has stopped following the pointer. It stays so while other tools are used, until it is stamped
    bool flipped;
    float size; // metres along its longer side, or 0 until it is first taken
    float turn; // degrees, clockwise
    float opacity;
} logo;

// The plane as it is being chosen.
typedef struct symmetry {
    int axis; // that it faces, from 0; or -1 for none
    vec3s point;
    float turn; // degrees about Y
    bool mirrored_lettering;
    bool changed; // the painting has yet to be told
} symmetry;

typedef struct studio {
    parts_panel parts;
    logo logo;
    symmetry symmetry;
} studio;

// See dock.h.
typedef struct dock {
    input_frame input; // what the pointer did to it in this frame
    widgets widgets;
    rect bar, panel; // as last drawn
    bool pointed_at;
    bool held; // the button went down on it, and is still down
} dock;
