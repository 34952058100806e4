// A recording in memory, and playing it into a world.
#include "base/error.h"
#include "base/memory.h"
#include "base/platform.h"
#include "recording/packet.h"
#include "recording/reader.h"
#include "recording/settings.h"
#include "world/world.h"

#include <math.h>

struct sb_replay {
    sb_replay_info info;
    char *path, *scene;
    sb_world_def settings;
    ARRAY(uint8_t) packets; // each follows the 64-bit number of its line
    size_t next;            // after the last event that was applied
    double reached;         // the highest time among those
};

static sb_result read_events(sb_replay *replay, reader *reader, sb_error *error) {
    for (;;) {
        sb_event event;
        bool found;
        TRY(reader_next(reader, &event, &found, error));
        if (!found)
            break;
        size_t size = sizeof reader->line + packet_write(&event, NULL);
        if (!array_reserve(&replay->packets, size) || !replay->packets.items)
            return reader_locate(replay->path, reader->line, error_memory(error), error);
        uint8_t *place = memcpy(replay->packets.items + replay->packets.count, &reader->line, sizeof reader->line);
        packet_write(&event, place + sizeof reader->line);
        replay->packets.count += size;
        replay->info.events++;
        replay->info.duration = fmax(replay->info.duration, event.time);
    }
    replay->info.scene = replay->scene = memory_strdup(reader->header.scene ? reader->header.scene : "");
    replay->info.fingerprint = reader->header.fingerprint;
    replay->settings = reader->header.settings;
    replay->info.torn_line = reader->torn_line;
    return replay->scene ? SB_OK : error_memory(error);
}

static sb_result read_file(sb_replay *replay, const char *path, sb_error *error) {
    replay->path = memory_strdup(path);
    if (!replay->path)
        return error_memory(error);
    FILE *stream = platform_open(replay->path);
    if (!stream)
        return platform_error(error, replay->path);
    reader reader;
    sb_result result = reader_open(&reader, stream, replay->path, error);
    if (result == SB_OK)
        result = read_events(replay, &reader, error);
    reader_close(&reader);
    fclose(stream);
    return result;
}

sb_result sb_replay_open(const char *path, sb_replay **replay, sb_error *error) {
    if (!path || !replay)
        return error_set(error, SB_ERROR_ARGUMENT, "a replay needs a path and a place for its handle");
    *replay = NULL;
    sb_replay *opened = memory_calloc(1, sizeof *opened);
    if (!opened)
        return error_memory(error);
    sb_result result = read_file(opened, path, error);
    if (result == SB_OK)
        *replay = opened;
    else
        sb_replay_close(opened);
    return result;
}

void sb_replay_close(sb_replay *replay) {
    if (!replay)
        return;
    memory_free(replay->packets.items);
    memory_free(replay->scene);
    memory_free(replay->path);
    memory_free(replay);
}

const sb_replay_info *sb_replay_get_info(const sb_replay *replay) {
    return replay ? &replay->info : NULL;
}

sb_result sb_replay_get_settings(const sb_replay *replay, sb_world_def *def, sb_error *error) {
    if (!replay)
        return error_set(error, SB_ERROR_ARGUMENT, "the replay is NULL");
    return settings_apply(&replay->settings, def, error);
}

sb_result sb_recording_get_settings(const char *path, sb_world_def *def, sb_error *error) {
    if (!path)
        return error_set(error, SB_ERROR_ARGUMENT, "reading a recording's settings needs a path");
    FILE *stream = platform_open(path);
    if (!stream)
        return platform_error(error, path);
    reader reader;
    sb_result result = reader_open(&reader, stream, path, error);
    if (result == SB_OK)
        result = settings_apply(&reader.header.settings, def, error);
    reader_close(&reader);
    fclose(stream);
    return result;
}

// With `skip_unknown`, a ray that was to ignore an unknown object is still painted.
static sb_result play(sb_replay *replay, sb_world *world, sb_event *event, bool skip_unknown, sb_error *error) {
    if (skip_unknown && event->ignore_name && sb_object_find(world, event->ignore_name).id == 0)
        event->ignore_name = NULL;
    if (!skip_unknown || !event->name || !schema_names_object(event->op) || sb_object_find(world, event->name).id != 0)
        return sb_apply(world, event, error);
    replay->info.skipped++;
    return SB_OK;
}

sb_result sb_replay_seek_for(sb_replay *replay, sb_world *world, double time, bool skip_unknown, double seconds,
                             bool *arrived, sb_error *error) {
    if (!replay || !world || isnan(time))
        return error_set(error, SB_ERROR_ARGUMENT, "a seek needs a replay, a world and a time that is not NaN");
    if (!arrived)
        return error_set(error, SB_ERROR_ARGUMENT, "a seek in steps needs a place to say that it has arrived");
    double deadline = platform_seconds() + seconds;
    *arrived = false;
    if (replay->info.applied > 0 && time < replay->reached) {
        sb_reset(world);
        replay->next = 0;
        replay->info.applied = replay->info.skipped = 0;
        replay->reached = 0;
    }
    while (replay->next < replay->packets.count) {
        uint64_t line;
        size_t start = replay->next + sizeof line, used;
        sb_event event;
        memcpy(&line, replay->packets.items + replay->next, sizeof line);
        TRY(packet_read(replay->packets.items + start, replay->packets.count - start, &event, &used, error));
        if (event.time > time)
            break;
        TRY(reader_locate(replay->path, line, play(replay, world, &event, skip_unknown, error), error));
        // These were held back when they were recorded, so a listener hears each one.
        if ((event.op == SB_OP_ANIMATE || event.op == SB_OP_BEND) && !posing_commit_event(world, &event))
            return error_memory(error);
        replay->next = start + used;
        replay->info.applied++;
        replay->reached = fmax(replay->reached, event.time);
        if (isfinite(deadline) && replay->next < replay->packets.count && platform_seconds() >= deadline)
            return SB_OK;
    }
    *arrived = true;
    return SB_OK;
}

sb_result sb_replay_seek(sb_replay *replay, sb_world *world, double time, bool skip_unknown, sb_error *error) {
    bool arrived;
    return sb_replay_seek_for(replay, world, time, skip_unknown, INFINITY, &arrived, error);
}
