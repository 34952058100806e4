// One number of an FBX file over time: keys that are joined by steps, straight lines or cubic curves.
#pragma once

#include "import/fbx_records.h"

// Each pair is for the curve as it reaches the key, and as it leaves.
typedef struct fbx_key {
    double time, value; // seconds
    double slopes[2];
    double weights[2]; // a tangent's length, as a share of the time to the neighbouring key
    enum { FBX_STEP, FBX_EARLY_STEP, FBX_LINE, FBX_CUBIC } join; // to the next key. An early step is taken at once
} fbx_key;

// What a curve does beyond its keys. The values are the file's letters.
typedef struct fbx_extrapolation {
    enum { FBX_HOLD = 'C', FBX_SLOPE = 'K', FBX_REPEAT = 'R', FBX_MIRROR = 'M', FBX_OFFSET = 'A' } kind;
    double cycles; // after which it holds; it may be infinite
} fbx_extrapolation;

// With no keys it has one value at all times. Free the keys.
typedef struct fbx_curve {
    fbx_key *keys;
    size_t count;
    double constant;
    fbx_extrapolation before, after;
} fbx_curve;

// Reads an AnimationCurve's keys. False if they are damaged or memory runs out, and then it has none.
bool fbx_curve_read(fbx_record record, double ticks_a_second, fbx_curve *curve);

double fbx_curve_sample(const fbx_curve *curve, double time);
