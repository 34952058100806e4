// Turns SDL's events from the keyboard, the mouse and a gamepad into what the player wants in one frame.
//
// Order is kept however slow frames are: a frame ends at its first command, and later events wait for the next.
#pragma once

#include "base/folders.h"
#include "input/command.h"
#include "input/pen.h"

#include <SDL.h>

#define INPUT_MAX_MOVES 32
#define INPUT_MAX_PADS 8
#define INPUT_CLICK_TRAVEL 6.0f // mouse counts that a click may wander

// A segment of the mouse's path during the frame, so that a curve stays a curve at a low frame rate.
typedef struct input_move {
    float dx, dy; // mouse counts
    float x, y;   // where the pointer ends, 0 to 1 across and down the window
    bool spray;   // the left button, at the end of the segment
    int reports;  // of motion, from the mouse
    float seconds;
    pen_reading pen; // at the end of the segment
} input_move;

typedef struct input_frame {
    input_move moves[INPUT_MAX_MOVES]; // at least one
    int move_count;
    command command;
    path dropped;      // for COMMAND_OPEN
    char text[64];     // typed, in UTF-8
    float counts_down; // the window's height in mouse counts, which are larger than pixels on a scaled display
    float span;        // seconds over which the motion was gathered, within which its timing is a guess
    float wheel;       // notches away from the player
    float walk_right, walk_ahead;
    float stick_x, stick_y; // the right stick, -1 to 1, with y down
    float trigger;          // 0 to 1
    bool had_events;        // of any kind, the window's included
    bool clicked, pointed;  // the left button went down; the mouse moved
    bool run, crouch, jump, turn, drag, control;
} input_frame;

typedef struct input {
    input_frame frame;
    bool keys[SDL_NUM_SCANCODES];
    input_move mouse;
    bool middle, right;
    bool typing;                              // set by the game while a text field has the keys
    float pending_seconds;                    // the time of motion that had to wait for the next frame
    float pending_span;                       // of the frame that gathered that motion
    float right_travel;                       // mouse counts since the right button went down
    SDL_GameController *pads[INPUT_MAX_PADS]; // those that are plugged in; a free slot is NULL
    SDL_GameController *pad;                  // the one that was last used
    bool using_pad;                           // it was touched more recently than the keys and the mouse
    bool trigger_consumed, splat_trigger_down;
    command repeating; // a direction that is held on the pad
    float repeat_in;
} input;

// With `free_pointer` the right and middle buttons drag the view, so a splat waits for a click that did not move.
void input_poll(input *input, SDL_Window *window, bool free_pointer, float seconds);
// Whether the player did nothing in this frame but, at most, take a screenshot.
bool input_is_idle(const input_frame *frame);
// Treats the left button and the trigger as up until they are pressed anew, once a press has been used for something.
void input_consume_press(input *input);
void input_close(input *input);
