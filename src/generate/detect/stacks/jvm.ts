import type { Directory } from "../directory.ts";
import {
  captures,
  firstOf,
  frameworkOf,
  type Manifest,
  type Stack,
  shellPath,
  type TestRunner,
} from "./stack.ts";

const MAVEN = "mvnw?( \\S+)*";
const GRADLE = "gradlew?( \\S+)*";
const BUILD_FILES = ["build.gradle", "build.gradle.kts"];

const FRAMEWORKS = {
  "android.application": "Android",
  "spring-boot-starter": "Spring Boot",
  "io.quarkus": "Quarkus",
  "io.micronaut": "Micronaut",
  "ktor-server": "Ktor",
};

const jvm = { name: "jvm", buildsSubfolders: true };

export const maven: Stack = {
  ...jvm,
  markers: [/^pom\.xml$/],
  read: readMaven,
  workspace: { members: mavenMembers, marker: /^pom\.xml$/ },
  programs: {
    test: `${MAVEN} (test|verify|package)`,
    lint: `${MAVEN} (spotless|checkstyle):check`,
    writers: [`${MAVEN} \\S+:(apply|format)`],
    sideEffects: [
      `${MAVEN} (install|deploy|release:\\S+|-P ?\\S*(release|publi(sh|cation)|deploy)\\S*)`,
    ],
  },
  testRunners: [
    {
      program: `${MAVEN} test`,
      valued: "-P -T -s -f",
      // A module with no such test would fail the build.
      one: (dir) =>
        `-Dtest={name}${mavenMembers(dir).length > 0 ? " -Dsurefire.failIfNoSpecifiedTests=false" : ""}`,
      folder: (path, dir) => firstOf([dir.has("pom.xml"), `-pl ${shellPath(path)} -am`]),
    },
  ],
  files: {
    tests: /(Tests?|Spec|IT)\.(java|scala)$/,
    code: { Java: ["java"], Scala: ["scala"] },
    packages: ["pom.xml"],
    migrations: ["java", "scala"],
  },
  reviewHints: [
    [
      /\b(java|kotlin)\b/i,
      "A null that is not handled, a swallowed exception, or a resource that is not closed.",
    ],
  ],
};

const testsOfModule: TestRunner["folder"] = (path, dir) =>
  firstOf([
    dir.has(...BUILD_FILES) && !/multiplatform/i.test(dir.text(...BUILD_FILES)),
    `-p ${shellPath(path)} test`,
  ]);

export const gradle: Stack = {
  ...jvm,
  markers: [/^(build|settings)\.gradle(\.kts)?$/],
  read: readGradle,
  workspace: { members: gradleMembers, marker: /^build\.gradle(\.kts)?$/ },
  programs: {
    test: `${GRADLE} (test|check|build|test\\w*UnitTest)`,
    lint: `${GRADLE} (spotlessCheck|ktlintCheck|detekt|lint)`,
    watchers: [`${GRADLE} (-t|--continuous)`],
    writers: [`${GRADLE} (spotlessApply|ktlintFormat|format)|ktlint( \\S+)* (-F|--format)`],
    sideEffects: [`${GRADLE} (publish\\w*|jib)`],
  },
  testRunners: [
    {
      program: "gradlew?(?=( -\\S+)* test( -\\S+)*$)",
      // It fails in each module that has no such test, and Android's `test` takes no filter.
      one: (dir) =>
        firstOf([
          gradleMembers(dir).length === 0 &&
            !/android|multiplatform/.test(dir.text(...BUILD_FILES)),
          "--tests {name}",
        ]),
      folder: testsOfModule,
    },
    { program: "gradlew?(?=.* (build|check)( |$))", one: () => undefined, folder: testsOfModule },
  ],
  files: {
    code: { Kotlin: ["kt", "kts"] },
    tests: /(Tests?|Spec)\.(kt|java)$/,
    setUp: ["*.gradle.kts"],
    locks: ["gradle.lockfile"],
    supportFolders: ["gradle", "buildSrc"],
    migrations: ["kt"],
    credentials: [/^(key|keystore|signing)\.properties$/i],
  },
};

const languageOf = (dir: Directory): string =>
  dir.count(/\.kt$/) > dir.count(/\.java$/) ? "Kotlin" : "Java";

function readMaven(dir: Directory): Manifest {
  const pom = dir.text("pom.xml").replace(/<!--[\s\S]*?-->|<parent>[\s\S]*?<\/parent>/g, "");
  const own = pom.replace(/<(dependencies|dependencyManagement|build)>[\s\S]*/, "");
  const needed = captures(
    pom.replace(/<dependencyManagement>[\s\S]*?<\/dependencyManagement>/, ""),
    /<dependency>([\s\S]*?)<\/dependency>/g,
  )
    .filter((one) => !/>(test|provided)<|<optional>true/.test(one))
    .join();
  const mvn = dir.has("mvnw") ? "./mvnw" : "mvn";
  const spotless = pom.includes("spotless-maven-plugin");
  return {
    language: languageOf(dir),
    name: /<artifactId>([^<$]+?)(-parent)?</.exec(own)?.[1],
    description: /<description>([^<$&]+)</.exec(own)?.[1]?.replace(/\s+/g, " "),
    framework: frameworkOf(FRAMEWORKS, (name) => needed.includes(name)),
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

function readGradle(dir: Directory): Manifest {
  const settings = dir.text("settings.gradle", "settings.gradle.kts");
  const build = dir.text(...BUILD_FILES);
  const withApp = [build, dir.text(...BUILD_FILES.map((name) => `app/${name}`))].join("\n");
  const needed = withApp.replace(
    /^\s*(\/\/|test|compileOnly|classpath).*|.*apply[ (]false.*/gm,
    "",
  );
  const program = dir.has("gradlew") ? "./gradlew" : "gradle";
  const task = (plugin: string, name: string): [boolean, string] => [
    build.includes(plugin),
    `${program} ${name}`,
  ];
  return {
    language: languageOf(dir),
    name: /rootProject\.name\s*=\s*["'](.+?)["']/.exec(settings)?.[1],
    framework: frameworkOf(FRAMEWORKS, (name) => needed.includes(name)),
    packageManager: "gradle",
    defaults: {
      test: `${program} test`,
      lint: firstOf(task("spotless", "spotlessCheck"), task("detekt", "detekt")),
      format: firstOf(task("spotless", "spotlessApply")),
      build: `${program} assemble`,
    },
  };
}

function mavenMembers(root: Directory): string[] {
  const text = root.text("pom.xml").replace(/<!--[\s\S]*?-->/g, "");
  return captures(text, /<module>\s*([^<]+?)\s*<\/module>/g);
}

/** `include ":app", ":libs:core"`, with or without brackets, and over several lines. */
function gradleMembers(root: Directory): string[] {
  const text = root.text("settings.gradle", "settings.gradle.kts");
  const lists = captures(text.replace(/\/\/.*/g, ""), /\binclude[\s(]+((?:["'].+?["'][\s,]*)+)/g);
  return lists
    .flatMap((list) => captures(list, /["']:?(.+?)["']/g))
    .map((name) => name.replaceAll(":", "/"));
}
