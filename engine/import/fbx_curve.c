#include "import/fbx_curve.h"

#include "base/memory.h"

#include <math.h>

#define PLAIN_WEIGHT (1.0 / 3)
#define CLAMP_DISTANCE 0.05 // a clamped key is flat if a neighbour's value is this near

// A key's flags.
enum {
    STEP = 0x2,
    CUBIC = 0x8,
    EARLY = 0x100, // with STEP
    TCB = 0x200,
    GIVEN_SLOPES = 0x400, // with neither this nor TCB, a cubic key's slopes are automatic
    CLAMPED = 0x1000,
    TIME_INDEPENDENT = 0x2000,
    NO_OVERSHOOT = 0x4000,
    WEIGHTED = 0x1000000,
    NEXT_WEIGHTED = 0x2000000,
};

typedef union float_bits {
    int32_t bits;
    float single;
} float_bits;

// Text files may hold a float as the whole number that has its bits.
static double read_float(double value, bool text) {
    if (text && fabs(value) >= 0x1p23 && fabs(value) < 0x1p31)
        value = (float_bits){(int32_t)value}.single;
    return fabs(value) < 1e15 ? value : 0;
}

// A float's bits hold two weights, in ten-thousandths.
static double read_weight(double value, bool text, int shift) {
    if (!(fabs(value) < 0x1p31))
        return PLAIN_WEIGHT;
    int32_t bits = text && value == floor(value) ? (int32_t)value : (float_bits){.single = (float)value}.bits;
    return fmin(((uint32_t)bits >> shift & 0xffff) / 1e4, 1);
}

// A key with the straight lines to its neighbours. At an end of the curve, one line stands for both.
typedef struct key_place {
    double spans[2], rises[2], slopes[2];
    bool end;
} key_place;

static key_place place_of(const fbx_curve *curve, const fbx_key *key) {
    key_place place = {0};
    for (int side = 0; side < 2; side++) {
        if (side == 0 ? key == curve->keys : key + 1 == curve->keys + curve->count)
            continue;
        const fbx_key *from = key + side - 1;
        place.spans[side] = from[1].time - from->time;
        place.rises[side] = from[1].value - from->value;
        place.slopes[side] = place.spans[side] > 0 ? place.rises[side] / place.spans[side] : 0;
    }
    for (int side = 0; side < 2; side++)
        if (place.spans[side] == 0) {
            place.end = true;
            place.rises[side] = place.rises[!side];
        }
    return place;
}

// A bias of 100 turns the slope into that of the line to the next key, and -100 into that from the last.
static double automatic_slope(const key_place *place, const fbx_key *key, int64_t flags, double bias) {
    if (flags & CLAMPED && fmin(fabs(place->rises[0]), fabs(place->rises[1])) <= CLAMP_DISTANCE)
        return 0;
    if (place->end)
        return flags & NO_OVERSHOOT ? 0 : place->slopes[0] + place->slopes[1];
    double span = place->spans[0] + place->spans[1], slope = (place->rises[0] + place->rises[1]) / span;
    if (!(flags & TIME_INDEPENDENT)) {
        slope = (slope + (place->slopes[0] * place->spans[1] + place->slopes[1] * place->spans[0]) / span) / 2;
        double pull = place->slopes[bias > 0] - slope, excess = fmax(fabs(bias) / 100 - 5, 0);
        slope += pull * fabs(bias) / 100 + copysign(40 * excess * excess, fabs(pull) > 1e-5 ? pull : bias);
    }
    for (int side = 0; side < 2 && flags & NO_OVERSHOOT; side++) {
        double steepest = place->slopes[side] / fmax(key->weights[side], 1e-4);
        slope = fmin(fmax(slope, fmin(steepest, 0)), fmax(steepest, 0));
    }
    return slope;
}

// The slopes of a Kochanek-Bartels spline.
static void set_tcb_slopes(const key_place *place, double tension, double continuity, double bias, fbx_key *key) {
    for (int side = 0; side < 2; side++) {
        double lean = side ? continuity : -continuity;
        key->slopes[side] = (1 - tension) * (place->end ? 1 : 0.5) *
                            ((1 + bias) * (1 + lean) * place->slopes[0] + (1 - bias) * (1 - lean) * place->slopes[1]);
    }
}

// A key's numbers give the tangent that leaves it and the one that reaches the next key, so go through them in order.
static void read_join(fbx_curve *curve, fbx_key *key, int64_t flags, const double *data, bool text) {
    key_place place = place_of(curve, key);
    key->join = flags & STEP ? flags & EARLY ? FBX_EARLY_STEP : FBX_STEP : flags & CUBIC ? FBX_CUBIC : FBX_LINE;
    if (key->join != FBX_CUBIC) {
        key->slopes[1] = key[1].slopes[0] = key->join == FBX_LINE ? place.slopes[1] : 0;
        return;
    }
    double first = read_float(data[0], text), second = read_float(data[1], text);
    key->weights[1] = flags & WEIGHTED ? read_weight(data[2], text, 0) : PLAIN_WEIGHT;
    key[1].weights[0] = flags & NEXT_WEIGHTED ? read_weight(data[2], text, 16) : PLAIN_WEIGHT;
    key[1].slopes[0] = flags & TCB ? 0 : second;
    if (flags & TCB) {
        set_tcb_slopes(&place, first, second, read_float(data[2], text), key);
    } else if (flags & GIVEN_SLOPES) {
        key->slopes[1] = first;
    } else {
        key->slopes[0] = automatic_slope(&place, key, flags, -key->slopes[0]);
        key->slopes[1] = automatic_slope(&place, key, flags, first);
    }
}

