/* A certificate is a claim's text, its parameters, and the multipliers of each of its problems. */
#include <string.h>

#include "property_tests/prove/proof.h"

json_t *pb_certificate_of(const pb_proof *proof)
{
    json_t *file = pb_json_document();
    pb_json_put(file, "claim", pb_json_text(proof->claim->id));
    pb_put_conjecture(file, &proof->conjecture);
    pb_json_put(file, "set", json_deep_copy(proof->set));
    pb_json_put(file, "upper", pb_json_number(proof->upper));
    pb_json_put(file, "text", pb_json_text(proof->q.text->script->bytes));
    json_object_set(file, "problems", proof->multipliers);
    return file;
}

static pb_status check_proof(pb_proof *proof, const json_t *certificate, pb_error *error)
{
    pb_status status = pb_get_conjecture(&proof->conjecture, certificate, error);
    if (status != PB_OK || (status = pb_prove(proof, error)) != PB_OK)
        return status;
    if (*proof->failure.message)
        return pb_fail(error, PB_BAD_INPUT, "%s", proof->failure.message);
    if (json_array_size(proof->multipliers) != json_array_size(proof->given))
        return pb_fail(error, PB_BAD_INPUT,
                       "it has multipliers for %zu problems, but the model has %zu",
                       json_array_size(proof->given), json_array_size(proof->multipliers));
    if (!proof->holds || proof->upper != pb_json_get_number(certificate, "upper"))
        return pb_fail(error, PB_BAD_INPUT, "its multipliers bound lhs/rhs by %.17g, which is %s",
                       proof->upper, proof->holds ? "not its \"upper\"" : "above 1");
    return PB_OK;
}

pb_status pb_check_certificate(const json_t *certificate, pb_error *error)
{
    const char *text = pb_json_get_text(certificate, "text"),
               *id = pb_json_get_text(certificate, "claim");
    pb_proof proof = {.set = json_object_get(certificate, "set"),
                      .given = json_object_get(certificate, "problems")};
    pb_claim_file file;
    if (pb_json_get_number(certificate, "format") != PB_FORMAT || !json_is_object(proof.set) ||
        !json_is_array(proof.given) || strlen(text) > PB_MAX_TEXT_SIZE)
        return pb_fail(
            error, PB_BAD_INPUT,
            "it needs \"format\": %d, \"set\", \"problems\", and a \"text\" of at most 1 MiB",
            PB_FORMAT);
    pb_status status = pb_claim_file_read(&file, (pb_script){"text", text, strlen(text)}, error);
    if (status != PB_OK)
        return status;
    for (size_t k = 0; k < file.claims; k++)
        proof.claim = strcmp(file.claim[k]->id, id) == 0 ? file.claim[k] : proof.claim;
    status = proof.claim ? check_proof(&proof, certificate, error)
                         : pb_fail(error, PB_BAD_INPUT, "its text has no claim '%.100s'", id);
    pb_proof_clear(&proof);
    pb_claim_file_clear(&file);
    return status;
}
