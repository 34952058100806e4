#version 450
// The UV pass. A work group paints one cell of 16 × 16 texels with the rays that reach it, in their order.
#include "paint/cover.glsl"

// On a software renderer an invocation takes whole quads of 2 × 2 texels, side by side. It then reads each ray and each
// triangle once for all of them, and has a quad's mean for the next mip level with no barrier. A GPU would run out of
// registers.
#ifndef SOFTWARE
#define WIDTH 1
#define HEIGHT 1
#define EACH_QUAD(step) step(0)
#define EACH_TEXEL(step) step(0)
shared vec4 cell[256];
#elif defined ANY
#define WIDTH 2
#define HEIGHT 2
#define EACH_QUAD(step) step(0)
#define EACH_TEXEL(step) step(0), step(1), step(2), step(3)
#else
#define WIDTH 4
#define HEIGHT 2
#define EACH_QUAD(step) step(0), step(1)
#define EACH_TEXEL(step) step(0), step(1), step(2), step(3), step(4), step(5), step(6), step(7)
#endif

// llvmpipe runs eight invocations along X as one vector. They go down the cell, so that each of their reads asks for
// eight rows of the pool, and waits for those cache misses together.
#ifdef SOFTWARE
layout(local_size_x = 16 / HEIGHT, local_size_y = 16 / WIDTH) in;
#define INVOCATION gl_LocalInvocationID.yx
#else
layout(local_size_x = 16, local_size_y = 16) in;
#define INVOCATION gl_LocalInvocationID.xy
#endif

// The texel whose wetness an invocation works out. It is stored if that texel is the middle of a square of WET_STEP.
const int WETTED = WIDTH == 4 ? 4 : 0;

// As uv_job in engine/paint/uv_pass.h.
struct Job {
    uint place, texel, first_mark, end_mark, block, triangles, vertices, paint_place;
};

layout(std430, binding = 0) readonly buffer Jobs {
    Job jobs[];
};
layout(location = 0) uniform uvec2 job_range;
layout(location = 1) uniform uint channel; // 0 is the paint, and 1 the finish
layout(binding = 0) uniform sampler2D pool;
layout(binding = 7) uniform usampler2D cell_heap;
BUFFER_TEXTURE(marks, r32ui, 8, 4); // each job's rays
layout(binding = 0) writeonly uniform image2D painted;
layout(binding = 1) writeonly uniform image2D wetness;
layout(binding = 2) writeonly uniform image2D half_size;

Point points[WIDTH * HEIGHT];
vec4 paints[WIDTH * HEIGHT]; // 0 to 65,535
float dry_at = 0.0;
uint paint_place;

ivec2 unpack_place(uint bits) {
    return ivec2(bits & 0xffffu, bits >> 16);
}

ivec2 corner_of(int texel) {
    return ivec2(texel / 4 * 2 + texel % 2, texel / 2 % 2);
}

// For each texel of a quad, the place of its triangle in the block's list.
uvec4 read_indices(Job job, ivec2 within) {
    bool interior = (job.block & JOB_INTERIOR) != 0u;
    uint block = interior ? 0u : job.block;
    uint bytes = interior ? 0u : heap_read(cell_heap, block + uint((within.y >> 1) * 8 + (within.x >> 1))).r;
    return uvec4(bytes) >> uvec4(0, 8, 16, 24) & 255u;
}

Triangle read_listed(Job job, uint index) {
    bool interior = (job.block & JOB_INTERIOR) != 0u;
    uint block = interior ? 0u : job.block;
    uint owner = interior ? job.block & ~JOB_INTERIOR : heap_read(cell_heap, block + CELL_INDEX_WORDS + index).r;
    Triangle triangle = triangle_read(job.triangles + (owner & ~CELL_HOLE) * TRIANGLE_TEXELS, job.vertices);
    triangle.sides = (owner & CELL_HOLE) != 0u ? min(triangle.sides, 0.0) : triangle.sides;
    return triangle;
}

#define READ(q) indices[q] = read_indices(job, within + ivec2(2 * q, 0))
#define SHOWS(i) (indices[i / 4][i % 4] == index)
#define TAKE(i) points[i] = SHOWS(i) ? triangle_point(triangle, center + vec2(corner_of(i))) : points[i]
#define STRIKE(q) indices[q] = mix(indices[q], uvec4(done), equal(indices[q], uvec4(index)))
#define LOWER(q) least = min(least, indices[q])

// Each triangle is read once, for all of the texels that show it.
void find_points(Job job, ivec2 within) {
    vec2 center = vec2(unpack_place(job.texel) + within) + 0.5;
    uvec4 indices[(WIDTH + 1) / 2];
    EACH_QUAD(READ);
#ifndef SOFTWARE
    points[0] = triangle_point(read_listed(job, indices[0][(within.x & 1) + 2 * (within.y & 1)]), center);
#else
    const uint done = 256u;
    uint index = indices[0].x;
    do {
        Triangle triangle = read_listed(job, index);
        uvec4 least = uvec4(done);
        EACH_TEXEL(TAKE);
        EACH_QUAD(STRIKE);
        EACH_QUAD(LOWER);
        index = min(min(least.x, least.y), min(least.z, least.w));
    } while (index < done);
#endif
}

