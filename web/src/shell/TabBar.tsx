import { useEffect, useRef } from "preact/hooks";
import { hrefOf, navigate } from "../url-state";
import type { Tab } from "./tabs";

/** A search is about what one tab shows, so it does not follow to the next. */
const toTab = (tab: Tab) => ({ tab: tab.name, options: { search: null } });

export function TabBar({ tabs, current }: { tabs: Tab[]; current: Tab | undefined }) {
  const bar = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const link = bar.current?.querySelector<HTMLElement>('[aria-selected="true"]');
    link?.scrollIntoView({ block: "nearest", inline: "nearest" });
    if (bar.current?.contains(document.activeElement)) link?.focus();
  }, [current]);

  const onKeyDown = (event: KeyboardEvent) => {
    const at = current ? tabs.indexOf(current) : 0;
    const moves: Record<string, number> = {
      ArrowLeft: at - 1,
      ArrowRight: (at + 1) % tabs.length,
      Home: 0,
      End: -1,
    };
    const to = moves[event.key];
    const tab = to === undefined || event.altKey ? undefined : tabs.at(to);
    if (!tab) return;
    event.preventDefault();
    navigate(toTab(tab));
  };

  return (
    <div ref={bar} class="tabs" role="tablist" aria-label="Views" onKeyDown={onKeyDown}>
      {tabs.map((tab) => (
        <a
          key={tab.name}
          id={`tab-${tab.name}`}
          role="tab"
          href={hrefOf(toTab(tab))}
          aria-selected={tab === current}
          aria-controls="tab-panel"
          tabIndex={tab === (current ?? tabs[0]) ? 0 : -1}
        >
          {tab.title}
        </a>
      ))}
    </div>
  );
}
