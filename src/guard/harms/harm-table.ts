// What each group of `askBefore` asks about. To add a program, add a row: its names, and its harmful forms.
//
//   "helm": "uninstall|rollback, repo remove"   Commas part the forms, and | parts a word's alternatives.
//   "compose down -v|--volumes"                 A flag may stand anywhere, alone or in a cluster such as -qv.
//   "api -X=DELETE"                             A flag with this value.
//   "publish !-n"                               Not with this flag. --help and --dry-run are always free.
//   "... delete-*"                              ... is any words but a harmless verb, and * is any letters.
//   ".. deploy"                                 .. is any words at all, for a program that takes a list of goals.
//   "job? stop", "volume(s)? rm"                What ? follows may be left out. A word is a regular expression.
//   "db push <input"                            Only when something is piped in, as by `yes |`.
//
// A form names a command's first words. Other flags, with their values, may come before and between them.
import { type Group, UNKNOWN } from "../rules/activity.ts";

interface HarmGroup {
  /** Ends the sentence that starts with the program and its verb. */
  does: string;
  programs: Record<string, string>;
}

/** The row for a program that the guard knows nothing else about, such as a project's own script. */
export const ANY_PROGRAM = "*";

const WIPES = "reset|drop|wipe|purge|nuke";
const RESETS_DATABASE = `... db|database|schema ${WIPES}, ... migrate|migration reset|fresh|refresh,
  ... (*:)?(db|database|schema|pg|ecto|prisma)[:.-](${WIPES})(:*)?, ... (*:)?migrat(e|ion):(reset|fresh|refresh),
  ... (reset|drop|wipe)[:-](db|database), ... rollback|*:rollback --all, --force-reset|--accept-data-loss`;
const GOAL_RESETS_DATABASE = RESETS_DATABASE.replaceAll("...", "..");
const REMOVES = "delete|destroy|remove|rm|purge";
const COMPOSE_DOWN = "down -v|--volume|--volumes";

/** For a program that takes the start of a verb for the whole: `pu` and `blish` give `pu`, `pub` and so on. */
const shortened = (start: string, rest: string): string =>
  `${start}${rest.replace(/./g, "($&")}${")?".repeat(rest.length)}`;

/** The flags whose value is a goal that will not run. */
export const NAMING_FLAGS: Record<string, string> = {
  "gradle gradlew gw": "-x --exclude-task --task --tests",
  "mvn mvnw mvnd": "-pl --projects -P --activate-profiles -rf --resume-from",
};

