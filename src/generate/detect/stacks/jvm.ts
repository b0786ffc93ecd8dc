import { firstOf, type Place, type Stack } from "./stack.ts";

const languageOf = (place: Place): string =>
  place.count(/\.kt$/) > place.count(/\.java$/) ? "Kotlin" : "Java";

export function maven(place: Place): Stack {
  const pom = place.text("pom.xml").replace(/<!--[\s\S]*?-->|<parent>[\s\S]*?<\/parent>/g, "");
  const own = pom.replace(/<(dependencies|dependencyManagement|build)>[\s\S]*/, "");
  const mvn = place.has("mvnw") ? "./mvnw" : "mvn";
  const spotless = pom.includes("spotless-maven-plugin");
  return {
    language: languageOf(place),
    name: /<artifactId>([^<$]+?)(-parent)?</.exec(own)?.[1],
    description: /<description>([^<$&]+)</.exec(own)?.[1]?.replace(/\s+/g, " "),
    packageManager: "maven",
    defaults: {
      test: `${mvn} test`,
      lint: firstOf(
        [spotless, `${mvn} spotless:check`],
        [pom.includes("maven-checkstyle-plugin"), `${mvn} checkstyle:check`],
      ),
      format: firstOf([spotless, `${mvn} spotless:apply`]),
      build: `${mvn} package -DskipTests`,
    },
  };
}

export function gradle(place: Place): Stack {
  const settings = place.text("settings.gradle", "settings.gradle.kts");
  const build = place.text("build.gradle", "build.gradle.kts");
  const program = place.has("gradlew") ? "./gradlew" : "gradle";
  const task = (plugin: string, name: string): [boolean, string] => [
    build.includes(plugin),
    `${program} ${name}`,
  ];
  return {
    language: languageOf(place),
    name: /rootProject\.name\s*=\s*["'](.+?)["']/.exec(settings)?.[1],
    packageManager: "gradle",
    defaults: {
      test: `${program} test`,
      lint: firstOf(task("spotless", "spotlessCheck"), task("detekt", "detekt")),
      format: firstOf(task("spotless", "spotlessApply")),
      build: `${program} assemble`,
    },
  };
}
