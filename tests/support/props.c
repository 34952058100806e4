#include "support/props.h"

#include "api/world.h"

#include "base/hash.h"

#include <stdio.h>

sb_world *props_world_from(sb_world_def def) {
    sb_world *world;
    assert_ok(sb_world_create(&def, &world, &error));
    return world;
}

sb_world *props_world(int size) {
    sb_world_def def = testing_world_def();
    def.texture_size = size;
    return props_world_from(def);
}

void props_set_undo_budget(sb_world *world, uint64_t bytes) {
    world->baker->logs.budget = bytes;
}

void props_set_pool(sb_world *world, uint32_t slots) {
    world->baker->store.memory.tiles.pool.most_slots = slots;
    world->baker->store.memory.tiles.pool.dispatches = slots % 2;
}

sb_pose props_at(float x, float y, float z) {
    return (sb_pose){{x, y, z}, {0, 0, 0, 1}};
}

sb_quat props_turn(float x, float y, float z, float degrees) {
    float half = degrees * (float)PROPS_PI / 360, s = sinf(half);
    return (sb_quat){x * s, y * s, z * s, cosf(half)};
}

enum { MOST_VERTICES = 71 * 71 };

typedef struct grid {
    float positions[MOST_VERTICES][3], normals[MOST_VERTICES][3], uvs[MOST_VERTICES][2];
    uint32_t indices[6 * MOST_VERTICES], vertex_count, index_count;
} grid;

// Adds a square from -0.5 to 0.5 that faces along `axis`, `offset` from the origin.
static void add_face(grid *grid, int cells, int axis, float sign, float offset) {
    uint32_t first = grid->vertex_count, row = (uint32_t)cells + 1;
    assert_true(first + row * row <= MOST_VERTICES);
    for (uint32_t y = 0; y < row; y++)
        for (uint32_t x = 0; x < row; x++) {
            uint32_t v = grid->vertex_count++;
            grid->uvs[v][0] = (float)x / (float)cells;
            grid->uvs[v][1] = (float)y / (float)cells;
            grid->positions[v][axis] = sign * offset;
            grid->positions[v][(axis + 1) % 3] = sign * (grid->uvs[v][0] - 0.5f);
            grid->positions[v][(axis + 2) % 3] = grid->uvs[v][1] - 0.5f;
            const uint32_t quad[] = {v, v + 1, v + row + 1, v, v + row + 1, v + row};
            for (int i = 0; i < 6 && x + 1 < row && y + 1 < row; i++)
                grid->indices[grid->index_count++] = quad[i];
        }
}

static sb_mesh add_grid(sb_world *world, grid *grid, bool normals, bool uvs) {
    sb_mesh_def def = sb_make_mesh_def(grid->positions[0], grid->vertex_count, grid->indices, grid->index_count / 3);
    def.normals = normals ? grid->normals[0] : NULL;
    def.uvs = uvs ? grid->uvs[0] : NULL;
    sb_mesh mesh;
    assert_ok(sb_mesh_add(world, &def, &mesh, &error));
    free(grid);
    return mesh;
}

sb_mesh props_sheet(sb_world *world, float width, float height, int cells) {
    grid *grid = calloc(1, sizeof *grid);
    add_face(grid, cells, 2, 1, 0);
    for (uint32_t v = 0; v < grid->vertex_count; v++)
        grid->positions[v][0] *= width, grid->positions[v][1] *= height;
    return add_grid(world, grid, false, true);
}

static sb_mesh add_solid(sb_world *world, float size, bool round) {
    grid *grid = calloc(1, sizeof *grid);
    for (int face = 0; face < 6; face++)
        add_face(grid, round ? 6 : 1, face / 2, face % 2 ? -1 : 1, 0.5f);
    for (uint32_t v = 0; v < grid->vertex_count; v++) {
        float *p = grid->positions[v], length = round ? hypotf(hypotf(p[0], p[1]), p[2]) : 1;
        for (int i = 0; i < 3; i++)
            p[i] = size * (grid->normals[v][i] = p[i] / length);
    }
    return add_grid(world, grid, round, false);
}

sb_mesh props_box(sb_world *world, float side) {
    return add_solid(world, side, false);
}

sb_mesh props_ball(sb_world *world, float radius) {
    return add_solid(world, radius, true);
}