export const HARM_TABLE: Record<Group | "skip-hooks", HarmGroup> = {
  // Git's own commands are in git-harms.ts.
  git: {
    does: "deletes data that git has no copy of",
    programs: {
      dvc: "gc !--dry, destroy, remove --outs, checkout -f|--force, exp(eriments)? remove|rm -A|--all",
      datalad: "drop|remove --reckless|--nocheck",
      mlflow: "gc",
    },
  },
  // The ways that git itself offers are in git-habits.ts.
  "skip-hooks": {
    does: "turns the project's git hooks off",
    programs: { "pre-commit prek lefthook husky": "uninstall", overcommit: "-u|--uninstall" },
  },
  cloud: {
    does: "deletes data or services in the cloud",
    programs: {
      "aws aws-cli": `s3 rm|rb|mv, s3 sync --del|--dele|--delet|--delete, * (batch-|admin-|force-)?delete(-*)?,
        * terminate-*|purge-*|deregister-*|schedule-key-deletion|close-account|release-address`,
      gcloud: `... delete|destroy|purge, ... search|test ... delete, ... storage rm|mv, ... backups restore,
        ... rsync --delete-unmatched-destination-objects`,
      gsutil: "rm|rb|mv, rsync -d !-n",
      bq: "rm, load|query --replace",
      az: ".. delete|delete-batch|purge, storage remove, ... sync --delete-destination, ... --mode=Complete",
      azd: "down",
      azcopy: "remove|rm, sync --delete-destination",
      rclone: "sync|bisync|move|moveto|delete|deletefile|purge|rmdirs|cleanup|dedupe !-n",
      "s3cmd s5cmd s4cmd": "del|rm|rb|mv, sync --delete|--delete-removed",
      "mc mcli": "rm|rb, mirror --remove",
      dvc: "gc -c|--cloud !--dry, exp(eriments)? remove|rm -g|--git-remote",
      "hf huggingface-cli": "repo(s)?|repo-files delete",
      lakectl: "repo|branch delete, fs rm",
      b2: "rm|delete-*, bucket|file delete, sync --delete",
      "restic borg kopia": "forget|prune|delete !-n, snapshot delete",
      wrangler: "... delete|*:delete",
      "fly flyctl":
        "... destroy|delete, apps|volume(s)?|vol|machine(s)?|m remove|rm, secrets unset, scale count 0",
      heroku:
        "destroy|*:destroy|*:delete|pg:reset|pg:backups:restore|addons:remove|config:unset, apps|addons destroy",
      "vercel vc": "... remove|rm|del|delete",
      "netlify netlify-cli ntl": "*:delete|env:unset",
      supabase: "... delete, storage rm, secrets unset, stop --no-backup",
      "firebase firebase-tools":
        "*:delete|*:destroy|database:remove|database:set|hosting:disable|ext:uninstall",
      "doctl hcloud linode-cli vultr-cli scw civo oci ibmcloud openstack exo aliyun render koyeb": `... ${REMOVES}|terminate|bulk-delete, search ... ${REMOVES}`,
      railway: "down, ... delete",
      "neon neonctl pscale turso atlas upstash": "... delete|destroy, branch(es)? reset",
      "amplify eb copilot": "... delete|terminate, env remove",
      vault: "delete, kv delete|destroy, kv metadata delete, secrets disable",
    },
  },
  kubernetes: {
    does: "removes what runs in a cluster",
    programs: {
      "kubectl oc k kubecolor":
        "delete|drain|delete-project, replace|apply --force, apply --prune, scale --replicas=0",
      helm: "uninstall|delete|del|un|rollback",
      helmfile: "destroy|delete",
      "kind k3d minikube eksctl kops skaffold velero argocd": "... delete",
      "flux istioctl": "delete|uninstall",
      kubeadm: "reset",
    },
  },
  infrastructure: {
    does: "may destroy infrastructure",
    programs: {
      "terraform tofu terragrunt tf": `run-all|run? destroy|apply|destroy-all|apply-all, state rm|push,
        workspace delete, force-unlock|taint`,
      pulumi: "destroy|down|dn|up|update !--preview-only, stack rm|remove, state delete|rm|remove",
      "cdk aws-cdk cdktf cdktf-cli": "destroy",
      "serverless sls sst": "remove",
      sam: "delete",
      vagrant: "destroy",
      nomad: "job? stop -purge",
    },
  },
  containers: {
    does: "deletes container data",
    programs: {
      "docker podman nerdctl finch": `volume rm|remove, volume|system|image|container|network|builder|buildx|pod prune,
        compose ${COMPOSE_DOWN}, system|machine reset, machine|stack rm`,
      "docker-compose podman-compose sail": COMPOSE_DOWN,
      "colima limactl orb orbctl ddev lando": "delete|destroy|reset",
    },
  },
  databases: {
    does: "destroys data in a database",
    programs: {
      [`${ANY_PROGRAM} npm pnpm yarn bun`]: RESETS_DATABASE,
      "make just task go-task mise": GOAL_RESETS_DATABASE,
      "dropdb dropuser pg_dropcluster pg_resetwal": "*",
      pg_restore: "-c|--clean -d|--dbname",
      "mysqladmin mariadb-admin": "drop",
      "redis-cli valkey-cli keydb-cli": `flushall|flushdb, del|unlink *${UNKNOWN}*`,
      "mongorestore mongoimport": "--drop",
      influx: "... delete",
      etcdctl: "del --prefix|--from-key",
      "kafka-topics kafka-topics.sh": "--delete",
      prisma:
        "migrate reset, db push --force-reset|--accept-data-loss, db push <input, migrate dev <input",
      "drizzle-kit": "push|push:* --force, push|push:* <input, drop",
      "typeorm typeorm-ts-node-commonjs typeorm-ts-node-esm mikro-orm":
        "schema:drop|schema:fresh|migration:fresh",
      "sequelize sequelize-cli": "db:drop|db:migrate:undo:all|db:seed:undo:all",
      knex: "migrate:rollback --all",
      "manage.py django-admin django": "flush|reset_db|reset_schema, migrate * zero !--plan",
      alembic: "downgrade base|*:base !--sql",
      flask: "db downgrade base !--sql",
      "rails rake": `.. db:(drop|reset|purge|truncate_all|migrate:reset|schema:load|structure:load|seed:replant)(:*)?,
        .. db:migrate VERSION=0`,
      "artisan sail ace": "migrat(e|ion):(fresh|refresh|reset)|db:wipe|db:truncate",
      console:
        "doctrine:(database|schema):drop|d:[ds]:d !--dump-sql, doctrine:fixtures:load !--append",
      mix: ".. ecto.drop|ecto.reset, ecto.rollback --all",
      flyway: ".. clean",
      liquibase: "drop-all|dropAll",
      "gradle gradlew gw mvn mvnw mvnd":
        ".. (*:)?(flywayClean|flyway:clean|liquibase:dropAll|dropAll) !-m",
      "dotnet dotnet-ef": "ef? database drop, ef? database update 0",
      "sqlx diesel": "database drop|reset, migration revert|redo --all",
      goose: "... reset, ... down-to 0",
      migrate: "drop, down -all",
      dbmate: "drop",
      atlas: "schema clean, schema apply --auto-approve",
      supabase: "db reset",
      wp: "db reset|drop|clean, site empty",
      drush: "sql-drop|sql:drop",
    },
  },
  hosts: {
    does: "deletes or exposes something on the repository's host",
    programs: {
      "gh glab hub tea": `delete, repo|project|release|issue|gist|secret|variable|run|label|ci|codespace|*-key delete|delete-asset|remove,
        repo archive|rename|transfer, repo edit --visibility, repo sync --force, pr merge --admin,
        api -X=DELETE|--method=DELETE`,
    },
  },
  publishing: {
    does: "changes what is published",
    programs: {
      npm: `${shortened("pu", "blish")}|${shortened("unp", "ublish")}|${shortened("dep", "recate")},
        dist-tag(s)? add|rm, ${shortened("ow", "ner")}|author rm`,
      "pnpm yarn bun lerna changeset jsr deno vsce ovsx": `npm? publish|unpublish|deprecate,
        workspace(s)? * npm? publish, dist-tag add|rm, owner rm`,
      cargo: "publish|yank !-n, release -x|--execute",
      "uv poetry pdm hatch flit rye maturin": "publish",
      twine: "upload",
      "setup.py": ".. upload",
      gem: `${shortened("pu", "sh")}|${shortened("y", "ank")}`,
      "dotnet nuget": "nuget? push|delete",
      "mvn mvnw mvnd":
        ".. deploy|deploy:deploy(-file)?|release:perform !-Dmaven.deploy.skip|-DdryRun",
      "gradle gradlew gw": ".. (*:)?publish(?!*Local)* !-m",
      lein: "deploy, do .. deploy",
      sbt: ".. (*/)?publish(Signed)?",
      mix: "hex.publish|hex.retire, do .. hex.publish|hex.retire",
      "dart flutter": "pub publish !-n",
      pod: "trunk push|delete",
      fastlane: "pilot upload|distribute, match nuke",
      "docker podman": "image|manifest|compose? push, buildx? build --push",
      helm: "push",
      "gh glab": "release create !-d|--draft, release upload --clobber",
      goreleaser: "release|r !--snapshot|--skip=publish|--skip-publish",
      "semantic-release release-it": "!-d|--preview|--print|--noop",
    },
  },
  processes: {
    does: "may end processes that the agent did not start",
    programs: {
      pkill: "* !-0|-P|--parent|-F|--pidfile",
      "killall fkill": "* !-0|-l",
      killall5: "",
      taskkill: "... /+(im|fi), -im|-IM",
      "Stop-Process": "-Name",
      "shutdown reboot poweroff halt": "!-c",
      systemctl: "reboot|poweroff|halt",
    },
  },
  disks: {
    does: "erases a disk",
    programs: {
      "mkfs mke2fs mkswap newfs blkdiscard": "*",
      wipefs: "-a|--all|-o|--offset !-n|--no-act",
      diskutil:
        "erase*|zeroDisk|randomDisk|secureErase|partitionDisk|reformat, apfs delete*|erase*",
      "fdisk sfdisk gdisk cfdisk": "/dev/* !-l|--list|-d|--dump|-J|--json",
      sgdisk: "-Z|-z|-o|-d|--zap|--zap-all|--clear|--delete",
      parted: "... mklabel|mktable|mkpart|rm",
      "lvremove vgremove pvremove": "*",
      "zfs zpool": "destroy|rollback !-n",
      btrfs: "subvolume delete",
      cryptsetup: "luksFormat|erase|luksErase",
      mdadm: "--zero-superblock|--create",
      nvme: "format|sanitize",
      tmutil: "delete*",
      format: "[a-z]:",
    },
  },
};
