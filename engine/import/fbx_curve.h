// One number of an FBX file over time: keys that are joined by steps, straight lines or cubic curves.
#pragma once

#include "import/fbx_records.h"

#define FBX_CURVE_TICKS 46186158000.0 // in a second

typedef struct fbx_key {
    double time, value;                          // seconds
    double slope, next_slope;                    // of a cubic curve, as it leaves this key and reaches the next
    enum { FBX_STEP, FBX_LINE, FBX_CUBIC } join; // to the next key
} fbx_key;

// With no keys it has one value at all times. Free the keys.
typedef struct fbx_curve {
    fbx_key *keys;
    size_t count;
    double constant;
} fbx_curve;

// Reads an AnimationCurve's keys. False if they are damaged or memory runs out, and then it has none.
bool fbx_curve_read(fbx_record record, fbx_curve *curve);

double fbx_curve_sample(const fbx_curve *curve, double time);
