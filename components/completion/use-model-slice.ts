import { useEffect, useState } from "react";
import { getModelSlice } from "@/app/(app)/data/[id]/definitions/actions";
import type { ErrorBody } from "@/core/contract/errors";
import type { ModelSlice } from "@/core/semantic/definitions/slice-model";
import { catchNetworkError } from "@/lib/platform/http/browser";

/** Loads the part of the semantic model around `tables` and `metrics`. The previous slice is kept while the next one loads. */
export function useModelSlice(
  database: string,
  tables: (string | undefined)[],
  metrics: string[] = [],
): { slice?: ModelSlice; error?: ErrorBody } {
  const [state, setState] = useState<{ slice?: ModelSlice; error?: ErrorBody }>({});
  const requestJson = JSON.stringify({ database, tables: [...new Set(tables.filter(Boolean))], metrics });
  useEffect(() => {
    let isCurrent = true;
    void catchNetworkError(getModelSlice(JSON.parse(requestJson))).then(({ data, error }) => {
      if (isCurrent) setState(({ slice }) => ({ slice: data?.slice ?? slice, error }));
    });
    return () => {
      isCurrent = false;
    };
  }, [requestJson]);
  return state;
}
