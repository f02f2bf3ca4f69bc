import { build } from "esbuild";
import { ROOT } from "./harness.mjs";

/** Imports all that these modules export: those of the pages by their path in `src`, and packages by their name. */
export async function importFromPages(modules, packages = []) {
  const contents = [...modules.map((name) => `./plugin/web/src/${name}`), ...packages]
    .map((name) => `export * from "${name}";`)
    .join("");
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: ROOT },
    bundle: true,
    format: "esm",
    write: false,
  });
  return import(`data:text/javascript;base64,${Buffer.from(outputFiles[0].contents).toString("base64")}`);
}
