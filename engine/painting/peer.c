#include "painting/peer.h"

#include "base/memory.h"
#include "events/packet.h"
#include "events/schema.h"
#include "geometry/rigid.h"

void peer_free(peer *peer) {
    for (size_t i = peer->oldest; i < peer->waiting.count; i++)
        memory_free(peer->waiting.items[i].packet);
    memory_free(peer->waiting.items);
    memory_free(peer->confirmed.items);
    memory_free(peer->order.places.items);
    memory_free(peer->order.changed.words.items);
}

sb_event peer_event_at(const peer *peer, size_t place) {
    sb_event event;
    packet_read(peer->waiting.items[place].packet, peer->waiting.items[place].size, &event, &(size_t){0}, NULL);
    return event;
}

// It is not yet counted. False when out of memory.
static bool prepare_waiting(peer *peer, const sb_event *event) {
    size_t size = packet_write(event, NULL);
    uint8_t *packet = array_reserve(&peer->waiting, 1) ? memory_alloc(size) : NULL;
    if (packet)
        peer->waiting.items[peer->waiting.count] =
            (waiting_event){.packet = packet, .size = packet_write(event, packet)};
    return packet;
}

// A held pose does not depend on its author, so it holds nothing back.
void peer_hear(peer *peer, const sb_event *event) {
    sb_event pose = *event;
    pose.relayed = true;
    if (event->op != SB_OP_BEND && event->op != SB_OP_ANIMATE)
        return;
    if (!prepare_waiting(peer, &pose)) {
        peer->dropped = true;
        return;
    }
    peer->next += peer->next == peer->waiting.count++;
    peer->send(peer->user, &pose);
}

static bool is_pose(sb_op op) {
    return op == SB_OP_MOVE || op == SB_OP_BEND || op == SB_OP_ANIMATE;
}

static bool is_predictable(const peer *peer, sb_op op) {
    if (op == SB_OP_UNDO || op == SB_OP_REDO) {
        const stroke *stroke = history_find_switch(&peer->painting->history, peer->author, op == SB_OP_UNDO);
        return !stroke || !stroke->has_others;
    }
    return schema_ignores_object(op) || op == SB_OP_STROKE || op == SB_OP_IMAGE || op == SB_OP_REMOVE_IMAGE ||
           op == SB_OP_STENCIL || op == SB_OP_SYMMETRY;
}

static sb_result apply_own(peer *peer, const sb_event *event, sb_error *error) {
    peer->painting->predicting = true;
    sb_result result = painting_apply(peer->painting, event, error);
    peer->painting->predicting = false;
    return result;
}

static sb_result show(peer *peer, size_t place, const sb_event *event, sb_error *error) {
    history *history = &peer->painting->history;
    uint32_t first = (uint32_t)history->entries.count;
    TRY(apply_own(peer, event, error));
    waiting_event *waiting = &peer->waiting.items[place];
    waiting->shown = true;
    waiting->first_entry = first;
    history->predicted += waiting->entry_count = (uint32_t)history->entries.count - first;
    peer->shown_count++;
    return SB_OK;
}

// Shows those that have been held back, as far as it can. One that fails waits for the server's word.
static void show_more(peer *peer) {
    for (; peer->next < peer->waiting.count && !peer->paused; peer->next++) {
        sb_event event = peer_event_at(peer, peer->next);
        if (!is_pose(event.op) && (!is_predictable(peer, event.op) || show(peer, peer->next, &event, NULL) != SB_OK))
            return;
    }
}

// Draws the object where the painter last put it, or else where the server has it.
static void show_moves_of(peer *peer, const object *object) {
    sb_pose pose = object->announced_pose;
    for (size_t i = peer->waiting.count; i-- > peer->oldest && peer->moves > 0;)
        if (peer->waiting.items[i].moved == object->info.index + 1) {
            pose = rigid_compose(peer_event_at(peer, i).pose, object->rest.shift);
            break;
        }
    scene_move(&peer->painting->scene, object->info.index, pose);
}

static sb_result tell_drop(peer *peer, sb_result result, sb_error *error) {
    bool dropped = peer->dropped;
    peer->dropped = false;
    return dropped && result == SB_OK ? error_memory(error) : result;
}

// Sends the poses that are held back near the event's rays, or of the object that it moves.
static sb_result send_poses_for(peer *peer, const sb_event *event, object *subject, sb_error *error) {
    painting *painting = peer->painting;
    const author *author = history_find_author(&painting->history, peer->author);
    bool room = true;
    painting->predicting = true;
    if (event->op == SB_OP_MOVE && subject->posed_by_clip)
        posing_announce(painting, subject, event->time);
    if (schema_ignores_object(event->op) && !event->relayed) {
        ray ray = ray_from_event(event, 0);
        room = painting_commit_near(painting, &ray, event);
        if (room && author && mirror_is_up(&author->mirror)) {
            ray = mirror_ray(&author->mirror, &ray);
            room = painting_commit_near(painting, &ray, event);
        }
    }
    painting->predicting = false;
    return tell_drop(peer, room ? SB_OK : error_memory(error), error);
}

