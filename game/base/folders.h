// Where the game keeps the user's files, and all else that it asks of the file system.
#pragma once

#include "common/system.h"

#include <spraybake/base.h>

#define FOLDERS_MAX_RECENT 6

typedef struct path {
    char text[SYSTEM_PATH_SIZE];
} path;

typedef enum folders_kind {
    FOLDERS_DATA = SYSTEM_DATA,
    FOLDERS_CONFIG = SYSTEM_CONFIG,
    FOLDERS_CACHE = SYSTEM_CACHE
} folders_kind;

__attribute__((format(printf, 1, 2))) path path_format(const char *format, ...);
// Frees `text`. NULL gives an empty path.
path path_take(char *text);
// The last part of a path, and that part without its extension.
const char *path_name(const char *file);
path path_stem(const char *file);
// The folder that holds the file.
path path_parent(const char *file);
// The name if it is absolute, or else its path in the folder.
path path_join(const char *folder, const char *name);
// From the root, with links resolved as far as the path exists.
path path_resolved(const char *file);
// What follows `folder` in `file`, which is "" for the folder itself. NULL if the file is not in or under it.
const char *path_within(const char *file, const char *folder);
// For showing: the home folder becomes `~`.
path path_short(const char *file);
// `extensions` is like ".obj.ply.", in lower case. The file's letter case is ignored.
bool path_has_extension(const char *file, const char *extensions);
// A short name that stands for the whole path: its stem and a checksum.
path path_tag(const char *file);

path folders_home(void);
// The game's folder of that kind, which may not exist yet; and a file in it.
path folders_get(folders_kind kind);
path folders_file(folders_kind kind, const char *name);
// A file that comes with the game.
path folders_asset(const char *name);
// Makes the folder and those above it. The game's own folders, and any on the way to them, are for the user alone.
sb_result folders_make(const char *folder, sb_error *error);
// An unused name in the folder, from the date and time.
path folders_new_file(const char *folder, const char *extension);
// A new folder for this user alone, among the system's temporary files. An empty path if none can be made.
path folders_make_temporary(void);
// Keeps other games from locking the folder, and waits a moment for one that has. -1 if that fails. Release it with
// system_unlock.
int folders_lock(const char *folder);
bool folders_is_folder(const char *file);
// In bytes, or -1 if there is no such file.
int64_t folders_file_size(const char *file);
// When the file was last written, in seconds since 1970, or 0 if there is no such file.
double folders_modified(const char *file);
// Reads a file of at most `limit` bytes. Free them with SDL_free.
sb_result folders_read(const char *file, int64_t limit, uint8_t **bytes, size_t *size, sb_error *error);
// Replaces the file whole or not at all, even across a power cut. It makes the file's folder if need be.
sb_result folders_write(const char *file, const void *bytes, size_t size, sb_error *error);
// The same, with the bytes of another file.
sb_result folders_copy(const char *from, const char *to, sb_error *error);
// The file that a link from system_write_link leads to. An empty path if there is no link.
path folders_follow(const char *link);
// Deletes all but the `keep` newest of the folder's files that have this extension.
void folders_prune(const char *folder, const char *extension, int keep);

// Shows the folder in the desktop's file manager.
sb_result folders_reveal(const char *folder, sb_error *error);

// Calls `visit` for each entry that is not hidden, in natural order. False if the folder cannot be read.
bool folders_list(const char *folder, void (*visit)(void *user, const char *file), void *user);

// The folders that the player has lately opened files from.
typedef struct folders_recent {
    path items[FOLDERS_MAX_RECENT]; // the latest first
    int count;
} folders_recent;

// Puts the folder first. The game's own folders are left out.
void folders_add_recent(folders_recent *recent, const char *folder);
