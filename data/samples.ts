export interface Sample {
  id: string;
  /** Writes a new SQLite file. `today` is YYYY-MM-DD. */
  build(path: string, today: string): Promise<void>;
}

// Loaded on demand: the movie records alone are over a megabyte.
export const samples: Sample[] = [
  { id: "movies", build: async (path) => (await import("./movies")).buildMovies(path) },
  { id: "tickets", build: async (path, today) => (await import("./tickets")).buildTickets(path, today) },
];
