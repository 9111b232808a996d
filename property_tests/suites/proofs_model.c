/* A proof trusts its model. So give the model's unknowns the values that real losses on real rows
 * give them, for every way that its merged draws can fall, and hold it to each of its inequalities.
 */
#include "core/numeric/vector.h"
#include "property_tests/prove/proof.h"
#include "property_tests/suites/support.h"
#include "theorems/losses.h"
#include "theorems/registry.h"

SUITE(proofs_model);

enum {
    D = 3,
    N = 3, /* rows, and one more that replaces the first */
    MOST = 400
};

typedef struct {
    pb_model loss;
    pb_point row[N + 1];
    double x[N + 1][D], start[MOST][D];
    const pb_gram_model *model;
    size_t fall[MOST]; /* of each merged draw: N times its first row, plus its second */
    double vector[MOST][D], scalar[MOST];
    double worst; /* the most by which a constraint fails */
    size_t constraints;
} world;

static void coordinates(double *x, const world *w, const pb_form *v)
{
    pb_zero(x, D);
    PB_EACH_TERM (t, v)
        pb_axpy(x, fmpq_get_d(&t->c), w->vector[t->i], D);
}

/* Whether the example may be row k. */
static bool may_be(const world *w, pb_abstract_example z, size_t k)
{
    const bool twins = pb_has_neighbour(w->model->q);
    if (z.draw) {
        const size_t row = z.side ? w->fall[z.draw] % N : w->fall[z.draw] / N;
        return k == (twins && row == 0 && z.id == PB_THE_REPLACEMENT ? N : row);
    }
    return z.id == PB_ANY_OTHER_ROW     ? k < N && (k > 0 || !twins)
           : z.id == PB_THE_REPLACEMENT ? k == N
           : z.id >= PB_FIRST_ROW_ID    ? k == z.id - PB_FIRST_ROW_ID
                                        : k == z.id % N;
}

/* The mean over the pairs that the loss stands for. A risk has both orders of a pair. */
static double ask(double *gradient, const world *w, const pb_loss_query *q)
{
    const pb_abstract_loss f = w->model->loss[q->loss];
    const bool pointwise = w->loss.task == &pb_pointwise_task,
               risk = !f.z2.draw && f.z2.id == PB_ANY_OTHER_ROW;
    double x[D], value = 0, count = 0;
    coordinates(x, w, q->point);
    pb_zero(gradient, D);
    for (size_t i = 0; i <= N; i++)
        for (size_t j = 0; j <= N; j++)
            if (pointwise
                    ? i == j && may_be(w, f.z, i)
                    : !(risk && i == j) && ((may_be(w, f.z, i) && may_be(w, f.z2, j)) ||
                                            (risk && may_be(w, f.z, j) && may_be(w, f.z2, i)))) {
                value += pb_loss(&w->loss, x, &w->row[i], &w->row[j]);
                pb_add_gradient(gradient, 1, &w->loss, x, &w->row[i], &w->row[j]);
                count++;
            }
    pb_scale(gradient, 1 / count, D);
    return value / count;
}

/* The last part's real gradient, less what the model takes it to be, is a multiple of the
 * objective's. */
static void minimise(world *w, size_t v)
{
    for (size_t step = 0; step < 3000; step++)
        for (const pb_loss_query *q = w->model->query; q < w->model->query + w->model->queries;
             q++) {
            double real[D], taken[D];
            if (q->minimiser != v)
                continue;
            ask(q->vector ? w->vector[q->vector] : real, w, q);
            coordinates(taken, w, q->gradient);
            for (size_t k = 0; k < D && !q->vector; k++)
                w->vector[v][k] -= 0.1 * (real[k] - taken[k]);
        }
}

static void realise_vector(world *w, size_t v)
{
    const pb_gram_model *model = w->model;
    pb_copy(w->vector[v], w->start[v], D);
    if (model->vector[v].name && strcmp(model->vector[v].name, "argmin") == 0)
        minimise(w, v);
    for (const pb_in_ball *x = model->in_ball; x < model->in_ball + model->in_balls; x++)
        if (x->normal == v) {
            coordinates(w->vector[v], w, x->from);
            pb_scale(w->vector[v],
                     fmax(0, 1 - sqrt(pb_approximately(x->radius2)) / pb_norm(w->vector[v], D)), D);
        }
    for (const pb_loss_query *q = model->query; q < model->query + model->queries; q++)
        if (q->vector == v)
            ask(w->vector[v], w, q);
}

