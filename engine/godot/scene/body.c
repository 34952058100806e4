// Keeping the worker's object like its MeshInstance3D.
//
// The core places an object by a pose and a fixed scale. A node whose scale changes, or that is sheared, becomes an
// object with a joint, which makes up the difference. It is unwrapped again only when it has doubled or halved in size.
#include "godot/scene/stage.h"

#include "base/hash.h"
#include "base/memory.h"
#include "godot/binding/classes.h"

#define LEAST_SCALE 1e-6f
#define RIGID_TOLERANCE 1e-4f
#define MOST_STRETCH 2.0f

typedef struct placement {
    sb_pose pose;
    sb_vec3 scale;
    bool flattened; // it has no volume, or is not finite
} placement;

// Turning a node changes the last bits of its scale, and equal scales must compare equal.
static float round_scale(float scale) {
    int exponent;
    float fraction = frexpf(scale, &exponent);
    return ldexpf(roundf(fraction * 65536) / 65536, exponent);
}

static placement take_apart(mat4s transform) {
    mat3s basis = glms_mat4_pick3(transform), turn;
    float volume = glms_mat3_det(basis);
    vec3s scale =
        v3(copysignf(glms_vec3_norm(basis.col[0]), volume), glms_vec3_norm(basis.col[1]), glms_vec3_norm(basis.col[2]));
    if (!isnormal(volume) || !v3_finite(glms_vec3(transform.col[3])) ||
        glms_vec3_min(glms_vec3_abs(scale)) < LEAST_SCALE)
        return (placement){{.rotation.w = 1}, {1, 1, 1}, true};
    turn.col[0] = glms_vec3_divs(basis.col[0], scale.x);
    turn.col[2] = v3_unit(glms_vec3_cross(turn.col[0], basis.col[1]));
    turn.col[1] = glms_vec3_cross(turn.col[2], turn.col[0]);
    versors rotation = glms_mat3_quat(turn);
    return (placement){{v3_out(glms_vec3(transform.col[3])), {rotation.x, rotation.y, rotation.z, rotation.w}},
                       {round_scale(scale.x), round_scale(scale.y), round_scale(scale.z)},
                       false};
}

// What must be done to the mesh before the scale and the pose, for the whole to be the transform.
static mat4s find_remainder(mat4s transform, sb_pose placed, sb_vec3 scale) {
    pose pose = pose_in(placed);
    mat4s remainder = glms_mat4_identity();
    for (int i = 0; i < 3; i++)
        remainder.col[i] =
            glms_vec4(glms_vec3_div(pose_local_direction(&pose, glms_vec3(transform.col[i])), v3_in(scale)), 0);
    return remainder;
}

static bool is_identity(mat4s matrix) {
    for (int i = 0; i < 9; i++)
        if (fabsf(matrix.raw[i / 3][i % 3] - (i / 3 == i % 3 ? 1.0f : 0.0f)) > RIGID_TOLERANCE)
            return false;
    return true;
}

static bool is_stretched(sb_vec3 scale, sb_vec3 from) {
    vec3s stretch = glms_vec3_abs(glms_vec3_div(v3_in(scale), v3_in(from)));
    return glms_vec3_max(stretch) > MOST_STRETCH || glms_vec3_max(stretch) < 1 / MOST_STRETCH;
}

static bool same_key(const form_key *a, const form_key *b) {
    return a->mesh == b->mesh && glms_vec3_eqv(v3_in(a->scale), v3_in(b->scale)) && a->density == b->density &&
           a->joint_count == b->joint_count && a->double_sided == b->double_sided;
}

static form *take_form(stage *stage, form_key key) {
    size_t at = 0;
    while (at < stage->forms.count &&
           (stage->forms.items[at]->outdated || !same_key(&stage->forms.items[at]->key, &key)))
        at++;
    if (at == stage->forms.count) {
        gd_need(array_push(&stage->forms, form_create(key, gd_object(key.mesh))));
        gd_connect(gd_object(key.mesh), "changed", gd_object(stage->root), "_touch", key.mesh);
    }
    stage->forms.items[at]->users++;
    return stage->forms.items[at];
}

