#include "net/invitation.h"

#include "net/failure.h"

#include <sodium.h>
#include <stdlib.h>
#include <string.h>

#define BLANKS " \t\r\n"
#define DIGITS "0123456789"
#define ADDRESS_CHARACTERS DIGITS ".-abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

enum { BASE64 = sodium_base64_VARIANT_URLSAFE_NO_PADDING };

// Returns what follows the port, or NULL.
static const char *read_place(const char *text, invitation *place) {
    size_t length = strspn(text, ADDRESS_CHARACTERS);
    if (length == 0 || length >= sizeof place->address || text[length] != ':')
        return NULL;
    const char *port = text + length + 1;
    size_t digits = strspn(port, DIGITS);
    if (digits == 0 || strtoul(port, NULL, 10) > UINT16_MAX)
        return NULL;
    snprintf(place->address, sizeof place->address, "%.*s", (int)length, text);
    place->port = (uint16_t)strtoul(port, NULL, 10);
    return port + digits;
}

bool invitation_parse_place(const char *text, invitation *place) {
    const char *rest = read_place(text, place);
    return rest && !*rest;
}

sb_result invitation_parse(const char *text, invitation *parsed, sb_error *error) {
    const char *rest = read_place(text + strspn(text, BLANKS), parsed);
    if (!rest || *rest != '/' || parsed->port == 0)
        return NET_FAIL(error, SB_ERROR_FORMAT, "That is not an invitation, which has the form ADDRESS:PORT/KEY");
    size_t size = 0;
    if (sodium_base642bin(parsed->key, sizeof parsed->key, rest + 1, strlen(rest + 1), BLANKS, &size, NULL, BASE64) ||
        size != sizeof parsed->key)
        return NET_FAIL(error, SB_ERROR_FORMAT, "The invitation's key is cut short or damaged. Copy all of it");
    return SB_OK;
}

void invitation_take_argument(char *argument, char text[INVITATION_TEXT_SIZE]) {
    snprintf(text, INVITATION_TEXT_SIZE, "%s", argument + strspn(argument, BLANKS));
    char *slash = strchr(argument, '/');
    if (slash)
        memset(slash + 1, '*', strlen(slash + 1));
}

void invitation_format(const invitation *invitation, char text[INVITATION_TEXT_SIZE]) {
    char key[sodium_base64_ENCODED_LEN(INVITATION_KEY_BYTES, BASE64)];
    sodium_bin2base64(key, sizeof key, invitation->key, sizeof invitation->key, BASE64);
    snprintf(text, INVITATION_TEXT_SIZE, "%s:%d/%s", invitation->address, invitation->port, key);
}
