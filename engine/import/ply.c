#include "import/ply.h"

#include "base/memory.h"
#include "import/classic_material.h"
#include "import/file_search.h"
#include "import/mesh_writer.h"
#include "import/ply_elements.h"
#include "import/triangulate.h"

#include <stdlib.h>
#include <string.h>

enum { X, Y, Z, NX, NY, NZ, U, V, RED, GREEN, BLUE, CORNERS, CORNER_UVS, TEXTURE, ROLES };

static const char *const role_names[ROLES][4] = {{"x"},
                                                 {"y"},
                                                 {"z"},
                                                 {"nx"},
                                                 {"ny"},
                                                 {"nz"},
                                                 {"u", "s", "texture_u", "tx"},
                                                 {"v", "t", "texture_v", "ty"},
                                                 {"red", "r", "diffuse_red"},
                                                 {"green", "g", "diffuse_green"},
                                                 {"blue", "b", "diffuse_blue"},
                                                 {"vertex_indices", "vertex_index"},
                                                 {"texcoord"},
                                                 {"texnumber"}};

typedef struct ply_face {
    uint32_t first, count; // its corners
    uint32_t texture;
} ply_face;

typedef struct ply_mesh {
    model_file *file;
    ply_reader reader;
    const ply_property *roles[ROLES]; // in the element that is being read
    mesh mesh;
    ARRAY(ply_face) faces;
    ARRAY(uint32_t) corners;
    ARRAY(vec2s) corner_uvs;  // empty, or one for each corner
    ARRAY(vec4s) face_colors; // empty, or one for each face
    size_t triangle_count;
    bool has_lines;
} ply_mesh;

static void find_roles(ply_mesh *ply, ply_element *element) {
    memset(ply->roles, 0, sizeof ply->roles);
    for (size_t p = 0; p < element->properties.count; p++)
        for (int role = 0; role < ROLES; role++)
            for (int i = 0; i < 4 && role_names[role][i]; i++)
                if (!ply->roles[role] && words_equal(element->properties.items[p].name, role_names[role][i])) {
                    element->properties.items[p].needed = true;
                    ply->roles[role] = &element->properties.items[p];
                }
}

// MeshLab adds an alpha and flags to nearly every file, and viewers heed neither.
static void warn_of_unused(const ply_mesh *ply, const ply_element *element) {
    for (size_t p = 0; p < element->properties.count; p++) {
        words name = element->properties.items[p].name;
        if (!element->properties.items[p].needed && !words_equal(name, "alpha") && !words_equal(name, "flags"))
            model_file_warn(ply->file, "its property '%.*s' is left out", words_print_length(name), name.at);
    }
}

// A value of the last row, or 0 if it has none.
static double value_at(const ply_mesh *ply, int role, size_t index) {
    const ply_property *property = ply->roles[role];
    return property && index < property->count ? ply->reader.row.items[property->first + index] : 0;
}

static float float_at(const ply_mesh *ply, int role, size_t index) {
    double value = value_at(ply, role, index);
    return fabs(value) > FLT_MAX ? INFINITY : (float)value;
}

static vec3s read_vector(const ply_mesh *ply, int first_role) {
    return v3(float_at(ply, first_role, 0), float_at(ply, first_role + 1, 0), float_at(ply, first_role + 2, 0));
}

static vec4s read_color(const ply_mesh *ply) {
    ply_type type = ply->roles[RED]->type;
    vec3s color = glms_vec3_divs(read_vector(ply, RED), type >= PLY_FLOAT32  ? 1.f
                                                        : type == PLY_UINT16 ? 65535.f
                                                                             : 255.f);
    return mesh_writer_color(color.x, color.y, color.z);
}

static bool allocate_vertices(mesh *mesh, size_t count, bool uvs, bool colors) {
    mesh->vertex_count = (uint32_t)count;
    mesh->positions = memory_calloc(count + 1, sizeof *mesh->positions);
    mesh->normals = memory_calloc(count + 1, sizeof *mesh->normals);
    mesh->uv_sets[0] = uvs ? memory_calloc(count + 1, sizeof(vec2s)) : NULL;
    mesh->colors = colors ? memory_calloc(count + 1, sizeof *mesh->colors) : NULL;
    return mesh->positions && mesh->normals && (!uvs || mesh->uv_sets[0]) && (!colors || mesh->colors);
}

static void take_vertex(ply_mesh *ply, size_t vertex) {
    mesh *mesh = &ply->mesh;
    mesh->positions[vertex] = read_vector(ply, X);
    mesh->normals[vertex] = mesh_writer_normal(read_vector(ply, NX));
    if (mesh->uv_sets[0])
        mesh->uv_sets[0][vertex] = (vec2s){{float_at(ply, U, 0), 1 - float_at(ply, V, 0)}};
    if (mesh->colors)
        mesh->colors[vertex] = read_color(ply);
}

