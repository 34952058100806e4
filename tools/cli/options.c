#include "cli/options.h"

#include "bench/bench.h"
#include "cli/console.h"
#include "cli/video.h"
#include "common/parse.h"
#include "net/protocol.h"

#include <getopt.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

typedef enum value_kind {
    FLAG,
    PATH,
    NUMBER,
    WHOLE,
    POINT,
    SIZE,
    MODE,
    QUALITY,
    UV_POLICY,
    UNIT,
    UP_AXIS,
    PLACE,
    CHOICE, // one of the words that the help shows, as its place among them
    GROUP
} value_kind;

typedef struct option_def {
    const char *name, *value; // `value` is how the help shows it
    unsigned set;
    value_kind kind;
    size_t offset;
    double low, high;
    const char *help;
} option_def;

#define AT(member) offsetof(options, member)
#define LATEST 1e15

static const option_def defs[] = {
    {"out", "PATH", OPTIONS_PAINTING, PATH, AT(out), 0, 0, "where to write"},
    {"mode", "baked|live|split", OPTIONS_PICTURE, MODE, AT(mode), 0, 0, "how paint is drawn (baked)"},
    {"size", "WxH", OPTIONS_PICTURE | OPTIONS_TIME_LAPSE, SIZE, AT(width), 0, 0, "pixels (1280x720)"},
    {"longest", "N", OPTIONS_PHOTO, WHOLE, AT(longest), 16, 8192, "pixels along the longer side (3840)"},
    {"size", "WxH", OPTIONS_PHOTO, SIZE, AT(width), 0, 0, "or exactly this size"},
    {"paint-only", "", OPTIONS_PHOTO, FLAG, AT(paint_only), 0, 0, "the paint alone, on transparency"},
    {"eye", "X,Y,Z", OPTIONS_PHOTO | OPTIONS_TIME_LAPSE, POINT, AT(eye), -1e15, 1e15,
     "where to look from (the last piece painted)"},
    {"seconds", "N", OPTIONS_TIME_LAPSE, NUMBER, AT(seconds), 0.1, 120,
     "for the paint to appear (2 to 12, by its rays)"},
    {"quality", "low|medium|high", OPTIONS_ANY_PICTURE, QUALITY, AT(quality), 0, 0, "of the lighting (high)"},
    {"unlit", "", OPTIONS_PICTURE, FLAG, AT(unlit), 0, 0, "paint over base colour, with no lighting"},
    {"eye", "X,Y,Z", OPTIONS_PICTURE, POINT, AT(eye), -1e15, 1e15, "where the camera stands (the scene's)"},
    {"target", "X,Y,Z", OPTIONS_ANY_PICTURE, POINT, AT(target), -1e15, 1e15, "what it looks at"},
    {"fov", "DEGREES", OPTIONS_PICTURE | OPTIONS_TIME_LAPSE, NUMBER, AT(fov), 0.01, 179,
     "its vertical field of view (60)"},
    {"orthographic", "HEIGHT", OPTIONS_PICTURE, NUMBER, AT(orthographic), 1e-6, 1e15,
     "or no perspective, and this many metres high"},
    {"exposure", "STOPS", OPTIONS_ANY_PICTURE, NUMBER, AT(exposure), -8, 8, "each one doubles the light (0)"},
    {"blur", "PERCENT", OPTIONS_ANY_PICTURE, NUMBER, AT(blur), 0, 10, "of far things, for depth of field (0)"},
    {"focus", "METRES", OPTIONS_ANY_PICTURE, NUMBER, AT(focus), 0, 1e15, "the depth that stays sharp (the target's)"},
    {"torch", "", OPTIONS_ANY_PICTURE, FLAG, AT(torch), 0, 0, "a spotlight from the camera"},
    {"time", "SECONDS", OPTIONS_PICTURE, NUMBER, AT(time), -LATEST, LATEST, "the painting then (finished and dry)"},
    {"frames", "N", OPTIONS_PICTURE, WHOLE, AT(frames), 1, OPTIONS_MAX_FRAMES, "write FILE-0001.png to FILE-N.png"},
    {"fps", "RATE", OPTIONS_PICTURE, NUMBER, AT(fps), 1e-6, 1e6, "or this many a recorded second (30 in a video)"},
    {"from", "SECONDS", OPTIONS_PICTURE, NUMBER, AT(from), 0, LATEST, "the first frame's time (0)"},
    {"until", "SECONDS", OPTIONS_PICTURE, NUMBER, AT(until), 0, LATEST, "the last frame's time (the end)"},
    {"clip", "NAME|NUMBER", OPTIONS_PICTURE, PATH, AT(clip), 0, 0, "pose with this clip; frames then play it"},
    {"at", "SECONDS", OPTIONS_PICTURE, NUMBER, AT(at), 0, LATEST, "one picture's time in that clip (0)"},
    {"poster", "FILE.png", OPTIONS_PICTURE | OPTIONS_TIME_LAPSE, PATH, AT(poster), 0, 0,
     "also save a frame of a video, as its cover"},
    {"density", "TEXELS", OPTIONS_CANVAS, NUMBER, AT(level.density), 1e-6, 1e9, "texels a metre (512)"},
    {"texture-size", "N", OPTIONS_CANVAS, WHOLE, AT(level.texture_size), 1, SB_MAX_PAGED_SIZE,
     "or N x N for each canvas"},
    {"uv", "auto|keep|generate", OPTIONS_CANVAS, UV_POLICY, AT(level.uv_policy), 0, 0,
     "where paint UVs come from (auto)"},
    {"unit", "mm|cm|m|km|in|ft|METRES", OPTIONS_CANVAS, UNIT, AT(level.unit), 0, 0,
     "of the model's lengths (the file's)"},
    {"up", "x|y|z", OPTIONS_CANVAS, UP_AXIS, AT(level.up_axis), 0, 0, "the model's up axis (the file's)"},
    {"double-sided", "", OPTIONS_CANVAS, FLAG, AT(level.double_sided), 0, 0, "every face takes paint from both sides"},
    {"glb", "both|model|scene|none", OPTIONS_EXPORT, CHOICE, AT(glb), 0, 0, "which of the .glb files to write (both)"},
    {"preset", "none|unreal|urp|hdrp", OPTIONS_EXPORT, CHOICE, AT(preset), 0, 0, "also pack maps for an engine (none)"},
    {"max-size", "N", OPTIONS_EXPORT, WHOLE, AT(max_size), 1, SB_MAX_IMAGE_SIZE, "pixels a side, at most (8192)"},
    {"atlas", "N", OPTIONS_EXPORT, WHOLE, AT(atlas), 1, SB_MAX_IMAGE_SIZE,
     "pack all painted objects into one N x N set of maps"},
    {"layers", "", OPTIONS_EXPORT, FLAG, AT(layers), 0, 0, "also write each paint layer alone"},
    {"listen", "ADDRESS:PORT", OPTIONS_SERVE, PLACE, AT(listen), 0, 0, "where to listen, on UDP (127.0.0.1:28470)"},
    {"new-key", "", OPTIONS_SERVE, FLAG, AT(new_key), 0, 0, "end all earlier invitations"},
    {"take-back", "PAINTER", OPTIONS_SERVE, WHOLE, AT(take_back), 0, PROTOCOL_MAX_AUTHORS - 1,
     "first undo all the strokes of that number"},
    {"play", "RECORDING", OPTIONS_JOIN, PATH, AT(play), 0, 0, "the events to send (none)"},
    {"name", "TEXT", OPTIONS_JOIN, PATH, AT(name), 0, 0, "what the others call this painter (Script)"},
    {"video-memory", "MB", OPTIONS_PAINTING, WHOLE, AT(level.video_memory), SCENE_OPTIONS_LEAST_MB,
     SCENE_OPTIONS_MOST_MB, "the most that paint may take (512)"},
    {"skip-missing", "", OPTIONS_PAINTING, FLAG, AT(skip_missing), 0, 0, "skip events that no longer fit the scene"},
    {"only", "GROUP", OPTIONS_BENCH, GROUP, AT(group), 0, 0,
     "memory, paging, rays, anywhere, growth, caps, frames, files, yard, bodies or together"},
    {"progress", "", OPTIONS_PAINTING, FLAG, AT(progress), 0, 0, "print progress as lines, even to a pipe"},
    {"json", "", OPTIONS_REPORT, FLAG, AT(json), 0, 0, "print JSON in place of a table"},
    {"help", "", ~0u, FLAG, AT(help), 0, 0, "print this"},
};

