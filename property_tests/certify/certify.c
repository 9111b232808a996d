#include "property_tests/certify/certify.h"

pb_certificate pb_certify(const pb_question *q, const pb_case *c, const pb_outcome *outcome)
{
    (void)q, (void)c, (void)outcome;
    return (pb_certificate){0};
}
