#include "support/histories.h"

#include "api/world.h"
#include "base/hash.h"
#include "base/memory.h"
#include "canvas/page_reader.h"
#include "import/gltf_fixture.h"
#include "painting/peer.h"
#include "support/props.h"

static const uint32_t authors[] = {0, 0, 7, 4000000000}, layers[] = {0, 0, 0, 1, 15};

static uint32_t below(uint64_t *stream, size_t end) {
    return (uint32_t)(hash_random(stream, 0, 1) * 65536) % (uint32_t)end;
}

static sb_vec3 somewhere(uint64_t *stream, float z) {
    float x = hash_random(stream, -0.6f, 0.6f);
    return (sb_vec3){x, hash_random(stream, -0.6f, 0.6f), z};
}

static sb_pose some_pose(uint64_t *stream) {
    sb_vec3 position = somewhere(stream, hash_random(stream, 0.1f, 0.7f));
    return (sb_pose){position, props_turn(0, 0.6f, 0.8f, hash_random(stream, -50, 50))};
}

sb_world_def histories_def(void) {
    sb_world_def def = testing_world_def();
    def.gl_loader = faults_gl_loader;
    def.density = 50;
    return def;
}

static const char *write_level(void) {
    fixture file = {0};
    fixture_floats(&file, "VEC3", 3, -.25f, -.25f, 0, .25f, -.25f, 0, .25f, .25f, 0, -.25f, .25f, 0);
    fixture_accessor(&file, fixture_view(&file, (uint32_t[]){0, 1, 2, 0, 2, 3}, 24, ""), 5125, "SCALAR", 6, "");
    fixture_accessor(&file, fixture_view(&file, (uint8_t[16]){0}, 16, ""), 5121, "VEC4", 4, "");
    fixture_floats(&file, "VEC4", 4, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0);
    fixture_floats(&file, "SCALAR", 1, 0, 1);
    fixture_floats(&file, "VEC3", 3, -.3f, 0, .2f, .6f, .1f, .3f);
    fixture_floats(&file, "VEC3", 3, .3f, -.3f, .4f, 0, .5f, .1f);
    fixture_floats(&file, "VEC2", 2, 0, 1, 1, 1, 1, 0, 0, 0);
    assert_ok(sb_write_png(testing_path("holes.png"), (uint8_t[]){200, 255, 200, 0, 90, 0, 90, 255}, 2, 2, 2, &error));
    return fixture_write(
        &file, "'scenes': [{'nodes': [0, 1, 2, 3, 4]}], 'skins': [{'joints': [1]}], 'nodes': ["
               "{'name': 'flag', 'mesh': 0, 'skin': 0}, {'name': 'pole', 'translation': [-0.3, 0, 0.2]},"
               "{'name': 'door', 'mesh': 1, 'translation': [0.3, -0.3, 0.4]},"
               "{'name': 'wall', 'mesh': 1, 'scale': [3, 3, 3]},"
               "{'name': 'grille', 'mesh': 2, 'translation': [0.2, 0.3, 0.5]}],"
               "'meshes': [{'primitives': [{'attributes': {'POSITION': 0, 'JOINTS_0': 2, 'WEIGHTS_0': 3},"
               "'indices': 1}]}, {'primitives': [{'attributes': {'POSITION': 0, 'TEXCOORD_0': 7}, 'indices': 1}]},"
               "{'primitives': [{'attributes': {'POSITION': 0, 'TEXCOORD_0': 7}, 'indices': 1, 'material': 0}]}],"
               "'materials': [{'alphaMode': 'MASK', 'pbrMetallicRoughness': {'baseColorTexture': {'index': 0}}}],"
               "'textures': [{'source': 0}], 'images': [{'uri': 'holes.png'}], 'animations': ["
               "{'name': 'wave', 'samplers': [{'input': 4, 'output': 5}],"
               "'channels': [{'sampler': 0, 'target': {'node': 1, 'path': 'translation'}}]},"
               "{'name': 'open', 'samplers': [{'input': 4, 'output': 6}],"
               "'channels': [{'sampler': 0, 'target': {'node': 2, 'path': 'translation'}}]}]");
}

