import type { ReactNode } from "react";
import { Button, type ButtonProps } from "./button";
import { Tooltip } from "./tooltip";

/** A button whose only child is an icon. The label is its name and its tooltip. */
export function IconButton({ label, ...props }: ButtonProps & { label: string }): ReactNode {
  return (
    <Tooltip label={label}>
      <Button variant="ghost" size="sm" square aria-label={label} {...props} />
    </Tooltip>
  );
}
