#include "paint/atlas.h"

#include "base/avx2_clone.h"
#include "base/memory.h"
#include "gpu/program.h"
#include "shaders/paint/atlas.frag.h"
#include "shaders/paint/atlas.vert.h"
#include "shaders/paint/small_triangles.comp.h"

// Vertices are rounded to this grid here, so that moving a square by whole pixels changes nothing else.
#define STEPS_A_PIXEL 256.0f

enum { MOST_VERTICES = 1 << 18, MOST_TRIANGLES = 1 << 19, GROUP = 64, ATLAS_UNIT = 3, DISC_UNIT = 9 };
enum { DISCS_A_DRAW = 65000 }; // within the buffer texture that OpenGL guarantees

typedef struct shelves {
    int x, y, bottom;
} shelves;

static atlas_square place(shelves *shelves, int size) {
    bool fits = shelves->x + size <= ATLAS_SIZE;
    atlas_square square = {fits ? shelves->x : 0, fits ? shelves->y : shelves->bottom, size};
    int bottom = square.y + size;
    *shelves = (struct shelves){square.x + size, square.y, bottom > shelves->bottom ? bottom : shelves->bottom};
    return square;
}

bool atlas_has_room(const atlas *atlas, int first_size, int second_size) {
    shelves trial = {atlas->x, atlas->y, atlas->bottom};
    place(&trial, first_size);
    place(&trial, second_size);
    return trial.bottom <= ATLAS_SIZE && atlas->polygons.count + 3 * atlas->discs.count < MOST_VERTICES &&
           atlas->triangles.count < MOST_TRIANGLES;
}

// Writes two triangles.
static void write_quad(atlas_vertex *to, vec2s low, vec2s high, atlas_vertex values) {
    static const int corners[6] = {0, 1, 2, 2, 1, 3};
    for (int i = 0; i < 6; i++) {
        to[i] = values;
        to[i].at = (vec2s){{corners[i] & 1 ? high.x : low.x, corners[i] & 2 ? high.y : low.y}};
    }
}

static vec2s corner_of(atlas_square square) {
    return (vec2s){{(float)square.x, (float)square.y}};
}

bool atlas_add_square(atlas *atlas, int size, atlas_square *square) {
    *square = (atlas_square){0};
    if (size == 0)
        return true;
    if (!array_reserve(&atlas->clears, 6))
        return false;
    shelves now = {atlas->x, atlas->y, atlas->bottom};
    *square = place(&now, size);
    atlas->x = now.x, atlas->y = now.y, atlas->bottom = now.bottom;
    write_quad(&atlas->clears.items[atlas->clears.count], corner_of(*square),
               glms_vec2_adds(corner_of(*square), (float)size), (atlas_vertex){0});
    atlas->clears.count += 6;
    atlas->work += (uint64_t)size * (uint64_t)size / 2;
    return true;
}

static inline float snap(float pixels, float size) {
    return (float)(int)(glm_clamp(pixels, 0, size) * STEPS_A_PIXEL + 0.5f) / STEPS_A_PIXEL;
}

// Gives the polygon's corners in the atlas, and its plane at the first of them, which lies at `anchor` in the window.
static inline atlas_vertex place_polygon(atlas_square square, const polygon_corner *corners, int count, vec2s slope,
                                         vec2s *at, vec2s *anchor) {
    float size = (float)square.size, scale = size / (2 * CONE_WINDOW), per_scale = 2 * CONE_WINDOW / size;
    atlas_vertex plane = {.slope = glms_vec2_scale(slope, per_scale), .least_w = FLT_MAX};
    for (int i = count; i-- > 0;) {
        vec2s within = {{snap(corners[i].u * scale + size / 2, size), snap(corners[i].v * scale + size / 2, size)}};
        *anchor = glms_vec2_scale(glms_vec2_subs(within, size / 2), per_scale);
        at[i] = glms_vec2_add(within, corner_of(square));
        plane.least_w = glm_min(plane.least_w, corners[i].w);
        plane.most_w = glm_max(plane.most_w, corners[i].w);
    }
    plane.w = corners[0].w + slope.x * (anchor->x - corners[0].u) + slope.y * (anchor->y - corners[0].v);
    return plane;
}

static uint64_t polygon_work(const vec2s *at, int count) {
    float twice = 0;
    for (int i = 2; i < count; i++)
        twice += glms_vec2_cross(glms_vec2_sub(at[i - 1], at[0]), glms_vec2_sub(at[i], at[0]));
    return (uint64_t)(fabsf(twice) / 2) + (uint64_t)count * ATLAS_WORK_A_TRIANGLE;
}

