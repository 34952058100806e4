// The shape and the printed label of a 400 ml spray can, built at start-up. Metres, standing on the origin.
#pragma once

#include <glad/gl.h>

#define CAN_MODEL_VALVE_HEIGHT 0.192f

// A run of the index buffer.
typedef struct can_model_part {
    GLsizei first, count;
} can_model_part;

typedef struct can_model {
    GLuint vertices, buffers[2];
    GLuint label; // one channel: the lettering
    can_model_part body;
    can_model_part cap; // of radius and height 1
} can_model;

void can_model_create(can_model *model, const GladGLContext *gl);
void can_model_destroy(can_model *model, const GladGLContext *gl);
