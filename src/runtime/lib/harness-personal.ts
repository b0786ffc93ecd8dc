// The personal guard.
export { startPersonalGuard } from "../personal/start.ts";
