import { isExported, type TimeRange } from "../api";
import { Button } from "../components/Button";
import { Icon } from "../components/Icon";
import { Prose } from "../components/States";
import { formatRange, formatSeconds } from "../format";
import { navigate } from "../url-state";
import { lengthOf } from "./range";
import { ZOOM_STEP } from "./use-keys";
import type { Viewport } from "./use-viewport";

interface Props {
  viewport: Viewport;
  selection: TimeRange | null;
}

function Selection({ viewport, selection }: Props) {
  if (!selection) {
    return viewport.isWhole ? (
      <span class="muted">Drag across the rows to filter every tab by time</span>
    ) : (
      <Button title="Filter every tab by it (M)" onClick={() => navigate({ time: viewport.view })}>
        Select this range
      </Button>
    );
  }
  return (
    <span class="tl-selected" role="group" aria-label="Selection">
      <span title={formatRange(selection)}>
        <b>{formatSeconds(lengthOf(selection))}</b> selected
      </span>
      <Button kind="quiet" icon="search" title="F" onClick={() => viewport.jumpTo(selection)}>
        Zoom to it
      </Button>
      <Button kind="quiet" icon="close" title="Esc" onClick={() => navigate({ time: null })}>
        Clear
      </Button>
    </span>
  );
}

export function Toolbar({ viewport, selection }: Props) {
  if (isExported) {
    return (
      <div class="toolbar muted">
        <Icon name="info" />
        <p>
          <Prose text="This is the whole run. Zooming and single events need `wattline view`." />
        </p>
      </div>
    );
  }
  const { isWhole, run, zoom } = viewport;
  return (
    <div class="toolbar tl-toolbar">
      <span class="tl-buttons" role="group" aria-label="Zoom">
        <Button icon="plus" label="Zoom in" onClick={() => zoom(ZOOM_STEP ** -2)} />
        <Button
          icon="minus"
          label="Zoom out"
          disabled={isWhole}
          onClick={() => zoom(ZOOM_STEP ** 2)}
        />
        <Button title="0" disabled={isWhole} onClick={() => viewport.jumpTo(run)}>
          Whole run
        </Button>
      </span>
      <Selection viewport={viewport} selection={selection} />
      <span class="tl-hints muted clip">
        Wheel or <kbd>W</kbd> <kbd>S</kbd> zooms · Shift-wheel, right drag or <kbd>A</kbd>{" "}
        <kbd>D</kbd> pans
      </span>
    </div>
  );
}
