#include "screens/browser.h"

#include "base/basics.h"

#define MODELS ".gltf.glb.vrm.obj.fbx.dae.ply.stl.3ds."
#define ROWS 11
#define ROW_HEIGHT 26.0f

static bool wants_folder(const browser *browser) {
    return browser->purpose == COMMAND_SAVE_IN || browser->purpose == COMMAND_EXPORT_IN;
}

static const char *kind_of(const browser *browser, const char *file) {
    if (browser->purpose == COMMAND_OPEN_SKETCH || browser->purpose == COMMAND_OPEN_LOGO)
        return path_has_extension(file, IMAGE_TEXTURE_FILES) ? "picture" : NULL;
    if (browser->purpose != COMMAND_OPEN)
        return browser->purpose == COMMAND_OPEN_MODEL && path_has_extension(file, MODELS) ? "model" : NULL;
    if (path_has_extension(file, ".jpg.jpeg."))
        return "sketch";
    if (path_has_extension(file, MODELS))
        return "model";
    if (path_has_extension(file, ".jsonl."))
        return "painting";
    return path_has_extension(file, ".png.") ? "stencil" : NULL;
}

static void add_entry(browser *browser, const char *name, bool folder) {
    if (browser->count == browser->capacity) {
        int capacity = 2 * browser->capacity + 64;
        browser_entry *entries = realloc(browser->entries, (size_t)capacity * sizeof *entries);
        if (!entries)
            return;
        browser->entries = entries;
        browser->capacity = capacity;
    }
    char *copy = strdup(name);
    if (copy)
        browser->entries[browser->count++] = (browser_entry){copy, folder};
}

static void add_if_folder(void *user, const char *file) {
    if (folders_is_folder(file))
        add_entry(user, path_name(file), true);
}

static void add_if_usable(void *user, const char *file) {
    if (kind_of(user, file) && !folders_is_folder(file))
        add_entry(user, path_name(file), false);
}

void browser_free(browser *browser) {
    for (int i = 0; i < browser->count; i++)
        free(browser->entries[i].name);
    free(browser->entries);
    browser->entries = NULL;
    browser->count = browser->capacity = browser->first = 0;
}

static void enter(browser *browser, const char *folder) {
    browser->folder = path_resolved(folder);
    browser_free(browser);
    add_entry(browser, "..", true);
    // The other drives are listed at each drive's root.
    bool at_root = !browser->folder.text[system_root_length(browser->folder.text)];
    for (char drive[] = "A:/"; at_root && drive[0] <= 'Z'; drive[0]++)
        if (system_drives() >> (drive[0] - 'A') & 1 && drive[0] != browser->folder.text[0])
            add_entry(browser, drive, true);
    browser->unreadable = !folders_list(browser->folder.text, add_if_folder, browser);
    folders_list(browser->folder.text, add_if_usable, browser);
}

void browser_open(browser *browser, const folders_recent *recent, command purpose) {
    browser->recent = recent;
    browser->purpose = purpose;
    enter(browser,
          recent->count && folders_is_folder(recent->items[0].text) ? recent->items[0].text : folders_home().text);
}

// The rows are the first widgets, so the list slides when the focus would leave them.
static void scroll(browser *browser, widgets *widgets) {
    int step = -(int)lroundf(widgets->input->wheel * 3);
    bool slides = (widgets->navigation == COMMAND_DOWN && widgets->focus == ROWS - 1) ||
                  (widgets->navigation == COMMAND_UP && widgets->focus == 0);
    if (slides)
        step = widgets->navigation == COMMAND_DOWN ? 1 : -1;
    int first = SDL_clamp(browser->first + step, 0, SDL_max(0, browser->count - ROWS));
    if (slides && first != browser->first)
        widgets->navigation = COMMAND_NONE;
    browser->first = first;
}

// Returns the entry that was chosen, or NULL.
static const browser_entry *show_entries(browser *browser, widgets *widgets, rect room) {
    scroll(browser, widgets);
    if (browser->count > ROWS) {
        float pitch = ROWS * ROW_HEIGHT / (float)browser->count;
        rect thumb = {room.x + room.width + 6, room.y + pitch * (float)browser->first, 4, fmaxf(8, pitch * ROWS)};
        draw_box(widgets->draw, thumb, 2, THEME_QUIET);
    }
    const browser_entry *chosen = NULL;
    for (int i = browser->first; i < SDL_min(browser->count, browser->first + ROWS); i++) {
        const browser_entry *entry = &browser->entries[i];
        path label = i ? path_format("%s%s", entry->name, entry->folder && *path_name(entry->name) ? "/" : "")
                       : path_format("↑ Up one folder");
        if (widgets_button(widgets, widgets_row(&room, ROW_HEIGHT), label.text,
                           entry->folder ? "" : kind_of(browser, entry->name)))
            chosen = entry;
    }
    if (browser->count <= 1 && (browser->unreadable || !wants_folder(browser)))
        draw_text(widgets->draw, room.x + 10, room.y + 18, THEME_SMALL,
                  browser->unreadable ? "This folder cannot be read." : "There is nothing here to open.");
    return chosen;
}

