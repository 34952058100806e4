#include "screens/place_card.h"

bool place_card_show(widgets *widgets, image_cache *images, rect area, const place *place, const char *scene) {
    draw *draw = widgets->draw;
    widget_use use = widgets_use(widgets, area);
    rect picture = rect_inset(area, 3), strip = {picture.x, picture.y + picture.height - 19, picture.width, 19};
    bool here = places_find(scene) == place;
    draw_image(draw, picture, 6, image_cache_get(images, places_picture(place).text), 0xffffffff);
    draw_box(draw, strip, 5, THEME_GLASS);
    float taken = draw_text(draw, strip.x + strip.width - 6, rect_middle(strip),
                            (text_style){10, THEME_ACCENT, true, 1}, here ? "HERE" : "");
    theme_clipped_text(draw, strip.x + 6, rect_middle(strip), theme_colored(THEME_SMALL, THEME_TEXT), place->title,
                       strip.width - taken - 14);
    if (use.focused)
        draw_outline(draw, area, 8, 2, THEME_ACCENT);
    return use.activated;
}
