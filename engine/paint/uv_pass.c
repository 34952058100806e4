#include "paint/uv_pass.h"

#include "base/hash.h"
#include "gpu/program.h"
#include "shaders/paint/uv_pass.comp.h"

#include <stdlib.h>

_Static_assert(TEXEL_TILE == 4 * TEXEL_CELL && UV_PASS_MOST_RAYS == 1 << 8, "marks pack these");

// Jobs are dealt in turn to this many rows of work groups. A software renderer gives each thread one stretch of the
// groups, and would leave a thread idle if the busy cells lay together.
enum { ROWS = 2 };

static sb_result use_program(uv_pass *uv_pass, const gpu *gl, gpu_ray_kind kind, sb_error *error) {
    static const char *const defines[GPU_RAY_KINDS] = {
        [GPU_RAY_PLAIN] = "",
        [GPU_RAY_PLAIN_SHADOWED] = "#define SHADOWS\n",
        [GPU_RAY_CAP] = "#define CAP\n",
        [GPU_RAY_CAP_SHADOWED] = "#define CAP\n#define SHADOWS\n",
        [GPU_RAY_ANY] = "#define CAP\n#define SHADOWS\n#define ANY\n",
    };
    program_def def = {.name = "paint", .compute = shader_paint_uv_pass_comp, .defines = defines[kind]};
    if (!uv_pass->programs[kind])
        TRY(program_build(gl, &def, &uv_pass->programs[kind], error));
    gl->UseProgram(uv_pass->programs[kind]);
    return SB_OK;
}

