// A world: meshes, the objects placed from them, and questions about their shape. Only its creation and its end use GL.
#ifndef SPRAYBAKE_WORLD_H
#define SPRAYBAKE_WORLD_H

#include <spraybake/base.h>
#include <string.h>

typedef void (*sb_gl_function)(void);
// Such as eglGetProcAddress or glfwGetProcAddress; cast SDL_GL_GetProcAddress to it.
typedef sb_gl_function (*sb_gl_loader)(const char *name);

typedef enum sb_uv_policy {
    SB_UV_AUTO, // keep a UV set that is fit for painting, or else generate one
    SB_UV_KEEP, // keep a fit set, or else the first as it is; generate only where there is none
    SB_UV_GENERATE,
} sb_uv_policy;

// Which of a model file's axes points up.
typedef enum sb_up_axis {
    SB_UP_FILE, // the one that the file declares, or else Y
    SB_UP_X,
    SB_UP_Y,
    SB_UP_Z,
} sb_up_axis;

// The range of a unit, in metres.
#define SB_MIN_UNIT 1e-9
#define SB_MAX_UNIT 1e9

typedef struct sb_world_def {
    uint32_t size;
    sb_gl_loader gl_loader; // NULL makes a world that can be loaded and asked about, but not baked or drawn
    float density;          // texels a metre
    int texture_size;       // above 0: every canvas is this many texels square, whatever the density
    sb_uv_policy uv_policy;
    // Above 1, `density` is only the least that is wanted. A loaded scene that would have fewer texels than this gets a
    // higher density, and so does an object whose textures are finer.
    uint64_t min_scene_texels;
    // Bytes of video memory for all paint, from SB_MIN_PAINT_BUDGET up. Pages that do not fit are kept compressed in
    // system memory, up to `stored_budget`, and then in a scratch file. Neither budget changes any paint.
    uint64_t paint_budget, stored_budget;
    bool keep_history; // false frees events once they are baked: no undo or redo
    // Above 0: each author can take back this many strokes at most, within SB_MAX_UNDO_RAYS. Older events are freed.
    uint32_t undo_depth;
    void (*warn)(void *user, const char *message); // gets what went wrong without failing a call; may be NULL
    void *user;
    // How sb_world_load reads a file.
    float unit; // metres in one of its units, such as 0.001; 0 is what the file declares, or else a metre
    sb_up_axis up_axis;
    bool double_sided; // every face shows and takes paint from both sides, which suits a scan with mixed winding
    // A loaded node whose paint_density is above this, but below 1, gets the full density all the same.
    float backdrop_density;
    // Meshes stand with no morph target applied, whatever weights the file gives them, as recordings of releases 1.0
    // and 1.1 had them. sb_replay_get_settings sets this.
    bool no_default_weights;
} sb_world_def;

static inline sb_world_def sb_make_world_def(sb_gl_loader gl_loader) {
    sb_world_def def;
    memset(&def, 0, sizeof def);
    def.size = sizeof def;
    def.gl_loader = gl_loader;
    def.density = 512;
    def.paint_budget = def.stored_budget = (uint64_t)512 << 20;
    def.keep_history = true;
    def.backdrop_density = 1;
    return def;
}

// GL. Without OpenGL 4.5 the error says what was found.
SB_API sb_result sb_world_create(const sb_world_def *def, sb_world **world, sb_error *error);
// GL. End its cans, peer, scores, renderers, replays and exports first. NULL is allowed.
SB_API void sb_world_destroy(sb_world *world);

// The arrays are copied.
typedef struct sb_mesh_def {
    uint32_t size;
    uint32_t vertex_count, triangle_count;
    const float *positions;  // x, y, z for each vertex
    const float *normals;    // x, y, z; NULL shades each triangle flat
    const float *uvs;        // u, v: offered as paint UVs; may be NULL
    const uint32_t *indices; // three a triangle, counter-clockwise seen from the side that takes paint

    // A mesh may bend by joints and morph targets, through sb_bend. Each array may be NULL.
    const uint16_t *joints;       // four for each vertex, all below `joint_count`
    const float *weights;         // four for each vertex: 0 or more, and not all 0. They are scaled to add up to 1
    const float *morph_positions; // for each morph target, x, y, z to add to each vertex
    const float *morph_normals;   // likewise, to add to `normals`
    uint32_t joint_count, morph_count;
    bool cloth;        // instead, the host gives new positions through sb_set_vertices
    bool double_sided; // it takes paint from either side, and both sides show the one canvas
} sb_mesh_def;

static inline sb_mesh_def sb_make_mesh_def(const float *positions, uint32_t vertex_count, const uint32_t *indices,
                                           uint32_t triangle_count) {
    sb_mesh_def def;
    memset(&def, 0, sizeof def);
    def.size = sizeof def;
    def.positions = positions;
    def.vertex_count = vertex_count;
    def.indices = indices;
    def.triangle_count = triangle_count;
    return def;
}

