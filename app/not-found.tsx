import Link from "next/link";
import type { ReactNode } from "react";
import { getButtonClassName } from "@/components/ui/button";
import { StandalonePage } from "@/components/ui/page";

export const metadata = { title: "Not found" };

export default function NotFound(): ReactNode {
  return (
    <StandalonePage title="Nothing here" description="This page was deleted, never existed, or is not shared with you.">
      <Link href="/" className={getButtonClassName({ variant: "primary" })}>
        Ask a question
      </Link>
    </StandalonePage>
  );
}
