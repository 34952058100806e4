// Fuzzes the unwrapper: any small mesh gets a refusal or a surface, and generated UVs keep their promises.
#include "fuzz/fuzz.h"

#include "base/hash.h"
#include "unwrap/inspect.h"
#include "unwrap/unwrap.h"
#include "unwrap/uv_check.h"

enum { MOST_VERTICES = 64, MOST_TRIANGLES = 96 };

typedef struct input {
    const uint8_t *bytes;
    size_t left;
} input;

static uint8_t take(input *in) {
    return in->left ? (in->left--, *in->bytes++) : 0;
}

// Coarse numbers make shared points and straight lines likely, and raw floats give the extremes.
static float take_number(input *in, int kind) {
    if (kind < 2)
        return (float)(take(in) % (kind ? 256 : 5)) / (kind ? 255.0f : 4.0f);
    if (kind == 2) {
        uint8_t byte = take(in);
        return (float)(byte % 4) / 3 + ldexpf(1, -(byte / 8));
    }
    uint8_t bytes[sizeof(float)];
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = take(in);
    float number;
    memcpy(&number, bytes, sizeof number);
    return number;
}

static unwrap_def take_def(input *in) {
    const float scales[] = {1, 1, 1, -1, 0.008f, 19000, 1e-20f, 0}, densities[] = {512, 1, 1e-3f, 1e6f};
    const int sizes[] = {0, 0, 0, 0, 1, 64, 1000, SB_MAX_TEXTURE_SIZE}, limits[] = {80, 1000, 4096, 8192};
    unwrap_def def = {.policy = take(in) % 3};
    for (int axis = 0; axis < 3; axis++)
        def.scale.raw[axis] = scales[take(in) % 8];
    uint8_t canvas = take(in);
    def.density = densities[canvas % 4];
    def.texture_size = sizes[canvas / 4 % 8];
    def.max_size = limits[canvas / 32 % 4];
    return def;
}

static void check_generated(const surface *made) {
    REQUIRE(inspect_is_sound(made));
    // Where a corner lies on another triangle's edge, rounding to float can put it a little way inside.
    REQUIRE(inspect_overlap(made) < 1e-6);
    REQUIRE(uv_check(&made->mesh, made->paint_uvs) == UV_FIT);
    if (made->width >= 256 && made->height >= 256)
        REQUIRE(inspect_find_charts(made).gutter >= 8);
}

static void check(const surface *made, const unwrap_def *def) {
    int most = def->texture_size ? def->texture_size : def->max_size;
    REQUIRE(made->width > 0 && made->width <= most && made->height > 0 && made->height <= most);
    REQUIRE(made->used >= 0 && made->used <= 1);
    for (uint32_t v = 0; v < made->mesh.vertex_count; v++)
        REQUIRE(fabsf(glms_vec3_norm(made->mesh.normals[v]) - 1) < 1e-5f);
    if (!made->uvs_kept)
        check_generated(made);
}

// The first seven bytes ask for a mesh of 32 vertices at its own scale, with each kind of number that is not raw.
void fuzz_make_seeds(void) {
    for (uint8_t kinds = 0; kinds < 3; kinds++) {
        uint8_t bytes[256] = {0, 0, 0, 0, 0, kinds | 16, 31};
        for (size_t i = 7; i < sizeof bytes; i++)
            bytes[i] = (uint8_t)hash_mix(kinds, i);
        fuzz_add_seed(bytes, sizeof bytes);
    }
}

bool fuzz_run(const uint8_t *bytes, size_t size) {
    input in = {bytes, size};
    unwrap_def def = take_def(&in);
    vec3s positions[MOST_VERTICES];
    vec2s uvs[MOST_VERTICES];
    uint32_t triangles[MOST_TRIANGLES][3];
    mesh_part part = {0};
    mesh source = {.part_count = 1, .positions = positions, .triangles = triangles, .parts = &part};
    uint8_t kinds = take(&in);
    source.vertex_count = 1 + take(&in) % MOST_VERTICES;
    source.uv_sets[0] = kinds & 16 ? uvs : NULL;
    source.normals = kinds & 32 ? positions : NULL;
    for (uint32_t v = 0; v < source.vertex_count; v++) {
        for (int axis = 0; axis < 3; axis++)
            positions[v].raw[axis] = take_number(&in, kinds % 4);
        for (int axis = 0; source.uv_sets[0] && axis < 2; axis++)
            uvs[v].raw[axis] = take_number(&in, kinds / 4 % 4);
    }
    for (; in.left >= 3 && part.count < MOST_TRIANGLES; part.count++)
        for (int corner = 0; corner < 3; corner++)
            triangles[part.count][corner] = take(&in) % source.vertex_count;
    source.triangle_count = part.count;
    surface made;
    if (mesh_check(&source, NULL) != SB_OK || unwrap_surface(&source, &def, &made, NULL) != SB_OK)
        return false;
    check(&made, &def);
    surface_free(&made);
    return true;
}
