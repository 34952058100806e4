#include "paint/uv_pass.h"

#include "base/hash.h"
#include "base/memory.h"
#include "gpu/program.h"
#include "shaders/paint/atlas.frag.h"
#include "shaders/paint/atlas.vert.h"
#include "shaders/paint/small_triangles.comp.h"
#include "shaders/paint/uv_pass.comp.h"

#include <stdlib.h>

// Jobs are dealt in turn to this many rows of work groups. A software renderer gives each thread one stretch of the
// groups, and would leave a thread idle if the busy cells lay together.
enum { ROWS = 2, MOST_GROUPS = 65535 };
enum { PASS_BITS = 11, ROUND_SHIFT = 33, MASK_UNIT = 4, COLORS_UNIT = 5, MARK_UNIT = 8 };

static sb_result use_program(uv_pass *pass, const gpu *gl, gpu_ray_variant variant, sb_error *error) {
    static const char *const defines[UV_PASS_VARIANTS] = {
        [UV_PASS_PLAIN] = "",
        [UV_PASS_PLAIN_SHADOWED] = "#define SHADOWS\n",
        [UV_PASS_CAP] = "#define CAP\n",
        [UV_PASS_CAP_SHADOWED] = "#define CAP\n#define SHADOWS\n",
        [UV_PASS_MASK] = "#define MASK\n",
        [UV_PASS_MASK_SHADOWED] = "#define MASK\n#define SHADOWS\n",
        [UV_PASS_ANY] = "#define CAP\n#define ANY\n",
        [UV_PASS_AREA] = "#define CAP\n#define ANY\n#define AREA\n",
    };
    program_def def = {.name = "paint", .compute = shader_paint_uv_pass_comp, .defines = defines[variant]};
    if (!pass->programs[variant])
        TRY(program_build(gl, &def, &pass->programs[variant], error));
    gl->UseProgram(pass->programs[variant]);
    return SB_OK;
}

// A counting sort by page, which keeps the order of painting.
static void sort_marks(uv_pass *pass, batch_lists *lists) {
    uint32_t start = 0;
    for (batch_page *page = lists->pages.items; page < lists->pages.items + lists->pages.count; page++) {
        page->mark_end = start;
        start += page->mark_count;
    }
    for (const batch_mark *mark = lists->marks.items; mark < lists->marks.items + lists->marks.count; mark++)
        pass->sorted_marks.items[lists->pages.items[mark->page].mark_end++] = *mark;
}

static bool find_group(uv_pass *pass, uint64_t key, bank *bank, uint32_t *index) {
    *index = pass->groups_of_jobs.count > 0 ? pass->groups_of_jobs.items[pass->groups_of_jobs.count - 1] : 0;
    if (pass->groups.count > 0 && pass->groups.items[*index].key == key)
        return true;
    hash_search search = hash_table_search(&pass->group_keys, hash_mix(0, key));
    while (hash_table_next(&search, index))
        if (pass->groups.items[*index].key == key)
            return true;
    *index = (uint32_t)pass->groups.count;
    return array_push(&pass->groups, (job_group){.key = key, .bank = bank}) &&
           hash_table_add(&pass->group_keys, hash_mix(0, key), *index);
}

static bool add_job(uv_pass *pass, const page *page, uint32_t round, uv_job job) {
    bank *bank = page->slot.bank;
    for (page_channel channel = 0; channel <= (page_channel)page->has_finish; channel++) {
        uint32_t group;
        if (!find_group(pass, (uint64_t)round << ROUND_SHIFT | (uint64_t)bank->serial << 1 | channel, bank, &group) ||
            !array_push(&pass->jobs, job) || !array_push(&pass->groups_of_jobs, group))
            return false;
        pass->groups.items[group].count++;
    }
    return true;
}

