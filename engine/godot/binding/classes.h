// Node classes, each described by one table from which both Godot's class and its reference page are made.
#pragma once

#include "godot/binding/gd.h"

enum { CLASS_MOST_ARGUMENTS = 6, CLASS_MOST_PROPERTIES = 16 };

// Godot's numbers for Node's notifications.
enum {
    NOTIFY_PREDELETE = 1,
    NOTIFY_ENTER_TREE = 10,
    NOTIFY_EXIT_TREE = 11,
    NOTIFY_CHILD_ORDER_CHANGED = 24,
};

// The first member of each class's own struct.
typedef struct instance {
    const struct class_def *class;
    uint64_t id;
    variant properties[CLASS_MOST_PROPERTIES];
} instance;

typedef struct value_def {
    const char *name;
    gd_type type;
    const char *class_name; // of an object, or "Class.Enum" for a number
    const char *initial;    // the default as GDScript writes it, or NULL
} value_def;

typedef struct method_def {
    value_def result; // it has the method's name; one that starts with '_' is left out of the reference
    // Each argument has its declared type, and objects are of their class or null.
    variant (*run)(instance *self, const variant *arguments);
    value_def arguments[CLASS_MOST_ARGUMENTS];
    const char *about;
} method_def;

typedef struct property_def {
    value_def value;
    const char *setter, *getter;
    double least, most;  // a number outside them is refused
    const char *choices; // an enum's names in the inspector, with commas between
    const char *about;
} property_def;

#define CLASS_PROPERTY(name, type, class_name, initial)                                                                \
    {name, GD_TYPE(type), class_name, initial}, .setter = "set_" name, .getter = "get_" name

typedef struct constant_def {
    const char *enum_name, *name;
    int value;
    const char *about;
} constant_def;

// The class extends Node3D. Each list ends with an entry that has no name, and each function may be NULL.
typedef struct class_def {
    const char *name, *brief, *about;
    size_t size;
    const method_def *methods;
    const property_def *properties;
    const constant_def *constants;
    // In a running game only.
    void (*notify)(instance *self, int what);
    // False refuses the value.
    bool (*may_set)(instance *self, size_t property, variant value);
    // Appends the configuration warnings to a PackedStringArray.
    void (*warn)(instance *self, variant warnings);
} class_def;

void class_register(const class_def *class);
void class_unregister(const class_def *class);
// Gives the editor the class's reference page.
void class_document(const class_def *class);

// NULL unless the value is a living node of that class.
instance *class_instance(variant value, const class_def *class);
// The node's name with its path, if it has one, for messages.
const char *class_describe(variant node);