// The corner of a polygon at each vertex of its fan. The first goes last in each triangle, where GL takes flat values.
static inline int fan_corner(int vertex) {
    return vertex % 3 == 2 ? 0 : vertex / 3 + 1 + vertex % 3;
}

static inline void write_fan(atlas *atlas, atlas_square square, const polygon_corner *corners, int count, vec2s slope) {
    vec2s at[POLYGON_MOST_CORNERS] = {0}, anchor = {0};
    atlas_vertex plane = place_polygon(square, corners, count, slope, at, &anchor);
    atlas_vertex *next = atlas->polygons.items + atlas->polygons.count;
    atlas->work += polygon_work(at, count);
    atlas->polygons.count += 3 * ((size_t)count - 2);
    for (int i = 0; i < 3 * (count - 2); i++)
        next[i] = (atlas_vertex){at[fan_corner(i)], plane.slope, plane.w, plane.least_w, plane.most_w, 0};
}

// Most polygons are triangles. With that count as a constant, all of the work stays in registers.
AVX2_CLONE static void write_polygon(atlas *atlas, atlas_square square, const polygon_corner *corners, int count,
                                     vec2s slope) {
    if (count == 3)
        write_fan(atlas, square, corners, 3, slope);
    else
        write_fan(atlas, square, corners, count, slope);
}

bool atlas_add_polygon(atlas *atlas, atlas_square square, const polygon_corner *corners, int count, vec2s slope) {
    if (!array_reserve(&atlas->polygons, 3 * (size_t)count))
        return false;
    write_polygon(atlas, square, corners, count, slope);
    return true;
}

// The values at the point of the triangle's plane that lies along `direction`, times its nearness. It is linear.
static vec3s weigh(const vec3s points[3], const vec3s values[3], vec3s direction, double scale) {
    double sums[3] = {0}, volume = cone_volume(points[0], points[1], points[2]);
    for (int i = 0; i < 3; i++) {
        double weight = cone_volume(direction, points[(i + 1) % 3], points[(i + 2) % 3]) / volume * scale;
        for (int k = 0; k < 3; k++)
            sums[k] += weight * values[i].raw[k];
    }
    for (int k = 0; k < 3; k++)
        sums[k] = fmin(fmax(sums[k], -1e30), 1e30);
    return v3((float)sums[0], (float)sums[1], (float)sums[2]);
}

bool atlas_add_cutout(atlas *atlas, atlas_square square, const polygon_corner *corners, int count, const cutout *cutout,
                      const vec3s points[3], const vec3s values[3]) {
    size_t index = 0;
    while (index < atlas->cutouts.count && atlas->cutouts.items[index].cutout != cutout)
        index++;
    if ((index == atlas->cutouts.count && !array_push(&atlas->cutouts, (cutout_draw){.cutout = cutout})) ||
        !array_reserve(&atlas->cutouts.items[index].vertices, 3 * (size_t)count))
        return false;
    cutout_draw *draw = &atlas->cutouts.items[index];
    vec2s at[POLYGON_MOST_CORNERS] = {0}, anchor = {0}, slope;
    cone_plane(points, &slope);
    double pixel = 2 * CONE_WINDOW / (double)square.size;
    cutout_vertex vertex = {.common = place_polygon(square, corners, count, slope, at, &anchor),
                            .along_x = weigh(points, values, v3(1, 0, 0), pixel),
                            .along_y = weigh(points, values, v3(0, 1, 0), pixel)};
    vec3s at_anchor = weigh(points, values, v3(anchor.x, anchor.y, 1), 1);
    vertex.common.u = at_anchor.x, vertex.v = at_anchor.y, vertex.alpha = at_anchor.z;
    atlas->work += 3 * polygon_work(at, count);
    for (int i = 0; i < 3 * (count - 2); i++) {
        vertex.common.at = at[fan_corner(i)];
        draw->vertices.items[draw->vertices.count++] = vertex;
    }
    return true;
}

bool atlas_add_splat(atlas *atlas, atlas_square square, const splat *splat) {
    if (!array_reserve(&atlas->discs, (size_t)splat->count))
        return false;
    float size = (float)square.size;
    atlas_disc *next = &atlas->discs.items[atlas->discs.count];
    for (const splat_disc *disc = splat->discs; disc < splat->discs + splat->count; disc++) {
        float x = snap((disc->center.x + 1) * size / 2, size) + (float)square.x;
        float y = snap((disc->center.y + 1) * size / 2, size) + (float)square.y;
        *next++ = (atlas_disc){{{x, y}}, disc->radius * size / 2 + 0.5f, disc->opacity};
    }
    atlas->discs.count += (size_t)splat->count;
    return true;
}

