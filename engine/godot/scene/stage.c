#include "godot/scene/stage.h"

#include "base/hash.h"
#include "base/memory.h"
#include "godot/binding/classes.h"

enum { PATROLLED_A_FRAME = 4 };

#define LEAST_DENSITY 0.01
#define MOST_DENSITY 100.0

// What the nodes from a mesh instance up to its world say about it.
typedef struct standing {
    bool inside, masks;
    float density;
} standing;

bool stage_start(stage *stage, worker_def def) {
    if (!(stage->worker = worker_start(def))) {
        gd_error("Spraybake could not start its thread.");
        return false;
    }
    if (def.draws)
        screen_init(&stage->screen, &stage->worker->display);
    return true;
}

static size_t place_of(const stage *stage, uint64_t id) {
    hash_search search = hash_table_search(&stage->by_id, hash_mix(0, id));
    for (uint32_t at; hash_table_next(&search, &at);)
        if (stage->bodies.items[at]->id == id)
            return at;
    return stage->bodies.count;
}

body *stage_find(const stage *stage, uint64_t id) {
    size_t at = place_of(stage, id);
    return at < stage->bodies.count ? stage->bodies.items[at] : NULL;
}

static body *add_body(stage *stage, variant node) {
    body *made = gd_alloc(1, sizeof *made);
    made->id = gd_id(node);
    gd_need(hash_table_add(&stage->by_id, hash_mix(0, made->id), (uint32_t)stage->bodies.count) &&
            array_push(&stage->bodies, made));
    // The second comes whenever the node is given another mesh.
    gd_connect(node, "visibility_changed", gd_object(stage->root), "_touch", made->id);
    gd_connect(node, "property_list_changed", gd_object(stage->root), "_touch", made->id);
    return made;
}

static void remove_body(stage *stage, body *gone) {
    uint32_t at = (uint32_t)place_of(stage, gone->id), last = (uint32_t)--stage->bodies.count;
    body *moved = stage->bodies.items[at] = stage->bodies.items[last];
    hash_table_remove(&stage->by_id, hash_mix(0, gone->id), at);
    if (moved != gone) {
        hash_table_remove(&stage->by_id, hash_mix(0, moved->id), last);
        gd_need(hash_table_add(&stage->by_id, hash_mix(0, moved->id), at));
    }
    body_free(stage, gone);
}

void stage_free(stage *stage) {
    while (stage->bodies.count > 0)
        remove_body(stage, stage->bodies.items[stage->bodies.count - 1]);
    if (stage->worker) {
        worker_send(stage->worker, &stage->setting_up);
        worker_send(stage->worker, &stage->painting);
        worker_send(stage->worker, &stage->cleaning_up);
        worker_stop(stage->worker);
    }
    screen_free(&stage->screen);
    hash_table_free(&stage->by_id);
    void *lists[] = {stage->bodies.items,     stage->forms.items,    stage->rigs.items,       stage->touched.items,
                     stage->setting_up.items, stage->painting.items, stage->cleaning_up.items};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        memory_free(lists[i]);
    *stage = (struct stage){0};
}

static standing find_standing(const stage *stage, variant node) {
    variant ignore = gd_string(GROUP_IGNORE), mask = gd_string(GROUP_MASK), meta = gd_string(META_DENSITY),
            world = gd_string("SpraybakeWorld");
    standing found = {0};
    if (!gd_true(gd_ask(node, "is_inside_tree")) || gd_true(gd_call(node, "has_meta", gd_string(COAT_MARK))))
        return found;
    for (; gd_id(node) && gd_id(node) != stage->root; node = gd_ask(node, "get_parent")) {
        if (gd_true(gd_call(node, "is_in_group", ignore)) || gd_true(gd_call(node, "is_class", world)))
            return found;
        found.masks = found.masks || gd_true(gd_call(node, "is_in_group", mask));
        if (found.density == 0 && gd_true(gd_call(node, "has_meta", meta)))
            found.density =
                (float)fmin(fmax(gd_to_float(gd_call(node, "get_meta", meta)), LEAST_DENSITY), MOST_DENSITY);
    }
    found.inside = gd_id(node);
    found.density = found.density > 0 ? found.density : 1;
    return found;
}

// A node that leaves the tree keeps its paint for as long as it lives.
static void review_node(stage *stage, uint64_t id) {
    variant node = gd_object(id);
    body *body = stage_find(stage, id);
    if (!gd_id(node)) {
        if (body)
            remove_body(stage, body);
        return;
    }
    standing standing = find_standing(stage, node);
    if (standing.inside) {
        body = body ? body : add_body(stage, node);
        body->masks = standing.masks;
        body->present = gd_true(gd_ask(node, "is_visible_in_tree"));
        body_review(stage, body, node, standing.density);
    } else if (body) {
        body->present = false;
        if (body->form && (body->form->outdated || body->form->key.mesh != gd_id(gd_get(node, "mesh"))))
            remove_body(stage, body);
    }
}

