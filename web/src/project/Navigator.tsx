import { useRef, useState } from "preact/hooks";
import { api } from "../api";
import { Button } from "../components/Button";
import { Icon } from "../components/Icon";
import { Await, Empty, Prose } from "../components/States";
import { formatBytes } from "../format";
import type { PageProps } from "../tab-props";
import { hrefOf } from "../url-state";
import { useAnswer } from "../use-answer";
import { Problem } from "./Problem";
import "./project.css";
import "./navigator.css";
import { DeleteDialog, RenameDialog } from "./ResultDialogs";
import { ResultTable } from "./ResultTable";
import { type Import, useImports } from "./use-imports";
import { isLive, useRecordStatus } from "./use-record-status";

function ImportLine({ file, result, problem, onDismiss }: Import & { onDismiss: () => void }) {
  const dismiss = <Button kind="quiet" icon="close" label="Dismiss" onClick={onDismiss} />;
  if (problem)
    return <Problem text={`${file.name} was not imported: ${problem}`}>{dismiss}</Problem>;
  return (
    <div class="pj-notice" role="status">
      {result ? <Icon name="check" /> : <span class="spinner" />}
      {result ? (
        <p>
          Imported {file.name}. <a href={hrefOf({ result })}>Open {result}</a>
        </p>
      ) : (
        <p>
          Importing {file.name} ({formatBytes(file.size)})…
        </p>
      )}
      {result && dismiss}
    </div>
  );
}

function NoResults() {
  return (
    <Empty title="No results here yet">
      <p>
        <a href={hrefOf({ tab: "new" })}>Start an analysis</a>
        <Prose text=", or run `wattline record -- COMMAND` in this folder." />
      </p>
    </Empty>
  );
}

export function Navigator({ info }: PageProps) {
  const status = useRecordStatus().value;
  const live = isLive(status) ? (status?.result ?? null) : null;
  const results = useAnswer(api.results, live);
  const { imports, add, dismiss, forgetDone, isDragging } = useImports(results.reload);
  const picker = useRef<HTMLInputElement>(null);
  const [asking, setAsking] = useState<{ About: typeof RenameDialog; file: string } | null>(null);
  const onChange = () => {
    forgetDone();
    results.reload();
  };
  return (
    <div class="page pj-page">
      <header class="pj-head">
        <div class="clip">
          <h1>Results</h1>
          <p class="mono muted clip">{info.folder}</p>
        </div>
        <Button onClick={() => picker.current?.click()}>Import…</Button>
        <a class="button primary" href={hrefOf({ tab: "new" })}>
          <Icon name="plus" />
          New analysis
        </a>
        <input
          ref={picker}
          type="file"
          multiple
          hidden
          onChange={({ currentTarget }) => {
            add([...(currentTarget.files ?? [])]);
            // So that the same file can be picked again.
            currentTarget.value = "";
          }}
        />
      </header>
      {imports.map((each) => (
        <ImportLine {...each} onDismiss={() => dismiss(each.file)} />
      ))}
      <div class="card pj-list">
        <Await answer={results}>
          {({ tables }) =>
            tables.results?.length ? (
              <ResultTable
                rows={tables.results}
                live={live}
                fresh={imports.flatMap(({ result }) => result ?? [])}
                onRename={(file) => setAsking({ About: RenameDialog, file })}
                onDelete={(file) => setAsking({ About: DeleteDialog, file })}
              />
            ) : (
              <NoResults />
            )
          }
        </Await>
      </div>
      <p class="pj-drop-hint muted">
        Drop a kernel trace or a result from another machine anywhere on this page to import it.
      </p>
      {isDragging && <div class="pj-drop">Drop to import</div>}
      {asking && (
        <asking.About file={asking.file} onChange={onChange} onClose={() => setAsking(null)} />
      )}
    </div>
  );
}
