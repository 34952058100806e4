#include "base/names.h"

#include "base/basics.h"

#define SEPARATORS " _.-:0123456789"

path names_object(const char *name) {
    path said = {"the"};
    size_t length = strlen(said.text);
    const char *start = SDL_strncmp(name, "prop_", strlen("prop_")) ? name : name + strlen("prop_");
    for (const char *at = start; *at && length + 2 < sizeof said.text; at++) {
        if (strchr(SEPARATORS, *at))
            continue;
        bool capital = *at >= 'A' && *at <= 'Z';
        if (at == start || strchr(SEPARATORS, at[-1]) || (capital && at[-1] >= 'a' && at[-1] <= 'z'))
            said.text[length++] = ' ';
        said.text[length++] = (char)(capital ? *at - 'A' + 'a' : *at);
    }
    return length > strlen("the") ? said : path_format("%s", name);
}

path names_time(double seconds) {
    return path_format("%.0f:%02.0f", floor(seconds / 60), floor(fmod(seconds, 60)));
}
