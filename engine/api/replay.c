// A recording in memory, and playing it into a world.
#include "api/world.h"
#include "base/error.h"
#include "base/hash.h"
#include "base/memory.h"
#include "base/platform.h"
#include "events/packet.h"
#include "formats/lines.h"
#include "formats/reader.h"
#include "formats/recorder.h"

#include <inttypes.h>
#include <math.h>

struct sb_replay {
    sb_replay_info info;
    char *path, *scene;
    inputs file;
    bool rests_only; // no other event is kept; see sb_recording_play
    sb_world_def settings;
    ARRAY(uint8_t) packets;  // each follows the 64-bit number of its line
    size_t next;             // after the last event that was applied
    double reached;          // the highest time among those
    uint64_t causes[8];      // hashes of the first reasons for skipping an event, each of which is told once
    size_t first_early_rest; // the packet of the first rest that holds from the start
    uint64_t early_rests;
    ARRAY(const char *) gone; // names, within the packets
    hash_table gone_names;
};

static sb_result read_events(sb_replay *replay, reader *reader, sb_error *error) {
    for (;;) {
        sb_event event;
        bool found;
        TRY(reader_next(reader, &event, &found, error));
        if (!found)
            break;
        if (replay->rests_only && event.op != SB_OP_REST)
            continue;
        size_t size = sizeof reader->line + packet_write(&event, NULL);
        if (!array_reserve(&replay->packets, size) || !replay->packets.items)
            return reader_locate(replay->path, reader->line, error_memory(error), error);
        uint8_t *place = memcpy(replay->packets.items + replay->packets.count, &reader->line, sizeof reader->line);
        packet_write(&event, place + sizeof reader->line);
        if (event.op == SB_OP_REST && event.from_start == SB_ON && replay->early_rests++ == 0)
            replay->first_early_rest = replay->packets.count;
        replay->info.has_rests |= event.op == SB_OP_REST;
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
    if (!replay->path || !inputs_add_path(&replay->file, path))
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
    memory_free(replay->gone.items);
    hash_table_free(&replay->gone_names);
    memory_free(replay->scene);
    memory_free(replay->path);
    inputs_free(&replay->file);
    memory_free(replay);
}

const sb_replay_info *sb_replay_get_info(const sb_replay *replay) {
    return replay ? &replay->info : NULL;
}

const char *sb_replay_get_gone(const sb_replay *replay, uint32_t index) {
    return replay && index < replay->gone.count ? replay->gone.items[index] : NULL;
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

// Reads the event at `*at`, and moves past it.
static sb_result read_packet(const sb_replay *replay, size_t *at, uint64_t *line, sb_event *event, sb_error *error) {
    size_t start = *at + sizeof *line, used;
    memcpy(line, replay->packets.items + *at, sizeof *line);
    TRY(packet_read(replay->packets.items + start, replay->packets.count - start, event, &used, error));
    *at = start + used;
    return SB_OK;
}

sb_result sb_recorder_add_replay(sb_recorder *recorder, const sb_replay *replay, sb_error *error) {
    if (!recorder || !replay)
        return error_set(error, SB_ERROR_ARGUMENT, "copying a recording needs a recorder and a replay");
    for (size_t at = 0; at < replay->packets.count;) {
        uint64_t line;
        sb_event event;
        TRY(read_packet(replay, &at, &line, &event, error));
        TRY(reader_locate(replay->path, line, recorder_add(recorder, &event, error), error));
    }
    return SB_OK;
}

static void tell_cause(sb_replay *replay, const sb_world *world, uint64_t line, const char *cause) {
    uint64_t hash = hash_bytes(0, cause, strlen(cause));
    for (size_t i = 0; i < COUNT_OF(replay->causes) && replay->causes[i] != hash; i++)
        if (!replay->causes[i]) {
            replay->causes[i] = hash;
            error_warn(&world->painting.rules.warner, "%s: line %" PRIu64 " is skipped: %s", replay->path, line, cause);
            return;
        }
}

// Paint that is skipped still makes a stroke, or a later undo would take back the stroke before it.
static sb_result keep_stroke(sb_world *world, const sb_event *skipped, sb_error *error) {
    sb_event nothing = sb_make_event(SB_OP_BALL);
    nothing.time = skipped->time;
    nothing.author = skipped->author;
    nothing.layer = skipped->layer;
    nothing.from.y = -1e9f;
    nothing.relayed = true;
    nothing.radius = 1;
    nothing.opacity = 0;
    return sb_apply(world, &nothing, error) == SB_ERROR_MEMORY ? SB_ERROR_MEMORY : SB_OK;
}

static bool is_gone(const sb_replay *replay, const char *name) {
    hash_search search = hash_table_search(&replay->gone_names, hash_text(0, name));
    for (uint32_t index; hash_table_next(&search, &index);)
        if (strcmp(replay->gone.items[index], name) == 0)
            return true;
    return false;
}

static sb_result note_gone(sb_replay *replay, sb_world *world, const char *name, sb_error *error) {
    rests_begin(&world->painting);
    if (is_gone(replay, name))
        return SB_OK;
    if (!array_reserve(&replay->gone, 1) ||
        !hash_table_add(&replay->gone_names, hash_text(0, name), (uint32_t)replay->gone.count))
        return error_memory(error);
    replay->gone.items[replay->gone.count++] = name;
    replay->info.gone++;
    return SB_OK;
}

// They count as events only when their turn comes, so the checksum is that of the world that recorded them.
static sb_result apply_early_rests(sb_replay *replay, sb_world *world, sb_error *error) {
    size_t at = replay->first_early_rest;
    for (uint64_t left = replay->early_rests, line; left > 0;) {
        sb_event event;
        TRY(read_packet(replay, &at, &line, &event, error));
        if (event.op != SB_OP_REST || event.from_start != SB_ON)
            continue;
        left--;
        sb_result result = sb_object_find(world, event.name).id ? sb_foresee_rest(world, &event, error)
                                                                : note_gone(replay, world, event.name, error);
        TRY(reader_locate(replay->path, line, result, error));
    }
    return SB_OK;
}

// An edited model may have lost an object that has a rest, or one of its materials. A ray that was to ignore an unknown
// object is still painted.
static sb_result play(sb_replay *replay, sb_world *world, uint64_t line, sb_event *event, bool skip_unknown,
                      sb_error *error) {
    bool missing = schema_names_object(event->op) && event->name && sb_object_find(world, event->name).id == 0;
    if (missing && event->op == SB_OP_REST)
        return note_gone(replay, world, event->name, error);
    if (missing && is_gone(replay, event->name))
        return schema_lays_paint(event->op) ? keep_stroke(world, event, error) : SB_OK;
    if (event->ignore_name && (skip_unknown || is_gone(replay, event->ignore_name)) &&
        sb_object_find(world, event->ignore_name).id == 0)
        event->ignore_name = NULL;
    skip_unknown |= replay->info.has_rests && event->material && !missing;
    event->relayed = true;
    sb_error cause;
    sb_result result = sb_apply(world, event, &cause);
    if (result == SB_OK)
        return SB_OK;
    if (!skip_unknown || result == SB_ERROR_MEMORY)
        return error_set(error, result, "%s", cause.message);
    if (schema_lays_paint(event->op))
        TRY(keep_stroke(world, event, error));
    tell_cause(replay, world, line, cause.message);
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
    if (!inputs_add(&world->inputs, replay->file.files.items, replay->file.files.count))
        return error_memory(error);
    if (replay->info.applied > 0 && time < replay->reached) {
        sb_reset(world);
        replay->next = 0;
        replay->info.applied = replay->info.skipped = 0;
        replay->reached = 0;
    }
    if (replay->next == 0) {
        replay->gone.count = replay->info.gone = 0;
        hash_table_clear(&replay->gone_names);
        TRY(apply_early_rests(replay, world, error));
    }
    while (replay->next < replay->packets.count) {
        uint64_t line;
        size_t next = replay->next;
        sb_event event;
        TRY(read_packet(replay, &next, &line, &event, error));
        if (event.time > time)
            break;
        TRY(reader_locate(replay->path, line, play(replay, world, line, &event, skip_unknown, error), error));
        replay->next = next;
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

// Rests come from the replay, as the names of objects that are gone must last.
static sb_result play_stream(sb_replay *replay, reader *reader, sb_world *world, bool skip_unknown, sb_error *error) {
    for (;;) {
        sb_event event;
        bool found;
        TRY(reader_next(reader, &event, &found, error));
        if (!found)
            return SB_OK;
        uint64_t line = reader->line;
        if (event.op == SB_OP_REST && replay->next == replay->packets.count)
            return error_set(error, SB_ERROR_BUSY, "%s: it changed while it was being read", replay->path);
        if (event.op == SB_OP_REST)
            TRY(read_packet(replay, &replay->next, &line, &event, error));
        TRY(reader_locate(replay->path, line, play(replay, world, line, &event, skip_unknown, error), error));
    }
}

static sb_result play_file(sb_replay *replay, const char *path, sb_world *world, bool skip_unknown, sb_error *error) {
    TRY(read_file(replay, path, error));
    if (!inputs_add(&world->inputs, replay->file.files.items, replay->file.files.count))
        return error_memory(error);
    TRY(apply_early_rests(replay, world, error));
    FILE *stream = platform_open(path);
    if (!stream)
        return platform_error(error, path);
    reader reader;
    sb_result result = reader_open(&reader, stream, path, error);
    if (result == SB_OK)
        result = play_stream(replay, &reader, world, skip_unknown, error);
    reader_close(&reader);
    fclose(stream);
    return result;
}

sb_result sb_recording_play(const char *path, sb_world *world, bool skip_unknown, sb_error *error) {
    if (!path || !world)
        return error_set(error, SB_ERROR_ARGUMENT, "playing a recording needs a path and a world");
    sb_replay *replay = memory_calloc(1, sizeof *replay);
    if (!replay)
        return error_memory(error);
    replay->rests_only = true;
    sb_result result = play_file(replay, path, world, skip_unknown, error);
    sb_replay_close(replay);
    return result;
}
