#include "play/swing.h"

// Seconds.
#define SPEED_LAG 0.012f
#define PACE_LAG 0.35f
#define LIFT_LAG 0.016f
#define RETURN_LAG 0.06f
#define ENTRY_LAG 0.04f
#define LONGEST_TAIL 0.1f

// Heights of the view a second. A flick is speed beyond the pace, so a fill that is fast all the time stays even.
#define MOVING 0.15f
#define SWINGING 1.0f
#define LEAST_FLICK 0.6f
#define FULL_FLICK 2.6f

#define SHARP_TURN 0.5f // a cosine
#define WIDEST 4.2f
#define THINNEST 0.25f

static float ease(float value, float goal, float seconds, float lag) {
    return glm_lerp(goal, value, expf(-seconds / lag));
}

float swing_step(swing *swing, float press, vec3s moved, float seconds, float style) {
    bool turned = glms_vec3_dot(glms_vec3_normalize(moved), glms_vec3_normalize(swing->heading)) < SHARP_TURN &&
                  glms_vec3_norm(moved) > 0;
    swing->heading = glms_vec3_add(glms_vec3_scale(swing->heading, expf(-seconds / SPEED_LAG)), moved);
    if (seconds > 0) {
        swing->speed = ease(swing->speed, glms_vec3_norm(moved) / seconds, seconds, SPEED_LAG);
        swing->pace = ease(swing->pace, swing->speed, seconds, PACE_LAG);
    }
    float swinging = style * glm_smoothstep(MOVING, SWINGING, swing->speed);
    swing->cut = swing->tail > 0 && (turned || swinging == 0 || press > 0);
    swing->entry = ease(swing->entry, 0, seconds, ENTRY_LAG);
    if (press > 0 && swing->press == 0) {
        // The way to a line's start is no part of it.
        *swing = (struct swing){.cut = swing->cut,
                                .speed = swing->speed,
                                .pace = swing->speed,
                                .entry = swinging,
                                .press = press,
                                .last_press = press};
        return press;
    }
    if (press == 0 && swing->press > 0) {
        swing->tail = swinging > 0 ? 1 : 0;
        swing->tail_seconds = LONGEST_TAIL * swinging;
    } else if (swing->tail > 0) {
        swing->tail = swing->cut ? 0 : fmaxf(0, swing->tail - seconds / swing->tail_seconds);
    }
    float goal = style * glm_smoothstep(LEAST_FLICK, FULL_FLICK, swing->speed - 0.7f * swing->pace);
    goal = press > 0 ? goal : swing->tail > 0 ? fmaxf(goal, swing->tail_seconds / LONGEST_TAIL) : 0;
    swing->lift = ease(swing->lift, goal, seconds, goal > swing->lift ? LIFT_LAG : RETURN_LAG);
    swing->press = press;
    swing->last_press = press > 0 ? press : swing->last_press;
    return press > 0 || swing->tail > 0 ? swing->last_press : 0;
}

float swing_width(const swing *swing, bool pen) {
    return glm_lerp(1, THINNEST, swing->entry) * glm_lerp(1, pen ? THINNEST : WIDEST, swing->lift);
}

float swing_flow(const swing *swing, bool pen) {
    float tail = swing->press > 0 || swing->tail_seconds == 0 || pen ? 1 : fmaxf(swing->tail, 0.02f);
    // Without more paint, a line that is so much wider and faster would vanish at once.
    return tail * glm_lerp(1, THINNEST, swing->entry) * (pen ? 1 : 1 + 1.9f * swing->lift);
}
