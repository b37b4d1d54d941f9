import { type ReactNode, useEffect, useState } from "react";
import { Button } from "@/components/ui/button";
import { DialogActions } from "@/components/ui/dialog";
import { Field, Select } from "@/components/ui/input";
import { Notice } from "@/components/ui/notice";
import { OptionList } from "@/components/ui/option-list";

export const encodings = {
  "windows-1252": "Western European (Windows-1252, Latin-1)",
  "windows-1250": "Central European (Windows-1250)",
  "windows-1251": "Cyrillic (Windows-1251)",
  "windows-1253": "Greek (Windows-1253)",
  "windows-1254": "Turkish (Windows-1254)",
  "windows-1255": "Hebrew (Windows-1255)",
  "windows-1256": "Arabic (Windows-1256)",
  "windows-1257": "Baltic (Windows-1257)",
  "windows-1258": "Vietnamese (Windows-1258)",
  "windows-874": "Thai (Windows-874)",
  macintosh: "Western European (Mac Roman)",
  gb18030: "Simplified Chinese (GB18030, GBK)",
  big5: "Traditional Chinese (Big5)",
  shift_jis: "Japanese (Shift JIS)",
  "euc-jp": "Japanese (EUC-JP)",
  "euc-kr": "Korean (EUC-KR)",
  "utf-16le": "UTF-16, little-endian",
  "utf-16be": "UTF-16, big-endian",
};

const previewLines = 8;
const chunkBytes = 1024 * 1024;

interface EncodingChoiceProps {
  file: File;
  message: string;
  submitLabel: string;
  onChoose: (encoding: string) => void;
}

export function EncodingChoice({ file, message, submitLabel, onChoose }: EncodingChoiceProps): ReactNode {
  const [encoding, setEncoding] = useState("windows-1252");
  const [sample, setSample] = useState<Uint8Array>();
  useEffect(() => void findSample(file).then(setSample), [file]);
  const isArchive = /\.(?:gz|zip)$/i.test(file.name);

  return (
    <>
      <Notice tone="warning">{message} Choose the encoding in which its text reads correctly.</Notice>
      <Field label="Encoding">
        <Select value={encoding} onChange={(event) => setEncoding(event.target.value)}>
          <OptionList options={encodings} />
        </Select>
      </Field>
      <figure
        aria-label="Preview"
        hidden={isArchive}
        className="wrap-anywhere min-h-20 shrink-0 whitespace-pre-wrap rounded-lg bg-sunken p-3 font-mono text-xs"
      >
        {sample && decodePreview(sample, encoding)}
      </figure>
      <DialogActions>
        <Button variant="primary" onClick={() => onChoose(encoding)}>
          {submitLabel}
        </Button>
      </DialogActions>
    </>
  );
}

/** Returns the first chunk with non-ASCII or NUL bytes, since only those distinguish encodings. */
async function findSample(file: File): Promise<Uint8Array> {
  const readChunk = async (start: number): Promise<Uint8Array<ArrayBuffer>> =>
    new Uint8Array(await file.slice(start, start + chunkBytes).arrayBuffer());
  for (let start = 0; start < file.size; start += chunkBytes) {
    const bytes = await readChunk(start);
    if (bytes.some((byte) => byte > 127 || byte === 0)) return bytes;
  }
  return readChunk(0);
}

function decodePreview(bytes: Uint8Array, encoding: string): string {
  const lines = new TextDecoder(encoding).decode(bytes, { stream: true }).split(/[\r\n]+/);
  const nonAsciiLines = lines.filter((line) => /\P{ASCII}/u.test(line));
  const getExcerpt = (line: string): string => line.slice(Math.max(0, line.search(/\P{ASCII}/u) - 60)).slice(0, 160);
  return (nonAsciiLines.length > 0 ? nonAsciiLines : lines).slice(0, previewLines).map(getExcerpt).join("\n");
}
