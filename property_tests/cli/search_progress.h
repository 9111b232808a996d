/* A long search says how far it is, on standard error. */
#ifndef PB_SEARCH_PROGRESS_H
#define PB_SEARCH_PROGRESS_H

#include "property_tests/run/search.h"

pb_progress pb_search_progress(double work);
void pb_end_search_progress(void);

#endif
