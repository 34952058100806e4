#include "lib/paint_over.glsl"
#ifdef SB_PAGES
#include "lib/pages.glsl"
#endif
