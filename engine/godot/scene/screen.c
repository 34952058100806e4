#include "godot/scene/screen.h"

#include "embedded.h"

static size_t layer_words(const display *display) {
    return (size_t)DISPLAY_WIDTH * display->layer_height;
}

// NULL gives a clear one.
static variant layer_image(const display *display, const uint32_t *words) {
    return gd_image(DISPLAY_WIDTH, (int)display->layer_height, words);
}

void screen_init(screen *screen, display *display) {
    variant layers = gd_packed(GD_TYPE(ARRAY), display->layer_count);
    gd_call(layers, "fill", layer_image(display, NULL));
    screen->display = display;
    gd_keep(&screen->texture, gd_new("Texture2DArray"));
    gd_call(screen->texture, "create_from_images", layers);
    // The two usual shaders are compiled while the level loads, and not at the first paint.
    gd_ask(screen_shader(screen, 0), "get_rid");
    gd_ask(screen_shader(screen, SHADER_CULL_DISABLED), "get_rid");
}

void screen_free(screen *screen) {
    gd_keep(&screen->texture, GD_NIL);
    for (size_t i = 0; i < SHADER_KINDS; i++)
        gd_keep(&screen->shaders[i], GD_NIL);
}

// All go in one frame, so that no table points to a slot that still holds another page.
void screen_update(screen *screen) {
    display *display = screen->display;
    pthread_mutex_lock(&display->lock);
    for (uint32_t layer = 0; layer < display->layer_count; layer++) {
        if (!display->changed[layer])
            continue;
        size_t mark = gd_mark();
        display->changed[layer] = false;
        gd_call(screen->texture, "update_layer", layer_image(display, display->words + layer * layer_words(display)),
                gd_int(layer));
        gd_release(mark);
    }
    pthread_mutex_unlock(&display->lock);
}

variant screen_shader(screen *screen, unsigned kind) {
    if (gd_id(screen->shaders[kind]))
        return screen->shaders[kind];
    variant parts = gd_empty(PACKED_STRING_ARRAY);
    gd_call(parts, "append",
            gd_format("shader_type spatial;\nrender_mode depth_draw_never%s%s;\n#define SPRAYBAKE_COAT\n%s%s",
                      kind & SHADER_CULL_DISABLED ? ", cull_disabled"
                      : kind & SHADER_CULL_FRONT  ? ", cull_front"
                                                  : "",
                      kind & SHADER_UNSHADED ? ", unshaded" : "",
                      kind & SHADER_BUMPS ? "#define SPRAYBAKE_BUMPS\n" : "",
                      kind & SHADER_HOLES ? "#define SPRAYBAKE_HOLES\n" : ""));
    gd_call(parts, "append", gd_string(embedded_spraybake_gdshaderinc));
    gd_call(parts, "append", gd_string(embedded_coat_gdshaderinc));
    gd_keep(&screen->shaders[kind], gd_new("Shader"));
    gd_set(screen->shaders[kind], "code", gd_call(gd_string("\n"), "join", parts));
    return screen->shaders[kind];
}