enum { DEF_COUNT = sizeof defs / sizeof *defs, FIRST_DEF = 256 };

#define wrong(...) (console_say(__VA_ARGS__), false)

// Reads a number in range that `stop` follows, and moves past both.
static bool read_number(const char **text, char stop, const option_def *def, double *number) {
    char *end;
    *number = strtod(*text, &end);
    bool found = end != *text && *end == stop;
    *text = end + 1;
    return found && *number >= def->low && *number <= def->high && (def->kind != WHOLE || *number == floor(*number));
}

static bool read_point(const char *text, const option_def *def, sb_vec3 *point) {
    double x, y, z;
    if (!read_number(&text, ',', def, &x) || !read_number(&text, ',', def, &y) || !read_number(&text, '\0', def, &z))
        return false;
    *point = (sb_vec3){(float)x, (float)y, (float)z};
    return true;
}

static bool read_choice(const char *text, const char *words, int *place) {
    for (*place = 0; *words; ++*place) {
        size_t length = strcspn(words, "|");
        if (strlen(text) == length && strncasecmp(text, words, length) == 0)
            return true;
        words += length + (words[length] == '|');
    }
    return false;
}

static bool read_value(options *options, const option_def *def, const char *text) {
    void *place = (char *)options + def->offset;
    switch (def->kind) {
    case FLAG:
        *(bool *)place = true;
        return true;
    case PATH:
        *(const char **)place = text;
        return *text != '\0';
    case NUMBER:
    case WHOLE:
        return read_number(&text, '\0', def, place);
    case POINT:
        return read_point(text, def, place);
    case SIZE:
        return parse_size(text, &options->width, &options->height);
    case MODE:
        return parse_mode(text, place);
    case QUALITY:
        return parse_quality(text, place);
    case UV_POLICY:
        options->level.has_uv_policy = true;
        return parse_uv_policy(text, place);
    case UNIT:
        return parse_unit(text, place);
    case UP_AXIS:
        return parse_up_axis(text, place);
    case PLACE:
        return invitation_parse_place(text, place);
    case CHOICE:
        return read_choice(text, def->value, place);
    case GROUP:
        options->group = parse_word(text, bench_groups);
        return options->group >= 0;
    }
    return false;
}

