import * as fc from "fast-check";
import { expect, it } from "vitest";
import { packPositions, unpackPositions } from "./packed-positions";
import { offsetLimit } from "./postings";

it("unpacks any chunks to the positions that were packed", () => {
  const position = fc.tuple(fc.nat(2 ** 31 - 1), fc.nat(offsetLimit - 1)).map(([cell, at]) => cell * offsetLimit + at);
  const property = fc.property(fc.array(fc.array(position)), (lists) => {
    const chunks = lists.map((list) => new Float64Array(list).sort());
    expect([...unpackPositions(chunks.map(packPositions))]).toEqual(chunks.flatMap((chunk) => [...chunk]));
  });
  return fc.assert(property, { seed: 1 });
});