sb_result peer_apply(peer *peer, const sb_event *given, sb_error *error) {
    TRY(schema_check(given, error));
    sb_event event = *given;
    object *subject;
    if (is_pose(event.op) && event.op != SB_OP_MOVE && !event.relayed)
        return tell_drop(peer, apply_own(peer, &event, error), error);
    event.author = peer->author;
    TRY(painting_resolve(peer->painting, &event, &subject, error));
    TRY(send_poses_for(peer, &event, subject, error));
    show_more(peer);
    event.relayed = true;
    if (!prepare_waiting(peer, &event))
        return error_memory(error);
    size_t place = peer->waiting.count;
    bool its_turn = peer->next == place && !peer->paused, shown = its_turn && is_predictable(peer, event.op);
    sb_result result = shown ? show(peer, place, &event, error) : SB_OK;
    if (result != SB_OK) {
        memory_free(peer->waiting.items[place].packet);
        return result;
    }
    peer->waiting.count++;
    peer->next += shown || (its_turn && is_pose(event.op));
    if (event.op == SB_OP_MOVE) {
        peer->waiting.items[place].moved = subject->info.index + 1;
        peer->moves++;
        show_moves_of(peer, subject);
    }
    peer->send(peer->user, &event);
    return SB_OK;
}

sb_result peer_flush_poses(peer *peer, sb_error *error) {
    painting *painting = peer->painting;
    painting->predicting = true;
    bool room = posing_announce_all(painting, NULL, painting->scene.objects.count, painting->time);
    painting->predicting = false;
    return tell_drop(peer, room ? SB_OK : error_memory(error), error);
}

// While nothing is predicted or out of order, the entries stand as the server has them.
static bool must_note_order(const peer *peer) {
    return !peer->painting->paintless && (peer->unsettled || peer->painting->history.predicted > 0);
}

static sb_result apply_confirmed(peer *peer, const sb_event *given, sb_error *error) {
    enum { MOST_ENTRIES = 1 + 2 * LAYER_SETTINGS }; // of one event
    history *history = &peer->painting->history;
    uint32_t first = (uint32_t)history->entries.count;
    sb_event event = *given;
    event.relayed = true;
    if (!array_reserve(&peer->confirmed, MOST_ENTRIES))
        return error_memory(error);
    TRY(painting_apply(peer->painting, &event, error));
    peer->unsettled = must_note_order(peer);
    while (peer->unsettled && first < history->entries.count)
        peer->confirmed.items[peer->confirmed.count++] = first++;
    return SB_OK;
}

static void show_own_moves(peer *peer, const sb_event *event) {
    const scene *scene = &peer->painting->scene;
    uint32_t index = event->op == SB_OP_MOVE && event->name ? scene_find(scene, event->name) : SCENE_NONE;
    if (index != SCENE_NONE)
        show_moves_of(peer, scene->objects.items[index]);
}

sb_result peer_receive(peer *peer, const sb_event *event, sb_error *error) {
    TRY(schema_check(event, error));
    if (peer->shown_count > 0 && event->author == peer->author && schema_has_author(event))
        return error_set(error, SB_ERROR_HISTORY,
                         "author: the server has an event of this peer's that it did not send");
    TRY(apply_confirmed(peer, event, error));
    show_own_moves(peer, event);
    return SB_OK;
}

// Has a predicted ray meet the painting as it now stands. False when out of memory.
static bool meet_again(peer *peer, uint32_t index) {
    painting *painting = peer->painting;
    history *history = &painting->history;
    entry *entry = &history->entries.items[index], before = *entry;
    if (!bit_queue_reserve(&peer->order.changed, index + 1) ||
        !painting_commit_near(painting, &entry->ray, &(sb_event){.relayed = true}))
        return false;
    painting_fit_entry(painting, entry);
    entry->changes = (uint32_t)history->states.changes.count;
    cone cone = before.changes < entry->changes ? ray_cone(&entry->ray) : (struct cone){0};
    if (entry->ray.flags != before.ray.flags || entry->ray.ignored_group != before.ray.ignored_group ||
        (before.changes < entry->changes && state_log_touches(&history->states, before.changes, entry->changes, &cone)))
        bit_queue_add(&peer->order.changed, index);
    return true;
}

