#include "session/lettering.h"

#include "base/basics.h"
#include "base/folders.h"

#include <stb_image.h>
#include <stb_image_write.h>

#define MAX_FILE_BYTES 10000000

enum { CELL = 256, COLUMNS = 7, ROWS = 4, BOUNCE = 7, HEIGHT = CELL + BOUNCE };
enum { WIDTH = LETTERING_MOST_LETTERS * CELL, MARGIN = 12 };

typedef struct pixel {
    uint8_t grey, alpha;
} pixel;

static const pixel *letter_at(const pixel *sheet, char letter, int x, int y) {
    div_t cell = div(SDL_toupper(letter) - 'A', COLUMNS);
    return &sheet[(cell.quot * CELL + y) * COLUMNS * CELL + cell.rem * CELL + x];
}

// Each letter goes under those before it, as far to the left as the overlap allows. Returns the word's width.
static int set_word(const pixel *sheet, const char *word, int overlap, pixel (*page)[WIDTH]) {
    int right = MARGIN, reach[HEIGHT] = {0}, least = MARGIN;
    for (int i = 0; word[i]; i++) {
        if (word[i] == ' ') {
            least = right + CELL / 4;
            continue;
        }
        int top = i % 2 * BOUNCE, left = -CELL;
        for (int at = 0; at < CELL * CELL; at++)
            if (letter_at(sheet, word[i], at % CELL, at / CELL)->alpha)
                left = SDL_max(left, SDL_max(reach[top + at / CELL] - overlap, least) - at % CELL);
        for (int at = 0; at < CELL * CELL; at++) {
            const pixel *under = letter_at(sheet, word[i], at % CELL, at / CELL);
            int x = left + at % CELL, y = top + at / CELL;
            if (!under->alpha || x >= WIDTH - MARGIN)
                continue;
            pixel *over = &page[y][x];
            int through = under->alpha * (255 - over->alpha) / 255, alpha = over->alpha + through;
            *over = (pixel){(uint8_t)((over->grey * over->alpha + under->grey * through) / alpha), (uint8_t)alpha};
            reach[y] = SDL_max(reach[y], x);
            right = SDL_max(right, x);
        }
        least = right - CELL / 5;
    }
    return right + MARGIN;
}

typedef struct destination {
    const char *file;
    sb_result result;
    sb_error *error;
} destination;

static void write_png(void *user, void *bytes, int size) {
    destination *to = user;
    to->result = folders_write(to->file, bytes, (size_t)size, to->error);
}

static sb_result read_sheet(const char *file, pixel **sheet, sb_error *error) {
    uint8_t *bytes = NULL;
    size_t size = 0;
    RETURN_IF_FAILED(folders_read(file, MAX_FILE_BYTES, &bytes, &size, error));
    int width = 0, height = 0;
    if (stbi_info_from_memory(bytes, (int)size, &width, &height, NULL) && width == COLUMNS * CELL &&
        height == ROWS * CELL)
        *sheet = (pixel *)stbi_load_from_memory(bytes, (int)size, &width, &height, NULL, sizeof(pixel));
    SDL_free(bytes);
    return *sheet ? SB_OK : FAIL(error, SB_ERROR_FORMAT, "%s is not a page of the blackbook's letters", file);
}

sb_result lettering_write(const char *alphabet, const char *word, float overlap, const char *out, sb_error *error) {
    size_t length = strspn(word, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz ");
    if (word[length] || length > LETTERING_MOST_LETTERS)
        return FAIL(error, SB_ERROR_ARGUMENT, "A word can have up to %d letters, from A to Z", LETTERING_MOST_LETTERS);
    pixel *sheet = NULL;
    RETURN_IF_FAILED(read_sheet(alphabet, &sheet, error));
    destination to = {out, FAIL(error, SB_ERROR_MEMORY, "out of memory for the word"), error};
    pixel(*page)[WIDTH] = malloc(HEIGHT * sizeof *page);
    if (page) {
        for (int i = 0; i < HEIGHT * WIDTH; i++)
            page[i / WIDTH][i % WIDTH] = (pixel){255, 0};
        int width = set_word(sheet, word, (int)(overlap * CELL), page);
        stbi_write_png_to_func(write_png, &to, width, HEIGHT, sizeof(pixel), page, sizeof *page);
    }
    free(page);
    stbi_image_free(sheet);
    return to.result;
}
