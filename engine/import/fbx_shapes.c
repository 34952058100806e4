#include "import/fbx_shapes.h"

#include "base/memory.h"

#define NO_POINT UINT32_MAX

// A walk over the channels of one node.
typedef struct channel_walk {
    const fbx_object *geometry;
    fbx_walk sets, channels;

    // The present channel. Its shapes are the targets from `first` on.
    uint32_t first, count;
    const fbx_object *shapes[DEFORM_MAX_MORPHS + 1];
    double percents[DEFORM_MAX_MORPHS + 1]; // at which each is whole
    vec3s rest;                             // x is its percentage
} channel_walk;

static void start_walk(channel_walk *walk, const assimp_scene *scene, uint32_t node) {
    const fbx_graph *graph = &scene->extras.fbx;
    walk->geometry = fbx_graph_first(graph, scene->nodes.items[node].model, FBX_CHILDREN, "Geometry");
    walk->sets = fbx_graph_walk(graph, walk->geometry, FBX_CHILDREN, "Deformer");
    walk->channels = (fbx_walk){0};
    walk->first = walk->count = 0;
}

static double *read_array(const fbx_object *object, const char *key, size_t *count) {
    return fbx_records_array(fbx_records_find(object->record, key), count);
}

// False after the last.
static bool next_channel(channel_walk *walk) {
    walk->first += walk->count;
    while (!fbx_graph_step(&walk->channels)) {
        if (!fbx_graph_step(&walk->sets))
            return false;
        bool blends = words_equal(walk->sets.object->kind, "BlendShape");
        walk->channels = fbx_graph_walk(walk->sets.graph, blends ? walk->sets.object : NULL, FBX_CHILDREN, "Deformer");
    }
    const fbx_object *channel = walk->channels.object;
    double rest = fbx_records_value(channel->record, "DeformPercent").number;
    fbx_records_property(channel->record, "DeformPercent", &rest, 1);
    walk->rest = v3(fabs(rest) < 1e9 ? (float)rest : 0, 0, 0);
    walk->count = 0;
    for (fbx_walk shapes = fbx_graph_walk(walk->sets.graph, channel, FBX_CHILDREN, "Geometry");
         walk->count < COUNT_OF(walk->shapes) && fbx_graph_step(&shapes);)
        walk->shapes[walk->count++] = shapes.object;
    size_t count;
    double *given = read_array(channel, "FullWeights", &count);
    for (size_t i = 0; i < walk->count; i++)
        walk->percents[i] = count == walk->count && fabs(given[i]) < 1e9 && given[i] != 0 ? given[i] : 100;
    memory_free(given);
    return true;
}

uint32_t fbx_shapes_count(const assimp_scene *scene, uint32_t node) {
    channel_walk walk;
    for (start_walk(&walk, scene, node); walk.first <= DEFORM_MAX_MORPHS && next_channel(&walk);)
        continue;
    return walk.first;
}

// The file's control points, and which of them each vertex of the mesh is.
typedef struct point_map {
    double *positions, *corners; // a polygon's last corner is -1 less its number
    size_t position_count, corner_count;
    uint32_t *points; // by vertex
    vec3s *deltas;    // by control point: room for one shape's positions, and then its normals
} point_map;

static uint32_t point_at(const point_map *map, size_t corner) {
    double point = map->corners[corner] < 0 ? -1 - map->corners[corner] : map->corners[corner];
    return point >= 0 && 3 * point + 2 < (double)map->position_count ? (uint32_t)point : NO_POINT;
}

static bool is_face(const point_map *map, size_t start, size_t count, const struct aiMesh *mesh, unsigned face) {
    bool same = count == mesh->mFaces[face].mNumIndices;
    for (size_t i = 0; same && i < count; i++) {
        size_t point = point_at(map, start + i);
        vec3s vertex = assimp_vector(mesh->mVertices[mesh->mFaces[face].mIndices[i]]);
        for (size_t axis = 0; same && axis < 3; axis++)
            same = point != NO_POINT &&
                   fabs(map->positions[3 * point + axis] - vertex.raw[axis]) <= 1e-5 * fabsf(vertex.raw[axis]) + 1e-12;
    }
    return same;
}

// assimp makes a mesh of each material's polygons, in the file's order, with a vertex for each corner.
static bool match_piece(point_map *map, const assimp_piece *piece) {
    unsigned face = 0;
    for (size_t start = 0, end = 1; end <= map->corner_count && face < piece->mesh->mNumFaces; end++) {
        if (map->corners[end - 1] >= 0)
            continue;
        bool same = is_face(map, start, end - start, piece->mesh, face);
        for (size_t i = start; same && i < end; i++)
            map->points[piece->first + piece->mesh->mFaces[face].mIndices[i - start]] = point_at(map, i);
        face += same;
        start = end;
    }
    return face == piece->mesh->mNumFaces;
}

