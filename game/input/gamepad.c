#include "input/gamepad.h"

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

void gamepad_close_all(input *input) {
    while (input->pad)
        unplug(input, input->pad);
}

static void take_over(input *input, SDL_JoystickID id) {
    SDL_GameController *used = SDL_GameControllerFromInstanceID(id);
    input->pad = used ? used : input->pad;
}

void gamepad_take_event(input *input, const SDL_Event *event) {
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

void gamepad_read(input *input, float seconds) {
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
