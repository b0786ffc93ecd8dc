// Asks a question that a module's manifest spells out.
import type { Answers } from "../../generate/answers/schema.ts";
import type { OwnQuestion } from "../../generate/modules/manifest.ts";
import { withAnswer } from "../../generate/modules/values.ts";
import { valueAt } from "../../shared/narrow.ts";
import { printable } from "../report/style.ts";
import * as ask from "./ask.ts";

/** `key` is where the answer is kept. */
export async function askOwn(
  question: OwnQuestion,
  key: string,
  answers: Answers,
): Promise<Answers> {
  const message = printable(question.ask);
  const current = valueAt(answers, key.split(".")) ?? question.default;
  const text = current === undefined ? undefined : String(current);
  let answer: string | boolean;
  if (typeof question.default === "boolean") answer = await ask.confirm(message, current === true);
  else if (question.choices) {
    const choices = question.choices.map((value) => ({ value, label: printable(value) }));
    answer = await ask.select(message, choices, text);
  } else
    answer = await ask.text(message, {
      initial: text,
      hint: question.hint && printable(question.hint),
    });
  return answer === "" ? answers : withAnswer(answers, key, answer);
}
