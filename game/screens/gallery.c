#include "screens/gallery.h"

#include "base/basics.h"
#include "screens/menu.h"
#include "session/painting.h"

#include <time.h>

#define PANEL_WIDTH 784.0f
#define PANEL_HEIGHT 434.0f
#define SIDE_WIDTH 150.0f
#define CARD_HEIGHT 160.0f
#define CAPTION_HEIGHT 42.0f

enum { COLUMNS = 3, ROWS = 2, PAGE = COLUMNS * ROWS };

static int count_of(const gallery *gallery, bool deleted) {
    int count = 0;
    for (int i = 0; i < gallery->library.count; i++)
        count += gallery->library.entries[i].deleted == deleted;
    return count;
}

// Counts among those that are shown.
static const library_entry *entry_at(const gallery *gallery, int index) {
    for (int i = 0; i < gallery->library.count; i++)
        if (gallery->library.entries[i].deleted == gallery->showing_deleted && index-- == 0)
            return &gallery->library.entries[i];
    return NULL;
}

const library_entry *gallery_visible(const gallery *gallery, int place) {
    return place < PAGE ? entry_at(gallery, gallery->selected / PAGE * PAGE + place) : NULL;
}

static void select_at(gallery *gallery, int index) {
    gallery->confirming = 0;
    gallery->selected = SDL_max(0, SDL_min(index, count_of(gallery, gallery->showing_deleted) - 1));
}

// Reads the disk again, and selects this file if it is shown.
static void rescan(gallery *gallery, const char *file) {
    path wanted = path_resolved(file);
    library_scan(&gallery->library, gallery->recent);
    select_at(gallery, gallery->selected);
    const library_entry *entry;
    for (int i = 0; (entry = entry_at(gallery, i)); i++)
        gallery->selected = strcmp(entry->file.text, wanted.text) ? gallery->selected : i;
}

void gallery_open(gallery *gallery, const char *current, const char *scene) {
    gallery->current = path_format("%s", current);
    gallery->scene = path_format("%s", scene);
    gallery->showing_deleted = gallery->renaming = false;
    gallery->selected = 0;
    rescan(gallery, current);
}

void gallery_refresh(gallery *gallery) {
    const library_entry *entry = entry_at(gallery, gallery->selected);
    rescan(gallery, entry ? entry->file.text : "");
    album_refresh(&gallery->album);
}

void gallery_delete(gallery *gallery, const char *recording) {
    char name[LIBRARY_NAME_SIZE];
    library_get_name(recording, name);
    if (NOTICES_TRY(gallery->notices, library_delete(recording, &gallery->last_deleted, &cause)))
        notices_add(gallery->notices, NOTICE_HINT,
                    "Deleted %s. Ctrl+Z takes that back, and so does Restore, under Deleted", name);
    else
        gallery->last_deleted.text[0] = 0;
    rescan(gallery, "");
}

static void restore(gallery *gallery, const char *recording) {
    path restored;
    if (!NOTICES_TRY(gallery->notices, library_restore(recording, &restored, &cause)))
        return;
    gallery->last_deleted.text[0] = 0;
    gallery->showing_deleted = false;
    rescan(gallery, restored.text);
    notices_add(gallery->notices, NOTICE_HINT, "The painting is back");
}

static path describe(const library_entry *entry) {
    char date[32];
    time_t modified = (time_t)entry->modified, now = time(NULL);
    int year = localtime(&now)->tm_year;
    const struct tm *when = localtime(&modified);
    // A card has no room for both the year and the hour.
    strftime(date, sizeof date, when->tm_year == year ? "%d %b, %H:%M" : "%d %b %Y", when);
    const place *place = places_find(entry->scene.text);
    return path_format("%s · %s", date,
                       place                  ? place->title
                       : entry->scene.text[0] ? path_name(entry->scene.text)
                                              : "any scene");
}

static void show_badge(draw *draw, float x, float y, float align, const char *text, rgba color, rgba ink) {
    text_style style = {10, ink, true, 0.5f};
    float width = draw_text_width(draw, style, text) + 12;
    draw_box(draw, (rect){x - width * align, y, width, 17}, 4, color);
    draw_text(draw, x + width * (0.5f - align), y + 8.5f, style, text);
}

