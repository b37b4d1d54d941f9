import { createCipheriv, createDecipheriv, hash, randomBytes } from "node:crypto";
import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { credentialsKeyFileName } from "@/core/contract/launch";

const algorithm = "aes-256-gcm";
const fileName = "connection.json";

type StoredSource = { key: string; directory: string };

function writeAtomically(path: string, content: string): void {
  writeFileSync(`${path}.new`, content, { mode: 0o600, flush: true });
  renameSync(`${path}.new`, path);
}

/** Stores each added connection's URL, encrypted, in its source's directory. */
export class CredentialStore {
  /** Without `configuredSecret`, a random one is kept in the data directory. */
  constructor(
    private readonly dataDir: string,
    private readonly configuredSecret?: string,
  ) {}

  write({ key, directory }: StoredSource, url: string): void {
    const secretPath = join(this.dataDir, credentialsKeyFileName);
    if (!this.configuredSecret && !existsSync(secretPath)) writeAtomically(secretPath, randomBytes(32).toBase64());
    const iv = randomBytes(12);
    // The source's key is authenticated, so that a ciphertext cannot be moved to a source with other grants.
    const cipher = createCipheriv(algorithm, this.loadKey(), iv).setAAD(Buffer.from(key));
    const ciphertext = Buffer.concat([cipher.update(url), cipher.final()]);
    const parts = [iv, ciphertext, cipher.getAuthTag()].map((bytes) => bytes.toBase64());
    writeAtomically(join(directory, fileName), JSON.stringify(parts));
  }

  /** Undefined if the file or the secret is missing, or if the secret has changed. */
  read({ key, directory }: StoredSource): string | undefined {
    try {
      const parts: string[] = JSON.parse(readFileSync(join(directory, fileName), "utf8"));
      const [iv, ciphertext, tag] = parts.map((text) => Buffer.from(text, "base64")) as [Buffer, Buffer, Buffer];
      const decipher = createDecipheriv(algorithm, this.loadKey(), iv).setAAD(Buffer.from(key)).setAuthTag(tag);
      return Buffer.concat([decipher.update(ciphertext), decipher.final()]).toString();
    } catch {
      return undefined;
    }
  }

  private loadKey(): Buffer {
    return hash("sha256", this.configuredSecret ?? readFileSync(join(this.dataDir, credentialsKeyFileName)), "buffer");
  }
}
