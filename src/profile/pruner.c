/* pruner.c: cuts each sampled stack down to its two ends. */
#include "profile/pruner.h"

#include "base/index.h"

enum {
    BLOCK_NODES = 32
};

typedef struct {
    uint32_t used;        /* a bit for each node that an event or another stack refers to */
    uint32_t used_before; /* in all earlier blocks */
} block;

struct wl_pruner {
    GArray *blocks;
    uint64_t nodes; /* so far in this pass */
    bool needs_callers;
    wl_sink out;
    GArray *stand_ins; /* uint32_t: the new node for each used one */
    wl_index *made;    /* (parent, frame) of the new nodes */
    GArray *roots;     /* uint32_t: the outermost node of each new one */
};

wl_pruner *wl_pruner_new(void)
{
    wl_pruner *pruner = g_new0(wl_pruner, 1);
    pruner->blocks = g_array_new(FALSE, TRUE, sizeof(block));
    pruner->stand_ins = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    pruner->made = wl_index_new();
    pruner->roots = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(uint32_t)), 1);
    return pruner;
}

void wl_pruner_free(wl_pruner *pruner)
{
    g_array_unref(pruner->roots);
    wl_index_free(pruner->made);
    g_array_unref(pruner->stand_ins);
    g_array_unref(pruner->blocks);
    g_free(pruner);
}

/* Where a record refers to a node, or NULL. */
static uint64_t *node_in(wl_record *record)
{
    switch (record->type) {
    case WL_RECORD_STACK:
        return &record->stack.parent;
    case WL_RECORD_SAMPLE:
        return &record->sample.stack;
    case WL_RECORD_CPU_TIME:
        return &record->cpu_time.stack;
    default:
        return NULL;
    }
}

static block *block_of(const wl_pruner *pruner, uint64_t node)
{
    return &g_array_index(pruner->blocks, block, node / BLOCK_NODES);
}

static uint32_t bit_of(uint64_t node)
{
    return UINT32_C(1) << node % BLOCK_NODES;
}

static bool survey(void *context, const wl_record *record)
{
    wl_pruner *pruner = context;
    pruner->needs_callers |= record->type == WL_RECORD_WAKEUP && record->wakeup.stack;
    const uint64_t *node = node_in((wl_record *)record);
    if (node && *node > pruner->nodes)
        return false;
    if (node && *node)
        block_of(pruner, *node)->used |= bit_of(*node);
    if (record->type != WL_RECORD_STACK)
        return true;
    if (pruner->nodes + record->stack.frames.count >= UINT32_MAX)
        return false;
    pruner->nodes += record->stack.frames.count;
    g_array_set_size(pruner->blocks, (guint)(pruner->nodes / BLOCK_NODES + 1));
    return true;
}

wl_sink wl_pruner_survey(wl_pruner *pruner)
{
    return (wl_sink){survey, pruner};
}

static uint32_t stand_in_for(const wl_pruner *pruner, uint64_t node)
{
    if (node == 0)
        return 0;
    const block *near = block_of(pruner, node);
    return g_array_index(pruner->stand_ins, uint32_t,
                         near->used_before + __builtin_popcount(near->used & (bit_of(node) - 1)));
}

/* Returns the new node, or 0 if it was refused. */
static uint32_t make_node(wl_pruner *pruner, uint32_t root, uint32_t frame)
{
    uint32_t node = wl_index_add(pruner->made, root, frame) + 1;
    if (node < pruner->roots->len)
        return node;
    g_array_append_vals(pruner->roots, root ? &root : &node, 1);
    return WL_PUT(pruner->out, STACK, .stack = {root, {&frame, 1}}) ? node : 0;
}

static bool prune_stack(wl_pruner *pruner, uint64_t parent, wl_list frames)
{
    uint32_t root = g_array_index(pruner->roots, uint32_t, parent);
    for (size_t i = 0; i < frames.count; i++) {
        uint64_t node = ++pruner->nodes;
        if (node / BLOCK_NODES >= pruner->blocks->len)
            return false;
        bool is_used = block_of(pruner, node)->used & bit_of(node);
        if (root && !is_used)
            continue;
        uint32_t stand_in = make_node(pruner, root, frames.items[i]);
        if (!stand_in)
            return false;
        root = root ? root : stand_in;
        if (is_used)
            g_array_append_val(pruner->stand_ins, stand_in);
    }
    return true;
}

static bool filter(void *context, const wl_record *record)
{
    wl_pruner *pruner = context;
    wl_record pruned = *record;
    uint64_t *node = node_in(&pruned);
    if (node && *node > pruner->nodes)
        return false;
    if (node)
        *node = stand_in_for(pruner, *node);
    return pruned.type == WL_RECORD_STACK
               ? prune_stack(pruner, pruned.stack.parent, pruned.stack.frames)
               : pruner->out.put(pruner->out.context, &pruned);
}

wl_sink wl_pruner_filter(wl_pruner *pruner, wl_sink out)
{
    uint32_t used = 0;
    for (guint i = 0; i < pruner->blocks->len; i++) {
        block *next = &g_array_index(pruner->blocks, block, i);
        next->used_before = used;
        used += (uint32_t)__builtin_popcount(next->used);
    }
    pruner->nodes = 0;
    pruner->out = out;
    return pruner->needs_callers ? out : (wl_sink){filter, pruner};
}
