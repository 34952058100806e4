// Short messages for the player, which stay on the screen for some seconds. All but hints go to standard error too.
#pragma once

#include "base/folders.h"

#define NOTICES_MAX 4

typedef enum notice_kind {
    NOTICE_HINT, // confirms a key press, and replaces the previous hint
    NOTICE_INFO,
    NOTICE_WARNING,
    NOTICE_ERROR,
} notice_kind;

typedef struct notice {
    notice_kind kind;
    float seconds_left;
    char text[1200];
    bool offers_folder;
} notice;

typedef struct notices {
    notice items[NOTICES_MAX]; // oldest first
    int count;
    path folder; // the last one that was offered
} notices;

// An error that is showing already is not repeated, so a fault that recurs every frame is reported once.
__attribute__((format(printf, 3, 4))) void notices_add(notices *notices, notice_kind kind, const char *format, ...);
// Adds to the latest notice an offer to open this folder.
void notices_offer_folder(notices *notices, const char *folder);
// Writes a line to standard error alone.
void notices_log(const char *text);
// True for SB_OK. Otherwise it reports the error.
bool notices_check(notices *notices, sb_result result, const sb_error *error);
// The same for a call that is given `&cause`, an sb_error which this declares.
#define NOTICES_TRY(notices, call)                                                                                     \
    __extension__({                                                                                                    \
        sb_error cause;                                                                                                \
        notices_check(notices, call, &cause);                                                                          \
    })
void notices_age(notices *notices, float seconds);
