#include "app/thumbnails.h"

#include "base/basics.h"
#include "play/framing.h"

#define THUMBNAIL_WIDTH 480
#define THUMBNAIL_HEIGHT 270
#define STROKES_COMPARED 1000
#define NEAR_METRES 1.5f

static bool is_thumbnail_stale(const char *recording) {
    return folders_modified(painting_extra(recording, PAINTING_THUMBNAIL).text) < folders_modified(recording);
}

// A painting from an earlier release or a script has no thumbnail, and one whose game was killed has an old one.
void thumbnails_start_missing(game *game) {
    game_jobs *jobs = &game->jobs;
    const library_entry *entry;
    for (int place = 0; (entry = gallery_visible(&game->interface.gallery, place)); place++) {
        bool skipped = entry->deleted || !entry->scene.text[0] || !strcmp(entry->file.text, game->painting.file.text);
        for (int i = 0; i < GAME_THUMBNAIL_TRIES; i++)
            skipped |= !strcmp(jobs->thumbnails_tried[i].text, entry->file.text);
        if (skipped || !is_thumbnail_stale(entry->file.text))
            continue;
        jobs->thumbnails_tried[jobs->tries++ % GAME_THUMBNAIL_TRIES] = entry->file;
        path size = path_format("--size=%dx%d", THUMBNAIL_WIDTH, THUMBNAIL_HEIGHT);
        sb_error error;
        cli_job_start(
            &jobs->thumbnail, (const char *const[]){"photo", size.text, "--quality=low", "--video-memory=64", NULL},
            entry->scene.text, entry->file.text, painting_extra(entry->file.text, PAINTING_THUMBNAIL).text, &error);
        return;
    }
}

// False unless the stroke starts with a ray that lays paint.
static bool get_first_ray(const level *level, uint32_t stroke, sb_event *ray) {
    *ray = sb_make_event(SB_OP_STROKE);
    return stroke < level->info->undos && sb_stroke_get_event(level->world, level->gate.author, stroke, ray) &&
           (ray->op == SB_OP_SPRAY || ray->op == SB_OP_SPLAT || ray->op == SB_OP_DECAL) &&
           ray->finish != SB_FINISH_BUFF;
}

// Of the latest strokes, the one with the most others near it, which is a stroke of the main piece.
static uint32_t find_busiest_stroke(const level *level) {
    vec3s starts[STROKES_COMPARED];
    uint32_t count = SDL_min(level->info->undos, STROKES_COMPARED), first = level->info->undos - count;
    uint32_t busiest = 0, most = 0;
    sb_event ray;
    for (uint32_t i = 0; i < count; i++)
        starts[i] = get_first_ray(level, first + i, &ray) ? vec_in(ray.from) : glms_vec3_broadcast(NAN);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t near = 0;
        for (uint32_t j = 0; j < count; j++)
            near += glms_vec3_distance(starts[i], starts[j]) < NEAR_METRES;
        busiest = near >= most ? first + i : busiest;
        most = SDL_max(most, near);
    }
    return busiest;
}

// Faces the largest of three pieces: those at the busiest, the last and the first stroke. With none, it takes the
// player's view. A model is shown whole.
static sb_view thumbnail_view(const game *game) {
    const level *level = &game->level;
    const float aspect = (float)THUMBNAIL_WIDTH / THUMBNAIL_HEIGHT;
    viewfinder finder = {0};
    const uint32_t strokes[] = {find_busiest_stroke(level), level->info->undos - 1, 0};
    sb_event ray;
    piece largest = {0}, found;
    sb_error error;
    for (int i = 0; i < LENGTH(strokes); i++) {
        // A stroke that starts within the largest piece so far would only find that again.
        if (!get_first_ray(level, strokes[i], &ray) ||
            glms_vec3_distance(vec_in(ray.from), vec_in(largest.center)) < largest.width)
            continue;
        if (piece_find(level->world, level->renderer, ray.from, ray.dir, &found, &error) == SB_OK &&
            found.width * found.height > largest.width * largest.height)
            largest = found;
    }
    if (!game->session.clips.place)
        framing_model(&finder, level->world,
                      largest.width > 0 ? glms_vec3_negate(vec_in(largest.normal))
                                        : camera_forward(&game->player.camera),
                      aspect);
    else if (largest.width > 0)
        framing_piece(&finder, level->world, &largest, game->player.camera.eye, aspect);
    else
        framing_player(&finder, level->world, &game->player.camera, aspect);
    return viewfinder_view(&finder, level->world, THUMBNAIL_WIDTH, THUMBNAIL_HEIGHT);
}

void thumbnails_save(game *game) {
    painting *painting = &game->painting;
    if (!painting_flush(painting) || painting->replaying || !game->level.info->rays || window_is_lost(&game->window) ||
        !is_thumbnail_stale(painting->file.text) || !painting_catch_up(painting))
        return;
    sb_view view = thumbnail_view(game);
    view.quality = dynamic_resolution_quality(&game->resolution);
    path file = painting_extra(painting->file.text, PAINTING_THUMBNAIL);
    uint8_t *pixels = malloc(3 * THUMBNAIL_WIDTH * THUMBNAIL_HEIGHT);
    // After a failure the gallery has spraybake-cli make it.
    sb_error error;
    if (pixels && sb_render_pixels(game->level.renderer, &view, pixels, &error) == SB_OK &&
        folders_make(path_parent(file.text).text, &error) == SB_OK)
        sb_write_png(file.text, pixels, view.width, view.height, 3, &error);
    free(pixels);
}
