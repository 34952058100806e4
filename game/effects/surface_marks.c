#include "effects/surface_marks.h"

#include "base/basics.h"
#include "gpu/program.h"
#include "shaders/effects/surface_marks.frag.h"
#include "shaders/effects/surface_marks.vert.h"

#include <stdlib.h>

#define PLANE_MARGIN 0.08f // of the scene's size, by which the plane stands out
#define STRIPES_DOWN 50.0f // the picture

enum { KIND_TINT, KIND_STRIPES, KIND_PICTURE, KIND_PLANE }; // as in surface_marks.frag

// An object's triangles, in runs that each have one material.
typedef struct surface_marks_mesh {
    sb_object object;
    GLuint buffers[2];
    uint32_t *run_ends;
    uint32_t run_count;
    bool bent; // the buffer holds a bent pose
} surface_marks_mesh;

typedef enum faces { FACES_LIT, FACES_LOCKED, FACES_UNLOCKED } faces;

typedef struct pass {
    surface_marks *marks;
    const GladGLContext *gl;
    const sb_world *world;
    const projection_camera *camera;
    const surface_marks_state *state;
} pass;

sb_result surface_marks_create(surface_marks *marks, const GladGLContext *gl, sb_error *error) {
    static const float square[] = {-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0};
    gl->CreateBuffers(1, &marks->square);
    gl->BindBuffer(GL_ARRAY_BUFFER, marks->square);
    gl->BufferStorage(GL_ARRAY_BUFFER, sizeof square, square, 0);
    gl->CreateVertexArrays(1, &marks->layout);
    gl->BindVertexArray(marks->layout);
    gl->VertexAttribFormat(0, 3, GL_FLOAT, GL_FALSE, 0);
    gl->EnableVertexAttribArray(0);
    program_def def = {.name = "surface marks",
                       .vertex = shader_effects_surface_marks_vert,
                       .fragment = shader_effects_surface_marks_frag};
    return program_build(gl, &def, &marks->program, error);
}

static void free_mesh(surface_marks_mesh *mesh, const GladGLContext *gl) {
    if (mesh->object.id)
        gl->DeleteBuffers(2, mesh->buffers);
    free(mesh->run_ends);
    *mesh = (surface_marks_mesh){0};
}

void surface_marks_destroy(surface_marks *marks, const GladGLContext *gl) {
    for (uint32_t i = 0; i < marks->mesh_count; i++)
        free_mesh(&marks->meshes[i], gl);
    free(marks->meshes);
    gl->DeleteProgram(marks->program);
    gl->DeleteVertexArrays(1, &marks->layout);
    gl->DeleteBuffers(1, &marks->square);
}

// With NULL `ends`, it only counts.
static uint32_t find_runs(const sb_world *world, sb_object object, uint32_t triangles, uint32_t *ends) {
    uint32_t count = 0;
    const char *material = NULL;
    for (uint32_t i = 0; i < triangles; i++) {
        const char *name = sb_object_material_of(world, object, i).name;
        count += !i || name != material;
        material = name;
        if (ends)
            ends[count - 1] = i + 1;
    }
    return count;
}

// Binds the object's buffers, as it is bent now. NULL when out of memory.
static const surface_marks_mesh *bind_mesh(const pass *pass, sb_object object) {
    surface_marks *marks = pass->marks;
    const GladGLContext *gl = pass->gl;
    const sb_object_info *info = sb_object_get_info(pass->world, object);
    const sb_geometry *shape = sb_object_get_bent_geometry(pass->world, object);
    if (info->index >= marks->mesh_count) {
        uint32_t count = sb_object_count(pass->world);
        surface_marks_mesh *grown = realloc(marks->meshes, count * sizeof *grown);
        if (!grown)
            return NULL;
        memset(grown + marks->mesh_count, 0, (count - marks->mesh_count) * sizeof *grown);
        marks->meshes = grown;
        marks->mesh_count = count;
    }
    if (!shape)
        return NULL;
    surface_marks_mesh *mesh = &marks->meshes[info->index];
    bool fresh = mesh->object.id != object.id, bent = shape != info->geometry;
    if (fresh) {
        free_mesh(mesh, gl);
        mesh->run_ends = calloc(find_runs(pass->world, object, shape->triangle_count, NULL) + 1, sizeof(uint32_t));
        if (!mesh->run_ends)
            return NULL;
        mesh->run_count = find_runs(pass->world, object, shape->triangle_count, mesh->run_ends);
        mesh->object = object;
        gl->CreateBuffers(2, mesh->buffers);
    }
    gl->BindBuffer(GL_ARRAY_BUFFER, mesh->buffers[0]);
    gl->BindBuffer(GL_ELEMENT_ARRAY_BUFFER, mesh->buffers[1]);
    if (fresh)
        gl->BufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)sizeof(uint32_t[3]) * shape->triangle_count, shape->indices,
                       GL_STATIC_DRAW);
    if (fresh || bent || mesh->bent)
        gl->BufferData(GL_ARRAY_BUFFER, (GLsizeiptr)sizeof(float[3]) * shape->vertex_count, shape->positions,
                       GL_STATIC_DRAW);
    mesh->bent = bent;
    gl->BindVertexBuffer(0, mesh->buffers[0], 0, sizeof(float[3]));
    return mesh;
}

