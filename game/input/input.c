#include "input/input.h"

#include "input/keys.h"

#include <limits.h>

#define MAX_PENDING 0.5f // seconds
#define STICK_DEAD_ZONE 0.18f
#define TRIGGER_DEAD_ZONE 0.06f
#define SHOULDER_NOTCHES 8.0f                            // a second, standing in for the wheel
#define TAKE_OVER_TRAVEL (SDL_JOYSTICK_AXIS_MAX * 3 / 4) // well beyond the drift of a pad that lies idle
#define REPEAT_DELAY 0.4f
#define REPEAT_PERIOD 0.09f

static const command button_commands[SDL_CONTROLLER_BUTTON_MAX] = {
    [SDL_CONTROLLER_BUTTON_A] = COMMAND_ACCEPT,
    [SDL_CONTROLLER_BUTTON_B] = COMMAND_BACK,
    [SDL_CONTROLLER_BUTTON_X] = COMMAND_GRAB,
    [SDL_CONTROLLER_BUTTON_Y] = COMMAND_CAN_PANEL,
    [SDL_CONTROLLER_BUTTON_START] = COMMAND_MENU,
    [SDL_CONTROLLER_BUTTON_BACK] = COMMAND_MODE,
    [SDL_CONTROLLER_BUTTON_RIGHTSTICK] = COMMAND_FREEZE,
    [SDL_CONTROLLER_BUTTON_DPAD_LEFT] = COMMAND_LEFT,
    [SDL_CONTROLLER_BUTTON_DPAD_RIGHT] = COMMAND_RIGHT,
    [SDL_CONTROLLER_BUTTON_DPAD_UP] = COMMAND_UP,
    [SDL_CONTROLLER_BUTTON_DPAD_DOWN] = COMMAND_DOWN,
};

static void plug_in(input *input, int device) {
    if (SDL_GameControllerFromInstanceID(SDL_JoystickGetDeviceInstanceID(device)))
        return;
    for (int i = 0; i < INPUT_MAX_PADS; i++) {
        if (input->pads[i])
            continue;
        input->pads[i] = SDL_GameControllerOpen(device);
        input->pad = input->pad ? input->pad : input->pads[i];
        return;
    }
}

static void unplug(input *input, SDL_GameController *gone) {
    if (gone == input->pad) {
        input->pad = NULL;
        input->repeating = COMMAND_NONE;
    }
    for (int i = 0; i < INPUT_MAX_PADS; i++) {
        input->pads[i] = input->pads[i] == gone ? NULL : input->pads[i];
        input->pad = input->pad ? input->pad : input->pads[i];
    }
    input->using_pad &= input->pad != NULL;
    SDL_GameControllerClose(gone);
}

void input_close(input *input) {
    while (input->pad)
        unplug(input, input->pad);
}

static void take_over(input *input, SDL_JoystickID id) {
    SDL_GameController *used = SDL_GameControllerFromInstanceID(id);
    input->pad = used ? used : input->pad;
}

static void take_pad_event(input *input, const SDL_Event *event) {
    if (event->type == SDL_CONTROLLERDEVICEADDED) {
        plug_in(input, event->cdevice.which);
    } else if (event->type == SDL_CONTROLLERDEVICEREMOVED) {
        unplug(input, SDL_GameControllerFromInstanceID(event->cdevice.which));
    } else if (event->type == SDL_CONTROLLERAXISMOTION && abs(event->caxis.value) > TAKE_OVER_TRAVEL) {
        take_over(input, event->caxis.which);
    } else if (event->type == SDL_CONTROLLERBUTTONDOWN && event->cbutton.button < SDL_CONTROLLER_BUTTON_MAX) {
        take_over(input, event->cbutton.which);
        command asked = button_commands[event->cbutton.button];
        input->frame.command = asked;
        input->repeating = asked >= COMMAND_LEFT && asked <= COMMAND_DOWN ? asked : COMMAND_NONE;
        input->repeat_in = REPEAT_DELAY;
        input->using_pad = true;
    } else if (event->type == SDL_CONTROLLERBUTTONUP) {
        input->repeating = COMMAND_NONE;
    }
}

