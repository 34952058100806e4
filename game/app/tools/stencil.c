#include "play/stencil.h"

#include "base/basics.h"
#include "common/assets.h"

#include <SDL_rwops.h>
#include <stb_image.h>

#define FLUSH 0.002f // metres: as near as it lies without sinking in
#define LIFT_STEP 0.01f
#define MAX_LIFT 0.15f
#define MAX_FILE_BYTES (SB_MAX_LINE_BYTES / 4 * 3 - 1024) // what fits on a recording's line, as base64

static void add_file(void *user, const char *file) {
    stencil *stencil = user;
    if (!path_has_extension(file, ".png."))
        return;
    if (stencil->count == STENCIL_MAX_FILES)
        free(stencil->files[--stencil->count]);
    stencil->files[stencil->count] = strdup(file);
    stencil->count += stencil->files[stencil->count] != NULL;
}

static path own_folder(void) {
    return path_format("%s/stencils", folders_get(FOLDERS_DATA).text);
}

void stencil_init(stencil *stencil) {
    *stencil = (struct stencil){.size = 0.7f};
    char *folder = assets_path("stencils");
    if (folder)
        folders_list(folder, add_file, stencil);
    free(folder);
    folders_list(own_folder().text, add_file, stencil);
}

void stencil_free(stencil *stencil) {
    for (int i = 0; i < stencil->count; i++)
        free(stencil->files[i]);
    SDL_free(stencil->png);
}

static sb_result check_picture(const char *file, const uint8_t *png, size_t size, float *aspect, sb_error *error) {
    int width = 0, height = 0;
    if (size < 4 || memcmp(png, "\x89PNG", 4) != 0 || !stbi_info_from_memory(png, (int)size, &width, &height, NULL))
        return FAIL(error, SB_ERROR_FORMAT, "%s is not a PNG picture", file);
    if (SDL_max(width, height) > SB_MAX_STENCIL_SIZE)
        return FAIL(error, SB_ERROR_LIMIT, "%s is over a stencil's limit of %d pixels a side", file,
                    SB_MAX_STENCIL_SIZE);
    *aspect = (float)width / (float)height;
    return SB_OK;
}

static sb_result take(stencil *stencil, const char *file, effects *effects, sb_error *error) {
    if (folders_file_size(file) > MAX_FILE_BYTES)
        return FAIL(error, SB_ERROR_LIMIT, "%s is over a stencil's limit of %d MB", file, MAX_FILE_BYTES / 1000000);
    size_t size = 0;
    uint8_t *png = SDL_LoadFile(file, &size);
    if (!png)
        return FAIL(error, SB_ERROR_IO, "%s cannot be read", file);
    float aspect = 1;
    sb_error cause;
    sb_result result = check_picture(file, png, size, &aspect, error);
    if (result == SB_OK && effects_set_stencil(effects, png, size, &cause) != SB_OK)
        result = FAIL(error, cause.code, "%s: %s", file, cause.message);
    if (result != SB_OK) {
        SDL_free(png);
        return result;
    }
    SDL_free(stencil->png);
    stencil->png = png;
    stencil->png_size = size;
    stencil->aspect = aspect;
    stencil->placing = true;
    stencil->shown = 0;
    return SB_OK;
}

sb_result stencil_take_next(stencil *stencil, effects *effects, sb_error *error) {
    if (!stencil->count)
        return FAIL(error, SB_ERROR_NOT_FOUND, "There are no stencils. Drop a PNG on the window");
    stencil->chosen = cycle(stencil->chosen, stencil->placing, stencil->count);
    sb_result result = take(stencil, stencil->files[stencil->chosen], effects, error);
    if (result != SB_OK && !stencil->placing)
        stencil->chosen = cycle(stencil->chosen, 1, stencil->count);
    return result;
}

path stencil_name(const char *file) {
    bool own = !strcmp(path_parent(file).text, own_folder().text);
    return own ? path_stem(path_stem(file).text) : path_stem(file);
}

