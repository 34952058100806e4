#include "godot/scene/rig.h"

#include "base/memory.h"

rig *rig_create(variant skin_reference, variant skeleton) {
    variant skin = gd_ask(skin_reference, "get_skin");
    uint32_t count = (uint32_t)gd_to_int(gd_ask(skin, "get_bind_count"));
    int64_t bone_count = gd_to_int(gd_ask(skeleton, "get_bone_count"));
    rig *made = gd_alloc(1, sizeof *made);
    *made = (rig){.skin_reference = gd_id(skin_reference),
                  .skeleton = gd_id(skeleton),
                  .count = bone_count > 0 ? count : 0,
                  .bones = gd_alloc(count, sizeof(int)),
                  .binds = gd_alloc(count, sizeof(mat4s)),
                  .joints = gd_alloc(count, sizeof(mat4s))};
    float volume = 0;
    for (uint32_t i = 0; i < made->count; i++) {
        variant name = gd_call(skin, "get_bind_name", gd_int(i));
        int64_t bone = gd_to_int(*gd_text(name) ? gd_call(skeleton, "find_bone", name)
                                                : gd_call(skin, "get_bind_bone", gd_int(i)));
        made->bones[i] = bone >= 0 && bone < bone_count ? (int)bone : 0;
        made->binds[i] = gd_to_matrix(gd_call(skin, "get_bind_pose", gd_int(i)));
        mat4s rest = gd_to_matrix(gd_call(skeleton, "get_bone_global_rest", gd_int(made->bones[i])));
        volume += fabsf(glms_mat4_det(glms_mat4_mul(rest, made->binds[i]))) / (float)count;
    }
    made->scale = isnormal(volume) ? exp2f(roundf(log2f(volume) / 3)) : 1;
    rig_read(made);
    return made;
}

void rig_destroy(rig *rig) {
    memory_free(rig->bones);
    memory_free(rig->binds);
    memory_free(rig->joints);
    memory_free(rig);
}

void rig_read(rig *rig) {
    variant skeleton = gd_object(rig->skeleton);
    for (uint32_t i = 0; i < rig->count; i++)
        rig->joints[i] = glms_mat4_mul(gd_to_matrix(gd_call(skeleton, "get_bone_global_pose", gd_int(rig->bones[i]))),
                                       rig->binds[i]);
}
