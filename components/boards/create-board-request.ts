import type { BoardRequest } from "@/lib/boards/board-request";

export function createBoardRequest(search: string): BoardRequest {
  return { search, timeZone: Intl.DateTimeFormat().resolvedOptions().timeZone };
}
