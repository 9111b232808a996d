#include "core/numeric/status.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

pb_status pb_fail(pb_error *error, pb_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    return status;
}

pb_status pb_out_of_memory(pb_error *error)
{
    return pb_fail(error, PB_FAILED, "out of memory");
}

pb_status pb_fail_within(pb_error *error, pb_status status, const char *context)
{
    const pb_error cause = *error;
    return pb_fail(error, status, "%s: %s", context, cause.message);
}

void pb_error_list(pb_error *error, const char *word)
{
    const size_t used = strlen(error->message);
    const char *separator = used > 0 && error->message[used - 1] != ':' ? ", " : " ";
    snprintf(error->message + used, sizeof error->message - used, "%s%s", separator, word);
}
