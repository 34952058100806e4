#include "godot/binding/classes.h"

#include "base/memory.h"

// Godot's PropertyHint and PropertyUsageFlags.
enum { HINT_RANGE = 1, HINT_ENUM = 2, HINT_COLOR_NO_ALPHA = 21, USAGE_DEFAULT = 6, USAGE_CLASS_IS_ENUM = 65536 };

static const GDExtensionInstanceBindingCallbacks no_callbacks;

static bool in_editor(void) {
    return gd_true(gd_ask(gd_singleton("Engine"), "is_editor_hint"));
}

static variant initial_value(const value_def *value) {
    variant expression = gd_new("Expression");
    gd_call(expression, "parse", gd_string(value->initial));
    variant made = gd_ask(expression, "execute");
    return value->type == GD_TYPE(OBJECT) ? made : gd_make_with(value->type, &made, 1);
}

static size_t count_arguments(const method_def *method) {
    size_t count = 0;
    while (count < CLASS_MOST_ARGUMENTS && method->arguments[count].name)
        count++;
    return count;
}

instance *class_instance(variant value, const class_def *class) {
    if (!gd_is(value, class->name))
        return NULL;
    return gd.object_get_instance_binding(gd.object_get_instance_from_id(gd_id(value)), gd.library, NULL);
}

const char *class_describe(variant node) {
    return gd_text(gd_true(gd_ask(node, "is_inside_tree")) ? gd_ask(node, "get_path") : gd_ask(node, "get_name"));
}

// The three kinds of function that Godot calls share their handling of arguments through this.
typedef struct callee {
    method_def method;
    size_t property;
    enum { CALLEE_METHOD, CALLEE_SETTER, CALLEE_GETTER } kind;
} callee;

static callee callees[128];
static size_t callee_count;

static void set_property(instance *self, size_t index, variant value) {
    const property_def *property = &self->class->properties[index];
    variant node = gd_object(self->id);
    double number = gd_to_float(value);
    if (property->most > property->least && !(number >= property->least && number <= property->most)) {
        gd_error("%s: %s is %g, and must be from %g to %g.", class_describe(node), property->value.name, number,
                 property->least, property->most);
    } else if (!self->class->may_set || self->class->may_set(self, index, value)) {
        gd_keep(&self->properties[index], value);
        gd_ask(node, "update_configuration_warnings");
    }
}

static variant run(const callee *callee, instance *self, variant *arguments) {
    for (size_t i = 0; i < count_arguments(&callee->method); i++) {
        const value_def *wanted = &callee->method.arguments[i];
        if (wanted->type == GD_TYPE(OBJECT) && gd_id(arguments[i]) && !gd_is(arguments[i], wanted->class_name))
            arguments[i] = GD_NIL;
    }
    if (callee->kind == CALLEE_SETTER)
        set_property(self, callee->property, arguments[0]);
    return callee->kind == CALLEE_METHOD ? callee->method.run(self, arguments)
           : callee->kind == CALLEE_GETTER
               ? gd_make_with(callee->method.result.type, &self->properties[callee->property], 1)
               : GD_NIL;
}

static bool take_arguments(const method_def *method, const void *const *given, size_t count, variant *arguments,
                           GDExtensionCallError *error) {
    size_t most = count_arguments(method);
    *error = (GDExtensionCallError){count > most ? GDEXTENSION_CALL_ERROR_TOO_MANY_ARGUMENTS : GDEXTENSION_CALL_OK, 0,
                                    (int32_t)most};
    for (size_t i = 0; i < most && !error->error; i++) {
        const value_def *wanted = &method->arguments[i];
        if (i >= count && !wanted->initial) {
            *error = (GDExtensionCallError){GDEXTENSION_CALL_ERROR_TOO_FEW_ARGUMENTS, 0, (int32_t)i + 1};
            break;
        }
        variant value = i < count ? *(const variant *)given[i] : initial_value(wanted);
        if (!gd.variant_can_convert_strict(gd_type_of(value), wanted->type))
            *error = (GDExtensionCallError){GDEXTENSION_CALL_ERROR_INVALID_ARGUMENT, (int32_t)i, (int32_t)wanted->type};
        else
            arguments[i] = wanted->type == GD_TYPE(OBJECT) ? value : gd_make_with(wanted->type, &value, 1);
    }
    return !error->error;
}