static bool refuse_value(const option_def *def, const char *text) {
    if (def->kind == NUMBER || def->kind == WHOLE)
        return wrong("--%s: '%s' is not a %s from %g to %g", def->name, text,
                     def->kind == WHOLE ? "whole number" : "number", def->low, def->high);
    if (def->kind == SIZE)
        return wrong("--%s: '%s' is not %s, each from 1 to %d", def->name, text, def->value, PARSE_MAX_SIZE);
    return wrong("--%s: '%s' is not %s", def->name, text, def->kind == GROUP ? def->help : def->value);
}

static bool read_flags(options *options, const command *command, int count, char **arguments) {
    struct option known[DEF_COUNT + 1] = {0}, *next = known;
    for (int i = 0; i < DEF_COUNT; i++)
        if (defs[i].set & command->sets)
            *next++ = (struct option){defs[i].name, defs[i].kind != FLAG, NULL, FIRST_DEF + i};
    for (int code; (code = getopt_long(count, arguments, ":h", known, NULL)) != -1;) {
        if (code == 'h')
            options->help = true;
        else if (code == ':')
            return wrong("%s needs a value", arguments[optind - 1]);
        else if (code < FIRST_DEF && optopt > 0 && optopt < FIRST_DEF)
            return wrong("%s takes no option -%c", command->name, optopt);
        else if (code < FIRST_DEF)
            return wrong("%s takes no option %s", command->name, arguments[optind - 1]);
        else if (!read_value(options, &defs[code - FIRST_DEF], optarg))
            return refuse_value(&defs[code - FIRST_DEF], optarg);
    }
    return true;
}

