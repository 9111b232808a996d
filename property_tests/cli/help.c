/* Help, the man page and bash completion. */
#include <string.h>

#include "property_tests/cli/commands.h"
#include "property_tests/report/text.h"
#include "theorems/plugin.h"

#define PURPOSE "put learning-theory bounds on trial against running code"
#define EXIT_STATUS                                                                                \
    "0 all as expected; 1 a claim, control or audit was not; 2 bad usage or input; 3 anything "    \
    "else went wrong."

static void each_flag(const pb_flag *flags, void (*print)(const pb_flag *))
{
    for (; flags->name; flags++)
        print(flags);
}

static void each_own_flag(const pb_command *command, void (*print)(const pb_flag *))
{
    for (const pb_flag *const *list = command->flags; *list; list++)
        each_flag(*list, print);
}

void pb_print_overview(FILE *file)
{
    fputs("pairbound: " PURPOSE "\n\nUsage: pairbound COMMAND [OPTIONS]\n\n", file);
    for (const pb_command *const *command = pb_commands; *command; command++)
        fprintf(file, "  %-22s %s\n", (*command)->name, (*command)->summary);
    fputs("\nEvery command takes --help and --json. Start with `pairbound verify`.\nExit status: ",
          file);
    pb_write_wrapped(file, EXIT_STATUS, 13, 13);
}

static void print_flag(const pb_flag *flag)
{
    printf("  --%s %-*s ", flag->name, 19 - (int)strlen(flag->name),
           flag->argument ? flag->argument : "");
    pb_write_wrapped(stdout, flag->help, 25, 25);
}

void pb_print_help(const pb_command *command)
{
    printf("pairbound %s: %s\n\nUsage: pairbound %s [OPTIONS] %s\n\n", command->name,
           command->summary, command->name, command->operands);
    each_own_flag(command, print_flag);
    puts(command->flags[0] ? "\nCommon options:" : "Common options:");
    each_flag(pb_common_flags, print_flag);
}

static void print_roff(const char *text)
{
    for (; *text; text++)
        printf(*text == '-' ? "\\%c" : *text == '\'' ? "\\(aq" : "%c", *text);
}

static void print_roff_flag(const pb_flag *flag)
{
    fputs(".TP\n\\fB\\-\\-", stdout);
    print_roff(flag->name);
    printf("\\fR \\fI%s\\fR\n\\&", flag->argument ? flag->argument : "");
    print_roff(flag->help);
    putchar('\n');
}

void pb_print_man_page(void)
{
    puts(".TH PAIRBOUND 1 \"\" \"pairbound " PB_VERSION "\"\n.SH NAME\npairbound \\- " PURPOSE
         "\n.SH SYNOPSIS\n.B pairbound\n.I COMMAND\n.RI [ OPTIONS ]\n.SH COMMANDS");
    for (const pb_command *const *command = pb_commands; *command; command++) {
        printf(".SS %s ", (*command)->name);
        print_roff((*command)->operands);
        printf("\n%s.\n", (*command)->summary);
        each_own_flag(*command, print_roff_flag);
    }
    puts(".SH COMMON OPTIONS");
    each_flag(pb_common_flags, print_roff_flag);
    puts(".SH EXIT STATUS\n" EXIT_STATUS);
}

static void print_flag_name(const pb_flag *flag)
{
    printf(" --%s", flag->name);
}

void pb_print_completion(void)
{
    puts(
        "# bash completion for pairbound\n_pairbound() {\n"
        "    local word=${COMP_WORDS[COMP_CWORD]} command=${COMP_WORDS[1]} flags words\n"
        "    [[ $command == experiment ]] && command+=\" ${COMP_WORDS[2]}\"\n    case $command in");
    for (const pb_command *const *command = pb_commands; *command; command++) {
        printf("    '%s') flags='", (*command)->name);
        each_own_flag(*command, print_flag_name);
        puts("' ;;");
    }
    fputs("    esac\n    if ((COMP_CWORD == 1)); then\n        words='", stdout);
    for (const pb_command *const *command = pb_commands; *command; command++)
        printf(" %.*s", (int)strcspn((*command)->name, " "), (*command)->name);
    fputs("'\n    elif [[ $command == experiment* ]] && ((COMP_CWORD == 2)); then\n        "
          "words='stability buffers'\n"
          "    elif [[ $word == -* ]]; then\n        words=\"$flags",
          stdout);
    each_flag(pb_common_flags, print_flag_name);
    puts("\"\n    elif [[ ${COMP_WORDS[COMP_CWORD - 1]} != --* && $command =~ "
         "^(list|explain|verify|search)$ ]]; then\n"
         "        words=$(\"$1\" list | awk 'NR > 1 { print $1 }')\n    fi\n"
         "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$word\")\n}\n"
         "complete -o default -F _pairbound pairbound");
}