static void call_with_variants(void *user, void *self, const void *const *given, GDExtensionInt count, void *result,
                               GDExtensionCallError *error) {
    const callee *callee = user;
    size_t mark = gd_mark();
    variant arguments[CLASS_MOST_ARGUMENTS] = {0};
    if (take_arguments(&callee->method, given, (size_t)count, arguments, error))
        gd_keep(result, run(callee, self, arguments));
    gd_release(mark);
}

// Godot has made the result already, and the constructor would not free it.
static void give_result(const value_def *wanted, variant value, void *result) {
    if (wanted->type == GD_TYPE(OBJECT) && gd_is(value, "RefCounted")) {
        gd.ref_set_object(result, gd.object_get_instance_from_id(gd_id(value)));
    } else if (wanted->type != GD_TYPE(NIL)) {
        if (wanted->type != GD_TYPE(OBJECT) && gd.variant_get_ptr_destructor(wanted->type))
            gd.variant_get_ptr_destructor(wanted->type)(result);
        gd.get_variant_to_type_constructor(wanted->type)(result, &value);
    }
}

static void call_with_pointers(void *user, void *self, const void *const *given, void *result) {
    const callee *callee = user;
    size_t mark = gd_mark();
    variant arguments[CLASS_MOST_ARGUMENTS] = {0};
    for (size_t i = 0; i < count_arguments(&callee->method); i++)
        arguments[i] = given[i] ? gd_from(callee->method.arguments[i].type, given[i]) : GD_NIL;
    give_result(&callee->method.result, run(callee, self, arguments), result);
    gd_release(mark);
}

// `hint_text` is a String that must outlast the info.
static GDExtensionPropertyInfo describe(const value_def *value, void **hint_text) {
    bool is_enum = value->class_name && value->type == GD_TYPE(INT);
    return (GDExtensionPropertyInfo){.type = value->type,
                                     .name = gd_name(value->name),
                                     .class_name = gd_name(value->class_name ? value->class_name : ""),
                                     .hint_string = hint_text,
                                     .usage = USAGE_DEFAULT | (is_enum ? USAGE_CLASS_IS_ENUM : 0)};
}

static void register_callee(const class_def *class, callee given) {
    gd_need(callee_count < sizeof callees / sizeof *callees);
    callee *callee = &callees[callee_count++];
    *callee = given;
    const method_def *method = &callee->method;
    void *no_text = NULL, *default_pointers[CLASS_MOST_ARGUMENTS];
    GDExtensionPropertyInfo result = describe(&method->result, &no_text), arguments[CLASS_MOST_ARGUMENTS];
    GDExtensionClassMethodArgumentMetadata metadata[CLASS_MOST_ARGUMENTS] = {0};
    variant defaults[CLASS_MOST_ARGUMENTS];
    GDExtensionClassMethodInfo info = {.name = gd_name(method->result.name),
                                       .method_userdata = callee,
                                       .call_func = call_with_variants,
                                       .ptrcall_func = call_with_pointers,
                                       .method_flags = GDEXTENSION_METHOD_FLAGS_DEFAULT,
                                       .has_return_value = method->result.type != GD_TYPE(NIL),
                                       .return_value_info = &result,
                                       .argument_count = (uint32_t)count_arguments(method),
                                       .arguments_info = arguments,
                                       .arguments_metadata = metadata,
                                       .default_arguments = default_pointers};
    for (size_t i = 0; i < info.argument_count; i++) {
        arguments[i] = describe(&method->arguments[i], &no_text);
        if (method->arguments[i].initial) {
            defaults[i] = initial_value(&method->arguments[i]);
            default_pointers[info.default_argument_count++] = &defaults[i];
        }
    }
    gd.classdb_register_extension_class_method(gd.library, gd_name(class->name), &info);
}

