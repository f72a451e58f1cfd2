import { useRef, useState } from "preact/hooks";
import { isExported, type TimelineRow } from "../api";
import { Empty, Failure, Loading, Prose } from "../components/States";
import type { TabProps } from "../tab-props";
import { navigate } from "../url-state";
import { useSize } from "../use-size";
import { nearPointer } from "./columns";
import { EventPane, EventTip } from "./EventViews";
import { GroupRows } from "./GroupRows";
import { HEADING_HEIGHT, NAMES_WIDTH, placeGroups, rowsInSight, spansOf } from "./layout";
import { Grid, Overlay, Ruler } from "./Marks";
import { Overview } from "./Overview";
import { lengthOf, surround } from "./range";
import { axisOf } from "./ticks";
import "./timeline.css";
import { Toolbar } from "./Toolbar";
import { type Place, useEvent } from "./use-event";
import { type Hover, useGestures } from "./use-gestures";
import { useKeys } from "./use-keys";
import { useStrips } from "./use-strips";
import { useViewport } from "./use-viewport";

const MOST_PIXELS = 4096;
/** Rows this far out of sight are ready, for scrolling and for the Tab key. */
const MARGIN_PX = 100;
const HOVER_MS = 40;
const SIZES = { "--names": `${NAMES_WIDTH}px`, "--heading": `${HEADING_HEIGHT}px` };

function NoRows({ isFiltered }: { isFiltered: boolean }) {
  const text = isFiltered
    ? "No row passes the filters. Remove one to see more."
    : "This result holds nothing that changes over time. `wattline record -a energy` records threads, sleep states, frequencies, wake-ups and power.";
  return (
    <Empty title="Nothing to draw">
      <p>
        <Prose text={text} />
      </p>
    </Empty>
  );
}

function Timeline({ state, result }: TabProps) {
  const scroller = useRef<HTMLDivElement>(null);
  const size = useSize(scroller);
  const width = Math.max(size.width - NAMES_WIDTH, 0);
  const [scrolled, setScrolled] = useState(0);
  const viewport = useViewport(state.options.zoom, { from: 0, to: result.elapsed_s });
  const { view } = viewport;

  const groupsIn = (option: "closed" | "unfolded") => state.options[option]?.split(",") ?? [];
  const toggle = (option: "closed" | "unfolded", name: string) => {
    const now = groupsIn(option);
    const next = now.includes(name) ? now.filter((each) => each !== name) : [...now, name];
    navigate({ options: { [option]: next.join(",") || null } }, "replace");
  };
  const sight = { start: scrolled - MARGIN_PX, end: scrolled + size.height + MARGIN_PX };
  const arrange = (rows: TimelineRow[]) =>
    placeGroups(rows, groupsIn("closed"), groupsIn("unfolded")).map((group) => ({
      group,
      inSight: rowsInSight(group, sight),
    }));
  const { strips, error, isLoading, retry } = useStrips(
    {
      result: state.result,
      pixels: Math.min(Math.round(width * devicePixelRatio), MOST_PIXELS),
      time: viewport.isWhole ? null : view,
      filters: isExported ? [] : state.filters,
    },
    (rows) => spansOf(arrange(rows).flatMap(({ inSight }) => inSight)),
  );

  const placeOf = (at: Hover | null): Place | null =>
    at?.rowId ? { rowId: at.rowId, range: nearPointer(view, at.share, width) } : null;
  const [clickedPlace, setClickedPlace] = useState<Place | null>(null);
  const gestures = useGestures(viewport, width, state.time, (at) => setClickedPlace(placeOf(at)));
  const { hover, selection } = gestures;
  const place = placeOf(hover);
  const hovered = useEvent(state, place, HOVER_MS);
  const hoveredStrip = place && strips.newest.get(place.rowId);
  const clicked = useEvent(state, clickedPlace, 0).found;
  useKeys(viewport, selection, hover?.share);

  const marks = { axis: axisOf(view, width), view, width, selection, pointer: hover?.share };
  const hasRows = !error && Boolean(strips.rows?.length);
  return (
    <div class="pane timeline" style={{ ...SIZES, "--cursor": gestures.cursor }}>
      <Toolbar viewport={viewport} selection={selection} />
      <div
        ref={scroller}
        class="tl-scroller"
        role="region"
        aria-label="Timeline"
        aria-busy={isLoading}
        tabIndex={0}
        onScroll={(event) => {
          setScrolled(event.currentTarget.scrollTop);
          gestures.forgetHover();
        }}
      >
        {error && <Failure error={error} retry={retry} />}
        {!error && !strips.rows && <Loading />}
        {!error && strips.rows?.length === 0 && <NoRows isFiltered={state.filters.length > 0} />}
        {hasRows && (
          <>
            <Overview
              result={state.result}
              viewport={viewport}
              selection={selection}
              width={width}
            />
            <div class="tl-body" {...gestures.handlers}>
              <Ruler {...marks} />
              <Grid {...marks} />
              {arrange(strips.rows ?? []).map((arranged) => (
                <GroupRows
                  key={arranged.group.name}
                  {...arranged}
                  strips={strips}
                  view={view}
                  width={width}
                  filters={state.filters}
                  outlines={[hovered.found, clicked].filter((found) => found !== null)}
                  onToggle={() => toggle("closed", arranged.group.name)}
                  onFold={() => toggle("unfolded", arranged.group.name)}
                />
              ))}
              <Overlay {...marks} />
            </div>
          </>
        )}
      </div>
      {clicked && (
        <EventPane
          event={clicked.event}
          metric={clicked.rowId.startsWith("wakeups:") ? "wakeups" : "cpu"}
          onZoom={() => viewport.jumpTo(surround(clicked.range, lengthOf(view)))}
          onClose={() => setClickedPlace(null)}
        />
      )}
      {hover && hoveredStrip && (
        <EventTip
          hover={hover}
          strip={hoveredStrip}
          near={place.range}
          event={hovered.found?.event}
          error={hovered.error}
        />
      )}
    </div>
  );
}

/** Nothing that was fetched for one result may be drawn for another. */
export function TimelineTab(props: TabProps) {
  if (!(props.result.elapsed_s > 0)) return <NoRows isFiltered={false} />;
  return <Timeline key={props.state.result} {...props} />;
}
