// A host of the core library alone, for Linux and Windows. It sprays a wall past a board, checks the texels, sends the
// events to a second world, and saves and loads in the current folder.
#include <spraybake/spraybake.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

enum { SIDE = 256, RED = 0xe02010 };

static sb_error error;
static atomic_int live_blocks;
static uint16_t texels[SIDE][SIDE][4], others[SIDE][SIDE][4];

#define CHECK(condition) check(condition, __LINE__, #condition)
#define MUST(call) CHECK((call) == SB_OK)

static void check(bool holds, int line, const char *what) {
    if (holds)
        return;
    fprintf(stderr, "host.c:%d: %s does not hold. %s\n", line, what, error.message);
    exit(1);
}

// The static library has a function of this name inside it, which must not clash with a host's.
int mesh_free(void);

int mesh_free(void) {
    return 0;
}

// Blocks start past a header, so one that reached the wrong allocator would crash the program.
enum { HEADER = 16 };

static void *allocate(void *user, size_t size) {
    char *block = malloc(size + HEADER);
    live_blocks += block != NULL;
    return block ? block + HEADER : NULL;
}

static void *reallocate(void *user, void *old, size_t size) {
    char *block = realloc((char *)old - HEADER, size + HEADER);
    return block ? block + HEADER : NULL;
}

static void release(void *user, void *block) {
    live_blocks--;
    free((char *)block - HEADER);
}

// A wall 2 m square, whose UVs are kept, and halfway to the nozzle a small board that has to be unwrapped.
static sb_world *build_level(sb_gl_loader loader) {
    static const float corners[] = {-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0}, uvs[] = {0, 0, 1, 0, 1, 1, 0, 1};
    static const uint32_t indices[] = {0, 1, 2, 0, 2, 3};
    sb_world *world;
    sb_world_def def = sb_make_world_def(loader);
    def.texture_size = SIDE;
    MUST(sb_world_create(&def, &world, &error));

    sb_mesh_def mesh = sb_make_mesh_def(corners, 4, indices, 2);
    sb_object_def wall = sb_make_object_def((sb_mesh){0}), board = wall;
    board.name = "board";
    board.scale = (sb_vec3){0.1f, 0.1f, 0.1f};
    board.pose.position.z = 1;
    sb_prepared_mesh *prepared;
    MUST(sb_mesh_prepare(world, &mesh, board.scale, 1, &prepared, &error));
    MUST(sb_mesh_add_prepared(world, prepared, &board.mesh, &error));
    MUST(sb_object_add(world, &board, NULL, &error));
    mesh.uvs = uvs;
    wall.name = "wall";
    MUST(sb_mesh_add(world, &mesh, &wall.mesh, &error));
    MUST(sb_object_add(world, &wall, NULL, &error));
    return world;
}

static void send_event(void *peer, const sb_event *event) {
    uint8_t bytes[512];
    size_t size, used;
    sb_event received = sb_make_event(SB_OP_STROKE);
    MUST(sb_event_encode(event, bytes, sizeof bytes, &size, &error));
    MUST(sb_event_decode(bytes, size, &received, &used, &error));
    MUST(sb_apply(peer, &received, &error));
}

// The board's shadow is 0.4 m square, which is 51 texels.
static void check_shadow(sb_world *world) {
    sb_object wall = sb_object_find(world, "wall");
    MUST(sb_read_canvas(world, wall, &texels[0][0][0], &error));
    for (int y = -40; y < 40; y++)
        for (int x = -40; x < 40; x++) {
            const uint16_t *texel = texels[SIDE / 2 + y][SIDE / 2 + x];
            if (abs(x) < 23 && abs(y) < 23)
                CHECK(texel[3] == 0);
            else if (abs(x) > 28 || abs(y) > 28)
                CHECK(texel[3] > 65000 && abs(texel[0] - 48850) < 400 && texel[1] < 1100);
        }
    CHECK(texels[0][0][3] == 0);
    sb_hit hit = sb_raycast(world, (sb_vec3){0.03f, 0, 2}, (sb_vec3){0, 0, -1}, 4, (sb_object){0});
    sb_paint paint;
    CHECK(hit.object.id == sb_object_find(world, "board").id);
    MUST(sb_paint_at(world, hit.object, hit.u, hit.v, &paint, &error));
    CHECK(paint.color == RED && paint.cover > 0.99f);
}

static void check_same_wall(sb_world *world) {
    MUST(sb_read_canvas(world, sb_object_find(world, "wall"), &others[0][0][0], &error));
    CHECK(memcmp(texels, others, sizeof texels) == 0);
}

static void check_score(sb_world *world) {
    int covered = 0;
    for (int i = 0; i < SIDE * SIDE; i++)
        covered += texels[i / SIDE][i % SIDE][3] > 32767;
    sb_score *score;
    MUST(sb_score_create(world, &(sb_color){RED}, 1, 0.1f, &score, &error));
    MUST(sb_score_update(score, true, &error));
    float ratio = sb_score_get(score, sb_object_find(world, "wall")).areas[0] / (4.0f * (float)covered / SIDE / SIDE);
    CHECK(ratio > 0.99f && ratio < 1.01f);
    sb_score_destroy(score);
}

// The second save replaces the first. The name has letters of two scripts.
static void check_saving(sb_world *world, sb_world *peer) {
    const char *path = "caf\xc3\xa9-\xe5\xa3\x81.save";
    MUST(sb_save_to_file(world, false, path, &error));
    MUST(sb_save_to_file(world, true, path, &error));
    sb_reset(peer);
    MUST(sb_load_from_file(peer, path, &error));
    check_same_wall(peer);
    CHECK(sb_load_from_file(peer, "missing.save", &error) == SB_ERROR_NOT_FOUND);
}

int main(void) {
    MUST(sb_set_allocator(&(sb_allocator){allocate, reallocate, release, NULL}, &error));
    sb_context *context;
    MUST(sb_context_create(false, &context, &error));
    sb_world *world = build_level(sb_context_loader), *peer = build_level(sb_context_loader);
    CHECK(live_blocks > 0 && sb_set_allocator(NULL, NULL) == SB_ERROR_BUSY);

    sb_listen(world, send_event, peer);
    MUST(sb_spray(world, (sb_vec3){0, 0, 2}, (sb_vec3){0, 0, -1}, RED, 25, 40, &error));
    check_shadow(world);
    check_same_wall(peer);
    check_score(world);
    check_saving(world, peer);

    printf("The wall is red around the board's shadow, on %s.\n", sb_world_get_info(world)->gl_renderer);
    sb_world_destroy(world);
    sb_world_destroy(peer);
    sb_context_destroy(context);
    CHECK(live_blocks == 0);
    return 0;
}
