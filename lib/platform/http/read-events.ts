import { EventSourceParserStream } from "eventsource-parser/stream";

/** Yields the JSON data of each server-sent event. Throws if the connection is lost. */
export async function* readEvents<Data>({ body }: Response): AsyncIterable<Data> {
  if (!body) return;
  const reader = body.pipeThrough(new TextDecoderStream()).pipeThrough(new EventSourceParserStream()).getReader();
  for (let event = await reader.read(); !event.done; event = await reader.read()) {
    if (event.value.data !== "[DONE]") yield JSON.parse(event.value.data) as Data;
  }
}
