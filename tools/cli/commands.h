// The tool's commands, one to a file. Each says why it failed.
#pragma once

#include "cli/options.h"

bool bake_run(const options *options);
bool render_run(const options *options);
bool inspect_run(const options *options);
bool photo_run(const options *options);
bool time_lapse_run(const options *options);
bool serve_run(const options *options);
bool join_run(const options *options);
