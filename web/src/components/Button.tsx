import type { ButtonHTMLAttributes } from "preact";
import { Icon, type IconName } from "./Icon";

interface Props extends ButtonHTMLAttributes {
  kind?: "plain" | "primary" | "danger" | "quiet";
  icon?: IconName;
  /** The name of a button that shows only an icon. */
  label?: string;
}

export function Button({ kind = "plain", icon, label, children, ...rest }: Props) {
  return (
    <button
      type="button"
      class={`button ${kind}${children === undefined ? " only-icon" : ""}`}
      aria-label={label}
      title={label}
      {...rest}
    >
      {icon && <Icon name={icon} />}
      {children}
    </button>
  );
}
