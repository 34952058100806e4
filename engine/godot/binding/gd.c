#include "godot/binding/gd.h"

#include "base/array.h"
#include "base/hash.h"
#include "base/memory.h"

#include <pthread.h>
#include <stdarg.h>

enum { MOST_ARGUMENTS = 8, NAME_SLOTS = 4096, MESSAGE_SIZE = 2048 };

gd_interface gd;

// Godot's loader threads make nodes and set their properties, so each thread has its own.
static _Thread_local ARRAY(variant) temporaries;

// Names are found by the address of their text. There are far more slots than the add-on has names.
static struct {
    const char *text;
    void *name;
} names[NAME_SLOTS];
static pthread_mutex_t names_lock = PTHREAD_MUTEX_INITIALIZER;

bool gd_start(GDExtensionInterfaceGetProcAddress find, GDExtensionClassLibraryPtr library) {
    bool found = true;
#define FIND(type, name) found = (gd.name = (type)(void (*)(void))find(#name)) && found;
    GD_FUNCTIONS(FIND)
    gd.find = find;
    gd.library = library;
    return found;
}

void gd_stop(void) {
    for (size_t i = 0; i < NAME_SLOTS; i++)
        if (names[i].text)
            gd.variant_get_ptr_destructor(GD_TYPE(STRING_NAME))(&names[i].name);
    memset(names, 0, sizeof names);
}

#define FORMAT_INTO(message, format)                                                                                   \
    char message[MESSAGE_SIZE];                                                                                        \
    va_list arguments;                                                                                                 \
    va_start(arguments, format);                                                                                       \
    vsnprintf(message, sizeof(message), format, arguments);                                                            \
    va_end(arguments)

void gd_error(const char *format, ...) {
    FORMAT_INTO(message, format);
    gd.print_error(message, "Spraybake", "addons/spraybake", 0, false);
}

void gd_warn(const char *format, ...) {
    FORMAT_INTO(message, format);
    gd.print_warning(message, "Spraybake", "addons/spraybake", 0, false);
}

variant gd_format(const char *format, ...) {
    FORMAT_INTO(message, format);
    return gd_string(message);
}

void gd_need(bool allocated) {
    if (allocated)
        return;
    gd_error("Spraybake is out of memory.");
    abort();
}

void *gd_alloc(size_t count, size_t size) {
    void *block = memory_calloc(count, size);
    gd_need(block);
    return block;
}

size_t gd_mark(void) {
    return temporaries.count;
}

// Destroying a value can call back into the add-on, so it leaves the list first.
void gd_release(size_t mark) {
    while (temporaries.count > mark) {
        variant last = temporaries.items[--temporaries.count];
        gd.variant_destroy(&last);
    }
    if (mark == 0) {
        memory_free(temporaries.items);
        memset(&temporaries, 0, sizeof temporaries);
    }
}

static variant temporary(variant value) {
    if (gd_type_of(value) > GD_TYPE(FLOAT))
        gd_need(array_push(&temporaries, value));
    return value;
}

void gd_keep(variant *place, variant value) {
    variant old = *place;
    gd.variant_new_copy(place, &value);
    gd.variant_destroy(&old);
}

void *gd_name(const char *text) {
    size_t at = hash_mix(0, (uintptr_t)text) % NAME_SLOTS;
    pthread_mutex_lock(&names_lock);
    while (names[at].text && names[at].text != text)
        at = (at + 1) % NAME_SLOTS;
    if (!names[at].text)
        gd.string_name_new_with_utf8_chars(&names[at].name, names[at].text = text);
    pthread_mutex_unlock(&names_lock);
    return &names[at].name;
}

variant gd_from(gd_type type, const void *value) {
    variant made;
    gd.get_variant_from_type_constructor(type)(&made, (void *)value);
    return temporary(made);
}

variant gd_bool(bool value) {
    return gd_from(GD_TYPE(BOOL), &(GDExtensionBool){value});
}

variant gd_int(int64_t value) {
    return gd_from(GD_TYPE(INT), &value);
}

variant gd_float(double value) {
    return gd_from(GD_TYPE(FLOAT), &value);
}

static variant take_string(void *string) {
    variant made = gd_from(GD_TYPE(STRING), &string);
    gd.variant_get_ptr_destructor(GD_TYPE(STRING))(&string);
    return made;
}

