#include "app/options.h"

#include "base/basics.h"
#include "base/folders.h"
#include "common/parse.h"

#include <getopt.h>

const char options_usage[] = "Usage: spraybake [SCENE] [OPTION]...\n"
                             "Spray-paint the alley, or a model of your own. F1 lists the controls.\n"
                             "\n"
                             "SCENE is `alley` (the default), or a glTF, GLB, OBJ, FBX, DAE, PLY, STL or 3DS file.\n"
                             "\n"
                             "  --recording FILE  continue this recording, or start it (default: the scene's\n"
                             "                    current painting, in ~/.local/share/spraybake/paintings)\n"
                             "  --out DIR         where Ctrl+E exports to (default: a folder beside the recording)\n"
                             "  --size WxH        the window's size (default: 1280x720)\n"
                             "  --mode MODE       start in baked, live or split mode\n"
                             "  --density TEXELS  texels a metre (default: 512, adjusted for tiny and huge models)\n"
                             "  --gl-debug        print OpenGL errors, and exit with status 1 if there were any\n"
                             "  --help            print this\n"
                             "  --version         print the version\n";

static sb_result take_operand(options *options, const char *text, sb_error *error) {
    const char **slot = path_has_extension(text, ".jsonl.") ? &options->recording : &options->scene;
    if (*slot)
        return fail(error, SB_ERROR_ARGUMENT, "one scene and one recording at most: '%s' is too many", text);
    *slot = text;
    return SB_OK;
}

static sb_result take_density(options *options, const char *text, sb_error *error) {
    char *end = NULL;
    options->density = strtof(text, &end);
    if (*end || !(options->density >= 1e-6f && options->density <= 1e9f))
        return fail(error, SB_ERROR_ARGUMENT, "--density takes a number from 1e-6 to 1e9, not '%s'", text);
    return SB_OK;
}

static sb_result take_option(options *options, int letter, const char *given, sb_error *error) {
    switch (letter) {
    case 1:
        return take_operand(options, optarg, error);
    case 'r':
    case 'o':
        *(letter == 'r' ? &options->recording : &options->out) = optarg;
        return optarg[0] ? SB_OK : fail(error, SB_ERROR_ARGUMENT, "a path cannot be empty");
    case 's':
        return parse_size(optarg, &options->width, &options->height)
                   ? SB_OK
                   : fail(error, SB_ERROR_ARGUMENT, "--size takes a size like 1280x720, not '%s'", optarg);
    case 'm':
        return parse_mode(optarg, &options->mode)
                   ? SB_OK
                   : fail(error, SB_ERROR_ARGUMENT, "--mode takes baked, live or split, not '%s'", optarg);
    case 'd':
        return take_density(options, optarg, error);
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
        return fail(error, SB_ERROR_ARGUMENT, "%s needs a value", given);
    default:
        return fail(error, SB_ERROR_ARGUMENT, "there is no option %s", given);
    }
}

sb_result options_parse(options *options, int count, char **arguments, sb_error *error) {
    static const struct option known[] = {
        {"recording", required_argument, NULL, 'r'},
        {"out", required_argument, NULL, 'o'},
        {"size", required_argument, NULL, 's'},
        {"mode", required_argument, NULL, 'm'},
        {"gl-debug", no_argument, NULL, 'g'},
        {"help", no_argument, NULL, 'h'},
        {"version", no_argument, NULL, 'v'},
        {"density", required_argument, NULL, 'd'},
        {0},
    };
    *options = (struct options){.width = 1280, .height = 720};
    for (int at = 1, letter; (letter = getopt_long(count, arguments, "-:h", known, NULL)) != -1; at = optind)
        RETURN_IF_FAILED(take_option(options, letter, arguments[at], error));
    for (int at = optind; at < count; at++)
        RETURN_IF_FAILED(take_operand(options, arguments[at], error));
    return SB_OK;
}
