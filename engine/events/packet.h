// Events packed as bytes: for a host's network, for saves, and for a recording that is held in memory.
//
// A packet starts with the format's version and the op, a byte each; the op's top bit is `relayed`. Then 56 bits, or
// 40 in version 2, say which fields of the schema follow. Those come in the schema's order, and numbers are
// little-endian. Text and bytes start with their length in 32 bits, and text ends with a zero byte that this counts.
#pragma once

#include <spraybake/event.h>

// The event has passed schema_check, and names its objects. Returns the packet's size, and writes it unless `bytes` is
// NULL.
size_t packet_write(const sb_event *event, uint8_t *bytes);
// Checks the packet's form, but not the event's values. The event's text and data point into the bytes.
sb_result packet_read(const uint8_t *bytes, size_t size, sb_event *event, size_t *used, sb_error *error);