static float axis(const input *input, SDL_GameControllerAxis which, float dead_zone) {
    float value = (float)SDL_GameControllerGetAxis(input->pad, which) / SDL_JOYSTICK_AXIS_MAX;
    return copysignf(SDL_clamp((fabsf(value) - dead_zone) / (1 - dead_zone), 0, 1), value);
}

static bool held(const input *input, SDL_GameControllerButton button) {
    return SDL_GameControllerGetButton(input->pad, button);
}

static void read_triggers(input *input) {
    input_frame *frame = &input->frame;
    float spray = axis(input, SDL_CONTROLLER_AXIS_TRIGGERRIGHT, TRIGGER_DEAD_ZONE);
    input->trigger_consumed &= spray > 0;
    frame->trigger = input->trigger_consumed ? 0 : spray;

    float splat = axis(input, SDL_CONTROLLER_AXIS_TRIGGERLEFT, TRIGGER_DEAD_ZONE);
    if (splat < 0.25f) {
        input->splat_trigger_down = false;
    } else if (splat > 0.5f && !input->splat_trigger_down && !frame->command) {
        input->splat_trigger_down = true;
        frame->command = COMMAND_SPLAT;
    }
}

static void repeat_direction(input *input, float seconds) {
    if (!input->repeating || input->frame.command)
        return;
    input->repeat_in -= seconds;
    if (input->repeat_in <= 0) {
        input->frame.command = input->repeating;
        input->repeat_in = REPEAT_PERIOD;
    }
}

// Adds the sticks, the triggers and held buttons to the frame.
static void read_pad(input *input, float seconds) {
    if (!input->pad)
        return;
    input_frame *frame = &input->frame;
    float right = axis(input, SDL_CONTROLLER_AXIS_LEFTX, STICK_DEAD_ZONE);
    float back = axis(input, SDL_CONTROLLER_AXIS_LEFTY, STICK_DEAD_ZONE);
    frame->walk_right += right;
    frame->walk_ahead -= back;
    frame->stick_x = axis(input, SDL_CONTROLLER_AXIS_RIGHTX, STICK_DEAD_ZONE);
    frame->stick_y = axis(input, SDL_CONTROLLER_AXIS_RIGHTY, STICK_DEAD_ZONE);
    frame->jump |= held(input, SDL_CONTROLLER_BUTTON_A);
    frame->crouch |= held(input, SDL_CONTROLLER_BUTTON_B);
    frame->run |= held(input, SDL_CONTROLLER_BUTTON_LEFTSTICK);
    int shoulders = held(input, SDL_CONTROLLER_BUTTON_RIGHTSHOULDER) - held(input, SDL_CONTROLLER_BUTTON_LEFTSHOULDER);
    frame->wheel += (float)shoulders * SHOULDER_NOTCHES * seconds;
    read_triggers(input);
    repeat_direction(input, seconds);
    input->using_pad |= right != 0 || back != 0 || frame->stick_x != 0 || frame->stick_y != 0 || frame->trigger > 0;
}

// Makes room by joining the two neighbours with the fewest reports, so that a slow frame's curve is thinned evenly. The
// segments at which the button changes are kept.
static void thin_moves(input_frame *frame) {
    input_move *moves = frame->moves;
    int joined = 1, fewest = INT_MAX;
    for (int i = 1; i < frame->move_count; i++) {
        bool keeps_press = moves[i - 1].spray == moves[i].spray && (i == 1 || moves[i - 2].spray == moves[i].spray);
        if (keeps_press && moves[i - 1].reports + moves[i].reports < fewest) {
            fewest = moves[i - 1].reports + moves[i].reports;
            joined = i;
        }
    }
    moves[joined].dx += moves[joined - 1].dx;
    moves[joined].dy += moves[joined - 1].dy;
    moves[joined].reports += moves[joined - 1].reports;
    memmove(moves + joined - 1, moves + joined, (size_t)(frame->move_count-- - joined) * sizeof *moves);
}

static void add_move(input *input, float dx, float dy, int reports) {
    input_frame *frame = &input->frame;
    if (frame->move_count == INPUT_MAX_MOVES)
        thin_moves(frame);
    frame->moves[frame->move_count++] =
        (input_move){dx, dy, input->mouse.x, input->mouse.y, input->mouse.spray, reports, 0, input->mouse.pen};
}

