// SpraybakeWorld as scripts and the editor see it. The descriptions are its reference page.
#include "godot/nodes/nodes.h"

#define VALUE(name, type)                                                                                              \
    { name, GD_TYPE(type), NULL, NULL }
#define OPTIONAL(name, type, initial)                                                                                  \
    { name, GD_TYPE(type), NULL, initial }
#define OBJECT(name, class_name)                                                                                       \
    { name, GD_TYPE(OBJECT), class_name, NULL }
#define RETURNS_ERROR(name)                                                                                            \
    { name, GD_TYPE(INT), "Error", NULL }
#define NODE OBJECT("node", "Node")
#define RAY VALUE("from", VECTOR3), VALUE("direction", VECTOR3)
#define OPTIONS OPTIONAL("options", DICTIONARY, "{}")

static const method_def methods[] = {
    {VALUE("spray", NIL),
     world_spray,
     {RAY, VALUE("color", COLOR), OPTIONAL("angle", FLOAT, "12.0"), OPTIONAL("amount", FLOAT, "0.5"), OPTIONS},
     "One soft cone of paint, which meshes in the way block. [param angle] is half its width, from 0.05 to 60 degrees. "
     "[param amount] is in square metres of film: about four times the area of the mark makes it opaque."},
    {VALUE("splat", NIL),
     world_splat,
     {RAY, VALUE("color", COLOR), OPTIONAL("size", FLOAT, "0.5"), OPTIONS},
     "A ragged blot, about [param size] metres across where it lands. Meshes in the way block it."},
    {VALUE("stamp", NIL),
     world_stamp,
     {RAY, OBJECT("texture", "Texture2D"), OPTIONAL("width", FLOAT, "1.0"), OPTIONS},
     "Projects a picture, [param width] metres wide where its centre lands. Meshes in the way block it. A texture's "
     "pixels are read once, at its first stamp, and it may have 4096 a side."},
    {VALUE("dab", NIL),
     world_dab,
     {VALUE("center", VECTOR3), VALUE("radius", FLOAT), VALUE("color", COLOR), OPTIONS},
     "Paints everything within [param radius] of a point, hidden or not."},
    {VALUE("wash", NIL),
     world_wash,
     {VALUE("center", VECTOR3), VALUE("radius", FLOAT), OPTIONS},
     "Takes the paint off everything within [param radius] of a point. For a jet that meshes block, spray with "
     "[constant FINISH_WASH]."},
    {VALUE("fill", NIL),
     world_fill,
     {NODE, VALUE("color", COLOR), OPTIONS},
     "Covers every mesh at and under [param node]. It takes next to no memory until it is painted on."},
    {VALUE("fade", NIL),
     world_fade,
     {NODE, VALUE("share", FLOAT), OPTIONS},
     "Takes that share, from 0 to 1, of the paint off every mesh at and under [param node]."},
    {VALUE("clear", NIL),
     world_clear,
     {NODE, OPTIONS},
     "Takes all paint, on every layer, off every mesh at and under [param node]."},
    {VALUE("undo", NIL),
     world_undo,
     {OPTIONAL("author", INT, "0")},
     "Takes back that author's last stroke, even from under other paint. With none left, it does nothing."},
    {VALUE("redo", NIL), world_redo, {OPTIONAL("author", INT, "0")}, "Restores the stroke that was last taken back."},
    {VALUE("set_layer_opacity", NIL),
     world_set_layer,
     {VALUE("layer", INT), VALUE("opacity", FLOAT)},
     "Sets how strongly one of the 16 layers shows and scores, from 0 to 1."},

    {VALUE("get_paint", DICTIONARY),
     world_get_paint,
     {VALUE("from", VECTOR3), VALUE("to", VECTOR3), {"ignore", GD_TYPE(OBJECT), "Node", "null"}},
     "The first mesh between two points, as [code]node[/code], [code]position[/code] and [code]normal[/code], and its "
     "paint there, as [code]color[/code] and [code]cover[/code] from 0 to 1. It is empty if there is no mesh. This "
     "waits for all paint to be baked, so to ask in every frame, use a [SpraybakeProbe]."},
    {VALUE("get_coverage", FLOAT),
     world_get_coverage,
     {NODE, OPTIONAL("color", INT, "-1")},
     "The share, from 0 to 1, of the visible meshes at and under [param node] that has the colour of that number in "
     "[member score_colors], or with -1 any paint. The first call waits for the count. Later ones do not, and lag the "
     "paint by a frame or two; call [method flush] before a final result."},
    {VALUE("get_area", FLOAT),
     world_get_area,
     {NODE},
     "The square metres that [method get_coverage] gives a share of."},

    {RETURNS_ERROR("save_paint"),
     world_save_paint,
     {NODE, VALUE("path", STRING)},
     "Saves the paint of every mesh at and under [param node], with its finish and its layers. The file is replaced "
     "whole or not at all."},
    {RETURNS_ERROR("load_paint"),
     world_load_paint,
     {NODE, VALUE("path", STRING)},
     "Gives each mesh the paint that was saved for its path from [param node]. Other meshes keep theirs. A damaged "
     "file "
     "changes nothing."},
    {RETURNS_ERROR("export_paint"),
     world_export_paint,
     {NODE, VALUE("path", STRING), OPTIONAL("max_size", INT, "4096")},
     "Writes the visible meshes at and under [param node] as a [code].glb[/code] file, each with its paint on a "
     "see-through shell just over it. Skinned meshes are unposed, and all paint is matte. [param max_size] is as for "
     "[method get_paint_images]."},
    {VALUE("get_paint_images", DICTIONARY),
     world_get_paint_images,
     {NODE, OPTIONAL("max_size", INT, "4096")},
     "An [Image] of the paint alone for each painted [MeshInstance3D] at and under [param node], in the UVs of "
     "[method get_paint_mesh]. It is halved until it fits [param max_size], which is from 1024 to 16384."},
    {OBJECT("get_paint_mesh", "ArrayMesh"),
     world_get_paint_mesh,
     {OBJECT("node", "MeshInstance3D")},
     "The node's mesh with its paint UVs in [constant Mesh.ARRAY_CUSTOM3]. It is shared, so do not change it."},

    {VALUE("flush", NIL), world_flush, {{0}}, "Waits until all paint is baked and scored. The next frame shows it."},
    {VALUE("refresh", NIL),
     world_refresh,
     {NODE},
     "Reads again the materials, groups and metadata of the meshes at and under [param node]. Without this, such a "
     "change is noticed within a frame for every four meshes in the world, and one inside a material is not. Scores "
     "also judge again what paint can reach."},
    {VALUE("get_statistics", DICTIONARY),
     world_get_statistics,
     {{0}},
     "[code]meshes[/code] counts them, [code]video_bytes[/code] is what paint holds now, and [code]frame_usec[/code] "
     "is "
     "the main thread's time on paint in the last frame. [code]busy[/code] is true while paint waits to be baked, and "
     "[code]can_paint[/code] is false once it is known that there is no OpenGL 4.5."},

    {VALUE("_node_changed", NIL), world_node_changed, {NODE}, NULL},
    {VALUE("_touch", NIL), world_touch, {VALUE("id", INT)}, NULL},
    {VALUE("_skeleton_updated", NIL), world_skeleton_updated, {VALUE("id", INT)}, NULL},
    {VALUE("_begin_frame", NIL), .run = world_begin_frame},
    {VALUE("_end_frame", NIL), .run = world_end_frame},
    {.run = NULL},
};

