#include "import/fbx_curve.h"

#include "base/memory.h"

#include <math.h>

// Text files may hold a slope as the whole number that has its float's bits.
static double read_slope(double value, bool text) {
    if (text && fabs(value) >= 0x1p23 && fabs(value) < 0x1p31) {
        union {
            int32_t bits;
            float single;
        } number = {(int32_t)value};
        value = number.single;
    }
    return fabs(value) < 1e15 ? value : 0;
}

// Runs of keys share one set of flags and four numbers.
static void read_joins(fbx_record record, fbx_curve *curve) {
    enum { STEP_FLAG = 2, CUBIC_FLAG = 8 };
    size_t flag_count, data_count, run_count, key = 0;
    double *flags = fbx_records_array(fbx_records_find(record, "KeyAttrFlags"), &flag_count);
    double *data = fbx_records_array(fbx_records_find(record, "KeyAttrDataFloat"), &data_count);
    double *runs = fbx_records_array(fbx_records_find(record, "KeyAttrRefCount"), &run_count);
    for (size_t run = 0; run < run_count && run < flag_count && run < data_count / 4; run++) {
        int64_t bits = fabs(flags[run]) < 0x1p32 ? (int64_t)flags[run] : 0;
        for (size_t i = 0; (double)i < runs[run] && key < curve->count; i++, key++) {
            curve->keys[key].join = bits & STEP_FLAG ? FBX_STEP : bits & CUBIC_FLAG ? FBX_CUBIC : FBX_LINE;
            curve->keys[key].slope = read_slope(data[4 * run], !record.offset_size);
            curve->keys[key].next_slope = read_slope(data[4 * run + 1], !record.offset_size);
        }
    }
    memory_free(flags);
    memory_free(data);
    memory_free(runs);
}

bool fbx_curve_read(fbx_record record, fbx_curve *curve) {
    size_t count, value_count;
    double *times = fbx_records_array(fbx_records_find(record, "KeyTime"), &count);
    double *values = fbx_records_array(fbx_records_find(record, "KeyValueFloat"), &value_count);
    memory_free(curve->keys);
    curve->keys = count == value_count ? memory_calloc(count + 1, sizeof *curve->keys) : NULL;
    bool whole = curve->keys;
    for (size_t k = 0; whole && k < count; k++) {
        curve->keys[k] = (fbx_key){.time = times[k] / FBX_CURVE_TICKS, .value = values[k], .join = FBX_LINE};
        whole = fabs(times[k]) < 1e19 && fabs(values[k]) < 1e15 && (k == 0 || times[k] >= times[k - 1]);
    }
    memory_free(times);
    memory_free(values);
    curve->count = whole ? count : 0;
    read_joins(record, curve);
    return whole;
}

double fbx_curve_sample(const fbx_curve *curve, double time) {
    if (curve->count == 0)
        return curve->constant;
    size_t low = 0, high = curve->count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(curve->keys[middle].time <= time ? &low : &high) = middle;
    }
    const fbx_key *from = &curve->keys[low], *to = from + 1;
    if (high == curve->count || time <= from->time || from->join == FBX_STEP)
        return from->value;
    double span = to->time - from->time, t = (time - from->time) / span, change = to->value - from->value;
    if (from->join == FBX_LINE)
        return from->value + change * t;
    return from->value + change * t * t * (3 - 2 * t) +
           span * t * (t - 1) * ((t - 1) * from->slope + t * from->next_slope);
}
