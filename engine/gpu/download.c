#include "gpu/download.h"

#define no_room(error) error_set(error, SB_ERROR_MEMORY, "out of GPU memory while reading the paint")

sb_result download_begin(download *download, const gpu *gl, size_t bytes, sb_error *error) {
    download->size = 0;
    if (bytes <= download->capacity)
        return SB_OK;
    gl->DeleteBuffers(1, &download->buffer);
    download->buffer = gpu_buffer(gl, NULL, bytes, GL_STREAM_READ);
    download->capacity = download->buffer ? bytes : 0;
    return download->buffer ? SB_OK : no_room(error);
}

void download_fence(download *download, const gpu *gl) {
    gl->DeleteSync(download->fence);
    download->fence = gl->FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
}

bool download_is_ready(const download *download, const gpu *gl) {
    return !download->fence || gl->ClientWaitSync(download->fence, GL_SYNC_FLUSH_COMMANDS_BIT, 0) != GL_TIMEOUT_EXPIRED;
}

// After a reset the texels would be blank, and must not be taken for the paint.
sb_result download_map(const download *download, const gpu *gl, const uint16_t **texels, sb_error *error) {
    gl->BindBuffer(GL_ARRAY_BUFFER, download->buffer);
    *texels =
        download->size > 0 ? gl->MapBufferRange(GL_ARRAY_BUFFER, 0, (GLsizeiptr)download->size, GL_MAP_READ_BIT) : NULL;
    if (gl->GetGraphicsResetStatus() != GL_NO_ERROR)
        return error_set(error, SB_ERROR_GL, "the driver has reset the GPU, and the paint in its memory is gone");
    return *texels || download->size == 0 ? SB_OK : no_room(error);
}

void download_unmap(const download *download, const gpu *gl) {
    gl->BindBuffer(GL_ARRAY_BUFFER, download->buffer);
    if (download->size > 0)
        gl->UnmapBuffer(GL_ARRAY_BUFFER);
}

void download_free(download *download, const gpu *gl) {
    gl->DeleteBuffers(1, &download->buffer);
    gl->DeleteSync(download->fence);
    *download = (struct download){0};
}
