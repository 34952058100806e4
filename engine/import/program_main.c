// spraybake-import, which only the library starts.
#include "base/platform_child.h"
#include "import/assimp_process.h"

int main(void) {
    platform_child_begin();
    return assimp_process_serve() ? 0 : 1;
}