static bool check_together(const options *options, const command *command) {
    bool video = command->sets & OPTIONS_PICTURE && options->out && video_format_of(options->out);
    bool sequence = video || !isnan(options->frames) || !isnan(options->fps);
    sb_vec3 eye = options->eye, target = options->target;
    if (command->sets & OPTIONS_PAINTING && !options->out)
        return wrong("%s needs --out", command->name);
    if (options->level.density > 0 && options->level.texture_size > 0)
        return wrong("give --density or --texture-size, not both");
    if (options->poster && !video && command->sets & OPTIONS_PICTURE)
        return wrong("--poster needs a video");
    if (video && (!isnan(options->frames) || (!isnan(options->time) && !options->clip)))
        return wrong("a video takes --from, --until and --fps, and not %s",
                     isnan(options->frames) ? "--time" : "--frames");
    if (!isnan(options->frames) + !isnan(options->fps) + (!isnan(options->time) && !options->clip) > 1)
        return wrong(options->clip ? "give --frames or --fps, not both"
                                   : "give only one of --time, --frames and --fps");
    if (!isnan(options->at) && !options->clip)
        return wrong("--at needs --clip");
    if (!isnan(options->at) && sequence)
        return wrong("--at is for one picture; --from and --until set the times of frames");
    if (!sequence && (!isnan(options->from) || !isnan(options->until)))
        return wrong("--from and --until need --frames, --fps or a video");
    if (command->sets & (OPTIONS_PHOTO | OPTIONS_TIME_LAPSE) && isnan(eye.x) != isnan(target.x))
        return wrong("give both --eye and --target, or neither");
    if (command->sets & OPTIONS_PHOTO && video_format_of(options->out))
        return wrong("%s: a photo is a PNG", options->out);
    if (command->sets & OPTIONS_TIME_LAPSE && !isnan(options->fov) && isnan(eye.x))
        return wrong("--fov needs --eye and --target");
    if (!isnan(options->longest) && options->width > 0)
        return wrong("give --longest or --size, not both");
    if (options->orthographic > 0 && !isnan(options->fov))
        return wrong("give --fov or --orthographic, not both");
    if (!isnan(options->atlas) && options->glb != OPTIONS_GLB_BOTH && options->glb != OPTIONS_GLB_MODEL)
        return wrong("--atlas needs model.glb, which holds its UVs");
    if (options->from > options->until)
        return wrong("--from is later than --until");
    if (eye.x == target.x && eye.y == target.y && eye.z == target.z)
        return wrong("--eye and --target are the same point");
    return true;
}

bool options_read(options *options, const command *command, int count, char **arguments) {
    *options = (struct options){.quality = SB_QUALITY_HIGH, .width = 1280, .height = 720, .group = -1};
    options->eye = options->target = (sb_vec3){NAN, NAN, NAN};
    options->max_size = options->atlas = options->fov = options->time = NAN;
    options->frames = options->fps = options->from = options->until = NAN;
    options->longest = options->seconds = options->at = NAN;
    options->take_back = NAN;
    options->listen = (invitation){.address = INVITATION_LOOPBACK, .port = INVITATION_DEFAULT_PORT};
    if (command->sets & OPTIONS_PHOTO)
        options->width = options->height = 0;
    if (!read_flags(options, command, count, arguments))
        return false;
    if (options->help)
        return true;
    int given = count - optind;
    if (given == 1 && command->sets & OPTIONS_JOIN)
        return wrong("join needs an INVITATION");
    if (given < command->operands)
        return wrong("%s needs a %s", command->name, given == 0 ? "SCENE" : "RECORDING");
    if (given > command->operands)
        return wrong("unexpected argument '%s'", arguments[optind + command->operands]);
    options->scene = given > 0 ? arguments[optind] : NULL;
    if (command->sets & OPTIONS_JOIN)
        invitation_take_argument(arguments[optind + 1], options->invitation);
    else if (given > 1)
        options->recording = arguments[optind + 1];
    return check_together(options, command);
}

void options_set_lens(const options *options, sb_view *view) {
    view->orthographic = (float)options->orthographic;
    view->exposure = (float)options->exposure;
    view->blur = (float)(options->blur / 100);
    view->focus = (float)options->focus;
    view->torch = options->torch;
}

void options_print_help(const command *command) {
    printf("Usage: spraybake-cli %s %s\n\n%s.\n", command->name, command->usage, command->summary);
    if (command->operands > 0)
        puts("SCENE is a model file, 'alley' or 'yard'.");
    if (command->sets & OPTIONS_JOIN)
        puts("INVITATION is the line that the server printed, or '-' to read it from standard input.");
    else if (command->sets & OPTIONS_SERVE)
        puts("The options for canvases and the model apply only to a new RECORDING.");
    else if (command->operands > 1)
        puts("The settings that RECORDING remembers replace the defaults for canvases and the model.");
    puts("\nOptions (and their defaults):");
    for (int i = 0; i < DEF_COUNT; i++)
        if (defs[i].set & command->sets)
            printf("  --%s %-*s %s\n", defs[i].name, 28 - (int)strlen(defs[i].name), defs[i].value, defs[i].help);
}
