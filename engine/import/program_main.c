// spraybake-import, which only the library starts.
#include "import/assimp_process.h"

int main(void) {
    return assimp_process_serve() ? 0 : 1;
}
