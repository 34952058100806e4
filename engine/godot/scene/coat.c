#include "godot/scene/coat.h"

#include "base/hash.h"

// Godot's numbers.
enum {
    INTERNAL_MODE_BACK = 2,
    RENDER_PRIORITY_MIN = -128,
    SHADOWS_ONLY = 3,
    GI_MODE_DYNAMIC = 2,
    TRANSPARENCY_SCISSOR = 2,
    TRANSPARENCY_HASH = 3,
};

// Paint lies on the full mesh, and would sink into a simpler level of detail.
#define FULL_DETAIL 1e6

static const char *const copied_properties[] = {"layers",
                                                "transparency",
                                                "extra_cull_margin",
                                                "custom_aabb",
                                                "ignore_occlusion_culling",
                                                "visibility_range_begin",
                                                "visibility_range_begin_margin",
                                                "visibility_range_end",
                                                "visibility_range_end_margin",
                                                "visibility_range_fade_mode"};

static int64_t count_surfaces(variant node) {
    return gd_to_int(gd_ask(node, "get_surface_override_material_count"));
}

static variant material_of(variant node, int64_t surface) {
    return gd_call(node, "get_active_material", gd_int(surface));
}

static bool code_has(variant material, const char *word) {
    variant shader = gd_get(material, "shader");
    return gd_id(shader) && gd_true(gd_call(gd_get(shader, "code"), "contains", gd_string(word)));
}

static bool draws_paint_itself(variant material) {
    variant shader = gd_get(material, "shader"),
            uniforms = gd_id(shader) ? gd_ask(shader, "get_shader_uniform_list") : GD_NIL;
    for (size_t i = 0; i < gd_size(uniforms); i++)
        if (strcmp(gd_text(gd_get(gd_at(uniforms, i), "name")), "spraybake_pages") == 0)
            return true;
    return false;
}

static unsigned culling_of(variant material) {
    return code_has(material, "cull_disabled") ? SHADER_CULL_DISABLED
           : code_has(material, "cull_front")  ? SHADER_CULL_FRONT
                                               : (unsigned)gd_to_int(gd_get(material, "cull_mode"));
}

static uint64_t hash_property(uint64_t hash, variant node, const char *name) {
    return hash_mix(hash, gd_hash(gd_get(node, name)));
}

uint64_t coat_hash_look(const coat *coat, variant node) {
    uint64_t hash = gd_id(gd_ask(node, "get_skin_reference"));
    if (coat->child) {
        hash = hash_property(hash_property(hash, node, "cast_shadow"), node, "sorting_offset");
        for (size_t i = 0; i < COUNT_OF(copied_properties); i++)
            hash = hash_property(hash, node, copied_properties[i]);
    }
    for (int64_t i = 0, count = count_surfaces(node); i < count; i++) {
        variant material = material_of(node, i);
        hash = hash_mix(hash_mix(hash, gd_id(material)), gd_id(gd_get(material, "shader")));
        hash = hash_mix(hash, (uint64_t)gd_to_int(gd_get(material, "cull_mode")));
    }
    return hash;
}

// A surface that shows only its back takes paint there too.
bool coat_is_double_sided(variant node) {
    for (int64_t i = 0, count = count_surfaces(node); i < count; i++)
        if (culling_of(material_of(node, i)) != 0)
            return true;
    return false;
}

static void set_uniform(variant material, const char *name, variant value) {
    gd_call(material, "set_shader_parameter", gd_string(name), value);
}

// Returns the kinds of shader that these uniforms need.
static unsigned follow_standard_material(variant paint, variant under) {
    int64_t transparency = gd_to_int(gd_get(under, "transparency"));
    bool cut_out = transparency == TRANSPARENCY_SCISSOR || transparency == TRANSPARENCY_HASH;
    unsigned kind = gd_true(gd_get(under, "shading_mode")) ? 0 : SHADER_UNSHADED;
    if (transparency && !cut_out)
        gd_set(paint, "render_priority", gd_get(under, "render_priority"));
    if (gd_true(gd_get(under, "grow")))
        set_uniform(paint, "grow", gd_get(under, "grow_amount"));
    if (gd_true(gd_get(under, "uv1_triplanar")))
        return kind;
    set_uniform(paint, "uv_scale", gd_get(under, "uv1_scale"));
    set_uniform(paint, "uv_offset", gd_get(under, "uv1_offset"));
    if (gd_true(gd_get(under, "normal_enabled"))) {
        set_uniform(paint, "bumps", gd_get(under, "normal_texture"));
        set_uniform(paint, "bump_depth", gd_get(under, "normal_scale"));
        kind |= SHADER_BUMPS;
    }
    if (transparency) {
        set_uniform(paint, "holes", gd_get(under, "albedo_texture"));
        set_uniform(paint, "cutoff", cut_out ? gd_get(under, "alpha_scissor_threshold") : gd_float(0.02));
        kind |= SHADER_HOLES;
    }
    return kind;
}

// Paint on an opaque surface is drawn before all else that is blended. Paint on glass is sorted with its glass.
static variant paint_material(const coat *coat, variant under, bool shown, screen *screen) {
    variant paint = gd_new("ShaderMaterial");
    unsigned kind = culling_of(under);
    gd_set(paint, "render_priority",
           code_has(under, "ALPHA") ? gd_get(under, "render_priority") : gd_int(RENDER_PRIORITY_MIN));
    if (gd_is(under, "BaseMaterial3D"))
        kind |= follow_standard_material(paint, under);
    else if (code_has(under, "unshaded"))
        kind |= SHADER_UNSHADED;
    gd_set(paint, "shader", screen_shader(screen, kind));
    set_uniform(paint, "spraybake_pages", screen->texture);
    if (shown)
        set_uniform(paint, "spraybake_canvas", gd_from(GD_TYPE(VECTOR4I), coat->canvas));
    return paint;
}

