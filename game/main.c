// The game's entry point.
#include <stdio.h>

int main(void) {
    puts("spraybake " SPRAYBAKE_VERSION);
    return 0;
}