// Makes a job of each run of rays that share a pass and their vertices. A round's low bits are its pass, so the jobs of
// many cells fall into few rounds.
static bool add_cell(uv_pass *pass, const gpu_ray *rays, const page *page, uv_job job, bool uniform) {
    const uint32_t *marks = pass->cell_marks.items, end = (uint32_t)pass->cell_marks.count;
    for (uint32_t round = 0, least = 0; job.first_mark < end; job.first_mark = job.end_mark, least = round + 1) {
        const gpu_ray *first = &rays[marks[job.first_mark]];
        job.end_mark = uniform ? end : job.first_mark + 1;
        while (job.end_mark < end && rays[marks[job.end_mark]].pass == first->pass &&
               rays[marks[job.end_mark]].vertices == first->vertices)
            job.end_mark++;
        job.triangles = first->triangles;
        job.vertices = first->vertices;
        round = least + (first->pass - least) % (1u << PASS_BITS);
        if (!add_job(pass, page, round, job))
            return false;
    }
    return true;
}

static bool add_page(uv_pass *pass, const gpu_ray *rays, const batch_page *batched, const batch_mark *marks,
                     size_t count) {
    const page *page = batched->page;
    unsigned reached = 0;
    bool uniform = true;
    for (size_t i = 0; i < count; i++) {
        reached |= marks[i].cells;
        uniform &= rays[marks[i].ray].pass == rays[marks[0].ray].pass &&
                   rays[marks[i].ray].vertices == rays[marks[0].ray].vertices;
    }
    texel_rect place = page_slot_rect(page->slot), texel = canvas_page_rect(page->canvas, page->number);
    for (; reached; reached &= reached - 1) {
        int cell = __builtin_ctz(reached), within = cell % 4 * TEXEL_CELL | cell / 4 * TEXEL_CELL << 16;
        uv_job job = {.place = ((uint32_t)place.x | (uint32_t)place.y << 16) + (uint32_t)within,
                      .texel = ((uint32_t)texel.x | (uint32_t)texel.y << 16) + (uint32_t)within,
                      .first_mark = (uint32_t)pass->cell_marks.count,
                      .block = batched->cells[cell]};
        uint32_t *next = pass->cell_marks.items + pass->cell_marks.count;
        for (size_t i = 0; i < count; i++) {
            *next = marks[i].ray;
            next += marks[i].cells >> cell & 1;
        }
        pass->cell_marks.count = (size_t)(next - pass->cell_marks.items);
        if (!add_cell(pass, rays, page, job, uniform))
            return false;
    }
    return true;
}

static int compare_groups(const void *one, const void *other) {
    const job_group *a = one, *b = other;
    return (a->key > b->key) - (a->key < b->key);
}

// Leaves the jobs in `sorted_jobs`, group by group, and the groups in the order that they must run.
static bool make_jobs(uv_pass *pass, batch_lists *lists) {
    pass->sorted_marks.count = pass->cell_marks.count = pass->jobs.count = pass->sorted_jobs.count = 0;
    pass->groups.count = pass->groups_of_jobs.count = 0;
    hash_table_clear(&pass->group_keys);
    if (!array_reserve(&pass->sorted_marks, lists->marks.count) || !array_reserve(&pass->cell_marks, lists->cells + 1))
        return false;
    sort_marks(pass, lists);
    for (size_t i = 0, first = 0; i < lists->pages.count; first = lists->pages.items[i++].mark_end)
        if (!add_page(pass, lists->rays.items, &lists->pages.items[i], pass->sorted_marks.items + first,
                      lists->pages.items[i].mark_count))
            return false;
    if (!array_reserve(&pass->sorted_jobs, pass->jobs.count))
        return false;
    uint32_t end = 0;
    for (job_group *group = pass->groups.items; group < pass->groups.items + pass->groups.count; group++)
        group->first = end += group->count;
    for (size_t i = pass->jobs.count; i-- > 0;)
        pass->sorted_jobs.items[--pass->groups.items[pass->groups_of_jobs.items[i]].first] = pass->jobs.items[i];
    if (pass->groups.count > 1)
        qsort(pass->groups.items, pass->groups.count, sizeof(job_group), compare_groups);
    return true;
}

static sb_result start_round(uv_pass *pass, const gpu *gl, uint64_t round, const picture_cache *pictures,
                             sb_error *error) {
    gl->BindTextureUnit(MASK_UNIT, pictures->slots[PICTURE_MASK][round >> 3 & 15].texture);
    gl->BindTextureUnit(COLORS_UNIT, pictures->slots[PICTURE_COLORS][round >> 7 & 15].texture);
    return use_program(pass, gl, round & 7, error);
}

