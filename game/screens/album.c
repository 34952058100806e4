#include "screens/album.h"

#include "base/basics.h"
#include "session/library.h"

enum { COLUMNS = 3, ROWS = 2, PAGE = COLUMNS * ROWS };

static void add_file(void *user, const char *file) {
    album *album = user;
    path *files = path_has_extension(file, LIBRARY_PHOTOS)
                      ? realloc(album->files, (size_t)(album->count + 1) * sizeof *files)
                      : NULL;
    if (!files)
        return;
    // Their names start with the date, and the folder is listed in order.
    memmove(files + 1, files, (size_t)album->count++ * sizeof *files);
    files[0] = path_format("%s", file);
    album->files = files;
}

void album_refresh(album *album) {
    path selected = album->count ? album->files[album->selected] : (path){""};
    album->count = album->selected = 0;
    if (album->images)
        folders_list(album->folder.text, add_file, album);
    for (int i = 0; i < album->count; i++)
        album->selected = strcmp(album->files[i].text, selected.text) ? album->selected : i;
}

void album_open(album *album, const char *folder, image_cache *images, notices *notices) {
    album_close(album);
    *album = (struct album){.images = images, .notices = notices, .folder = path_format("%s", folder)};
    folders_list(folder, add_file, album);
}

void album_close(album *album) {
    if (album->images)
        image_texture_free(&album->large, album->images->gl);
    free(album->files);
    *album = (struct album){0};
}

bool album_go_back(album *album) {
    bool open = album->images;
    if (album->enlarged)
        album->enlarged = false;
    else
        album_close(album);
    return open;
}

static bool is_video(const path *file) {
    return path_has_extension(file->text, LIBRARY_VIDEOS);
}

static path picture_of(const path *file) {
    return is_video(file) ? library_poster(file->text) : *file;
}

// Whole, and as large as fits.
static void show_picture(draw *draw, rect room, const image_texture *picture, bool video) {
    float aspect = picture->name ? (float)picture->width / (float)picture->height : 16 / 9.0f;
    float width = fminf(room.width, room.height * aspect), x = room.x + room.width / 2, y = rect_middle(room);
    rect area = {x - width / 2, y - width / aspect / 2, width, width / aspect};
    draw_box(draw, area, 4, THEME_WELL);
    draw_image(draw, area, 4, picture, 0xffffffff);
    if (!video)
        return;
    draw_box(draw, rect_around(x, y, 19), 19, THEME_GLASS);
    draw_text(draw, x + 2, y, (text_style){18, THEME_TEXT, false, 0.5f}, "▶");
}

// A large photo takes a moment to read, so a frame reads only one.
static void show_page(album *album, widgets *widgets, rect room) {
    static const image_texture unread;
    bool has_read = false;
    for (int place = 0, first = album->selected / PAGE * PAGE; place < PAGE; place++) {
        if (first + place >= album->count) {
            widgets_skip(widgets);
            continue;
        }
        div_t at = div(place, COLUMNS);
        rect row = {room.x, room.y + room.height * (float)at.quot / ROWS, room.width, room.height / ROWS};
        rect cell = widgets_column(row, at.rem, COLUMNS);
        widget_use use = widgets_use(widgets, cell);
        const path *file = &album->files[first + place];
        path picture = picture_of(file);
        bool at_hand = image_cache_has(album->images, picture.text);
        if (use.focused)
            draw_outline(widgets->draw, rect_inset(cell, 1), 8, 2, THEME_ACCENT);
        show_picture(widgets->draw, rect_inset(cell, 6),
                     at_hand || !has_read ? image_cache_get(album->images, picture.text) : &unread, is_video(file));
        has_read |= !at_hand;
        album->selected = use.activated ? first + place : album->selected;
        album->enlarged |= use.activated;
    }
}

// A video plays in the desktop's own player.
static void show_enlarged(album *album, widgets *widgets, rect room) {
    const path *file = &album->files[album->selected];
    if (strcmp(file->text, album->large_file.text) != 0) {
        sb_error error;
        album->large_file = *file;
        image_texture_free(&album->large, album->images->gl);
        if (image_texture_load(&album->large, album->images->gl, picture_of(file).text, &error) != SB_OK &&
            !is_video(file))
            notices_add(album->notices, NOTICE_ERROR, "%s", error.message);
    }
    show_picture(widgets->draw, room, &album->large, is_video(file));
    widget_use use = widgets_use(widgets, room);
    if (use.activated && is_video(file))
        NOTICES_TRY(album->notices, folders_reveal(file->text, &cause));
    else if (use.activated)
        album->enlarged = false;
    if (use.step)
        widgets->navigation = COMMAND_NONE;
    album->selected = SDL_clamp(album->selected + use.step, 0, album->count - 1);
}

void album_show(album *album, widgets *widgets, rect title, rect room, const char *name) {
    bool enlarged = album->enlarged &= album->count > 0;
    rect buttons = {room.x, room.y + room.height - 30, room.width, 30};
    room.height -= buttons.height + 4;
    widgets->spatial = true;
    theme_clipped_text(widgets->draw, title.x + 6, title.y + 12, THEME_TITLE, name, 255);
    (enlarged ? show_enlarged : show_page)(album, widgets, room);

    int stride = enlarged ? 1 : PAGE, last = (album->count - 1) / stride, at = album->selected / stride;
    bool back = widgets_boxed_button(widgets, widgets_column(buttons, 0, 5), "Back");
    if (widgets_boxed_button(widgets, widgets_column(buttons, 1, 5), "Open the folder"))
        NOTICES_TRY(album->notices, folders_reveal(album->folder.text, &cause));
    if (last > 0) {
        float right = buttons.x + buttons.width;
        int step = (widgets->navigation == COMMAND_LAYER_BELOW) - (widgets->navigation == COMMAND_LAYER_ABOVE);
        step -= widgets_boxed_button(widgets, (rect){right - 150, buttons.y, 40, buttons.height}, "←");
        step += widgets_boxed_button(widgets, (rect){right - 40, buttons.y, 40, buttons.height}, "→");
        draw_text(widgets->draw, right - 75, rect_middle(buttons), theme_aligned(THEME_SMALL, 0.5f),
                  path_format("%d of %d", at + 1, last + 1).text);
        album->selected = step ? SDL_clamp(at + step, 0, last) * stride : album->selected;
    }
    album->enlarged &= !back;
    if (back && !enlarged) {
        album_close(album);
        widgets_reset(widgets);
    }
    if (album->enlarged != enlarged) {
        widgets_reset(widgets);
        widgets->focus = album->enlarged ? 0 : album->selected % PAGE;
    }
}
