/* libFuzzer's entry for the LIBSVM reader. Input is either refused at a line, or gives sound rows.
 */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/data/prepare.h"

static void check_rows(const pb_dataset *data)
{
    for (const pb_point *z = data->z; z < data->z + data->n; z++)
        for (size_t k = 0; k < z->count; k++)
            if (!isfinite(z->y) || !isfinite(z->value[k]) || pb_coordinate(z, k) >= data->d ||
                (k > 0 && pb_coordinate(z, k) <= pb_coordinate(z, k - 1)))
                abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    FILE *file = fmemopen((void *)bytes, size, "r");
    pb_dataset data;
    pb_error error;
    if (!file)
        return 0;
    if (pb_dataset_read(&data, file, "input", &error) == PB_OK) {
        check_rows(&data);
        if (pb_dataset_scale(&data, data.d < 100 && size % 2 ? PB_SCALE_STANDARDIZE : PB_SCALE_UNIT,
                             &error) == PB_OK)
            check_rows(&data);
        pb_dataset_clear(&data);
    } else if (strncmp(error.message, "input:", 6) != 0) {
        abort();
    }
    fclose(file);
    return 0;
}