// `order` lists the face's corners in the row, or is NULL for all of them.
static sb_result add_face(ply_mesh *ply, const size_t *order, size_t count, sb_error *error) {
    ply->has_lines |= count < 3;
    if (count < 3)
        return SB_OK;
    TRY(model_file_limit_triangles((double)(ply->triangle_count += count - 2), error));
    double texture = value_at(ply, TEXTURE, 0);
    ply_face face = {(uint32_t)ply->corners.count, (uint32_t)count,
                     texture > 0 && texture < (double)ply->reader.textures.count ? (uint32_t)texture : 0};
    bool room = array_push(&ply->faces, face) && (!ply->roles[RED] || array_push(&ply->face_colors, read_color(ply)));
    for (size_t i = 0; room && i < count; i++) {
        size_t at = order ? order[i] : i;
        double vertex = value_at(ply, CORNERS, at);
        vec2s uv = {{float_at(ply, CORNER_UVS, 2 * at), 1 - float_at(ply, CORNER_UVS, 2 * at + 1)}};
        room = array_push(&ply->corners, vertex >= 0 && vertex < UINT32_MAX ? (uint32_t)vertex : UINT32_MAX) &&
               (!ply->roles[CORNER_UVS] || array_push(&ply->corner_uvs, uv));
    }
    return room ? SB_OK : error_memory(error);
}

// An index of -1 ends a strip.
static sb_result add_strips(ply_mesh *ply, sb_error *error) {
    for (size_t i = 0, length = 0; i < ply->roles[CORNERS]->count; i++) {
        length = value_at(ply, CORNERS, i) < 0 ? 0 : length + 1;
        if (length >= 3)
            TRY(add_face(ply, length % 2 ? (size_t[]){i - 2, i - 1, i} : (size_t[]){i - 1, i - 2, i}, 3, error));
    }
    return SB_OK;
}

static sb_result read_element(ply_mesh *ply, ply_element *element, sb_error *error) {
    bool vertices = words_equal(element->name, "vertex") && !ply->mesh.positions;
    bool strips = words_equal(element->name, "tristrips"), faces = words_equal(element->name, "face");
    if (vertices || faces || strips) {
        find_roles(ply, element);
        warn_of_unused(ply, element);
    } else if (element->count > 0) {
        model_file_warn(ply->file, "its '%.*s' elements are left out", words_print_length(element->name),
                        element->name.at);
    }
    if (vertices && !(ply->roles[X] || ply->roles[Y] || ply->roles[Z]))
        return error_set(error, SB_ERROR_FORMAT, "its vertices have no x, y or z");
    if (vertices && !allocate_vertices(&ply->mesh, element->count, ply->roles[U], ply->roles[RED]))
        return error_memory(error);
    for (size_t row = 0; row < element->count && element->properties.count > 0; row++) {
        sb_result result = ply_elements_read_row(&ply->reader, element, error);
        if (result == SB_OK && vertices)
            take_vertex(ply, row);
        else if (result == SB_OK && (faces || strips) && ply->roles[CORNERS])
            result = strips ? add_strips(ply, error) : add_face(ply, NULL, ply->roles[CORNERS]->count, error);
        if (result != SB_OK) {
            error_prefix(error, "%.*s %zu", words_print_length(element->name), element->name.at, row);
            return result;
        }
    }
    return SB_OK;
}

// Gives each corner a vertex of its own, with its face's UVs or colour. Welding merges those that stay equal.
static bool split_corners(ply_mesh *ply) {
    bool uvs = ply->corner_uvs.count == ply->corners.count;
    bool colors = ply->face_colors.count == ply->faces.count && !ply->mesh.colors;
    if (!uvs && !colors)
        return true;
    mesh old = ply->mesh, *to = &ply->mesh;
    bool done = allocate_vertices(to, ply->corners.count, uvs || old.uv_sets[0], colors || old.colors);
    for (size_t f = 0, at = 0; done && f < ply->faces.count; f++)
        for (uint32_t i = 0; i < ply->faces.items[f].count; i++, at++) {
            uint32_t vertex = ply->corners.items[at];
            ply->corners.items[at] = (uint32_t)at;
            to->positions[at] = old.positions[vertex];
            to->normals[at] = old.normals[vertex];
            if (uvs || old.uv_sets[0])
                to->uv_sets[0][at] = uvs ? ply->corner_uvs.items[at] : old.uv_sets[0][vertex];
            if (colors || old.colors)
                to->colors[at] = colors ? ply->face_colors.items[f] : old.colors[vertex];
        }
    mesh_free(&old);
    return done;
}

