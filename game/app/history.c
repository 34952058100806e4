#include "app/history.h"

#include "base/basics.h"
#include "base/names.h"

static const char *describe_direction(const camera *camera, vec3s point) {
    vec2s seen;
    if (!camera_project(camera, point, &seen))
        return ", behind you";
    if (fabsf(seen.x - 0.5f) > 0.5f)
        return seen.x < 0 ? ", out of sight to your left" : ", out of sight to your right";
    return seen.y < 0 ? ", out of sight above" : seen.y > 1 ? ", out of sight below" : "";
}

// Strokes are numbered from the oldest: first those that can be undone, then those that can be redone.
static path describe(const game *game, uint32_t stroke) {
    const sb_world *world = game->level.world;
    sb_event first = sb_make_event(SB_OP_STROKE);
    if (!sb_stroke_get_event(world, game->level.gate.author, stroke, &first))
        return path_format("a stroke");
    if (first.op == SB_OP_CLEAR)
        return path_format("the clearing of %s",
                           first.name && *first.name ? names_object(first.name).text : "everything");
    if (first.op == SB_OP_FILL || first.op == SB_OP_DECAL)
        return path_format("%s", first.op == SB_OP_FILL ? "a fill" : "a logo");
    if (first.op == SB_OP_DELETE_LAYER || first.op == SB_OP_MERGE || first.op == SB_OP_LAYER)
        return path_format("the %s of a layer", first.op == SB_OP_MERGE   ? "merging"
                                                : first.op == SB_OP_LAYER ? "change"
                                                                          : "deleting");
    if (first.op != SB_OP_SPRAY && first.op != SB_OP_SPLAT && first.op != SB_OP_DRIP)
        return path_format("a stroke");
    const char *kind = first.op == SB_OP_SPLAT ? "a splat" : first.finish == SB_FINISH_BUFF ? "a buffing" : "a line";
    sb_hit hit = sb_raycast(world, first.from, first.dir, 1e9f, (sb_object){0});
    if (!hit.object.id)
        return path_format("%s", kind);
    return path_format("%s on %s%s", kind, names_object(sb_object_get_info(world, hit.object)->name).text,
                       describe_direction(&game->player.camera, vec_in(hit.point)));
}

static void undo_or_redo(game *game, int undo) {
    hand_dry(&game->player.hand, &game->level.gate);
    input_consume_press(&game->input);
    path what = describe(game, game->level.info->undos - (undo ? 1 : 0));
    if (!(undo ? game->level.info->undos : game->level.info->redos))
        notices_add(&game->notices, NOTICE_HINT, "Nothing to %s", undo ? "undo" : "redo");
    else if (gate_apply(&game->level.gate, sb_make_event(undo ? SB_OP_UNDO : SB_OP_REDO)))
        notices_add(&game->notices, NOTICE_HINT, "%s %s", undo ? "Undid" : "Redid", what.text);
}

// All in one undo step. An id of 0 is everything.
static bool clear(game *game, const sb_object *objects, int count) {
    gate *gate = &game->level.gate;
    hand_dry(&game->player.hand, gate);
    bool applied = gate_apply(gate, sb_make_event(SB_OP_STROKE));
    for (int i = 0; applied && i < count; i++) {
        sb_event event = sb_make_event(SB_OP_CLEAR);
        event.object = objects[i];
        applied = gate_apply(gate, event);
    }
    return applied;
}

static void find_rest_of_piece(game *game) {
    const sight *sight = &game->player.sight;
    sb_error error;
    piece piece;
    painting_catch_up(&game->painting);
    if (piece_find(game->level.world, game->level.renderer, vec_out(sight->from), vec_out(sight->dir), &piece,
                   &error) != SB_OK)
        return;
    for (int i = 0; i < piece.object_count; i++)
        if (piece.objects[i].id != sight->hit.object.id)
            game->session.uncleared.objects[game->session.uncleared.count++] = piece.objects[i];
}

static path list_names(const sb_world *world, const game_uncleared *uncleared) {
    path first = names_object(sb_object_get_info(world, uncleared->objects[0])->name);
    return uncleared->count > 1 ? path_format("%s and %d more", first.text, uncleared->count - 1) : first;
}

static bool was_just_cleared(const level *level, sb_object object) {
    sb_event last = sb_make_event(SB_OP_STROKE);
    return !level->info->redos &&
           sb_stroke_get_event(level->world, level->gate.author, level->info->undos - 1, &last) &&
           last.op == SB_OP_CLEAR && last.object.id == object.id;
}

// Clears the object in sight. If the piece goes on over other objects, the next call clears those.
static void clear_object(game *game, int unused) {
    game_session *session = &game->session;
    const sb_world *world = game->level.world;
    sb_object object = game->player.sight.hit.object;
    game_uncleared before = session->uncleared;
    session->uncleared = (game_uncleared){0};
    if (!object.id) {
        notices_add(&game->notices, NOTICE_HINT, "Point at an object to clear it");
    } else if (before.count && was_just_cleared(&game->level, object)) {
        if (clear(game, before.objects, before.count))
            notices_add(&game->notices, NOTICE_HINT, "Cleared the rest of the piece, on %s. Ctrl+Z undoes it",
                        list_names(world, &before).text);
    } else {
        find_rest_of_piece(game);
        if (!clear(game, &object, 1))
            return;
        path name = names_object(sb_object_get_info(world, object)->name);
        if (session->uncleared.count)
            notices_add(&game->notices, NOTICE_HINT,
                        "Cleared %s. The piece goes on over %s: clear again for that too, or undo with Ctrl+Z",
                        name.text, list_names(world, &session->uncleared).text);
        else
            notices_add(&game->notices, NOTICE_HINT, "Cleared %s. Ctrl+Z undoes it", name.text);
    }
}

static void clear_all(game *game, int unused) {
    if (clear(game, &(sb_object){0}, 1))
        notices_add(&game->notices, NOTICE_HINT, "Cleared everything. Ctrl+Z undoes it");
}

// The gallery has an undo of its own.
enum { UNDO_FLAGS = (BINDING_ON_PANELS & ~BINDING_ON(SCREEN_GALLERY)) | BINDING_KEEPS_PANEL };

const binding history_bindings[] = {
    {COMMAND_UNDO, undo_or_redo, true, UNDO_FLAGS},
    {COMMAND_REDO, undo_or_redo, false, UNDO_FLAGS},
    {COMMAND_CLEAR, clear_object, 0, 0},
    {COMMAND_CLEAR_ALL, clear_all, 0, 0},
    {0},
};
