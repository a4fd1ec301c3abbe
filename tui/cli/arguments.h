#include "tui/cli/options.h"
