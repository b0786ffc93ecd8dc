// Handoffs, recovery and the search of old sessions.
export { rejectedIn } from "../recovery/evidence.ts";
export { compaction, handoff, recover } from "../recovery/recover.ts";
export { formatMatches, searchSessions, sessionFolder } from "../recovery/session-search.ts";