SB_API sb_result sb_mesh_add(sb_world *world, const sb_mesh_def *def, sb_mesh *mesh, sb_error *error);
// The handle goes stale. Objects that were placed from the mesh stay, and its memory comes back after the last of them.
SB_API sb_result sb_mesh_remove(sb_world *world, sb_mesh mesh, sb_error *error);

// A mesh that has been checked, copied and unwrapped, and is not yet in its world.
typedef struct sb_prepared_mesh sb_prepared_mesh;

// Does the slow part of sb_mesh_add and sb_object_add, for objects of this `scale` and `density`. It only reads the
// world's settings, so any threads may call it while the world is in use, but not during sb_world_load.
SB_API sb_result sb_mesh_prepare(const sb_world *world, const sb_mesh_def *def, sb_vec3 scale, float density,
                                 sb_prepared_mesh **prepared, sb_error *error);
// Like sb_mesh_add, and sb_object_add is then quick for that scale and density. It frees `prepared`, whatever the
// result.
SB_API sb_result sb_mesh_add_prepared(sb_world *world, sb_prepared_mesh *prepared, sb_mesh *mesh, sb_error *error);
// For one that will not be added. Any thread may call it, and NULL is allowed.
SB_API void sb_prepared_mesh_destroy(sb_prepared_mesh *prepared);

typedef struct sb_object_def {
    uint32_t size;
    sb_mesh mesh;
    const char *name; // copied; an empty or repeated one is made unique
    sb_pose pose;
    sb_vec3 scale; // fixed for the object's life; it may be uneven or mirror
    float density; // a factor on the world's
} sb_object_def;

static inline sb_object_def sb_make_object_def(sb_mesh mesh) {
    sb_object_def def;
    memset(&def, 0, sizeof def);
    def.size = sizeof def;
    def.mesh = mesh;
    def.pose.rotation.w = def.scale.x = def.scale.y = def.scale.z = def.density = 1;
    return def;
}

// Makes the paint UVs, unless an object of the same mesh, scale and density has them already.
SB_API sb_result sb_object_add(sb_world *world, const sb_object_def *def, sb_object *object, sb_error *error);
// The object stops blocking paint, its handle goes stale, and the next sb_update frees its canvas.
SB_API sb_result sb_object_remove(sb_world *world, sb_object object, sb_error *error);

// Objects are numbered in the order that they were added. A removed or unknown one gives the id 0. Once a removed
// object has been freed, a later one may get its number.
SB_API uint32_t sb_object_count(const sb_world *world);
SB_API sb_object sb_object_at(const sb_world *world, uint32_t index);
SB_API sb_object sb_object_find(const sb_world *world, const char *name);

// An object's triangles, ready to draw with its pose alone: the scale is applied. Paint UVs split vertices along
// their seams, so take other attributes from your own arrays through `sources`. Triangles of no area are left out.
typedef struct sb_geometry {
    uint32_t vertex_count, triangle_count;
    const float *positions, *normals; // x, y, z
    const float *paint_uvs;           // u, v
    const uint32_t *sources;          // for each vertex, its number in the mesh that was added
    const uint32_t *indices;
} sb_geometry;

// How an object differs from its last SB_OP_REST.
typedef enum sb_change {
    SB_CHANGE_NONE,
    SB_CHANGE_MOVED,    // its pose or all of its vertices
    SB_CHANGE_RESHAPED, // it has other triangles, and may have moved too
    SB_CHANGE_NEW,      // the painting has rests, and none for this object
} sb_change;

typedef struct sb_object_info {
    const char *name;
    uint32_t index;
    bool prop; // its name, or that of a node above it, starts with "prop_"
    sb_pose pose;
    sb_vec3 low, high;           // its bounds in its own space
    const sb_geometry *geometry; // shared by instances
    float area;                  // square metres
    int width, height;           // of its canvas, painted or not
    float used;                  // the share of the canvas that its triangles cover
    uint64_t canvas_bytes;       // what the canvas takes if it is painted all over
    bool uvs_kept;
    const char *uv_note; // why its own UVs are not fit for painting, or "" if they are
    bool blocks, takes_paint;
    bool visible;   // false while an SB_OP_SET hides it. Do not draw it then; it neither takes nor blocks paint
    uint32_t group; // 0 if it is in none
    sb_change change;
    bool in_level; // sb_reset keeps it
    bool bends;    // its mesh has joints or morph targets, or is cloth
    // Why it is not shown, such as "its file hides it", or "" if it is. Do not draw such an object, or collide with it.
    const char *hidden_note;
    bool corrected; // releases 1.0 and 1.1 misplaced it or left it out, so their paintings may not fit it
} sb_object_info;

