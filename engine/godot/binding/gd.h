// Godot's values and calls, from C.
//
// A variant that a function here returns is a temporary: it lasts until gd_release is called with an earlier mark,
// which happens whenever a call from Godot returns. gd_keep stores one for longer. A zeroed variant is null.
#pragma once

#include "base/printf_like.h"
#include "geometry/vector.h"

#include <gdextension_interface.h>

#define GD_TYPE(name) GDEXTENSION_VARIANT_TYPE_##name
#define GD_NIL ((variant){{0}})

typedef GDExtensionVariantType gd_type;

// The size is that of Godot's usual builds, which have single precision.
typedef struct variant {
    uint64_t words[3];
} variant;

// The functions of Godot's interface that are used.
#define GD_FUNCTIONS(F)                                                                                                \
    F(GDExtensionInterfacePrintError, print_error)                                                                     \
    F(GDExtensionInterfacePrintWarning, print_warning)                                                                 \
    F(GDExtensionInterfaceVariantNewCopy, variant_new_copy)                                                            \
    F(GDExtensionInterfaceVariantDestroy, variant_destroy)                                                             \
    F(GDExtensionInterfaceVariantCall, variant_call)                                                                   \
    F(GDExtensionInterfaceVariantConstruct, variant_construct)                                                         \
    F(GDExtensionInterfaceVariantGet, variant_get)                                                                     \
    F(GDExtensionInterfaceVariantSet, variant_set)                                                                     \
    F(GDExtensionInterfaceVariantBooleanize, variant_booleanize)                                                       \
    F(GDExtensionInterfaceVariantHash, variant_hash)                                                                   \
    F(GDExtensionInterfaceVariantStringify, variant_stringify)                                                         \
    F(GDExtensionInterfaceVariantGetType, variant_get_type)                                                            \
    F(GDExtensionInterfaceVariantCanConvertStrict, variant_can_convert_strict)                                         \
    F(GDExtensionInterfaceVariantGetTypeName, variant_get_type_name)                                                   \
    F(GDExtensionInterfaceVariantGetObjectInstanceId, variant_get_object_instance_id)                                  \
    F(GDExtensionInterfaceGetVariantFromTypeConstructor, get_variant_from_type_constructor)                            \
    F(GDExtensionInterfaceGetVariantToTypeConstructor, get_variant_to_type_constructor)                                \
    F(GDExtensionInterfaceGetVariantGetInternalPtrFunc, variant_get_ptr_internal_getter)                               \
    F(GDExtensionInterfaceVariantGetPtrDestructor, variant_get_ptr_destructor)                                         \
    F(GDExtensionInterfaceStringNewWithUtf8Chars, string_new_with_utf8_chars)                                          \
    F(GDExtensionInterfaceStringToUtf8Chars, string_to_utf8_chars)                                                     \
    F(GDExtensionInterfaceStringNameNewWithUtf8Chars, string_name_new_with_utf8_chars)                                 \
    F(GDExtensionInterfacePackedByteArrayOperatorIndex, packed_byte_array_operator_index)                              \
    F(GDExtensionInterfacePackedInt32ArrayOperatorIndex, packed_int32_array_operator_index)                            \
    F(GDExtensionInterfacePackedFloat32ArrayOperatorIndex, packed_float32_array_operator_index)                        \
    F(GDExtensionInterfacePackedVector2ArrayOperatorIndex, packed_vector2_array_operator_index)                        \
    F(GDExtensionInterfacePackedVector3ArrayOperatorIndex, packed_vector3_array_operator_index)                        \
    F(GDExtensionInterfacePackedColorArrayOperatorIndex, packed_color_array_operator_index)                            \
    F(GDExtensionInterfaceGlobalGetSingleton, global_get_singleton)                                                    \
    F(GDExtensionInterfaceObjectSetInstance, object_set_instance)                                                      \
    F(GDExtensionInterfaceObjectGetInstanceFromId, object_get_instance_from_id)                                        \
    F(GDExtensionInterfaceObjectGetInstanceBinding, object_get_instance_binding)                                       \
    F(GDExtensionInterfaceObjectSetInstanceBinding, object_set_instance_binding)                                       \
    F(GDExtensionInterfaceRefSetObject, ref_set_object)                                                                \
    F(GDExtensionInterfaceClassdbConstructObject2, classdb_construct_object2)                                          \
    F(GDExtensionInterfaceClassdbRegisterExtensionClass5, classdb_register_extension_class5)                           \
    F(GDExtensionInterfaceClassdbRegisterExtensionClassMethod, classdb_register_extension_class_method)                \
    F(GDExtensionInterfaceClassdbRegisterExtensionClassProperty, classdb_register_extension_class_property)            \
    F(GDExtensionInterfaceClassdbRegisterExtensionClassIntegerConstant,                                                \
      classdb_register_extension_class_integer_constant)                                                               \
    F(GDExtensionInterfaceClassdbUnregisterExtensionClass, classdb_unregister_extension_class)

