// Makes tools of the project's commands.
export { type Action, registerProjectTools } from "../tools/project-tools.ts";
