// The review packet: the summary first, then only what needs a person's eye.
import type { EntryRenderer } from "@earendil-works/pi-coding-agent";
import { Box, Text } from "@earendil-works/pi-tui";
import { bullets, oneLine } from "../../shared/text.ts";

/** The session entry `spec-review`. */
export interface Review {
  version: 1;
  spec: number;
  intent: string;
  criteria: number;
  verdict: "PASS" | "FAIL";
  feedback: string;
  failed: string[];
  flags: string[];
  escalations: string[];
  debt: string[];
}

export function formatReview({
  spec,
  intent,
  criteria,
  verdict,
  feedback,
  failed,
  flags,
  escalations,
  debt,
}: Review): string {
  const lists = {
    Failed: failed,
    Feedback: verdict === "FAIL" && feedback ? [feedback] : [],
    Flags: flags,
    Escalations: escalations,
    "Spec debt": debt,
  };
  const exceptions = Object.entries(lists)
    .filter(([, lines]) => lines.length > 0)
    .map(([title, lines]) => `${title}:\n${bullets(lines.map((line) => oneLine(line, 800)))}`);
  const summary = `Spec ${spec}: ${verdict}, on ${criteria} ${criteria === 1 ? "criterion" : "criteria"}\n${oneLine(intent, 300)}`;
  return [summary, ...(exceptions.length > 0 ? exceptions : ["No exceptions."])].join("\n\n");
}

export const reviewCard: EntryRenderer<Review> = ({ data }, _options, theme) => {
  if (!data) return undefined;
  const [title = "", ...rest] = formatReview(data).split("\n");
  const card = new Box(1, 1, (text) => theme.bg("customMessageBg", text));
  card.addChild(
    new Text(
      [theme.bold(theme.fg(data.verdict === "PASS" ? "success" : "error", title)), ...rest].join(
        "\n",
      ),
      0,
      0,
    ),
  );
  return card;
};
