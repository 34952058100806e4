#include "godot/worker/page_places.h"

#include "godot/binding/gd.h"

#include <spraybake/readback.h>

#define GUTTER 0.125f // pages

// The corners are in pages. A point of the triangle that is near the page's centre stands for all of its part there.
static void add_triangle(box *places, int pages_x, int pages_y, const vec2s *corners, const vec3s *points) {
    vec2s low = glms_vec2_minv(glms_vec2_minv(corners[0], corners[1]), corners[2]),
          high = glms_vec2_maxv(glms_vec2_maxv(corners[0], corners[1]), corners[2]);
    for (int y = int_max((int)(low.y - GUTTER), 0); y <= int_min((int)(high.y + GUTTER), pages_y - 1); y++)
        for (int x = int_max((int)(low.x - GUTTER), 0); x <= int_min((int)(high.x + GUTTER), pages_x - 1); x++) {
            vec2s center = {{(float)x + 0.5f, (float)y + 0.5f}};
            float area = glms_vec2_cross(glms_vec2_sub(corners[1], corners[0]), glms_vec2_sub(corners[2], corners[0]));
            float total = 0;
            vec3s point = v3(0, 0, 0);
            bool near = area != 0;
            for (int i = 0; i < 3 && near; i++) {
                vec2s from = corners[(i + 1) % 3], edge = glms_vec2_sub(corners[(i + 2) % 3], from);
                float inside = copysignf(1, area) * glms_vec2_cross(edge, glms_vec2_sub(center, from));
                near = inside > -glms_vec2_norm(edge);
                point = v3_step(point, points[i], fmaxf(inside, 0));
                total += fmaxf(inside, 0);
            }
            if (near && total > 0)
                places[y * pages_x + x] = box_add(places[y * pages_x + x], glms_vec3_divs(point, total));
        }
}

box *page_places_find(const sb_object_info *info, int pages_x, int pages_y) {
    const sb_geometry *geometry = info->geometry;
    box *places = gd_alloc((size_t)pages_x * (size_t)pages_y, sizeof *places);
    for (int i = 0; i < pages_x * pages_y; i++)
        places[i] = box_empty();
    for (size_t triangle = 0; triangle < geometry->triangle_count; triangle++) {
        vec2s corners[3];
        vec3s points[3];
        for (size_t i = 0; i < 3; i++) {
            size_t vertex = geometry->indices[3 * triangle + i];
            const float *uv = &geometry->paint_uvs[2 * vertex], *position = &geometry->positions[3 * vertex];
            corners[i] =
                (vec2s){{uv[0] * (float)info->width / SB_PAGE_SIZE, uv[1] * (float)info->height / SB_PAGE_SIZE}};
            points[i] = v3(position[0], position[1], position[2]);
        }
        add_triangle(places, pages_x, pages_y, corners, points);
    }
    return places;
}