// A mesh also says that it has changed when only its material has.
static void review_mesh(stage *stage, variant mesh) {
    uint64_t content = form_hash_content(mesh);
    for (size_t i = 0; i < stage->bodies.count; i++) {
        body *body = stage->bodies.items[i];
        if (body->form && body->form->key.mesh == gd_id(mesh)) {
            body->form->outdated = body->form->outdated || body->form->content != content;
            stage_touch(stage, body->id);
        }
    }
}

void stage_touch(stage *stage, uint64_t id) {
    if (stage->touched.count == stage->reviewing || stage->touched.items[stage->touched.count - 1] != id)
        gd_need(array_push(&stage->touched, id));
}

static void review_some(stage *stage, size_t first, size_t end, bool meshes) {
    for (size_t i = first; i < end; i++) {
        size_t mark = gd_mark();
        variant touched = gd_object(stage->touched.items[i]);
        bool is_mesh = gd_is(touched, "Mesh");
        if (is_mesh && meshes)
            review_mesh(stage, touched);
        else if (!is_mesh && !meshes)
            review_node(stage, stage->touched.items[i]);
        gd_release(mark);
    }
}

// Meshes come first, so that no node is given a form that is out of date. Reviewing may touch more.
void stage_review(stage *stage) {
    while (stage->touched.count > 0) {
        size_t count = stage->reviewing = stage->touched.count;
        review_some(stage, 0, count, true);
        review_some(stage, 0, count, false);
        array_drop_first(&stage->touched, count);
    }
    stage->reviewing = 0;
}

void stage_patrol(stage *stage) {
    for (size_t i = 0; i < PATROLLED_A_FRAME && i < stage->bodies.count; i++)
        stage_touch(stage, stage->bodies.items[stage->next_review++ % stage->bodies.count]->id);
}

void stage_skeleton_updated(stage *stage, uint64_t skeleton) {
    for (size_t i = 0; i < stage->rigs.count; i++)
        if (stage->rigs.items[i]->skeleton == skeleton)
            rig_read(stage->rigs.items[i]);
}

variant stage_meshes_under(variant node) {
    variant nodes =
        gd_call(node, "find_children", gd_string("*"), gd_string("MeshInstance3D"), gd_bool(true), gd_bool(false));
    gd_call(nodes, "append", node);
    return nodes;
}

body_list stage_bodies_under(stage *stage, variant node) {
    stage_review(stage);
    body_list found = {0};
    variant nodes = stage_meshes_under(node);
    for (size_t i = 0, count = gd_size(nodes); i < count; i++) {
        body *body = stage_find(stage, gd_id(gd_at(nodes, i)));
        if (body && body->object)
            gd_need(array_push(&found, body));
    }
    return found;
}

void stage_list_objects(stage *stage, variant node, task *task) {
    if (!gd_id(node))
        return;
    body_list bodies = stage_bodies_under(stage, node);
    task->objects = gd_alloc(bodies.count, sizeof(worker_object *));
    for (size_t i = 0; i < bodies.count; i++)
        task->objects[task->object_count++] = bodies.items[i]->object;
    memory_free(bodies.items);
}

void stage_queue(stage *stage, task task) {
    gd_need(array_push(&stage->painting, task));
    stage->needs_poses = true;
}

void stage_send(stage *stage) {
    stage_review(stage);
    for (size_t i = 0; i < stage->bodies.count && stage->needs_poses; i++) {
        size_t mark = gd_mark();
        body_send_pose(stage, stage->bodies.items[i]);
        gd_release(mark);
    }
    stage->needs_poses = false;
    task_list *all = &stage->setting_up, *rest[] = {&stage->painting, &stage->cleaning_up};
    for (size_t list = 0; list < COUNT_OF(rest); list++) {
        for (size_t i = 0; i < rest[list]->count; i++)
            gd_need(array_push(all, rest[list]->items[i]));
        rest[list]->count = 0;
    }
    worker_send(stage->worker, all);
}

void stage_finish(stage *stage) {
    stage_send(stage);
    worker_wait(stage->worker);
}

// The display goes first: a table that it has lost was replaced before that, so the news of the new one is there.
void stage_show(stage *stage) {
    worker *worker = stage->worker;
    if (!worker->def.draws)
        return;
    screen_update(&stage->screen);
    for (;;) {
        pthread_mutex_lock(&worker->lock);
        bool any = worker->canvases.count > 0;
        canvas_news news = any ? worker->canvases.items[0] : (canvas_news){0};
        array_drop_first(&worker->canvases, any);
        pthread_mutex_unlock(&worker->lock);
        if (!any)
            break;
        size_t mark = gd_mark();
        body *body = stage_find(stage, news.node);
        variant node = gd_object(news.node);
        if (body && gd_id(node) && body->placing == news.placing)
            coat_put_on(&body->coat, node, body->form, &news, &stage->screen);
        gd_release(mark);
    }
    for (size_t i = 0; i < stage->bodies.count; i++)
        if (stage->bodies.items[i]->present && stage->bodies.items[i]->coat.morph_count > 0)
            coat_follow_blend_shapes(&stage->bodies.items[i]->coat, gd_object(stage->bodies.items[i]->id));
}
