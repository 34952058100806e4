#include "can/drips.h"

#include "base/error.h"
#include "base/hash.h"

// Lengths are in metres for a life-sized can, and times in seconds.
#define CORE 0.38f            // the share of a cone's radius that gets wet enough to count
#define SAMPLE_SPACING 0.019f // the least distance between two wetness samples
#define THRESHOLD 34.0f       // film; one pass at 1 m/s leaves about 3
#define SETTING_TIME 2.2f     // wetness falls by a factor of e in this
#define RUN_LIFE 6.0          // a run dries this long after it was last fed
#define STEP 0.004f
#define TRAIL 13.0f          // the film that a run leaves behind
#define LEAST_VOLUME 0.0012f // less than this does not start to move
#define FULL_VOLUME 0.012f
#define LEAST_SLOPE 0.2f
#define MOP_CHANCE 0.065f // that a ray starts a run: about six a metre
#define MOP_VOLUME 0.05f

// The mask is not known here, so paint that meets a stencil's card is taken not to run.
static bool meets_stencil(const sb_world *world, uint32_t author, vec3s from, vec3s to) {
    sb_author_info info = sb_author_get_info(world, author);
    if (!info.stencil_image)
        return false;
    pose card = pose_in(info.stencil_pose);
    vec3s a = pose_local_point(&card, from), b = pose_local_point(&card, to);
    float along = a.z / (a.z - b.z);
    vec3s at = v3_step(a, glms_vec3_sub(b, a), along);
    return along > 0 && along < 1.1f && fabsf(at.x) < info.stencil_width / 2 && fabsf(at.y) < info.stencil_height / 2;
}

static run *run_for(drips *drips, wetness_sample *sample, const sb_event *ray, float scale) {
    run *spare = NULL;
    for (run *run = drips->runs; run < drips->runs + DRIPS_RUNS; run++) {
        if (run->at.object.id && run->serial == sample->run)
            return run;
        spare = run->at.object.id ? spare : run;
    }
    if (spare) {
        sample->run = ++drips->runs_made;
        *spare = (run){sample->at,           sample->run,           ray->seed,          ray->color, ray->finish, scale,
                       .stepped = ray->time, .author = ray->author, .layer = ray->layer};
        spare->width_factor = hash_random(&spare->stream, 0.7f, 1.3f);
    }
    return spare;
}

static void add_wetness(drips *drips, wetness_sample *sample, const sb_event *ray, float film, float scale) {
    sample->wet = sample->wet * expf((float)(sample->time - ray->time) / SETTING_TIME) + film;
    sample->time = ray->time;
    if (ray->finish == SB_FINISH_BUFF)
        sample->wet = 0;
    float excess = (sample->wet - sample->threshold) * sample->area;
    run *run = excess >= LEAST_VOLUME ? run_for(drips, sample, ray, scale) : NULL;
    if (!run)
        return;
    run->volume = fminf(run->volume + excess, FULL_VOLUME);
    run->fed = ray->time;
    sample->wet = sample->threshold;
}

// A line from the nozzle through a random point of the core. A fan's is taken to be as round as its narrow side.
static vec3s scatter(vec3s axis, float spread, uint64_t *stream) {
    vec3s side = v3_unit(glms_vec3_ortho(axis)), up = glms_vec3_cross(axis, side);
    float turn = hash_random(stream, 0, 2 * GLM_PIf), aside = 0.9f * spread * sqrtf(hash_random(stream, 0, 1));
    return v3_unit(v3_step(v3_step(axis, side, aside * cosf(turn)), up, aside * sinf(turn)));
}

void drips_wet(drips *drips, const sb_world *world, const sb_event *ray, float scale) {
    vec3s from = v3_in(ray->from), axis = v3_unit(v3_in(ray->dir)), point, normal;
    float spread = CORE * tanf(glm_rad(ray->angle)) * (1 - ray->fan);
    uint64_t stream = ray->seed;
    surface_anchor hit =
        surface_walk_cast(world, from, scatter(axis, spread, &stream), 0.75f * ray->range, ray->ignore);
    if (!surface_walk_locate(world, &hit, &point, &normal) || meets_stencil(world, ray->author, from, point))
        return;
    float radius = spread * glms_vec3_distance(from, point) + 1e-4f * scale, area = GLM_PIf * radius * radius;
    float film = 0.8f * ray->amount * (1 - ray->fan) / area * fmaxf(-glms_vec3_dot(axis, normal), 0);
    pose pose = pose_in(sb_object_get_info(world, hit.object)->pose);
    vec3s nozzle = pose_local_point(&pose, from), local_axis = pose_local_direction(&pose, axis);
    bool sampled = false;
    for (wetness_sample *sample = drips->samples; sample < drips->samples + DRIPS_SAMPLES; sample++) {
        if (sample->at.object.id != hit.object.id)
            continue;
        surface_walk_follow(world, &sample->at);
        float apart = glms_vec3_distance(sample->at.point, hit.point);
        if (apart > 3 * radius || glms_vec3_dot(sample->at.normal, hit.normal) < 0.5f)
            continue;
        if (glms_vec3_norm(glms_vec3_cross(glms_vec3_sub(sample->at.point, nozzle), local_axis)) > radius)
            continue;
        sampled |= apart < SAMPLE_SPACING * scale;
        add_wetness(drips, sample, ray, film, scale);
    }
    if (!sampled)
        drips->samples[drips->samples_made++ % DRIPS_SAMPLES] =
            (wetness_sample){.at = hit,
                             .wet = film,
                             .threshold = THRESHOLD * hash_random(&stream, 0.8f, 2.2f),
                             .area = fminf(area / (scale * scale), SAMPLE_SPACING * SAMPLE_SPACING),
                             .time = ray->time};
}

