export const compressedMessages = `
  ALTER TABLE messages ADD COLUMN compressed_body BLOB NOT NULL DEFAULT x'';
  UPDATE messages SET compressed_body = compress_text(body), body = '';
  ALTER TABLE messages DROP COLUMN body;
`;
