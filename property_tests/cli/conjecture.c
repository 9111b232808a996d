#include "property_tests/cli/conjecture.h"

#define MOST_SECONDS 1e6

const pb_flag pb_conjecture_flags[] = {
    {"bound", "FORMULA",
     "try this right side in place of the claim's, which it may call rhs; or a whole inequality"},
    {"line", "NAME", "try only this line of the claim"},
    {"assume", "FORMULA", "add a hypothesis; may be repeated"},
    {"waive", "NAME", "drop a hypothesis; may be repeated"},
    {"range", "NAME=LO..HI", "confine a numeric key, or the size n or d; may be repeated"},
    {"seconds", "N", "the budget for each claim, in work of about N seconds of one core"},
    {0},
};

static void read_list(const char **list, const pb_arguments *args, const char *name)
{
    if (pb_flag_at(args, name, PB_MAX_ASKED))
        pb_refuse("--%s may be given at most %d times", name, PB_MAX_ASKED);
    for (size_t k = 0; k < PB_MAX_ASKED; k++)
        list[k] = pb_flag_at(args, name, k);
}

pb_conjecture pb_flag_conjecture(const pb_arguments *args)
{
    pb_conjecture c = {pb_flag_text(args, "line", NULL),
                       .bound = pb_flag_text(args, "bound", NULL)};
    read_list(c.assume, args, "assume");
    read_list(c.waive, args, "waive");
    read_list(c.range, args, "range");
    return c;
}

double pb_flag_work(const pb_arguments *args)
{
    const double seconds = pb_flag_number(args, "seconds", 0);
    if (pb_flag_given(args, "seconds") && !(seconds > 0 && seconds <= MOST_SECONDS))
        pb_refuse("--seconds needs a number above 0 and at most %.0f", MOST_SECONDS);
    return seconds * 1e9;
}
