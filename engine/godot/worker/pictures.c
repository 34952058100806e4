// Objects' paint as pictures, which are made page by page so that no whole canvas is ever held.
#include "base/color.h"
#include "base/error.h"
#include "godot/binding/gd.h"
#include "godot/worker/tasks.h"

typedef struct session {
    const worker *worker;
    const task *task;
} session;

// The mean of a square of texels, as sRGB with straight alpha.
static void write_pixel(const sb_page_change *change, int left, int top, int side, uint8_t *pixel) {
    float sum[4] = {0}, count = 0;
    for (int y = top; y < int_min(top + side, change->height); y++)
        for (int x = left; x < int_min(left + side, change->width); x++, count++)
            for (int i = 0; i < 4; i++)
                sum[i] += (float)change->paint[4 * (y * SB_PAGE_SIZE + x) + i];
    for (int i = 0; i < 3 && sum[3] > 0; i++)
        pixel[i] = (uint8_t)lroundf(255 * color_to_srgb(fminf(sum[i] / sum[3], 1)));
    pixel[3] = (uint8_t)lroundf(sum[3] / count / 257);
}

static void take_page(void *user, const sb_page_change *change) {
    const session *session = user;
    const task *task = session->task;
    size_t at = 0;
    while (at < task->object_count && task->objects[at]->handle.id != change->object.id)
        at++;
    if (at == task->object_count || !change->paint)
        return;
    const sb_object_info *info = sb_object_get_info(session->worker->world, change->object);
    picture *picture = (struct picture *)task->answer + at;
    int side = 1;
    while ((float)int_max(info->width, info->height) > task->event.width * (float)side)
        side *= 2;
    if (!picture->pixels) {
        picture->width = (info->width + side - 1) / side;
        picture->height = (info->height + side - 1) / side;
        picture->pixels = gd_alloc((size_t)picture->width * (size_t)picture->height, 4);
    }
    for (int y = 0; y < change->height; y += side)
        for (int x = 0; x < change->width; x += side) {
            ptrdiff_t pixel = (ptrdiff_t)((change->y + y) / side) * picture->width + (change->x + x) / side;
            write_pixel(change, x, y, side, picture->pixels + 4 * pixel);
        }
}

sb_result task_take_pictures(worker *worker, const task *task, sb_error *error) {
    session session = {worker, task};
    sb_readback *readback;
    TRY(sb_readback_create(worker->world, take_page, &session, &readback, error));
    sb_result result = sb_readback_update(readback, true, error);
    sb_readback_destroy(readback);
    return result;
}