static void drop_form(stage *stage, form *form) {
    if (!form || --form->users > 0)
        return;
    size_t at = 0;
    while (stage->forms.items[at] != form)
        at++;
    stage->forms.items[at] = stage->forms.items[--stage->forms.count];
    if (form->painted)
        gd_need(array_push(&stage->cleaning_up, (task){task_remove_mesh, .mesh = form->painted}));
    form_destroy(form);
}

static void drop_rig(stage *stage, rig *rig) {
    if (!rig || --rig->users > 0)
        return;
    size_t at = 0;
    while (stage->rigs.items[at] != rig)
        at++;
    stage->rigs.items[at] = stage->rigs.items[--stage->rigs.count];
    rig_destroy(rig);
}

static rig *take_rig(stage *stage, variant node) {
    variant reference = gd_ask(node, "get_skin_reference");
    variant skeleton = gd_id(reference) ? gd_call(node, "get_node_or_null", gd_get(node, "skeleton")) : GD_NIL;
    if (!gd_is(skeleton, "Skeleton3D"))
        return NULL;
    size_t at = 0;
    while (at < stage->rigs.count && stage->rigs.items[at]->skin_reference != gd_id(reference))
        at++;
    if (at == stage->rigs.count) {
        gd_need(array_push(&stage->rigs, rig_create(reference, skeleton)));
        gd_connect(skeleton, "skeleton_updated", gd_object(stage->root), "_skeleton_updated", gd_id(skeleton));
    }
    stage->rigs.items[at]->users++;
    return stage->rigs.items[at];
}

static void drop_object(stage *stage, body *body) {
    if (body->object)
        gd_need(array_push(&stage->cleaning_up, (task){task_remove, .object = body->object}));
    body->object = NULL;
}

// A coat on the same triangles stays until the worker has the new one ready.
static void change_form(stage *stage, body *body, variant node, form_key key, sb_pose pose) {
    form *old = body->form;
    if (old && (old->outdated || old->key.mesh != key.mesh))
        coat_take_off(&body->coat, node);
    body->placing = ++stage->placings;
    body->form = key.mesh ? take_form(stage, key) : NULL;
    if (!body->form || !body->form->painted) {
        drop_object(stage, body);
    } else {
        if (!body->object) {
            body->object = gd_alloc(1, sizeof *body->object);
            *body->object = (worker_object){.node = body->id, .name = memory_strdup(class_describe(node))};
            gd_need(body->object->name);
        }
        gd_need(array_push(&stage->setting_up, (task){task_place, .event.pose = pose, .object = body->object,
                                                      .mesh = body->form->painted, .asker = body->placing}));
    }
    drop_form(stage, old);
    body->posed = false;
    body->blocks = body->takes_paint = true;
    body->bend = 0;
}

void body_review(stage *stage, body *body, variant node, float density) {
    variant mesh = gd_get(node, "mesh");
    rig *old_rig = body->rig;
    body->rig = take_rig(stage, node);
    drop_rig(stage, old_rig);
    uint64_t look = coat_hash_look(&body->coat, node);
    const form *form = body->form;
    bool same_mesh = form && form->key.mesh == gd_id(mesh) && !form->outdated;
    form_key key = same_mesh ? form->key : (form_key){.mesh = gd_is(mesh, "ImmediateMesh") ? 0 : gd_id(mesh)};
    key.density = density * (body->rig ? body->rig->scale : 1);
    if (body->rig || key.joint_count > 1)
        key.joint_count = body->rig ? body->rig->count + 1 : 1;
    if (!same_mesh || look != body->look)
        key.double_sided = key.double_sided || coat_is_double_sided(node);
    if (same_mesh ? !same_key(&key, &form->key) : form || key.mesh) {
        placement placed = take_apart(gd_to_matrix(gd_ask(node, "get_global_transform")));
        key.scale = form ? form->key.scale : placed.scale;
        change_form(stage, body, node, key, placed.pose);
    }
    if (look != body->look)
        coat_dress(&body->coat, node, &stage->screen);
    body->look = look;
}

