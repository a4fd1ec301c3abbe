#include "tui/screen/screen.h"
ExitStatus screen_run(const Options *options){(void)options;return 0;}
