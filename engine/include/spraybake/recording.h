// Recordings: a painting as its list of events, one line of JSON each. No call here uses GL.
#ifndef SPRAYBAKE_RECORDING_H
#define SPRAYBAKE_RECORDING_H

#include <spraybake/event.h>
#include <spraybake/world.h>

// The newest version. A recorder writes version 1 until an event needs more.
#define SB_RECORDING_VERSION 2

// A recording, read whole and checked, with a place in it.
typedef struct sb_replay sb_replay;

typedef struct sb_replay_info {
    const char *scene;    // from the first line, or ""
    uint64_t fingerprint; // the world's when the recording was started, or 0
    uint64_t events, applied;
    double duration;    // the highest time
    uint64_t torn_line; // the number of a last line that was cut short and dropped, or 0
    uint64_t skipped;   // events passed over because the scene has no such object
} sb_replay_info;

// A bad line is refused with the file, its number and the field at fault.
SB_API sb_result sb_replay_open(const char *path, sb_replay **replay, sb_error *error);
SB_API void sb_replay_close(sb_replay *replay);
SB_API const sb_replay_info *sb_replay_get_info(const sb_replay *replay);

// Puts the settings that the first line remembers into `def`, and leaves its other fields. A world made from it bakes
// the painting as it was made. They are the density, `min_scene_texels`, the texture size, the UV policy, the unit, the
// up axis and `double_sided`, where those were not the defaults.
SB_API sb_result sb_replay_get_settings(const sb_replay *replay, sb_world_def *def, sb_error *error);
// The same from a file, of which only the first line is read. SB_ERROR_NOT_FOUND if there is no such file.
SB_API sb_result sb_recording_get_settings(const char *path, sb_world_def *def, sb_error *error);

// Applies events up to the first that is later than `time`; INFINITY applies them all. To go back, it resets the world
// and starts again. An event that names an unknown object is refused with its line, or counted if `skip_unknown`.
SB_API sb_result sb_replay_seek(sb_replay *replay, sb_world *world, double time, bool skip_unknown, sb_error *error);
// The same, but it stops after about `seconds`, and after one event at the least. Call it until `arrived` is true.
// Events that decode a picture or unwrap a mesh are slow, so use this for a recording that comes from someone else.
SB_API sb_result sb_replay_seek_for(sb_replay *replay, sb_world *world, double time, bool skip_unknown, double seconds,
                                    bool *arrived, sb_error *error);

// A recording that is open for appending, and locked against other programs.
typedef struct sb_recorder sb_recorder;

// Continues the file, cutting off a torn last line, or starts it with `scene` and `fingerprint` on its first line.
// SB_ERROR_BUSY if another recorder has it. A file that is not a recording is refused and left as it is.
SB_API sb_result sb_recorder_open(const char *path, const char *scene, uint64_t fingerprint, sb_recorder **recorder,
                                  sb_error *error);
// The same, and a new file's first line also remembers the settings that the world was made with. The first line of a
// file that exists never changes.
SB_API sb_result sb_recorder_open_with_settings(const char *path, const char *scene, uint64_t fingerprint,
                                                const sb_world_def *def, sb_recorder **recorder, sb_error *error);
// An sb_listener: pass it to sb_listen with the recorder as `user`. Lines wait in memory until the next flush.
SB_API void sb_recorder_add(void *recorder, const sb_event *event);
// Writes the waiting lines. After a failure the file ends at a whole line, and the next flush tries them again.
SB_API sb_result sb_recorder_flush(sb_recorder *recorder, sb_error *error);
// Flushes, syncs and frees, whatever the result. NULL is allowed.
SB_API sb_result sb_recorder_close(sb_recorder *recorder, sb_error *error);

#endif
