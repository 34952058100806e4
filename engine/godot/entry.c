// Where Godot enters the add-on.
#include "godot/nodes/nodes.h"

static const class_def *const classes[] = {&world_class, &can_class, &probe_class};

static void initialize(void *user, GDExtensionInitializationLevel level) {
    for (size_t i = 0; i < COUNT_OF(classes); i++) {
        if (level == GDEXTENSION_INITIALIZATION_SCENE)
            class_register(classes[i]);
        else if (level == GDEXTENSION_INITIALIZATION_EDITOR)
            class_document(classes[i]);
    }
    gd_release(0);
}

static void deinitialize(void *user, GDExtensionInitializationLevel level) {
    if (level != GDEXTENSION_INITIALIZATION_SCENE)
        return;
    for (size_t i = COUNT_OF(classes); i-- > 0;)
        class_unregister(classes[i]);
    gd_stop();
}

SB_API GDExtensionBool spraybake_godot_start(GDExtensionInterfaceGetProcAddress find,
                                             GDExtensionClassLibraryPtr library,
                                             GDExtensionInitialization *initialization);

GDExtensionBool spraybake_godot_start(GDExtensionInterfaceGetProcAddress find, GDExtensionClassLibraryPtr library,
                                      GDExtensionInitialization *initialization) {
    *initialization = (GDExtensionInitialization){GDEXTENSION_INITIALIZATION_SCENE, NULL, initialize, deinitialize};
    return gd_start(find, library);
}
