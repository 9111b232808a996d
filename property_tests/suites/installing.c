/* What `make` does on other people's machines. `make check-install` tries whole installations. */
#include "property_tests/suites/support.h"

SUITE(installing);

/* A bare system whose apt offers that version of FLINT, and speaks German unless told otherwise. */
static const char *installed_with_flint(const char *version)
{
    write_file("apt-cache",
               "#!/bin/sh\n[ \"$LC_ALL\" = C ] && word=Candidate || word=Installationskandidat\n"
               "echo \"  $word: $FLINT\"\n");
    write_file("apt-get", "#!/bin/sh\necho \"$@\" >asked\n");
    write_file("sudo", "#!/bin/sh\nexec \"$@\"\n");
    expect_status(
        shell("chmod +x apt-* sudo; sed s,/usr/include,absent, "
              "\"$TOP/property_tests/tools/packages\" >packages\n"
              "PATH=$PWD:$PATH FLINT=%s CC=false LANGUAGE=de LC_ALL=de_DE.UTF-8 sh packages build",
              version),
        0);
    return read_file("asked");
}

Test(installing, arb_is_found_in_any_language)
{
    expect_text(installed_with_flint("2.9.0-5"), "libflint-arb-dev");
    cr_expect(!strstr(installed_with_flint("3.1.3-1"), "arb"));
}

Test(installing, the_installed_pages_have_no_dead_link)
{
    const ran r = shell(
        MAKE
        "install-docs PREFIX=\"$PWD\" && cd share/doc/pairbound && test -e adapters/plain.py &&\n"
        "grep -roP --include='*.md' '\\]\\((?!https?:)\\K[^)#]+' . | while IFS=: read -r page "
        "link; do\n"
        "  test -e \"$(dirname \"$page\")/$link\" || echo \"$page: $link\"\n"
        "done");
    expect_status(r, 0);
    cr_expect_str_eq(r.out, "");
}

/* A wildcard would turn on whatever a later clang-tidy adds. */
Test(installing, clang_tidy_is_given_each_check_by_name)
{
    cr_expect_str_eq(
        shell("sed -n '/^Checks/,/^Warn/p' \"$TOP/.clang-tidy\" | grep -oE '[a-z-]+\\*'").out,
        "-*\n");
}
