import type { AnswerFields, Routing } from "../../generate/answers/schema.ts";

/** What a question gives: answers for the team's file, and roles for the user's personal one. */
export type Replies = AnswerFields & { personal?: Routing };
