#include "screens/guides.h"

#include "base/basics.h"
#include "ui/theme.h"

#define SHADOW 0x00000070U
#define DASHES 9

static void show_line(draw *draw, const camera *camera, vec3s from, vec3s to, float thickness, rgba color) {
    vec2s start, end, size = {{draw_screen(draw).width, draw_screen(draw).height}};
    if (!camera_project(camera, from, &start) || !camera_project(camera, to, &end))
        return;
    start = glms_vec2_mul(start, size);
    end = glms_vec2_mul(end, size);
    draw_line(draw, start.x, start.y, end.x, end.y, thickness, color);
}

void guides_show_ruler(draw *draw, const camera *camera, vec3s from, vec3s to, sb_color color) {
    show_line(draw, camera, from, to, 6, SHADOW);
    show_line(draw, camera, from, to, 4, THEME_TEXT);
    show_line(draw, camera, from, to, 2, rgba_solid(color));
}

void guides_show_landing(draw *draw, const camera *camera, const physics_landing *landing) {
    vec3s top = vec_in(landing->under_prop), bottom = {{top.x, landing->corners[0].y, top.z}};
    for (int pass = 0; pass < 2; pass++) {
        float thickness = pass ? 2 : 4;
        rgba color = pass ? THEME_ACCENT : SHADOW;
        for (int i = 0; i < 4; i++)
            show_line(draw, camera, vec_in(landing->corners[i]), vec_in(landing->corners[(i + 1) % 4]), thickness,
                      color);
        for (int i = 0; i < DASHES; i++)
            show_line(draw, camera, glms_vec3_lerp(top, bottom, ((float)i + 0.5f) / DASHES),
                      glms_vec3_lerp(top, bottom, (float)(i + 1) / DASHES), thickness, color);
    }
}
