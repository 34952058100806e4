#include "export/shared_writer.h"

#include "base/memory.h"
#include "export/shared_groups.h"

#define DRAWING_SHARE 0.7   // of a set's progress; the rest is encoding
#define LEAST_GUTTER 2.0f   // texels between islands, for bilinear filtering to keep them apart
#define MOST_REDUCTION 4.0f // maps of the source's size that are still coarser than the paint give a warning

typedef struct member_state {
    shared_bake bake;
    bool opened;
    size_t given, read, drawn; // counts of patches
} member_state;

static shared_maps *current_set(const shared_writer *w) {
    return w->sets.items[w->current];
}

static sb_result run_grouping(task *task, sb_error *error) {
    shared_writer *w = ((export_job *)task)->user;
    return shared_groups_find(&w->sets, w->objects, w->object_count, &w->def->options, w->def->texture_size)
               ? SB_OK
               : error_memory(error);
}

static sb_result after_grouping(export_job *job, sb_error *error) {
    shared_writer *w = job->user;
    w->stage = SHARED_BETWEEN_SETS;
    return SB_OK;
}

static void warn_of_size(const shared_maps *shared, const exporter_def *def) {
    const export_images *maps = &shared->images;
    if (shared->is_atlas) {
        if (shared->repacked.gutter < LEAST_GUTTER && shared->repacked.island_count > 1)
            error_warn(&def->warner,
                       "an atlas of %d x %d is too small to keep its %u UV islands from tinting each other",
                       maps->width, maps->height, shared->repacked.island_count);
        return;
    }
    float reduction = 0;
    for (uint32_t i = 0; i < shared->member_count; i++)
        reduction = fmaxf(reduction, glms_vec2_min(shared->members[i].reduction));
    if (shared->reduced)
        error_warn(&def->warner,
                   "%s: the maps that it shares are reduced to %d x %d; the export's largest size is %d a side",
                   maps->object->info.name, maps->width, maps->height, def->options.max_size);
    else if (reduction > MOST_REDUCTION)
        error_warn(
            &def->warner,
            "%s: the maps that it shares keep the model's size of %d x %d, which is much coarser than the paint; "
            "an atlas or a texture size gives finer ones",
            maps->object->info.name, maps->width, maps->height);
}

static sb_result run_open_set(task *task, sb_error *error) {
    return shared_maps_open(current_set(((export_job *)task)->user)) ? SB_OK : error_memory(error);
}

static sb_result after_open_set(export_job *job, sb_error *error) {
    shared_writer *w = job->user;
    warn_of_size(current_set(w), w->def);
    w->stage = SHARED_DRAWING;
    return SB_OK;
}

static sb_result open_set(shared_writer *w, sb_error *error) {
    shared_maps *shared = current_set(w);
    w->next_to_open = w->next_to_read = w->members_drawn = 0;
    w->writing = (map_writing){0};
    w->stage = SHARED_WAITING;
    if (!(w->members = memory_calloc(shared->member_count, sizeof *w->members)) ||
        !folder_name_images(w->folder, &shared->images))
        return error_memory(error);
    for (uint32_t i = 0; i < shared->member_count; i++)
        export_jobs_reserve_images(w->jobs, &shared->members[i].images);
    return export_jobs_give(w->jobs, (export_job){.task.run = run_open_set, .then = after_open_set, .user = w}, error);
}

static void close_members(shared_writer *w) {
    for (uint32_t i = 0; w->members && i < current_set(w)->member_count; i++)
        shared_bake_close(&w->members[i].bake);
    memory_free(w->members);
    w->members = NULL;
}

static sb_result after_map(export_job *job, sb_error *error);

static sb_result write_maps(shared_writer *w, sb_error *error) {
    export_job like = {.then = after_map, .user = w, .images = &current_set(w)->images, .folder = w->folder->path};
    TRY(export_jobs_write_maps(w->jobs, &w->writing, like, error));
    if (w->writing.pending > 0)
        return SB_OK;
    close_members(w);
    shared_maps_close(current_set(w));
    w->current++;
    w->progress += (1 - DRAWING_SHARE) / (double)w->sets.count;
    w->stage = SHARED_BETWEEN_SETS;
    return SB_OK;
}

static sb_result after_map(export_job *job, sb_error *error) {
    shared_writer *w = job->user;
    w->writing.pending--;
    return write_maps(w, error);
}

// A canvas is about as large as its object's textures, so it stands for the memory that those take.
static size_t texels_of(const shared_member *member) {
    return (size_t)member->canvas->width * (size_t)member->canvas->height;
}

static sb_result close_if_drawn(shared_writer *w, size_t index, sb_error *error) {
    member_state *state = &w->members[index];
    const shared_member *member = &current_set(w)->members[index];
    if (state->given < state->bake.patches.count || state->drawn < state->given)
        return SB_OK;
    shared_bake_close(&state->bake);
    export_jobs_release_images(w->jobs, &member->images);
    w->open_texels -= texels_of(member);
    return ++w->members_drawn < current_set(w)->member_count ? SB_OK : write_maps(w, error);
}