static const property_def properties[] = {
    [WORLD_DENSITY] = {CLASS_PROPERTY("density", FLOAT, NULL, "256.0"), 1, 8192,
                       .about = "Texels of paint for each metre of surface. It cannot change after the first frame."},
    [WORLD_VIDEO_MEMORY] = {CLASS_PROPERTY("video_memory", INT, NULL, "256"), 128, 1024,
                            .about =
                                "Megabytes of video memory for all paint, half for baking and half for drawing. When "
                                "paint does not all fit, what is far from the camera is drawn coarser, and none is "
                                "lost. It cannot change after the first frame."},
    [WORLD_UNDO_DEPTH] = {CLASS_PROPERTY("undo_depth", INT, NULL, "32"), 0, 10000,
                          .about = "How many strokes each author can take back. 0 keeps no history, which is quickest. "
                                   "It cannot change after the first frame."},
    [WORLD_SCORE_COLORS] = {CLASS_PROPERTY("score_colors", PACKED_COLOR_ARRAY, NULL, "PackedColorArray()"),
                            .about =
                                "Up to 8 colours that [method get_coverage] can tell apart, such as those of teams."},
    [WORLD_SCORE_TOLERANCE] = {CLASS_PROPERTY("score_tolerance", FLOAT, NULL, "0.2"), 0, 1,
                               .about = "How far paint may be from a score colour, in each channel, and count for it."},
    [WORLD_SCORE_THRESHOLD] = {CLASS_PROPERTY("score_threshold", FLOAT, NULL, "0.5"), 0.01, 1,
                               .about = "The cover from which a point counts as painted."},
    [WORLD_SCORE_REACHABLE] =
        {CLASS_PROPERTY("score_reachable_only", BOOL, NULL, "true"),
         .about = "Leaves out of the scores what paint cannot reach, such as the underside of a "
                  "crate and the floor under it. That is judged at the first score, and again after [method refresh]."},
    {.about = NULL},
};

