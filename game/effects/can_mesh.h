// The mesh that holds every part of what is in the player's hand, while it is being built.
#pragma once

#include <cglm/struct.h>
#include <glad/gl.h>

enum { CAN_MESH_VERTICES = 16384 };

// As in can.vert and can.frag.
typedef enum can_material {
    CAN_STEEL,
    CAN_LABEL,
    CAN_COLLAR,
    CAN_PLASTIC,
    CAN_GLOVE,
    CAN_CLOTH,
    CAN_FLEECE,
} can_material;

typedef struct can_vertex {
    vec3s position, normal;
    float around; // turns about Y; on the glove, how far it moves with the cap
    float light;  // the share that reaches it: creases are dark
    float material;
} can_vertex;

typedef struct can_mesh {
    can_vertex vertices[CAN_MESH_VERTICES];
    GLushort indices[6 * CAN_MESH_VERTICES];
    int vertex_count, index_count;
} can_mesh;
