#include "import/udim.h"

#include "base/memory.h"
#include "import/file_search.h"
#include "import/named_file.h"

// Mudbox counts from 1 and ZBrush from 0. Maya and 3ds Max may write the first tile's own name.
static const struct {
    const char *text;
    int first; // the number of the first column and row, or UDIM_FIRST
} marks[] = {{"<UDIM>", UDIM_FIRST}, {"<udim>", UDIM_FIRST}, {"%(UDIM)d", UDIM_FIRST}, {"<UVTILE>", 1},
             {"u<U>_v<V>", 1},       {"u<u>_v<v>", 0},       {"1001", UDIM_FIRST}};

// The first of those that the file's name holds, or NULL.
static const char *find_mark(const char *name, size_t *mark) {
    const char *found = NULL;
    for (*mark = 0; *mark < COUNT_OF(marks); ++*mark) {
        for (const char *at = file_search_base_name(name); (at = strstr(at, marks[*mark].text)); at++)
            found = at;
        if (found)
            break;
    }
    return found;
}

void udim_name(const char *name, int tile, char written[UDIM_NAME_SIZE]) {
    size_t mark;
    const char *at = find_mark(name, &mark), *rest = at + strlen(marks[mark].text);
    int first = marks[mark].first, index = tile - UDIM_FIRST;
    if (first == UDIM_FIRST)
        snprintf(written, UDIM_NAME_SIZE, "%.*s%d%s", (int)(at - name), name, tile, rest);
    else
        snprintf(written, UDIM_NAME_SIZE, "%.*su%d_v%d%s", (int)(at - name), name, first + index % 10,
                 first + index / 10, rest);
}

bool udim_is_tiled(const model_file *file, const char *name) {
    size_t mark;
    const char *at = find_mark(name, &mark);
    if (!at || mark + 1 < COUNT_OF(marks))
        return at;
    char beside[UDIM_NAME_SIZE], above[UDIM_NAME_SIZE];
    udim_name(name, UDIM_FIRST + 1, beside);
    udim_name(name, UDIM_FIRST + 10, above);
    return at > name && strchr("._", at[-1]) && at[4] == '.' &&
           (named_file_exists(file, beside) || named_file_exists(file, above));
}

// A triangle belongs where its middle is. The mesh's V points down.
static size_t tile_of(const vec2s *uvs, const uint32_t corners[3]) {
    vec2s sum = uvs ? glms_vec2_add(glms_vec2_add(uvs[corners[0]], uvs[corners[1]]), uvs[corners[2]]) : (vec2s){{0, 3}};
    return (size_t)fminf(fmaxf(sum.x / 3, 0), 9) + 10 * (size_t)fminf(fmaxf(1 - sum.y / 3, 0), 99);
}

bool udim_sort(mesh *mesh, int uv_set, uint32_t counts[UDIM_TILES]) {
    mesh_part part = mesh->parts[mesh->part_count - 1];
    uint32_t(*given)[3] = memory_alloc(part.count * sizeof *given), places[UDIM_TILES];
    if (!given)
        return false;
    memcpy(given, mesh->triangles + part.first, part.count * sizeof *given);
    memset(counts, 0, UDIM_TILES * sizeof *counts);
    for (uint32_t t = 0; t < part.count; t++)
        counts[tile_of(mesh->uv_sets[uv_set], given[t])]++;
    for (uint32_t tile = 0, place = part.first; tile < UDIM_TILES; place += counts[tile++])
        places[tile] = place;
    for (uint32_t t = 0; t < part.count; t++)
        memcpy(mesh->triangles[places[tile_of(mesh->uv_sets[uv_set], given[t])]++], given[t], sizeof *given);
    memory_free(given);
    return true;
}
