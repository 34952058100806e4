// Recordings: a painting as its list of events, one line of JSON each. No call here uses GL.
#ifndef SPRAYBAKE_RECORDING_H
#define SPRAYBAKE_RECORDING_H

#include <spraybake/event.h>
#include <spraybake/world.h>

// The version that a recorder writes, and the newest that can be read.
#define SB_RECORDING_VERSION 3

// A recording, read whole and checked, with a place in it.
typedef struct sb_replay sb_replay;

typedef struct sb_replay_info {
    const char *scene;    // from the first line, or ""
    uint64_t fingerprint; // the world's when the recording was started, or 0
    uint64_t events, applied;
    double duration;    // the highest time
    uint64_t torn_line; // the number of a last line that was cut short and dropped, or 0
    uint64_t skipped;   // events passed over because they do not fit the scene
    bool has_rests;     // see sb_record_rests
    uint32_t gone;      // objects that have a rest, and that the scene has lost. Their events are always passed over
} sb_replay_info;

// A bad line is refused with the file, its number and the field at fault.
SB_API sb_result sb_replay_open(const char *path, sb_replay **replay, sb_error *error);
SB_API void sb_replay_close(sb_replay *replay);
SB_API const sb_replay_info *sb_replay_get_info(const sb_replay *replay);

// The name of one of the info's `gone` objects, as of the last seek. NULL past the last.
SB_API const char *sb_replay_get_gone(const sb_replay *replay, uint32_t index);

// Puts the settings that the first line remembers into `def`, and leaves its other fields. A world made from it bakes
// the painting as it was made. They are the density, `min_scene_texels`, the texture size, the UV policy, the unit, the
// up axis, `double_sided` and `no_default_weights`, where those were not the defaults.
SB_API sb_result sb_replay_get_settings(const sb_replay *replay, sb_world_def *def, sb_error *error);
// The same from a file, of which only the first line is read. SB_ERROR_NOT_FOUND if there is no such file.
SB_API sb_result sb_recording_get_settings(const char *path, sb_world_def *def, sb_error *error);

// Applies events up to the first that is later than `time`; INFINITY applies them all. To go back, it resets the world
// and starts again. An event that does not fit the scene, such as one for an object or a clip that is gone, is refused
// with its line. With `skip_unknown` it is counted instead, and the world's `warn` gets the first few causes.
SB_API sb_result sb_replay_seek(sb_replay *replay, sb_world *world, double time, bool skip_unknown, sb_error *error);
// The same, but it stops after about `seconds`, and after one event at the least. Call it until `arrived` is true.
// Events that decode a picture or unwrap a mesh are slow, so use this for a recording that comes from someone else.
SB_API sb_result sb_replay_seek_for(sb_replay *replay, sb_world *world, double time, bool skip_unknown, double seconds,
                                    bool *arrived, sb_error *error);

// Applies a whole recording as sb_replay_seek would, in memory that does not grow with it. It reads the file twice.
SB_API sb_result sb_recording_play(const char *path, sb_world *world, bool skip_unknown, sb_error *error);

// A recording that is open for appending, and locked against other programs. It keeps a copy of its own in a temporary
// file, so the painting outlives whatever happens to the user's file.
typedef struct sb_recorder sb_recorder;

// Continues the file, cutting off a torn last line, or starts it. A new file's first line holds `scene`, `fingerprint`
// and the settings in `def`, which is the world's or NULL. That of a file that exists never changes.
// SB_ERROR_BUSY if another recorder has it. A file that is not a recording is refused and left as it is, and a failure
// leaves no empty file. With a NULL `path` the recorder has no file until sb_recorder_save_as.
SB_API sb_result sb_recorder_open_with_settings(const char *path, const char *scene, uint64_t fingerprint,
                                                const sb_world_def *def, sb_recorder **recorder, sb_error *error);
// An sb_listener: pass it to sb_listen with the recorder as `user`. Lines wait in memory until the next flush.
SB_API void sb_recorder_add(void *recorder, const sb_event *event);
// Adds every event of a replay, applied or not. This is how a copy of a recording starts.
SB_API sb_result sb_recorder_add_replay(sb_recorder *recorder, const sb_replay *replay, sb_error *error);
// After SB_OK, the file at the recorder's path holds the whole recording. Call it now and then even if nothing was
// added. A file that was deleted or moved is written again, and one that was replaced by an earlier state of itself is
// brought up to date. One that now holds anything else is left as it is, with SB_ERROR_BUSY. SB_ERROR_NOT_FOUND says
// that its folder is gone, or that the recorder has no file. After any failure nothing is lost, and the next flush
// tries again.
SB_API sb_result sb_recorder_flush(sb_recorder *recorder, sb_error *error);
// Flushes, and waits until the disk has it, so that it outlasts a power cut.
SB_API sb_result sb_recorder_sync(sb_recorder *recorder, sb_error *error);
// Writes the whole recording to `path`, and goes on there. Unless `scene` is NULL, the first line gets it in place of
// the old one. SB_ERROR_BUSY if a file that is not empty is in the way. After a failure the recorder is as it was.
SB_API sb_result sb_recorder_save_as(sb_recorder *recorder, const char *path, const char *scene, sb_error *error);
// Flushes, syncs and frees, whatever the result. NULL is allowed.
SB_API sb_result sb_recorder_close(sb_recorder *recorder, sb_error *error);

#endif
