/* The Python package, on the command that was just built. `make check-pip` tries installing it. */
#include "property_tests/suites/support.h"

SUITE(python);

Test(python, the_package_passes_its_tests)
{
    const ran r = shell("PYTHONPATH=\"$TOP/property_tests/python\" " PYTHON
                        " -B -m pytest -q -p no:cacheprovider "
                        "\"$TOP/property_tests/suites/python_package.py\"");
    cr_expect(r.status == 0, "%s%s", r.out, r.err);
}

Test(python, a_json_file_is_what_json_prints)
{
    expect_text(shell("pairbound train --data " HEART " --json-file w.json").out, "solver ");
    cr_expect_str_eq(read_file("w.json"), shell("pairbound train --data " HEART " --json").out);
    const ran full = shell("pairbound list --json-file /dev/full");
    expect_status(full, 3);
    expect_text(full.err, "cannot write /dev/full");
}

/* pip shows what the build printed. */
Test(python, a_missing_library_is_named_and_not_installed)
{
    write_file("apt-get", "#!/bin/sh\ntouch asked\n");
    const ran r = shell("chmod +x apt-get; sed s,gsl/gsl_math.h,absent.h, "
                        "\"$TOP/property_tests/tools/packages\" >packages\n"
                        "PATH=$PWD:$PATH sh packages --name-only build");
    expect_status(r, 1);
    expect_text(r.err, "equivalents: libgsl-dev");
    expect_status(shell("test -e asked"), 1);
}
