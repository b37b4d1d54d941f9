"use client";

import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { StandalonePage } from "@/components/ui/page";

export default function ErrorPage({ error }: { error: Error & { digest?: string } }): ReactNode {
  const cause = error.digest ? `The server's log has the cause, under ${error.digest}.` : error.message;
  return (
    <StandalonePage title="This page did not load" description={cause}>
      <Button variant="primary" onClick={() => window.location.reload()}>
        Try again
      </Button>
    </StandalonePage>
  );
}