typedef struct gd_interface {
#define GD_MEMBER(type, name) type name;
    GD_FUNCTIONS(GD_MEMBER)
#undef GD_MEMBER
    GDExtensionInterfaceGetProcAddress find;
    GDExtensionClassLibraryPtr library;
} gd_interface;

extern gd_interface gd;

// False if this Godot lacks one of the functions.
bool gd_start(GDExtensionInterfaceGetProcAddress find, GDExtensionClassLibraryPtr library);
void gd_stop(void);

// These go to Godot's debugger and output. Any thread may call them.
PRINTF_LIKE(1, 2) void gd_error(const char *format, ...);
PRINTF_LIKE(1, 2) void gd_warn(const char *format, ...);
// Godot itself ends the process when it is out of memory, and so does this if `allocated` is false.
void gd_need(bool allocated);
// Zeroed memory, under that rule. Free it.
void *gd_alloc(size_t count, size_t size);

size_t gd_mark(void);
void gd_release(size_t mark);
// Replaces what `place` holds. Keep GD_NIL there to let it go.
void gd_keep(variant *place, variant value);

// A StringName that lasts until gd_stop. The text must last as long.
void *gd_name(const char *text);

// `value` points to that type as Godot lays it out.
variant gd_from(gd_type type, const void *value);
variant gd_bool(bool value);
variant gd_int(int64_t value);
variant gd_float(double value);
variant gd_string(const char *text);
PRINTF_LIKE(1, 2) variant gd_format(const char *format, ...);
variant gd_vector(sb_vec3 value);
variant gd_color(sb_color color);
// Null once the object has been freed.
variant gd_object(uint64_t id);
variant gd_singleton(const char *name);
variant gd_new(const char *class_name);
variant gd_packed(gd_type type, size_t count);
// An Image of RGBA8 pixels. NULL gives a clear one.
variant gd_image(int width, int height, const void *pixels);

gd_type gd_type_of(variant value);
const char *gd_type_name(gd_type type);
bool gd_true(variant value);
int64_t gd_to_int(variant value);
double gd_to_float(variant value);
sb_vec3 gd_to_vector(variant value);
sb_color gd_to_color(variant value);
mat4s gd_to_matrix(variant transform);
// Any value as text, which is a temporary too.
const char *gd_text(variant value);
uint64_t gd_hash(variant value);
// An object's id, or else 0.
uint64_t gd_id(variant value);
// False for null and for a freed object.
bool gd_is(variant value, const char *class_name);
// Of an array, a packed array or a dictionary; 0 for null.
size_t gd_size(variant value);
// A packed array's items, or NULL if it has none. Each takes gd_item_size bytes.
void *gd_items(variant packed);
size_t gd_item_size(gd_type packed);

// An element, or a member or a property by its name. A missing one is null.
variant gd_at(variant collection, size_t index);
void gd_set_at(variant collection, size_t index, variant value);
variant gd_get(variant owner, const char *key);
void gd_set(variant owner, const char *key, variant value);

#define GD_LIST(...) (const variant[]){__VA_ARGS__}, sizeof((const variant[]){__VA_ARGS__}) / sizeof(variant)
variant gd_call_with(variant self, const char *method, const variant *arguments, size_t count);
variant gd_make_with(gd_type type, const variant *arguments, size_t count);
#define gd_ask(self, method) gd_call_with(self, method, NULL, 0)
#define gd_call(self, method, ...) gd_call_with(self, method, GD_LIST(__VA_ARGS__))
#define gd_empty(type) gd_make_with(GD_TYPE(type), NULL, 0)
#define gd_make(type, ...) gd_make_with(GD_TYPE(type), GD_LIST(__VA_ARGS__))
#define gd_render(method, ...) gd_call(gd_singleton("RenderingServer"), method, __VA_ARGS__)

// Connects a signal to a method, unless it is already. A `bound` that is not 0 becomes the method's last argument.
void gd_connect(variant source, const char *signal, variant target, const char *method, uint64_t bound);
