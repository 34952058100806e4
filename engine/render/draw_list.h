// Choosing, ordering and drawing the parts of objects.
#pragma once

#include "render/lamp_reach.h"
#include "render/render_context.h"

// The uniform buffer and textures that light the objects inside a box.
typedef struct draw_light {
    box bounds;
    GLuint block, shadow, probes;
} draw_light;

typedef struct draw_options {
    unsigned variant;         // VARIANT_PAINT also asks for finishes and wetness, where a canvas has them
    const draw_light *lights; // an object uses the first whose box contains it, or else the last
    int light_count;          // 0 when unlit
    const lamp_reach *lamps;
    int lamp_count;
} draw_options;

// Lists the parts that may show in `window`, which is a part of clip space: opaque ones from near to far, so that
// hidden pixels are not shaded, then transparent ones from far to near.
void draw_list_build(render_context *context, const camera *camera, box window);

// Brings together the opaque parts that share a shader and a material, which a driver takes long to switch between. It
// is for a picture whose depth is already drawn, where hidden pixels are not shaded in any order.
void draw_list_sort_by_state(render_context *context, const draw_options *options);

// These draw the listed parts. The depth pass draws only opaque ones, and both of their sides for a shadow map.
void draw_list_depth(render_context *context, const camera *camera, bool shadows);
typedef void draw_list_pass(render_context *context, const camera *camera, const draw_options *options);
draw_list_pass draw_list_opaque, draw_list_transparent;

// Returns the union of the shader variants that the listed parts need.
unsigned draw_list_variants(const render_context *context, const draw_options *options);

static inline box draw_list_whole_window(void) {
    return (box){v3(-1, -1, -1), v3(1, 1, 1)};
}

static inline bool draw_list_box_within(box inner, box outer) {
    box both = box_join(inner, outer);
    return glms_vec3_eqv(both.low, outer.low) && glms_vec3_eqv(both.high, outer.high);
}

// Whether this material's back faces are drawn. In the studio they are, because they block paint too, except on a
// shell.
static inline bool draw_list_two_sided(const render_context *context, const gpu_material *uploaded) {
    return uploaded->material.double_sided || !context->environment.outdoors;
}
