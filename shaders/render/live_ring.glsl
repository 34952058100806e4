// The live ring, and the lists of its rays that may reach each tile of the picture.

const int RING_SIZE = 2048;

struct Ray {
    vec4 color_amount, origin_spread, axis_start;
};

layout(std430, binding = 0) readonly buffer Ring {
    Ray rays[];
};

// Age 0 is the newest ray.
int ring_slot(int age) {
    return (binning.z - 1 - age) & (RING_SIZE - 1);
}

bool ring_started(Ray ray) {
    return ray.axis_start.w >= 0.0 && ray.axis_start.w <= paint_time;
}

// Returns where a tile's bin starts. A bin holds the index of its last entry, then its rays' slots, newest first.
int ring_bin(ivec2 tile) {
    return (tile.y * binning.y + tile.x) * (RING_SIZE + 1);
}
