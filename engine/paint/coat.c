#include "paint/coat.h"

#include "base/hash.h"
#include "gpu/program.h"
#include "shaders/paint/coat.comp.h"

#include <stdlib.h>

_Static_assert(TEXEL_TILE == 4 * TEXEL_CELL && COAT_MOST_SHOTS == 1 << 8, "marks pack these");

// Jobs are dealt in turn to this many rows of work groups. A software renderer gives each thread one stretch of the
// groups, and would leave a thread idle if the busy cells lay together.
enum { ROWS = 2 };

static sb_result use_program(coater *coater, const gpu *gl, shot_kind kind, sb_error *error) {
    static const char *const defines[SHOT_KINDS] = {
        [SHOT_PLAIN] = "",
        [SHOT_PLAIN_SHADOWED] = "#define SHADOWS\n",
        [SHOT_CAP] = "#define CAP\n",
        [SHOT_CAP_SHADOWED] = "#define CAP\n#define SHADOWS\n",
        [SHOT_ANY] = "#define CAP\n#define SHADOWS\n#define ANY\n",
    };
    program_def def = {.name = "paint", .compute = shader_paint_coat_comp, .defines = defines[kind]};
    if (!coater->programs[kind])
        TRY(program_build(gl, &def, &coater->programs[kind], error));
    gl->UseProgram(coater->programs[kind]);
    return SB_OK;
}

// By tile and cell. The marks were added shot by shot, and a radix sort keeps that order within a cell.
static bool sort_marks(coater *coater, coat *coat) {
    enum { BITS = 9, DIGITS = 1 << BITS };
    _Static_assert(SB_MAX_TEXTURE_SIZE / TEXEL_CELL <= DIGITS, "two digits hold any cell");
    if (!array_reserve(&coater->sorted, coat->marks.count))
        return false;
    for (int pass = 0; pass < 2; pass++) {
        const uint32_t *from = pass ? coater->sorted.items : coat->marks.items;
        uint32_t *to = pass ? coat->marks.items : coater->sorted.items, starts[DIGITS + 1] = {0};
        int shift = 8 + pass * BITS;
        for (size_t i = 0; i < coat->marks.count; i++)
            starts[(from[i] >> shift) % DIGITS + 1]++;
        for (int digit = 0; digit < DIGITS; digit++)
            starts[digit + 1] += starts[digit];
        for (size_t i = 0; i < coat->marks.count; i++)
            to[starts[(from[i] >> shift) % DIGITS]++] = from[i];
    }
    return true;
}

// Makes a job of each run of one kind among the marks of the cell at `*next`, and moves on to the next cell.
static bool add_jobs(coater *coater, const coat *coat, size_t *next) {
    const uint32_t *marks = coat->marks.items;
    uint32_t cell = marks[*next] >> 8, slot = coat->canvas->tiles[cell >> 4].slot;
    texel_rect tile = canvas_tile_rect(coat->canvas, cell >> 4);
    uint32_t within = cell % 4 * TEXEL_CELL | cell / 4 % 4 * TEXEL_CELL << 16;
    coat_job job = {.texel = cell_at(tile.x, tile.y) + within,
                    .site = cell % 16 * TEXEL_CELL * TEXEL_CELL | slot << 16};
    while (*next < coat->marks.count && marks[*next] >> 8 == cell) {
        size_t first = *next;
        uint32_t kind = coat->shots.items[marks[first] & 255].kind;
        while (*next < coat->marks.count && marks[*next] >> 8 == cell &&
               coat->shots.items[marks[*next] & 255].kind == kind)
            ++*next;
        job.marks = (uint32_t)(first << 9 | (*next - first));
        job.turn += (kind + SHOT_KINDS - job.turn % SHOT_KINDS) % SHOT_KINDS;
        if (coater->sites.slots[slot].cells >> (cell & 15) & 1 && !array_push(&coater->jobs, job))
            return false;
    }
    return true;
}

static int compare_jobs(const void *one, const void *other) {
    const coat_job *a = one, *b = other;
    return a->turn != b->turn ? (int)a->turn - (int)b->turn : (a->marks > b->marks) - (a->marks < b->marks);
}

