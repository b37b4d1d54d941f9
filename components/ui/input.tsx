import clsx from "clsx";
import { ChevronDown } from "lucide-react";
import { type ComponentProps, cloneElement, type ReactElement, type ReactNode, useId } from "react";

const control =
  "w-full min-w-0 rounded-lg border border-line-strong bg-surface text-ink -outline-offset-1 disabled:opacity-60 aria-invalid:border-danger";

// Phones zoom in on a field whose text is under 16 px.
const sizes = { sm: "h-7 pl-2 text-xs", md: "h-9 pl-3 text-base sm:text-sm" };

type Sized<Props> = Omit<Props, "size"> & { size?: keyof typeof sizes };

export function Input({ size = "md", className, ...props }: Sized<ComponentProps<"input">>): ReactNode {
  return <input {...props} className={clsx(control, sizes[size], "pr-2", className)} />;
}

export function Textarea({ className, ...props }: ComponentProps<"textarea">): ReactNode {
  return <textarea rows={3} {...props} className={clsx(control, "px-3 py-2 text-base sm:text-sm", className)} />;
}

/** The browser's own select, with `<option>` children. `className` sizes the box around it. */
export function Select({ size = "md", className, ...props }: Sized<ComponentProps<"select">>): ReactNode {
  return (
    <span className={clsx("relative inline-flex min-w-0 items-center", className)}>
      <select {...props} className={clsx(control, sizes[size], "appearance-none truncate pr-7")} />
      <ChevronDown className="pointer-events-none absolute right-2 size-3.5 text-muted" />
    </span>
  );
}

export function Checkbox({ label, ...props }: ComponentProps<"input"> & { label: ReactNode }): ReactNode {
  return (
    <label className="flex min-h-6 items-center gap-2">
      <input type="checkbox" {...props} className="size-4 shrink-0" />
      {label}
    </label>
  );
}

interface FieldProps {
  label: string;
  hint?: ReactNode;
  className?: string;
  /** One Input, Textarea or Select. */
  children: ReactElement<{ id?: string; "aria-describedby"?: string }>;
}

export function Field({ label, hint, className, children }: FieldProps): ReactNode {
  const id = useId();
  const hintId = hint ? `${id}-hint` : undefined;
  return (
    <div className={clsx("flex min-w-0 flex-col gap-1.5", className)}>
      <label htmlFor={id} className="font-medium">
        {label}
      </label>
      {cloneElement(children, { id, "aria-describedby": hintId })}
      {hint && (
        <p id={hintId} className="text-muted text-xs">
          {hint}
        </p>
      )}
    </div>
  );
}
