/* table.h: what a view gives: typed tables and notes, with hints on how a person reads them best.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum {
    WL_TYPE_TEXT,
    WL_TYPE_INTEGER,
    WL_TYPE_NUMBER, /* the column's name ends in its unit: _s, _ms, _pct, _j, _w, _c, _bytes */
    WL_TYPE_FLAG,
} wl_type;

/* Hints for text output. CSV and JSON hold every column, unabridged. */
typedef enum {
    WL_SHOW_PLAIN,
    WL_SHOW_NEVER,
    WL_SHOW_IF_KNOWN, /* left out when no row has a value; for a flag, when none is true */
    WL_SHOW_SYMBOL,   /* a function's name, which may be shortened */
    WL_SHOW_PATH,     /* a file, whose end matters most */
    WL_SHOW_CODE,     /* source or assembly: its spacing is kept */
    WL_SHOW_BAR,      /* a percentage, with a bar */
} wl_show;

typedef struct {
    const char *name;
    wl_type type;
    wl_show show;
    const char *title; /* for people; NULL makes one from the name */
} wl_column;

typedef enum {
    WL_LAYOUT_RANKED,  /* heaviest first; text shows the top rows */
    WL_LAYOUT_WHOLE,   /* text shows every row, and wraps long text rather than cut it */
    WL_LAYOUT_FACTS,   /* one row; text shows a line for each column */
    WL_LAYOUT_TREE,    /* in pre-order by the column "depth"; the bar column is a node's weight */
    WL_LAYOUT_LISTING, /* code in its own order; the bar column is a row's heat */
} wl_layout;

typedef struct {
    bool is_known;
    union {
        const char *text; /* any bytes, not only UTF-8 */
        int64_t integer;
        double number;
        bool flag;
    };
} wl_cell;

typedef struct {
    const char *name;
    const char *title;  /* a heading for people; may be NULL */
    const char *picked; /* the whole name of a function that the view chose itself, or NULL */
    wl_layout layout;
    bool is_detail;     /* text shows it only when asked for by name */
    size_t text_rows;   /* the most rows that text shows unasked; 0 leaves it to the terminal */
    GArray *columns;    /* wl_column */
    GArray *cells;      /* wl_cell, row by row */
    GStringChunk *text; /* the report's */
} wl_table;

typedef struct {
    bool is_warning;
    const char *code;
    const char *text;
} wl_note;

typedef struct {
    const char *view;
    GPtrArray *tables; /* wl_table */
    GArray *notes;     /* wl_note */
    GStringChunk *text;
} wl_report;

/* A report owns its tables, and copies all the text that it is given. */
wl_report *wl_report_new(const char *view);
void wl_report_free(wl_report *report);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wl_report, wl_report_free)

wl_table *wl_report_add_table(wl_report *report, const char *name, wl_layout layout);
void wl_report_add_note(wl_report *report, bool is_warning, const char *code, const char *format,
                        ...) G_GNUC_PRINTF(4, 5);

/* Drops every table but one, or fails with a usage error that lists their names. */
bool wl_report_keep_table(wl_report *report, const char *name, GError **error);

void wl_table_set_title(wl_table *table, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Columns come before any cell. Their strings must outlive the table. */
void wl_table_add_columns(wl_table *table, const wl_column *columns, size_t count);
#define WL_ADD_COLUMNS(table, columns) wl_table_add_columns(table, columns, G_N_ELEMENTS(columns))

/* Leaves a column out of text output. */
void wl_table_hide_column(wl_table *table, const char *name);

/* Each fills the next cell, whose column must be of that type. NULL and NAN are unknown. */
void wl_put_text(wl_table *table, const char *text);
void wl_put_integer(wl_table *table, int64_t integer);
void wl_put_number(wl_table *table, double number);
void wl_put_flag(wl_table *table, bool flag);
void wl_put_unknown(wl_table *table);

/* These take UINT64_MAX as unknown. The share of a whole that is 0 is unknown too. */
void wl_put_count(wl_table *table, uint64_t count);
void wl_put_seconds(wl_table *table, uint64_t time_ns);
void wl_put_percent(wl_table *table, uint64_t part, uint64_t whole);

static inline size_t wl_table_rows(const wl_table *table)
{
    return table->cells->len / table->columns->len;
}

static inline const wl_column *wl_table_column(const wl_table *table, size_t column)
{
    return &g_array_index(table->columns, wl_column, column);
}

static inline const wl_cell *wl_table_cell(const wl_table *table, size_t row, size_t column)
{
    return &g_array_index(table->cells, wl_cell, row * table->columns->len + column);
}

/* The position of the column of that name, or -1. */
int wl_table_find_column(const wl_table *table, const char *name);
