// The shapes of the server's answers, as docs/api.md gives them.

export interface ViewInfo {
  name: string;
  description: string;
  takes_keys: boolean;
  takes_function: boolean;
  takes_metric: boolean;
}

export interface Info {
  version: string;
  folder: string | null;
  result: string | null;
  can_change: boolean;
  views: ViewInfo[];
  keys: string[];
}

export interface Metric {
  name: string;
  title: string;
  suffix: string;
  unit: string | null;
  available: boolean;
  analysis: string | null;
}

export interface ResultInfo {
  elapsed_s: number;
  metrics: Metric[];
}

export type Cell = string | number | boolean | null;
export type Row = Record<string, Cell | undefined>;

export interface Column {
  name: string;
  type: "text" | "integer" | "number" | "flag";
  show: "plain" | "never" | "if-known" | "symbol" | "path" | "code" | "bar";
  title: string | null;
}

export interface TableLayout {
  title: string | null;
  /** The whole name of the function that the source view chose, when asked for none. */
  picked: string | null;
  layout: "ranked" | "whole" | "facts" | "tree" | "listing";
  is_detail: boolean;
  rows: number;
  columns: Column[];
}

export interface Note {
  level: "warning" | "info";
  code: string;
  text: string;
}

export interface Report {
  view: string;
  tables: Record<string, Row[]>;
  notes: Note[];
  layout: Record<string, TableLayout>;
}

export interface Series {
  name: string;
  rank: number;
  values: (number | null)[];
}

export interface TimelineRow {
  id: string;
  group: string;
  name: string;
  kind: "activity" | "states" | "rate" | "level";
  unit: string | null;
  max: number;
  filter: string | null;
  series: Series[];
}

export interface Timeline {
  from_s: number;
  to_s: number;
  pixels: number;
  rows: TimelineRow[];
}

export interface Frame {
  function: string | null;
  function_short: string | null;
  module: string | null;
  file: string | null;
  line: number | null;
}

export interface TimelineEvent {
  start_s: number;
  duration_s: number | null;
  title: string;
  facts: { name: string; value: string }[];
  stack: Frame[];
}

export interface Knob {
  name: string;
  description: string;
  type: "switch" | "number" | "choice";
  least: number | null;
  most: number | null;
  choices: string[] | null;
}

export interface Analysis {
  name: string;
  description: string;
  is_built_in: boolean;
  problem: string | null;
  knobs: Record<string, string>;
}

export interface Analyses {
  knobs: Knob[];
  analyses: Analysis[];
}

export interface Process {
  pid: number;
  name: string;
  command: string;
}

export interface Recording {
  analysis: string;
  knobs?: Record<string, string>;
  command?: string;
  pid?: number;
  system?: boolean;
  delay_s?: number;
  duration_s?: number;
}

export interface RecordStatus {
  state: "none" | "running" | "stopping" | "done" | "failed";
  result: string | null;
  command_line: string | null;
  elapsed_s: number | null;
  samples: number | null;
  exit_status: number | null;
  output: string | null;
}

/** Seconds from the start of the run. */
export interface TimeRange {
  from: number;
  to: number;
}

export interface ReportQuery {
  result: string | null;
  view: string;
  by?: string;
  filters?: readonly string[];
  time?: TimeRange | null;
  function?: string | null;
  metric?: string;
  noInline?: boolean;
  limit?: number;
}

export interface TimelineQuery {
  result: string | null;
  pixels: number;
  time?: TimeRange | null;
  filters?: readonly string[];
  firstRow?: number;
  rowCount?: number;
}