static void show_picture(const gallery *gallery, draw *draw, rect area, const library_entry *entry) {
    const image_texture *thumbnail =
        image_cache_get(gallery->images, painting_extra(entry->file.text, PAINTING_THUMBNAIL).text);
    const place *place = places_find(entry->scene.text);
    draw_box(draw, area, 6, THEME_WELL);
    if (thumbnail->name)
        draw_image(draw, area, 6, thumbnail, 0xffffffff);
    else if (place)
        draw_image(draw, area, 6, image_cache_get(gallery->images, folders_asset(place->picture).text), 0xffffff40);
    if (!strcmp(entry->file.text, gallery->current.text))
        show_badge(draw, area.x + 5, area.y + 5, 0, "OPEN NOW", THEME_ACCENT, THEME_INK);
    if (entry->photos)
        show_badge(draw, area.x + area.width - 5, area.y + area.height - 22, 1,
                   path_format("%d photo%s", entry->photos, entry->photos > 1 ? "s" : "").text, THEME_GLASS,
                   THEME_TEXT);
}

// The first press on a card selects it, and the second opens it. Returns true for the second.
static bool show_card(gallery *gallery, widgets *widgets, rect area, int index) {
    draw *draw = widgets->draw;
    const library_entry *entry = entry_at(gallery, index);
    widget_use use = widgets_use(widgets, area);
    bool selected = index == gallery->selected;
    rect card = rect_inset(area, 2),
         picture = {card.x + 5, card.y + 5, card.width - 10, card.height - CAPTION_HEIGHT - 5};
    if (selected || use.focused)
        draw_box(draw, card, 9, selected ? THEME_HOVER : THEME_WELL);
    if (selected || use.focused)
        draw_outline(draw, card, 9, selected ? 2 : 1, use.focused ? THEME_ACCENT : THEME_TEXT);
    show_picture(gallery, draw, picture, entry);
    float caption = picture.y + picture.height;
    theme_clipped_text(draw, picture.x + 2, caption + 13, THEME_STRONG, entry->name, picture.width - 4);
    theme_clipped_text(draw, picture.x + 2, caption + 29, (text_style){10.5f, THEME_QUIET, false, 0},
                       describe(entry).text, picture.width - 2);
    if (use.activated)
        select_at(gallery, index);
    return use.activated && selected;
}

static bool show_cards(gallery *gallery, widgets *widgets, rect room) {
    int first = gallery->selected / PAGE * PAGE;
    bool opened = false;
    rect row = room;
    for (int i = 0; i < PAGE; i++) {
        row = i % COLUMNS ? row : widgets_row(&room, CARD_HEIGHT);
        if (entry_at(gallery, first + i))
            opened |= show_card(gallery, widgets, widgets_column(row, i % COLUMNS, COLUMNS), first + i);
        else
            widgets_skip(widgets);
    }
    if (!entry_at(gallery, 0))
        draw_text(widgets->draw, row.x + row.width / 2, row.y, theme_aligned(THEME_SMALL, 0.5f),
                  gallery->showing_deleted ? "Nothing has been deleted."
                                           : "A painting shows here as soon as it has any paint.");
    return opened;
}

static void show_rename(gallery *gallery, widgets *widgets, rect row) {
    const library_entry *entry = entry_at(gallery, gallery->selected);
    draw_box(widgets->draw, row, 6, THEME_INK);
    draw_text(widgets->draw, row.x + 6, rect_middle(row), THEME_HEADING, "NEW NAME");
    widgets_edit edit = widgets_text_field(widgets, (rect){row.x + 90, row.y, row.width - 92, row.height},
                                           gallery->name, sizeof gallery->name);
    gallery->renaming = edit == WIDGETS_EDITING;
    if (edit == WIDGETS_ACCEPTED && gallery->name[strspn(gallery->name, " ")] &&
        NOTICES_TRY(gallery->notices, library_rename(entry->file.text, gallery->name, gallery->notices, &cause)))
        rescan(gallery, entry->file.text);
}

