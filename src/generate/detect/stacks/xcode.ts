// What serves all Swift code is in swift.ts.
import type { Directory } from "../directory.ts";
import { captures, firstOf, type Manifest, type Stack, shellPath } from "./stack.ts";
import { swiftTools } from "./swift.ts";

const PROJECT = /\.xcodeproj$/;
const XCODEBUILD = "xcodebuild( \\S+)*";
const MOST_READ = 5;

export const xcode: Stack = {
  name: "swift",
  markers: [],
  folderMarker: PROJECT,
  read,
  programs: {
    test: `${XCODEBUILD} test`,
    sideEffects: [`pod (install|update|trunk)|fastlane|${XCODEBUILD} (archive|-exportArchive)`],
    narrowed: [/ -only-testing\b/],
  },
  testRunners: [
    {
      program: `${XCODEBUILD} test`,
      valued: "-project -workspace -scheme -destination -sdk -configuration -testPlan",
      one: "-only-testing {name}",
    },
  ],
  files: {
    buildFolders: ["DerivedData"],
    supportFolders: ["fastlane"],
    credentials: [/^secrets?\.(xcconfig|plist)$/i],
  },
};

function read(dir: Directory): Manifest {
  const [project = ""] = dir.subfolders(PROJECT);
  const name = project.replace(PROJECT, "");
  const settings = dir.text(`${project}/project.pbxproj`);
  const scheme = dir.text(`${project}/xcshareddata/xcschemes/${name}.xcscheme`);
  const container = dir.hasFolder(`${name}.xcworkspace`)
    ? `-workspace ${shellPath(`${name}.xcworkspace`)}`
    : `-project ${shellPath(project)}`;
  const call = `xcodebuild ${container} -scheme ${shellPath(name)}`;
  const platforms = new Set(captures(settings, /SDKROOT = (\w+)/g));
  const isForMac = platforms.size === 1 && platforms.has("macosx");
  const isForPhone = platforms.has("iphoneos") && !platforms.has("macosx");
  return {
    language: dir.count(/\.mm?$/) > dir.count(/\.swift$/) ? "Objective-C" : "Swift",
    framework: firstOf([isSwiftUi(dir), "SwiftUI"]),
    name,
    packageManager: dir.byFile({ Podfile: "CocoaPods", Cartfile: "Carthage" }),
    defaults: {
      ...swiftTools(dir),
      // A phone's tests need the name of a simulator, which differs between machines.
      test: firstOf([
        isForMac && /<Test(able|Plan)Reference/.test(scheme),
        `${call} -destination platform=macOS test`,
      ]),
      build: firstOf(
        [scheme && isForMac, `${call} build`],
        [scheme && isForPhone, `${call} -destination 'generic/platform=iOS Simulator' build`],
      ),
    },
  };
}

/** An app of UIKit may import SwiftUI for one view, so only the file that starts the app counts. */
function isSwiftUi({ files, folder }: Directory): boolean {
  const starts = files
    .foldersIn(folder)
    .slice(0, 200)
    .flatMap((inner) =>
      files
        .namesIn(inner)
        .flatMap((name) =>
          name.endsWith("App.swift") ? [inner, name].filter(Boolean).join("/") : [],
        ),
    );
  return starts.slice(0, MOST_READ).some((file) => /^import SwiftUI/m.test(files.head(file)));
}
