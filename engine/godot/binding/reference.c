// A class's table as the XML of Godot's class reference.
#include "godot/binding/classes.h"

#define ADD(parts, ...) gd_call(parts, "append", gd_format(__VA_ARGS__))

static const char *escaped(const char *text) {
    return gd_text(gd_call(gd_string(text), "xml_escape", gd_bool(true)));
}

static void add_type(variant parts, const value_def *value) {
    ADD(parts, " type=\"%s\"",
        value->type == GD_TYPE(NIL)      ? "void"
        : value->type == GD_TYPE(OBJECT) ? value->class_name
                                         : gd_type_name(value->type));
    if (value->type == GD_TYPE(INT) && value->class_name)
        ADD(parts, " enum=\"%s\"", value->class_name);
    if (value->initial)
        ADD(parts, " default=\"%s\"", escaped(value->initial));
}

static void add_method(variant parts, const method_def *method) {
    ADD(parts, "<method name=\"%s\"><return", method->result.name);
    add_type(parts, &method->result);
    for (int i = 0; i < CLASS_MOST_ARGUMENTS && method->arguments[i].name; i++) {
        ADD(parts, "/><param index=\"%d\" name=\"%s\"", i, method->arguments[i].name);
        add_type(parts, &method->arguments[i]);
    }
    ADD(parts, "/><description>%s</description></method>", escaped(method->about));
}

void class_document(const class_def *class) {
    variant parts = gd_empty(PACKED_STRING_ARRAY);
    ADD(parts, "<?xml version=\"1.0\" encoding=\"UTF-8\" ?><class name=\"%s\" inherits=\"Node3D\">", class->name);
    ADD(parts, "<brief_description>%s</brief_description>", escaped(class->brief));
    ADD(parts, "<description>%s</description><methods>", escaped(class->about));
    for (const method_def *method = class->methods; method->result.name; method++)
        if (method->result.name[0] != '_')
            add_method(parts, method);
    ADD(parts, "</methods><members>");
    for (const property_def *property = class->properties; property->value.name; property++) {
        ADD(parts, "<member name=\"%s\" setter=\"%s\" getter=\"%s\"", property->value.name, property->setter,
            property->getter);
        add_type(parts, &property->value);
        ADD(parts, ">%s</member>", escaped(property->about));
    }
    ADD(parts, "</members><constants>");
    for (const constant_def *constant = class->constants; constant && constant->name; constant++)
        ADD(parts, "<constant name=\"%s\" value=\"%d\" enum=\"%s\">%s</constant>", constant->name, constant->value,
            constant->enum_name, escaped(constant->about));
    ADD(parts, "</constants></class>");
    GDExtensionsInterfaceEditorHelpLoadXmlFromUtf8Chars load =
        (GDExtensionsInterfaceEditorHelpLoadXmlFromUtf8Chars)gd.find("editor_help_load_xml_from_utf8_chars");
    load(gd_text(gd_call(gd_string(""), "join", parts)));
}