sb_result stencil_take_file(stencil *stencil, const char *file, effects *effects, sb_error *error) {
    RETURN_IF_FAILED(take(stencil, file, effects, error));
    // The checksum keeps two pictures of one name apart, and one picture from being kept twice.
    path kept = path_format("%s/%.100s.%04x.png", own_folder().text, stencil_name(file).text,
                            SDL_crc16(0, stencil->png, stencil->png_size));
    sb_result result = folders_write(kept.text, stencil->png, stencil->png_size, error);
    const char *listed = result == SB_OK ? kept.text : file;
    for (stencil->chosen = 0; stencil->chosen < stencil->count; stencil->chosen++)
        if (!strcmp(stencil->files[stencil->chosen], listed))
            return result;
    add_file(stencil, listed);
    stencil->chosen = SDL_max(0, stencil->count - 1);
    return result;
}

void stencil_adjust(stencil *stencil, float size_notches, float degrees, float lift_steps) {
    stencil->size = glm_clamp(stencil->size * powf(1.1f, size_notches), 0.05f, 5);
    stencil->turn = remainderf(stencil->turn + degrees, 360);
    stencil->lift = glm_clamp(stencil->lift + lift_steps * LIFT_STEP, 0, MAX_LIFT);
}

void stencil_aim(stencil *stencil, const sb_world *world, const sight *sight, float scale) {
    stencil->on_surface = sight->hit.object.id;
    float width = stencil->size * scale * fminf(1, stencil->aspect);
    sb_pose pose = camera_pose_in_sight(sight, stencil->turn, (FLUSH + stencil->lift) * scale, 2 * scale);
    surface_grid_wrap(&stencil->grid, world, pose, width, width / stencil->aspect);
}

static void hold_card(painting *painting, uint32_t image, const surface_grid *grid, sb_pose pose) {
    sb_event place = sb_make_event(SB_OP_STENCIL);
    place.image = image;
    place.pose = pose;
    place.width = grid->width;
    place.height = grid->height;
    gate_apply(&painting->level->gate, place);
}

void stencil_put_up(stencil *stencil, painting *painting) {
    if (!stencil->on_surface) {
        notices_add(painting->notices, NOTICE_HINT, "Point at a surface to place the stencil");
        return;
    }
    stencil->placing = false;
    sb_event event = sb_make_event(SB_OP_IMAGE);
    event.image = stencil_images_number(painting->images, stencil->png, stencil->png_size);
    if (!event.image) {
        event.image = sb_world_get_info(painting->world)->last_image + 1;
        event.png = stencil->png;
        event.png_size = stencil->png_size;
        if (!gate_apply(&painting->level->gate, event))
            return;
    }
    stencil->up_grid = stencil->grid;
    hold_card(painting, event.image, &stencil->grid, stencil->grid.pose);
}

const surface_grid *stencil_wrapped(const stencil *stencil, const sb_world *world) {
    return sb_world_get_info(world)->stencil_image && stencil->up_grid.curved ? &stencil->up_grid : NULL;
}

void stencil_roll_to(const stencil *stencil, painting *painting, vec3s point, float reach) {
    const surface_grid *grid = stencil_wrapped(stencil, painting->world);
    if (!grid)
        return;
    const sb_world_info *info = sb_world_get_info(painting->world);
    sb_pose pose = surface_grid_tangent_pose(grid, point, reach);
    if (glms_vec3_distance(vec_in(pose.position), vec_in(info->stencil_pose.position)) > 1e-4f * grid->width)
        hold_card(painting, info->stencil_image, grid, pose);
}

void stencil_show(stencil *stencil, const painting *painting, effects *effects) {
    const stencil_image *up = stencil_images_find(painting->images, sb_world_get_info(painting->world)->stencil_image);
    if (stencil->placing || !up || up->number == stencil->shown)
        return;
    sb_error error;
    stencil->shown = up->number;
    notices_check(painting->notices, effects_set_stencil(effects, up->png, up->size, &error), &error);
}
