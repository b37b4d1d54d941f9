import { buildTargets, isInstalled } from "./steps.ts";

// As the `prepare` script this runs after every install; with --omit=dev there are no build tools, so skip the build.
const lacksTools = process.env.npm_lifecycle_event === "prepare" && !isInstalled({ dev: true });
if (!lacksTools) buildTargets();