static sb_result build_program(const gpu *gl, atlas_program which, GLuint *program, sb_error *error) {
    static const char *const defines[] = {[ATLAS_CUTOUTS] = "#define CUTOUT\n", [ATLAS_DISCS] = "#define DISC\n"};
    program_def def = {.name = "depth"};
    if (which == ATLAS_TRIANGLES) {
        def.compute = shader_paint_small_triangles_comp;
        def.defines = gpu_is_software(gl) ? "#define SOFTWARE\n" : NULL;
    } else {
        def.vertex = shader_paint_atlas_vert;
        def.fragment = shader_paint_atlas_frag;
        def.defines = defines[which];
    }
    return program_build(gl, &def, program, error);
}

static sb_result use_program(atlas *atlas, const gpu *gl, atlas_program which, sb_error *error) {
    if (!atlas->programs[which])
        TRY(build_program(gl, which, &atlas->programs[which], error));
    gl->UseProgram(atlas->programs[which]);
    return SB_OK;
}

static sb_result make_objects(atlas *atlas, const gpu *gl, sb_error *error) {
    atlas->texture = gpu_texture(gl, GL_R32F, ATLAS_SIZE, ATLAS_SIZE, 1);
    if (!atlas->texture)
        return error_set(error, SB_ERROR_MEMORY, "out of GPU memory for the depth maps");
    gl->CreateFramebuffers(1, &atlas->framebuffer);
    gl->NamedFramebufferTexture(atlas->framebuffer, GL_COLOR_ATTACHMENT0, atlas->texture, 0);
    gl->CreateBuffers(1, &atlas->buffer);
    atlas->drawn_discs.words = 4;
    gl->CreateVertexArrays(1, &atlas->empty_array);
    gl->CreateVertexArrays(1, &atlas->vertex_array);
    gl->BindVertexArray(atlas->vertex_array);
    for (GLuint i = 0; i < 4; i++) {
        gl->EnableVertexAttribArray(i);
        gl->VertexAttribBinding(i, 0);
    }
    return SB_OK;
}

// A shorter vertex repeats its values in the attributes that it lacks.
static sb_result draw(atlas *atlas, const gpu *gl, atlas_program program, const void *vertices, size_t count,
                      sb_error *error) {
    if (count == 0)
        return SB_OK;
    GLuint size = program == ATLAS_CUTOUTS ? sizeof(cutout_vertex) : sizeof(atlas_vertex);
    TRY(use_program(atlas, gl, program, error));
    TRY(gpu_stream(gl, atlas->buffer, vertices, count * size, error));
    gl->BindVertexArray(atlas->vertex_array);
    gl->BindVertexBuffer(0, atlas->buffer, 0, (GLsizei)size);
    for (GLuint i = 0; i < 4; i++)
        gl->VertexAttribFormat(i, 4, GL_FLOAT, GL_FALSE, i * (GLuint)sizeof(vec4s) % size);
    gl->DrawArrays(GL_TRIANGLES, 0, (GLsizei)count);
    return SB_OK;
}

static sb_result draw_discs(atlas *atlas, const gpu *gl, sb_error *error) {
    for (size_t first = 0; first < atlas->discs.count; first += DISCS_A_DRAW) {
        size_t count = atlas->discs.count - first < DISCS_A_DRAW ? atlas->discs.count - first : DISCS_A_DRAW;
        TRY(use_program(atlas, gl, ATLAS_DISCS, error));
        TRY(buffer_texture_stream(&atlas->drawn_discs, gl, DISC_UNIT, atlas->discs.items + first, count, error));
        gl->BindVertexArray(atlas->empty_array);
        gl->DrawArrays(GL_TRIANGLES, 0, 3 * (GLsizei)count);
    }
    return SB_OK;
}

static sb_result draw_cutouts(atlas *atlas, const gpu *gl, const cutout_draw *list, sb_error *error) {
    TRY(use_program(atlas, gl, ATLAS_CUTOUTS, error));
    gl->Uniform1f(0, list->cutout->cutoff / glm_max(list->cutout->factor, 1e-9f));
    gl->BindTextureUnit(0, list->cutout->texture);
    return draw(atlas, gl, ATLAS_CUTOUTS, list->vertices.items, list->vertices.count, error);
}

