#include "effects/surface_grid.h"

#include "base/basics.h"

#define FLATNESS 0.04f     // of the longer side: a surface that stays this near the plane counts as flat
#define SHARPEST_BEND 0.6f // the cosine of the most that the sheet turns in one step

enum { SIDE = SURFACE_GRID_SIDE, MIDDLE = SIDE / 2, CELLS = (SIDE - 1) * (SIDE - 1) };

// A point of the surface, with the sheet's axes there.
typedef struct tangent_frame {
    vec3s point;
    mat3s axes;
} tangent_frame;

static mat3s axes_of(sb_quat turn) {
    return glms_quat_mat3(glms_quat_normalize(quat_in(turn)));
}

static float offset_of(int index, float length) {
    return length * (float)(index - MIDDLE) / (SIDE - 1);
}

void surface_grid_lay_flat(surface_grid *grid, sb_pose pose, float width, float height) {
    grid->pose = pose;
    grid->width = width;
    grid->height = height;
    grid->curved = false;
    mat3s axes = axes_of(pose.rotation);
    for (int row = 0; row < SIDE; row++)
        for (int column = 0; column < SIDE; column++)
            grid->points[row][column] =
                vec_along(vec_along(vec_in(pose.position), axes.col[0], offset_of(column, width)), axes.col[1],
                          offset_of(row, height));
}

// One step along an axis of the frame, which is carried along by parallel transport.
static tangent_frame step(const sb_world *world, tangent_frame from, int axis, float length) {
    vec3s normal = from.axes.col[2], ahead = vec_along(from.point, from.axes.col[axis], length);
    float reach = 1.3f * fabsf(length);
    sb_hit hit = sb_raycast(world, vec_out(vec_along(ahead, normal, reach)), vec_out(glms_vec3_negate(normal)),
                            2 * reach, (sb_object){0});
    vec3s met = vec_in(hit.normal);
    met = glms_vec3_dot(met, normal) < 0 ? glms_vec3_negate(met) : met;
    if (!hit.object.id || glms_vec3_dot(met, normal) < SHARPEST_BEND)
        return (tangent_frame){ahead, from.axes};
    vec3s chord = glms_vec3_scale_as(glms_vec3_sub(vec_in(hit.point), from.point), fabsf(length));
    mat3s axes = {.col = {[2] = met}};
    // The axis across the step is the one that the bend changes least.
    axes.col[1 - axis] =
        glms_vec3_normalize(vec_along(from.axes.col[1 - axis], met, -glms_vec3_dot(from.axes.col[1 - axis], met)));
    axes.col[axis] = axis == 0 ? glms_vec3_cross(axes.col[1], met) : glms_vec3_cross(met, axes.col[0]);
    return (tangent_frame){glms_vec3_add(from.point, chord), axes};
}

static void walk_row(surface_grid *grid, const sb_world *world, tangent_frame middle, int row, float lift) {
    for (int way = -1; way <= 1; way += 2) {
        tangent_frame at = middle;
        for (int column = MIDDLE; column >= 0 && column < SIDE; column += way) {
            grid->points[row][column] = vec_along(at.point, at.axes.col[2], lift);
            at = step(world, at, 0, (float)way * grid->width / (SIDE - 1));
        }
    }
}

void surface_grid_wrap(surface_grid *grid, const sb_world *world, sb_pose pose, float width, float height) {
    surface_grid_lay_flat(grid, pose, width, height);
    tangent_frame middle = {vec_in(pose.position), axes_of(pose.rotation)};
    vec3s normal = middle.axes.col[2];
    float longer = fmaxf(width, height), farthest = 0;
    sb_hit under = sb_raycast(world, pose.position, vec_out(glms_vec3_negate(normal)), longer, (sb_object){0});
    if (!under.object.id)
        return;
    middle.point = vec_in(under.point);
    for (int way = -1; way <= 1; way += 2) {
        tangent_frame at = middle;
        for (int row = MIDDLE; row >= 0 && row < SIDE; row += way) {
            walk_row(grid, world, at, row, under.distance);
            at = step(world, at, 1, (float)way * height / (SIDE - 1));
        }
    }
    for (int i = 0; i < SIDE * SIDE; i++)
        farthest =
            fmaxf(farthest,
                  fabsf(glms_vec3_dot(glms_vec3_sub(grid->points[i / SIDE][i % SIDE], vec_in(pose.position)), normal)));
    grid->curved = farthest > FLATNESS * longer;
    if (!grid->curved)
        surface_grid_lay_flat(grid, pose, width, height);
}