// Blender puts the weights of a shape's vertex group where other programs have one percentage for each shape.
static void read_deltas(const channel_walk *walk, uint32_t shape, const char *key, size_t point_count, vec3s *to) {
    size_t count, value_count, weight_count;
    double *points = read_array(walk->shapes[shape], "Indexes", &count);
    double *values = read_array(walk->shapes[shape], key, &value_count);
    double *weights = read_array(walk->channels.object, "FullWeights", &weight_count);
    bool weighted = walk->count == 1 && weight_count == count && count > 1;
    memset(to, 0, point_count * sizeof *to);
    for (size_t i = 0; i < 3 * count && i < value_count; i++) {
        double delta = values[i] * (weighted ? weights[i / 3] / 100 : 1);
        if (points[i / 3] >= 0 && points[i / 3] < (double)point_count && fabs(delta) < 1e15)
            to[(size_t)points[i / 3]].raw[i % 3] = (float)delta;
    }
    memory_free(points);
    memory_free(values);
    memory_free(weights);
}

static void read_targets(channel_walk *walk, const point_map *map, mesh *to) {
    size_t count = map->position_count / 3;
    while (next_channel(walk))
        for (uint32_t shape = 0; shape < walk->count && walk->first + shape < to->deform->morph_count; shape++) {
            read_deltas(walk, shape, "Vertices", count, map->deltas);
            read_deltas(walk, shape, "Normals", count, map->deltas + count);
            for (size_t v = 0, at = (walk->first + shape) * (size_t)to->vertex_count; v < to->vertex_count; v++) {
                vec3s normal = v3_unit(glms_vec3_add(to->normals[v], map->deltas[count + map->points[v]]));
                to->deform->morph_positions[at + v] = map->deltas[map->points[v]];
                if (glms_vec3_norm2(to->normals[v]) > 0 && glms_vec3_norm2(map->deltas[count + map->points[v]]) > 0)
                    to->deform->morph_normals[at + v] = glms_vec3_sub(normal, to->normals[v]);
            }
        }
}

sb_result fbx_shapes_read(const assimp_scene *scene, uint32_t node, const assimp_piece *pieces, size_t count, mesh *to,
                          sb_error *error) {
    channel_walk walk;
    start_walk(&walk, scene, node);
    point_map map = {.points = memory_calloc(to->vertex_count, sizeof *map.points)};
    map.positions = read_array(walk.geometry, "Vertices", &map.position_count);
    map.corners = read_array(walk.geometry, "PolygonVertexIndex", &map.corner_count);
    map.deltas = memory_calloc(map.position_count / 3 + 1, 2 * sizeof *map.deltas);
    bool room = map.points && map.deltas, matched = room;
    for (size_t p = 0; matched && p < count; p++)
        matched = match_piece(&map, &pieces[p]);
    if (matched)
        read_targets(&walk, &map, to);
    else
        model_file_warn(scene->file, "object '%s': its blend shapes do not match its mesh, and are left out",
                        document_text(assimp_scene_json(scene, node), "name"));
    memory_free(map.positions);
    memory_free(map.corners);
    memory_free(map.points);
    memory_free(map.deltas);
    return room ? SB_OK : error_memory(error);
}

// A shape's weight falls from 1 to 0 towards the shapes on either side, of which the mesh itself is one, at 0%. Beyond
// the outermost two, their line goes on.
static double weight_of(const channel_walk *walk, uint32_t shape, double percent) {
    double own = walk->percents[shape], below = -INFINITY, above = INFINITY, lowest = own, highest = own;
    for (uint32_t i = 0; i <= walk->count; i++) {
        double other = i < walk->count ? walk->percents[i] : 0;
        below = other < own ? fmax(below, other) : below;
        above = other > own ? fmin(above, other) : above;
        lowest = fmin(lowest, other);
        highest = fmax(highest, other);
    }
    double neighbour = isinf(above) || (percent < own && !isinf(below)) ? below : above;
    double weight = (percent - neighbour) / (own - neighbour);
    return neighbour == lowest || neighbour == highest ? weight : fmax(weight, 0);
}

void fbx_shapes_describe(const assimp_scene *scene, uint32_t node, cJSON *weights, cJSON *names) {
    channel_walk walk;
    for (start_walk(&walk, scene, node); next_channel(&walk);)
        for (uint32_t i = 0; i < walk.count; i++) {
            char name[1001];
            snprintf(name, sizeof name, "%.*s", words_print_length(walk.shapes[i]->name), walk.shapes[i]->name.at);
            json_number(&scene->document->json, weights, NULL, weight_of(&walk, i, walk.rest.x) + 0.0);
            json_text(&scene->document->json, names, NULL, name);
        }
}

sb_result fbx_shapes_add_keys(const assimp_scene *scene, uint32_t node, fbx_take *take, clip_writer *writer,
                              sb_error *error) {
    channel_walk walk;
    for (start_walk(&walk, scene, node); next_channel(&walk);) {
        take->times.count = 0;
        if (!fbx_take_add_times(take, walk.channels.object, FBX_DEFORM_PERCENT, walk.count > 1))
            continue;
        TRY(fbx_take_sort_times(take, error));
        for (const double *time = take->times.items; time < take->times.items + take->times.count; time++) {
            float percent = fbx_take_sample(take, walk.channels.object, FBX_DEFORM_PERCENT, walk.rest, 0, *time).x;
            for (uint32_t i = 0; i < walk.count; i++)
                clip_writer_add_weight(writer, *time - take->start, walk.first + i, weight_of(&walk, i, percent));
        }
    }
    clip_writer_add_weights(writer, (int)node);
    return SB_OK;
}
