/** Gives column aliases that are unique in any letter case. */
export class NameAllocator {
  private readonly usedNames: Set<string>;

  constructor(reservedNames: string[] = []) {
    this.usedNames = new Set(reservedNames.map((name) => name.toLowerCase()));
  }

  allocate(preferredName: string): string {
    let name = preferredName;
    for (let suffix = 2; this.usedNames.has(name.toLowerCase()); suffix++) name = `${preferredName}_${suffix}`;
    this.usedNames.add(name.toLowerCase());
    return name;
  }
}
