#include "cli/script.h"

#include "net/failure.h"
#include "net/protocol.h"

#include <spraybake/recording.h>

// The server's painting has its own rests.
static void keep_event(void *user, const sb_event *event) {
    script *script = user;
    sb_error error;
    if (event->op != SB_OP_REST && protocol_put_event(&script->events, NULL, event, &error) != SB_OK)
        script->failure = error;
}

sb_result script_read(script *script, const char *path, sb_world *world, bool skip_missing, sb_error *error) {
    sb_replay *replay;
    NET_TRY(sb_replay_open(path, &replay, error));
    sb_listen(world, keep_event, script);
    sb_result result = sb_replay_seek(replay, world, INFINITY, skip_missing, error);
    sb_listen(world, NULL, NULL);
    sb_reset(world);
    sb_replay_close(replay);
    if (result == SB_OK && script->failure.code != SB_OK)
        *error = script->failure;
    return result == SB_OK ? script->failure.code : result;
}

static uint32_t renumber(script *script, uint32_t image, uint32_t author) {
    size_t place = 0;
    while (place < script->images.size && memcmp(wire_front(&script->images) + place, &image, sizeof image) != 0)
        place += sizeof image;
    if (place == script->images.size)
        wire_put(&script->images, &image, sizeof image);
    return author * PROTOCOL_IMAGES + 1 + (uint32_t)(place / sizeof image);
}

sb_result script_play(script *script, sb_world *world, uint32_t author, double delay, sb_error *error) {
    wire_reader reader = {.bytes = wire_front(&script->events), .size = script->events.size};
    sb_event event;
    NET_TRY(protocol_get_event(&reader, NULL, &event, error));
    wire_drop(&script->events, script->events.size - reader.size);
    event.time += delay;
    event.image = event.image ? renumber(script, event.image, author) : 0;
    return script->images.failed ? NET_OUT_OF_MEMORY(error) : sb_apply(world, &event, error);
}

void script_free(script *script) {
    wire_free(&script->events);
    wire_free(&script->images);
}
