#include "paint/uv_pass.h"

#include "base/hash.h"
#include "base/memory.h"
#include "base/prefetch.h"
#include "gpu/program.h"
#include "shaders/paint/atlas.frag.h"
#include "shaders/paint/atlas.vert.h"
#include "shaders/paint/small_triangles.comp.h"
#include "shaders/paint/uv_pass.comp.h"

#include <stdio.h>
#include <stdlib.h>

// On a software renderer, jobs are dealt in turn to this many rows of work groups. It gives each thread one stretch of
// the groups, and would leave a thread idle if the busy cells lay together.
enum { ROWS = 2, MOST_GROUPS = 65535 };
enum { PASS_BITS = 12, ROUND_SHIFT = 1, MASK_UNIT = 4, COLORS_UNIT = 5, MARK_UNIT = 8, MARK_IMAGE_UNIT = 4 };

static unsigned program_of(uint64_t round) {
    return (unsigned)((round & 7) + (round >> 11 & 1) * UV_PASS_VARIANTS);
}

static sb_result use_program(uv_pass *pass, const gpu *gl, unsigned variant, sb_error *error) {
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
    if (!pass->programs[variant]) {
        char all[100];
        snprintf(all, sizeof all, "%s%s%s", defines[variant % UV_PASS_VARIANTS],
                 variant >= UV_PASS_VARIANTS ? "#define ALPHA_LOCK\n" : "", pass->software ? "#define SOFTWARE\n" : "");
        program_def def = {.name = "paint", .compute = shader_paint_uv_pass_comp, .defines = all};
        TRY(program_build(gl, &def, &pass->programs[variant], error));
    }
    gl->UseProgram(pass->programs[variant]);
    return SB_OK;
}

// A counting sort by page, which keeps the order of painting.
bool uv_pass_sort_marks(uv_pass *pass, batch_lists *lists) {
    if (!array_reserve(&pass->sorted_marks, lists->marks.count))
        return false;
    uint32_t start = 0;
    for (batch_page *page = lists->pages.items; page < lists->pages.items + lists->pages.count; page++) {
        page->mark_end = start;
        start += page->mark_count;
    }
    for (const batch_mark *mark = lists->marks.items; mark < lists->marks.items + lists->marks.count; mark++)
        pass->sorted_marks.items[lists->pages.items[mark->page].mark_end++] = *mark;
    return true;
}

static bool find_group(uv_pass *pass, uint64_t key, uint32_t *index) {
    hash_search search = hash_table_search(&pass->group_keys, hash_mix(0, key));
    while (hash_table_next(&search, index))
        if (pass->groups.items[*index].key == key)
            return true;
    *index = (uint32_t)pass->groups.count;
    return array_push(&pass->groups, (job_group){.key = key}) &&
           hash_table_add(&pass->group_keys, hash_mix(0, key), *index);
}

// Makes room for this many jobs of a round and a channel, at the end of the list. NULL when out of memory.
static uv_job *add_jobs(uv_pass *pass, uint32_t round, page_channel channel, uint32_t count) {
    uint64_t key = (uint64_t)round << ROUND_SHIFT | channel;
    job_run run = {0};
    if (!array_reserve(&pass->jobs, count) ||
        ((pass->runs.count == 0 || pass->groups.items[pass->runs.items[pass->runs.count - 1].group].key != key) &&
         !(find_group(pass, key, &run.group) && array_push(&pass->runs, run))))
        return NULL;
    pass->runs.items[pass->runs.count - 1].count += count;
    pass->jobs.count += count;
    return pass->jobs.items + pass->jobs.count - count;
}

// Adds these jobs for each of the page's channels. A job's `place` starts as its cell's within the page.
static bool place_jobs(uv_pass *pass, const uint32_t places[CHANNELS], uint32_t round, const uv_job *jobs,
                       uint32_t count) {
    for (page_channel channel = 0; channel < CHANNELS && places[channel]; channel++) {
        uv_job *added = add_jobs(pass, round, channel, count);
        if (!added)
            return false;
        for (uint32_t i = 0; i < count; i++) {
            added[i] = jobs[i];
            added[i].place = places[channel] + jobs[i].place;
            added[i].paint_place = places[CHANNEL_PAINT] + jobs[i].place;
        }
    }
    return true;
}

static bool share_a_job(const gpu_ray *a, const gpu_ray *b) {
    return a->pass == b->pass && a->vertices == b->vertices && a->triangles == b->triangles;
}