static const constant_def constants[] = {
    {"Finish", "FINISH_MATTE", SB_FINISH_MATTE, "Dull paint."},
    {"Finish", "FINISH_GLOSS", SB_FINISH_GLOSS, "Shiny paint."},
    {"Finish", "FINISH_CHROME", SB_FINISH_CHROME, "Mirror metal, tinted by the colour. White gives plain chrome."},
    {"Finish", "FINISH_GOLD", SB_FINISH_GOLD, "Satin metal, tinted by the colour. White gives plain gold."},
    {"Finish", "FINISH_WASH", SB_FINISH_BUFF, "Takes paint off."},
    {0},
};

const class_def world_class = {
    .name = "SpraybakeWorld",
    .brief = "Makes the meshes under it take paint.",
    .about =
        "Every [MeshInstance3D] under this node takes paint and blocks it, whatever its UVs and materials, as it "
        "moves, "
        "bends, comes and goes. Paint is baked on another thread, and shows a frame or two later. Positions are "
        "global.\n"
        "Meshes at or under a node in the group [code]" GROUP_IGNORE
        "[/code] neither take paint nor block it, and those "
        "in [code]" GROUP_MASK "[/code] only block it. The metadata [code]" META_DENSITY "[/code] is a factor on "
        "[member density] for the meshes at and under its node.\n"
        "The [code]options[/code] of the methods that paint may have these keys:\n"
        "- [code]finish[/code]: a [enum Finish].\n"
        "- [code]ignore[/code]: a node whose meshes this paint passes through, such as the shooter.\n"
        "- [code]range[/code]: how far a spray, splat or stamp reaches, 50 metres by default. The last quarter fades.\n"
        "- [code]opacity[/code]: from 0 to 1, of a stamp, dab, wash or fill.\n"
        "- [code]edge[/code]: from 0 for soft to 1 for hard, of a spray, dab or wash.\n"
        "- [code]roll[/code]: turns a stamp, in degrees.\n"
        "- [code]seed[/code]: fixes a splat's shape.\n"
        "- [code]layer[/code]: from 0 to 15. A higher one lies over a lower one.\n"
        "- [code]author[/code]: a whole number from 0. Each author has their own undo.\n"
        "- [code]join[/code]: true makes this part of the author's last stroke. Otherwise each call is a stroke.",
    .size = sizeof(world_node),
    .methods = methods,
    .properties = properties,
    .constants = constants,
    .notify = world_notify,
    .may_set = world_may_set,
    .warn = world_warn,
};
