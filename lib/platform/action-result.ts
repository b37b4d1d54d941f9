import type { ErrorBody } from "@/core/contract/errors";

export type ActionResult<Data> = { data: Data; error?: undefined } | { data?: undefined; error: ErrorBody };
