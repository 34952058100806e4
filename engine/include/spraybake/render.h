// Drawing a painted world, for programs with no renderer of their own.
#ifndef SPRAYBAKE_RENDER_H
#define SPRAYBAKE_RENDER_H

#include <spraybake/base.h>
#include <string.h>

#define SB_LIVE_RAYS 2048

typedef enum sb_mode {
    SB_MODE_BAKED,
    SB_MODE_LIVE,  // the newest SB_LIVE_RAYS sprays as spotlights: they pass through things and stay behind
    SB_MODE_SPLIT, // baked on the left, live on the right
} sb_mode;

typedef enum sb_quality {
    SB_QUALITY_AUTO, // low on a software renderer, high on a discrete GPU, otherwise medium
    SB_QUALITY_LOW,
    SB_QUALITY_MEDIUM,
    SB_QUALITY_HIGH,
} sb_quality;

// What a host needs to draw into the picture. Matrices are column-major, for GL's usual clip space.
typedef struct sb_frame {
    float view[16], projection[16];
    int width, height; // of the target, after the render scale
    sb_vec3 to_sun;
} sb_frame;

typedef struct sb_view {
    uint32_t size;
    int width, height;    // pixels
    uint32_t framebuffer; // GL's name for where sRGB-encoded colour goes; 0 is the window
    sb_vec3 eye, target;
    float fov; // vertical
    sb_mode mode;
    sb_quality quality;
    float split;     // where the line stands, 0 to 1 from the left
    float scale;     // 0.1 to 1: draws this share of the width and height, then enlarges
    double time;     // on the painting's clock: live rays that start later are hidden, and paint dries by it
    bool unlit;      // paint over base colour alone
    bool plain_loop; // every live pixel tries every ray: the same picture, slowly, as a baseline
    // Called after the scene, with its colour and depth bound, for the host's own 3D things. Write sRGB-encoded
    // colour. It may change any GL state but the framebuffer binding. May be NULL.
    void (*draw_more)(void *user, const sb_frame *frame);
    void *user;
    float near_clip; // whatever is nearer the eye than this is not drawn; 0 leaves the distance to the renderer
    float torch;     // a white spotlight from the eye: 0 is off, and 1 lights a wall 3 m away as daylight would
    bool paint_only; // the baked paint alone, unlit, with its cover as straight alpha; bare surfaces are transparent
    // Above 0, the projection is orthographic, and this is the picture's height in metres. Lines of sight are then
    // parallel, and start in the plane of `eye`. To pick at (x, y), each from -1 to 1 rightwards and upwards, cast from
    //     eye + (right * x * width / height + up * y) * orthographic / 2
    // along `forward`, the unit vector from `eye` to `target`. `right` is the unit vector along forward × (0, 1, 0), or
    // +X when looking straight up or down, and `up` is right × forward. `fov` then shapes only the sky.
    float orthographic;
    // The lens. A view that is `unlit` ignores these.
    float exposure; // stops, from -8 to 8: each one doubles the light
    float blur;     // depth of field: the width of a far point's blur, up to 0.1 of the picture's longer side; 0 is off
    float focus;    // what is sharp with `blur`, in metres along the view's axis; 0 takes `target`
} sb_view;

static inline sb_view sb_make_view(int width, int height) {
    sb_view view;
    memset(&view, 0, sizeof view);
    view.size = sizeof view;
    view.width = width;
    view.height = height;
    view.eye.z = 2;
    view.fov = 60;
    view.split = 0.5f;
    view.scale = 1;
    view.time = 1e9;
    return view;
}

// Aims the view from the scene's camera, or else so that it frames every object.
SB_API void sb_view_frame(sb_view *view, const sb_world *world);

typedef struct sb_renderer sb_renderer;

// GL, all of these. They draw the paint as of the last sb_update.
SB_API sb_result sb_renderer_create(sb_world *world, sb_renderer **renderer, sb_error *error);
SB_API void sb_renderer_destroy(sb_renderer *renderer);
SB_API sb_result sb_render(sb_renderer *renderer, const sb_view *view, sb_error *error);
// Draws off screen, and copies width × height RGB pixels, top row first. With `paint_only` they are RGBA.
SB_API sb_result sb_render_pixels(sb_renderer *renderer, const sb_view *view, uint8_t *rgb, sb_error *error);

#endif
