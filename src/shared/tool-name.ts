/** The name of one of a project's tools. Some providers refuse one that does not start with a letter. */
export const projectToolName = (project: string, job: string): string =>
  `${project.replace(/^(?![a-z])/i, "app_").replaceAll("-", "_")}_${job}`;
