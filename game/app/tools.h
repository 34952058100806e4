// The tools. The player has one in hand at a time, and it decides what the buttons, the wheel and the arrows do.
//
// Each tool is one file in tools/ and one row of the table in tools.c.
#pragma once

#include "app/state.h"
#include "base/basics.h"
#include "screens/hud.h"

typedef struct tool {
    // These apply while it is in hand. All but `adjust` and `overlay` may be left out.
    const binding *overrides; // in the scene, they come before all other bindings
    bool sprays;              // the left button and the trigger spray; otherwise a press is COMMAND_ACCEPT
    bool keeps_wheel;         // the wheel adjusts it even in the views where the wheel would zoom
    void (*adjust)(game *game, float notches, float right, float up); // for the wheel and the arrows
    void (*turn)(game *game, float right, float down);                // degrees, for the mouse while R is held on foot
    void (*update)(game *game, const input_frame *input);             // each frame, once the player has aimed
    void (*advance)(game *game, float seconds);                       // each frame, once its command has run
    void (*overlay)(game *game);                                      // draws its hints and guides
    rect (*panel)(game *game, widgets *widgets); // for one that belongs to the orbit view; it returns the panel's area
    void (*put_away)(game *game);

    // These apply whichever tool is in hand, and may be left out.
    const binding *bindings;
    void (*show)(game *game, effects_state *effects); // adds what it has put in the scene
    void (*transfer)(game *game, store_cursor json);  // reads or writes its part of the painting's saved state
    void (*close)(game *game);                        // the painting has been closed
} tool;

extern const tool can_tool, prop_tool, stencil_tool, sketch_tool, replay_tool, parts_tool, logo_tool, symmetry_tool;
// Ends with NULL.
extern const tool *const tools[];
extern const binding tools_bindings[];

// Puts away the tool in hand, unless it is this one.
void tools_take(game *game, const tool *taken);
// Takes the can again. A binding can run it.
void tools_put_away(game *game, int unused);
// The bindings that put away a tool with a panel.
#define TOOLS_WAYS_OUT                                                                                                 \
    {COMMAND_BACK, tools_put_away, 0, 0}, {COMMAND_MENU, tools_put_away, 0, BINDING_KEYS}, {                           \
        COMMAND_SPLAT, tools_put_away, 0, 0                                                                            \
    }
// The `adjust` of a tool that has nothing to adjust: it turns and zooms the orbit view.
void tools_turn_view(game *game, float notches, float right, float up);
void tools_show_hints(const game *game, const hud_hint *hints, int count);

// Where the player looked at the end of one segment of the mouse's path.
typedef struct can_aim {
    camera camera;
    float x, y;
} can_aim;

// Moves the can through the frame, and sprays if the tool in hand does. `aims` has one for each of the input's moves.
void can_move(game *game, const input_frame *input, can_aim *aims);

// False, with a notice, if the layer is hidden, as paint on it could not be seen.
bool can_may_paint(game *game);

bool symmetry_is_on(const game *game);

// Lists the built-in stencils, and those in the player's data folder.
void stencil_init(stencil *stencil);
void stencil_free(stencil *stencil);
// What the player calls one of the files.
path stencil_name(const char *file);
// The stencil that is up, if it is wrapped round a curved surface; or NULL.
const surface_grid *stencil_wrapped(const game *game);
// The engine's stencil is a flat card. A wrapped one is rolled along its surface, so that it lies flush wherever the
// can is aimed. Call this before spraying at `point` with a cone of radius `reach`.
void stencil_roll_to(game *game, vec3s point, float reach);

// Takes the replay in hand, or says why it cannot be.
void replay_start(game *game, int unused);

// Takes the picture in the game's `file` in hand as the sketch. The painting keeps a copy of it.
void sketch_open(game *game, int unused);