// Rounding after every ray makes the result the same wherever a batch ends.
void lay(Ray ray, Point point, ivec2 texel, inout vec4 paint, bool wets) {
    vec4 tint = vec4(1.0);
#ifdef AREA
    float cover = area_cover(ray, point, texel, tint);
#else
    float cover = cone_cover(ray, point, texel);
#endif
    ray = ray_again(ray);
    vec4 ink = ray.ink * tint;
#ifdef ALPHA_LOCK
    // No job of this round changes the paint's alpha, so it does not matter whether the paint's own has run.
    float alpha = texelFetch(pool, unpack_place(paint_place) + (texel_again(texel) & 15), 0).a;
    ink *= floor(alpha * 65535.0 + 0.5) * (1.0 / 65535.0);
#endif
#ifdef PARKED
    paint = cell[gl_LocalInvocationIndex];
#endif
#ifdef AREA
    precise // as gpu_ray_coat in engine/paint/gpu_ray.c must come to the same bits
#endif
    vec4 laid = floor(paint + (cover * (ink - paint) + ray.dither));
#ifdef ALPHA_LOCK
    laid.a = paint.a;
#endif
#ifdef PARKED
    cell[gl_LocalInvocationIndex] = laid;
#else
    paint = laid;
#endif
    if (wets)
        dry_at = cover > 0.04 ? ray.dry_at : dry_at;
}

#define LOAD(i) paints[i] = floor(texelFetch(pool, place + corner_of(i), 0) * 65535.0 + 0.5)
#define FINISH(i) points[i] = point_finish(points[i])
#define LAY(i) lay(ray, points[i], texel + corner_of(i), paints[i], i == WETTED)
#define STORE(i) imageStore(painted, place + corner_of(i), paints[i] * (1.0 / 65535.0))
#define SUM(q) (paints[4 * q] + paints[4 * q + 1] + paints[4 * q + 2] + paints[4 * q + 3])
#define HALVE(q) imageStore(half_size, place / 2 + ivec2(q, 0), SUM(q) * (1.0 / (4.0 * 65535.0)))

void main() {
    uint dealt = job_range.x + gl_WorkGroupID.x * gl_NumWorkGroups.y + gl_WorkGroupID.y;
#ifdef SOFTWARE
    if (dealt >= job_range.y)
        return;
#endif
    Job job = jobs[dealt];
    paint_place = job.paint_place;
    ivec2 within = ivec2(WIDTH, HEIGHT) * ivec2(INVOCATION);
    ivec2 place = unpack_place(job.place) + within, texel = unpack_place(job.texel) + within;
    find_points(job, within);
    EACH_TEXEL(FINISH);
    EACH_TEXEL(LOAD);
#ifdef PARKED
    park(points[0], texel);
    cell[gl_LocalInvocationIndex] = paints[0];
    barrier();
#endif
    uint mark = job.first_mark;
    do {
        Ray ray = ray_read(buffer_texture_read(marks, mark).r, channel);
#if defined ANY && defined SOFTWARE
        // This code would be slow to compile four times over, so the texels take turns in the first place.
        int turn = 0;
        do {
            Point point = points[0];
            vec4 paint = paints[0];
            lay(ray, point, texel + corner_of(turn), paint, true);
            points[0] = points[1], points[1] = points[2], points[2] = points[3], points[3] = point;
            paints[0] = paints[1], paints[1] = paints[2], paints[2] = paints[3], paints[3] = paint;
        } while (++turn < 4);
#else
        EACH_TEXEL(LAY);
#endif
    } while (++mark < job.end_mark);
#ifdef PARKED
    paints[0] = cell[gl_LocalInvocationIndex];
    within = texel_again(texel) & 15;
    place = unpack_place(job.place) + within;
#endif
    EACH_TEXEL(STORE);
#ifdef SOFTWARE
    EACH_QUAD(HALVE);
#else
    uint at = gl_LocalInvocationIndex;
    cell[at] = paints[0];
    barrier();
    if ((within & 1) == ivec2(0)) {
        vec4 sum = paints[0] + cell[at + 1u] + cell[at + 16u] + cell[at + 17u];
        imageStore(half_size, place / 2, sum * (1.0 / (4.0 * 65535.0)));
    }
#endif
    if (dry_at > 0.0 && ((within + corner_of(WETTED)) & (WET_STEP - 1)) == ivec2(WET_STEP / 2))
        imageStore(wetness, place / WET_STEP, vec4(dry_at));
}