enum { SHEET_RIGID, SHEET_CLOTH, SHEET_SKINNED, SHEET_MORPHED, SHEET_KINDS };
enum { SHEET_VERTICES = 9 };

static void crumple(uint64_t *stream, float corners[SHEET_VERTICES][3]) {
    for (int i = 0; i < SHEET_VERTICES; i++) {
        int row = i / 3;
        corners[i][0] = (float)(i % 3 - 1) / 4;
        corners[i][1] = (float)(row - 1) / 4;
        corners[i][2] = hash_random(stream, 0, 0.15f);
    }
}

// Two cells a side, with no UVs.
static sb_mesh add_sheet(sb_world *world, uint32_t kind, uint64_t *stream) {
    static const uint32_t indices[] = {0, 1, 4, 0, 4, 3, 1, 2, 5, 1, 5, 4, 3, 4, 7, 3, 7, 6, 4, 5, 8, 4, 8, 7};
    float corners[SHEET_VERTICES][3], morph[SHEET_VERTICES][3], weights[SHEET_VERTICES][4] = {0};
    uint16_t joints[SHEET_VERTICES][4] = {0};
    crumple(stream, corners);
    crumple(stream, morph);
    for (int i = 0; i < SHEET_VERTICES; i++)
        joints[i][1] = 1, weights[i][0] = (float)(i % 3), weights[i][1] = (float)(2 - i % 3) * 0.7f;
    sb_mesh_def def = sb_make_mesh_def(corners[0], SHEET_VERTICES, indices, 8);
    def.cloth = kind == SHEET_CLOTH;
    def.double_sided = below(stream, 2);
    if (kind == SHEET_SKINNED)
        def.joints = joints[0], def.weights = weights[0], def.joint_count = 2;
    if (kind == SHEET_MORPHED)
        def.morph_positions = morph[0], def.morph_count = 1;
    sb_mesh mesh;
    if (below(stream, 3) > 0) {
        FAULTS_RETRY(sb_mesh_add(world, &def, &mesh, &error));
        return mesh;
    }
    for (sb_error error = {0};;) {
        sb_prepared_mesh *prepared;
        FAULTS_RETRY(sb_mesh_prepare(world, &def, (sb_vec3){1, 1, 1}, 1, &prepared, &error));
        faults_begin_call();
        if (faults_end_call(sb_mesh_add_prepared(world, prepared, &mesh, &error), &error, "sb_mesh_add_prepared"))
            return mesh;
    }
}

sb_world *histories_level(sb_world_def def) {
    static const char *path;
    path = path ? path : write_level();
    sb_world *world;
    FAULTS_RETRY(sb_world_create(&def, &world, &error));
    assert_ok(sb_world_load(world, path, &error));
    sb_object_def cloth = sb_make_object_def(add_sheet(world, SHEET_CLOTH, &(uint64_t){1}));
    cloth.name = "cloth";
    cloth.pose = props_at(-0.3f, -0.4f, 0.3f);
    FAULTS_RETRY(sb_object_add(world, &cloth, NULL, &error));
    return world;
}

// The one whose name draws the highest lot, or NULL.
static const object *some_object(const sb_world *world, bool bending, uint64_t *stream) {
    const object *chosen = NULL;
    uint64_t highest = 0, salt = below(stream, 65536);
    for (size_t i = 0; i < world->painting.scene.objects.count; i++) {
        const object *object = world->painting.scene.objects.items[i];
        uint64_t lot = object->removed || (bending && !object->info.bends)
                           ? 0
                           : hash_mix(hash_bytes(0, object->info.name, strlen(object->info.name)), salt);
        if (lot > highest)
            chosen = object, highest = lot;
    }
    return chosen;
}

// A host's mesh, or an id of 0.
static sb_mesh some_mesh(const sb_world *world, uint64_t *stream) {
    uint64_t salt = below(stream, 65536), highest = 0;
    sb_mesh chosen = {0};
    for (uint32_t i = 0; i < world->painting.scene.meshes.count; i++) {
        const scene_mesh *mesh = &world->painting.scene.meshes.items[i];
        if (!mesh->removed && mesh->number && hash_mix(mesh->number, salt) > highest)
            chosen = spawn_mesh_handle(&world->painting, i), highest = hash_mix(mesh->number, salt);
    }
    return chosen;
}