static void run_group(const gpu *gl, const job_group *group) {
    page_channel channel = group->key & 1;
    GLuint texture = group->bank->textures[channel];
    gl->Uniform1ui(1, channel);
    gl->BindTextureUnit(0, texture);
    gl->BindImageTexture(0, texture, 0, GL_FALSE, 0, GL_WRITE_ONLY, page_format(channel).internal);
    gl->BindImageTexture(1, group->bank->wetness, 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_R32F);
    gl->BindImageTexture(2, texture, group->bank->levels > 1, GL_FALSE, 0, GL_WRITE_ONLY,
                         page_format(channel).internal);
    for (uint32_t done = 0, count; done < group->count; done += count) {
        count = group->count - done < ROWS * MOST_GROUPS ? group->count - done : ROWS * MOST_GROUPS;
        gl->Uniform2ui(0, group->first + done, group->first + done + count);
        gl->DispatchCompute((count + ROWS - 1) / ROWS, ROWS, 1);
    }
}

sb_result uv_pass_run(uv_pass *pass, const gpu *gl, batch_lists *lists, const picture_cache *pictures,
                      sb_error *error) {
    if (!make_jobs(pass, lists))
        return error_memory(error);
    if (!pass->job_buffer)
        gl->CreateBuffers(1, &pass->job_buffer);
    TRY(gpu_stream(gl, pass->job_buffer, pass->sorted_jobs.items, pass->jobs.count * sizeof(uv_job), error));
    if (!texture_heap_stream(&pass->mark_heap, gl, pass->cell_marks.items, (uint32_t)pass->cell_marks.count))
        return error_set(error, SB_ERROR_MEMORY, "out of GPU memory for painting");
    // No failure may come after the first dispatch, as a batch that failed is run again.
    for (size_t i = 0; i < pass->groups.count; i++)
        if (!pass->programs[pass->groups.items[i].key >> ROUND_SHIFT & 7])
            TRY(use_program(pass, gl, pass->groups.items[i].key >> ROUND_SHIFT & 7, error));
    gl->BindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, pass->job_buffer);
    gl->BindTextureUnit(MARK_UNIT, pass->mark_heap.texture);
    gl->MemoryBarrier(GL_SHADER_IMAGE_ACCESS_BARRIER_BIT); // earlier commands may still be reading these texels
    const job_group *groups = pass->groups.items;
    for (size_t i = 0; i < pass->groups.count;) {
        uint64_t round = groups[i].key >> ROUND_SHIFT;
        TRY(start_round(pass, gl, round, pictures, error));
        for (; i < pass->groups.count && groups[i].key >> ROUND_SHIFT == round; i++)
            run_group(gl, &groups[i]);
        gl->MemoryBarrier(GPU_TEXTURE_BARRIERS);
    }
    return SB_OK;
}

uint64_t uv_pass_fingerprint(void) {
    const char *const sources[] = {shader_paint_uv_pass_comp, shader_paint_small_triangles_comp,
                                   shader_paint_atlas_vert, shader_paint_atlas_frag};
    uint64_t hash = 0;
    for (size_t i = 0; i < COUNT_OF(sources); i++)
        hash = hash_bytes(hash, sources[i], strlen(sources[i]));
    return hash;
}

void uv_pass_free(uv_pass *pass, const gpu *gl) {
    for (int variant = 0; variant < UV_PASS_VARIANTS; variant++)
        gl->DeleteProgram(pass->programs[variant]);
    gl->DeleteBuffers(1, &pass->job_buffer);
    texture_heap_free(&pass->mark_heap, gl);
    memory_free(pass->sorted_marks.items);
    memory_free(pass->cell_marks.items);
    memory_free(pass->jobs.items);
    memory_free(pass->sorted_jobs.items);
    memory_free(pass->groups_of_jobs.items);
    memory_free(pass->groups.items);
    hash_table_free(&pass->group_keys);
}
