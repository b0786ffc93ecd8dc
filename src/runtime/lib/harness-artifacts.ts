// Runs that keep their results, and /best-of.
export { archive, finish, start } from "../artifacts/archive.ts";
export { bestOf } from "../artifacts/best-of.ts";
export { trespass } from "../artifacts/isolation.ts";
