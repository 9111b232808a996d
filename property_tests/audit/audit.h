/* Tries outside code over the protocol of docs/audit.md. */
#ifndef PB_AUDIT_H
#define PB_AUDIT_H

#include "property_tests/audit/channel.h"
#include "property_tests/audit/variant.h"
#include "theorems/language/compile/claim_file.h"

enum {
    PB_MOST_PROBLEMS = 64
};

/* What the user asks for. */
typedef struct {
    uint64_t seed;
    pb_effort effort;
    bool fail_fast;
    double hello_seconds, seconds; /* allowed for a reply */
    const json_t *only, *skip;     /* lists of patterns; NULL for none */
    const json_t *expected;        /* a list of the patterns of checks that are to be violated */
    const json_t *failures;        /* of an earlier audit, by id, to replay; NULL for a whole one */
    const pb_script *file;         /* with the def that the subject is held to; NULL for none */
    const char *def;
    const pb_claim *const *claims; /* the user's, up to NULL */
} pb_audit_settings;

/* Set the first three members, and zero the rest. */
typedef struct {
    pb_audit_settings asked;
    pb_channel *channel;
    json_t *times; /* an object that receives the seconds of each check */

    json_t *hello, *checks, *theory;
    pb_variant declared;
    pb_claim_file margins;              /* the losses with the declared margin */
    pb_model problem[PB_MOST_PROBLEMS]; /* each task with each loss that the subject lists */
    size_t problems;
    bool single;      /* precision */
    double tolerance; /* relative */
    bool gives_average;

    json_t *check;          /* the one in hand */
    const json_t *replayed; /* its earlier failure, or NULL */
    bool aside;             /* it is only a guess */
    size_t seeds;           /* that it has drawn */
    double began;
    pb_source source;        /* its own stream */
    json_t *request, *reply; /* the latest */
    size_t requests;
    double work; /* of all runs so far, the subject's and the reference's, in rough nanoseconds */
    bool broken; /* the subject has broken the protocol */
    bool undeclared; /* its variant could not be read */
} pb_audit;

/* Returns the keys of the document (docs/formats.md), and releases all else. */
json_t *pb_run_audit(pb_audit *a);

/* ---- checks.c: the list of checks ---- */

typedef struct {
    const char *id;
    const char *op;       /* that the subject must list */
    const char *rests_on; /* a pattern: if such a check is violated, this one is skipped */
    void (*run)(pb_audit *a);
    const char *shows, *method; /* NULL for a claim of the catalogue */
} pb_audit_check;

const pb_audit_check *pb_audit_check_at(size_t k);          /* NULL past the last */
const pb_audit_check *pb_audit_check_named(const char *id); /* those of hello too; NULL if none */

/* ---- audit.c: the check in hand ---- */

void pb_begin_check(pb_audit *a, const char *id, const char *shows);
const char *pb_check_in_hand(const pb_audit *a);
bool pb_is_open(const pb_audit *a); /* whether it still holds, and the audit goes on */

/* These end it, unless it has ended. The first three keep the latest request. */
void pb_accuse(pb_audit *a, const char *format, ...) __attribute__((format(printf, 2, 3)));
void pb_break_off(pb_audit *a, const char *format, ...) __attribute__((format(printf, 2, 3)));
void pb_reject(pb_audit *a, const char *format, ...) __attribute__((format(printf, 2, 3)));
void pb_pass_over(pb_audit *a, const char *verdict, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

void pb_reword(pb_audit *a, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* A diagnosis tries guesses aside, where an accusation counts for nothing. The first returns the
 * check in hand, which the second takes back. That says whether the guess has held. */
json_t *pb_step_aside(pb_audit *a);
bool pb_step_back(pb_audit *a, json_t *check);

/* Of each statistical test. */
double pb_level(const pb_audit *a);

/* The id of the first check so far that matches the pattern and has that verdict; NULL if none. */
const char *pb_check_so_far(const pb_audit *a, const char *pattern, const char *verdict);

bool pb_subject_lists(const pb_audit *a, const char *key, const char *word);

/* How many requests to make in place of that many at the standard effort. */
size_t pb_at_effort(const pb_audit *a, size_t requests);

/* ---- requests.c: each is false, and breaks off the audit, if the reply is not of its shape ----
 */

size_t pb_draw_seed(pb_source *source);
size_t pb_next_seed(pb_audit *a); /* in a replay, the first is that of the failure */

/* Takes over the request, and leaves the reply in a->reply. `line` is its text, or NULL. */
bool pb_ask(pb_audit *a, json_t *request, const char *line);

/* Sends the request again if the two replies are to be equal. False if they differ under `key`. */
bool pb_is_repeatable(pb_audit *a, const char *key);

bool pb_ask_hello(pb_audit *a);
bool pb_ask_loss(pb_audit *a, double *value_then_gradient, const pb_model *model, const double *w,
                 const pb_point z[2]);

/* A request for `train` or `online`, but for its seed; and the vectors of its reply. The average
 * may be NULL, and is NaN if it is not given. */
json_t *pb_run_request(const char *op, const pb_model *model, const pb_sample *S, const double *eta,
                       size_t steps);
bool pb_read_run(pb_audit *a, double *w, double *average, size_t dimension);

/* Whether the reply has, under `key`, `count` lists of whole numbers: `each`, unless that is 0. */
bool pb_has_table(pb_audit *a, const char *key, size_t count, size_t each);
double pb_number_of_reply(const json_t *x); /* NaN and infinities too */
bool pb_is_whole_or_wrong(const json_t *x); /* a whole number, or NaN, or infinite */

/* The listed problem that a replayed request names. NULL, with a rejection, if there is none. */
const pb_model *pb_replayed_problem(pb_audit *a, const json_t *request);

/* ---- the checks, a file for each kind of request ---- */

void pb_audit_hello(pb_audit *a);
void pb_check_loss_definition(pb_audit *a);
void pb_check_loss_difference(pb_audit *a);
void pb_check_large_margins(pb_audit *a);
void pb_check_pairs_law(pb_audit *a);
void pb_check_large_pairs(pb_audit *a);
void pb_check_pairs_seed(pb_audit *a);
void pb_check_training(pb_audit *a);
void pb_check_average(pb_audit *a);
void pb_check_coupling(pb_audit *a);
void pb_check_buffer(pb_audit *a);
void pb_check_online(pb_audit *a);
void pb_check_batches(pb_audit *a);

/* Each tries the claim that the check in hand is named after. */
void pb_check_claim(pb_audit *a);
void pb_check_theorem(pb_audit *a);

/* Adds the entry of a theorem to a->theory, as the check in hand has measured it or not. */
void pb_list_theorem(pb_audit *a);

#endif