sb_pose surface_grid_tangent_pose(const surface_grid *grid, vec3s point, float reach) {
    int row = 0, column = 0;
    for (int i = 0; i < SIDE * SIDE; i++)
        if (glms_vec3_distance2(grid->points[i / SIDE][i % SIDE], point) <
            glms_vec3_distance2(grid->points[row][column], point)) {
            row = i / SIDE;
            column = i % SIDE;
        }
    vec3s nearest = grid->points[row][column];
    if (glms_vec3_distance(nearest, point) > reach + fmaxf(grid->width, grid->height) / 2)
        return grid->pose;
    mat3s axes;
    vec3s up =
        glms_vec3_sub(grid->points[SDL_min(row + 2, SIDE - 1)][column], grid->points[SDL_max(row - 2, 0)][column]);
    axes.col[0] = glms_vec3_normalize(
        glms_vec3_sub(grid->points[row][SDL_min(column + 1, SIDE - 1)], grid->points[row][SDL_max(column - 1, 0)]));
    axes.col[2] = glms_vec3_normalize(glms_vec3_cross(axes.col[0], up));
    axes.col[1] = glms_vec3_cross(axes.col[2], axes.col[0]);
    // In a hollow the flat sheet is raised, or the surface would come through it.
    float lift = 0;
    for (int i = 0; i < SIDE * SIDE; i++) {
        vec3s offset = glms_vec3_sub(grid->points[i / SIDE][i % SIDE], nearest);
        lift = glms_vec3_norm(offset) < reach ? fmaxf(lift, glms_vec3_dot(offset, axes.col[2])) : lift;
    }
    vec3s offset = {{-offset_of(column, grid->width), -offset_of(row, grid->height), lift}};
    return pose_out(glms_vec3_add(nearest, glms_mat3_mulv(axes, offset)), glms_mat3_quat(axes));
}

void surface_grid_mesh_create(surface_grid_mesh *mesh, const GladGLContext *gl) {
    static const int corners[6] = {0, 1, SIDE + 1, 0, SIDE + 1, SIDE};
    GLushort indices[CELLS][6];
    for (int cell = 0; cell < CELLS; cell++)
        for (int i = 0; i < 6; i++)
            indices[cell][i] = (GLushort)(cell + cell / (SIDE - 1) + corners[i]);
    gl->CreateBuffers(2, mesh->buffers);
    gl->BindBuffer(GL_ARRAY_BUFFER, mesh->buffers[0]);
    gl->BufferStorage(GL_ARRAY_BUFFER, sizeof(vec3s[SIDE][SIDE]), NULL, GL_DYNAMIC_STORAGE_BIT);
    gl->BindBuffer(GL_ARRAY_BUFFER, mesh->buffers[1]);
    gl->BufferStorage(GL_ARRAY_BUFFER, sizeof indices, indices, 0);
    gl->CreateVertexArrays(1, &mesh->layout);
    gl->BindVertexArray(mesh->layout);
    gl->BindVertexBuffer(0, mesh->buffers[0], 0, sizeof(vec3s));
    gl->BindBuffer(GL_ELEMENT_ARRAY_BUFFER, mesh->buffers[1]);
    gl->VertexAttribFormat(0, 3, GL_FLOAT, GL_FALSE, 0);
    gl->EnableVertexAttribArray(0);
}

void surface_grid_mesh_destroy(surface_grid_mesh *mesh, const GladGLContext *gl) {
    gl->DeleteVertexArrays(1, &mesh->layout);
    gl->DeleteBuffers(2, mesh->buffers);
}

void surface_grid_mesh_draw(const surface_grid_mesh *mesh, const GladGLContext *gl, const projection_camera *camera,
                            const surface_grid *grid, float depth_bias) {
    gl->BindBuffer(GL_ARRAY_BUFFER, mesh->buffers[0]);
    gl->BufferSubData(GL_ARRAY_BUFFER, 0, sizeof grid->points, grid->points);
    gl->Enable(GL_DEPTH_TEST);
    gl->Enable(GL_POLYGON_OFFSET_FILL); // it may lie flush on a wall
    gl->PolygonOffset(-1, -4);
    gl->UniformMatrix4fv(0, 1, GL_FALSE, camera->to_clip.raw[0]);
    gl->Uniform4fv(1, 1, glms_vec4(camera->eye, depth_bias).raw);
    gl->BindVertexArray(mesh->layout);
    gl->DrawElements(GL_TRIANGLES, 6 * CELLS, GL_UNSIGNED_SHORT, NULL);
    gl->Disable(GL_POLYGON_OFFSET_FILL);
}