// Blending with GL_MAX keeps the highest nearness, as a depth test would.
static sb_result draw_polygons(atlas *atlas, const gpu *gl, sb_error *error) {
    gl->ViewportIndexedf(0, 0, 0, ATLAS_SIZE, ATLAS_SIZE);
    TRY(draw(atlas, gl, ATLAS_POLYGONS, atlas->clears.items, atlas->clears.count, error));
    gl->Enablei(GL_BLEND, 0);
    gl->BlendEquationi(0, GL_FUNC_ADD);
    gl->BlendFunci(0, GL_ONE, GL_ONE_MINUS_SRC_COLOR);
    TRY(draw_discs(atlas, gl, error));
    gl->BlendEquationi(0, GL_MAX);
    TRY(draw(atlas, gl, ATLAS_POLYGONS, atlas->polygons.items, atlas->polygons.count, error));
    for (size_t i = 0; i < atlas->cutouts.count; i++)
        TRY(draw_cutouts(atlas, gl, &atlas->cutouts.items[i], error));
    return SB_OK;
}

static sb_result draw_triangles(atlas *atlas, const gpu *gl, sb_error *error) {
    TRY(use_program(atlas, gl, ATLAS_TRIANGLES, error));
    gl->MemoryBarrier(GL_SHADER_IMAGE_ACCESS_BARRIER_BIT); // earlier commands may still be reading these texels
    gl->BindImageTexture(0, atlas->texture, 0, GL_FALSE, 0, GL_READ_WRITE, GL_R32UI);
    for (size_t first = 0; first < atlas->triangles.count; first += MOST_TRIANGLES) {
        size_t count =
            atlas->triangles.count - first < MOST_TRIANGLES ? atlas->triangles.count - first : MOST_TRIANGLES;
        TRY(gpu_stream(gl, atlas->buffer, atlas->triangles.items + first, count * sizeof(atlas_triangle), error));
        gl->BindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, atlas->buffer);
        gl->Uniform2ui(0, 0, (GLuint)count);
        gl->DispatchCompute((GLuint)(count + GROUP - 1) / GROUP, 1, 1);
    }
    gl->MemoryBarrier(GPU_TEXTURE_BARRIERS);
    return SB_OK;
}

static void forget_drawing(atlas *atlas) {
    atlas->clears.count = atlas->polygons.count = atlas->discs.count = atlas->triangles.count = 0;
    atlas->work = 0;
    while (atlas->cutouts.count > 0)
        memory_free(atlas->cutouts.items[--atlas->cutouts.count].vertices.items);
}

// The framebuffer is unbound before anything samples its texture.
static sb_result draw_all(atlas *atlas, const gpu *gl, sb_error *error) {
    if (!atlas->texture)
        TRY(make_objects(atlas, gl, error));
    gl->BindTextureUnit(ATLAS_UNIT, atlas->placeholder);
    gl->BindTextureUnit(0, atlas->placeholder);
    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, atlas->framebuffer);
    sb_result result = draw_polygons(atlas, gl, error);
    gl->Disablei(GL_BLEND, 0);
    gl->BindFramebuffer(GL_FRAMEBUFFER, 0);
    return result == SB_OK && atlas->triangles.count > 0 ? draw_triangles(atlas, gl, error) : result;
}

sb_result atlas_draw(atlas *atlas, const gpu *gl, sb_error *error) {
    if (!atlas->placeholder && !(atlas->placeholder = gpu_texture(gl, GL_R32F, 2, 2, 1)))
        return error_set(error, SB_ERROR_MEMORY, "out of GPU memory for the depth maps");
    if (atlas->work > 0)
        TRY(draw_all(atlas, gl, error));
    forget_drawing(atlas);
    gl->BindTextureUnit(ATLAS_UNIT, atlas->texture ? atlas->texture : atlas->placeholder);
    return SB_OK;
}

void atlas_empty(atlas *atlas) {
    forget_drawing(atlas);
    atlas->x = atlas->y = atlas->bottom = 0;
}

void atlas_free(atlas *atlas, const gpu *gl) {
    forget_drawing(atlas);
    for (int i = 0; i < ATLAS_PROGRAMS; i++)
        gl->DeleteProgram(atlas->programs[i]);
    gl->DeleteFramebuffers(1, &atlas->framebuffer);
    gl->DeleteVertexArrays(1, &atlas->vertex_array);
    gl->DeleteVertexArrays(1, &atlas->empty_array);
    gl->DeleteBuffers(1, &atlas->buffer);
    buffer_texture_free(&atlas->drawn_discs, gl);
    gpu_drop_texture(gl, &atlas->texture);
    gpu_drop_texture(gl, &atlas->placeholder);
    memory_free(atlas->clears.items);
    memory_free(atlas->polygons.items);
    memory_free(atlas->discs.items);
    memory_free(atlas->cutouts.items);
    memory_free(atlas->triangles.items);
    *atlas = (struct atlas){0};
}
