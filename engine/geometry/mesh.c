#include "geometry/mesh.h"

#include "base/error.h"
#include "base/memory.h"
#include "geometry/surface.h"

void mesh_free(mesh *mesh) {
    memory_free(mesh->positions);
    memory_free(mesh->normals);
    memory_free(mesh->triangles);
    memory_free(mesh->parts);
    for (int set = 0; set < MESH_UV_SETS; set++)
        memory_free(mesh->uv_sets[set]);
    memory_free(mesh->color_uvs);
    memory_free(mesh->detail_uvs);
    for (int map = 0; map < MESH_MAPS; map++)
        memory_free(mesh->map_uvs[map]);
    memory_free(mesh->colors);
    deform_free(mesh->deform);
    *mesh = (struct mesh){0};
}

uint32_t mesh_find_range(const uint32_t *firsts, size_t stride, uint32_t count, uint32_t triangle) {
    uint32_t low = 0;
    for (uint32_t high = count; high - low > 1;) {
        uint32_t middle = (low + high) / 2;
        *(firsts[middle * (stride / sizeof *firsts)] <= triangle ? &low : &high) = middle;
    }
    return low;
}

uint32_t mesh_part_of(const mesh *mesh, uint32_t triangle) {
    return mesh_find_range(&mesh->parts->first, sizeof *mesh->parts, mesh->part_count, triangle);
}

void surface_free(surface *surface) {
    mesh_free(&surface->mesh);
    memory_free(surface->paint_uvs);
    memory_free(surface->sources);
    memory_free(surface->texture_sets);
    memory_free(surface->source_triangles);
    *surface = (struct surface){0};
}

// Beyond this, the product of two coordinates overflows a float.
#define LARGEST 1e15f

static sb_result check_values(const mesh *mesh, const void *array, size_t width, const char *what, sb_error *error) {
    const float *values = array;
    for (size_t i = 0; values && i < mesh->vertex_count * width; i++)
        if (!(fabsf(values[i]) <= LARGEST))
            return error_set(error, SB_ERROR_ARGUMENT, "the %s of vertex %zu is %s", what, i / width,
                             isfinite(values[i]) ? "beyond 1e15" : "not finite (NaN or infinity)");
    return SB_OK;
}

sb_result mesh_check(const mesh *mesh, sb_error *error) {
    if (mesh->triangle_count > SB_MAX_TRIANGLES)
        return error_set(error, SB_ERROR_LIMIT, "%u triangles; the limit is %d", mesh->triangle_count,
                         SB_MAX_TRIANGLES);
    for (uint32_t t = 0; t < mesh->triangle_count; t++)
        for (int corner = 0; corner < 3; corner++)
            if (mesh->triangles[t][corner] >= mesh->vertex_count)
                return error_set(error, SB_ERROR_ARGUMENT, "triangle %u uses vertex %u of %u", t,
                                 mesh->triangles[t][corner], mesh->vertex_count);
    TRY(check_values(mesh, mesh->positions, 3, "position", error));
    TRY(check_values(mesh, mesh->normals, 3, "normal", error));
    for (int set = 0; set < MESH_UV_SETS; set++)
        TRY(check_values(mesh, mesh->uv_sets[set], 2, "UV", error));
    TRY(check_values(mesh, mesh->color_uvs, 2, "UV", error));
    TRY(check_values(mesh, mesh->detail_uvs, 2, "UV", error));
    for (int map = 0; map < MESH_MAPS; map++)
        TRY(check_values(mesh, mesh->map_uvs[map], 2, "UV", error));
    return check_values(mesh, mesh->colors, 4, "colour", error);
}

double mesh_area(const mesh *mesh, vec3s scale) {
    double sx = scale.x, sy = scale.y, sz = scale.z, twice = 0;
    struct mesh layout = mesh_layout(mesh);
    for (uint32_t t = 0; t < mesh->triangle_count; t++) {
        vec3s face = mesh_face(&layout, t);
        double x = face.x * sy * sz, y = face.y * sx * sz, z = face.z * sx * sy;
        twice += sqrt(x * x + y * y + z * z);
    }
    return twice / 2;
}