static void purge(gallery *gallery, bool all) {
    bool erased = true;
    const library_entry *entry;
    for (int i = 0; (entry = entry_at(gallery, i)); i++)
        if (all || i == gallery->selected)
            erased &= NOTICES_TRY(gallery->notices, library_purge(entry, &cause));
    if (erased)
        notices_add(gallery->notices, NOTICE_HINT, "Erased for good");
    if (folders_file_size(gallery->last_deleted.text) < 0)
        gallery->last_deleted.text[0] = 0;
    rescan(gallery, "");
}

// Nothing brings an erased painting back, so its button has to be pressed twice.
static void show_purge(gallery *gallery, widgets *widgets, rect row) {
    static const char *const labels[] = {"Erase for good", "Erase all"};
    for (int button = 1; button <= LENGTH(labels); button++) {
        bool sure = gallery->confirming == button;
        rect area = widgets_column(row, button, 5);
        if (sure)
            draw_box(widgets->draw, area, 8, THEME_DANGER);
        if (!widgets_boxed_button(widgets, area, sure ? "Press again" : labels[button - 1]))
            continue;
        gallery->confirming = button;
        if (sure)
            purge(gallery, button == 2);
        else
            notices_add(gallery->notices, NOTICE_HINT, "This erases %s, with photos and videos. It cannot be undone",
                        button == 2 ? "every deleted painting" : "the selected painting");
    }
}

static command show_actions(gallery *gallery, widgets *widgets, rect row, bool opened, path *file) {
    const library_entry *entry = entry_at(gallery, gallery->selected);
    path copy;
    if (!entry)
        return COMMAND_NONE;
    *file = entry->file;
    bool current = !strcmp(file->text, gallery->current.text);
    if (entry->deleted) {
        if (widgets_boxed_button(widgets, widgets_column(row, 0, 5), "Restore") || opened)
            restore(gallery, file->text);
        else
            show_purge(gallery, widgets, row);
        return COMMAND_NONE;
    }
    bool pressed[5];
    static const char *const labels[] = {"Open", "Rename", "Duplicate", "Delete", "Its photos"};
    for (int i = 0; i < LENGTH(labels); i++)
        pressed[i] = (i < 4 || entry->photos) &&
                     widgets_boxed_button(widgets, widgets_column(row, i, LENGTH(labels)), labels[i]);
    if (pressed[0] || opened)
        return current ? COMMAND_BACK : COMMAND_OPEN;
    if (pressed[1]) {
        gallery->renaming = true;
        SDL_strlcpy(gallery->name, strcmp(entry->name, LIBRARY_UNTITLED) ? entry->name : "", sizeof gallery->name);
    } else if (pressed[2] && NOTICES_TRY(gallery->notices, library_duplicate(entry, &copy, &cause))) {
        rescan(gallery, copy.text);
    } else if (pressed[3] || widgets->navigation == COMMAND_CLEAR) {
        if (!strcmp(file->text, gallery->busy.text))
            notices_add(gallery->notices, NOTICE_HINT, "That has to wait until its video is made");
        else if (current)
            return COMMAND_DISCARD;
        else
            gallery_delete(gallery, file->text);
    } else if (pressed[4]) {
        album_open(&gallery->album, painting_extra(file->text, PAINTING_PHOTOS).text, gallery->images,
                   gallery->notices);
        widgets_reset(widgets);
    }
    return COMMAND_NONE;
}

static void show_pages(gallery *gallery, widgets *widgets, rect row) {
    int pages = (count_of(gallery, gallery->showing_deleted) + PAGE - 1) / PAGE, page = gallery->selected / PAGE;
    draw_text(widgets->draw, row.x + 6, row.y + 12, THEME_TITLE, gallery->showing_deleted ? "Deleted" : "Gallery");
    if (pages < 2)
        return;
    float right = row.x + row.width;
    draw_text(widgets->draw, right - 70, row.y + 13, theme_aligned(THEME_SMALL, 0.5f),
              path_format("%d of %d", page + 1, pages).text);
    int step = (widgets->navigation == COMMAND_LAYER_BELOW) - (widgets->navigation == COMMAND_LAYER_ABOVE);
    step -= widgets_boxed_button(widgets, (rect){right - 140, row.y, 36, 26}, "←");
    step += widgets_boxed_button(widgets, (rect){right - 36, row.y, 36, 26}, "→");
    // A gamepad's shoulder buttons turn the wheel by fractions.
    gallery->wheel = widgets->input->wheel != 0 ? gallery->wheel + widgets->input->wheel : 0;
    step -= (int)gallery->wheel;
    gallery->wheel -= truncf(gallery->wheel);
    if (step && page + step >= 0 && page + step < pages)
        select_at(gallery, (page + step) * PAGE);
}

