#include "paint/sheets.h"

#include "base/hash.h"
#include "base/memory.h"

// A triangle that is left out only makes a border of its neighbours' edges.
static bool add_triangle(sheets *sheets, const cull_target *target, uint32_t place) {
    if (cull_triangle_info(target, place)->flags & TRIANGLE_CUTOUT || cull_triangle_is_passed(target, place))
        return true;
    if (!array_reserve(&sheets->corners, POLYGON_MOST_CORNERS))
        return false;
    sheet_triangle made = {.first = (uint32_t)sheets->corners.count,
                           .least_w = FLT_MAX,
                           .parent = (uint32_t)sheets->triangles.count,
                           .next = SHEETS_END,
                           .border_edges = 7};
    cull_triangle_points(target, place, made.points);
    polygon_corner *corners = &sheets->corners.items[made.first];
    int count = cone_clip(&target->cone, made.points, corners),
        side = count < 3 ? 0 : cone_plane(made.points, &made.slope);
    if (side == 0)
        return true;
    for (int i = 0; i < count; i++)
        made.least_w = glm_min(made.least_w, corners[i].w);
    made.count = (uint32_t)count;
    made.front = side > 0;
    sheets->corners.count += made.count;
    return array_push(&sheets->triangles, made);
}

// A cluster gives all of its small triangles, so that the sheet goes on past the view's rim. Those that the cull made
// polygons of must not come twice.
static bool add_item(sheets *sheets, const cone_cull *cull, const cull_item *item) {
    const cull_target *target = &cull->targets.items[item->target];
    if (item->is_polygon)
        return !(cull_triangle_info(target, item->place)->flags & TRIANGLE_LARGE) ||
               add_triangle(sheets, target, item->place);
    const bvh_node *leaf = &target->clusters->tree.nodes[item->place];
    for (uint32_t place = leaf->first; place < leaf->first + leaf->count; place++)
        if (!(cull_triangle_info(target, place)->flags & TRIANGLE_LARGE) && !add_triangle(sheets, target, place))
            return false;
    return true;
}

static uint32_t root_of(sheet_triangle *triangles, uint32_t index) {
    while (triangles[index].parent != index)
        index = triangles[index].parent = triangles[triangles[index].parent].parent;
    return index;
}

// An end of an edge, taken in the order that keeps the triangle on one side as the nozzle sees it. So two triangles lie
// on opposite sides of an edge if they have its ends in opposite orders.
static vec3s end_of(const sheet_triangle *triangle, uint32_t edge, bool last) {
    return triangle->points[(edge + (last == triangle->front)) % 3];
}

static uint64_t hash_edge(vec3s from, vec3s to) {
    const float ends[] = {from.x, from.y, from.z, to.x, to.y, to.z};
    return hash_bytes(0, ends, sizeof ends);
}

// Joins the edge to an earlier triangle's, or else leaves it in the table for a later one.
static bool match_edge(sheets *sheets, uint32_t index, uint32_t edge) {
    sheet_triangle *triangles = sheets->triangles.items, *own = &triangles[index];
    vec3s from = end_of(own, edge, false), to = end_of(own, edge, true);
    hash_search search = hash_table_search(&sheets->edges, hash_edge(to, from));
    for (uint32_t found; hash_table_next(&search, &found);) {
        sheet_triangle *other = &triangles[found / 3];
        if (!(other->border_edges >> found % 3 & 1) || !glms_vec3_eqv(end_of(other, found % 3, false), to) ||
            !glms_vec3_eqv(end_of(other, found % 3, true), from))
            continue;
        own->border_edges ^= (uint8_t)(1u << edge);
        other->border_edges ^= (uint8_t)(1u << found % 3);
        uint32_t a = root_of(triangles, index), b = root_of(triangles, found / 3);
        triangles[a > b ? a : b].parent = a > b ? b : a;
        return true;
    }
    return hash_table_add(&sheets->edges, hash_edge(from, to), 3 * index + edge);
}

bool sheets_find(sheets *sheets, const cone_cull *cull) {
    sheets->triangles.count = sheets->corners.count = 0;
    hash_table_clear(&sheets->edges);
    for (const cull_item *item = cull->items.items; item < cull->items.items + cull->items.count; item++)
        if (item->blocks && !add_item(sheets, cull, item))
            return false;
    for (uint32_t edge = 0; edge < 3 * sheets->triangles.count; edge++)
        if (!match_edge(sheets, edge / 3, edge % 3))
            return false;
    sheet_triangle *triangles = sheets->triangles.items;
    for (uint32_t i = 0; i < sheets->triangles.count; i++) {
        sheet_triangle *root = &triangles[root_of(triangles, i)];
        if (root != &triangles[i]) {
            triangles[i].next = root->next;
            root->next = i;
        }
    }
    return true;
}

void sheets_free(sheets *sheets) {
    memory_free(sheets->triangles.items);
    memory_free(sheets->corners.items);
    hash_table_free(&sheets->edges);
    *sheets = (struct sheets){0};
}
