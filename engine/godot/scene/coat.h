// Showing one mesh instance's paint.
//
// A coat is an internal child that draws the paint alone over the same triangles, so the instance's own mesh and
// materials stay as they are. A material that includes spraybake.gdshaderinc draws its paint itself, and the renderer
// is then given the mesh with paint UVs in place of the instance's own.
#pragma once

#include "godot/scene/form.h"
#include "godot/scene/screen.h"

// A zeroed one shows nothing.
typedef struct coat {
    variant mesh; // with paint UVs
    int32_t canvas[4];
    uint32_t morph_count;
    uint64_t child;
    bool replaced_mesh;
} coat;

// The metadata that marks a coat's node.
#define COAT_MARK "_spraybake_coat"

// Changes whenever coat_dress would do something else, but for changes inside a material other than its culling.
uint64_t coat_hash_look(const coat *coat, variant node);
// Whether any of the instance's materials shows both sides.
bool coat_is_double_sided(variant node);

void coat_put_on(coat *coat, variant node, form *form, const canvas_news *canvas, screen *screen);
// Makes it suit the instance's materials and settings as they are now.
void coat_dress(coat *coat, variant node, screen *screen);
void coat_follow_blend_shapes(const coat *coat, variant node);
// The node is null if it has been freed.
void coat_take_off(coat *coat, variant node);
