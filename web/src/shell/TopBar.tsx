import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import { isExported } from "../api";
import { Button } from "../components/Button";
import { Icon } from "../components/Icon";
import { chooseTheme, useTheme } from "../theme";

interface Props {
  /** The result, if one is open. */
  name?: string | null;
  hasNavigator?: boolean;
  children?: ComponentChildren;
}

export function TopBar({ name, hasNavigator, children }: Props) {
  const other = useTheme() === "dark" ? "light" : "dark";
  useEffect(() => {
    document.title = name ? `${name} – wattline` : "wattline";
  }, [name]);
  return (
    <header class="top-bar">
      <a
        class="brand"
        href={hasNavigator ? "#" : undefined}
        title={hasNavigator ? "All results" : undefined}
      >
        <Icon name="logo" />
        wattline
      </a>
      {name && (
        <span class="result-name clip" title={name}>
          {name}
        </span>
      )}
      {isExported && (
        <span
          class="badge"
          title="This file holds the main views. Filters and ranges of time need wattline view."
        >
          Exported
        </span>
      )}
      {children ?? <span class="spacer" />}
      <Button
        kind="quiet"
        icon={other === "dark" ? "moon" : "sun"}
        label={`Switch to the ${other} theme`}
        onClick={() => chooseTheme(other)}
      />
    </header>
  );
}
