export interface Tile {
  name: string;
  value: string;
  detail?: string | null;
}

/** A row of large numbers. */
export function Tiles({ tiles }: { tiles: Tile[] }) {
  return (
    <dl class="tiles">
      {tiles.map(({ name, value, detail }) => (
        <div key={name} class="card">
          <dt>{name}</dt>
          <dd class="value">{value}</dd>
          {detail && <dd class="muted">{detail}</dd>}
        </div>
      ))}
    </dl>
  );
}