variant gd_string(const char *text) {
    void *string;
    gd.string_new_with_utf8_chars(&string, text);
    return take_string(string);
}

variant gd_vector(sb_vec3 value) {
    return gd_from(GD_TYPE(VECTOR3), &value);
}

variant gd_color(sb_color color) {
    const float channels[4] = {(float)(color >> 16 & 255) / 255, (float)(color >> 8 & 255) / 255,
                               (float)(color & 255) / 255, 1};
    return gd_from(GD_TYPE(COLOR), channels);
}

static variant from_pointer(void *object) {
    return object ? gd_from(GD_TYPE(OBJECT), &object) : GD_NIL;
}

variant gd_object(uint64_t id) {
    return from_pointer(id ? gd.object_get_instance_from_id(id) : NULL);
}

variant gd_singleton(const char *name) {
    return from_pointer(gd.global_get_singleton(gd_name(name)));
}

variant gd_new(const char *class_name) {
    return gd_call(gd_singleton("ClassDB"), "instantiate", gd_string(class_name));
}

variant gd_packed(gd_type type, size_t count) {
    variant made = gd_make_with(type, NULL, 0);
    gd_need(gd_to_int(gd_call(made, "resize", gd_int((int64_t)count))) == 0);
    return made;
}

variant gd_image(int width, int height, const void *pixels) {
    enum { IMAGE_FORMAT_RGBA8 = 5 };
    size_t size = (size_t)width * (size_t)height * 4;
    variant bytes = gd_packed(GD_TYPE(PACKED_BYTE_ARRAY), size), image = gd_new("Image");
    if (pixels)
        memcpy(gd_items(bytes), pixels, size);
    gd_call(image, "set_data", gd_int(width), gd_int(height), gd_bool(false), gd_int(IMAGE_FORMAT_RGBA8), bytes);
    return image;
}

gd_type gd_type_of(variant value) {
    return gd.variant_get_type(&value);
}

const char *gd_type_name(gd_type type) {
    void *string;
    gd.variant_get_type_name(type, &string);
    return gd_text(take_string(string));
}

bool gd_true(variant value) {
    return gd.variant_booleanize(&value);
}

static void *inside(variant *value) {
    return gd.variant_get_ptr_internal_getter(gd_type_of(*value))(value);
}

int64_t gd_to_int(variant value) {
    return gd_type_of(value) == GD_TYPE(INT) ? *(const int64_t *)inside(&value) : gd_true(value);
}

double gd_to_float(variant value) {
    return gd_type_of(value) == GD_TYPE(FLOAT) ? *(const double *)inside(&value) : (double)gd_to_int(value);
}

sb_vec3 gd_to_vector(variant value) {
    return gd_type_of(value) == GD_TYPE(VECTOR3) ? *(const sb_vec3 *)inside(&value) : (sb_vec3){0};
}

sb_color gd_to_color(variant value) {
    sb_color color = 0;
    for (int i = 0; i < 3 && gd_type_of(value) == GD_TYPE(COLOR); i++)
        color = color << 8 | (sb_color)lroundf(255 * fminf(fmaxf(((const float *)inside(&value))[i], 0), 1));
    return color;
}

// A Transform3D is the rows of its basis, and then its origin.
mat4s gd_to_matrix(variant transform) {
    mat4s matrix = glms_mat4_identity();
    if (gd_type_of(transform) != GD_TYPE(TRANSFORM3D))
        return matrix;
    const float *values = inside(&transform);
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++)
            matrix.raw[column][row] = values[3 * row + column];
        matrix.raw[3][row] = values[9 + row];
    }
    return matrix;
}

const char *gd_text(variant value) {
    void *string = NULL;
    gd.variant_stringify(&value, &string);
    GDExtensionInt size = gd.string_to_utf8_chars(&string, NULL, 0);
    char *text = gd_items(gd_packed(GD_TYPE(PACKED_BYTE_ARRAY), (size_t)size + 1));
    gd.string_to_utf8_chars(&string, text, size);
    text[size] = 0;
    gd.variant_get_ptr_destructor(GD_TYPE(STRING))(&string);
    return text;
}

uint64_t gd_hash(variant value) {
    return (uint64_t)gd.variant_hash(&value);
}

uint64_t gd_id(variant value) {
    return gd_type_of(value) == GD_TYPE(OBJECT) ? gd.variant_get_object_instance_id(&value) : 0;
}