// Names repeat, and include one of the level's.
static void place(sb_world *world, sb_mesh mesh, uint64_t *stream) {
    sb_object_def def = sb_make_object_def(mesh);
    def.name = (const char *[]){"prop_sheet", "prop_sheet", "door", "cloth", NULL}[below(stream, 5)];
    def.pose = some_pose(stream);
    if (below(stream, 3) == 0)
        def.scale = (sb_vec3){-1.2f, 0.8f, 1}, def.density = 2;
    FAULTS_RETRY(sb_object_add(world, &def, NULL, &error));
}

static void bend_object(sb_world *world, const object *object, uint64_t *stream) {
    sb_object handle = painting_handle(&world->painting, object);
    const deform *deform = object->shape->basis.deform;
    float corners[SHEET_VERTICES][3], weight = hash_random(stream, -0.5f, 1);
    crumple(stream, corners);
    mat4s joints[2];
    for (int i = 0; i < 2; i++)
        joints[i] =
            glms_rotate_y(glms_translate_make(v3_in(somewhere(stream, 0.2f))), hash_random(stream, -0.5f, 0.5f));
    sb_event still = painting_event_now(&world->painting, SB_OP_BEND);
    still.object = handle;
    if (below(stream, 6) == 0)
        FAULTS_RETRY(sb_apply(world, &still, &error));
    else if (deform)
        FAULTS_RETRY(
            sb_bend(world, handle, joints[0].raw[0], deform->joint_count, &weight, deform->morph_count, &error));
    else
        FAULTS_RETRY(sb_set_vertices(world, handle, corners[0], SHEET_VERTICES, &error));
}

static void add_image(sb_world *world, uint32_t number, uint64_t *stream) {
    uint8_t pixels[3 * 3 * 4];
    for (size_t i = 0; i < sizeof pixels; i++)
        pixels[i] = (uint8_t)below(stream, 256);
    sb_event event = painting_event_now(&world->painting, SB_OP_IMAGE);
    uint8_t *png = png_encode(pixels, 3, 3, 1 + (int)below(stream, 4), &event.png_size);
    event.image = number;
    event.png = png;
    FAULTS_RETRY(sb_apply(world, &event, &error));
    memory_free(png);
}

// Every field is set, whether the op reads it or not.
static sb_event some_event(const sb_world *world, sb_op op, uint64_t *stream) {
    sb_vec3 from = somewhere(stream, 1.5f), to = somewhere(stream, 0);
    sb_event event = props_ray(from, to, sb_random_color(below(stream, 65536)), hash_random(stream, 5, 25), 1);
    event.op = op;
    event.time = sb_world_get_info(world)->time + hash_random(stream, 0, 0.3f);
    event.author = authors[below(stream, COUNT_OF(authors))];
    event.layer = layers[below(stream, COUNT_OF(layers))];
    uint32_t finish = below(stream, 8);
    event.finish = finish <= SB_FINISH_BUFF ? (sb_finish)finish : SB_FINISH_MATTE;
    event.edge = event.fan = event.grain = event.spit = below(stream, 2) ? hash_random(stream, 0, 0.5f) : 0;
    event.roll = hash_random(stream, -90, 90);
    event.seed = below(stream, 65536);
    event.range = hash_random(stream, 1.5f, 4);
    event.radius = hash_random(stream, 0.05f, 0.4f);
    event.opacity = below(stream, 3) ? hash_random(stream, 0, 1) : 1;
    event.splat_size = below(stream, 2) ? 0.3f : 0;
    event.pose = some_pose(stream);
    event.width = event.height = 0.8f;
    event.image = 1 + below(stream, 2);
    event.visible = (sb_switch)below(stream, 3);
    event.blocks = (sb_switch)below(stream, 3);
    event.takes_paint = (sb_switch)below(stream, 3);
    event.partial = (sb_switch)below(stream, 3);
    event.alpha_lock = below(stream, 2) ? SB_OFF : (sb_switch)below(stream, 3);
    event.undoable = (sb_switch)below(stream, 3);
    event.flip = event.readable = (sb_switch)below(stream, 3);
    event.order = below(stream, 2) ? (float)below(stream, 3) : SB_KEEP_ORDER;
    event.group = below(stream, 2) ? below(stream, 2) : SB_KEEP_GROUP;
    event.into = event.layer == 0   ? 1 + 14 * below(stream, 2)
                 : event.layer == 1 ? 15 * below(stream, 2)
                                    : below(stream, 2);
    event.clip = below(stream, 2);
    event.at = hash_random(stream, 0, 1);
    if (below(stream, 2))
        event.text = op == SB_OP_ANIMATE ? "wave" : "\"tags\"\n\xc3\xa9";
    if (op == SB_OP_DRIP || op == SB_OP_BALL)
        event.from = to, event.to = (sb_vec3){to.x, to.y - 0.2f, 0};
    if (op == SB_OP_DRIP)
        event.radius = 0.03f;
    if (op == SB_OP_SYMMETRY)
        event.from = (sb_vec3){0}, event.dir = (sb_vec3){1, to.y, 0};
    if ((op == SB_OP_BALL || op == SB_OP_SYMMETRY) && below(stream, 2))
        event.dir = (sb_vec3){0};
    if (op == SB_OP_STENCIL && below(stream, 3) == 0)
        event.image = 0;
    return event;
}

