/* Segmented scan: scan by key, where offsets or a row's length make the heads (common/segments.h). */
#ifndef SS_SEGMENTED_SCAN_H
#define SS_SEGMENTED_SCAN_H

#include "primitives/scan_by_key.h"

#endif
