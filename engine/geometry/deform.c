#include "geometry/deform.h"

#include <stdlib.h>

void deform_free(deform *deform) {
    if (!deform)
        return;
    free(deform->bind_positions);
    free(deform->bind_normals);
    free(deform->joints);
    free(deform->weights);
    free(deform->morph_positions);
    free(deform->morph_normals);
    free(deform);
}