static sb_result run_open_member(task *task, sb_error *error) {
    export_job *job = (export_job *)task;
    shared_writer *w = job->user;
    sb_result result = shared_bake_open(&w->members[job->index].bake, current_set(w), (uint32_t)job->index, error);
    if (result != SB_OK)
        error_prefix(error, "%s", current_set(w)->members[job->index].images.object->info.name);
    return result;
}

static sb_result after_open_member(export_job *job, sb_error *error) {
    shared_writer *w = job->user;
    w->members[job->index].opened = true;
    return SB_OK;
}

static sb_result open_members(shared_writer *w, sb_error *error) {
    for (; w->next_to_open < current_set(w)->member_count; w->next_to_open++) {
        const shared_member *member = &current_set(w)->members[w->next_to_open];
        if (w->open_texels > 0 && w->open_texels + texels_of(member) > EXPORT_MAX_OPEN)
            break;
        w->open_texels += texels_of(member);
        export_job job = {.task.run = run_open_member, .then = after_open_member, .user = w, .index = w->next_to_open};
        TRY(export_jobs_give(w->jobs, job, error));
        TRY(export_jobs_decode_images(w->jobs, &member->images, error));
    }
    return SB_OK;
}

static sb_result run_block(task *task, sb_error *error) {
    export_job *job = (export_job *)task;
    shared_writer *w = job->user;
    const shared_bake *bake = &w->members[job->index].bake;
    return shared_bake_block(bake, &w->jobs->library, bake->patches.items + job->first, job->end - job->first)
               ? SB_OK
               : error_memory(error);
}

static sb_result after_block(export_job *job, sb_error *error) {
    shared_writer *w = job->user;
    member_state *state = &w->members[job->index];
    for (size_t i = job->first; i < job->end; i++)
        w->read_texels -= canvas_request_texels(&state->bake.patches.items[i].request);
    state->drawn += job->end - job->first;
    w->progress += DRAWING_SHARE * (double)(job->end - job->first) / (double)state->bake.patches.count /
                   current_set(w)->member_count / (double)w->sets.count;
    return close_if_drawn(w, job->index, error);
}

// Reads a member's next patch, and hands its block over if that was the block's last.
static sb_result read_patch(shared_writer *w, size_t index, size_t *spent, sb_error *error) {
    member_state *state = &w->members[index];
    shared_patch *patch = &state->bake.patches.items[state->read++];
    if (!shared_bake_prepare(&state->bake, patch))
        return error_memory(error);
    TRY(w->def->source.read(w->def->source.user, &patch->request, error));
    w->read_texels += canvas_request_texels(&patch->request);
    // However small a patch is, it costs whole pages.
    *spent += (canvas_request_texels(&patch->request) << 2 * patch->request.level) + (size_t)TEXEL_TILE * TEXEL_TILE;
    if (state->read < state->bake.patches.count && patch[1].block == patch->block)
        return SB_OK;
    export_job job = {.task.run = run_block,
                      .then = after_block,
                      .user = w,
                      .index = index,
                      .first = state->given,
                      .end = state->read};
    state->given = state->read;
    w->next_to_read += state->read == state->bake.patches.count;
    return export_jobs_give(w->jobs, job, error);
}

static sb_result read_patches(shared_writer *w, sb_error *error) {
    for (size_t spent = 0; spent < EXPORT_READ_PER_STEP && w->stage == SHARED_DRAWING &&
                           w->next_to_read < current_set(w)->member_count;) {
        const member_state *state = &w->members[w->next_to_read];
        bool between_blocks = state->read == state->given;
        if (!state->opened || (between_blocks && w->read_texels >= EXPORT_MAX_READ) ||
            (state->read == 0 && !export_jobs_has_images(w->jobs, &current_set(w)->members[w->next_to_read].images)))
            break;
        // A member has no patch if its UVs were kept though they miss the unit square.
        TRY(state->bake.patches.count > 0 ? read_patch(w, w->next_to_read, &spent, error)
                                          : close_if_drawn(w, w->next_to_read++, error));
    }
    return SB_OK;
}

sb_result shared_writer_step(shared_writer *w, sb_error *error) {
    switch (w->stage) {
    case SHARED_UNGROUPED:
        w->stage = SHARED_WAITING;
        return export_jobs_give(w->jobs, (export_job){.task.run = run_grouping, .then = after_grouping, .user = w},
                                error);
    case SHARED_BETWEEN_SETS:
        if (w->current < w->sets.count)
            return open_set(w, error);
        w->stage = SHARED_DONE;
        return SB_OK;
    case SHARED_DRAWING:
        TRY(open_members(w, error));
        return read_patches(w, error);
    default:
        return SB_OK;
    }
}

void shared_writer_clear(shared_writer *w) {
    close_members(w);
    for (size_t i = 0; i < w->sets.count; i++)
        shared_maps_free(w->sets.items[i]);
    memory_free(w->sets.items);
    w->sets = (shared_maps_list){0};
}
