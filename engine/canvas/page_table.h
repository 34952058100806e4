// A canvas's page table on the GPU, in the format that shaders/lib/pages.glsl reads.
#pragma once

#include "canvas/canvas.h"

// With every page bare. False when out of memory.
bool page_table_create(canvas *canvas);
// Brings one page's entry up to date.
void page_table_write(const page *page);
