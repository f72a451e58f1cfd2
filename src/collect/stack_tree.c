/* stack_tree.c: numbers stacks through a cache of fixed size. */
#include "collect/stack_tree.h"

#include "base/index.h"

enum {
    BUCKETS = 1 << 15,
    WAYS = 4,
};

typedef struct {
    uint32_t parent, frame, node;
} entry;

/* A lane's last stack, outermost frame first. */
typedef struct {
    size_t depth;
    uint32_t frames[WL_MAX_STACK_DEPTH];
    uint32_t nodes[WL_MAX_STACK_DEPTH];
} path;

struct wl_stack_tree {
    wl_sink sink;
    uint32_t node_count;
    path *lanes;
    entry buckets[BUCKETS][WAYS]; /* the most recently used first */
};

wl_stack_tree *wl_stack_tree_new(wl_sink sink, guint lanes)
{
    wl_stack_tree *tree = g_new0(wl_stack_tree, 1);
    tree->sink = sink;
    tree->lanes = g_new0(path, lanes);
    return tree;
}

void wl_stack_tree_free(wl_stack_tree *tree)
{
    g_free(tree->lanes);
    g_free(tree);
}

static uint32_t child_of(wl_stack_tree *tree, uint32_t parent, uint32_t frame)
{
    entry *bucket = tree->buckets[wl_hash_pair(parent, frame) % BUCKETS];
    size_t way = 0;
    while (way < WAYS && (bucket[way].parent != parent || bucket[way].frame != frame))
        way++;
    entry found = way < WAYS ? bucket[way] : (entry){parent, frame, ++tree->node_count};
    memmove(bucket + 1, bucket, MIN(way, WAYS - 1) * sizeof *bucket);
    bucket[0] = found;
    return found.node;
}

uint32_t wl_stack_tree_add(wl_stack_tree *tree, guint lane, const uint32_t *frames, size_t count)
{
    g_assert(count > 0 && count <= WL_MAX_STACK_DEPTH);
    path *last = &tree->lanes[lane];
    size_t depth = 0;
    while (depth < MIN(count, last->depth) && last->frames[depth] == frames[count - 1 - depth])
        depth++;

    /* A new node has no children yet, so the new nodes are all at the end. */
    uint32_t known_nodes = tree->node_count;
    for (; depth < count; depth++) {
        last->frames[depth] = frames[count - 1 - depth];
        last->nodes[depth] =
            child_of(tree, depth ? last->nodes[depth - 1] : 0, last->frames[depth]);
    }
    last->depth = count;
    size_t added = tree->node_count - known_nodes;
    size_t kept = count - added;
    if (added)
        WL_PUT(tree->sink, STACK,
               .stack = {kept ? last->nodes[kept - 1] : 0, {last->frames + kept, added}});
    return last->nodes[count - 1];
}
