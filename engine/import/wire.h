// What passes between the library and its import program, as bytes. A reader takes nothing on trust: it marks the
// stream as failed if the bytes make no sense, or if memory runs out.
#pragma once

#include "base/byte_stream.h"
#include "import/model_file.h"

void wire_write_text(byte_stream *stream, const char *text);
// Free it. NULL if the stream has failed.
char *wire_read_text(byte_stream *stream);

// The JSON, with every number exact, and the views from `first_view` on.
void wire_write_document(byte_stream *stream, const document *document, size_t first_view);
// Replaces the document's JSON, and adds the views that follow those which it has. Errors are gltf_json_check's.
sb_result wire_read_document(byte_stream *stream, model_file *file, document *document, sb_error *error);

// The file's warnings and its inputs. Reading adds to them.
void wire_write_notes(byte_stream *stream, const model_file *file);
void wire_read_notes(byte_stream *stream, model_file *file);