// Runs of keys share one set of flags and four numbers.
static void read_joins(fbx_record record, fbx_curve *curve) {
    size_t flag_count, data_count, run_count, key = 0;
    double *flags = fbx_records_array(fbx_records_find(record, "KeyAttrFlags"), &flag_count);
    double *data = fbx_records_array(fbx_records_find(record, "KeyAttrDataFloat"), &data_count);
    double *runs = fbx_records_array(fbx_records_find(record, "KeyAttrRefCount"), &run_count);
    for (size_t run = 0; run < run_count && run < flag_count && run < data_count / 4; run++)
        for (size_t i = 0; (double)i < runs[run] && key < curve->count; i++, key++)
            read_join(curve, &curve->keys[key], fabs(flags[run]) < 0x1p32 ? (int64_t)flags[run] : 0, data + 4 * run,
                      !record.offset_size);
    memory_free(flags);
    memory_free(data);
    memory_free(runs);
}

static fbx_extrapolation read_extrapolation(fbx_record curve, const char *key) {
    fbx_record record = fbx_records_find(curve, key);
    fbx_value type = fbx_records_value(record, "Type");
    double letter = words_length(type.text) > 0 ? *type.text.at : type.number;
    double cycles = fbx_records_value(record, "Repetition").number;
    bool repeats = (letter == FBX_REPEAT || letter == FBX_MIRROR || letter == FBX_OFFSET) && cycles != 0;
    return (fbx_extrapolation){repeats || letter == FBX_SLOPE ? (unsigned)letter : FBX_HOLD,
                               cycles > 0 ? cycles : INFINITY};
}

bool fbx_curve_read(fbx_record record, double ticks_a_second, fbx_curve *curve) {
    size_t count, value_count;
    double *times = fbx_records_array(fbx_records_find(record, "KeyTime"), &count);
    double *values = fbx_records_array(fbx_records_find(record, "KeyValueFloat"), &value_count);
    memory_free(curve->keys);
    // The spare key takes the tangent that the last one gives its successor.
    curve->keys = count == value_count ? memory_calloc(count + 1, sizeof *curve->keys) : NULL;
    bool whole = curve->keys;
    for (size_t k = 0; whole && k < count; k++) {
        curve->keys[k] = (fbx_key){times[k] / ticks_a_second, values[k], {0}, {PLAIN_WEIGHT, PLAIN_WEIGHT}, FBX_LINE};
        whole = fabs(times[k]) < 1e19 && fabs(values[k]) < 1e15 && (k == 0 || times[k] >= times[k - 1]);
    }
    memory_free(times);
    memory_free(values);
    curve->count = whole ? count : 0;
    curve->before = read_extrapolation(record, "Pre-Extrapolation");
    curve->after = read_extrapolation(record, "Post-Extrapolation");
    read_joins(record, curve);
    return whole;
}

static double bezier(double a, double b, double c, double d, double t) {
    return (1 - t) * (1 - t) * ((1 - t) * a + 3 * t * b) + t * t * (3 * (1 - t) * c + t * d);
}

static double sample_keys(const fbx_curve *curve, double time) {
    size_t low = 0, high = curve->count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(curve->keys[middle].time <= time ? &low : &high) = middle;
    }
    const fbx_key *from = &curve->keys[low], *to = from + 1;
    if (high == curve->count || time <= from->time || from->join == FBX_STEP)
        return from->value;
    double span = to->time - from->time, share = (time - from->time) / span, t = share;
    if (from->join != FBX_CUBIC)
        return from->join == FBX_LINE ? from->value + (to->value - from->value) * share : to->value;
    // With weights, time is a cubic curve too, which is solved by bisection.
    double out = from->weights[1], in = to->weights[0];
    for (int i = 1; i < 30 && (out != PLAIN_WEIGHT || in != PLAIN_WEIGHT); i++)
        t = fmin(fmax(t + copysign(ldexp(1, -i), share - bezier(0, out, 1 - in, 1, t)), 0), 1);
    return bezier(from->value, from->value + from->slopes[1] * out * span, to->value - to->slopes[0] * in * span,
                  to->value, t);
}

double fbx_curve_sample(const fbx_curve *curve, double time) {
    if (curve->count == 0)
        return curve->constant;
    const fbx_key *first = curve->keys, *last = first + curve->count - 1;
    bool early = time < first->time;
    const fbx_key *edge = early ? first : last, *other = early ? last : first;
    fbx_extrapolation rule = early ? curve->before : curve->after;
    if ((!early && time <= last->time) || rule.kind == FBX_HOLD || first->time == last->time)
        return sample_keys(curve, time);
    if (rule.kind == FBX_SLOPE)
        return edge->value + edge->slopes[early] * (time - edge->time);
    // Both count cycles away from the keys. Rounding must not decide which cycle a frame is in.
    double distance = fmin((time - edge->time) / (edge->time - other->time), rule.cycles);
    double whole = fmin(floor(distance + 1e-9), rule.cycles - 1), share = distance - whole;
    if (rule.kind == FBX_MIRROR && fmod(whole, 2) == 0)
        share = 1 - share;
    return sample_keys(curve, other->time + (edge->time - other->time) * share + 1e-9) +
           (rule.kind == FBX_OFFSET ? (whole + 1) * (edge->value - other->value) : 0);
}