static void point_at(input *input, SDL_Window *window, int x, int y) {
    int width = 1, height = 1;
    SDL_GetWindowSize(window, &width, &height);
    input->mouse.x = ((float)x + 0.5f) / (float)width;
    input->mouse.y = ((float)y + 0.5f) / (float)height;
}

static void press_button(input *input, const SDL_MouseButtonEvent *button, bool free_pointer) {
    input_frame *frame = &input->frame;
    bool down = button->state == SDL_PRESSED;
    if (button->button == SDL_BUTTON_LEFT) {
        input->mouse.spray = down;
        frame->clicked |= down;
        add_move(input, 0, 0, 0);
    } else if (button->button == SDL_BUTTON_MIDDLE) {
        input->middle = down;
        if (down && !free_pointer)
            frame->command = COMMAND_EYEDROPPER;
    } else if (button->button > SDL_BUTTON_RIGHT && down) {
        frame->command = COMMAND_CAN_PANEL;
    } else if (button->button == SDL_BUTTON_RIGHT) {
        if (free_pointer ? !down && input->right && input->right_travel < INPUT_CLICK_TRAVEL : down)
            frame->command = COMMAND_SPLAT;
        input->right = down;
        input->right_travel = 0;
    }
}

// A key counts for the frame in which it went down, even if it is up again by the end.
static void read_held_keys(input *input) {
    const bool *keys = input->keys;
    input_frame *frame = &input->frame;
    if (keys[SDL_SCANCODE_D] != keys[SDL_SCANCODE_A])
        frame->walk_right = keys[SDL_SCANCODE_D] ? 1 : -1;
    if (keys[SDL_SCANCODE_W] != keys[SDL_SCANCODE_S])
        frame->walk_ahead = keys[SDL_SCANCODE_W] ? 1 : -1;
    frame->run |= keys[SDL_SCANCODE_LSHIFT] || keys[SDL_SCANCODE_RSHIFT];
    frame->control |= keys[SDL_SCANCODE_LCTRL] || keys[SDL_SCANCODE_RCTRL];
    frame->crouch |= keys[SDL_SCANCODE_C];
    frame->jump |= keys[SDL_SCANCODE_SPACE];
    frame->turn |= keys[SDL_SCANCODE_R];
    frame->drag |= input->middle || input->right;
}

static void press_key(input *input, const SDL_KeyboardEvent *key, Uint32 poll_time) {
    command asked = keys_command(&key->keysym, input->typing);
    bool repeats = (asked >= COMMAND_UNDO && asked <= COMMAND_DOWN) || asked == COMMAND_ERASE;
    repeats |= asked == COMMAND_CLIP_BACK || asked == COMMAND_CLIP_ON;
    // Repeats left over from an earlier frame are dropped, or they would run on after the key is let go.
    if (!key->repeat || (repeats && key->timestamp >= poll_time))
        input->frame.command = asked;
    input->keys[key->keysym.scancode] = true;
    input->using_pad = false;
}

static void let_go(input *input) {
    memset(input->keys, 0, sizeof input->keys);
    input->middle = input->right = false;
    input_consume_press(input);
}

static void take_event(input *input, const SDL_Event *event, SDL_Window *window, bool free_pointer, Uint32 poll_time) {
    input_frame *frame = &input->frame;
    switch (event->type) {
    case SDL_QUIT:
        frame->command = COMMAND_TERMINATE;
        break;
    case SDL_WINDOWEVENT:
        if (event->window.event == SDL_WINDOWEVENT_FOCUS_LOST || event->window.event == SDL_WINDOWEVENT_MINIMIZED)
            let_go(input);
        else if (event->window.event == SDL_WINDOWEVENT_CLOSE)
            frame->command = COMMAND_QUIT;
        break;
    case SDL_KEYDOWN:
        press_key(input, &event->key, poll_time);
        break;
    case SDL_KEYUP:
        input->keys[event->key.keysym.scancode] = false;
        return;
    case SDL_TEXTINPUT:
        SDL_strlcat(frame->text, event->text.text, sizeof frame->text);
        return;
    case SDL_MOUSEMOTION:
        point_at(input, window, event->motion.x, event->motion.y);
        add_move(input, (float)event->motion.xrel, (float)event->motion.yrel, 1);
        input->right_travel += hypotf((float)event->motion.xrel, (float)event->motion.yrel);
        frame->pointed = true;
        input->using_pad = false;
        break;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        point_at(input, window, event->button.x, event->button.y);
        press_button(input, &event->button, free_pointer);
        return;
    case PEN_EVENT:
        input->mouse.pen = pen_from_event(event);
        return;
    case SDL_MOUSEWHEEL:
        frame->wheel += event->wheel.preciseY;
        break;
    case SDL_DROPFILE:
        frame->command = COMMAND_OPEN;
        frame->dropped = path_format("%s", event->drop.file);
        SDL_free(event->drop.file);
        return;
    default:
        take_pad_event(input, event);
        return;
    }
    read_held_keys(input);
}

