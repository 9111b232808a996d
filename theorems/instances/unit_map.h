/* The feature map phi = 1, for test problems with a single weight. */
#ifndef PB_UNIT_MAP_H
#define PB_UNIT_MAP_H

#include "core/model/task.h"

extern const pb_feature_map pb_unit_map;

#endif
