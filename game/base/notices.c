#include "base/notices.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define OFFER_SECONDS 12
#define HINT_BYTES_A_SECOND 30 // a longer hint stays longer

static void drop(notices *notices, int index) {
    notices->count--;
    memmove(notices->items + index, notices->items + index + 1, (size_t)(notices->count - index) * sizeof(notice));
}

static void hide_control_characters(char *text) {
    for (; *text; text++)
        if ((unsigned char)*text < ' ')
            *text = '?';
}

void notices_log(const char *text) {
    notice logged;
    snprintf(logged.text, sizeof logged.text, "%s", text);
    hide_control_characters(logged.text);
    fprintf(stderr, "spraybake: %s\n", logged.text);
}

void notices_add(notices *notices, notice_kind kind, const char *format, ...) {
    static const float lifetimes[] = {
        [NOTICE_HINT] = 1.5f, [NOTICE_INFO] = 7, [NOTICE_WARNING] = 12, [NOTICE_ERROR] = 12};
    notice added = {.kind = kind, .seconds_left = lifetimes[kind]};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(added.text, sizeof added.text, format, arguments);
    va_end(arguments);
    added.seconds_left += kind == NOTICE_HINT ? (float)strlen(added.text) / HINT_BYTES_A_SECOND : 0;
    hide_control_characters(added.text);

    for (int i = 0; i < notices->count; i++) {
        notice *shown = &notices->items[i];
        if (shown->kind == kind &&
            (kind == NOTICE_HINT || (kind == NOTICE_ERROR && !strcmp(shown->text, added.text)))) {
            *shown = added;
            return;
        }
    }
    if (kind != NOTICE_HINT)
        notices_log(added.text);
    if (notices->count == NOTICES_MAX)
        drop(notices, 0);
    notices->items[notices->count++] = added;
}

void notices_offer_folder(notices *notices, const char *folder) {
    for (int i = 0; i < notices->count; i++)
        notices->items[i].offers_folder = i == notices->count - 1;
    notices->items[notices->count - 1].seconds_left = OFFER_SECONDS;
    notices->folder = path_format("%s", folder);
}

bool notices_check(notices *notices, sb_result result, const sb_error *error) {
    if (result != SB_OK)
        notices_add(notices, NOTICE_ERROR, "%s", error->message);
    return result == SB_OK;
}

void notices_age(notices *notices, float seconds) {
    for (int i = notices->count - 1; i >= 0; i--) {
        notices->items[i].seconds_left -= seconds;
        if (notices->items[i].seconds_left <= 0)
            drop(notices, i);
    }
}