// Makes a job of each run of rays that can share one. A round's low bits are its pass, so the jobs of
// many cells fall into few rounds.
static bool add_cell(uv_pass *pass, const gpu_ray *rays, const uint32_t places[CHANNELS], uv_job job) {
    const uint32_t *marks = pass->cell_marks.items, end = job.end_mark;
    for (uint32_t round = 0, least = 0; job.first_mark < end; job.first_mark = job.end_mark, least = round + 1) {
        const gpu_ray *first = &rays[marks[job.first_mark]];
        job.end_mark = job.first_mark + 1;
        while (job.end_mark < end && share_a_job(&rays[marks[job.end_mark]], first))
            job.end_mark++;
        job.triangles = first->triangles;
        job.vertices = first->vertices;
        round = least + (first->pass - least) % (1u << PASS_BITS);
        if (!place_jobs(pass, places, round, &job, 1))
            return false;
    }
    return true;
}

static bool add_page(uv_pass *pass, const pool *pool, const gpu_ray *rays, const batch_page *batched) {
    const page *page = batched->page;
    size_t count = batched->mark_count;
    const batch_mark *marks = pass->sorted_marks.items + batched->mark_end - count;
    bool uniform = true;
    for (size_t i = 1; i < count; i++)
        uniform &= share_a_job(&rays[marks[i].ray], &rays[marks[0].ray]);
    uint32_t places[CHANNELS];
    for (page_channel channel = 0; channel < CHANNELS; channel++) {
        texel_rect rect = pool_rect(pool, page->tile->places[channel]);
        places[channel] = (uint32_t)rect.x | (uint32_t)rect.y << 16;
    }
    texel_rect texel = canvas_page_rect(page->canvas, page->number);
    const gpu_ray *first = &rays[marks[0].ray];
    uv_job jobs[PAGE_CELLS];
    uint32_t job_count = 0, *listed = pass->cell_marks.items, end = (uint32_t)pass->cell_marks.count;
    for (unsigned reached = batched->reached; reached; reached &= reached - 1) {
        uint32_t cell = (uint32_t)__builtin_ctz(reached), within = cell % 4 * TEXEL_CELL | cell / 4 * TEXEL_CELL << 16;
        uint32_t start = end;
        for (size_t i = 0; i < count; i++) {
            listed[end] = marks[i].ray;
            end += marks[i].cells >> cell & 1;
        }
        jobs[job_count++] = (uv_job){within,
                                     ((uint32_t)texel.x | (uint32_t)texel.y << 16) + within,
                                     start,
                                     end,
                                     batched->cells[cell],
                                     first->triangles,
                                     first->vertices,
                                     0};
    }
    pass->cell_marks.count = end;
    if (uniform)
        return place_jobs(pass, places, first->pass, jobs, job_count);
    for (uint32_t i = 0; i < job_count; i++)
        if (!add_cell(pass, rays, places, jobs[i]))
            return false;
    return true;
}

static int compare_groups(const void *one, const void *other) {
    const job_group *a = one, *b = other;
    return (a->key > b->key) - (a->key < b->key);
}

// Each thing is fetched a few turns before the one whose address it holds.
static void prefetch_page(const uv_pass *pass, const pool *pool, batch_page *const *pages, size_t now, size_t count) {
    if (now + 12 >= count)
        return;
    prefetch(pages[now + 12], sizeof(batch_page));
    prefetch(pages[now + 9]->page, sizeof(page));
    prefetch(&pass->sorted_marks.items[pages[now + 9]->mark_end - 1], sizeof(batch_mark));
    prefetch(pages[now + 6]->page->tile, sizeof(tile));
    prefetch(pool_slot_of(pool, pages[now + 3]->page->tile->places[CHANNEL_PAINT]), sizeof(pool_slot));
}