// Returns the place that was chosen, or an empty path.
static path show_places(const browser *browser, widgets *widgets, rect room) {
    path paintings = folders_file(FOLDERS_DATA, "paintings"), home = folders_home(), chosen = {""};
    const char *const places[][2] = {{"Home", home.text}, {"Working folder", "."}, {"My paintings", paintings.text}};
    for (int i = 0; i < LENGTH(places) - (browser->purpose != COMMAND_OPEN); i++)
        if (widgets_button(widgets, widgets_row(&room, ROW_HEIGHT), places[i][0], ""))
            chosen = path_format("%s", places[i][1]);
    if (browser->recent->count)
        draw_text(widgets->draw, room.x + 10, rect_middle(widgets_row(&room, ROW_HEIGHT)) + 3, THEME_HEADING, "RECENT");
    for (int i = 0; i < browser->recent->count; i++)
        if (widgets_button(widgets, widgets_row(&room, ROW_HEIGHT), path_name(browser->recent->items[i].text), ""))
            chosen = browser->recent->items[i];
    return chosen;
}

static path advice(const browser *browser) {
    if (browser->purpose == COMMAND_OPEN_MODEL)
        return path_format("The painting needs %s. Choose it, or drop it on the window.",
                           path_name(browser->missing.text));
    if (browser->purpose == COMMAND_OPEN_LOGO)
        return path_format("Choose a PNG or JPEG to stamp in its own colours, or drop one on the window.");
    if (browser->purpose == COMMAND_EXPORT_IN)
        return path_format("Go to the folder in which the export is to have its own.");
    return path_format("%s", browser->purpose == COMMAND_SAVE_IN ? "Go to the folder that is to keep the painting."
                             : browser->purpose == COMMAND_OPEN
                                 ? "You can also drop a file on the window."
                                 : "Choose a PNG or JPEG to project, or drop one on the window.");
}

bool browser_show(browser *browser, widgets *widgets, path *chosen) {
    static const char *const titles[] = {
        [COMMAND_OPEN] = "Open",      [COMMAND_OPEN_SKETCH] = "Sketch",  [COMMAND_OPEN_MODEL] = "Find model",
        [COMMAND_OPEN_LOGO] = "Logo", [COMMAND_EXPORT_IN] = "Export in", [COMMAND_SAVE_IN] = "Save in"};
    draw *draw = widgets->draw;
    rect room = widgets_panel(widgets, 700, 400);
    draw_text(draw, room.x + 10, room.y + 12, THEME_TITLE, titles[browser->purpose]);
    theme_clipped_text(draw, room.x + 170, room.y + 14, THEME_SMALL, path_short(browser->folder.text).text, 480);
    widgets_row(&room, 42);
    draw_box(draw, (rect){room.x + 150, room.y, 1, ROWS * ROW_HEIGHT}, 0, THEME_WELL);
    theme_clipped_text(draw, room.x + 10, room.y + room.height - 6, THEME_SMALL, advice(browser).text, room.width - 20);

    const browser_entry *entry = show_entries(browser, widgets, (rect){room.x + 160, room.y, room.width - 166, 0});
    int rows = widgets->count;
    *chosen = show_places(browser, widgets, (rect){room.x, room.y, 140, 0});
    rect button = {room.x + room.width - 176, room.y + room.height - 22, 176, 32};
    if (wants_folder(browser) &&
        widgets_boxed_button(widgets, button,
                             browser->purpose == COMMAND_SAVE_IN ? "Save here (Ctrl+S)" : "Use this folder")) {
        *chosen = browser->folder;
        return true;
    }
    if (widgets->navigation == COMMAND_LEFT || widgets->navigation == COMMAND_RIGHT)
        widgets->focus = widgets->navigation == COMMAND_LEFT ? rows : 0;
    if (entry)
        *chosen = path_join(browser->folder.text, entry->name);
    if (widgets->navigation == COMMAND_ERASE)
        *chosen = path_parent(browser->folder.text);
    if (!folders_is_folder(chosen->text))
        return chosen->text[0];
    enter(browser, chosen->text);
    widgets_reset(widgets);
    return false;
}
