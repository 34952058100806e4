#include "painting/page_list.h"

typedef struct header {
    uint32_t width, height;
    uint64_t uv_hash;
} header;

static header header_of(const shape *shape) {
    return (header){(uint32_t)shape->surface.width, (uint32_t)shape->surface.height, shape->uv_hash};
}

void page_list_write_header(byte_stream *stream, const shape *shape) {
    header header = header_of(shape);
    STREAM_WRITE(stream, header);
}

byte_stream page_list_open(const void *bytes, size_t size) {
    return (byte_stream){.source = bytes, .size = size - sizeof(uint32_t), .at = sizeof(header)};
}

bool page_list_next(byte_stream *stream, listed_page *page) {
    if (stream->at == stream->size)
        return false;
    page->number = stream_read_number(stream);
    page->texels = stream_take_run(stream, &page->size);
    return !stream->failed;
}

static bool read_header(const void *bytes, size_t size, header *found) {
    byte_stream stream = {.source = bytes, .size = size};
    return size >= sizeof *found + sizeof(uint32_t) && STREAM_READ(&stream, *found) &&
           stream_take(&stream, size - sizeof *found - sizeof(uint32_t)) && stream_check_checksum(&stream);
}

bool page_list_is_whole(const void *bytes, size_t size, int width, int height) {
    uint32_t count = 0, highest = 0, all = texel_map_count_for(width, height);
    if (!read_header(bytes, size, &(header){0}))
        return false;
    byte_stream stream = page_list_open(bytes, size);
    for (listed_page page; page_list_next(&stream, &page); count++)
        highest = page.number > highest ? page.number : highest;
    return !stream.failed && (highest < all || (highest == all && count == 1));
}

sb_result page_list_check(const void *bytes, size_t size, const object *object, sb_error *error) {
    header found, wanted = header_of(object->shape);
    if (read_header(bytes, size, &found) && memcmp(&found, &wanted, sizeof found) != 0)
        return error_set(error, SB_ERROR_ARGUMENT,
                         "data: it is for a canvas of %u × %u texels, and %s has another size or other paint UVs",
                         found.width, found.height, object->info.name);
    return page_list_is_whole(bytes, size, object->info.width, object->info.height)
               ? SB_OK
               : error_set(error, SB_ERROR_FORMAT, "data: it is damaged");
}
