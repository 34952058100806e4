// Cutting polygons into triangles by ear clipping. A concave polygon keeps its outline, whichever corner it starts
// from. assimp's own step does not, and differs from one version to the next.
#pragma once

#include "import/model_file.h"

enum { TRIANGULATE_MAX_CORNERS = 32767 };

// The state for one list of faces. Start it with its first two members, and finish it when done.
typedef struct triangulator {
    const vec3s *positions;
    bool has_polygons;   // some face of the list has more than three corners
    uint32_t crossed;    // how many polygons had an outline that crosses itself
    uint32_t last_start; // the first vertex of the last triangle, plus 1
    ARRAY(struct ear_corner) corners;
    ARRAY(uint32_t) reflex; // the corners that may lie inside an ear
} triangulator;

// Writes `count` - 2 triangles for a face of at least three vertices.
sb_result triangulate_face(triangulator *state, const uint32_t *vertices, uint32_t count, uint32_t (*triangles)[3],
                           sb_error *error);
// Warns of the polygons that crossed themselves.
void triangulate_finish(triangulator *state, model_file *file, const char *object);
