// The pages of every canvas, with their logs, as part of a cache or a save.
//
// Each page starts with the six numbers of a page_record. Its packed texels, its packed base and its log follow, and
// then the stream's checksum. The number after a canvas's last page is its background. A record whose object is
// 0xffffffff ends the list.
#pragma once

#include "bake/baker.h"
#include "base/byte_stream.h"

typedef struct page_record {
    uint32_t object, layer, number, texel_bytes, base_bytes, entry_count;
    const uint8_t *texels, *base, *entries;
} page_record;

// The baker has baked everything. Without `logs`, bare pages are left out unless there is a background. `numbers` gives
// each object's number in the stream, or SCENE_NONE to leave it out, and is NULL if that is its index.
sb_result page_file_write(baker *baker, byte_stream *stream, bool logs, const uint32_t *numbers, sb_error *error);

// Reads a record whose log may name the history's first `entries`. False if it is damaged. It points into a stream in
// memory, or else into `room`, which holds page_file_room bytes.
bool page_file_read(byte_stream *stream, const history *history, uint32_t entries, uint8_t *room, page_record *record);

// That its number fits a canvas of this size, and that its texels and its base unpack.
sb_result page_file_check(const page_record *record, int width, int height, sb_error *error);
// By their objects, layers and numbers. False if one comes twice.
bool page_file_sort(page_record *records, size_t count);

static inline size_t page_file_room(uint32_t entries) {
    return 2 * (size_t)PAGE_CODEC_MOST_BYTES + entries * sizeof entries;
}

// Gives a page that the object does not have yet the record's base, texels and log.
sb_result page_file_load(baker *baker, const object *object, const page_record *record, sb_error *error);