static sb_result confirm_shown(peer *peer, const waiting_event *waiting, sb_event *event, sb_error *error) {
    painting *painting = peer->painting;
    TRY(painting_resolve(painting, event, &(object *){0}, error));
    for (uint32_t i = 0; i < waiting->entry_count && peer->unsettled; i++)
        if (!array_reserve(&peer->confirmed, waiting->entry_count) || !meet_again(peer, waiting->first_entry + i))
            return error_memory(error);
    for (uint32_t i = 0; i < waiting->entry_count && peer->unsettled; i++)
        peer->confirmed.items[peer->confirmed.count++] = waiting->first_entry + i;
    if (waiting->entry_count > 0)
        painting->layers[event->layer].settings[LAYER_USED] = 1;
    painting->history.predicted -= waiting->entry_count;
    painting_announce(painting, event);
    return SB_OK;
}

// The event is the oldest, and points into its packet.
static void drop_oldest(peer *peer, const sb_event *event) {
    waiting_event dropped = peer->waiting.items[peer->oldest++];
    peer->shown_count -= dropped.shown;
    peer->moves -= dropped.moved != 0;
    peer->next = peer->next > peer->oldest ? peer->next : peer->oldest;
    show_own_moves(peer, event);
    memory_free(dropped.packet);
    if (2 * peer->oldest >= peer->waiting.count) {
        array_drop_first(&peer->waiting, peer->oldest);
        peer->next -= peer->oldest;
        peer->oldest = 0;
    }
}

static sb_result need_waiting(const peer *peer, sb_error *error) {
    return peer->oldest < peer->waiting.count ? SB_OK
                                              : error_set(error, SB_ERROR_ARGUMENT, "no event waits for the server");
}

sb_result peer_confirm(peer *peer, sb_error *error) {
    TRY(need_waiting(peer, error));
    sb_event event = peer_event_at(peer, peer->oldest);
    const waiting_event *waiting = &peer->waiting.items[peer->oldest];
    TRY(waiting->shown ? confirm_shown(peer, waiting, &event, error) : apply_confirmed(peer, &event, error));
    drop_oldest(peer, &event);
    show_more(peer);
    return SB_OK;
}

// What was shown stays in the history until the reset, so it keeps a place in the order.
sb_result peer_refuse(peer *peer, sb_error *error) {
    TRY(need_waiting(peer, error));
    sb_event event = peer_event_at(peer, peer->oldest);
    waiting_event refused = peer->waiting.items[peer->oldest];
    if (!array_reserve(&peer->confirmed, refused.entry_count))
        return error_memory(error);
    for (uint32_t i = 0; i < refused.entry_count && peer->unsettled; i++)
        peer->confirmed.items[peer->confirmed.count++] = refused.first_entry + i;
    peer->painting->history.predicted -= refused.entry_count;
    drop_oldest(peer, &event);
    show_more(peer);
    return refused.shown
               ? error_set(error, SB_ERROR_HISTORY, "the server has refused an event that this world has shown")
               : SB_OK;
}

void peer_follow_reset(peer *peer) {
    for (size_t i = peer->oldest; i < peer->waiting.count; i++)
        peer->waiting.items[i].shown = false, peer->waiting.items[i].entry_count = 0;
    peer->next = peer->oldest;
    peer->shown_count = peer->confirmed.count = 0;
    peer->unsettled = false;
    bit_queue_clear(&peer->order.changed);
}

void peer_resume(peer *peer) {
    peer->paused = false;
    show_more(peer);
}

bool peer_find_order(peer *peer) {
    const history *history = &peer->painting->history;
    reordering *order = &peer->order;
    size_t count = peer->confirmed.count + history->predicted;
    uint32_t place = order->first = (uint32_t)(history->entries.count - count);
    order->places.count = 0;
    if (!array_reserve(&order->places, count))
        return false;
    order->places.count = count;
    for (size_t i = 0; i < peer->confirmed.count; i++)
        order->places.items[peer->confirmed.items[i] - order->first] = place++;
    for (const waiting_event *waiting = peer->waiting.items + peer->oldest; waiting < peer->waiting.items + peer->next;
         waiting++)
        for (uint32_t entry = waiting->first_entry; entry < waiting->first_entry + waiting->entry_count; entry++) {
            if (!meet_again(peer, entry))
                return false;
            order->places.items[entry - order->first] = place++;
        }
    return true;
}

bool peer_settle(peer *peer) {
    if (!history_reorder(&peer->painting->history, &peer->order))
        return false;
    for (waiting_event *waiting = peer->waiting.items + peer->oldest; waiting < peer->waiting.items + peer->next;
         waiting++)
        if (waiting->entry_count > 0)
            waiting->first_entry = reordering_place(&peer->order, waiting->first_entry);
    peer->confirmed.count = 0;
    peer->unsettled = false;
    return true;
}
