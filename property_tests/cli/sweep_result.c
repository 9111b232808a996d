/* The document and the files of `sweep`. */
#include <limits.h>
#include <string.h>

#include "property_tests/cli/job.h"
#include "property_tests/report/sweep.h"

/* Whether any point applies in the whole run is for `merge` to say. */
static pb_exit status_of(const json_t *document)
{
    const bool none = pb_count_verdicts(document, "points", "inapplicable") ==
                      json_array_size(json_object_get(document, "points"));
    return pb_count_verdicts(document, "points", "violated") > 0 ? PB_EXIT_UNEXPECTED
           : pb_count_verdicts(document, "points", "error") > 0  ? PB_EXIT_FAILED
           : none && !json_object_get(document, "shard")         ? PB_EXIT_BAD_INPUT
                                                                 : PB_EXIT_OK;
}

static pb_exit status(const json_t *document)
{
    if (status_of(document) == PB_EXIT_BAD_INPUT)
        pb_complain(
            "no point applies; at the first, %s",
            pb_json_get_text(json_array_get(json_object_get(document, "points"), 0), "reason"));
    return status_of(document);
}

static void assemble(json_t *document, const json_t *parts)
{
    const json_t *settings = json_object_get(document, "settings");
    json_t *points = json_array(), *part;
    size_t k;
    json_array_foreach (parts, k, part)
        if (json_is_object(part))
            json_array_append_new(points, json_copy(part)); /* to lose its witness */
    pb_json_put(document, "claim", pb_json_text(pb_json_get_text(settings, "claim")));
    pb_json_put(document, "line", pb_json_text(pb_json_get_text(settings, "line")));
    pb_json_put(document, "points", points);
    pb_put_slopes(document);
    pb_json_put(document, "ok", json_boolean(status_of(document) == PB_EXIT_OK));
    pb_json_put(document, "witness", json_null());
}

static bool is_part(const json_t *settings, const json_t *part)
{
    return pb_json_has_texts(settings, "varied") &&
           json_object_size(json_object_get(part, "set")) > 0 &&
           json_is_string(json_object_get(part, "verdict"));
}

/* The witness is that of the first violated point. */
static void compose(pb_folder *out, json_t *document)
{
    const char *id = pb_json_get_text(document, "claim");
    char path[PATH_MAX];
    size_t k;
    json_t *point;
    json_array_foreach (json_object_get(document, "points"), k, point) {
        if (json_object_get(point, "file") && !*pb_json_get_text(document, "witness") &&
            !strchr(id, '/')) {
            pb_json_write(pb_folder_file(out, "witnesses/%s.json", id),
                          json_object_get(point, "file"));
            snprintf(path, sizeof path, "%s/witnesses/%s.json", out->path, id);
            pb_json_put(document, "witness", pb_json_text(path));
        }
        json_object_del(point, "file");
    }
    pb_write_sweep_csv(pb_folder_file(out, "sweep.csv"), document);
    pb_write_sweep_svg(pb_folder_file(out, "sweep.svg"), document);
    pb_write_sweep_latex(pb_folder_file(out, "sweep.tex"), document);
    pb_write_sweep_summary(pb_folder_file(out, "summary.md"), document);
}

const pb_job_kind pb_sweep_job = {"sweep", assemble, compose, pb_print_sweep, pb_write_sweep_page,
                                  status,  is_part};
