/** Bundles the pages into the folder given as the argument: `npm run build -- DIR`. */

import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const here = path.dirname(fileURLToPath(import.meta.url));
const root = path.resolve(here, "../..");

/** The licence of every package that has a part in the bundle. */
function notices(inputs) {
  const folders = new Set(inputs.flatMap((input) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input) ?? []));
  const sections = [...folders].sort().map((name) => {
    const folder = path.resolve(root, name);
    const about = JSON.parse(fs.readFileSync(path.join(folder, "package.json"), "utf8"));
    const licence = fs.readdirSync(folder).find((file) => /^licen[cs]e/i.test(file));
    if (!licence) throw new Error(`${about.name} has no licence file to ship`);
    return `${about.name} ${about.version}\n\n${fs.readFileSync(path.join(folder, licence), "utf8").trim()}\n`;
  });
  return ["Lamplighter's pages include the following works.\n", ...sections].join(`\n${"-".repeat(80)}\n`);
}

if (process.argv.length !== 3) {
  console.error("usage: npm run build -- OUTPUT_FOLDER");
  process.exit(2);
}
const output = path.resolve(process.argv[2]);

// Chunks are named by their content, so old ones would pile up.
fs.rmSync(path.join(output, "chunks"), { recursive: true, force: true });

const { metafile } = await build({
  absWorkingDir: root,
  entryPoints: {
    main: path.join(here, "src/main.ts"),
    dashboard: path.join(here, "styles/dashboard.css"),
    controls: path.join(here, "styles/controls.css"),
    kit: path.join(root, "rules/kit.js"),
  },
  outdir: output,
  chunkNames: "chunks/[name]-[hash]",
  assetNames: "fonts/[name]",
  loader: { ".woff2": "file" },
  bundle: true,
  splitting: true,
  format: "esm",
  target: ["es2022", "chrome111", "firefox121", "safari16.4"],
  minify: true,
  legalComments: "none",
  metafile: true,
  logLevel: "warning",
});

fs.writeFileSync(path.join(output, "licences.txt"), notices(Object.keys(metafile.inputs)));
for (const file of ["icon.svg", "index.html"]) fs.copyFileSync(path.join(here, file), path.join(output, file));