// Giving the renderer another mesh makes it forget the instance's materials and weights.
static void replace_mesh(variant node, variant mesh) {
    variant instance = gd_ask(node, "get_instance"), own = gd_get(node, "mesh");
    gd_render("instance_set_base", instance, gd_id(mesh) ? gd_ask(mesh, "get_rid") : gd_ask(node, "get_base"));
    for (int64_t i = 0, count = gd_id(own) ? count_surfaces(node) : 0; i < count; i++) {
        gd_call(node, "set_surface_override_material", gd_int(i),
                gd_call(node, "get_surface_override_material", gd_int(i)));
        if (gd_id(mesh))
            gd_call(mesh, "surface_set_material", gd_int(i), gd_call(own, "surface_get_material", gd_int(i)));
    }
    for (int64_t i = 0, count = gd_to_int(gd_ask(node, "get_blend_shape_count")); i < count; i++)
        gd_call(node, "set_blend_shape_value", gd_int(i), gd_call(node, "get_blend_shape_value", gd_int(i)));
}

static void follow_node(variant child, variant node) {
    variant skin = gd_ask(node, "get_skin_reference");
    for (size_t i = 0; i < COUNT_OF(copied_properties); i++)
        gd_set(child, copied_properties[i], gd_get(node, copied_properties[i]));
    gd_set(child, "sorting_offset", gd_float(gd_to_float(gd_get(node, "sorting_offset")) + 0.001));
    gd_render("instance_attach_skeleton", gd_ask(child, "get_instance"),
              gd_id(skin) ? gd_ask(skin, "get_skeleton") : gd_empty(RID));
    gd_render("instance_geometry_set_lod_bias", gd_ask(node, "get_instance"), gd_float(FULL_DETAIL));
}

void coat_dress(coat *coat, variant node, screen *screen) {
    variant child = gd_object(coat->child);
    if (!gd_id(child))
        return;
    bool any_itself = false, any_coated = false;
    for (int64_t i = 0, count = count_surfaces(child); i < count; i++) {
        variant under = material_of(node, i);
        bool itself = draws_paint_itself(under);
        if (itself)
            gd_render("material_set_param", gd_ask(under, "get_rid"), gd_string("spraybake_pages"),
                      gd_ask(screen->texture, "get_rid"));
        gd_call(child, "set_surface_override_material", gd_int(i), paint_material(coat, under, !itself, screen));
        any_itself = any_itself || itself;
        any_coated = any_coated || !itself;
    }
    if (any_itself || coat->replaced_mesh)
        replace_mesh(node, any_itself ? coat->mesh : GD_NIL);
    if ((coat->replaced_mesh = any_itself))
        gd_render("instance_geometry_set_shader_parameter", gd_ask(node, "get_instance"), gd_string("spraybake_canvas"),
                  gd_from(GD_TYPE(VECTOR4I), coat->canvas));
    gd_set(child, "visible", gd_bool(any_coated && gd_to_int(gd_get(node, "cast_shadow")) != SHADOWS_ONLY));
    follow_node(child, node);
    coat_follow_blend_shapes(coat, node);
}

void coat_put_on(coat *coat, variant node, form *form, const canvas_news *canvas, screen *screen) {
    coat_take_off(coat, node);
    variant child = gd_new("MeshInstance3D");
    *coat = (struct coat){.canvas = {canvas->width, canvas->height, (int32_t)canvas->table,
                                     ilogb(DISPLAY_WIDTH * screen->display->layer_height)},
                          .morph_count = form->morph_count,
                          .child = gd_id(child)};
    gd_keep(&coat->mesh, form_unwrap(form));
    gd_call(child, "set_meta", gd_string(COAT_MARK), gd_bool(true));
    gd_set(child, "mesh", coat->mesh);
    gd_set(child, "cast_shadow", gd_int(0));
    gd_set(child, "gi_mode", gd_int(GI_MODE_DYNAMIC));
    gd_call(node, "add_child", child, gd_bool(false), gd_int(INTERNAL_MODE_BACK));
    if (gd_true(gd_ask(child, "is_inside_tree")))
        gd_ask(child, "force_update_transform");
    coat_dress(coat, node, screen);
}

void coat_follow_blend_shapes(const coat *coat, variant node) {
    variant child = gd_object(coat->child);
    for (uint32_t i = 0; i < coat->morph_count && gd_id(child); i++)
        gd_call(child, "set_blend_shape_value", gd_int(i), gd_call(node, "get_blend_shape_value", gd_int(i)));
}

// A script may call the add-on while the node is busy with its children, so the child is not freed at once.
void coat_take_off(coat *coat, variant node) {
    variant child = gd_object(coat->child);
    if (gd_id(child)) {
        gd_ask(child, "hide");
        gd_ask(child, "queue_free");
    }
    if (gd_id(node) && coat->replaced_mesh) {
        replace_mesh(node, GD_NIL);
        gd_render("instance_geometry_set_shader_parameter", gd_ask(node, "get_instance"), gd_string("spraybake_canvas"),
                  gd_empty(VECTOR4I));
    }
    if (gd_id(node) && coat->child)
        gd_set(node, "lod_bias", gd_get(node, "lod_bias"));
    gd_keep(&coat->mesh, GD_NIL);
    *coat = (struct coat){0};
}
