// Choosing, ordering and drawing the parts of objects.
#pragma once

#include "render/rig.h"

// The uniform buffer and textures that light the objects inside a box.
typedef struct draw_light {
    box bounds;
    GLuint block, shadow, probes;
} draw_light;

typedef struct draw_style {
    unsigned variant;         // VARIANT_PAINT stands for all that a canvas can hold
    const draw_light *lights; // an object takes the first that holds it, or else the last
    int light_count;          // 0 when unlit
} draw_style;

// Lists the parts that may show in `window`, which is a part of clip space: solid ones from near to far, so that
// hidden pixels are not shaded, then see-through ones from far to near.
void draws_gather(rig *rig, const camera *camera, box window);

// These draw the listed parts. Depth is that of the solid ones; from the sun, both sides of them count.
void draws_depth(rig *rig, const camera *camera, bool from_sun);
typedef void draws_pass(rig *rig, const camera *camera, const draw_style *style);
draws_pass draws_solid, draws_see_through;

// The switches that a listed part needs in this style, joined for all of them.
unsigned draws_variants(const rig *rig, const draw_style *style);

static inline box draws_whole_window(void) {
    return (box){v3(-1, -1, -1), v3(1, 1, 1)};
}

static inline bool draws_within(box inner, box outer) {
    box both = box_join(inner, outer);
    return glms_vec3_eqv(both.low, outer.low) && glms_vec3_eqv(both.high, outer.high);
}

// Whether the back of this skin's triangles shows. A lone model's always does, since its backs block paint too.
static inline bool draws_two_sided(const rig *rig, const skin *skin) {
    return skin->material.double_sided || !rig->climate.outdoors;
}
