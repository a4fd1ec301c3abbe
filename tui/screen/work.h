#include "tui/screen/app.h"
#define work_use_device app_use_device
#define work_cancel app_cancel_job