// Whether the next event would change the meaning of the motion gathered so far.
static bool must_wait(const input_frame *frame, const SDL_Event *next) {
    bool turn_key = next->type == SDL_KEYDOWN && next->key.keysym.scancode == SDL_SCANCODE_R && !next->key.repeat;
    bool drag_button = next->type == SDL_MOUSEBUTTONDOWN && next->button.button != SDL_BUTTON_LEFT;
    return frame->pointed && (turn_key || drag_button);
}

// SDL stamps events when it collects them, but a mouse reports at a steady rate. So each report gets an equal part of
// the frame, those that still wait included, and a line is as heavy at its start as further on.
static void share_time(input *input, float seconds) {
    input_frame *frame = &input->frame;
    int reports = 0, waiting = SDL_max(0, SDL_PeepEvents(NULL, 0, SDL_PEEKEVENT, SDL_MOUSEMOTION, SDL_MOUSEMOTION));
    for (int i = 0; i < frame->move_count; i++)
        reports += frame->moves[i].reports;
    float total = seconds + input->pending_seconds, each = total / (float)SDL_max(1, reports + waiting);
    for (int i = 0; i < frame->move_count; i++)
        frame->moves[i].seconds = each * (float)frame->moves[i].reports;
    if (!reports && !waiting)
        frame->moves[0].seconds = total;
    frame->span = fmaxf(seconds, input->pending_span);
    input->pending_span = waiting ? frame->span : 0;
    input->pending_seconds = fminf(each * (float)waiting, MAX_PENDING);
}

void input_poll(input *input, SDL_Window *window, bool free_pointer, float seconds) {
    input_frame *frame = &input->frame;
    int height = 1;
    SDL_GetWindowSize(window, NULL, &height);
    *frame = (input_frame){.counts_down = (float)SDL_max(height, 1)};
    Uint32 poll_time = SDL_GetTicks();
    SDL_PumpEvents();
    SDL_Event event;
    while (!frame->command && !frame->clicked &&
           SDL_PeepEvents(&event, 1, SDL_PEEKEVENT, SDL_FIRSTEVENT, SDL_LASTEVENT) > 0 && !must_wait(frame, &event)) {
        SDL_PeepEvents(&event, 1, SDL_GETEVENT, SDL_FIRSTEVENT, SDL_LASTEVENT);
        frame->had_events = true;
        take_event(input, &event, window, free_pointer, poll_time);
    }
    read_held_keys(input);
    read_pad(input, seconds);
    if (!frame->move_count)
        add_move(input, 0, 0, 0);
    share_time(input, seconds);
}

bool input_is_idle(const input_frame *frame) {
    bool pressing = frame->clicked || frame->moves[0].spray || frame->trigger > 0;
    bool moving = frame->walk_right != 0 || frame->walk_ahead != 0 || frame->jump;
    bool aiming = frame->pointed || frame->stick_x != 0 || frame->stick_y != 0 || frame->wheel != 0;
    return !pressing && !moving && !aiming && (!frame->command || frame->command == COMMAND_SCREENSHOT);
}

void input_consume_press(input *input) {
    input->mouse.spray = false;
    input->trigger_consumed = true;
    input->frame.trigger = 0;
    for (int i = 0; i < input->frame.move_count; i++)
        input->frame.moves[i].spray = false;
}
