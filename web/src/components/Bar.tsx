/** A share from 0 to 100, drawn beside the number that says it. */
export function Bar({ percent }: { percent: number | null }) {
  return (
    <span class="bar" aria-hidden="true">
      {percent !== null && percent > 0 && <span style={{ width: `${Math.min(percent, 100)}%` }} />}
    </span>
  );
}
