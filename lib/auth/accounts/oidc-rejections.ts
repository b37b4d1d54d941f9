const unverifiedMessage = "Your provider has not verified your email address. Verify it there, then sign in again.";

const oidcRejectionMessages = {
  unverified_email: unverifiedMessage,
  // better-auth refuses an unverified address of an existing account before `findRejectionCode` runs.
  account_not_linked: unverifiedMessage,
  email_not_found: "Your provider did not give an email address. Ask an administrator to allow the email scope.",
  not_invited:
    "Your email address is not invited, and its domain is not listed. Ask an administrator for an invitation.",
  removed_user: "Your account was removed. Ask an administrator for a new invitation.",
  other_identity:
    "Your email address belongs to an account that signs in as another user of your provider. Ask an administrator.",
  not_set_up: "Asklite has no administrator yet.",
  access_denied: "The sign-in was cancelled or denied at your provider.",
};

export type RejectionCode = keyof typeof oidcRejectionMessages;

/** `code` comes from the URL, so it selects a message and is never displayed. */
export function getRejectionMessage(code: string): string {
  return Object.hasOwn(oidcRejectionMessages, code)
    ? oidcRejectionMessages[code as RejectionCode]
    : "The sign-in through your provider failed or took too long. Try again.";
}
