/* stack_tree.c: numbers stacks through a cache of fixed size. */
#include "collect/stack_tree.h"

#include "base/index.h"

enum {
    BUCKETS = 1 << 15,
    WAYS = 4,
    /* Of a stack's new nodes. Deep recursion over data makes thousands that never come again, and
     * would empty the cache; a deep stack that does come again is learnt in a few steps. */
    MOST_REMEMBERED = 128,
    LOOK_AHEAD = 8,
};

typedef struct {
    uint32_t parent, frame, node;
} entry;

/* A lane's last stack, outermost frame first. */
typedef struct {
    size_t depth;
    uint32_t frames[WL_MAX_STACK_DEPTH];
    uint32_t nodes[WL_MAX_STACK_DEPTH];
    /* Of all the frames up to each. Unlike a parent's number, these are known before any look-up,
     * so the buckets that they choose can be fetched from memory ahead of their turn. */
    uint32_t hashes[WL_MAX_STACK_DEPTH];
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

static void fetch_bucket(const wl_stack_tree *tree, uint32_t hash)
{
    const entry *bucket = tree->buckets[hash % BUCKETS];
    __builtin_prefetch(bucket);
    __builtin_prefetch(&bucket[WAYS - 1].node);
}

static uint32_t child_of(wl_stack_tree *tree, uint32_t parent, uint32_t frame, uint32_t hash)
{
    entry *bucket = tree->buckets[hash % BUCKETS];
    entry pushed = bucket[0];
    size_t way = 0;
    while ((pushed.parent != parent || pushed.frame != frame) && ++way < WAYS) {
        entry next = bucket[way];
        bucket[way] = pushed;
        pushed = next;
    }
    bucket[0] = way < WAYS ? pushed : (entry){parent, frame, ++tree->node_count};
    return bucket[0].node;
}

/* Numbers a path from `depth` on. A new node has no children, so the new ones are all at the end.
 */
static void number_nodes(wl_stack_tree *tree, path *stack, size_t depth)
{
    uint32_t known_nodes = tree->node_count;
    for (size_t fetched = depth;
         depth < stack->depth && tree->node_count - known_nodes < MOST_REMEMBERED; depth++) {
        for (; fetched < MIN(depth + LOOK_AHEAD, stack->depth); fetched++)
            fetch_bucket(tree, stack->hashes[fetched]);
        stack->nodes[depth] = child_of(tree, depth ? stack->nodes[depth - 1] : 0,
                                       stack->frames[depth], stack->hashes[depth]);
    }
    for (; depth < stack->depth; depth++)
        stack->nodes[depth] = ++tree->node_count;
}

uint32_t wl_stack_tree_add(wl_stack_tree *tree, guint lane, const uint32_t *frames, size_t count)
{
    g_assert(count > 0 && count <= WL_MAX_STACK_DEPTH);
    path *last = &tree->lanes[lane];
    size_t shared = 0;
    while (shared < MIN(count, last->depth) && last->frames[shared] == frames[count - 1 - shared])
        shared++;
    uint32_t hash = shared ? last->hashes[shared - 1] : 0;
    for (size_t depth = shared; depth < count; depth++) {
        last->frames[depth] = frames[count - 1 - depth];
        last->hashes[depth] = hash = (uint32_t)wl_hash_pair(hash, last->frames[depth]);
    }
    last->depth = count;

    uint32_t known_nodes = tree->node_count;
    number_nodes(tree, last, shared);
    size_t added = tree->node_count - known_nodes;
    size_t kept = count - added;
    if (added)
        WL_PUT(tree->sink, STACK,
               .stack = {kept ? last->nodes[kept - 1] : 0, {last->frames + kept, added}});
    return last->nodes[count - 1];
}
