// The messages between a painter and a server, and the parts of them that both ends read or write.
//
// A painter says HELLO, gets WELCOME, loads the scene, and says FOLLOW. From then on it sends its events, and gets the
// server's order in batches. A place in that order is an offset in the server's ledger. Each painter's events have
// serial numbers from 1, which are never sent: both ends count them.
#pragma once

#include "net/wire.h"

#include <math.h>
#include <spraybake/can.h>
#include <spraybake/peer.h>
#include <spraybake/world.h>

// Both ends must have the same one. The last part rises when a message changes within a release.
#define PROTOCOL_RELEASE SPRAYBAKE_VERSION "-1"
// Seconds between a painter's packets, and between those that tell it where the others are.
#define PROTOCOL_PERIOD 0.05

enum {
    PROTOCOL_MAX_PAINTERS = 16,   // at one time
    PROTOCOL_MAX_AUTHORS = 16384, // in the life of a painting
    PROTOCOL_HOST = 0,            // the author who paints in the game that hosts
    PROTOCOL_IMAGES = 65536,      // an author's pictures are numbered from that many times their own number, plus 1
    PROTOCOL_IDENTITY_BYTES = 16,
    PROTOCOL_NAME_SIZE = 32,
    PROTOCOL_TEXT_SIZE = 512,
    PROTOCOL_LONGEST_MESSAGE = SB_MAX_LINE_BYTES,
    // A painter has at most this many events on their way, and only one of them larger than a small one.
    PROTOCOL_WINDOW = 8192,
    PROTOCOL_SMALL_EVENT = 256, // bytes
};

// The first two, and the start of HELLO, are the same in all releases.
typedef enum protocol_kind {
    PROTOCOL_HELLO,   // release, identity, name
    PROTOCOL_GOODBYE, // why the server has sent the painter away for good

    // From a painter.
    PROTOCOL_FOLLOW,    // place, checksum there, the last serial that it has had an answer for
    PROTOCOL_EVENTS,    // events, through the codec
    PROTOCOL_PRESENCE,  // a protocol_presence. From the server, its author comes first
    PROTOCOL_REMOVE,    // author. This and the next two are for the host alone
    PROTOCOL_TAKE_BACK, // author
    PROTOCOL_CHANGE_KEY,

    // From the server.
    PROTOCOL_WELCOME, // a protocol_welcome
    PROTOCOL_RESTART, // the painter's place is not in this order, so the batches begin at its start
    PROTOCOL_BATCH,   // items, ITEM_END, the place after them, how far the order goes on, the checksum there
    PROTOCOL_ARRIVED, // author, name
    PROTOCOL_LEFT,    // author
    PROTOCOL_KEY,     // the new key, with which to connect again
    PROTOCOL_NOTICE,  // text to show
    PROTOCOL_REST,    // before the first batch: a rest that holds from the painting's start, without the codec
} protocol_kind;

typedef enum protocol_item {
    PROTOCOL_ITEM_END,
    PROTOCOL_ITEM_EVENT,     // an event, through the codec
    PROTOCOL_ITEM_REFUSED,   // why the painter's oldest waiting event is refused
    PROTOCOL_ITEM_CONFIRMED, // this number confirms one of its events, the next number two, and so on
} protocol_item;

typedef struct protocol_welcome {
    uint32_t author;
    uint64_t taken; // the serial of this author's last event that the server has stored or refused
    uint64_t fingerprint;
    char scene[256];       // a place's name, or a model's file name. It is never a path
    sb_world_def settings; // those that a recording remembers
} protocol_welcome;

void protocol_put_welcome(wire_queue *queue, const protocol_welcome *welcome);
void protocol_get_welcome(wire_reader *reader, protocol_welcome *welcome);

// The scene's train, which the painter who last worked it drives for all.
typedef struct protocol_train {
    uint32_t turn; // higher for each later use
    bool driving;  // the rest is given
    uint32_t phase, leg;
    float seconds, doors_seconds;
} protocol_train;

// What the others see of a painter. It is no part of the painting.
typedef struct protocol_presence {
    bool shown, on_foot;
    sb_vec3 eye, look;
    sb_vec3 nozzle, aim;
    sb_color color;
    sb_cap cap;
    float pressure, scale;
    uint32_t held; // the index of the prop that they carry, plus 1; or 0. The server grants it to one at a time
    protocol_train train;
} protocol_presence;

void protocol_put_presence(wire_queue *queue, const protocol_presence *presence);
void protocol_get_presence(wire_reader *reader, protocol_presence *presence);

// With a NULL codec, these use sb_event_encode and sb_event_decode.
sb_result protocol_put_event(wire_queue *queue, sb_codec *codec, const sb_event *event, sb_error *error);
// Its text and data point into the reader's bytes.
sb_result protocol_get_event(wire_reader *reader, sb_codec *codec, sb_event *event, sb_error *error);

// Writes a whole message that holds only text, or only a number.
void protocol_say(wire_queue *queue, protocol_kind kind, const char *text);
void protocol_say_number(wire_queue *queue, protocol_kind kind, uint64_t number);
