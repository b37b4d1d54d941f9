import Link from "next/link";
import type { ReactNode } from "react";
import { getButtonClassName } from "@/components/ui/button";
import { Page } from "@/components/ui/page";

export { metadata } from "../not-found";

/** The app's layout already has the `<main>` element. */
export default function NotFound(): ReactNode {
  return (
    <Page title="Nothing here" description="This page was deleted, never existed, or is not shared with you.">
      <Link href="/" className={`${getButtonClassName({ variant: "primary" })} self-start`}>
        Ask a question
      </Link>
    </Page>
  );
}
