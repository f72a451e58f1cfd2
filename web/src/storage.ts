// Small settings that outlive a reload. Browsers may refuse storage, as for a file: page.

// The tab's own copy comes first, so another tab's newer value does not replace it.
const STORES = ["sessionStorage", "localStorage"] as const;

export function remember(name: string, value: string): void {
  for (const store of STORES) {
    try {
      window[store].setItem(`wattline-${name}`, value);
    } catch {
      // The value then lasts until the page is closed.
    }
  }
}

export function recall(name: string): string | null {
  for (const store of STORES) {
    try {
      const value = window[store].getItem(`wattline-${name}`);
      if (value !== null) return value;
    } catch {
      // As if nothing was stored.
    }
  }
  return null;
}
