// Painting together, over any transport. No call here uses GL or a network.
//
// A server puts all painters' events in one order. It needs only a world with no GL loader and no history, and
// sb_apply. Each painter has a peer, which shows their own paint at once, and corrects the pages where the server's
// order turns out to differ. So all worlds end with the paint of that order, to the byte on one driver.
#ifndef SPRAYBAKE_PEER_H
#define SPRAYBAKE_PEER_H

#include <spraybake/event.h>

typedef struct sb_peer sb_peer;

// While the peer lasts, whatever is applied to the world is this author's own, and goes to `send`, to be carried to
// the server in that order and once. The world's listener and checksum follow the server's order alone.
//
// Sprays, splats, drips, balls and decals show at once, and so do strokes, pictures, stencils, symmetry, and the
// undoing of those. A move or a bend shows at once, but paint meets it when the server has confirmed it. Other events
// wait for the server, and hold back the author's later ones meanwhile. Painters must not share a picture's number.
//
// The world must keep its whole history, and have no other peer. Add meshes and objects to it by events alone.
SB_API sb_result sb_peer_create(sb_world *world, uint32_t author, sb_listener *send, void *user, sb_peer **peer,
                                sb_error *error);
// What it showed and the server has not confirmed stays in the world, until a reset. NULL is allowed.
SB_API void sb_peer_destroy(sb_peer *peer);

// Call one of these for each event in the server's order: the first for another painter's, or for one from before
// this peer was made, and the second when the server has taken the oldest event that waits. The first gives
// SB_ERROR_HISTORY for an event of this author's while the world shows others that wait: call sb_peer_restart.
SB_API sb_result sb_peer_receive(sb_peer *peer, const sb_event *event, sb_error *error);
SB_API sb_result sb_peer_confirm(sb_peer *peer, sb_error *error);
// The server has refused the oldest event that waits. If the world has shown it, the result is SB_ERROR_HISTORY: call
// sb_peer_restart.
SB_API sb_result sb_peer_refuse(sb_peer *peer, sb_error *error);
// Resets the world, to receive the painting again from its start, as when its checksum differs from the server's. The
// events that wait are kept. They show again from sb_peer_resume on.
SB_API void sb_peer_restart(sb_peer *peer);
SB_API sb_result sb_peer_resume(sb_peer *peer, sb_error *error);

// How many events wait for the server, and one of them, oldest first, to send again after a lost connection. The
// event lasts until the next call on the peer or its world.
SB_API uint32_t sb_peer_waiting(const sb_peer *peer);
SB_API bool sb_peer_get_event(const sb_peer *peer, uint32_t index, sb_event *event);

// A codec writes a stream of events exactly, each as its difference from the earlier ones. A can's ray takes about
// five bytes, where sb_event_encode takes 70. Use one at each end of each direction, over a channel that loses nothing
// and keeps the order, and start both afresh with each connection.
typedef struct sb_codec sb_codec;

SB_API sb_result sb_codec_create(sb_codec **codec, sb_error *error);
// NULL is allowed.
SB_API void sb_codec_destroy(sb_codec *codec);
// As sb_event_encode, and it never takes more. After a failure the codec is as it was.
SB_API sb_result sb_codec_encode(sb_codec *codec, const sb_event *event, void *bytes, size_t capacity, size_t *size,
                                 sb_error *error);
// As sb_event_decode: the bytes may be untrusted. The event's text and data last as long as `bytes`, and at most
// until the codec's next call.
SB_API sb_result sb_codec_decode(sb_codec *codec, const void *bytes, size_t size, sb_event *event, size_t *used,
                                 sb_error *error);

#endif
