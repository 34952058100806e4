#include "import/fbx_binds.h"

#include "base/hash.h"
#include "base/hash_table.h"
#include "import/words.h"

#include <libdeflate.h>
#include <stdlib.h>

enum { MOST_BINDS = 1 << 20 };

// A Model, a Geometry or a Deformer.
typedef struct fbx_object {
    uint64_t id;
    words name;      // only a Model has one
    bool is_cluster; // and so has a transform
    mat4s transform;
    uint32_t bone;       // the Model that is connected to it, plus 1
    uint32_t first_link; // of the connections that lead from it, plus 1
} fbx_object;

typedef struct fbx_link {
    uint32_t to, next;
} fbx_link;

typedef struct fbx_reader {
    ARRAY(fbx_object) objects;
    hash_table by_id;
    ARRAY(fbx_link) links;
    size_t steps; // along chains of links
    bool failed;  // out of memory
} fbx_reader;

static bool is_object(words key) {
    return words_equal(key, "Model") || words_equal(key, "Geometry") || words_equal(key, "Deformer");
}

static fbx_object *find_object(const fbx_reader *reader, uint64_t id) {
    uint32_t at;
    for (hash_search search = hash_table_search(&reader->by_id, hash_mix(0, id)); hash_table_next(&search, &at);)
        if (reader->objects.items[at].id == id)
            return &reader->objects.items[at];
    return NULL;
}

static void add_object(fbx_reader *reader, words key, uint64_t id, words name) {
    fbx_object made = {.id = id, .name = words_equal(key, "Model") ? name : (words){0}};
    bool known = find_object(reader, id);
    reader->failed |= !array_push(&reader->objects, made) ||
                      (!known && !hash_table_add(&reader->by_id, hash_mix(0, id), (uint32_t)reader->objects.count - 1));
}

// It belongs to the object that was added last.
static void set_transform(fbx_reader *reader, const double values[16]) {
    if (reader->objects.count == 0)
        return;
    fbx_object *cluster = &reader->objects.items[reader->objects.count - 1];
    cluster->is_cluster = true;
    for (int i = 0; i < 16; i++) {
        cluster->is_cluster &= fabs(values[i]) <= FLT_MAX;
        cluster->transform.raw[i / 4][i % 4] = cluster->is_cluster ? (float)values[i] : 0;
    }
}

static void add_connection(fbx_reader *reader, uint64_t from_id, uint64_t to_id) {
    fbx_object *from = find_object(reader, from_id), *to = find_object(reader, to_id);
    if (from && to && from->name.at)
        to->bone = 1 + (uint32_t)(from - reader->objects.items);
    else if (from && to &&
             array_push(&reader->links, (fbx_link){(uint32_t)(to - reader->objects.items), from->first_link}))
        from->first_link = (uint32_t)reader->links.count;
    else
        reader->failed |= from && to;
}

// Takes a little-endian number off the data, or gives 0 if that is used up.
static uint64_t take_number(words *data, size_t size) {
    uint64_t number = 0;
    size = size < words_length(*data) ? size : words_length(*data);
    memcpy(&number, data->at, size);
    data->at += size;
    return number;
}

static words take_bytes(words *data, uint64_t size) {
    words taken = {data->at, size < words_length(*data) ? data->at + size : data->end};
    data->at = taken.end;
    return taken;
}

static uint64_t take_id(words *properties) {
    return take_number(properties, 1) == 'L' ? take_number(properties, 8) : 0;
}

// An object's name is followed by a zero byte and its class.
static words take_text(words *properties) {
    words text = take_bytes(properties, take_number(properties, 1) == 'S' ? take_number(properties, 4) : 0);
    return (words){text.at, text.at + strnlen(text.at, words_length(text))};
}

static void read_binary_transform(fbx_reader *reader, words properties) {
    double values[16];
    if (take_number(&properties, 1) != 'd' || take_number(&properties, 4) != 16)
        return;
    bool compressed = take_number(&properties, 4) != 0, whole = false;
    words data = take_bytes(&properties, take_number(&properties, 4));
    if (compressed) {
        struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
        reader->failed |= !inflater;
        whole = inflater && libdeflate_zlib_decompress(inflater, data.at, words_length(data), values, sizeof values,
                                                       NULL) == LIBDEFLATE_SUCCESS;
        libdeflate_free_decompressor(inflater);
    } else if ((whole = words_length(data) == sizeof values)) {
        memcpy(values, data.at, sizeof values);
    }
    if (whole)
        set_transform(reader, values);
}

// A record has its end's offset in the file, a count and a size of properties, a key, the properties, and its children.
static void read_records(fbx_reader *reader, const char *file, words data, size_t word, int depth) {
    for (uint64_t end; (end = take_number(&data, word)) > (uint64_t)(data.at - file);) {
        words record = take_bytes(&data, end - (uint64_t)(data.at - file));
        take_number(&record, word);
        uint64_t size = take_number(&record, word);
        words key = take_bytes(&record, take_number(&record, 1)), properties = take_bytes(&record, size);
        if (depth == 1 && is_object(key)) {
            uint64_t id = take_id(&properties);
            add_object(reader, key, id, take_text(&properties));
        } else if (depth == 1 && words_equal(key, "C") && words_equal(take_text(&properties), "OO")) {
            uint64_t from = take_id(&properties);
            add_connection(reader, from, take_id(&properties));
        } else if (depth == 2 && words_equal(key, "Transform")) {
            read_binary_transform(reader, properties);
        }
        if (depth == 0 ? words_equal(key, "Objects") || words_equal(key, "Connections")
                       : depth == 1 && words_equal(key, "Deformer"))
            read_records(reader, file, record, word, depth + 1);
    }
}

