// What narrows every tab, as chips that can be removed.
import { isExported } from "../api";
import { Icon, type IconName } from "../components/Icon";
import { formatRange } from "../format";
import type { PageProps } from "../tab-props";
import { navigate } from "../url-state";
import { AddFilter } from "./AddFilter";

function Chip({
  icon,
  text,
  label,
  onRemove,
}: {
  icon: IconName;
  text: string;
  label: string;
  onRemove: () => void;
}) {
  return (
    <span class="chip" title={text}>
      <Icon name={icon} />
      <span class="clip">{text}</span>
      <button type="button" aria-label={label} onClick={onRemove}>
        <Icon name="close" />
      </button>
    </span>
  );
}

export function Filters(props: PageProps) {
  const { filters, time } = props.state;
  return (
    <div class="filters" role="group" aria-label="Filters">
      {time && (
        <Chip
          icon="clock"
          text={formatRange(time)}
          label="Remove the time range"
          onRemove={() => navigate({ time: null })}
        />
      )}
      {filters.map((filter) => (
        <Chip
          key={filter}
          icon="filter"
          text={filter.replace(/!?=/, (sign) => (sign === "=" ? " = " : " ≠ "))}
          label={`Remove the filter ${filter}`}
          onRemove={() => navigate({ filters: filters.filter((each) => each !== filter) })}
        />
      ))}
      {!isExported && <AddFilter {...props} />}
    </div>
  );
}