static void register_property(const class_def *class, size_t index) {
    const property_def *property = &class->properties[index];
    value_def value = {property->value.name, property->value.type, property->value.class_name, NULL}, got = value;
    got.name = property->getter;
    register_callee(class, (callee){{.result.name = property->setter, .arguments = {value}}, index, CALLEE_SETTER});
    register_callee(class, (callee){{.result = got}, index, CALLEE_GETTER});

    bool ranged = property->most > property->least;
    const char *range = gd_text(
        gd_format("%.10g,%.10g,%s", property->least, property->most, value.type == GD_TYPE(INT) ? "1" : "0.001"));
    void *hint_text;
    gd.string_new_with_utf8_chars(&hint_text, property->choices ? property->choices : ranged ? range : "");
    GDExtensionPropertyInfo info = describe(&value, &hint_text);
    info.hint = property->choices              ? HINT_ENUM
                : ranged                       ? HINT_RANGE
                : value.type == GD_TYPE(COLOR) ? HINT_COLOR_NO_ALPHA
                                               : 0;
    gd.classdb_register_extension_class_property(gd.library, gd_name(class->name), &info, gd_name(property->setter),
                                                 gd_name(property->getter));
    gd.variant_get_ptr_destructor(GD_TYPE(STRING))(&hint_text);
}

static void *create(void *user, GDExtensionBool announce) {
    const class_def *class = user;
    size_t mark = gd_mark();
    void *object = gd.classdb_construct_object2(gd_name("Node3D"));
    variant node = gd_from(GD_TYPE(OBJECT), &object);
    instance *self = gd_alloc(1, class->size);
    self->class = class;
    self->id = gd_id(node);
    for (size_t i = 0; class->properties[i].value.name; i++)
        gd_keep(&self->properties[i], initial_value(&class->properties[i].value));
    gd.object_set_instance(object, gd_name(class->name), self);
    gd.object_set_instance_binding(object, gd.library, self, &no_callbacks);
    if (announce)
        gd_call(node, "notification", gd_int(0));
    gd_release(mark);
    return object;
}

static void destroy(void *user, void *pointer) {
    instance *self = pointer;
    for (size_t i = 0; i < CLASS_MOST_PROPERTIES; i++)
        gd_keep(&self->properties[i], GD_NIL);
    memory_free(self);
}

static void notify(void *pointer, int32_t what, GDExtensionBool reversed) {
    instance *self = pointer;
    if (what != NOTIFY_PREDELETE && what != NOTIFY_ENTER_TREE && what != NOTIFY_EXIT_TREE &&
        what != NOTIFY_CHILD_ORDER_CHANGED)
        return;
    size_t mark = gd_mark();
    if (what == NOTIFY_CHILD_ORDER_CHANGED)
        gd_ask(gd_object(self->id), "update_configuration_warnings");
    else if (self->class->notify && (what == NOTIFY_PREDELETE || !in_editor()))
        self->class->notify(self, what);
    gd_release(mark);
}

static variant list_warnings(instance *self, const variant *arguments) {
    variant warnings = gd_empty(PACKED_STRING_ARRAY);
    if (gd_true(gd_ask(gd_object(self->id), "is_inside_tree")))
        self->class->warn(self, warnings);
    return warnings;
}

static const method_def warnings_method = {{.name = "_list_warnings", .type = GD_TYPE(PACKED_STRING_ARRAY)},
                                           .run = list_warnings};

static void give_warnings(void *self, const void *const *arguments, void *result) {
    call_with_pointers(&(callee){.method = warnings_method}, self, arguments, result);
}

// Equal StringNames hold the same pointer.
static GDExtensionClassCallVirtual find_virtual(void *user, const void *name, uint32_t hash) {
    return memcmp(name, gd_name("_get_configuration_warnings"), sizeof(void *)) == 0 ? give_warnings : NULL;
}

void class_register(const class_def *class) {
    GDExtensionClassCreationInfo5 info = {.is_exposed = true,
                                          .notification_func = notify,
                                          .create_instance_func = create,
                                          .free_instance_func = destroy,
                                          .get_virtual_func = find_virtual,
                                          .class_userdata = (void *)class};
    gd.classdb_register_extension_class5(gd.library, gd_name(class->name), gd_name("Node3D"), &info);
    for (const constant_def *constant = class->constants; constant && constant->name; constant++)
        gd.classdb_register_extension_class_integer_constant(gd.library, gd_name(class->name),
                                                             gd_name(constant->enum_name), gd_name(constant->name),
                                                             constant->value, false);
    for (const method_def *method = class->methods; method->result.name; method++)
        register_callee(class, (callee){.method = *method});
    register_callee(class, (callee){.method = warnings_method});
    for (size_t i = 0; class->properties[i].value.name; i++)
        register_property(class, i);
}

void class_unregister(const class_def *class) {
    gd.classdb_unregister_extension_class(gd.library, gd_name(class->name));
    callee_count = 0;
}
