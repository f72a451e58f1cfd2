/* wordcount.c: finds the most frequent word of a generated text, far more slowly than it should.
 * `make demo` profiles it to find out why. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    TEXT_WORDS = 2400000,
    VOCABULARY_WORDS = 40000,
    BUCKETS = 65536,
    LONGEST_WORD = 7
};

struct entry {
    struct entry *next;
    union {
        char text[LONGEST_WORD + 1];
        uint64_t bits; /* all of the text, to compare at once */
    } word;
    unsigned count;
};

struct table {
    struct entry *buckets[BUCKETS];
    struct entry entries[VOCABULARY_WORDS];
    size_t used;
};

static uint32_t next_random(uint64_t *state)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*state >> 33);
}

/* Writes the vocabulary's word of that rank and a space; returns where the next word goes. */
static char *spell_word(char *out, uint64_t rank)
{
    uint64_t state = rank;
    uint32_t length = LONGEST_WORD - next_random(&state) % 3;
    while (length-- > 0)
        *out++ = (char)('a' + next_random(&state) % 26);
    *out++ = ' ';
    return out;
}

static void generate_text(char *text)
{
    uint64_t state = 1;
    for (int i = 0; i < TEXT_WORDS; i++) {
        /* As in real text, low ranks come up most often. */
        uint32_t highest_rank = next_random(&state) % VOCABULARY_WORDS;
        text = spell_word(text, next_random(&state) % (highest_rank + 1));
    }
    *text = '\0';
}

/* The mistake: sums of a few letters crowd into some 200 of the 65,536 buckets.
 * Try `hash = hash * 31 + *word++`. */
static uint32_t hash_word(const char *word)
{
    uint32_t hash = 0;
    while (*word)
        hash = hash + *word++;
    return hash;
}

static struct entry *find_entry(struct entry *chain, uint64_t word_bits)
{
    while (chain && chain->word.bits != word_bits)
        chain = chain->next;
    return chain;
}

static void count_word(struct table *table, const char *start, size_t length)
{
    struct entry fresh = {0};
    memcpy(fresh.word.text, start, length);
    struct entry **bucket = &table->buckets[hash_word(fresh.word.text) % BUCKETS];
    struct entry *entry = find_entry(*bucket, fresh.word.bits);
    if (!entry) {
        fresh.next = *bucket;
        entry = *bucket = &table->entries[table->used++];
        *entry = fresh;
    }
    entry->count++;
}

static void count_words(struct table *table, const char *text)
{
    while (*text) {
        size_t length = strcspn(text, " ");
        count_word(table, text, length);
        text += length + 1;
    }
}

static const struct entry *most_frequent(const struct table *table)
{
    const struct entry *best = &table->entries[0];
    for (size_t i = 1; i < table->used; i++)
        if (table->entries[i].count > best->count)
            best = &table->entries[i];
    return best;
}

int main(void)
{
    static char text[TEXT_WORDS * (LONGEST_WORD + 1) + 1];
    static struct table table;

    generate_text(text);
    count_words(&table, text);
    const struct entry *best = most_frequent(&table);
    printf("%d words, %zu different; \"%s\" comes %u times\n", TEXT_WORDS, table.used,
           best->word.text, best->count);
    return EXIT_SUCCESS;
}