sb_object props_place(sb_world *world, sb_mesh mesh, const char *name, sb_pose pose) {
    sb_object_def def = sb_make_object_def(mesh);
    def.name = name;
    def.pose = pose;
    sb_object object;
    assert_ok(sb_object_add(world, &def, &object, &error));
    return object;
}

sb_object props_wall(sb_world *world, float side) {
    return props_place(world, props_sheet(world, side, side, 1), "wall", props_at(0, 0, 0));
}

sb_event props_ray(sb_vec3 from, sb_vec3 to, sb_color color, float angle, float film) {
    sb_event ray = sb_make_event(SB_OP_SPRAY);
    ray.from = from;
    ray.dir = (sb_vec3){to.x - from.x, to.y - from.y, to.z - from.z};
    ray.color = color;
    ray.angle = angle;
    double radius = hypotf(hypotf(ray.dir.x, ray.dir.y), ray.dir.z) * tan(angle * PROPS_PI / 180);
    ray.amount = (float)(film * PROPS_PI * radius * radius / 3);
    return ray;
}

void props_apply(sb_world *world, sb_event event) {
    assert_ok(sb_apply(world, &event, &error));
}

props_canvas props_read(sb_world *world, sb_object object) {
    const sb_object_info *info = sb_object_get_info(world, object);
    props_canvas canvas = {info->width, info->height, malloc((size_t)info->width * info->height * 8)};
    assert_ok(sb_read_canvas(world, object, canvas.texels, &error));
    return canvas;
}

double props_channel(const props_canvas *canvas, int x, int y, int channel) {
    return canvas->texels[4 * (y * canvas->width + x) + channel] / 65535.0;
}

double props_film(sb_world *world, sb_object sheet, double area) {
    props_canvas canvas = props_read(world, sheet);
    double film = 0;
    for (int i = 0; i < canvas.width * canvas.height; i++)
        film -= log(1 - canvas.texels[4 * i + 3] / 65536.0);
    free(canvas.texels);
    return film * area / (canvas.width * canvas.height);
}

sb_paint props_look(sb_world *world, sb_vec3 from, sb_vec3 to) {
    sb_hit hit = sb_raycast(world, from, (sb_vec3){to.x - from.x, to.y - from.y, to.z - from.z}, 1e9f, (sb_object){0});
    sb_paint paint;
    assert_ok(sb_paint_at(world, hit.object, hit.u, hit.v, &paint, &error));
    return paint;
}

uint64_t props_hash(sb_world *world) {
    uint64_t hash = 0;
    for (uint32_t i = 0; i < sb_object_count(world); i++) {
        if (!sb_object_at(world, i).id)
            continue;
        props_canvas canvas = props_read(world, sb_object_at(world, i));
        size_t size = (size_t)canvas.width * canvas.height * 8;
        hash = hash_bytes(hash, canvas.texels, size);
        memset(canvas.texels, 0, size);
        testing_gl()->GetTextureImage(sb_finish_texture(world, sb_object_at(world, i)), 0, GL_RG, GL_UNSIGNED_SHORT,
                                      (GLsizei)size, canvas.texels);
        hash = hash_bytes(hash, canvas.texels, size / 2);
        free(canvas.texels);
    }
    return hash;
}

void props_add_picture(sb_world *world) {
    static uint8_t pixels[256 * 256], png[4096];
    static size_t size;
    if (size == 0) {
        for (int i = 0; i < 256 * 256; i++)
            pixels[i] = i % 256 < 128 ? 0 : 255;
        const char *path = testing_path("half.png");
        assert_ok(sb_write_png(path, pixels, 256, 256, 1, &error));
        FILE *file = fopen(path, "rb");
        size = fread(png, 1, sizeof png, file);
        fclose(file);
    }
    sb_event image = sb_make_event(SB_OP_IMAGE);
    image.image = 1;
    image.png = png;
    image.png_size = size;
    props_apply(world, image);
}

uint64_t props_hash_paint(sb_world *world, uint64_t hash) {
    for (uint32_t i = 0; i < sb_object_count(world); i++) {
        props_canvas canvas = props_read(world, sb_object_at(world, i));
        hash = hash_bytes(hash, canvas.texels, (size_t)canvas.width * (size_t)canvas.height * sizeof(uint16_t[4]));
        free(canvas.texels);
    }
    return hash;
}
