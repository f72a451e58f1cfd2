// The tabs of a result: those with code of their own, then one for every other view.
import type { ComponentChildren } from "preact";
import type { Info } from "../api";
import { titleOf } from "../format";
import type { TabProps } from "../tab-props";
import { TimelineTab } from "../timeline/TimelineTab";
import { BottomUp } from "../views/BottomUp";
import { CallerCallee } from "../views/CallerCallee";
import { FlameTab } from "../views/flame/FlameTab";
import { GenericTab } from "../views/GenericTab";
import { SourceTab } from "../views/source/SourceTab";
import { SummaryTab } from "../views/summary/SummaryTab";
import { TopDown } from "../views/TopDown";

export interface Tab {
  name: string;
  title: string;
  /** The server's views that it stands for. */
  views: string[];
  takesMetric: boolean;
  Body: (props: TabProps) => ComponentChildren;
}

const OWN_TABS: Tab[] = [
  { name: "summary", title: "Summary", views: ["summary"], takesMetric: false, Body: SummaryTab },
  { name: "bottom-up", title: "Bottom-up", views: ["hotspots"], takesMetric: true, Body: BottomUp },
  { name: "top-down", title: "Top-down", views: ["tree"], takesMetric: true, Body: TopDown },
  {
    name: "callers",
    title: "Caller/callee",
    views: ["callers"],
    takesMetric: true,
    Body: CallerCallee,
  },
  { name: "flame", title: "Flame graph", views: [], takesMetric: true, Body: FlameTab },
  { name: "source", title: "Source", views: ["source", "asm"], takesMetric: true, Body: SourceTab },
  { name: "timeline", title: "Timeline", views: [], takesMetric: false, Body: TimelineTab },
];

export function tabsOf(info: Info): Tab[] {
  const others = info.views.filter(
    (view) => !OWN_TABS.some((tab) => tab.views.includes(view.name)),
  );
  return [
    ...OWN_TABS,
    ...others.map((view): Tab => ({
      name: view.name,
      title: titleOf(view.name),
      views: [view.name],
      takesMetric: view.takes_metric,
      Body: (props) => <GenericTab {...props} view={view} />,
    })),
  ];
}