static bool is_possible(const world *w, size_t draw)
{
    const pb_merged_draw *d = &w->model->draw[draw];
    const size_t i = w->fall[draw] / N, j = w->fall[draw] % N;
    return (d->of_pair ? i != j : i == j) &&
           (!pb_has_neighbour(w->model->q) || d->hit == (i == 0 || j == 0)) &&
           (!d->hit || w->model->parameters.detail == PB_HIT_OR_MISS ||
            (d->side_of_hit ? j : i) == 0);
}

/* An inequality holds however the draws fall, and an equation in the mean. */
static void try_falls(double *sum, world *w, const pb_gram_problem *p, size_t draw)
{
    const pb_gram_model *model = w->model;
    if (draw < model->draws) {
        for (w->fall[draw] = 0; w->fall[draw] < (size_t)N * N; w->fall[draw]++)
            if (is_possible(w, draw))
                try_falls(sum, w, p, draw + 1);
        return;
    }
    double own[MOST][D] = {0}, gradient[D];
    for (size_t v = 1; v < model->vectors; v++) {
        realise_vector(w, v);
        pb_copy(own[p->own_vector[v]], w->vector[v], D);
    }
    for (size_t k = 0; k < p->points; k++)
        w->scalar[k + 1] = ask(gradient, w, &model->query[p->point[k].query]);
    *w->scalar = 1;
    for (const pb_constraint *c = p->constraint; c < p->constraint + p->constraints; c++) {
        double level = 0;
        PB_EACH_TERM (t, c->form)
            level += fmpq_get_d(&t->c) * (t->i ? pb_dot(own[t->i], own[t->j], D) : w->scalar[t->j]);
        sum[c - p->constraint] += level;
        if (!c->equality &&
            strncmp(c->name, "a ", 2) != 0) /* a premise is the claim's, and not the model's */
            w->worst = -level <= w->worst ? w->worst : -level;
    }
}

static const pb_symbolic *visit(void *context, pb_gram_model *model, const pb_goal *goal)
{
    world *w = context;
    pb_gram_problem p;
    const pb_symbolic *failure = pb_pose_goal(&p, model, goal);
    if (failure)
        return failure;
    cr_assert(model->vectors < MOST && p.scalars < MOST);
    double *sum = pb_take(model->A.pool, p.constraints, sizeof *sum);
    w->model = model;
    try_falls(sum, w, &p, 1);
    for (size_t k = 0; k < p.constraints; k++)
        w->worst = fmax(w->worst, p.constraint[k].equality ? fabs(sum[k] / *sum) : 0);
    w->constraints += p.constraints;
    return NULL;
}

typedef struct {
    const char *claim, *line, *loss, *set;
} trial;

static void make_world(world *w, const pb_question *q, const trial *t, const json_t *set,
                       uint64_t seed)
{
    pb_source source = pb_source_sampling(seed, 0);
    const bool ridged = q->text->program.ridge && json_object_get(set, "sigma");
    *w = (world){
        {q->text->program.loss == PB_PAIRWISE_LOSS ? pb_task_named("ranking") : &pb_pointwise_task,
         pb_surrogate_named(t->loss), ridged ? pb_json_get_number(set, "sigma") : 0, D}};
    for (size_t k = 0; k < (size_t)MOST * D; k++)
        w->start[k / D][k % D] = (double)pb_pick(&source, 1001) / 1000 - 0.5;
    for (size_t i = 0; i <= N; i++) {
        pb_copy(w->x[i], w->start[MOST - 1 - i], D);
        pb_scale(w->x[i], 2, D);
        w->row[i] = (pb_point){.value = w->x[i], .count = D, .y = i % 2 ? 1 : -1};
    }
}

