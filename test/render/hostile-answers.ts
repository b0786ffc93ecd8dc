// Answers whose every text is one that could break a file.
import { presetModules } from "../../src/generate/modules/catalog.ts";
import { catalog } from "../support/project.ts";

export const PIECES = [
  ...[
    '"',
    "'",
    "`",
    "```",
    "${x}",
    "{{name}}",
    "{{{",
    "}}",
    "\\",
    "\\n",
    "*/",
    "/*",
    "//",
    "</script>",
    "&amp;",
    "<!--",
    "$&",
  ],
  ...[
    "\n",
    "\n\n",
    "\r\n",
    "\t",
    " ",
    "\n---\n",
    "---",
    "...",
    ": ",
    " #",
    "- ",
    "*a",
    "!x",
    "|",
    "[",
    ",\n}",
    "null",
    "no",
    "1e3",
  ],
  ...[
    "日本語",
    "Привет",
    "שלום",
    "🙂",
    "\u2028",
    "\u0085",
    "\u00a0",
    "\uFEFF",
    "\u001b[31m",
    'import "../lib/yaml.ts"',
    "x",
  ],
];

const asModel = (text: string) => `a/b${text.replace(/[\r\n\u2028]/g, "")}`;

/** Answers with a different text in every place that takes text, and the file that must hold each. */
export function answersFrom(texts: string[]) {
  const expected: [file: string, text: string][] = [];
  const into = (file: string, shape = (text: string) => text) => {
    const text = shape(texts[expected.length % texts.length]);
    expected.push([file, text]);
    return text;
  };
  const [system, rules, tools] = [
    "APPEND_SYSTEM.md",
    "damage-control-rules.yaml",
    "extensions/app-tools.ts",
  ].map((file) => `.pi/${file}`);
  const [prompt, skill, chain, lead] = [
    "prompts/p.md",
    "skills/s/SKILL.md",
    "agents/c-chain.yaml",
    "agents/expertise/l-lead.md",
  ].map((file) => `.pi/${file}`);
  const answers = {
    version: 1,
    name: "app",
    modules: presetModules(catalog, "full"),
    description: into(system),
    stack: { language: into(system), packageManager: into(system) },
    commands: { test: into(".pi/agents/verifier.md"), lint: into(".pi/agents/verifier.md") },
    conventions: [into(system), into(system)],
    conventionFiles: [into(system)],
    routing: {
      strong: into(".pi/settings.json", asModel),
      cheap: into(".pi/settings.json", asModel),
    },
    guard: { noDelete: [into(rules)], readOnly: [into(rules)], noAccess: [into(rules)] },
    plan: { goal: into("PLAN.md"), steps: [into("PLAN.md")] },
    tools: {
      views: { v: into(tools) },
      actions: [{ name: "act", description: into(tools), run: into(tools) }],
    },
    prompts: [{ name: "p", description: into(prompt), body: into(prompt) }],
    skills: [{ name: "s", description: into(skill), steps: [into(skill)] }],
    verifier: { claims: [into(".pi/agents/verifier.md")] },
    chains: [
      { name: "c", description: into(chain), steps: [{ agent: "worker", prompt: into(chain) }] },
    ],
    leads: [{ name: "l", owns: [into(lead)], lessons: [into(lead)] }],
  };
  return { answers, expected };
}