static sb_result run_jobs(coater *coater, const canvas *canvas, canvas_layer layers, sb_error *error) {
    const gpu *gl = canvas->store->gl;
    coat_job *jobs = coater->jobs.items;
    size_t count = coater->jobs.count;
    if (count == 0)
        return SB_OK;
    for (size_t i = 1; i < count; i++)
        if (jobs[i].turn < jobs[i - 1].turn)
            qsort(jobs, count, sizeof *jobs, compare_jobs);
    gl->NamedBufferData(coater->job_buffer, (GLsizeiptr)(count * sizeof *jobs), jobs, GL_STREAM_DRAW);
    gl->BindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, coater->job_buffer);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && jobs[end].turn == jobs[first].turn)
            end++;
        TRY(use_program(coater, gl, jobs[first].turn % SHOT_KINDS, error));
        gl->Uniform2ui(0, (GLuint)first, (GLuint)end);
        for (canvas_layer layer = 0; layer < layers; layer++) {
            gl->Uniform1i(1, (GLint)layer);
            gl->BindTextureUnit(0, canvas->layers[layer]);
            gl->BindImageTexture(0, canvas->layers[layer], 0, GL_FALSE, 0, GL_WRITE_ONLY,
                                 canvas_format(layer).internal);
            gl->DispatchCompute((GLuint)(end - first + ROWS - 1) / ROWS, ROWS, 1);
        }
        gl->MemoryBarrier(GPU_TEXTURE_BARRIERS);
    }
    return SB_OK;
}

// Paints as many tiles as the sites can hold at once, from the mark at `*next` on.
static sb_result lay_tiles(coater *coater, const coat *coat, size_t *next, sb_error *error) {
    canvas *canvas = coat->canvas;
    bool finished = false;
    coater->jobs.count = 0;
    sites_release(&coater->sites);
    for (int held = 0; held < SITES_HELD && *next < coat->marks.count; held++) {
        uint32_t tile = coat->marks.items[*next] >> 12;
        sites_fetch(&coater->sites, canvas->store->gl, &canvas->map, tile, &canvas->tiles[tile].slot);
        finished |= canvas->tiles[tile].used[CANVAS_FINISH];
        while (*next < coat->marks.count && coat->marks.items[*next] >> 12 == tile)
            if (!add_jobs(coater, coat, next))
                return error_memory(error);
    }
    return run_jobs(coater, canvas, finished ? CANVAS_LAYERS : CANVAS_FINISH, error);
}

static sb_result prepare(coater *coater, const gpu *gl, sb_error *error) {
    TRY(sites_prepare(&coater->sites, gl, error));
    if (coater->shot_buffer)
        return SB_OK;
    coater->shot_buffer = gpu_buffer(gl, NULL, COAT_MOST_SHOTS * sizeof(shot), GL_STREAM_DRAW);
    if (!coater->shot_buffer)
        return error_set(error, SB_ERROR_MEMORY, "out of GPU memory for painting");
    gl->CreateBuffers(1, &coater->job_buffer);
    gl->CreateBuffers(1, &coater->mark_buffer);
    return SB_OK;
}

sb_result coat_lay(coater *coater, coat *coat, coat_inputs inputs, sb_error *error) {
    const gpu *gl = coat->canvas->store->gl;
    TRY(prepare(coater, gl, error));
    if (!sort_marks(coater, coat))
        return error_memory(error);
    gl->InvalidateBufferData(coater->shot_buffer);
    gl->NamedBufferSubData(coater->shot_buffer, 0, (GLsizeiptr)(coat->shots.count * sizeof(shot)), coat->shots.items);
    gl->NamedBufferData(coater->mark_buffer, (GLsizeiptr)(coat->marks.count * sizeof(uint32_t)), coat->marks.items,
                        GL_STREAM_DRAW);
    gl->BindBufferBase(GL_UNIFORM_BUFFER, 0, coater->shot_buffer);
    gl->BindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, coater->mark_buffer);
    const GLuint textures[] = {coater->sites.points, coater->sites.faces, inputs.depth, inputs.stencil, inputs.splat};
    for (GLuint i = 0; i < COUNT_OF(textures); i++)
        gl->BindTextureUnit(1 + i, textures[i]);
    for (size_t next = 0; next < coat->marks.count;)
        TRY(lay_tiles(coater, coat, &next, error));
    return SB_OK;
}

uint64_t coat_fingerprint(void) {
    return hash_bytes(0, shader_paint_coat_comp, sizeof shader_paint_coat_comp);
}

void coat_free(coater *coater, const gpu *gl) {
    for (int kind = 0; kind < SHOT_KINDS; kind++)
        gl->DeleteProgram(coater->programs[kind]);
    gl->DeleteBuffers(3, (const GLuint[]){coater->shot_buffer, coater->job_buffer, coater->mark_buffer});
    sites_free(&coater->sites, gl);
    free(coater->jobs.items);
    free(coater->sorted.items);
}
