#include "import/meshopt.h"

#include "base/memory.h"

#include <meshoptimizer.h>
#include <string.h>

// No stream of the format is this many times smaller than what it decodes to.
enum { BEST_RATIO = 2048 };

typedef int decoder(void *to, size_t count, size_t stride, const unsigned char *bytes, size_t size);
typedef void filter(void *values, size_t count, size_t stride);

const cJSON *meshopt_find_extension(const cJSON *view) {
    const cJSON *extension = document_extension(view, "EXT_meshopt_compression");
    return extension ? extension : document_extension(view, "KHR_meshopt_compression");
}

// The library only asserts these conditions. NULL if they do not hold.
static decoder *find_decoder(const char *mode, int64_t count, int64_t stride) {
    bool index_size = stride == 2 || stride == 4;
    if (strcmp(mode, "ATTRIBUTES") == 0 && stride > 0 && stride <= 256 && stride % 4 == 0)
        return meshopt_decodeVertexBuffer;
    if (strcmp(mode, "TRIANGLES") == 0 && index_size && count % 3 == 0)
        return meshopt_decodeIndexBuffer;
    return strcmp(mode, "INDICES") == 0 && index_size ? meshopt_decodeIndexSequence : NULL;
}

static filter *find_filter(const char *name, int64_t stride) {
    if (strcmp(name, "OCTAHEDRAL") == 0 && (stride == 4 || stride == 8))
        return meshopt_decodeFilterOct;
    if (strcmp(name, "QUATERNION") == 0 && stride == 8)
        return meshopt_decodeFilterQuat;
    return strcmp(name, "EXPONENTIAL") == 0 && stride % 4 == 0 ? meshopt_decodeFilterExp : NULL;
}

sb_result meshopt_decompress(document *document, const cJSON *extension, document_view *content, sb_error *error) {
    int64_t count = document_index(document_member(extension, "count"));
    int64_t stride = document_index(document_member(extension, "byteStride"));
    const char *filter_name = document_text(extension, "filter");
    decoder *decode = find_decoder(document_text(extension, "mode"), count, stride);
    filter *unfilter = find_filter(filter_name, stride);
    if (!decode || count < 0 || (size_t)(count * stride) / BEST_RATIO > content->size)
        return error_set(error, SB_ERROR_FORMAT, "its meshopt mode, count or byteStride is missing or wrong");
    if (!unfilter && *filter_name && strcmp(filter_name, "NONE") != 0)
        return error_set(error, SB_ERROR_FORMAT, "the meshopt filter %.40s is not supported at a stride of %d",
                         filter_name, (int)stride);
    size_t size = (size_t)(count * stride);
    uint8_t *bytes = memory_alloc(size + 1);
    if (!document_own(document, bytes))
        return error_memory(error);
    if (decode(bytes, (size_t)count, (size_t)stride, content->bytes, content->size) != 0)
        return error_set(error, SB_ERROR_FORMAT, "its %s data is damaged, or too new for meshoptimizer 0.%d",
                         extension->string, MESHOPTIMIZER_VERSION / 10);
    if (unfilter)
        unfilter(bytes, (size_t)count, (size_t)stride);
    *content = (document_view){bytes, size};
    return SB_OK;
}
