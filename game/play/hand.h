// The can in the player's hand: how it is set, and where its nozzle goes for a line of sight.
//
// The nozzle is placed on the line from the hand to the point in sight, at a set distance from that point. So a painted
// line has the same width wherever the player stands.
#pragma once

#include "base/gate.h"
#include "play/camera.h"
#include "play/swing.h"

#define HAND_MIN_GAP 0.08f
#define HAND_MAX_GAP 0.6f
#define HAND_MIN_PRESSURE 0.1f
#define HAND_MIN_SPLAT 0.1f
#define HAND_MAX_SPLAT 1.5f
#define HAND_CAPS (SB_CAP_MOP + 1)
#define HAND_FINISHES 5

extern const char *const hand_cap_names[HAND_CAPS];
extern const char *const hand_finish_names[HAND_FINISHES];

typedef struct hand {
    sb_grip grip;       // as last given to the can; its colour, cap, finish and drips are the player's choices
    float gap;          // metres from the nozzle to the surface, at life size
    float pressure;     // of a full press
    float fan_angle;    // degrees
    float smoothing;    // 0 to 1: how far the aim trails behind the pointer
    float style;        // 0 to 1: how much a line flares and tapers, and how much nap the roller has
    float splat_size;   // metres across, at the usual gap
    bool straight;      // every line is a straight one
    bool random_splats; // each splat takes a colour of its own
    bool perpendicular; // the can is held perpendicular to the surface, as it must be to follow a wrapped stencil
    vec2s tilt;         // degrees by which a pen slants the can: its top leans right, and down the screen
    bool erasing;       // a pen's eraser end buffs, whatever the finish
    vec3s target;       // the last point in sight
    float depth;        // its distance from the eye
    float lag;          // how far the nozzle trails behind after the surface fell away
    double pressed_at;
    swing swing;
    bool swings;        // the swing shapes the line; it does not while a straight one is ruled
    vec3s smoothed;     // the direction of the aim, after smoothing
    bool dragging_line; // a straight line is being dragged out, from `anchor`
    vec3s anchor;
} hand;

hand hand_make(void);

// Follows the aim to `line`, and returns how far down the cap is when the player holds it `press` of the way down.
// `span` is the length of the frame that the movement comes from. A very slow one gives an even line.
float hand_swing(hand *hand, const camera *camera, vec3s line, float press, float seconds, float span);
// Aims along `sight` with the cap `press` of the way down. A press too short to leave a mark is drawn
// out, which moves the gate's clock on.
void hand_spray(hand *hand, gate *gate, const camera *camera, const sight *sight, float press);
// Makes the nozzle jump by `shift`, with no paint on the way.
void hand_shift(hand *hand, gate *gate, vec3s shift);
// Lets go of the cap, cancels a straight line and stops all drips.
void hand_dry(hand *hand, gate *gate);
// About how wide a splat is at the present gap, in metres at life size.
float hand_splat_width(const hand *hand);
// The splat that would be thrown along `sight`.
sb_event hand_splat(const hand *hand, const sight *sight, uint32_t seed);
