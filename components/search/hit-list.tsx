import Link from "next/link";
import { type ReactNode, useState } from "react";
import type { Results } from "@/core/contract/tools/search";
import { stripSnippetMarkup } from "@/core/text/snippet";
import { buildDocumentUrl } from "@/lib/sources/search/document-urls";
import { getHitLabels } from "./hit-labels";
import { MarkedText } from "./marked-text";

type Hits = Results["results"];

/** Few enough that the best hit and the answer below fit on one screen. */
const initialHitCount = 4;

function Hit({ hit, table, href }: { hit: Hits[number]; table?: string; href?: string }): ReactNode {
  const { title, details } = getHitLabels(hit, table);
  const snippet = String(hit.snippet);
  const isTitle = stripSnippetMarkup(snippet) === title;
  return (
    <li className="wrap-anywhere relative flow-root space-y-0.5 px-3 py-2.5 has-[a]:hover:bg-sunken">
      {title && !isTitle && <p className="truncate font-medium">{title}</p>}
      <p className={isTitle ? "font-medium" : undefined}>
        <MarkedText snippet={snippet} />
      </p>
      <p className="text-muted text-xs">
        {details.join(" · ")}
        {href && (
          <Link
            href={href}
            prefetch={false}
            aria-label={`Open ${title}`}
            className="float-right ml-3 font-medium text-accent after:absolute after:inset-0"
          >
            Open
          </Link>
        )}
      </p>
    </li>
  );
}

export function HitList({ output, table, query }: { output: Results; table?: string; query?: string }): ReactNode {
  const { results: hits, passages } = output;
  const [showsAll, setShowsAll] = useState(false);
  if (hits.length === 0) return null;
  const ranked = hits.slice(0, showsAll ? undefined : initialHitCount).map((hit, index) => {
    const passage = passages?.[index];
    const href =
      passage && hit.source
        ? buildDocumentUrl(passage.collection, String(hit.source), passage.position, query)
        : undefined;
    return { hit, href, rank: index + 1 };
  });
  return (
    <div className="divide-y">
      <ol aria-label="Search results" className="divide-y">
        {ranked.map(({ hit, href, rank }) => (
          <Hit key={rank} hit={hit} table={table} href={href} />
        ))}
      </ol>
      {hits.length > initialHitCount && (
        <button
          type="button"
          onClick={() => setShowsAll(!showsAll)}
          className="w-full py-2 font-medium text-accent text-xs -outline-offset-2 hover:bg-sunken"
        >
          {showsAll ? "Show fewer" : `Show ${hits.length - initialHitCount} more`}
        </button>
      )}
    </div>
  );
}
