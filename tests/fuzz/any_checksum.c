// A target that is linked with this takes every checksum to be right, so that its edits reach what lies behind them.
#include "base/byte_stream.h"

// NOLINTNEXTLINE(clang-diagnostic-reserved-identifier): the linker gives the name
bool __wrap_stream_check_checksum(byte_stream *stream) {
    stream_read_number(stream);
    return !stream->failed;
}
