// A function's source beside its machine code, with one selection for both.
import { useMemo } from "preact/hooks";
import type { Note, Report, Row } from "../../api";
import { NoteBar } from "../../components/Notes";
import { Empty, Failure } from "../../components/States";
import { formatPercent } from "../../format";
import { firstTable, type Table, textIn } from "../../rows";
import { navigate, type UrlState } from "../../url-state";
import { NoData } from "../NoData";
import { heatOf, hottestOf, Listing } from "./Listing";

export interface Code {
  name: string | null;
  source: Report;
  /** Source is worth showing even where the machine code cannot be read. */
  asm: Report | Error;
}

const isSameLine = (a: Row, b: Row | undefined) =>
  a.line != null && a.line === b?.line && a.file === b.file;

const select = (row: Row) =>
  navigate(
    {
      options: {
        file: textIn(row, "file"),
        line: textIn(row, "line"),
        address: textIn(row, "address"),
      },
    },
    "replace",
  );

/** A JIT compiles a method several times, and a result keeps only the versions that were hot. */
function readable(table: Table): Table & { missingPercent: number } {
  const heat = (rows: Row[]) => rows.reduce((sum, row) => sum + heatOf(row), 0);
  const missing = heat(table.rows.filter((row) => row.text === null));
  const rows = table.rows.filter((row) => row.text !== null);
  return { ...table, rows, missingPercent: (100 * missing) / heat(table.rows) };
}

const textOf = (notes: Note[], code: string) => notes.find((note) => note.code === code)?.text;

export function SideBySide({
  code,
  state,
  reveal,
}: {
  code: Code;
  state: UrlState;
  reveal: number;
}) {
  const asm = code.asm instanceof Error ? undefined : code.asm;
  const lines = useMemo(() => firstTable(code.source), [code]);
  const instructions = useMemo(() => readable(firstTable(asm)), [code]);
  const notes = [
    ...new Map(
      [...code.source.notes, ...(asm?.notes ?? [])].map((note) => [note.text, note]),
    ).values(),
  ];
  if (lines.rows.length === 0) return <NoData notes={notes} />;

  const { file, line: number, address } = state.options;
  const hasLines = lines.rows.some((row) => row.line !== null);
  const hasText = lines.rows.some((row) => row.text !== null);
  const hasInstructions = instructions.rows.length > 0;
  const clicked = instructions.rows.find((row) => address !== undefined && row.address === address);
  const line =
    lines.rows.find((row) => isSameLine(row, { file, line: Number(number) })) ??
    (clicked ? undefined : hottestOf(lines.rows));
  const instruction =
    clicked ?? hottestOf(instructions.rows.filter((row) => !hasLines || isSameLine(row, line)));
  const path = textIn(line ?? lines.rows[0], "file");
  return (
    <>
      <div class={hasText ? "split listings" : "split listings without-source"}>
        <section class="pane">
          <h2 class="pane-title">
            Source{" "}
            <span class="clip muted" title={path ?? undefined}>
              {path}
              {hasLines && !hasText && " (its text is not in the result)"}
            </span>
          </h2>
          {hasLines ? (
            <Listing
              label="Source"
              language="source"
              table={lines}
              selected={line}
              reveal={reveal}
              onSelect={select}
            />
          ) : (
            <Empty title="No source lines">
              <p>{textOf(notes, "no-lines")}</p>
            </Empty>
          )}
        </section>
        <section class="pane">
          <h2 class="pane-title">
            Assembly{" "}
            <span class="clip muted">
              {instructions.rows[0]?.module}
              {hasInstructions &&
                instructions.missingPercent > 0 &&
                ` (${formatPercent(instructions.missingPercent)} is in code that was not kept)`}
            </span>
          </h2>
          {code.asm instanceof Error ? (
            <Failure error={code.asm} />
          ) : hasInstructions ? (
            <Listing
              label="Assembly"
              language="assembly"
              table={instructions}
              selected={instruction}
              reveal={reveal}
              isLinked={(row) => isSameLine(row, instruction)}
              onSelect={select}
            />
          ) : (
            <Empty title="No machine code">
              <p>{textOf(notes, "code-missing")}</p>
            </Empty>
          )}
        </section>
      </div>
      <NoteBar notes={notes} />
    </>
  );
}
