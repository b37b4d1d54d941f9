import clsx from "clsx";
import type { ComponentProps, ReactNode } from "react";
import { Spinner } from "./spinner";

const variants = {
  primary: "bg-accent text-on-accent hover:bg-accent-hover",
  secondary: "border bg-surface text-ink shadow-card hover:bg-hover",
  ghost: "text-muted hover:bg-hover hover:text-ink aria-pressed:bg-accent-soft aria-pressed:text-accent",
  danger: "bg-danger text-surface hover:brightness-110",
};

const sizes = { sm: "h-7 gap-1.5 text-xs", md: "h-9 gap-2 text-sm" };
const paddings = { sm: "px-2.5", md: "px-3.5" };

export interface ButtonStyle {
  variant?: keyof typeof variants;
  size?: keyof typeof sizes;
  square?: boolean;
}

/** A button's classes, for a link or a label that should look like one. */
export function getButtonClassName({ variant = "secondary", size = "md", square = false }: ButtonStyle = {}): string {
  return clsx(
    "inline-flex shrink-0 items-center justify-center whitespace-nowrap rounded-lg font-medium transition-colors",
    "disabled:pointer-events-none disabled:opacity-50",
    variants[variant],
    sizes[size],
    square ? "aspect-square" : paddings[size],
  );
}

export interface ButtonProps extends ComponentProps<"button">, ButtonStyle {
  /** Shows a spinner and ignores clicks. */
  busy?: boolean;
}

export function Button({ variant, size, square, busy, className, children, ...props }: ButtonProps): ReactNode {
  return (
    <button
      type="button"
      {...props}
      disabled={props.disabled || busy}
      className={clsx(getButtonClassName({ variant, size, square }), className)}
    >
      {busy && <Spinner />}
      {children}
    </button>
  );
}
