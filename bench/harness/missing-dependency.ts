/** A peer, program or data set is missing. The suite reports it, and the other suites still run. */
export class MissingDependencyError extends Error {}
