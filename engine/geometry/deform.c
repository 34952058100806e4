#include "geometry/deform.h"

#include "base/memory.h"

void deform_free(deform *deform) {
    if (!deform)
        return;
    memory_free(deform->bind_positions);
    memory_free(deform->bind_normals);
    memory_free(deform->joints);
    memory_free(deform->weights);
    memory_free(deform->morph_positions);
    memory_free(deform->morph_normals);
    memory_free(deform->rest);
    memory_free(deform->layout_positions);
    memory_free(deform->layout_normals);
    memory_free(deform);
}
