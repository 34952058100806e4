// The gallery, in the whole game.
#include "game/player.h"

#include <stb_image.h>

static void press(game *game, const char *keys) {
    for (; *keys; keys++)
        player_key(game,
                   *keys == '>'   ? SDL_SCANCODE_RIGHT
                   : *keys == '<' ? SDL_SCANCODE_LEFT
                   : *keys == 'v' ? SDL_SCANCODE_DOWN
                                  : SDL_SCANCODE_RETURN,
                   KMOD_NONE);
    player_frames(game, 1);
}

static int count_shown(const game *game) {
    int count = 0;
    while (gallery_visible(&game->interface.gallery, count))
        count++;
    return count;
}

// How far red stands out in the middle of the painting's thumbnail.
static int thumbnail_redness(const char *recording) {
    int width = 0, height = 0;
    uint8_t *pixels = stbi_load(painting_extra(recording, PAINTING_THUMBNAIL).text, &width, &height, NULL, 3);
    assert_non_null(pixels);
    const uint8_t *middle = pixels + 3 * (width * (height / 2) + width / 2);
    int redness = middle[0] - middle[1];
    stbi_image_free(pixels);
    return redness;
}

static void paintings_are_listed_renamed_duplicated_deleted_and_restored(void **state) {
    game *game = *state;
    const gallery *gallery = &game->interface.gallery;
    player_key(game, SDL_SCANCODE_N, KMOD_LCTRL);
    player_key(game, SDL_SCANCODE_1, KMOD_NONE);
    player_click(game, SDL_BUTTON_LEFT);
    path first = game->painting.file;
    player_key(game, SDL_SCANCODE_O, KMOD_LCTRL);
    assert_int_equal(count_shown(game), 1);
    assert_between(thumbnail_redness(first.text), 60, 255);

    // While a name is typed, Q is a letter and not the can's panel.
    press(game, "v>!");
    player_type("q/ü \"$x\"");
    player_key(game, SDL_SCANCODE_Q, KMOD_NONE);
    press(game, "!");
    assert_string_equal(gallery_visible(gallery, 0)->name, "q/ü \"$x\"");
    press(game, ">!");
    assert_int_equal(count_shown(game), 2);
    assert_string_equal(gallery_visible(gallery, gallery->selected)->name, "q/ü \"$x\" copy");
    path copy = gallery_visible(gallery, gallery->selected)->file;
    press(game, "<<!");
    assert_string_equal(game->painting.file.text, copy.text);
    assert_between(player_paint_in_sight(game).cover, 0.3, 1);

    player_key(game, SDL_SCANCODE_O, KMOD_LCTRL);
    player_key(game, SDL_SCANCODE_DELETE, KMOD_NONE);
    assert_int_equal(count_shown(game), 1);
    assert_int_equal(folders_file_size(copy.text), -1);
    assert_int_equal(game->level.info->rays, 0);
    player_key(game, SDL_SCANCODE_Z, KMOD_LCTRL);
    assert_int_equal(count_shown(game), 2);
    assert_between(thumbnail_redness(copy.text), 60, 255);
    player_key(game, SDL_SCANCODE_ESCAPE, KMOD_NONE);
}

static void a_folder_is_remembered_and_its_old_paintings_get_thumbnails(void **state) {
    game *game = *state;
    path old = path_format(
        "{\"spraybake\": 1, \"scene\": \"%s\"}\n{\"op\": \"spray\", \"from\": [-1, 1, -1.5], \"dir\": [0, 0, -1], "
        "\"color\": \"#ff0000\", \"angle\": 20, \"amount\": 1}\n",
        game->level.scene.text);
    assert_ok(folders_write(testing_path("sketchbook/one.jsonl"), old.text, strlen(old.text), &error));
    assert_ok(folders_write(testing_path("sketchbook/two.jsonl"), old.text, strlen(old.text), &error));
    assert_ok(folders_write(testing_path("sketchbook/log.jsonl"), "{\"op\": \"spray\"}\n", 16, &error));
    player_drop(testing_path("sketchbook/one.jsonl"));
    player_frames(game, 1);
    player_restart(game);
    player_key(game, SDL_SCANCODE_O, KMOD_LCTRL);
    assert_int_equal(count_shown(game), 4);
    do {
        SDL_Delay(20);
        player_frames(game, 1);
    } while (game->jobs.thumbnail.process.handle);
    assert_between(thumbnail_redness(testing_path("sketchbook/two.jsonl")), 60, 255);
}

static void a_photo_of_a_bare_scene_is_in_the_gallery(void **state) {
    game *game = *state;
    player_key(game, SDL_SCANCODE_N, KMOD_LCTRL);
    game->settings.photo_size = 64;
    player_key(game, SDL_SCANCODE_F3, KMOD_NONE);
    player_key(game, SDL_SCANCODE_F3, KMOD_NONE);
    player_frames(game, 2);
    player_key(game, SDL_SCANCODE_O, KMOD_LCTRL);
    const library_entry *entry = gallery_visible(&game->interface.gallery, 0);
    for (int i = 1; entry && strcmp(entry->file.text, game->painting.file.text) != 0; i++)
        entry = gallery_visible(&game->interface.gallery, i);
    assert_true(entry && entry->photos == 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(paintings_are_listed_renamed_duplicated_deleted_and_restored),
        cmocka_unit_test(a_folder_is_remembered_and_its_old_paintings_get_thumbnails),
        cmocka_unit_test(a_photo_of_a_bare_scene_is_in_the_gallery),
    };
    return cmocka_run_group_tests(tests, player_start_room, player_finish);
}
