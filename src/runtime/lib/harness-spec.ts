// What the spec module's extension uses.
export { writeAdr } from "../spec/adr.ts";
export { COMMANDS, runCommand } from "../spec/commands.ts";
export { draft } from "../spec/draft.ts";
export { escalate, evaluate } from "../spec/evaluate.ts";
export { installGate } from "../spec/gate.ts";
export { ESCALATIONS } from "../spec/memory.ts";
export { reviewCard } from "../spec/review.ts";
export { Session } from "../spec/session.ts";