static void apply_some(sb_world *world, sb_op op, uint64_t *stream) {
    sb_event event = some_event(world, op, stream);
    const object *object = some_object(world, false, stream), *ignored = some_object(world, false, stream);
    bool covers = op == SB_OP_FILL || op == SB_OP_PICTURE || op == SB_OP_FADE;
    if (!object || (covers && !object->info.takes_paint))
        return;
    event.name = op == SB_OP_CLEAR && below(stream, 4) == 0 ? NULL : object->info.name;
    event.ignore_name = below(stream, 4) == 0 ? ignored->info.name : NULL;
    event.material = object->source.loaded && below(stream, 3) == 0
                         ? sb_object_material_at(world, painting_handle(&world->painting, object), 0).name
                         : NULL;
    if (op == SB_OP_REMOVE && strcmp(event.name, "wall") == 0)
        return;
    const author *author = history_find_author(&world->painting.history, event.author);
    if (author &&
        ((op == SB_OP_UNDO && author->undos == 0 && author->lacks_undos) || (op == SB_OP_REDO && author->lacks_redos)))
        return;
    event.image += world->painting.peer && event.image ? 2 * world->painting.peer->author : 0;
    if ((op == SB_OP_DECAL || op == SB_OP_PICTURE || op == SB_OP_STENCIL || op == SB_OP_REMOVE_IMAGE) && event.image &&
        !history_find_picture(&world->painting.history, event.image))
        add_image(world, event.image, stream);
    FAULTS_RETRY(sb_apply(world, &event, &error));
}

// The door's paint, from a world of its own. The wall is of the same mesh, at another scale.
static void restore_paint(sb_world *world, uint64_t *stream) {
    static void *bytes;
    static size_t size;
    if (!bytes) {
        sb_world *other = histories_level(histories_def());
        sb_event fill = sb_make_event(SB_OP_FILL),
                 ray = props_ray((sb_vec3){0.3f, -0.3f, 0.6f}, (sb_vec3){0.3f, -0.3f, 0}, 0xff8000, 40, 2);
        fill.name = "door", fill.opacity = 0.5f;
        props_apply(other, fill);
        for (ray.layer = 0; ray.layer < 2; ray.layer++, ray.finish = SB_FINISH_GOLD)
            props_apply(other, ray);
        assert_ok(sb_paint_save(other, sb_object_find(other, "door"), &bytes, &size, &error));
        sb_world_destroy(other);
    }
    sb_object to = sb_object_find(world, below(stream, 2) ? "door" : "wall");
    uint32_t author = authors[below(stream, COUNT_OF(authors))];
    if (to.id && sb_object_get_info(world, to)->in_level)
        assert_ok(sb_paint_restore(world, to, bytes, size, author, &error));
}