// PLY does not define which way its faces wind, so they are double-sided.
static sb_result add_material(ply_mesh *ply, material_writer *writer, uint32_t texture, uint32_t *index,
                              sb_error *error) {
    classic_material material = classic_material_plain();
    material.double_sided = true;
    words name = texture < ply->reader.textures.count ? ply->reader.textures.items[texture] : (words){"", NULL};
    char *file = name.end ? memory_strndup(name.at, words_length(name)) : NULL;
    if (name.end && !file)
        return error_memory(error);
    material.maps[CLASSIC_COLOR].file = file;
    sb_result result = classic_material_add(writer, &material, index, error);
    memory_free(file);
    return result;
}

static int compare_faces(const void *a, const void *b) {
    const ply_face *one = a, *other = b;
    if (one->texture != other->texture)
        return one->texture > other->texture ? 1 : -1;
    return (one->first > other->first) - (one->first < other->first);
}

// Each texture gets a part.
static sb_result add_triangles(ply_mesh *ply, material_writer *writer, triangulator *state, sb_error *error) {
    mesh *mesh = &ply->mesh;
    mesh->triangles = memory_calloc(ply->triangle_count, sizeof *mesh->triangles);
    mesh->parts = memory_calloc(ply->reader.textures.count + 1, sizeof *mesh->parts);
    if (!mesh->triangles || !mesh->parts)
        return error_memory(error);
    if (ply->reader.textures.count > 1)
        qsort(ply->faces.items, ply->faces.count, sizeof *ply->faces.items, compare_faces);
    for (size_t f = 0; f < ply->faces.count; f++) {
        const ply_face *face = &ply->faces.items[f];
        if (f == 0 || face->texture != face[-1].texture) {
            mesh->parts[mesh->part_count].first = mesh->triangle_count;
            TRY(add_material(ply, writer, face->texture, &mesh->parts[mesh->part_count++].material, error));
        }
        TRY(triangulate_face(state, ply->corners.items + face->first, face->count,
                             mesh->triangles + mesh->triangle_count, error));
        mesh->triangle_count += face->count - 2;
        mesh->parts[mesh->part_count - 1].count += face->count - 2;
    }
    return SB_OK;
}

static sb_result read_faces(ply_mesh *ply, sb_error *error) {
    bool has_faces = false;
    for (size_t e = 0; e < ply->reader.elements.count; e++) {
        const ply_element *element = &ply->reader.elements.items[e];
        if (words_equal(element->name, "face"))
            TRY(model_file_limit_triangles((double)element->count, error));
        has_faces |=
            element->count > 0 && (words_equal(element->name, "face") || words_equal(element->name, "tristrips"));
    }
    TRY(ply_elements_check_size(&ply->reader, error));
    for (size_t e = 0; has_faces && e < ply->reader.elements.count; e++)
        TRY(read_element(ply, &ply->reader.elements.items[e], error));
    if (ply->triangle_count == 0)
        return error_set(error, SB_ERROR_FORMAT, "no surface to paint: it shows only points, lines or empty meshes");
    for (size_t i = 0; i < ply->corners.count; i++)
        if (ply->corners.items[i] >= ply->mesh.vertex_count)
            return error_set(error, SB_ERROR_FORMAT, "it has a face whose vertices are not in the file");
    if (ply->has_lines)
        model_file_warn(ply->file, "its faces of fewer than three corners are left out");
    return split_corners(ply) ? SB_OK : error_memory(error);
}

static sb_result add_node(ply_mesh *ply, document *document, const char *name, sb_error *error) {
    material_writer writer = {.file = ply->file, .document = document};
    triangulator state = {.positions = ply->mesh.positions, .has_polygons = ply->triangle_count > ply->faces.count};
    sb_result result = add_triangles(ply, &writer, &state, error);
    triangulate_finish(&state, ply->file, name);
    classic_material_finish(&writer);
    TRY(result);
    cJSON *node;
    document_add(document, DOCUMENT_NODES, &node);
    json_text(&document->json, node, "name", name);
    json_number(&document->json, node, "mesh", mesh_writer_add(document, name, &ply->mesh));
    mesh_writer_set_matrix(document, node, model_file_root(ply->file, glms_mat4_identity()));
    return SB_OK;
}

sb_result ply_convert(model_file *file, document *document, sb_error *error) {
    uint8_t *bytes;
    size_t size;
    TRY(file_search_read(file->path, &bytes, &size, error));
    ply_mesh ply = {.file = file};
    char *name = model_file_stem(file);
    sb_result result = ply_elements_open(&ply.reader, (words){(char *)bytes, (char *)bytes + size}, error);
    if (result == SB_OK)
        result = read_faces(&ply, error);
    if (result == SB_OK)
        result = name ? add_node(&ply, document, name, error) : error_memory(error);
    ply_elements_close(&ply.reader);
    mesh_free(&ply.mesh);
    memory_free(ply.faces.items);
    memory_free(ply.corners.items);
    memory_free(ply.corner_uvs.items);
    memory_free(ply.face_colors.items);
    memory_free(name);
    memory_free(bytes);
    return result;
}
