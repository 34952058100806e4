// Joins the blocking triangles in a cone into sheets: connected pieces of surface that never fold over as the nozzle
// sees them. A sheet's border is made of its open edges and its silhouette. A line from the nozzle can get past a sheet
// only beyond that border, so a curved surface can occlude as a whole where none of its triangles could.
//
// Edges are matched by where their ends are now, so it holds for any pose. No GL.
#pragma once

#include "base/hash_table.h"
#include "paint/cone_cull.h"

#define SHEETS_END UINT32_MAX

typedef struct sheet_triangle {
    vec3s points[3];       // in cone space
    uint32_t first, count; // the corners that clipping left
    vec2s slope;           // of its nearness
    float least_w;
    uint32_t parent; // in a union-find forest, whose roots are the sheets' first triangles
    uint32_t next;   // in its sheet, or SHEETS_END
    uint8_t border_edges;
    bool front;
} sheet_triangle;

// It keeps its memory from one cone to the next. A zeroed one is empty.
typedef struct sheets {
    ARRAY(sheet_triangle) triangles;
    ARRAY(polygon_corner) corners;
    hash_table edges;
} sheets;

// False when out of memory.
bool sheets_find(sheets *sheets, const cone_cull *cull);
void sheets_free(sheets *sheets);
