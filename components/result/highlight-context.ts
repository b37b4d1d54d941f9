import { createContext } from "react";
import type { CellReference } from "@/lib/threads/cell-reference";

/** The cells to highlight in the enclosed result. Rows are indexed as the query returned them. */
export const HighlightContext = createContext<CellReference[] | undefined>(undefined);