static command show_side(gallery *gallery, widgets *widgets, rect room, path *file) {
    command chosen = COMMAND_NONE;
    for (int deleted = 0; deleted < 2; deleted++) {
        rect row = widgets_row(&room, WIDGETS_ROW);
        if (deleted == gallery->showing_deleted)
            draw_box(widgets->draw, row, 6, THEME_WELL);
        if (widgets_button(widgets, row, deleted ? "Deleted" : "Paintings",
                           path_format("%d", count_of(gallery, deleted)).text)) {
            gallery->showing_deleted = deleted;
            select_at(gallery, 0);
        }
    }
    if (widgets_button(widgets, widgets_row(&room, WIDGETS_ROW), "New painting", ""))
        chosen = COMMAND_NEW;
    if (widgets_button(widgets, widgets_row(&room, WIDGETS_ROW), "Open a file…", ""))
        chosen = COMMAND_BROWSE;
    draw_text(widgets->draw, room.x + 10, rect_middle(widgets_row(&room, 34)) + 5, THEME_HEADING, "PLACES");
    float height = fminf(room.width * 0.6f, room.height / (float)places_count);
    for (int i = 0; i < places_count; i++)
        menu_show_place(widgets, gallery->images, widgets_row(&room, height), &places[i], gallery->scene.text, &chosen,
                        file);
    return chosen;
}

// An enlarged photo has nearly the whole screen.
static rect panel_area(const gallery *gallery, const draw *draw) {
    rect screen = draw_screen(draw);
    return gallery->album.enlarged ? rect_inset(screen, 8)
                                   : (rect){(screen.width - PANEL_WIDTH) / 2, (screen.height - PANEL_HEIGHT) / 2,
                                            PANEL_WIDTH, PANEL_HEIGHT};
}

// It lies between the title and the buttons that turn the page.
rect gallery_status_area(const gallery *gallery, const draw *draw) {
    rect panel = panel_area(gallery, draw);
    return (rect){panel.x + 292, panel.y + 14, 326, 30};
}

command gallery_show(gallery *gallery, widgets *widgets, path *file) {
    rect panel = panel_area(gallery, widgets->draw);
    rect room = widgets_panel(widgets, panel.width, panel.height), side = {room.x, room.y, SIDE_WIDTH, room.height};
    if (gallery->album.images) {
        const library_entry *entry = entry_at(gallery, gallery->selected);
        rect heading = widgets_row(&room, 36);
        album_show(&gallery->album, widgets, heading, room, entry ? entry->name : "");
        return COMMAND_NONE;
    }
    rect page = {room.x + SIDE_WIDTH + 18, room.y, room.width - SIDE_WIDTH - 18, room.height};
    draw_box(widgets->draw, (rect){page.x - 9, room.y, 1, room.height}, 0, THEME_WELL);
    rect title = widgets_row(&page, 36), cards = widgets_row(&page, ROWS * CARD_HEIGHT + 8),
         actions = widgets_row(&page, 32);
    if (widgets->navigation == COMMAND_UNDO && gallery->last_deleted.text[0])
        restore(gallery, gallery->last_deleted.text);
    // While a name is being typed, the field has all of the input, and covers the buttons.
    bool renaming = gallery->renaming;
    struct widgets field = *widgets;
    if (renaming)
        widgets_ignore_input(widgets);
    widgets->spatial = true;
    bool opened = show_cards(gallery, widgets, cards);
    command chosen = show_side(gallery, widgets, side, file);
    path selected;
    command action = show_actions(gallery, widgets, actions, opened, &selected);
    if (renaming)
        show_rename(gallery, &field, actions);
    show_pages(gallery, widgets, title);
    if (action)
        *file = selected;
    return action ? action : chosen;
}
