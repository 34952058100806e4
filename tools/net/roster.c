#include "net/roster.h"

#include "net/failure.h"
#include "net/rules.h"

#include <errno.h>
#include <sodium.h>
#include <stdlib.h>

static sb_result fail(const roster *roster, const char *name, sb_error *error) {
    return NET_FAIL(error, SB_ERROR_IO, "%.800s/%s: %s", roster->folder, name, strerror(errno));
}

static bool open_file(const roster *roster, machine_file *file, const char *name, uint64_t *size) {
    char path[SYSTEM_PATH_SIZE + 16];
    snprintf(path, sizeof path, "%s/%s", roster->folder, name);
    return machine_open(file, path, size);
}

static sb_result read_key(roster *roster, sb_error *error) {
    uint64_t size;
    if (!open_file(roster, &roster->key_file, "key", &size))
        return fail(roster, "key", error);
    if (size == 0)
        return roster_change_key(roster, error);
    if (size == sizeof roster->key && !machine_read(&roster->key_file, 0, roster->key, sizeof roster->key))
        return fail(roster, "key", error);
    if (size != sizeof roster->key || sodium_is_zero(roster->key, sizeof roster->key))
        return NET_FAIL(error, SB_ERROR_FORMAT, "%.800s/key is damaged. Delete it to get a new key", roster->folder);
    return SB_OK;
}

static sb_result read_cards(roster *roster, sb_error *error) {
    uint64_t size;
    if (!open_file(roster, &roster->card_file, "painters", &size))
        return fail(roster, "painters", error);
    for (size_t author = 0; author < size / sizeof(roster_card) && author < PROTOCOL_MAX_AUTHORS; author++) {
        roster_painter *painter = &roster->painters[author];
        if (!machine_read(&roster->card_file, author * sizeof painter->card, &painter->card, sizeof painter->card))
            return fail(roster, "painters", error);
        painter->card.name[PROTOCOL_NAME_SIZE - 1] = '\0';
        wire_clean_text(painter->card.name);
        painter->used = !sodium_is_zero(painter->card.identity_hash, sizeof painter->card.identity_hash);
    }
    return SB_OK;
}

sb_result roster_open(roster *roster, const char *folder, sb_error *error) {
    *roster = (struct roster){.painters = calloc(PROTOCOL_MAX_AUTHORS, sizeof *roster->painters)};
    snprintf(roster->folder, sizeof roster->folder, "%s", folder);
    if (!roster->painters || sodium_init() < 0)
        return NET_OUT_OF_MEMORY(error);
    NET_TRY(read_key(roster, error));
    return read_cards(roster, error);
}

void roster_close(roster *roster) {
    machine_close(&roster->key_file);
    machine_close(&roster->card_file);
    free(roster->painters);
    sodium_memzero(roster, sizeof *roster);
}

sb_result roster_change_key(roster *roster, sb_error *error) {
    uint8_t key[INVITATION_KEY_BYTES];
    randombytes_buf(key, sizeof key);
    if (!machine_write(&roster->key_file, 0, key, sizeof key))
        return fail(roster, "key", error);
    memcpy(roster->key, key, sizeof key);
    return SB_OK;
}

// The host's number if there is none.
static uint32_t find_place(const roster *roster, const roster_card *card) {
    uint32_t unused = PROTOCOL_HOST;
    for (uint32_t author = PROTOCOL_MAX_AUTHORS - 1; author > PROTOCOL_HOST; author--) {
        const roster_painter *painter = &roster->painters[author];
        if (!painter->used)
            unused = author;
        else if (memcmp(painter->card.identity_hash, card->identity_hash, sizeof card->identity_hash) == 0)
            return author;
    }
    return unused;
}

sb_result roster_enrol(roster *roster, const uint8_t identity[PROTOCOL_IDENTITY_BYTES], const char *name,
                       uint32_t *author, sb_error *error) {
    roster_card card = {0};
    crypto_generichash(card.identity_hash, sizeof card.identity_hash, identity, PROTOCOL_IDENTITY_BYTES, NULL, 0);
    snprintf(card.name, sizeof card.name, "%s", name);
    *author = find_place(roster, &card);
    if (*author == PROTOCOL_HOST)
        return NET_FAIL(error, SB_ERROR_LIMIT, "This painting has had the most guests that one can have");
    roster_painter *painter = &roster->painters[*author];
    if (memcmp(&painter->card, &card, sizeof card) != 0 &&
        !machine_write(&roster->card_file, *author * sizeof card, &card, sizeof card))
        return fail(roster, "painters", error);
    painter->card = card;
    painter->used = true;
    return SB_OK;
}

void roster_count(roster *roster, const sb_event *event) {
    if (event->op == SB_OP_IMAGE && event->image / PROTOCOL_IMAGES < PROTOCOL_MAX_AUTHORS)
        roster->painters[event->image / PROTOCOL_IMAGES].pixels += rules_pixels(event);
    if (event->author >= PROTOCOL_MAX_AUTHORS)
        return;
    roster_painter *painter = &roster->painters[event->author];
    painter->used = true;
    if (rules_is_undoable(event)) {
        painter->undos += !painter->in_stroke;
        painter->redos = 0;
        painter->in_stroke = true;
    } else if (event->op == SB_OP_STROKE) {
        painter->in_stroke = false;
    } else if (event->op == SB_OP_UNDO && painter->undos) {
        painter->undos--;
        painter->redos++;
        painter->in_stroke = false;
    } else if (event->op == SB_OP_REDO && painter->redos) {
        painter->undos++;
        painter->redos--;
    }
}
