// The photo mode's screen: the viewfinder's picture, and the controls beside it.
#pragma once

#include "play/viewfinder.h"
#include "ui/widgets.h"

typedef enum photo_kind { PHOTO_STILL, PHOTO_PAINT, PHOTO_TIME_LAPSE, PHOTO_REPLAY, PHOTO_KINDS } photo_kind;
typedef enum photo_subject { PHOTO_PIECE, PHOTO_MODEL, PHOTO_PLAYER, PHOTO_SUBJECTS } photo_subject;
typedef enum photo_format { PHOTO_MP4_720, PHOTO_MP4_1080, PHOTO_WEBP, PHOTO_FORMATS } photo_format;

// The player's choices, and then what the panel only shows.
typedef struct photo_panel {
    photo_kind kind;
    int shapes[2]; // for stills, and for videos; see photo_panel_aspect
    photo_format format;
    float seconds; // a video's length
    double start;  // of the stretch of the replay
    bool hidden;   // the picture has the whole screen

    int width, height;     // of the file
    double time, duration; // of the replay
    bool playing, offers_model;
    bool aiming, taking;
} photo_panel;

typedef struct photo_request {
    bool take, play, close, reframe;
    photo_subject subject; // to frame
} photo_request;

photo_panel photo_panel_make(bool software);
// The chosen shape, as width over height. 0 fits the subject.
float photo_panel_aspect(const photo_panel *panel);
// Where the picture goes on a screen of this size.
rect photo_panel_frame(const photo_panel *panel, rect screen, float aspect);
// Draws the whole screen. It changes the panel's choices and the viewfinder's lens, and returns what else is wanted.
photo_request photo_panel_show(photo_panel *panel, widgets *widgets, viewfinder *finder, const image_texture *picture,
                               bool gamepad);

static inline bool photo_is_video(photo_kind kind) {
    return kind >= PHOTO_TIME_LAPSE;
}
