"use client";

import { type ReactNode, startTransition, useOptimistic } from "react";
import { Checkbox } from "@/components/ui/input";
import { unwrapActionResult } from "@/components/ui/unwrap-action-result";
import { updateGrant } from "./actions";

interface GrantCheckboxProps {
  sourceKey: string;
  grantee: string;
  label: string;
  granted: boolean;
  /** The grantee has access through another rule, which this checkbox cannot revoke. */
  implied?: boolean;
}

export function GrantCheckbox({ sourceKey, grantee, label, granted, implied = false }: GrantCheckboxProps): ReactNode {
  const [optimisticGranted, setOptimisticGranted] = useOptimistic(granted);

  function handleChange(checked: boolean): void {
    startTransition(async () => {
      setOptimisticGranted(checked);
      await unwrapActionResult(updateGrant({ key: sourceKey, grantee, granted: checked }));
    });
  }

  return (
    <Checkbox
      label={label}
      checked={optimisticGranted || implied}
      disabled={implied}
      onChange={(event) => handleChange(event.target.checked)}
    />
  );
}
