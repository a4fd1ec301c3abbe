#include "tui/screen/actions.h"