// NULL for a bad handle. The world owns it and keeps it current.
SB_API const sb_object_info *sb_object_get_info(const sb_world *world, sb_object object);
// Its geometry as it is bent now, which lasts until the next call that changes or updates the world. The vertices and
// triangles are those of its info's `geometry`, so their fronts are clockwise if the bend mirrors it. NULL for a bad
// handle, or when out of memory.
SB_API const sb_geometry *sb_object_get_bent_geometry(const sb_world *world, sb_object object);
// A value from the node's custom properties (glTF's `extras`) as text, or NULL.
SB_API const char *sb_object_get_property(const sb_world *world, sb_object object, const char *key);

typedef struct sb_material_info {
    const char *name; // the world owns it
    bool takes_paint; // false while an SB_OP_SET locks it on this object
} sb_material_info;

// The materials of a loaded object's faces, numbered from 0. One past the last has a NULL name.
SB_API sb_material_info sb_object_material_at(const sb_world *world, sb_object object, uint32_t index);
// That of one triangle of its geometry, such as a hit's.
SB_API sb_material_info sb_object_material_of(const sb_world *world, sb_object object, uint32_t triangle);

// While the world has a peer, what this says of author 0 is said of the peer's author.
typedef struct sb_world_info {
    sb_vec3 low, high;    // bounds of the level's objects as they were added; see sb_end_level
    float density;        // texels a metre, after any raising
    uint64_t fingerprint; // of the level's names, shapes and first poses
    // Of the level and the events that a listener would have got. It is the same in worlds that agree, on any drivers.
    uint64_t checksum;
    bool level_ended;
    bool has_camera; // the scene file has one: a place to start walking from
    sb_vec3 camera_position, camera_forward;
    double time;                          // the latest event's
    uint64_t rays;                        // rays, fills and the like, with their twins, less undone ones
    uint32_t live_rays;                   // how many rays live mode shows, as of the last sb_update
    uint32_t undos, redos;                // the own author's strokes that could be taken back, and restored
    uint64_t unbaked;                     // events that wait for sb_update
    uint64_t video_bytes;                 // all that counts against the paint budget now
    uint64_t paint_bytes;                 // of those, what pages, their tables and sb_paint_texture's copies are using
    uint64_t undo_bytes;                  // the earlier states of pages that undo keeps, as they would be unpacked
    uint64_t stored_bytes, scratch_bytes; // compressed pages, in system memory and in the scratch file
    bool streaming;                       // sb_stream has more detail to bring in
    const char *gl_renderer;              // the driver's name for itself, or ""
    bool software;                        // that driver runs on the CPU
    uint32_t last_image;                  // the highest number given to a picture
    uint32_t stencil_image;               // the own author's stencil, or 0
    sb_pose stencil_pose;
    float stencil_width, stencil_height;
} sb_world_info;

// The world owns it and keeps it current.
SB_API const sb_world_info *sb_world_get_info(const sb_world *world);
// Chooses the own author, whose undos and stencil are in that info. It is 0 at first, and a peer's while there is one.
SB_API void sb_world_set_own_author(sb_world *world, uint32_t author);

typedef struct sb_author_info {
    uint32_t undos, redos;  // strokes that could be taken back, and restored
    uint32_t stencil_image; // the stencil that is up, or 0
    sb_pose stencil_pose;
    float stencil_width, stencil_height;
    // The plane of symmetry, whose normal is zero if there is none.
    sb_vec3 mirror_point, mirror_normal;
    bool mirror_readable;
} sb_author_info;

SB_API sb_author_info sb_author_get_info(const sb_world *world, uint32_t author);

typedef struct sb_layer_info {
    const char *name; // "" until it is given one; it lasts until the layer is next set
    bool visible;
    bool used; // some event has laid paint on it, undone or not, since it was last deleted or merged away
    float opacity;
    float order; // at first its number. Of two with the same order, that with the higher number is on top
    bool alpha_lock;
} sb_layer_info;

// All zero for a layer that is not below SB_MAX_LAYERS.
SB_API sb_layer_info sb_layer_get_info(const sb_world *world, uint32_t layer);

typedef struct sb_hit {
    sb_object object; // id 0: nothing was hit
    float distance;
    sb_vec3 point;
    sb_vec3 normal; // the triangle's, on its front
    float u, v;     // paint UVs
    uint32_t triangle;
} sb_hit;

// The first surface, seen from either side, within `range` metres along `dir`, passing through `ignore`.
SB_API sb_hit sb_raycast(const sb_world *world, sb_vec3 from, sb_vec3 dir, float range, sb_object ignore);
// How many metres a ray cast's hit lies below the surface on both sides of it, within `reach` metres, as its material's
// normal map has it: above 0 in the joints between bricks. It is 0 with no such map, or one of over 16 megapixels.
// The world keeps the last four maps that it read in memory.
SB_API float sb_groove_depth(sb_world *world, const sb_hit *hit, float reach);

// Writes the world-space corners of the triangles that may touch a ball, three each, and returns how many triangles
// it wrote: `capacity` at most.
SB_API uint32_t sb_triangles_near(const sb_world *world, sb_vec3 center, float radius, sb_vec3 *corners,
                                  uint32_t capacity);

#endif
