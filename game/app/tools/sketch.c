#include "play/projector.h"

#include "base/basics.h"
#include "common/piece.h"

#define FIRST_SIZE 2.0f // metres
#define FIRST_OPACITY 0.6f
#define LIFT 0.002f

sb_result projector_take(projector *projector, const GladGLContext *gl, const char *file, float scale,
                         sb_error *error) {
    RETURN_IF_FAILED(image_texture_load(&projector->picture, gl, file, error));
    if (!projector->place.pinned)
        projector->place =
            (projector_place){.pose.rotation.w = 1, .size = FIRST_SIZE * scale, .opacity = FIRST_OPACITY};
    projector_start_adjusting(projector);
    projector->following = true;
    return SB_OK;
}

void projector_clear(projector *projector, const GladGLContext *gl) {
    image_texture_free(&projector->picture, gl);
    *projector = (struct projector){0};
}

void projector_start_adjusting(projector *projector) {
    projector->before = projector->place;
    projector->adjusting = true;
    projector->following = !projector->place.pinned;
    projector->on_surface = projector->place.pinned;
    projector->hidden = false;
}

void projector_lay(projector *projector, const sb_world *world) {
    const image_texture *picture = &projector->picture;
    float pixel = projector->place.size / (float)SDL_max(1, SDL_max(picture->width, picture->height));
    surface_grid_wrap(&projector->grid, world, projector->place.pose, pixel * (float)picture->width,
                      pixel * (float)picture->height);
}

void projector_adjust(projector *projector, const sb_world *world, float size_notches, float degrees,
                      float opacity_steps) {
    projector_place *place = &projector->place;
    place->size = glm_clamp(place->size * powf(1.06f, size_notches), 1e-4f, 1e5f);
    place->opacity = glm_clamp(place->opacity + 0.1f * opacity_steps, PROJECTOR_MIN_OPACITY, 1);
    projector->turn = remainderf(projector->turn + degrees, 360);
    sb_quat old = place->pose.rotation;
    versors turned = glms_quat_mul(glms_quat_init(old.x, old.y, old.z, old.w), glms_quatv(glm_rad(-degrees), GLMS_ZUP));
    place->pose.rotation = (sb_quat){turned.x, turned.y, turned.z, turned.w};
    projector_lay(projector, world);
}

void projector_aim(projector *projector, const sb_world *world, const sight *sight, float scale) {
    if (!projector->adjusting || !projector->following)
        return;
    struct sight evened = *sight;
    projector->on_surface = sight->hit.object.id;
    if (projector->on_surface)
        evened.hit.normal = piece_wall_normal(world, vec_out(sight->from), sight->hit, projector->place.size / 8);
    projector->place.pose = camera_pose_in_sight(&evened, projector->turn, LIFT * scale, 3 * scale);
    projector_lay(projector, world);
}

bool projector_pin(projector *projector) {
    projector->place.pinned |= projector->on_surface;
    projector->adjusting = !projector->on_surface;
    return projector->on_surface;
}

void projector_cancel(projector *projector, const sb_world *world) {
    if (!projector->adjusting)
        return;
    projector->place = projector->before;
    projector->adjusting = false;
    projector_lay(projector, world);
}

effects_sketch projector_sketch(const projector *projector) {
    bool shown = projector->adjusting || (projector->place.pinned && !projector->hidden);
    return (effects_sketch){shown ? &projector->grid : NULL, projector->picture.name, projector->place.opacity,
                            projector->adjusting};
}
