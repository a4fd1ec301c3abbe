/* Every view, in the order of the tabs. */
#ifndef TUI_VIEWS_VIEWS_H
#define TUI_VIEWS_VIEWS_H

#include "tui/screen/view.h"

extern const ViewOps POLICIES_VIEW, VERIFY_VIEW, COMPARE_VIEW, TUNE_VIEW, DEVICE_VIEW, WHY_VIEW, SAVED_VIEW;

#define VIEW_LIST &POLICIES_VIEW, &VERIFY_VIEW, &COMPARE_VIEW, &TUNE_VIEW, &DEVICE_VIEW, &WHY_VIEW, &SAVED_VIEW

#endif
