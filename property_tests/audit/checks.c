/* The checks of an audit, in the order in which they run. */
#include <string.h>

#include "property_tests/audit/audit.h"

/* A fault is reported once, by the first check that can see it. */
#define THE_RUN "train.@(support|law|labels|long|large)"

#define BUFFER(policy)                                                                             \
    {                                                                                              \
        "buffer." policy, "buffer", NULL, pb_check_buffer,                                         \
            "the slots fill in order, and then have the policy's joint law",                       \
            "Counts the contents of all slots together at nine small sizes, since several faults " \
            "leave each single slot uniform, and looks for gross bias with 12 slots and 240 "      \
            "items. Equal seeds must give equal slots."                                            \
    }

/* These come first, whatever is chosen. */
static const pb_audit_check of_hello[] = {
    {"hello", "hello", .shows = "the subject speaks protocol 1",
     "Waits for the first reply, which has its own time limit since imports are slow."},
    {"hello.variant", "hello", .shows = "the declared variant can be read",
     "Is listed only if a key of \"variant\" is unknown, or its value is not legal."},
    {"hello.unknown", "hello", .shows = "all that the subject lists is known",
     "Is listed for each request, task, loss or policy that pairbound does not know. A name that "
     "is "
     "nearly a known one is refused, and any other is taken for the subject's own."},
};

static const pb_audit_check checks[] = {
    {"loss.definition", "loss", NULL, pb_check_loss_definition,
     "the value and the gradient are those of the definition",
     "Asks for each listed task and loss at margins from -5 to 5, with 1 to 9 features and every "
     "pair of labels. At the hinge's kink any subgradient is right."},
    {"loss.difference", "loss", NULL, pb_check_loss_difference,
     "the gradient matches finite differences of the value",
     "Compares the gradient with a central difference of the subject's own values."},
    {"loss.large", "loss", "loss.*", pb_check_large_margins,
     "they stay right at margins of up to 20000",
     "Repeats loss.definition where a plain exp(u) or exp(-u) overflows."},
    {"lei.b1", "loss", NULL, pb_check_claim},
    {"lei.e1", "loss", NULL, pb_check_claim},
    {"pairs.law", "pairs", NULL, pb_check_pairs_law,
     "for n = 2 to 8, pairs and successive pairs have the declared law",
     "Counts rows, pairs and successive pairs, and tests each count against its binomial law. A "
     "pair that the declared sampling cannot give is a certain fault."},
    {"pairs.large", "pairs", "pairs.law", pb_check_large_pairs,
     "for large n, pairs are in range and show no gross bias",
     "Counts rows and the gaps j - i for n = 1000 and 100000, or for n = 100 under epochs."},
    {"pairs.seed", "pairs", NULL, pb_check_pairs_seed, "equal seeds give equal pairs",
     "Sends one request twice."},
    {"train.support", "train", NULL, pb_check_training,
     "every result of a short run is one that the declared algorithm can give",
     "Lists all that the declared algorithm can return on 2 to 33 rows in up to 6 steps, at varied "
     "step sizes, scales and dimensions. Any other reply is a certain fault. Where large batches "
     "have too many paths to list, the results are sampled until they recur."},
    {"train.law", "train", THE_RUN, pb_check_training,
     "the results of short runs have the declared algorithm's law",
     "Sends small problems with up to thousands of seeds, and tests the count of each result "
     "against its probability. This is what holds the sampler to its declaration."},
    {"train.labels", "train", THE_RUN, pb_check_training, "graded labels are ranked by their order",
     "Repeats train.support with labels other than +1 and -1, on the tasks that allow them. Code "
     "that takes only those two declares \"labels\": \"binary\"."},
    {"train.long", "train", THE_RUN, pb_check_training,
     "runs of up to 2500 steps are the declared algorithm's",
     "Compares replies with sampled runs of the declared algorithm, by exact tests of their ranks. "
     "In some runs only a few steps matter: late ones, those at round numbers, and those at which "
     "the schedule jumps."},
    {"train.large", "train", THE_RUN, pb_check_training,
     "so are runs on up to 1100 rows and 520 features",
     "Compares replies with sampled runs of the declared algorithm, by exact tests of their ranks. "
     "In some runs a feature marks a block of rows, so that w counts how often each was drawn."},
    {"train.average", "train", THE_RUN, pb_check_average,
     "the average is the step-weighted mean of w_1..w_t",
     "Holds w and the average together to the declared algorithm, in short runs and in long ones."},
    {"train.coupling", "train", THE_RUN, pb_check_coupling,
     "equal seeds give equal pairs, whatever the data",
     "Sends one seed with the same sample twice, then with other features, and then with other "
     "labels, unless the declared algorithm itself draws by those. Stability is about such runs."},
    {"lei.thm3", "train", NULL, pb_check_theorem},
    {"lei.thm6.exp", "train", NULL, pb_check_theorem},
    {"lei.thm6.hp", "train", NULL, pb_check_theorem},
    {"lei.d1a", "train", NULL, pb_check_theorem},
    {"lei.d1b.1", "train", NULL, pb_check_theorem},
    BUFFER("fifo"),
    BUFFER("rs"),
    BUFFER("rsx"),
    BUFFER("rsx2"),
    {"online.law", "online", NULL, pb_check_online,
     "the learner steps against the slots in use, and its results have the policy's law",
     "Holds the result on a stream to the support and the law of the definition, with one slot, "
     "with a buffer that never fills, with one that overflows, and on 300 rows."},
    {"batches.law", "batches", NULL, pb_check_batches,
     "batches are balanced, and go through each class in a fresh uniform order",
     "After any number of batches, two rows of one class must have been drawn equally often, give "
     "or take one. The rows that open the first two passes are counted together."},
};

const pb_audit_check *pb_audit_check_at(size_t k)
{
    return k < PB_LENGTH(checks) ? &checks[k] : NULL;
}

const pb_audit_check *pb_audit_check_named(const char *id)
{
    for (size_t k = 0; k < PB_LENGTH(of_hello) + PB_LENGTH(checks); k++) {
        const pb_audit_check *check =
            k < PB_LENGTH(checks) ? &checks[k] : &of_hello[k - PB_LENGTH(checks)];
        if (strcmp(check->id, id) == 0)
            return check;
    }
    return NULL;
}
