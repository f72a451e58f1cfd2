// Light or dark, and the colours of styles/theme.css for what is drawn on a canvas.
import { useEffect, useState } from "preact/hooks";
import { recall, remember } from "./storage";

export type Theme = "light" | "dark";

const CHANGED = "wattline-theme";
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
const systemTheme = (): Theme => (systemIsDark.matches ? "dark" : "light");
const currentTheme = (): Theme =>
  document.documentElement.dataset.theme === "dark" ? "dark" : "light";

function apply(theme: Theme): void {
  document.documentElement.dataset.theme = theme;
  dispatchEvent(new Event(CHANGED));
}

export function startTheme(): void {
  const update = () => {
    const chosen = recall("theme");
    apply(chosen === "light" || chosen === "dark" ? chosen : systemTheme());
  };
  update();
  systemIsDark.addEventListener("change", update);
}

/** Choosing the system's own theme goes back to following the system. */
export function chooseTheme(theme: Theme): void {
  remember("theme", theme === systemTheme() ? "system" : theme);
  apply(theme);
}

/** Renders again when the theme changes; a canvas lists it among what it is drawn from. */
export function useTheme(): Theme {
  const [theme, setTheme] = useState(currentTheme);
  useEffect(() => {
    const update = () => setTheme(currentTheme());
    addEventListener(CHANGED, update);
    return () => removeEventListener(CHANGED, update);
  }, []);
  return theme;
}

/** The value of a variable such as "--text". Read it once a drawing, not once a shape. */
export const cssValue = (variable: string) =>
  getComputedStyle(document.documentElement).getPropertyValue(variable).trim();

/** The variable of the nth categorical colour. */
export const seriesVariable = (index: number) => `--series-${index % 8}`;

/** The variable of a sleep state: 0 is active, and each higher rank is deeper. */
export const sleepVariable = (rank: number) =>
  rank <= 0 ? "--active" : `--sleep-${Math.min(rank, 5)}`;
