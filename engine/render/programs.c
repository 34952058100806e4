#include "render/programs.h"

#include "base/error.h"
#include "base/memory.h"
#include "gpu/program.h"
#include "shaders/render/antialias.frag.h"
#include "shaders/render/contact_shadow.frag.h"
#include "shaders/render/contact_shadow.vert.h"
#include "shaders/render/copy.frag.h"
#include "shaders/render/defocus_gather.frag.h"
#include "shaders/render/defocus_mix.frag.h"
#include "shaders/render/defocus_shrink.frag.h"
#include "shaders/render/depth.frag.h"
#include "shaders/render/fullscreen.vert.h"
#include "shaders/render/lamp_grid.comp.h"
#include "shaders/render/lamp_halo.frag.h"
#include "shaders/render/lamp_halo.vert.h"
#include "shaders/render/ray_bins.comp.h"
#include "shaders/render/sky.frag.h"
#include "shaders/render/ssao.frag.h"
#include "shaders/render/ssao_blur.frag.h"
#include "shaders/render/studio.frag.h"
#include "shaders/render/surface.frag.h"
#include "shaders/render/surface.vert.h"

#include <stdio.h>

#define FULLSCREEN(title, source)                                                                                      \
    { .name = (title), .vertex = shader_render_fullscreen_vert, .fragment = (source) }

static const program_def sources[] = {
    [PROGRAM_SURFACE] = {"surface", .vertex = shader_render_surface_vert, .fragment = shader_render_surface_frag},
    [PROGRAM_DEPTH] = {"depth", .vertex = shader_render_surface_vert, .fragment = shader_render_depth_frag},
    [PROGRAM_SKY] = FULLSCREEN("sky", shader_render_sky_frag),
    [PROGRAM_STUDIO] = FULLSCREEN("studio", shader_render_studio_frag),
    [PROGRAM_SSAO] = FULLSCREEN("SSAO", shader_render_ssao_frag),
    [PROGRAM_SSAO_BLUR] = FULLSCREEN("SSAO blur", shader_render_ssao_blur_frag),
    [PROGRAM_CONTACT_SHADOW] = {"contact shadow", .vertex = shader_render_contact_shadow_vert,
                                .fragment = shader_render_contact_shadow_frag},
    [PROGRAM_RAY_BINS] = {"binning", .compute = shader_render_ray_bins_comp},
    [PROGRAM_ANTIALIAS] = FULLSCREEN("anti-aliasing", shader_render_antialias_frag),
    [PROGRAM_LAMP_GRID] = {"lamp grid", .compute = shader_render_lamp_grid_comp},
    [PROGRAM_LAMP_HALO] = {"lamp halo", .vertex = shader_render_lamp_halo_vert,
                           .fragment = shader_render_lamp_halo_frag},
    [PROGRAM_COPY] = FULLSCREEN("copy", shader_render_copy_frag),
    [PROGRAM_DEFOCUS_SHRINK] = FULLSCREEN("defocus shrink", shader_render_defocus_shrink_frag),
    [PROGRAM_DEFOCUS_GATHER] = FULLSCREEN("defocus gather", shader_render_defocus_gather_frag),
    [PROGRAM_DEFOCUS_MIX] = FULLSCREEN("defocus mix", shader_render_defocus_mix_frag),
};

// In the order of `variant`'s bits.
static const char *const switches[] = {"FAST",   "UNLIT",       "PAINT",         "FINISH",  "WET",   "LIVE",
                                       "BINNED", "MASK",        "EMISSION",      "REFLECT", "SSAO",  "PAINT_ONLY",
                                       "GLASS",  "PAINT_DEPTH", "OCCLUSION_MAP", "MAP_UVS", "LAMPS", "TORCH",
                                       "DUSK",   "BLEND",       "SHADOW_CATCHER"};

static GLuint find_or_build(programs *programs, const gpu *gl, program_kind kind, unsigned variant) {
    for (size_t i = 0; i < programs->built.count; i++)
        if (programs->built.items[i].kind == kind && programs->built.items[i].variant == variant)
            return programs->built.items[i].name;
    if (programs->failure.code != SB_OK)
        return 0;
    if (!array_reserve(&programs->built, 1)) {
        (void)error_memory(&programs->failure);
        return 0;
    }
    char defines[COUNT_OF(switches) * 24] = "";
    for (size_t bit = 0, length = 0; bit < COUNT_OF(switches); bit++)
        if (variant >> bit & 1)
            length += (size_t)snprintf(defines + length, sizeof defines - length, "#define %s\n", switches[bit]);
    program_def def = sources[kind];
    def.defines = defines;
    GLuint name = 0;
    if (program_build(gl, &def, &name, &programs->failure) == SB_OK)
        programs->built.items[programs->built.count++] = (built_program){kind, variant, name};
    return name;
}

bool programs_use(programs *programs, const gpu *gl, program_kind kind, unsigned variant) {
    GLuint name = find_or_build(programs, gl, kind, variant);
    if (name != programs->in_use)
        gl->UseProgram(name);
    programs->in_use = name;
    return name != 0;
}

void programs_free(programs *programs, const gpu *gl) {
    for (size_t i = 0; i < programs->built.count; i++)
        gl->DeleteProgram(programs->built.items[i].name);
    memory_free(programs->built.items);
}
