import { LoaderCircle } from "lucide-react";
import type { ReactNode } from "react";

/** Decorative only: render a text label beside it. */
export function Spinner(): ReactNode {
  return <LoaderCircle className="animate-spin" />;
}
