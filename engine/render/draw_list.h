// Choosing, ordering and drawing the parts of objects.
#pragma once

#include "render/render_context.h"

// The uniform buffer and textures that light the objects inside a box.
typedef struct draw_light {
    box bounds;
    GLuint block, shadow, probes;
} draw_light;

typedef struct draw_options {
    unsigned variant;         // VARIANT_PAINT stands for all that a canvas can hold
    const draw_light *lights; // an object takes the first that holds it, or else the last
    int light_count;          // 0 when unlit
} draw_options;

// Lists the parts that may show in `window`, which is a part of clip space: solid ones from near to far, so that
// hidden pixels are not shaded, then see-through ones from far to near.
void draw_list_build(render_context *context, const camera *camera, box window);

// These draw the listed parts. Depth is that of the solid ones; from the sun, both sides of them count.
void draw_list_depth(render_context *context, const camera *camera, bool from_sun);
typedef void draw_list_pass(render_context *context, const camera *camera, const draw_options *options);
draw_list_pass draw_list_opaque, draw_list_transparent;

// The switches that a listed part needs in this style, joined for all of them.
unsigned draw_list_variants(const render_context *context, const draw_options *options);

static inline box draw_list_whole_window(void) {
    return (box){v3(-1, -1, -1), v3(1, 1, 1)};
}

static inline bool draw_list_box_within(box inner, box outer) {
    box both = box_join(inner, outer);
    return glms_vec3_eqv(both.low, outer.low) && glms_vec3_eqv(both.high, outer.high);
}

// Whether the back of this material's triangles shows. A lone model's always does, since its backs block paint too.
static inline bool draw_list_two_sided(const render_context *context, const gpu_material *uploaded) {
    return uploaded->material.double_sided || !context->environment.outdoors;
}
