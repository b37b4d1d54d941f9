import { type ReactNode, type SubmitEvent, useState } from "react";
import { Button } from "@/components/ui/button";
import type { SemanticQuery } from "@/core/semantic/semantic-query";
import { truncateText } from "@/core/text/format-text";
import { describeQuery } from "./describe-query";
import { emptyQuery } from "./edit-query";
import { QueryBuilder } from "./query-builder";

interface QueryFormProps {
  database: string;
  initialQuery?: SemanticQuery;
  canRun: boolean;
  onRun: (description: string, query: SemanticQuery) => void;
}

const maxDescriptionChars = 500;

/** The builder, with the query in words and a Run button. */
export default function QueryForm({ database, initialQuery = emptyQuery, canRun, onRun }: QueryFormProps): ReactNode {
  const [query, setQuery] = useState(initialQuery);
  const hasOutput = query.measures.length + query.dimensions.length > 0;
  const description = truncateText(describeQuery(query), maxDescriptionChars);

  function runQuery(event: SubmitEvent): void {
    event.preventDefault();
    onRun(description, query);
  }

  return (
    <form aria-label="Query builder" onSubmit={runQuery} className="card flex flex-col gap-3 p-3">
      <QueryBuilder database={database} value={query} onChange={setQuery} />
      <div className="flex items-center gap-3 border-t pt-3">
        <p className="wrap-anywhere min-w-0 flex-1 text-muted text-xs">
          {hasOutput ? description : "Add a measure or a column."}
        </p>
        <Button type="submit" variant="primary" size="sm" disabled={!canRun || !hasOutput}>
          Run query
        </Button>
      </div>
    </form>
  );
}
