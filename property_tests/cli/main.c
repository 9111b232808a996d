#include <errno.h>
#include <gsl/gsl_errno.h>
#include <omp.h>
#include <signal.h>
#include <string.h>

#include "property_tests/cli/catalogue.h"
#include "property_tests/cli/claim_files.h"
#include "property_tests/cli/commands.h"
#include "property_tests/cli/inputs.h"
#include "property_tests/run/plan.h"
#include "theorems/plugin.h"

enum {
    MOST_THREADS = 1024
};

const pb_command *const pb_commands[] = {
    &pb_verify_command,  &pb_list_command,   &pb_explain_command,
    &pb_search_command,  &pb_sweep_command,  &pb_prove_command,
    &pb_new_command,     &pb_replay_command, &pb_audit_command,
    &pb_data_command,    &pb_train_command,  &pb_stability_command,
    &pb_buffers_command, &pb_merge_command,  NULL,
};

/* How many of the words name the command: 0, 1 or 2. */
static int words_of(const pb_command *command, int argc, const char **argv)
{
    const size_t first = strcspn(command->name, " ");
    if (strlen(argv[0]) != first || strncmp(argv[0], command->name, first) != 0)
        return 0;
    return !command->name[first]                                         ? 1
           : argc > 1 && strcmp(argv[1], command->name + first + 1) == 0 ? 2
                                                                         : 0;
}

static pb_exit run(const pb_command *command, int argc, const char **argv)
{
    static pb_arguments args; /* kept until the process ends */
    args = pb_parse_arguments(command, argc, argv);
    if (pb_flag_given(&args, "help")) {
        pb_print_help(command);
        return PB_EXIT_OK;
    }
    /* A common flag is checked even where the command has no use for it. */
    pb_flag_seed(&args);
    pb_flag_scaling(&args, PB_SCALE_NONE);
    pb_flag_choice(&args, "effort", pb_effort_names, PB_STANDARD);
    omp_set_num_threads(
        (int)pb_flag_count(&args, "threads", (size_t)omp_get_max_threads(), 1, MOST_THREADS));
    for (size_t k = 0; pb_flag_at(&args, "plugin", k); k++)
        pb_load_plugin(pb_flag_at(&args, "plugin", k));
    for (size_t k = 0; pb_flag_at(&args, "claims", k); k++)
        pb_load_claims(pb_flag_at(&args, "claims", k));
    for (size_t k = 0; command->takes_claim_files && pb_operand(&args, k); k++)
        if (pb_names_a_claim_file(pb_operand(&args, k)))
            pb_load_claims(pb_operand(&args, k));
    return command->run(&args);
}

static bool is(const char *word, const char *other)
{
    return strcmp(word, other) == 0;
}

static pb_exit dispatch(int argc, const char **argv)
{
    for (const pb_command *const *command = pb_commands; *command; command++) {
        const int words = words_of(*command, argc, argv);
        if (words > 0)
            return run(*command, argc - words + 1, argv + words - 1);
    }
    const char *last = argv[argc - 1];
    if (is(argv[0], "help") && argc > 1) {
        argv[0] = argv[1];
        argv[1] = last;
        argv[argc - 1] = "--help";
        return dispatch(argc, argv);
    }
    if (is(last, "--help") || is(last, "-h") || is(last, "help"))
        pb_print_overview(stdout);
    else if (is(argv[0], "--version"))
        puts("pairbound " PB_VERSION);
    else if (is(argv[0], "--man-page"))
        pb_print_man_page();
    else if (is(argv[0], "--bash-completion"))
        pb_print_completion();
    else if (is(argv[0], "experiment"))
        pb_refuse("name the experiment: stability or buffers");
    else
        pb_refuse("'%s' is not a command. See `pairbound --help`", argv[0]);
    return PB_EXIT_OK;
}

/* Before the libraries start: LAPACK's Fortran runtime exits with status 1 if it lacks memory. */
static void (*const guard_first)(void)
    __attribute__((used, section(".preinit_array"))) = pb_guard_exit;

int main(int argc, const char **argv)
{
    gsl_set_error_handler_off();
    pb_require_memory_in_libraries();
    signal(SIGXFSZ, SIG_IGN); /* a write past the limit then fails, and says so */
    if (argc < 2) {
        pb_print_overview(stderr);
        pb_leave(PB_EXIT_BAD_INPUT);
    }
    const pb_exit status = dispatch(argc - 1, argv + 1);
    if (fflush(stdout) == 0 && !ferror(stdout))
        pb_leave(status);
    pb_complain("cannot write to standard output: %s", strerror(errno));
    pb_leave(PB_EXIT_FAILED);
}
