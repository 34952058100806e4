// Spraybake: spray paint that is baked into each object's own texture. This header includes all the others.
//
// Units are metres, seconds and degrees; Y is up and the axes are right-handed, as in glTF.
//
// Definition structs start with a `size` and come from the inline function beside them, which fills in the defaults.
// Any other is refused. Releases add fields, so compile a program against the release that it runs with.
//
// A world, and all that is made from it, belongs to one thread at a time. Calls marked "GL" need the world's
// OpenGL 4.5 context to be current, and leave its state as they found it.
//
// The core library has every call but those of files.h, recording.h and render.h.
#ifndef SPRAYBAKE_H
#define SPRAYBAKE_H

#include <spraybake/base.h>
#include <spraybake/can.h>
#include <spraybake/context.h>
#include <spraybake/event.h>
#include <spraybake/files.h>
#include <spraybake/paint.h>
#include <spraybake/peer.h>
#include <spraybake/process.h>
#include <spraybake/readback.h>
#include <spraybake/recording.h>
#include <spraybake/render.h>
#include <spraybake/save.h>
#include <spraybake/score.h>
#include <spraybake/world.h>

#endif
