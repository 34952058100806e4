#include "net/protocol.h"

#include "net/failure.h"

#include <float.h>
#include <limits.h>

#define FARTHEST 1e15f

enum { SHOWN = 1, ON_FOOT = 2, DRIVING = 4, USUAL_EVENT_BYTES = 512 };

static void put_float(wire_queue *queue, float number) {
    wire_put(queue, &number, sizeof number);
}

void protocol_put_welcome(wire_queue *queue, const protocol_welcome *welcome) {
    const sb_world_def *settings = &welcome->settings;
    wire_put_number(queue, welcome->author);
    wire_put_number(queue, welcome->taken);
    wire_put_number(queue, welcome->fingerprint);
    wire_put_text(queue, welcome->scene);
    put_float(queue, settings->density);
    put_float(queue, settings->unit);
    wire_put_number(queue, settings->min_scene_texels);
    wire_put_number(queue, (uint64_t)settings->texture_size);
    wire_put_number(queue, settings->uv_policy);
    wire_put_number(queue, settings->up_axis);
    wire_put_number(queue, settings->double_sided);
    wire_put_number(queue, settings->no_default_weights);
}

void protocol_get_welcome(wire_reader *reader, protocol_welcome *welcome) {
    sb_world_def *settings = &welcome->settings;
    *settings = sb_make_world_def(NULL);
    welcome->author = (uint32_t)wire_get_number(reader, PROTOCOL_MAX_AUTHORS - 1);
    welcome->taken = wire_get_number(reader, INT64_MAX);
    welcome->fingerprint = wire_get_number(reader, UINT64_MAX);
    wire_get_text(reader, welcome->scene, sizeof welcome->scene);
    for (char *separator; (separator = strpbrk(welcome->scene, "/\\:"));)
        *separator = '?';
    settings->density = wire_get_float(reader, FLT_TRUE_MIN, FLT_MAX);
    settings->unit = wire_get_float(reader, 0, (float)SB_MAX_UNIT);
    settings->min_scene_texels = wire_get_number(reader, INT64_MAX);
    settings->texture_size = (int)wire_get_number(reader, SB_MAX_PAGED_SIZE);
    settings->uv_policy = (sb_uv_policy)wire_get_number(reader, SB_UV_GENERATE);
    settings->up_axis = (sb_up_axis)wire_get_number(reader, SB_UP_Z);
    settings->double_sided = wire_get_number(reader, 1);
    settings->no_default_weights = wire_get_number(reader, 1);
}

// A unit vector, to about half a degree.
static void put_direction(wire_queue *queue, sb_vec3 way) {
    float scale = 127 / fmaxf(fmaxf(fabsf(way.x), fabsf(way.y)), fmaxf(fabsf(way.z), FLT_EPSILON));
    int8_t parts[] = {(int8_t)lroundf(way.x * scale), (int8_t)lroundf(way.y * scale), (int8_t)lroundf(way.z * scale)};
    wire_put(queue, parts, sizeof parts);
}

static sb_vec3 get_direction(wire_reader *reader) {
    int8_t parts[3];
    wire_get(reader, parts, sizeof parts);
    float x = parts[0], y = parts[1], z = parts[2], length = sqrtf(x * x + y * y + z * z);
    return length > 0 ? (sb_vec3){x / length, y / length, z / length} : (sb_vec3){0, 0, -1};
}

static sb_vec3 get_point(wire_reader *reader) {
    sb_vec3 point;
    point.x = wire_get_float(reader, -FARTHEST, FARTHEST);
    point.y = wire_get_float(reader, -FARTHEST, FARTHEST);
    point.z = wire_get_float(reader, -FARTHEST, FARTHEST);
    return point;
}

void protocol_put_presence(wire_queue *queue, const protocol_presence *presence) {
    const protocol_train *train = &presence->train;
    wire_put_number(queue,
                    (presence->shown ? SHOWN : 0) | (presence->on_foot ? ON_FOOT : 0) | (train->driving ? DRIVING : 0));
    wire_put(queue, &presence->eye, sizeof presence->eye);
    put_direction(queue, presence->look);
    wire_put(queue, &presence->nozzle, sizeof presence->nozzle);
    put_direction(queue, presence->aim);
    wire_put_number(queue, presence->color);
    wire_put_number(queue, presence->cap);
    wire_put_number(queue, (uint64_t)ceilf(fminf(presence->pressure, 1) * 127));
    put_float(queue, presence->scale);
    wire_put_number(queue, presence->held);
    wire_put_number(queue, train->turn);
    if (!train->driving)
        return;
    wire_put_number(queue, train->phase);
    wire_put_number(queue, train->leg);
    put_float(queue, train->seconds);
    put_float(queue, train->doors_seconds);
}

void protocol_get_presence(wire_reader *reader, protocol_presence *presence) {
    uint64_t flags = wire_get_number(reader, SHOWN | ON_FOOT | DRIVING);
    *presence =
        (protocol_presence){.shown = flags & SHOWN, .on_foot = flags & ON_FOOT, .train.driving = flags & DRIVING};
    presence->eye = get_point(reader);
    presence->look = get_direction(reader);
    presence->nozzle = get_point(reader);
    presence->aim = get_direction(reader);
    presence->color = (sb_color)wire_get_number(reader, 0xffffff);
    presence->cap = (sb_cap)wire_get_number(reader, SB_CAP_MOP);
    presence->pressure = (float)wire_get_number(reader, 127) / 127;
    presence->scale = wire_get_float(reader, 0, FARTHEST);
    presence->held = (uint32_t)wire_get_number(reader, SB_MAX_OBJECTS);
    protocol_train *train = &presence->train;
    train->turn = (uint32_t)wire_get_number(reader, UINT32_MAX);
    if (!train->driving)
        return;
    train->phase = (uint32_t)wire_get_number(reader, INT_MAX);
    train->leg = (uint32_t)wire_get_number(reader, INT_MAX);
    train->seconds = wire_get_float(reader, 0, FARTHEST);
    train->doors_seconds = wire_get_float(reader, 0, INFINITY);
}

sb_result protocol_put_event(wire_queue *queue, sb_codec *codec, const sb_event *event, sb_error *error) {
    for (size_t capacity = USUAL_EVENT_BYTES, size = 0;; capacity = size) {
        uint8_t *room = wire_reserve(queue, capacity);
        if (!room)
            return NET_OUT_OF_MEMORY(error);
        sb_result result = codec ? sb_codec_encode(codec, event, room, capacity, &size, error)
                                 : sb_event_encode(event, room, capacity, &size, error);
        queue->size += result == SB_OK ? size : 0;
        if (result != SB_ERROR_LIMIT || size <= capacity)
            return result;
    }
}

sb_result protocol_get_event(wire_reader *reader, sb_codec *codec, sb_event *event, sb_error *error) {
    size_t used = 0;
    *event = sb_make_event(SB_OP_STROKE);
    NET_TRY(codec ? sb_codec_decode(codec, reader->bytes, reader->size, event, &used, error)
                  : sb_event_decode(reader->bytes, reader->size, event, &used, error));
    wire_skip(reader, used);
    return SB_OK;
}

void protocol_say(wire_queue *queue, protocol_kind kind, const char *text) {
    size_t mark = wire_begin(queue, (int)kind);
    wire_put_text(queue, text);
    wire_end(queue, mark);
}

void protocol_say_number(wire_queue *queue, protocol_kind kind, uint64_t number) {
    size_t mark = wire_begin(queue, (int)kind);
    wire_put_number(queue, number);
    wire_end(queue, mark);
}