static void send_event(stage *stage, const body *body, sb_event event) {
    gd_need(array_push(&stage->setting_up, (task){task_apply, event, .object = body->object}));
}

static void send_move(stage *stage, body *body, variant node, mat4s transform) {
    placement placed = take_apart(transform);
    form_key key = body->form->key;
    if (!(body->flattened = placed.flattened)) {
        // Paint follows a change of scale or of joints, but not both at once.
        if (is_stretched(placed.scale, key.scale)) {
            key.scale = placed.scale;
            change_form(stage, body, node, key, placed.pose);
        }
        if (key.joint_count == 0 && !is_identity(find_remainder(transform, placed.pose, key.scale))) {
            key.joint_count = 1;
            change_form(stage, body, node, key, placed.pose);
        }
        sb_event move = sb_make_event(SB_OP_MOVE);
        move.pose = placed.pose;
        if (body->object)
            send_event(stage, body, move);
    }
    body->transform = transform;
    body->posed = true;
}

static void send_bend(stage *stage, body *body, variant node) {
    const form *form = body->form;
    size_t joints = form->key.joint_count, count = 16 * joints + form->morph_count;
    float *values = gd_alloc(count, sizeof *values);
    mat4s remainder = find_remainder(body->transform, take_apart(body->transform).pose, form->key.scale);
    if (is_identity(remainder))
        remainder = glms_mat4_identity();
    for (size_t i = 0; i < joints; i++) {
        mat4s joint = i + 1 < joints ? glms_mat4_mul(remainder, body->rig->joints[i]) : remainder;
        memcpy(values + 16 * i, joint.raw, sizeof joint.raw);
    }
    for (uint32_t i = 0; i < form->morph_count; i++)
        values[16 * joints + i] = (float)gd_to_float(gd_call(node, "get_blend_shape_value", gd_int(i)));
    uint64_t bend = hash_bytes(0, values, count * sizeof *values);
    if (bend != body->bend)
        gd_need(array_push(&stage->setting_up, (task){task_bend, .object = body->object, .data = values}));
    else
        memory_free(values);
    body->bend = bend;
}

static bool same_matrix(const mat4s *a, const mat4s *b) {
    for (int i = 0; i < 4; i++)
        if (!glms_vec4_eqv(a->col[i], b->col[i]))
            return false;
    return true;
}

void body_send_pose(stage *stage, body *body) {
    variant node = body->present && body->object ? gd_object(body->id) : GD_NIL;
    if (gd_id(node)) {
        mat4s transform = gd_to_matrix(gd_ask(node, "get_global_transform"));
        if (!body->posed || !same_matrix(&transform, &body->transform))
            send_move(stage, body, node, transform);
    }
    if (!body->object)
        return;
    bool blocks = gd_id(node) && !body->flattened;
    if (blocks && body->form->key.joint_count + body->form->morph_count > 0)
        send_bend(stage, body, node);
    if (blocks != body->blocks || (blocks && !body->masks) != body->takes_paint) {
        sb_event set = sb_make_event(SB_OP_SET);
        set.blocks = (body->blocks = blocks) ? SB_ON : SB_OFF;
        set.takes_paint = (body->takes_paint = blocks && !body->masks) ? SB_ON : SB_OFF;
        send_event(stage, body, set);
    }
}

void body_free(stage *stage, body *body) {
    coat_take_off(&body->coat, gd_object(body->id));
    drop_object(stage, body);
    drop_form(stage, body->form);
    drop_rig(stage, body->rig);
    memory_free(body);
}
