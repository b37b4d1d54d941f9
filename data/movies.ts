import Database from "better-sqlite3";
// By path, because the package exports only a loader that fetches from a CDN.
import records from "../node_modules/vega-datasets/data/movies.json";
import { cleanDate, cleanTitle } from "./movie-cleaning";

const tables = `
CREATE TABLE directors (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL UNIQUE
);
CREATE TABLE movies (
  id INTEGER PRIMARY KEY,
  title TEXT NOT NULL,
  director_id INTEGER REFERENCES directors (id), -- NULL where the director is not recorded
  release_date TEXT NOT NULL,
  genre TEXT,
  mpaa_rating TEXT,
  running_minutes INTEGER,
  budget INTEGER, -- US dollars
  us_gross INTEGER, -- US dollars
  worldwide_gross INTEGER, -- US dollars
  imdb_rating REAL, -- 1 to 10
  imdb_votes INTEGER,
  rotten_tomatoes_rating INTEGER, -- 0 to 100
  distributor TEXT,
  source TEXT,
  creative_type TEXT
);
CREATE INDEX movies_by_director ON movies (director_id);`;

export function buildMovies(path: string): void {
  const db = new Database(path);
  db.transaction(() => {
    db.exec(tables);
    const addDirector = db.prepare("INSERT OR IGNORE INTO directors (name) VALUES (?)");
    const addMovie = db.prepare(
      "INSERT INTO movies VALUES (NULL, ?, (SELECT id FROM directors WHERE name = ?), ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
    );
    for (const movie of records) {
      if (movie.Title === null) continue;
      if (movie.Director) addDirector.run(movie.Director);
      addMovie.run(
        cleanTitle(movie.Title),
        movie.Director,
        cleanDate(movie["Release Date"]),
        movie["Major Genre"],
        movie["MPAA Rating"],
        movie["Running Time min"],
        movie["Production Budget"],
        movie["US Gross"],
        movie["Worldwide Gross"],
        movie["IMDB Rating"],
        movie["IMDB Votes"],
        movie["Rotten Tomatoes Rating"],
        movie.Distributor,
        movie.Source,
        movie["Creative Type"],
      );
    }
  })();
  db.close();
}