// Takes the text up to one of these characters, and that character.
static words take_until(words *text, const char *stops) {
    words taken = {text->at, text->at};
    while (taken.end < text->end && !strchr(stops, *taken.end))
        taken.end++;
    text->at = taken.end + (taken.end < text->end);
    return taken;
}

// An id needs only to be told from the others, so the hash of its digits will do.
static uint64_t take_text_id(words *line) {
    words digits = words_trim(take_until(line, ","));
    return hash_bytes(0, digits.at, words_length(digits));
}

// Such as "Transform: *16 { a: 1,0,0,... }", from after the key.
static void read_text_transform(fbx_reader *reader, words text) {
    double values[16];
    text = take_until(&(words){text.at, words_length(text) > 2000 ? text.at + 2000 : text.end}, "}");
    take_until(&text, ":");
    for (int i = 0; i < 16; i++)
        if (!words_number(words_trim(take_until(&text, ",")), false, &values[i]))
            return;
    set_transform(reader, values);
}

static void read_text(fbx_reader *reader, words text) {
    for (words line; words_next_line(&text, &line);) {
        words key = words_trim(take_until(&line, ":"));
        if (is_object(key)) {
            uint64_t id = take_text_id(&line);
            take_until(&line, ":");
            take_until(&line, ":");
            add_object(reader, key, id, take_until(&line, "\""));
        } else if (words_equal(key, "C") && words_equal(words_trim(take_until(&line, ",")), "\"OO\"")) {
            uint64_t from = take_text_id(&line);
            add_connection(reader, from, take_text_id(&line));
        } else if (words_equal(key, "Transform")) {
            read_text_transform(reader, (words){line.at, text.end});
        }
    }
}

// assimp cuts names at this length too.
static char *copy_name(words name) {
    return strndup(name.at, words_length(name) < 1023 ? words_length(name) : 1023);
}

// A cluster leads to its skin, that to its geometry, and that to the Models that show it.
static void follow_links(fbx_reader *reader, const fbx_object *cluster, const fbx_object *from, int left,
                         fbx_binds *binds) {
    for (uint32_t link = from->first_link; link && reader->steps++ < 4 * (size_t)MOST_BINDS;
         link = reader->links.items[link - 1].next) {
        const fbx_object *to = &reader->objects.items[reader->links.items[link - 1].to];
        if (left > 1)
            follow_links(reader, cluster, to, left - 1, binds);
        if (left > 1 || !to->name.at || binds->count == MOST_BINDS)
            continue;
        words bone = reader->objects.items[cluster->bone - 1].name;
        fbx_bind made = {copy_name(to->name), copy_name(bone), cluster->transform};
        if (!made.mesh || !made.bone || !array_push(binds, made)) {
            free(made.mesh);
            free(made.bone);
            reader->failed = true;
        }
    }
}

static int compare_binds(const void *a, const void *b) {
    const fbx_bind *one = a, *other = b;
    int order = strcmp(one->mesh, other->mesh);
    return order ? order : strcmp(one->bone, other->bone);
}

bool fbx_binds_read(fbx_binds *binds, const char *bytes, size_t size) {
    enum { FIRST_WIDE_VERSION = 7500 };
    fbx_reader reader = {0};
    words data = {bytes, bytes + size};
    if (size > 27 && memcmp(bytes, "Kaydara FBX Binary", 18) == 0) {
        take_bytes(&data, 23);
        size_t word = take_number(&data, 4) >= FIRST_WIDE_VERSION ? 8 : 4;
        read_records(&reader, bytes, data, word, 0);
    } else {
        read_text(&reader, data);
    }
    for (size_t i = 0; i < reader.objects.count; i++)
        if (reader.objects.items[i].is_cluster && reader.objects.items[i].bone)
            follow_links(&reader, &reader.objects.items[i], &reader.objects.items[i], 3, binds);
    if (binds->count > 0)
        qsort(binds->items, binds->count, sizeof *binds->items, compare_binds);
    free(reader.objects.items);
    free(reader.links.items);
    hash_table_free(&reader.by_id);
    return !reader.failed;
}

void fbx_binds_free(fbx_binds *binds) {
    for (size_t i = 0; i < binds->count; i++) {
        free(binds->items[i].mesh);
        free(binds->items[i].bone);
    }
    free(binds->items);
}

const mat4s *fbx_binds_find(const fbx_binds *binds, const char *mesh, const char *bone) {
    fbx_bind key = {.mesh = (char *)mesh, .bone = (char *)bone};
    const fbx_bind *found = binds->count ? bsearch(&key, binds->items, binds->count, sizeof key, compare_binds) : NULL;
    if (!found || (found > binds->items && compare_binds(found - 1, found) == 0) ||
        (found + 1 < binds->items + binds->count && compare_binds(found, found + 1) == 0))
        return NULL;
    return &found->inverse_bind;
}
