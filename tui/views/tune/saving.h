/* Saves the Tune view's policy as a rule in the user's profile. */
#ifndef TUI_VIEWS_TUNE_SAVING_H
#define TUI_VIEWS_TUNE_SAVING_H

#include "tui/screen/app.h"

Press tune_ask_to_save;

#endif
