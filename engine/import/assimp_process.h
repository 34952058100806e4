// assimp and libdraco can crash, loop or take all memory on a damaged file, so they run in a child process: the program
// spraybake-import, which lies beside the library.
#pragma once

#include "import/model_file.h"

// Has the child run draco_decompress on the document of a glTF 2 file, or assimp_convert for any other format. If the
// program is not there, that is done in this process, with a warning. Always free the document.
sb_result assimp_process_run(model_file *file, document *document, sb_error *error);

// The child's side: it answers one request. False if there was none.
bool assimp_process_serve(void);
