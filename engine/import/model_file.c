#include "import/model_file.h"

#include "base/memory.h"
#include "base/platform.h"
#include "base/text.h"
#include "import/file_search.h"

#include <errno.h>
#include <stdarg.h>
#include <string.h>

enum { MOST_OF_A_KIND = 20 };

static sb_result find_format(model_file *file, sb_error *error) {
    static const struct {
        const char *ending;
        model_format format;
    } formats[] = {{".gltf", FORMAT_GLTF}, {".glb", FORMAT_GLTF}, {".vrm", FORMAT_GLTF},
                   {".obj", FORMAT_OBJ},   {".fbx", FORMAT_FBX},  {".dae", FORMAT_DAE},
                   {".ply", FORMAT_PLY},   {".stl", FORMAT_STL},  {".3ds", FORMAT_3DS}};
    const char *ending = strrchr(file->path, '.');
    for (size_t i = 0; ending && i < COUNT_OF(formats); i++)
        if (text_equal_any_case(ending, formats[i].ending)) {
            file->format = formats[i].format;
            return SB_OK;
        }
    return error_set(error, SB_ERROR_FORMAT,
                     "not a model file: its name must end in .gltf, .glb, .vrm, .obj, .fbx, .dae, .ply, .stl or .3ds");
}

sb_result model_file_open(model_file *file, const char *path, const import_options *options, const warner *warner,
                          sb_error *error) {
    const char *name = platform_file_name(path);
    *file = (model_file){.path = path, .options = options ? *options : (import_options){0}, .warner = warner};
    file->folder = name > path ? memory_strndup(path, (size_t)(name - 1 - path)) : memory_strdup(".");
    if (!file->folder)
        return error_memory(error);
    TRY(find_format(file, error));
    if (!(file->real_folder = platform_real_path(path)))
        return error_set(error, errno == ENOENT ? SB_ERROR_NOT_FOUND : SB_ERROR_IO, "%s", strerror(errno));
    *strrchr(file->real_folder, '/') = '\0';
    return inputs_add_path(&file->inputs, path) ? SB_OK : error_memory(error);
}

void model_file_close(model_file *file) {
    for (size_t g = 0; g < file->warnings.count; g++) {
        warning_group *group = &file->warnings.items[g];
        for (size_t i = 0; i < group->texts.count; i++) {
            if (i + 1 == group->texts.count && group->left_out > 0)
                error_warn(file->warner, "%s: %s (and %zu more like it)", file->path, group->texts.items[i],
                           group->left_out);
            else
                error_warn(file->warner, "%s: %s", file->path, group->texts.items[i]);
            memory_free(group->texts.items[i]);
        }
        memory_free(group->texts.items);
    }
    memory_free(file->warnings.items);
    memory_free(file->folder);
    memory_free(file->real_folder);
    inputs_free(&file->inputs);
    *file = (model_file){0};
}

// Without memory for it, the import fails.
static void keep_warning(model_file *file, const char *format, const char *line) {
    size_t at = 0;
    while (at < file->warnings.count && file->warnings.items[at].format != format)
        at++;
    if (at == file->warnings.count && !array_push(&file->warnings, (warning_group){.format = format}))
        return;
    warning_group *group = &file->warnings.items[at];
    char *text = text_as_utf8(line);
    if (!text)
        return;
    bool repeated = false;
    for (size_t i = 0; i < group->texts.count; i++)
        repeated |= strcmp(group->texts.items[i], text) == 0;
    bool wanted = !repeated && group->texts.count < MOST_OF_A_KIND;
    if (wanted && array_push(&group->texts, text))
        return;
    group->left_out += !repeated && !wanted;
    memory_free(text);
}

void model_file_warn(model_file *file, const char *format, ...) {
    char line[800];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    keep_warning(file, format, line);
}

char *model_file_stem(const model_file *file) {
    char *name = text_as_utf8(file_search_base_name(file->path)), *dot = name ? strrchr(name, '.') : NULL;
    if (dot)
        *dot = 0;
    return name;
}

mat4s model_file_root(const model_file *file, mat4s declared) {
    static const mat4s turns[] = {[SB_UP_X] = {{{0, 1, 0, 0}, {-1, 0, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}},
                                  [SB_UP_Y] = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}},
                                  [SB_UP_Z] = {{{1, 0, 0, 0}, {0, 0, -1, 0}, {0, 1, 0, 0}, {0, 0, 0, 1}}}};
    float own_unit = glms_vec3_norm(glms_vec3(declared.col[0]));
    float unit = file->options.unit > 0 ? file->options.unit : own_unit;
    if (file->options.up_axis != SB_UP_FILE)
        return glms_scale_uni(turns[file->options.up_axis], unit);
    return unit == own_unit ? declared : glms_scale_uni(declared, unit / own_unit);
}

sb_result model_file_count(model_file *file, model_total total, double more, sb_error *error) {
    static const struct {
        const char *what;
        double limit;
    } totals[] = {[TOTAL_VERTICES] = {"vertices", 0x1p27},
                  [TOTAL_MORPH_DELTAS] = {"vertices times morph targets", 0x1p28},
                  [TOTAL_JOINTS] = {"joints of objects", 0x1p23},
                  [TOTAL_WEIGHTS] = {"morph weights of nodes", 0x1p23},
                  [TOTAL_TEXT] = {"bytes of names and custom properties", 0x1p28},
                  [TOTAL_DATA] = {"bytes of buffers and images", 0x1p33},
                  [TOTAL_PIXELS] = {"pixels of textures", 0x1p33},
                  [TOTAL_OUTSIDE_PIXELS] = {"pixels of pictures outside its folder", 0x1p33}};
    if ((file->totals[total] += more) <= totals[total].limit)
        return SB_OK;
    return error_set(error, SB_ERROR_LIMIT, "at least %.0f %s in all; the limit is %.0f", file->totals[total],
                     totals[total].what, totals[total].limit);
}

sb_result model_file_limit_triangles(double count, sb_error *error) {
    if (count > SB_MAX_TRIANGLES)
        return error_set(error, SB_ERROR_LIMIT, "at least %.0f triangles; the limit is %d", count, SB_MAX_TRIANGLES);
    return SB_OK;
}

sb_result model_file_limit_objects(size_t count, sb_error *error) {
    if (count > SB_MAX_OBJECTS)
        return error_set(error, SB_ERROR_LIMIT, "at least %zu objects; the limit is %d", count, SB_MAX_OBJECTS);
    return SB_OK;
}