void histories_take_step(sb_world *world, histories_step step, uint64_t *stream) {
    static const sb_op ops[STEP_KINDS] = {[STEP_STROKE] = SB_OP_STROKE,
                                          [STEP_SPRAY] = SB_OP_SPRAY,
                                          [STEP_SPLAT] = SB_OP_SPLAT,
                                          [STEP_DRIP] = SB_OP_DRIP,
                                          [STEP_BALL] = SB_OP_BALL,
                                          [STEP_DECAL] = SB_OP_DECAL,
                                          [STEP_FILL] = SB_OP_FILL,
                                          [STEP_PICTURE] = SB_OP_PICTURE,
                                          [STEP_FADE] = SB_OP_FADE,
                                          [STEP_CLEAR] = SB_OP_CLEAR,
                                          [STEP_STENCIL] = SB_OP_STENCIL,
                                          [STEP_LAYER] = SB_OP_LAYER,
                                          [STEP_MOVE] = SB_OP_MOVE,
                                          [STEP_SET] = SB_OP_SET,
                                          [STEP_ANIMATE] = SB_OP_ANIMATE,
                                          [STEP_REMOVE] = SB_OP_REMOVE,
                                          [STEP_UNDO] = SB_OP_UNDO,
                                          [STEP_REDO] = SB_OP_REDO,
                                          [STEP_REST] = SB_OP_REST,
                                          [STEP_SYMMETRY] = SB_OP_SYMMETRY,
                                          [STEP_DELETE_LAYER] = SB_OP_DELETE_LAYER,
                                          [STEP_MERGE] = SB_OP_MERGE,
                                          [STEP_REMOVE_IMAGE] = SB_OP_REMOVE_IMAGE};
    const object *bending = some_object(world, true, stream);
    sb_mesh mesh = some_mesh(world, stream);
    switch (step) {
    case STEP_IMAGE:
        add_image(world, world->info.last_image ? 1 + below(stream, 2) : 1, stream);
        break;
    case STEP_BEND:
        if (bending)
            bend_object(world, bending, stream);
        break;
    case STEP_SPAWN:
        place(world, add_sheet(world, below(stream, SHEET_KINDS), stream), stream);
        break;
    case STEP_COPY:
        if (mesh.id)
            place(world, mesh, stream);
        break;
    case STEP_REMOVE_MESH:
        if (mesh.id)
            FAULTS_RETRY(sb_mesh_remove(world, mesh, &error));
        break;
    case STEP_RESTORE:
        restore_paint(world, stream);
        break;
    default:
        apply_some(world, ops[step], stream);
    }
}

histories_step histories_pick_step(uint64_t *stream) {
    static const histories_step commoner[] = {
        STEP_SPRAY, STEP_SPRAY, STEP_SPRAY, STEP_SPRAY,  STEP_SPRAY, STEP_STROKE, STEP_STROKE, STEP_STROKE, STEP_UNDO,
        STEP_UNDO,  STEP_REDO,  STEP_BEND,  STEP_REMOVE, STEP_SPRAY, STEP_STROKE, STEP_UNDO,   STEP_REDO,   STEP_MERGE};
    uint32_t pick = below(stream, STEP_KINDS + COUNT_OF(commoner));
    return pick < STEP_KINDS ? (histories_step)pick : commoner[pick - STEP_KINDS];
}

// The first texel of mip level 4 is the mean of the first cell.
static void check_mipmaps(const pool *pool, pool_place place) {
    uint16_t texels[16 * 16][4], mip[4];
    texel_rect slot = pool_rect(pool, place);
    testing_gl()->GetTextureSubImage(pool->texture, 0, slot.x, slot.y, 0, 16, 16, 1, GL_RGBA, GL_UNSIGNED_SHORT,
                                     sizeof texels, texels);
    testing_gl()->GetTextureSubImage(pool->texture, 4, slot.x / 16, slot.y / 16, 0, 1, 1, 1, GL_RGBA, GL_UNSIGNED_SHORT,
                                     sizeof mip, mip);
    for (int c = 0; c < 4; c++) {
        double sum = 0;
        for (size_t i = 0; i < COUNT_OF(texels); i++)
            sum += texels[i][c];
        assert_near(mip[c], sum / 256, 3);
    }
}

