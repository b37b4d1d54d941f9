import { buildTargets } from "./steps.ts";

buildTargets(["server"]);
