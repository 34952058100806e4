#include "app/options.h"

#include "base/basics.h"
#include "base/folders.h"
#include "common/parse.h"
#include "net/invitation.h"

#include <getopt.h>

const char options_usage[] =
    "Usage: spraybake [SCENE] [OPTION]...\n"
    "Spray-paint the alley, the train yard or a model of your own. F1 lists the controls.\n"
    "\n"
    "SCENE is `alley` (the default), `yard`, or a glTF, GLB, VRM, OBJ, FBX, DAE, PLY, STL or 3DS file.\n"
    "\n"
    "  --recording FILE  continue this recording, or start it (default: the scene's\n"
    "                    current painting, in ~/.local/share/spraybake/paintings)\n"
    "  --out DIR         where Ctrl+E exports to (default: a folder beside the recording)\n"
    "  --join INVITATION paint with whoever gave it; name SCENE too if it is a model\n"
    "  --size WxH        the window's size (default: 1280x720)\n"
    "  --mode MODE       start in baked, live or split mode\n"
    "  --density TEXELS  texels a metre (default: 1024, or 512 without a GPU;\n"
    "                    adjusted for tiny and huge models, and for fine textures)\n"
    "  --texture-size N  or N x N texels for every canvas\n"
    "  --uv POLICY       auto, keep or generate: where paint UVs come from\n"
    "  --unit UNIT       of the model's lengths: mm, cm, m, km, in, ft, or metres\n"
    "  --up AXIS         the model's up axis: x, y or z\n"
    "  --double-sided    every face takes paint from both sides\n"
    "                    (a new recording remembers these six)\n"
    "  --video-memory MB the most that paint may take (default: the menu's setting, 512)\n"
    "  --gl-debug        print OpenGL errors, and exit with status 1 if there were any\n"
    "  --help            print this\n"
    "  --version         print the version\n";

static sb_result take_operand(options *options, const char *text, sb_error *error) {
    const char **slot = path_has_extension(text, ".jsonl.") ? &options->recording : &options->scene;
    if (*slot)
        return FAIL(error, SB_ERROR_ARGUMENT, "one scene and one recording at most: '%s' is too many", text);
    *slot = text;
    return SB_OK;
}

static sb_result check_value(bool valid, const char *option, const char *wanted, sb_error *error) {
    return valid ? SB_OK : FAIL(error, SB_ERROR_ARGUMENT, "%s takes %s, not '%s'", option, wanted, optarg);
}

static bool read_number(double low, double high, double *number) {
    char *end = NULL;
    *number = strtod(optarg, &end);
    return !*end && *number >= low && *number <= high;
}

static sb_result take_option(options *options, int letter, const char *given, sb_error *error) {
    scene_options *level = &options->level;
    switch (letter) {
    case 1:
        return take_operand(options, optarg, error);
    case 'r':
    case 'o':
        *(letter == 'r' ? &options->recording : &options->out) = optarg;
        return optarg[0] ? SB_OK : FAIL(error, SB_ERROR_ARGUMENT, "a path cannot be empty");
    case 'j':
        invitation_take_argument(optarg, options->join);
        return invitation_parse(options->join, &(invitation){0}, error);
    case 's':
        return check_value(parse_size(optarg, &options->width, &options->height), "--size", "a size like 1280x720",
                           error);
    case 'm':
        return check_value(parse_mode(optarg, &options->mode), "--mode", "baked, live or split", error);
    case 'd':
        return check_value(read_number(1e-6, 1e9, &level->density), "--density", "a number from 1e-6 to 1e9", error);
    case 't':
        return check_value(read_number(1, SB_MAX_PAGED_SIZE, &level->texture_size) && fmod(level->texture_size, 1) == 0,
                           "--texture-size", path_format("a whole number from 1 to %d", SB_MAX_PAGED_SIZE).text, error);
    case 'u':
        level->has_uv_policy = true;
        return check_value(parse_uv_policy(optarg, &level->uv_policy), "--uv", "auto, keep or generate", error);
    case 'n':
        return check_value(parse_unit(optarg, &level->unit), "--unit", "mm, cm, m, km, in, ft or a number of metres",
                           error);
    case 'p':
        return check_value(parse_up_axis(optarg, &level->up_axis), "--up", "x, y or z", error);
    case 'b':
        level->double_sided = true;
        return SB_OK;
    case 'M':
        return check_value(
            read_number(SCENE_OPTIONS_LEAST_MB, SCENE_OPTIONS_MOST_MB, &level->video_memory) &&
                fmod(level->video_memory, 1) == 0,
            "--video-memory",
            path_format("a whole number from %d to %d", SCENE_OPTIONS_LEAST_MB, SCENE_OPTIONS_MOST_MB).text, error);
    case 'g':
        options->gl_debug = true;
        return SB_OK;
    case 'h':
        options->help = true;
        return SB_OK;
    case 'v':
        options->version = true;
        return SB_OK;
    case ':':
        return FAIL(error, SB_ERROR_ARGUMENT, "%s needs a value", given);
    default:
        return FAIL(error, SB_ERROR_ARGUMENT, "there is no option %s", given);
    }
}

sb_result options_parse(options *options, int count, char **arguments, sb_error *error) {
    static const struct option known[] = {
        {"recording", required_argument, NULL, 'r'},
        {"out", required_argument, NULL, 'o'},
        {"join", required_argument, NULL, 'j'},
        {"size", required_argument, NULL, 's'},
        {"mode", required_argument, NULL, 'm'},
        {"gl-debug", no_argument, NULL, 'g'},
        {"help", no_argument, NULL, 'h'},
        {"version", no_argument, NULL, 'v'},
        {"density", required_argument, NULL, 'd'},
        {"texture-size", required_argument, NULL, 't'},
        {"uv", required_argument, NULL, 'u'},
        {"unit", required_argument, NULL, 'n'},
        {"up", required_argument, NULL, 'p'},
        {"double-sided", no_argument, NULL, 'b'},
        {"video-memory", required_argument, NULL, 'M'},
        {0},
    };
    *options = (struct options){.width = 1280, .height = 720};
    for (int at = 1, letter; (letter = getopt_long(count, arguments, "-:h", known, NULL)) != -1; at = optind)
        RETURN_IF_FAILED(take_option(options, letter, arguments[at], error));
    for (int at = optind; at < count; at++)
        RETURN_IF_FAILED(take_operand(options, arguments[at], error));
    if (options->join[0] && options->recording)
        return FAIL(error, SB_ERROR_ARGUMENT, "a shared painting goes to the gallery, so --join takes no recording");
    if (options->level.density > 0 && options->level.texture_size > 0)
        return FAIL(error, SB_ERROR_ARGUMENT, "give --density or --texture-size, not both");
    return SB_OK;
}