// By tile and cell. The marks were added gpu_ray by gpu_ray, and a radix sort keeps that order within a cell.
static bool sort_marks(uv_pass *uv_pass, coat *coat) {
    enum { BITS = 9, DIGITS = 1 << BITS };
    _Static_assert(SB_MAX_TEXTURE_SIZE / TEXEL_CELL <= DIGITS, "two digits hold any cell");
    if (!array_reserve(&uv_pass->sorted, coat->marks.count))
        return false;
    for (int pass = 0; pass < 2; pass++) {
        const uint32_t *from = pass ? uv_pass->sorted.items : coat->marks.items;
        uint32_t *to = pass ? coat->marks.items : uv_pass->sorted.items, starts[DIGITS + 1] = {0};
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
static bool add_jobs(uv_pass *uv_pass, const coat *coat, size_t *next) {
    const uint32_t *marks = coat->marks.items;
    uint32_t cell = marks[*next] >> 8, slot = coat->canvas->tiles[cell >> 4].slot;
    texel_rect tile = canvas_tile_rect(coat->canvas, cell >> 4);
    uint32_t within = cell % 4 * TEXEL_CELL | cell / 4 % 4 * TEXEL_CELL << 16;
    uv_pass_job job = {.texel = cell_at(tile.x, tile.y) + within,
                       .site = cell % 16 * TEXEL_CELL * TEXEL_CELL | slot << 16};
    while (*next < coat->marks.count && marks[*next] >> 8 == cell) {
        size_t first = *next;
        uint32_t kind = coat->shots.items[marks[first] & 255].kind;
        while (*next < coat->marks.count && marks[*next] >> 8 == cell &&
               coat->shots.items[marks[*next] & 255].kind == kind)
            ++*next;
        job.marks = (uint32_t)(first << 9 | (*next - first));
        job.turn += (kind + GPU_RAY_KINDS - job.turn % GPU_RAY_KINDS) % GPU_RAY_KINDS;
        if (uv_pass->texel_surface.slots[slot].cells >> (cell & 15) & 1 && !array_push(&uv_pass->jobs, job))
            return false;
    }
    return true;
}

static int compare_jobs(const void *one, const void *other) {
    const uv_pass_job *a = one, *b = other;
    return a->turn != b->turn ? (int)a->turn - (int)b->turn : (a->marks > b->marks) - (a->marks < b->marks);
}

static sb_result run_jobs(uv_pass *uv_pass, const canvas *canvas, canvas_layer layers, sb_error *error) {
    const gpu *gl = canvas->store->gl;
    uv_pass_job *jobs = uv_pass->jobs.items;
    size_t count = uv_pass->jobs.count;
    if (count == 0)
        return SB_OK;
    for (size_t i = 1; i < count; i++)
        if (jobs[i].turn < jobs[i - 1].turn)
            qsort(jobs, count, sizeof *jobs, compare_jobs);
    gl->NamedBufferData(uv_pass->job_buffer, (GLsizeiptr)(count * sizeof *jobs), jobs, GL_STREAM_DRAW);
    gl->BindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, uv_pass->job_buffer);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && jobs[end].turn == jobs[first].turn)
            end++;
        TRY(use_program(uv_pass, gl, jobs[first].turn % GPU_RAY_KINDS, error));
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

// Paints as many tiles as the texel_surface can hold at once, from the mark at `*next` on.
static sb_result lay_tiles(uv_pass *uv_pass, const coat *coat, size_t *next, sb_error *error) {
    canvas *canvas = coat->canvas;
    bool finished = false;
    uv_pass->jobs.count = 0;
    texel_surface_release(&uv_pass->texel_surface);
    for (int held = 0; held < TEXEL_SURFACE_HELD && *next < coat->marks.count; held++) {
        uint32_t tile = coat->marks.items[*next] >> 12;
        texel_surface_fetch(&uv_pass->texel_surface, canvas->store->gl, &canvas->map, tile, &canvas->tiles[tile].slot);
        finished |= canvas->tiles[tile].used[CANVAS_FINISH];
        while (*next < coat->marks.count && coat->marks.items[*next] >> 12 == tile)
            if (!add_jobs(uv_pass, coat, next))
                return error_memory(error);
    }
    return run_jobs(uv_pass, canvas, finished ? CANVAS_LAYERS : CANVAS_FINISH, error);
}

static sb_result prepare(uv_pass *uv_pass, const gpu *gl, sb_error *error) {
    TRY(texel_surface_prepare(&uv_pass->texel_surface, gl, error));
    if (uv_pass->gpu_ray_buffer)
        return SB_OK;
    uv_pass->gpu_ray_buffer = gpu_buffer(gl, NULL, UV_PASS_MOST_RAYS * sizeof(gpu_ray), GL_STREAM_DRAW);
    if (!uv_pass->gpu_ray_buffer)
        return error_set(error, SB_ERROR_MEMORY, "out of GPU memory for painting");
    gl->CreateBuffers(1, &uv_pass->job_buffer);
    gl->CreateBuffers(1, &uv_pass->mark_buffer);
    return SB_OK;
}

sb_result uv_pass_lay(uv_pass *uv_pass, coat *coat, uv_pass_inputs inputs, sb_error *error) {
    const gpu *gl = coat->canvas->store->gl;
    TRY(prepare(uv_pass, gl, error));
    if (!sort_marks(uv_pass, coat))
        return error_memory(error);
    gl->InvalidateBufferData(uv_pass->gpu_ray_buffer);
    gl->NamedBufferSubData(uv_pass->gpu_ray_buffer, 0, (GLsizeiptr)(coat->shots.count * sizeof(gpu_ray)),
                           coat->shots.items);
    gl->NamedBufferData(uv_pass->mark_buffer, (GLsizeiptr)(coat->marks.count * sizeof(uint32_t)), coat->marks.items,
                        GL_STREAM_DRAW);
    gl->BindBufferBase(GL_UNIFORM_BUFFER, 0, uv_pass->gpu_ray_buffer);
    gl->BindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, uv_pass->mark_buffer);
    const GLuint textures[] = {uv_pass->texel_surface.points, uv_pass->texel_surface.faces, inputs.depth,
                               inputs.stencil, inputs.splat};
    for (GLuint i = 0; i < COUNT_OF(textures); i++)
        gl->BindTextureUnit(1 + i, textures[i]);
    for (size_t next = 0; next < coat->marks.count;)
        TRY(lay_tiles(uv_pass, coat, &next, error));
    return SB_OK;
}

uint64_t uv_pass_fingerprint(void) {
    return hash_bytes(0, shader_paint_uv_pass_comp, sizeof shader_paint_uv_pass_comp);
}

void uv_pass_free(uv_pass *uv_pass, const gpu *gl) {
    for (int kind = 0; kind < GPU_RAY_KINDS; kind++)
        gl->DeleteProgram(uv_pass->programs[kind]);
    gl->DeleteBuffers(3, (const GLuint[]){uv_pass->gpu_ray_buffer, uv_pass->job_buffer, uv_pass->mark_buffer});
    texel_surface_free(&uv_pass->texel_surface, gl);
    free(uv_pass->jobs.items);
    free(uv_pass->sorted.items);
}