void drips_shed(drips *drips, const sb_world *world, const sb_event *ray, float scale) {
    uint64_t stream = ray->seed;
    if (ray->finish == SB_FINISH_BUFF || hash_random(&stream, 0, 1) > MOP_CHANCE)
        return;
    vec3s from = v3_in(ray->from), point, normal;
    vec3s line = scatter(v3_unit(v3_in(ray->dir)), 0.8f * tanf(glm_rad(ray->angle)), &stream);
    wetness_sample source = {.at = surface_walk_cast(world, from, line, 0.75f * ray->range, ray->ignore)};
    if (!surface_walk_locate(world, &source.at, &point, &normal) || meets_stencil(world, ray->author, from, point))
        return;
    run *run = run_for(drips, &source, ray, scale);
    if (!run)
        return;
    run->width_factor *= 1.3f;
    // Most are short.
    run->volume = glm_lerp(4 * LEAST_VOLUME, MOP_VOLUME, glm_pow2(hash_random(&stream, 0, 1)));
    run->fed = ray->time;
}

static sb_result lay(const run *run, outlet *outlet, const vec3s ends[2], vec3s normal, double time, sb_error *error) {
    sb_event drip = sb_make_event(SB_OP_DRIP);
    drip.time = time;
    drip.from = v3_out(ends[0]);
    drip.to = v3_out(ends[1]);
    drip.dir = v3_out(glms_vec3_negate(normal));
    drip.author = run->author;
    drip.layer = run->layer;
    drip.color = run->color;
    drip.finish = run->finish;
    drip.radius = fmaxf(run->radius * run->scale, 1e-9f);
    return outlet_emit(outlet, &drip, run->scale, error);
}

static sb_result end_in_bead(run *run, outlet *outlet, vec3s point, vec3s normal, double time, sb_error *error) {
    run->at = (surface_anchor){0};
    run->radius = 0.0009f + 1.35f * run->radius;
    return lay(run, outlet, (vec3s[]){point, point}, normal, time, error);
}

// Flow grows with the cube of the thickness, so speed grows with its square.
static double seconds_a_step(const run *run, float slope) {
    float thickness = cbrtf(run->volume / FULL_VOLUME);
    return STEP / (slope * (0.008f + 0.13f * thickness * thickness));
}

static sb_result advance(run *run, outlet *outlet, double time, sb_error *error) {
    for (vec3s ends[2], normal, next_normal; surface_walk_locate(outlet->world, &run->at, &ends[0], &normal);) {
        vec3s down = v3_step(v3(0, -1, 0), normal, normal.y);
        float slope = glms_vec3_norm(down);
        double due = slope > LEAST_SLOPE && run->volume > 0 ? run->stepped + seconds_a_step(run, slope) : time;
        if (run->radius > 0 && (run->volume <= 0 || fmin(due, time) > run->fed + RUN_LIFE))
            return end_in_bead(run, outlet, ends[0], normal, time, error);
        if (due > time)
            return SB_OK;
        run->stepped = due;
        if (due > run->fed + RUN_LIFE)
            break;
        // On the level it waits, in case its object is turned while it is wet.
        if (slope <= LEAST_SLOPE)
            return SB_OK;
        run->drift = 0.8f * run->drift + hash_random(&run->stream, -0.035f, 0.035f);
        vec3s way = v3_unit(v3_step(down, glms_vec3_cross(down, normal), run->drift));
        surface_anchor next = surface_walk_step(outlet->world, ends[0], normal, way, STEP * run->scale);
        if (!surface_walk_locate(outlet->world, &next, &ends[1], &next_normal))
            return end_in_bead(run, outlet, ends[0], normal, time, error);
        run->at = next;
        run->radius = run->width_factor * (0.0016f + 0.0017f * sqrtf(run->volume / FULL_VOLUME));
        run->volume -= TRAIL * 2 * run->radius * STEP;
        // The length is laid on from between the two faces, unless they are back to back.
        TRY(lay(run, outlet, ends, v3_step(normal, next_normal, 0.9f), time, error));
    }
    run->at = (surface_anchor){0};
    return SB_OK;
}

sb_result drips_run(drips *drips, outlet *outlet, double time, sb_error *error) {
    for (run *run = drips->runs; run < drips->runs + DRIPS_RUNS; run++)
        if (run->at.object.id)
            TRY(advance(run, outlet, time, error));
    return SB_OK;
}
