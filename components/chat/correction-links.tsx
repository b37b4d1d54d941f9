import { BookOpenText } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { getButtonClassName } from "@/components/ui/button";
import { buildDefinitionsUrl } from "@/lib/sources/explorer/urls";
import type { SemanticResult } from "@/lib/threads/chat-message";

/** A link to the definition of each inference that an answer depends on. */
export function CorrectionLinks({
  database,
  assumptions,
}: { database: string } & Pick<SemanticResult, "assumptions">): ReactNode {
  const links = new Map(
    assumptions.map(({ entity, field, metric, message }) => [
      buildDefinitionsUrl(database, { table: entity, column: field, metric }),
      { name: metric ?? field ?? entity ?? "definitions", message },
    ]),
  );
  return [...links].map(([url, { name, message }]) => (
    <Link
      key={url}
      href={url}
      prefetch={false}
      title={message}
      className={`${getButtonClassName({ variant: "ghost", size: "sm" })} max-w-full`}
    >
      <BookOpenText className="size-3.5" />
      <span className="truncate">Correct “{name}”</span>
    </Link>
  ));
}
