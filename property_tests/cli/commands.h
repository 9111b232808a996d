/* The subcommands, a file each. */
#ifndef PB_COMMANDS_H
#define PB_COMMANDS_H

#include "property_tests/cli/arguments.h"

extern const pb_command pb_list_command, pb_explain_command, pb_verify_command, pb_search_command,
    pb_sweep_command, pb_replay_command, pb_audit_command, pb_data_command, pb_train_command,
    pb_stability_command, pb_buffers_command, pb_merge_command, pb_new_command, pb_prove_command;

extern const pb_command *const pb_commands[]; /* ends with NULL */

/* ---- help.c: all from the commands' own records ---- */

void pb_print_overview(FILE *file);
void pb_print_help(const pb_command *command);
void pb_print_man_page(void);
void pb_print_completion(void);

#endif
