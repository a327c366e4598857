declare const BACKUP: { format: string; version: number; index: string };
/** A regular expression for the names of the command's results. */
declare const RESULT_FILES: string;
declare const VERSION: string;
declare const STAGES: import("./python/core.js").Stage[];
/** The first stage that each kind of edit makes stale. */
declare const REDOES: Record<string, import("./python/core.js").Stage>;

/** Where the build put the Python runtime. */
declare const PYTHON_FILES: {
  pyodide: string;
  stdlib: string;
  numpy: string;
  core: string;
  extras: string;
  lockInfo: object;
  startBytes: number;
};

/** Every file of the site, for the service worker. */
declare const SITE_FILES: { url: string; revision: string | null; integrity: string }[];

declare module "*.css";

declare module "*.wasm" {
  const url: string;
  export default url;
}
