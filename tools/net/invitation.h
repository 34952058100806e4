// An invitation, ADDRESS:PORT/KEY: where a server listens, and the secret that lets a painter in.
#pragma once

#include <spraybake/base.h>

enum { INVITATION_KEY_BYTES = 24, INVITATION_TEXT_SIZE = 320, INVITATION_DEFAULT_PORT = 28470 };

#define INVITATION_LOOPBACK "127.0.0.1"

typedef struct invitation {
    char address[256]; // an IPv4 address or a host's name
    uint16_t port;
    uint8_t key[INVITATION_KEY_BYTES];
} invitation;

// Reads ADDRESS:PORT, and leaves the key as it is.
bool invitation_parse_place(const char *text, invitation *place);
// Blanks round the text do not matter. The error never quotes it, since it may hold a key.
sb_result invitation_parse(const char *text, invitation *parsed, sb_error *error);
// Copies an argument of the program's, and then blanks its key, since other users can read a command line.
void invitation_take_argument(char *argument, char text[INVITATION_TEXT_SIZE]);
void invitation_format(const invitation *invitation, char text[INVITATION_TEXT_SIZE]);