bool gd_is(variant value, const char *class_name) {
    return gd_id(gd_object(gd_id(value))) && gd_true(gd_call(value, "is_class", gd_string(class_name)));
}

size_t gd_size(variant value) {
    return gd_type_of(value) == GD_TYPE(NIL) ? 0 : (size_t)gd_to_int(gd_ask(value, "size"));
}

void *gd_items(variant packed) {
    switch (gd_size(packed) > 0 ? gd_type_of(packed) : GD_TYPE(NIL)) {
    case GD_TYPE(PACKED_BYTE_ARRAY):
        return gd.packed_byte_array_operator_index(inside(&packed), 0);
    case GD_TYPE(PACKED_INT32_ARRAY):
        return gd.packed_int32_array_operator_index(inside(&packed), 0);
    case GD_TYPE(PACKED_FLOAT32_ARRAY):
        return gd.packed_float32_array_operator_index(inside(&packed), 0);
    case GD_TYPE(PACKED_VECTOR2_ARRAY):
        return gd.packed_vector2_array_operator_index(inside(&packed), 0);
    case GD_TYPE(PACKED_VECTOR3_ARRAY):
        return gd.packed_vector3_array_operator_index(inside(&packed), 0);
    case GD_TYPE(PACKED_COLOR_ARRAY):
        return gd.packed_color_array_operator_index(inside(&packed), 0);
    default:
        return NULL;
    }
}

size_t gd_item_size(gd_type packed) {
    static const uint8_t sizes[GD_TYPE(VARIANT_MAX)] = {
        [GD_TYPE(PACKED_BYTE_ARRAY)] = 1,    [GD_TYPE(PACKED_INT32_ARRAY)] = 4,    [GD_TYPE(PACKED_FLOAT32_ARRAY)] = 4,
        [GD_TYPE(PACKED_VECTOR2_ARRAY)] = 8, [GD_TYPE(PACKED_VECTOR3_ARRAY)] = 12, [GD_TYPE(PACKED_COLOR_ARRAY)] = 16};
    return sizes[packed];
}

static variant get_by(variant owner, variant key) {
    variant found;
    GDExtensionBool valid;
    gd.variant_get(&owner, &key, &found, &valid);
    temporary(found);
    return valid ? found : GD_NIL;
}

variant gd_at(variant collection, size_t index) {
    return get_by(collection, gd_int((int64_t)index));
}

variant gd_get(variant owner, const char *key) {
    return get_by(owner, gd_from(GD_TYPE(STRING_NAME), gd_name(key)));
}

void gd_set_at(variant collection, size_t index, variant value) {
    variant key = gd_int((int64_t)index);
    gd.variant_set(&collection, &key, &value, &(GDExtensionBool){0});
}

void gd_set(variant owner, const char *key, variant value) {
    variant name = gd_string(key);
    GDExtensionBool valid;
    gd.variant_set(&owner, &name, &value, &valid);
    if (!valid)
        gd_error("Spraybake could not set %s in this version of Godot.", key);
}

variant gd_call_with(variant self, const char *method, const variant *arguments, size_t count) {
    const void *pointers[MOST_ARGUMENTS] = {0};
    for (size_t i = 0; i < count; i++)
        pointers[i] = &arguments[i];
    variant result;
    GDExtensionCallError error;
    gd.variant_call(&self, gd_name(method), pointers, (GDExtensionInt)count, &result, &error);
    if (error.error != GDEXTENSION_CALL_OK)
        gd_error("Spraybake could not call %s in this version of Godot (error %d).", method, (int)error.error);
    return temporary(result);
}

variant gd_make_with(gd_type type, const variant *arguments, size_t count) {
    const void *pointers[MOST_ARGUMENTS] = {0};
    for (size_t i = 0; i < count; i++)
        pointers[i] = &arguments[i];
    variant made;
    gd.variant_construct(type, &made, pointers, (int32_t)count, &(GDExtensionCallError){0});
    return temporary(made);
}

void gd_connect(variant source, const char *signal, variant target, const char *method, uint64_t bound) {
    variant name = gd_string(signal), callable = gd_make(CALLABLE, target, gd_string(method));
    if (bound)
        callable = gd_call(callable, "bind", gd_int((int64_t)bound));
    if (!gd_true(gd_call(source, "is_connected", name, callable)))
        gd_call(source, "connect", name, callable);
}
