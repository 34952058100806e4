#include "events/settings_check.h"

#include "base/error.h"

#include <math.h>

sb_result settings_check(const sb_world_def *def, sb_error *error) {
    if (!(def->density > 0 && isfinite(def->density)))
        return error_set(error, SB_ERROR_ARGUMENT, "the density must be a number above 0, not %g", def->density);
    if (def->texture_size < 0 || def->uv_policy > SB_UV_GENERATE)
        return error_set(error, SB_ERROR_ARGUMENT, "the texture size or the UV policy is out of range");
    if (def->texture_size > SB_MAX_PAGED_SIZE)
        return error_set(error, SB_ERROR_LIMIT, "a texture size of %d; the limit is %d", def->texture_size,
                         SB_MAX_PAGED_SIZE);
    if (def->unit != 0 && !(def->unit >= (float)SB_MIN_UNIT && def->unit <= (float)SB_MAX_UNIT))
        return error_set(error, SB_ERROR_ARGUMENT, "the unit must be 0, or from %g to %g metres, not %g", SB_MIN_UNIT,
                         SB_MAX_UNIT, def->unit);
    if (def->up_axis > SB_UP_Z)
        return error_set(error, SB_ERROR_ARGUMENT, "the up axis is out of range");
    return SB_OK;
}
