/* answers.h: what the page asks about one result, and the JSON that it gets; see docs/api.md. */
#pragma once

#include <jansson.h>

#include "analysis/energy/model.h"
#include "resolve/resolver.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

/* Names and values in turn, then NULL. */
typedef const char *const *wl_params;

/* The last value of that name, or NULL. */
const char *wl_param(wl_params params, const char *name);

/* One thread at a time may use it. */
typedef struct wl_answers wl_answers;

/* A result names its source files, and could name any file, so none is read unless `options` gives
 * a place to look. `model` may be NULL. It and what `options` points to must outlive this. */
wl_answers *wl_answers_open(const char *path, const wl_resolve_options *options,
                            const wl_power_model *model, GError **error);
void wl_answers_free(wl_answers *answers);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wl_answers, wl_answers_free)

typedef json_t *(*wl_answerer)(wl_answers *answers, wl_params params, GError **error);

json_t *wl_answer_result(wl_answers *answers, wl_params params, GError **error);
json_t *wl_answer_report(wl_answers *answers, wl_params params, GError **error);
json_t *wl_answer_timeline(wl_answers *answers, wl_params params, GError **error);
json_t *wl_answer_event(wl_answers *answers, wl_params params, GError **error);

/* Either name may be NULL. */
json_t *wl_answer_info(const char *folder, const char *result, bool can_change);
