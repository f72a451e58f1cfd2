import type { ComponentChildren } from "preact";
import { Icon } from "../components/Icon";
import { Prose } from "../components/States";

/** A failure beside the control that caused it. */
export function Problem({
  text,
  children,
}: {
  text?: string | null;
  children?: ComponentChildren;
}) {
  if (!text) return null;
  return (
    <div class="pj-problem" role="alert">
      <Icon name="warning" />
      <p>
        <Prose text={text} />
      </p>
      {children}
    </div>
  );
}
