/* Tries outside code over the protocol of docs/audit.md. */
#ifndef PB_AUDIT_H
#define PB_AUDIT_H

#include "core/solver/sgd.h"
#include "property_tests/audit/channel.h"
#include "property_tests/cases/json.h"

enum {
    PB_MOST_PROBLEMS = 64
};

/* Set `channel`, `seed`, `fail_fast` and `times`, and zero the rest. */
typedef struct {
    pb_channel *channel;
    uint64_t seed;
    bool fail_fast;
    json_t *times; /* an object that receives the seconds of each check */

    json_t *hello, *checks;
    pb_model problem[PB_MOST_PROBLEMS]; /* each task with each loss that the subject lists */
    size_t problems;
    bool single;      /* precision */
    double tolerance; /* relative */
    bool gives_average;

    json_t *check; /* the one in hand */
    double began;
    pb_source source;        /* its own stream */
    json_t *request, *reply; /* the latest */
    size_t requests;
    bool accused, broken; /* some check has failed; the subject has broken the protocol */
    bool rejected; /* its hello lists something that should have been tried, and could not be */
} pb_audit;

/* Returns {"ok", "subject", "requests", "checks"}, and releases all else. */
json_t *pb_run_audit(pb_audit *a);

/* ---- checks ---- */

/* Starts a check, whose message says what it shows if it holds. False if the audit is over. */
bool pb_begin_check(pb_audit *a, const char *id, const char *message);
bool pb_is_open(const pb_audit *a); /* whether the check in hand still holds */

/* These end the check in hand, unless it has ended. The first three keep the latest request. */
void pb_accuse(pb_audit *a, const char *format, ...) __attribute__((format(printf, 2, 3)));
void pb_break_off(pb_audit *a, const char *format, ...) __attribute__((format(printf, 2, 3)));
void pb_reject(pb_audit *a, const char *format, ...) __attribute__((format(printf, 2, 3)));
void pb_pass_over(pb_audit *a, const char *reason);

bool pb_subject_lists(const pb_audit *a, const char *key, const char *word);

/* ---- requests.c: each is false, and breaks off the audit, if the reply is not of its shape ----
 */

bool pb_ask_hello(pb_audit *a);
bool pb_ask_loss(pb_audit *a, double *value_then_gradient, const pb_model *model, const double *w,
                 const pb_point z[2]);

/* For dense points. `result` has room for w and the average, which is NaN if it is not given. */
bool pb_ask_train(pb_audit *a, double *result, const pb_sgd *sgd, size_t seed);

/* These leave lists of whole numbers in a->reply, under "pairs" or "slots". */
bool pb_ask_pairs(pb_audit *a, size_t n, size_t count);
bool pb_ask_buffer(pb_audit *a, const char *policy, size_t size, size_t offered);

size_t pb_draw_seed(pb_source *source);

/* ---- the checks, a file for each kind of request ---- */

void pb_audit_hello(pb_audit *a);
void pb_audit_losses(pb_audit *a);
void pb_audit_pairs(pb_audit *a);
void pb_audit_training(pb_audit *a);
void pb_audit_buffers(pb_audit *a);

/* Tries a claim, or one line of it, with the outside code as its subject. */
void pb_audit_claim(pb_audit *a, const char *id, const char *line);

#endif
