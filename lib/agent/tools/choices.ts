import { tool } from "ai";
import { z } from "zod";
import { toInputSchema } from "./chat-tool";

const choicesSchema = z.object({
  question: z.string().describe("What you need to know, in one sentence."),
  choices: z.array(z.string()).describe("Two to four readings, each a whole question that you could answer."),
});

export type ClarificationChoices = z.infer<typeof choicesSchema>;

/** It has nothing to run, so calling it ends the turn. The page shows it as text and buttons. */
export const offerChoicesTool = tool({
  description: "Ask the person which reading they mean, when the readings would give very different answers.",
  inputSchema: toInputSchema(choicesSchema),
});
