// Numbers that the painter's C and its shaders share. Both include this file.

// A depth map spans this many cone radii from its middle to a side. The margin is for the depth test's filter.
#define CONE_WINDOW 1.06f
// The depth test's bias: surfaces nearer each other than this share of their depth both take paint.
#define DEPTH_BIAS 1.5e-4f
#define ATLAS_SIZE 2048

// A texture heap has 2 to this power texels in a row.
#define HEAP_ROW_BITS 12
// The texels that one record takes.
#define TRIANGLE_TEXELS 3
#define GPU_RAY_TEXELS 16

// A cell's block starts with a byte for each texel, packed into this many words. Its list of triangles follows.
#define CELL_INDEX_WORDS 64
// In that list, this marks texels that lie in a hole of a cut-out.
#define CELL_HOLE 0x80000000u
// In a job, this marks a cell that lies inside one triangle, and so has no block.
#define JOB_INTERIOR 0x80000000u

// What a transfer of the pool does.
#define TRANSFER_FILL 0u
#define TRANSFER_COPY 1u
#define TRANSFER_UPLOAD 2u
#define TRANSFER_DOWNLOAD 3u
#define TRANSFER_WETNESS 4u

// One texel of the pool's wetness texture stands for this many of its paint, each way.
#define WET_STEP 4
// Paint is wet for this many seconds. The texture holds the time at which it is dry, so 0 is always dry.
#define WET_SECONDS 6.0f

#define RAY_SPRAY 0u
#define RAY_SPLAT 1u
#define RAY_DRIP 2u
#define RAY_BALL 3u
#define RAY_DECAL 4u
// These three cover a whole object, and have no cone.
#define RAY_FILL 5u
#define RAY_PICTURE 6u
#define RAY_FADE 7u
// These need no shader: engine/bake/page_ops.c carries out the first three, and the last changes no page.
#define RAY_CLEAR 8u
#define RAY_MERGE 9u
#define RAY_PAGES 10u
#define RAY_LAYER 11u