/* With G and L at that share of their true values. */
static double worst_failure(const trial *t, uint64_t seed, double share)
{
    static world w;
    json_t *set = json_loads(t->set, 0, NULL);
    pb_proof proof = {pb_claim_named(t->claim), {t->line}, .set = set};
    pb_parameters p;
    pb_gram_model model;
    pb_error error;
    bool convex_is_set;
    cr_assert(pb_question_ask(&proof.q, proof.claim, &proof.conjecture, &error) == PB_OK, "%s",
              error.message);
    if (!proof.q.text)
        return NAN;
    make_world(&w, &proof.q, t, set, seed);
    const pb_sample rows = {w.row, N + 1, D};
    const pb_constants c = pb_constants_on(&w.loss, pb_kappa(w.loss.task, &rows, &rows), INFINITY);
    for (size_t k = 0; k < 2; k++)
        if (isfinite(k ? c.L : c.G))
            pb_json_put(set, k ? "L" : "G", json_real(ceil(1024 * share * (k ? c.L : c.G)) / 1024));
    pb_json_put(set, "n", json_real(N));
    cr_assert(pb_read_parameters(&p, &convex_is_set, &proof, &error) == PB_OK, "%s", error.message);
    p.convex = w.loss.g->convex;
    for (p.detail = pb_sample_key(&proof.q) ? PB_HIT_OR_MISS : PB_EVERY_ROW; w.constraints == 0;
         p.detail++) {
        pb_read_model(&model, &proof.pool, &proof.q, &p);
        const pb_symbolic *failure = model.failure;
        for (size_t k = 0; k < model.sightings && !failure; k++)
            failure = pb_each_goal(&model, &model.sighting[k], visit, &w);
        cr_assert(w.constraints > 0 || (failure && failure->merged && p.detail < PB_EVERY_ROW),
                  "%s: %s", t->claim, failure ? failure->cause : model.unmet);
    }
    pb_proof_clear(&proof);
    json_decref(set);
    return w.worst;
}

static const trial trials[] = {
    {"lei.b1", NULL, "squared", "{}"},
    {"lei.b1", NULL, "sigmoid", "{}"},
    {"lei.e1", NULL, "logistic", "{\"eta\": 0.3, \"sigma\": 0.5}"},
    {"lei.thm3.step", NULL, "squared", "{\"eta\": 0.05, \"t\": 2}"},
    {"lei.thm6.step", NULL, "hinge", "{\"eta\": 0.7, \"t\": 2}"},
    {"lei.thm6.path", NULL, "hinge", "{\"eta\": 0.7, \"t\": 2}"},
    {"lei.thm6.exp", NULL, "hinge", "{\"eta\": 0.7, \"t\": 2}"},
    {"lei.d1a", NULL, "hinge", "{\"eta\": 0.7, \"t\": 3}"},
    {"lei.d1b.1", NULL, "squared", "{\"eta\": 0.02, \"t\": 3}"},
    {"lei.d1b.2", NULL, "logistic", "{\"eta\": 0.1, \"t\": 3}"},
    {"lei.f3", "distance", "logistic", "{\"sigma\": 1}"},
    {"lei.f3.sharp", NULL, "logistic", "{\"sigma\": 1}"},
    {"lei.j1.step", NULL, "sigmoid", "{\"eta\": 2}"},
    {"classic.gd.rate", NULL, "logistic", "{\"eta\": 0.5, \"T\": 4, \"sigma\": 0.5}"},
    {"classic.gd.linear", NULL, "squared", "{\"eta\": 0.1, \"T\": 4, \"sigma\": 0.5}"},
    {"classic.nesterov", NULL, "logistic", "{\"T\": 4, \"sigma\": 0.5}"},
    {"classic.subgradient", NULL, "hinge", "{\"eta\": 2, \"T\": 4}"},
    {"classic.ogd", NULL, "hinge", "{\"R\": 0.4}"},
    {"classic.sgd.convex", NULL, "logistic", "{\"eta\": 1, \"T\": 2}"},
    {"classic.sgd.nonsmooth", NULL, "hinge", "{\"eta\": 2, \"T\": 2}"},
    {"classic.sgd.strong", NULL, "logistic", "{\"eta\": 0.5, \"T\": 2, \"mu\": 0.2}"},
    {"classic.minibatch", NULL, "logistic", "{\"eta\": 1, \"T\": 1, \"batch\": 2}"},
    {"classic.previous", NULL, "logistic", "{\"eta\": 0.5, \"T\": 2}"},
    {"classic.erm", NULL, "logistic", "{\"mu\": 1}"},
};

Test(proofs_model, real_runs_meet_every_constraint)
{
    for (const trial *t = trials; t < trials + PB_LENGTH(trials); t++)
        for (uint64_t seed = 1; seed <= 2; seed++) {
            const double worst = worst_failure(t, seed, 1);
            cr_expect(worst <= 1e-9, "%s with the %s loss, seed %d: by %g", t->claim, t->loss,
                      (int)seed, worst);
        }
}

Test(proofs_model, they_break_a_model_whose_constants_are_too_small)
{
    for (size_t k = 0; k < 7; k++)
        cr_expect(worst_failure(&trials[k], 1, k == 2 ? 0.5 : 0.02) > 1e-4, "%s", trials[k].claim);
}
