#include "import/import.h"

#include "base/memory.h"
#include "import/assimp_process.h"
#include "import/clips.h"
#include "import/gltf_file.h"
#include "import/hidden.h"
#include "import/layout.h"
#include "import/lights.h"
#include "import/lods.h"
#include "import/objects.h"
#include "import/outside_pictures.h"
#include "import/ply.h"
#include "import/prescan.h"

static sb_result read_source(model_file *file, source *source, sb_error *error) {
    TRY(prescan_file(file, error));
    if (file->format == FORMAT_GLTF)
        TRY(gltf_file_read(file, &source->document, error));
    source->converted = file->format != FORMAT_GLTF;
    source->root = source->converted ? glms_mat4_identity() : model_file_root(file, glms_mat4_identity());
    if (!source->converted)
        return SB_OK;
    document_free(&source->document);
    if (!document_start(&source->document,
                        cJSON_Parse("{\"asset\": {\"version\": \"2.0\", \"generator\": \"Spraybake\"},"
                                    "\"scene\": 0, \"scenes\": [{\"nodes\": [0]}]}")))
        return error_memory(error);
    TRY(file->format == FORMAT_PLY ? ply_convert(file, &source->document, error)
                                   : assimp_process_run(file, &source->document, error));
    return source->document.json.failed ? error_memory(error) : SB_OK;
}

static sb_result read_model(model_file *file, node_tree *tree, model *model, sb_error *error) {
    TRY(read_source(file, &model->source, error));
    TRY(nodes_flatten(file, model, tree, error));
    TRY(clips_read(file, model, tree, error));
    if (!layout_measure_clips(&model->animation, tree))
        return error_memory(error);
    TRY(objects_read(file, tree, model, error));
    hidden_mark(file, tree, model);
    if (!lods_link(file, tree, model))
        return error_memory(error);
    TRY(outside_pictures_review(file, model, error));
    model->inputs = file->inputs;
    file->inputs = (inputs){0};
    return lights_read(tree, model) && !model->source.document.json.failed ? SB_OK : error_memory(error);
}

sb_result import_model(const char *path, const import_options *options, const warner *warner, model *read,
                       sb_error *error) {
    *read = (model){0};
    static const struct warner silent = {0};
    model_file file;
    node_tree tree = {0};
    size_t failures = memory_failures();
    sb_result result = model_file_open(&file, path, options, warner, error);
    if (result == SB_OK)
        result = read_model(&file, &tree, read, error);
    // The readers pass over what is missing or damaged, and a lack of memory can look like either.
    if (memory_failures() != failures)
        result = error_memory(error);
    if (result == SB_ERROR_MEMORY)
        file.warner = &silent;
    nodes_free(&tree);
    model_file_close(&file);
    if (result != SB_OK) {
        model_free(read);
        error_prefix(error, "%s", path);
    }
    return result;
}
