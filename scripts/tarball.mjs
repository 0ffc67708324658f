// Packing the package as it is published.
import { cpSync, mkdirSync, mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { ROOT, read } from "./run.mjs";

const {
  scripts: _scripts,
  devDependencies: _devDependencies,
  ...manifest
} = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));

/** Where `npm run dist` puts the tarball. */
export const DIST_TARBALL = join(ROOT, "dist", `${manifest.name}-${manifest.version}.tgz`);

/** Where `npm run build:wasm` puts the fallback. */
export const FALLBACK = "native/wasm.js";

const NOTICES = "THIRD-PARTY-LICENSES";

/** @returns {string} the licences of the crates that are linked into the binaries */
function notices() {
  const tree = read("cargo", ["tree", "--locked", "--target=all", "--edges=normal,no-proc-macro", "--prefix=none"]);
  /** @type {{ name: string, version: string, license: string, repository: string, manifest_path: string, source: string | null }[]} */
  const crates = JSON.parse(read("cargo", ["metadata", "--locked", "--format-version=1"])).packages;
  const linked = crates.filter(({ name, version, source }) => source && `\n${tree}`.includes(`\n${name} v${version}`));
  const entries = linked.map(({ name, version, license, repository, manifest_path }) => {
    const folder = dirname(manifest_path);
    const files = readdirSync(folder).filter((file) => /^(licen[cs]e|copy(right|ing))/i.test(file));
    return [
      `== ${name} ${version} (${license}) ${repository}`,
      ...files.map((file) => readFileSync(join(folder, file), "utf8")),
    ];
  });
  return entries.flat().join("\n\n");
}

/**
 * Writes a tarball that has no scripts and installs no other package.
 * @param {string} binaries the folder that holds a binary for each of `platforms`
 * @param {string[]} platforms
 * @param {string} destination a folder
 * @returns {string} the tarball's path
 */
export function pack(binaries, platforms, destination) {
  const stage = mkdtempSync(join(tmpdir(), "chain-pack-"));
  /** @type {string[]} */
  const files = manifest.files;
  for (const file of ["README.md", "LICENSE", FALLBACK, ...files.filter((pattern) => !pattern.includes("*"))]) {
    cpSync(join(ROOT, file), join(stage, file), { recursive: true });
  }
  for (const platform of platforms)
    cpSync(join(binaries, `${platform}.node`), join(stage, "native", `${platform}.node`));
  writeFileSync(join(stage, NOTICES), notices());

  // npm checks provenance against this field.
  const { GITHUB_SERVER_URL: server, GITHUB_REPOSITORY: project } = process.env;
  const repository = project ? { type: "git", url: `git+${server}/${project}.git` } : manifest.repository;
  writeFileSync(
    join(stage, "package.json"),
    JSON.stringify({ ...manifest, files: [...files, NOTICES], repository }, null, 2),
  );

  mkdirSync(destination, { recursive: true });
  const name = read("npm", ["pack", "--silent", "--pack-destination", destination], { cwd: stage }).trim();
  rmSync(stage, { recursive: true });
  return join(destination, name);
}
