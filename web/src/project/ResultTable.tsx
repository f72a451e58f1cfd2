import type { Cell, Row } from "../api";
import { Button } from "../components/Button";
import { Icon } from "../components/Icon";
import { formatBytes, formatSeconds } from "../format";
import { hrefOf } from "../url-state";

const textOf = (cell: Cell | undefined) => (typeof cell === "string" ? cell : null);
const numberOf = (cell: Cell | undefined) => (typeof cell === "number" ? cell : null);
const dates = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

function dateText(text: string | null): string {
  const time = Date.parse(text ?? "");
  return Number.isNaN(time) ? "" : dates.format(time);
}

interface Actions {
  /** The file that is being recorded, if any. */
  live: string | null;
  /** Files that were just imported. */
  fresh: string[];
  onRename: (file: string) => void;
  onDelete: (file: string) => void;
}

function ResultRow({ row, live, fresh, onRename, onDelete }: Actions & { row: Row }) {
  const [file, analysis, target] = [
    textOf(row.file) ?? "",
    textOf(row.analysis),
    textOf(row.target),
  ];
  const isLive = file === live;
  const problem = isLive ? null : textOf(row.problem);
  return (
    <tr class={fresh.includes(file) ? "pj-fresh" : undefined}>
      <th scope="row">
        <div class="pj-file">
          {problem ? (
            <span class="clip">{file}</span>
          ) : (
            <a class="clip" href={hrefOf(isLive ? { tab: "new" } : { result: file })}>
              {file}
            </a>
          )}
          {isLive && <span class="pj-badge pj-live">recording</span>}
          {row.truncated === true && !isLive && (
            <span
              class="pj-badge pj-warning"
              title="The recorder did not finish; the end is missing"
            >
              cut off
            </span>
          )}
        </div>
        {target && (
          <div class="mono muted clip" title={target}>
            {target}
          </div>
        )}
        {problem && (
          <div class="pj-damage">
            <Icon name="warning" />
            {problem}
          </div>
        )}
      </th>
      <td class="clip pj-analyses">
        {analysis?.split(",").map((name) => (
          <span class="pj-badge">{name}</span>
        ))}
      </td>
      <td class="muted">{dateText(textOf(row.started))}</td>
      <td class="pj-number">{problem ? "" : formatSeconds(numberOf(row.elapsed_s))}</td>
      <td class="pj-number">{formatBytes(numberOf(row.size_bytes))}</td>
      <td class="pj-number">
        <Button
          kind="quiet"
          aria-label={`Rename ${file}`}
          disabled={isLive}
          onClick={() => onRename(file)}
        >
          Rename
        </Button>
        <Button
          kind="quiet"
          aria-label={`Delete ${file}`}
          disabled={isLive}
          onClick={() => onDelete(file)}
        >
          Delete
        </Button>
      </td>
    </tr>
  );
}

export function ResultTable({ rows, ...actions }: Actions & { rows: Row[] }) {
  return (
    <table class="pj-results" aria-label="Results">
      <thead>
        <tr>
          <th>Result</th>
          <th>Analysis</th>
          <th>Recorded</th>
          <th class="pj-number">Elapsed</th>
          <th class="pj-number">Size</th>
          <th aria-label="Actions" />
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <ResultRow key={row.file} row={row} {...actions} />
        ))}
      </tbody>
    </table>
  );
}
