// The shapes of what is in the player's hand, built at start-up: a 400 ml spray can with its printed label, the glove,
// and the round parts that the other tools are put together from. Metres, standing on the origin.
#pragma once

#include "effects/glove.h"

#include <spraybake/base.h>

#define CAN_MODEL_VALVE_HEIGHT 0.192f

// A run of the index buffer.
typedef struct can_model_part {
    GLsizei first, count;
} can_model_part;

typedef struct can_model {
    GLuint vertices, buffers[2];
    GLuint label; // one channel: the lettering
    can_model_part body;
    can_model_part cap, rod, fleece; // of radius and height 1
    can_model_part gloves[GLOVE_POSES];
    can_model_part limb, ball; // of cloth, for figures: a tube of radius and height 1, and a ball round the origin
    can_model_part sleeve;     // of the arm, from its cuff up
} can_model;

// Destroy it even after a failure.
sb_result can_model_create(can_model *model, const GladGLContext *gl, sb_error *error);
void can_model_destroy(can_model *model, const GladGLContext *gl);