// A page with nothing on it adds nothing, whether it has texels or not.
static uint64_t hash_page(const canvas *canvas, uint32_t number) {
    static const uint16_t zeros[PAGE_VALUES] = {0};
    static uint16_t texels[CHANNELS][PAGE_VALUES];
    const tile *tile = canvas_tile_at(canvas, number);
    if (!tile)
        return 0;
    texel_rect own = canvas_page_rect(canvas, number);
    size_t size = (size_t)(own.width * own.height) * sizeof(uint16_t[4]);
    FAULTS_RETRY(page_reader_copy(canvas, 0, own, texels[CHANNEL_PAINT], texels[CHANNEL_FINISH], &error));
    uint64_t sum = 0;
    for (page_channel channel = 0; channel <= (page_channel)tile->has_finish; channel++) {
        sum += memcmp(texels[channel], zeros, size) ? hash_bytes(hash_mix(number, channel), texels[channel], size) : 0;
        if (canvas->drawn && tile->level == 0)
            check_mipmaps(&canvas->memory->tiles.pool, tile->places[channel]);
    }
    return sum;
}

static uint64_t hash_paint(const sb_world *world, const object *object) {
    uint64_t sum = 0;
    for (uint32_t layer = 0; layer <= LAYERS_COMBINED; layer++) {
        const canvas *canvas = canvas_store_find(&world->baker->store, object->info.index, layer);
        for (uint32_t number = 0; canvas && number < canvas_background_number(canvas); number++)
            sum += (2 * layer + 1) * hash_page(canvas, number);
    }
    return sum;
}

#define HASH_VALUE(hash, value) ((hash) = hash_bytes(hash, &(value), sizeof(value)))

histories_state histories_state_of(sb_world *world) {
    FAULTS_RETRY(sb_update(world, &error));
    const sb_world_info *info = sb_world_get_info(world);
    assert_int_equal(info->unbaked, 0);
    histories_state state = {.world = hash_mix(hash_mix(info->fingerprint, info->rays), info->last_image),
                             .checksum = info->checksum};
    for (size_t i = 0; i < world->painting.scene.objects.count; i++) {
        const object *object = world->painting.scene.objects.items[i];
        if (object->removed)
            continue;
        const sb_geometry *bent = sb_object_get_bent_geometry(world, painting_handle(&world->painting, object));
        uint64_t hash = hash_bytes(scene_object_flags(object), object->info.name, strlen(object->info.name));
        hash = hash_mix(hash_mix(hash + object->info.visible, object->info.group), object->locks);
        state.paint += hash_paint(world, object) * (hash | 1);
        state.objects +=
            hash_bytes(HASH_VALUE(hash, object->info.pose), bent->positions, bent->vertex_count * sizeof(sb_vec3));
    }
    HASH_VALUE(state.world, info->low);
    HASH_VALUE(state.world, info->high);
    for (size_t i = 0; i < COUNT_OF(layers); i++) {
        sb_layer_info layer = sb_layer_get_info(world, layers[i]);
        state.world = hash_bytes(state.world + layer.visible + 2ull * layer.used, layer.name, strlen(layer.name));
        HASH_VALUE(state.world, layer.opacity);
        HASH_VALUE(state.world, layer.order);
        HASH_VALUE(state.world, layer.alpha_lock);
    }
    for (size_t i = 0; i < COUNT_OF(authors); i++) {
        sb_author_info author = sb_author_get_info(world, authors[i]);
        state.world = hash_mix(state.world, author.stencil_image);
        HASH_VALUE(state.world, author.mirror_normal);
        state.strokes = hash_mix(hash_mix(state.strokes, author.undos), author.redos);
    }
    return state;
}

void histories_assert_same(histories_state found, histories_state wanted, const char *what) {
    const char *part = found.objects != wanted.objects     ? "objects"
                       : found.paint != wanted.paint       ? "paint"
                       : found.world != wanted.world       ? "world"
                       : found.strokes != wanted.strokes   ? "strokes"
                       : found.checksum != wanted.checksum ? "events"
                                                           : NULL;
    if (part)
        testing_fail(__FILE__, __LINE__, "%s: the hash of the %s differs", what, part);
}