static bool is_marked(const pass *pass, faces faces, const sb_object_info *info, sb_material_info material) {
    const char *lit = pass->state->lit_material;
    if (faces == FACES_LIT)
        return lit ? material.name && !strcmp(material.name, lit)
                   : info == sb_object_get_info(pass->world, pass->state->lit);
    return (info->takes_paint && (!material.name || material.takes_paint)) == (faces == FACES_UNLOCKED);
}

static bool has_marked_faces(const pass *pass, faces faces, sb_object object) {
    const sb_object_info *info = sb_object_get_info(pass->world, object);
    if (!info || !info->visible || info->hidden_note[0])
        return false;
    for (uint32_t i = 0;; i++) {
        sb_material_info material = sb_object_material_at(pass->world, object, i);
        if ((material.name || !i) && is_marked(pass, faces, info, material))
            return true;
        if (!material.name)
            return false;
    }
}

// Whether the object's bounds may reach into a cone that starts at the origin and runs along -Z.
static bool may_be_in_cone(const sb_object_info *info, mat4s to_cone, float spread, float range) {
    vec3s low = vec_in(info->low), high = vec_in(info->high);
    vec3s middle = glms_mat4_mulv3(to_cone, glms_vec3_center(low, high), 1);
    float radius = glms_vec3_distance(low, high) / 2;
    return info->bends ||
           (hypotf(middle.x, middle.y) < radius + spread * range && middle.z < radius && -middle.z < range + radius);
}

// With a `decal`, only the objects that it may reach are drawn.
static void draw_faces(const pass *pass, faces faces, mat4s to_mark, const sb_event *decal) {
    for (uint32_t i = 0; i < sb_object_count(pass->world); i++) {
        sb_object object = sb_object_at(pass->world, i);
        if (!has_marked_faces(pass, faces, object))
            continue;
        const sb_object_info *info = sb_object_get_info(pass->world, object);
        mat4s placed = glms_quat_mat4(quat_in(info->pose.rotation));
        placed.col[3] = glms_vec4(vec_in(info->pose.position), 1);
        mat4s to_clip = glms_mat4_mul(pass->camera->to_clip, placed), marked = glms_mat4_mul(to_mark, placed);
        if (decal && !may_be_in_cone(info, marked, tanf(glm_rad(decal->angle)), decal->range))
            continue;
        const surface_marks_mesh *mesh = bind_mesh(pass, object);
        pass->gl->UniformMatrix4fv(0, 1, GL_FALSE, to_clip.raw[0]);
        pass->gl->UniformMatrix4fv(1, 1, GL_FALSE, marked.raw[0]);
        for (uint32_t run = 0, first = 0; mesh && run < mesh->run_count; first = mesh->run_ends[run++]) {
            // NOLINTNEXTLINE(performance-no-int-to-ptr): GL takes the offset as a pointer.
            const void *offset = (const void *)(first * sizeof(uint32_t[3]));
            if (is_marked(pass, faces, info, sb_object_material_of(pass->world, object, first)))
                pass->gl->DrawElements(GL_TRIANGLES, 3 * (GLsizei)(mesh->run_ends[run] - first), GL_UNSIGNED_INT,
                                       offset);
        }
    }
}

static void set_look(const GladGLContext *gl, int kind, vec4s color, vec3s shape) {
    gl->Uniform1i(2, kind);
    gl->Uniform4fv(3, 1, color.raw);
    gl->Uniform3fv(4, 1, shape.raw);
}

static vec3s mirror_point(const surface_marks_mirror *mirror, vec3s point) {
    return glms_vec3_add(mirror->point, vec_reflect(glms_vec3_sub(point, mirror->point), mirror->normal));
}

sb_event surface_marks_mirror_ray(const surface_marks_mirror *mirror, sb_event ray) {
    ray.from = vec_out(mirror_point(mirror, vec_in(ray.from)));
    ray.dir = vec_out(vec_reflect(vec_in(ray.dir), mirror->normal));
    ray.roll = -ray.roll;
    return ray;
}

surface_grid surface_marks_mirror_grid(const surface_marks_mirror *mirror, const surface_grid *grid) {
    surface_grid twin = *grid;
    for (int row = 0; row < SURFACE_GRID_SIDE; row++)
        for (int column = 0; column < SURFACE_GRID_SIDE; column++)
            twin.points[row][mirror->readable ? SURFACE_GRID_SIDE - 1 - column : column] =
                mirror_point(mirror, grid->points[row][column]);
    return twin;
}

