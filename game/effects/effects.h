// What the game draws into the scene besides the world: the can in the hand, the ring where paint will land, the
// cloud of mist, the stencil, the sketch, the studio's marks and the other painters. None of it changes the painting.
// Every call needs the GL context to be current.
#pragma once

#include "effects/surface_grid.h"
#include "effects/surface_marks.h"

#include <glad/gl.h>
#include <spraybake/spraybake.h>

typedef struct effects effects;

// The projector's picture.
typedef struct effects_sketch {
    const surface_grid *grid; // NULL shows none
    GLuint texture;
    float opacity;
    bool framed;
} effects_sketch;

enum { EFFECTS_MAX_FIGURES = 16 };

// Another painter.
typedef struct effects_figure {
    bool shown;
    bool on_foot; // otherwise only the can is drawn, at its scale
    bool carrying;
    vec3s eye, look, nozzle, aim;
    sb_color coat, color;
    sb_cap cap;
    float pressure, scale;
    float reach;  // 0 with the can at their side, and 1 with it held out
    float stride; // metres by which the right foot is ahead
    sb_pose stencil_pose;
    vec2s stencil_size; // zero unless their stencil is up, and its picture has been set
} effects_figure;

// One frame of play.
typedef struct effects_state {
    sb_grip grip;       // as given to sb_can_update; mist flows while its pressure is above 0
    float seconds;      // since the last frame
    sb_quality quality; // the view's
    bool show_can;      // without it, mist starts at the grip's nozzle
    bool show_ring;
    bool shaking;                // the can is being rattled
    float walk_speed;            // metres a second; it sways the can
    const surface_grid *stencil; // where the stencil is drawn; NULL draws the world's, if one is up, as a flat card
    bool placing;                // draws it half transparent
    effects_sketch sketch;
    surface_marks_state marks;
    const effects_figure *figures; // EFFECTS_MAX_FIGURES of them, which last until the draw; or NULL
} effects_state;

// Builds every shader now; the first draw has the driver finish them. `gl` and `world` must outlive it.
// Destroy it even after a failure.
sb_result effects_create(const GladGLContext *gl, const sb_world *world, effects **made, sb_error *error);
// NULL is allowed.
void effects_destroy(effects *effects);

// Call it once a frame, before sb_render.
void effects_update(effects *effects, const effects_state *state);
// An sb_view.draw_more: pass the effects as the view's `user`.
void effects_draw(void *user, const sb_frame *frame);

// Throws a burst of droplets along an SB_OP_SPLAT event that was just applied.
void effects_splat(effects *effects, const sb_event *splat);
// Sets the picture that the stencil is drawn with. After a failure the earlier picture stays.
sb_result effects_set_stencil(effects *effects, const uint8_t *png, size_t png_size, sb_error *error);
// The same for the stencil of one of the figures.
sb_result effects_set_figure_stencil(effects *effects, int figure, const uint8_t *png, size_t png_size,
                                     sb_error *error);
