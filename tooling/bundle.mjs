// Bundles scripts and styles with esbuild. Reads {entryPoints, outdir, format, define} as JSON on standard input.
import { readFileSync } from "node:fs";
import { build } from "esbuild";

const job = JSON.parse(readFileSync(0, "utf8"));
await build({
  ...job,
  define: { ...job.define, "process.env.NODE_ENV": '"production"' },
  bundle: true,
  minify: true,
  splitting: job.format === "esm",
  target: ["chrome112", "firefox114", "safari16.4"],
  entryNames: "[name]",
  chunkNames: "[name]-[hash]",
  assetNames: "[name]-[hash]",
  loader: { ".wasm": "file" },
  external: ["fs", "path", "crypto", "module", "node:*"], // decoders name these in branches that only Node takes
  logLevel: "warning",
}).catch(() => process.exit(1));