static void project(const pass *pass, vec3s from, vec3s axis, vec3s up, bool flipped) {
    const surface_marks_logo *logo = &pass->state->logo;
    float width = (float)logo->picture.width, height = (float)logo->picture.height;
    float scale = hypotf(width, height) / (2 * tanf(glm_rad(logo->decal.angle)));
    set_look(pass->gl, KIND_PICTURE, (vec4s){{1, 1, 1, logo->decal.opacity}},
             (vec3s){{(flipped ? -scale : scale) / width, -scale / height, logo->decal.range}});
    draw_faces(pass, FACES_UNLOCKED, glms_look(from, axis, up), &logo->decal);
}

static void draw_logo(const pass *pass) {
    const surface_marks_mirror *mirror = &pass->state->mirror;
    const sb_event *decal = &pass->state->logo.decal;
    vec3s from = vec_in(decal->from), axis = vec_in(decal->dir), level = vec_level(axis);
    vec3s up = glms_vec3_rotate(glms_vec3_cross(level, axis), glm_rad(decal->roll), axis);
    bool flipped = decal->flip == SB_ON;
    pass->gl->BindTextureUnit(0, pass->state->logo.picture.name);
    project(pass, from, axis, up, flipped);
    if (glms_vec3_norm2(mirror->normal) > 0)
        project(pass, mirror_point(mirror, from), vec_reflect(axis, mirror->normal), vec_reflect(up, mirror->normal),
                flipped == mirror->readable);
    pass->gl->BindTextures(0, 1, NULL);
}

// A sheet that stands out a little all round the scene's bounds.
static void draw_plane(const pass *pass) {
    const surface_marks_mirror *mirror = &pass->state->mirror;
    const sb_world_info *info = sb_world_get_info(pass->world);
    vec3s size = glms_vec3_sub(vec_in(info->high), vec_in(info->low)), normal = mirror->normal;
    vec3s middle = glms_vec3_center(vec_in(info->low), vec_in(info->high));
    vec3s across = glms_vec3_normalize(glms_vec3_cross(fabsf(normal.y) < 0.9f ? GLMS_YUP : GLMS_ZUP, normal));
    const vec3s sides[] = {across, glms_vec3_cross(normal, across)};
    mat4s placed = GLMS_MAT4_IDENTITY, unit = GLMS_MAT4_IDENTITY;
    for (int i = 0; i < 2; i++) {
        float half = glms_vec3_dot(glms_vec3_abs(sides[i]), size) / 2 + PLANE_MARGIN * glms_vec3_max(size);
        placed.col[i] = glms_vec4(glms_vec3_scale(sides[i], half), 0);
    }
    placed.col[3] = glms_vec4(glms_vec3_center(middle, mirror_point(mirror, middle)), 1);
    mat4s to_clip = glms_mat4_mul(pass->camera->to_clip, placed);
    set_look(pass->gl, KIND_PLANE, (vec4s){{0.2f, 0.75f, 1, mirror->strong ? 1 : 0.6f}},
             (vec3s){{mirror->strong ? 0.3f : 0.07f}});
    pass->gl->UniformMatrix4fv(0, 1, GL_FALSE, to_clip.raw[0]);
    pass->gl->UniformMatrix4fv(1, 1, GL_FALSE, unit.raw[0]);
    pass->gl->BindVertexBuffer(0, pass->marks->square, 0, sizeof(float[3]));
    pass->gl->DrawArrays(GL_TRIANGLE_FAN, 0, 4);
    // The straight views see it edge on, where only a line shows.
    pass->gl->Uniform1i(2, KIND_TINT);
    pass->gl->DrawArrays(GL_LINE_LOOP, 0, 4);
}

void surface_marks_draw(surface_marks *marks, const GladGLContext *gl, const sb_world *world,
                        const projection_camera *camera, const surface_marks_state *state) {
    const pass pass = {marks, gl, world, camera, state};
    bool mirrored = glms_vec3_norm2(state->mirror.normal) > 0;
    if (!state->locks && !state->lit.id && !state->logo.picture.name && !mirrored)
        return;
    gl->UseProgram(marks->program);
    gl->BindVertexArray(marks->layout);
    gl->Enable(GL_DEPTH_TEST);
    gl->Enable(GL_POLYGON_OFFSET_FILL);
    gl->PolygonOffset(-1, -16);
    if (state->lit.id) {
        set_look(gl, KIND_TINT, (vec4s){{1, 0.82f, 0.12f, 0.35f}}, GLMS_VEC3_ZERO);
        draw_faces(&pass, FACES_LIT, GLMS_MAT4_IDENTITY, NULL);
    }
    if (state->locks) {
        float period = fmaxf(4, 2 * camera->half_size.y / STRIPES_DOWN);
        set_look(gl, KIND_STRIPES, (vec4s){{1, 0.42f, 0.37f, 0.7f}}, (vec3s){{period, 0, 0}});
        draw_faces(&pass, FACES_LOCKED, GLMS_MAT4_IDENTITY, NULL);
    }
    if (state->logo.picture.name)
        draw_logo(&pass);
    if (mirrored)
        draw_plane(&pass);
    gl->Disable(GL_POLYGON_OFFSET_FILL);
}
