// The pen on X11, from the valuators of XInput 2's raw events, which SDL asks for already.
#include "input/pen.h"

#include <SDL.h>
#include <SDL_syswm.h>
#include <X11/extensions/XInput2.h>

#define FULL_TILT 64.0f // degrees at the ends of the axis, in the wacom and libinput drivers

static void read_axes(pen *pen, Display *display, const XIDeviceInfo *device) {
    static const char *const labels[] = {"Abs Pressure", "Abs Tilt X", "Abs Tilt Y"};
    pen_axis *const axes[] = {&pen->pressure, &pen->tilt_x, &pen->tilt_y};
    bool absolute = false, touch = false;
    for (int i = 0; i < device->num_classes; i++) {
        touch |= device->classes[i]->type == XITouchClass;
        if (device->classes[i]->type != XIValuatorClass)
            continue;
        XIValuatorClassInfo valuator;
        memcpy(&valuator, device->classes[i], sizeof valuator);
        absolute |= valuator.number == 0 && valuator.mode == XIModeAbsolute;
        for (int axis = 0; axis < 3; axis++)
            if (valuator.max > valuator.min && valuator.label == XInternAtom(display, labels[axis], False))
                *axes[axis] = (pen_axis){valuator.number, valuator.min, valuator.max};
    }
    // Touchpads and touch screens may report a pressure too.
    pen->reading.present = absolute && !touch && pen->pressure.number >= 0;
    // Every driver makes the eraser a device of its own, and says so in its name.
    for (const char *rest = device->name; *rest; rest++)
        pen->reading.eraser |= pen->reading.present && !SDL_strncasecmp(rest, "eraser", strlen("eraser"));
}

// It asks for all devices, because asking for one that has just been unplugged is a fatal error.
static void take_device(pen *pen, Display *display, int id) {
    *pen = (struct pen){.device = id, .pressure.number = -1, .tilt_x.number = -1, .tilt_y.number = -1};
    int count = 0;
    XIDeviceInfo *devices = XIQueryDevice(display, XIAllDevices, &count);
    for (int i = 0; i < count; i++)
        if (devices[i].deviceid == id)
            read_axes(pen, display, &devices[i]);
    XIFreeDeviceInfo(devices);
}

static float share_of(const pen_axis *axis, double value) {
    return (float)SDL_clamp((value - axis->low) / (axis->high - axis->low), 0, 1);
}

// An event holds only the valuators that have changed.
static void read_valuators(pen *pen, const XIValuatorState *valuators) {
    const double *value = valuators->values;
    for (int number = 0; number < 8 * valuators->mask_len; number++) {
        if (!XIMaskIsSet(valuators->mask, number))
            continue;
        if (number == pen->pressure.number)
            pen->reading.pressure = share_of(&pen->pressure, *value);
        else if (number == pen->tilt_x.number)
            pen->reading.tilt_x = (2 * share_of(&pen->tilt_x, *value) - 1) * FULL_TILT;
        else if (number == pen->tilt_y.number)
            pen->reading.tilt_y = (2 * share_of(&pen->tilt_y, *value) - 1) * FULL_TILT;
        value++;
    }
}

bool pen_read_message(pen *pen, const SDL_SysWMmsg *message) {
    const XGenericEventCookie *cookie = &message->msg.x11.event.xcookie;
    if (message->subsystem != SDL_SYSWM_X11 || cookie->type != GenericEvent || !cookie->data)
        return false;
    // XInput is the only extension whose generic events SDL selects.
    if (cookie->evtype != XI_RawMotion && cookie->evtype != XI_RawButtonPress && cookie->evtype != XI_RawButtonRelease)
        return false;
    const XIRawEvent *raw = cookie->data;
    bool changed = raw->sourceid != pen->device;
    if (changed)
        take_device(pen, cookie->display, raw->sourceid);
    if (pen->reading.present)
        read_valuators(pen, &raw->valuators);
    // Raw events come from all over the screen, and must not keep the game awake.
    return changed || (pen->reading.present && SDL_GetMouseFocus());
}
