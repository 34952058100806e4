// The file that a scene was loaded from, and the way back from each object's triangles to that file's primitives.
#pragma once

#include "geometry/vector.h"
#include "scene/document.h"
#include "scene/model_node.h"

// The triangles of an engine mesh that come from one primitive. They are all those of accessor_read_triangles, in that
// order, whether they have an area or not. Welding merges vertices but never touches triangles, so a corner's vertex
// in the file is found through its triangle.
typedef struct source_run {
    uint32_t primitive;    // in the document's mesh; a primitive with no triangles has no run
    uint32_t first, count; // in the engine mesh; `surface.source_triangles` leads there from a surface
    bool reversed;         // a mirror was applied to the vertices: corner i here is corner 2 - i in the file
} source_run;

typedef struct source {
    document document;
    bool converted; // the file was not glTF
    mat4s root;     // from the document's space to the world: the unit and up axis that were asked for on a glTF file
    ARRAY(source_run) runs;
} source;