// Leaves the jobs in `sorted_jobs`, group by group, and the groups in the order that they must run.
static bool make_jobs(uv_pass *pass, const pool *pool, const batch_lists *lists, batch_page *const *pages,
                      size_t count) {
    pass->cell_marks.count = pass->jobs.count = pass->sorted_jobs.count = 0;
    pass->groups.count = pass->runs.count = 0;
    hash_table_clear(&pass->group_keys);
    if (!array_reserve(&pass->cell_marks, lists->cells + 1))
        return false;
    for (size_t i = 0; i < count; i++) {
        prefetch_page(pass, pool, pages, i, count);
        if (!add_page(pass, pool, lists->rays.items, pages[i]))
            return false;
    }
    if (!array_reserve(&pass->sorted_jobs, pass->jobs.count))
        return false;
    for (const job_run *run = pass->runs.items; run < pass->runs.items + pass->runs.count; run++)
        pass->groups.items[run->group].count += run->count;
    uint32_t end = 0;
    for (job_group *group = pass->groups.items; group < pass->groups.items + pass->groups.count; group++)
        group->first = end += group->count;
    for (size_t i = pass->runs.count; i-- > 0;) {
        job_run run = pass->runs.items[i];
        end -= run.count;
        memcpy(pass->sorted_jobs.items + (pass->groups.items[run.group].first -= run.count), pass->jobs.items + end,
               run.count * sizeof(uv_job));
    }
    if (pass->groups.count > 1)
        qsort(pass->groups.items, pass->groups.count, sizeof(job_group), compare_groups);
    return true;
}

static sb_result start_round(uv_pass *pass, const gpu *gl, uint64_t round, const picture_cache *pictures,
                             sb_error *error) {
    gl->BindTextureUnit(MASK_UNIT, pictures->slots[PICTURE_MASK][round >> 3 & 15].texture);
    gl->BindTextureUnit(COLORS_UNIT, pictures->slots[PICTURE_COLORS][round >> 7 & 15].texture);
    return use_program(pass, gl, program_of(round), error);
}

static void run_group(const gpu *gl, const job_group *group, uint32_t rows) {
    gl->Uniform1ui(1, group->key & 1);
    for (uint32_t done = 0, count; done < group->count; done += count) {
        count = group->count - done < rows * MOST_GROUPS ? group->count - done : rows * MOST_GROUPS;
        gl->Uniform2ui(0, group->first + done, group->first + done + count);
        gl->DispatchCompute((count + rows - 1) / rows, rows, 1);
    }
}

sb_result uv_pass_run(uv_pass *pass, const pool *pool, const batch_lists *lists, batch_page *const *pages, size_t count,
                      const picture_cache *pictures, sb_error *error) {
    const gpu *gl = pool->gl;
    if (!make_jobs(pass, pool, lists, pages, count))
        return error_memory(error);
    if (!pass->job_buffer)
        gl->CreateBuffers(1, &pass->job_buffer);
    TRY(gpu_stream(gl, pass->job_buffer, pass->sorted_jobs.items, pass->jobs.count * sizeof(uv_job), error));
    TRY(buffer_texture_stream(&pass->marks, gl, MARK_UNIT, pass->cell_marks.items, pass->cell_marks.count, error));
    buffer_texture_bind_image(&pass->marks, gl, MARK_IMAGE_UNIT);
    // No failure may come after the first dispatch, as a batch that failed is run again.
    for (size_t i = 0; i < pass->groups.count; i++)
        if (!pass->programs[program_of(pass->groups.items[i].key >> ROUND_SHIFT)])
            TRY(use_program(pass, gl, program_of(pass->groups.items[i].key >> ROUND_SHIFT), error));
    gl->BindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, pass->job_buffer);
    gl->BindTextureUnit(0, pool->texture);
    gl->BindImageTexture(0, pool->texture, 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_RGBA16);
    gl->BindImageTexture(1, pool->wetness, 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_R32F);
    gl->BindImageTexture(2, pool->texture, 1, GL_FALSE, 0, GL_WRITE_ONLY, GL_RGBA16);
    gl->MemoryBarrier(GL_SHADER_IMAGE_ACCESS_BARRIER_BIT); // earlier commands may still be reading these texels
    const job_group *groups = pass->groups.items;
    for (size_t i = 0; i < pass->groups.count;) {
        uint64_t round = groups[i].key >> ROUND_SHIFT;
        TRY(start_round(pass, gl, round, pictures, error));
        for (; i < pass->groups.count && groups[i].key >> ROUND_SHIFT == round; i++)
            run_group(gl, &groups[i], pass->software ? ROWS : 1);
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
    for (int variant = 0; variant < 2 * UV_PASS_VARIANTS; variant++)
        gl->DeleteProgram(pass->programs[variant]);
    gl->DeleteBuffers(1, &pass->job_buffer);
    buffer_texture_free(&pass->marks, gl);
    memory_free(pass->sorted_marks.items);
    memory_free(pass->cell_marks.items);
    memory_free(pass->jobs.items);
    memory_free(pass->sorted_jobs.items);
    memory_free(pass->runs.items);
    memory_free(pass->groups.items);
    hash_table_free(&pass->group_keys);
}
