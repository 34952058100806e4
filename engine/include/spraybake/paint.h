// Baking, and reading what was baked.
//
// On one driver the same events give the same bytes, however they are divided between calls of sb_update.
#ifndef SPRAYBAKE_PAINT_H
#define SPRAYBAKE_PAINT_H

#include <spraybake/base.h>

// GL. Bakes every waiting event and brings the mipmaps up to date; call it once a frame, before you draw.
// It waits for the GPU only if the rays need more pages than the budget has ready. After a failure no event is lost,
// and the next call tries again. SB_ERROR_IO says that the scratch file cannot be written: all is baked even so, and
// the pages stay in system memory.
SB_API sb_result sb_update(sb_world *world, sb_error *error);
// GL. The same, but it stops after about `seconds`, inside a ray if need be. sb_world_info.unbaked tells what is left.
// It cannot stop while the driver builds a shader or allocates a texture, or while an undo or a clear resets pages.
SB_API sb_result sb_update_for(sb_world *world, double seconds, sb_error *error);
// GL. Builds now the shaders that would otherwise be built when the first ray needs them.
SB_API sb_result sb_warm_up(sb_world *world, sb_error *error);

#define SB_MAX_VIEWPOINTS 8

typedef struct sb_viewpoint {
    sb_vec3 eye, forward;
    float fov;          // vertical
    int width, height;  // pixels
    float orthographic; // 0 for perspective; or else the picture's height in metres, and `fov` is not used
} sb_viewpoint;

// GL. Call it once a frame, after sb_update, with every view that you draw; sb_render does so itself. When the paint
// does not all fit the budget, it brings in the detail that those views need, over several frames and without waiting
// for the GPU. With `wait` it brings in all of it, for a still picture. Without this call, the oldest paint is drawn
// coarser.
SB_API sb_result sb_stream(sb_world *world, const sb_viewpoint *viewpoints, uint32_t count, bool wait, sb_error *error);

// The GL textures of a canvas, for sb_sample_pages. They change as paint arrives, so ask again each frame. Bind
// them with no sampler object. An unpainted object gives shared blank textures, and a bad handle all zeros.
typedef struct sb_pages {
    uint32_t table;  // a usampler2D
    uint32_t paint;  // linear, premultiplied RGBA
    uint32_t finish; // premultiplied by the paint's alpha: red is gloss (0 for matte) and green is metalness
    float size[2];   // texels
} sb_pages;

SB_API sb_pages sb_paint_pages(const sb_world *world, sb_object object);

// GL. A copy of the canvas as a plain texture with mipmaps, addressed by the paint UVs. Copies share a quarter of the
// budget, and are halved in size until they fit that and SB_MAX_TEXTURE_SIZE; the canvas keeps its density. Ask again
// each frame. An unpainted object gives a shared clear texture, and a bad handle 0.
// The paint: linear, premultiplied RGBA.
SB_API uint32_t sb_paint_texture(sb_world *world, sb_object object);
// Its finish, premultiplied by the paint's alpha: red is gloss (0 for matte) and green is metalness.
SB_API uint32_t sb_finish_texture(sb_world *world, sb_object object);

// GLSL to put after your #version line. It defines
//     vec3 sb_paint_over(vec3 base_color, vec4 paint)
//     vec2 sb_finish_over(vec2 roughness_and_metalness, vec4 paint, vec4 finish)
// and, in a fragment shader of GLSL 1.30 or later that has `#define SB_PAGES` before it, this one.
// Pass it the paint or the finish of sb_paint_pages. It filters anisotropically, with up to SB_ANISOTROPY taps, which
// is 8 unless you define it.
//     vec4 sb_sample_pages(usampler2D table, sampler2D pages, vec2 size, vec2 paint_uv)
SB_API const char *sb_glsl(void);

// The calls below update first, and wait for the GPU: for a score in every frame, see score.h.

typedef struct sb_paint {
    sb_color color;
    float cover; // 0 is bare, 1 is opaque
} sb_paint;

// GL. The paint at paint UVs (u, v), which sb_raycast gives for a point.
SB_API sb_result sb_paint_at(sb_world *world, sb_object object, float u, float v, sb_paint *paint, sb_error *error);
// GL. The share of the object's area, 0 to 1, that is at least half covered by paint within `tolerance` of `color`
// in each sRGB channel. A tolerance of 1 counts every colour.
SB_API sb_result sb_coverage(sb_world *world, sb_object object, sb_color color, float tolerance, float *share,
                             sb_error *error);
// GL. Copies the canvas: four values for each of its width × height texels, starting at UV (0, 0).
SB_API sb_result sb_read_canvas(sb_world *world, sb_object object, uint16_t *texels, sb_error *error);

// A cache holds the canvases, to spare baking a long painting again. It is never needed, and a world with an
// `undo_depth` cannot have one.
// GL. Updates, then replaces the file.
SB_API sb_result sb_cache_save(sb_world *world, const char *path, sb_error *error);
// GL. Call it after applying a recording and before updating. If the file holds these events, or the first of them,
// baked by this driver on this scene, only the rest wait. Otherwise it fails, and all of them still wait.
SB_API sb_result sb_cache_load(sb_world *world, const char *path, sb_error *error);

#endif
